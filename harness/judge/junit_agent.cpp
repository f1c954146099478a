#include "harness/judge/hook_sources.hpp"

namespace usbox {

const std::string_view junit_agent_source = R"hook(package usbox;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.runner.Description;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.ParentRunner;
import org.junit.runners.model.TestClass;

/** Has JUnit 4 and 5 skip all but some cases, whatever starts them. Its argument is a file of NUL-ended names. */
public final class Agent implements ClassFileTransformer {
    static final List<String> cases = new ArrayList<>();

    public static void premain(String file, Instrumentation instrumentation) throws IOException {
        String names = new String(Files.readAllBytes(Paths.get(file)), StandardCharsets.UTF_8);
        if (!names.isEmpty()) {
            cases.addAll(Arrays.asList(names.split("\0")));
        }
        System.setProperty("junit.jupiter.extensions.autodetection.enabled", "true");
        instrumentation.addTransformer(new Agent());
    }

    /** JUnit 4 has no plug-ins, so its runner of test methods is given another superclass. */
    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        if (!"org/junit/runners/BlockJUnit4ClassRunner".equals(name) || loader != Agent.class.getClassLoader()) {
            return null;
        }
        return new String(code, StandardCharsets.ISO_8859_1)
            .replace(constant("org/junit/runners/ParentRunner"), constant("usbox/Agent$JUnit4"))
            .getBytes(StandardCharsets.ISO_8859_1);
    }

    /** A short name, as a class file's constant pool holds it. */
    private static String constant(String name) {
        return "\1\0" + (char) name.length() + name;
    }

    public abstract static class JUnit4<T> extends ParentRunner<T> {
        protected JUnit4(Class<?> type) {
            super(type);
        }

        protected JUnit4(TestClass type) {
            super(type);
        }

        @Override
        public void run(RunNotifier notifier) {
            Filter selection = new Filter() {
                @Override
                public boolean shouldRun(Description test) {
                    String name = test.getMethodName();
                    return cases.contains(name) || cases.contains(test.getClassName() + "." + name);
                }

                @Override
                public String describe() {
                    return "the selected cases";
                }
            };
            for (Description test : getDescription().getChildren()) {
                if (!selection.shouldRun(test)) {
                    notifier.fireTestIgnored(test);
                }
            }
            try {
                filter(selection);
            } catch (NoTestsRemainException none) {
                return;
            }
            super.run(notifier);
        }
    }

    public static final class JUnit5 implements ExecutionCondition {
        /** [CLASS.]METHOD, its parameters' types, and the number of one of its invocations. */
        private static final Pattern CASE = Pattern.compile("(?:([^(\\[{]*)\\.)?([^.(\\[{]+)[^\\[]*?(?:\\[\\][^\\[]*?)*(?:\\[(\\d+)\\].*)?");
        private static final Pattern INVOCATION = Pattern.compile("test-template-invocation:#(\\d+)\\]$");

        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            for (String name : cases) {
                Matcher wanted = CASE.matcher(name);
                if (wanted.matches() && leadsTo(context, wanted)) {
                    return ConditionEvaluationResult.enabled("selected");
                }
            }
            return ConditionEvaluationResult.disabled("not selected");
        }

        private static boolean leadsTo(ExtensionContext context, Matcher wanted) {
            Class<?> type = context.getRequiredTestClass();
            Optional<Method> method = context.getTestMethod();
            if (!method.isPresent()) {
                return holds(type, wanted.group(2));
            }
            Matcher invocation = INVOCATION.matcher(context.getUniqueId());
            if (wanted.group(3) != null && invocation.find() && !invocation.group(1).equals(wanted.group(3))) {
                return false;
            }
            boolean isItsClass = wanted.group(1) == null || wanted.group(1).equals(type.getName());
            return isItsClass && method.get().getName().equals(wanted.group(2));
        }

        /** Whether a class has a method: its own, an inherited one, or one of a nested class. */
        private static boolean holds(Class<?> type, String name) {
            List<Class<?>> types = new ArrayList<>();
            types.add(type);
            for (int next = 0; next < types.size(); next++) {
                Class<?> current = types.get(next);
                if (Arrays.stream(current.getDeclaredMethods()).anyMatch(method -> method.getName().equals(name))) {
                    return true;
                }
                List<Class<?>> related = new ArrayList<>(Arrays.asList(current.getDeclaredClasses()));
                related.addAll(Arrays.asList(current.getInterfaces()));
                related.add(current.getSuperclass());
                related.removeIf(other -> other == null || types.contains(other));
                types.addAll(related);
            }
            return false;
        }
    }
}
)hook";

const std::string_view junit_agent_builder_source = R"hook(import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Makes agent.jar from Agent.java. JUnit may be anywhere, so the agent is compiled against declarations. */
public final class BuildAgent {
    private static final List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", "classes", "Agent.java"));

    public static void main(String[] unused) throws IOException {
        String jupiter = "org.junit.jupiter.api.extension";
        declare(jupiter, "interface", "ExecutionCondition",
                "{ ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context); }");
        declare(jupiter, "interface", "ExtensionContext",
                "{ String getUniqueId(); Class<?> getRequiredTestClass();"
                    + " java.util.Optional<java.lang.reflect.Method> getTestMethod(); }");
        declare(jupiter, "class", "ConditionEvaluationResult",
                "{ public static native ConditionEvaluationResult enabled(String reason);"
                    + " public static native ConditionEvaluationResult disabled(String reason); }");
        declare("org.junit.runner", "class", "Description",
                "{ public native String getClassName(); public native String getMethodName();"
                    + " public native java.util.ArrayList<Description> getChildren(); }");
        declare("org.junit.runner.manipulation", "abstract class", "Filter",
                "{ public abstract boolean shouldRun(org.junit.runner.Description test); public abstract String describe(); }");
        declare("org.junit.runner.manipulation", "class", "NoTestsRemainException", "extends Exception {}");
        declare("org.junit.runner.notification", "class", "RunNotifier",
                "{ public native void fireTestIgnored(org.junit.runner.Description test); }");
        declare("org.junit.runners.model", "class", "TestClass", "{}");
        declare("org.junit.runners", "class", "ParentRunner",
                "<T> { protected ParentRunner(Class<?> type) {} protected ParentRunner(org.junit.runners.model.TestClass type) {}"
                    + " public native org.junit.runner.Description getDescription();"
                    + " public native void run(org.junit.runner.notification.RunNotifier notifier);"
                    + " public native void filter(org.junit.runner.manipulation.Filter filter)"
                    + " throws org.junit.runner.manipulation.NoTestsRemainException; }");
        run("javac", arguments.toArray(new String[0]));

        Path services = Files.createDirectories(Path.of("META-INF/services"));
        Files.writeString(services.resolve(jupiter + ".Extension"), "usbox.Agent$JUnit5\n");
        Files.writeString(Path.of("manifest"), "Premain-Class: usbox.Agent\n");
        run("jar", "cfm", "agent.jar", "manifest", "META-INF/services", "-C", "classes", "usbox");
    }

    private static void declare(String home, String kind, String name, String body) throws IOException {
        Files.writeString(Path.of(name + ".java"), String.format("package %s; public %s %s %s", home, kind, name, body));
        arguments.add(name + ".java");
    }

    private static void run(String tool, String... words) {
        if (ToolProvider.findFirst(tool).orElseThrow().run(System.err, System.err, words) != 0) {
            System.exit(1);
        }
    }
}
)hook";

} // namespace usbox

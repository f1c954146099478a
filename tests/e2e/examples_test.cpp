// The example suites and each language's preset, in both kinds of isolation.

#include "tests/e2e/harness.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

std::vector<Setting> both_kinds() {
    std::vector<Setting> settings = isolating_settings();
    std::erase_if(settings, [](const Setting& one) {
        return one.name != std::string("namespaces") && !std::string(one.name).ends_with("container");
    });
    return settings;
}

class Examples : public InEachSetting {
protected:
    void expect_scores(const std::string& example, const std::string& right, const std::string& wrong) {
        copy_example(example);
        const std::string suite = "suites/" + example + "/suite.yaml";
        const Finished solved = run_file(suite);
        EXPECT_TRUE(exits(solved, 0));
        EXPECT_EQ(solved.at("/score"), right);
        const Finished flawed = run_file(suite, {"--set", "submission=wrong"});
        EXPECT_TRUE(exits(flawed, 1));
        EXPECT_EQ(flawed.at("/score"), wrong);
    }

    Row run_source(const std::string& file, const std::string& source, const std::string& more = "") {
        files.write(file, source);
        return run(fmt::format(
            "programs: {{p: {{source: {}, {}}}}}\n"
            "tests: [{{name: t, program: p, limits: {{memory: 256}}, expect: {{stdout: hello}}}}]",
            file, more))["t"];
    }

    void expect_hello(const std::string& file, const std::string& source, const std::string& more = "") {
        const Row row = run_source(file, source, more);
        EXPECT_EQ(row.verdict, "ok") << row.message << row.details << row.errors;
        EXPECT_EQ(run_source(file, source + "\n)(", more).verdict, "build_error");
    }
};
INSTANTIATE_TEST_SUITE_P(In, Examples, ::testing::ValuesIn(both_kinds()), name_of_setting);

TEST_P(Examples, PythonWithPytest) {
    SKIP_WITHOUT("/usr/lib/python3/dist-packages/pytest");
    expect_scores("python-pytest", "10", "4");
}

TEST_P(Examples, ADialogue) {
    SKIP_WITHOUT("/usr/bin/python3");
    expect_scores("dialogue", "10", "4");
}

TEST_P(Examples, CWithAMakefileAndLeakChecks) {
    SKIP_WITHOUT("/usr/bin/cc", "/usr/bin/make");
    expect_scores("c-makefile", "10", "6");
}

TEST_P(Examples, CppWithGoogleTest) {
    SKIP_WITHOUT("/usr/bin/c++", "/usr/include/gtest");
    expect_scores("cpp-googletest", "10", "6.67");
}

TEST_P(Examples, JavaWithPackagesAndJunit) {
    SKIP_WITHOUT("/usr/bin/javac", "/usr/share/java/junit-platform-console-standalone.jar");
    expect_scores("java-packages", "10", "6");
}

TEST_P(Examples, AStoreInSeveralSteps) {
    SKIP_WITHOUT("/usr/bin/cc", "/usr/bin/valgrind");
    expect_scores("key-value-store", setting.is("namespaces") ? "10" : "8",
                  setting.is("namespaces") ? "6" : "4");
}

TEST_P(Examples, GoldenFilesOnACMakeTree) {
    SKIP_WITHOUT("/usr/bin/cmake");
    copy_example("golden-files");
    for (const auto& [wrong, score] : {std::pair("OFF", "2"), {"ON", "1"}}) {
        ASSERT_TRUE(exits(
            start(
                {"sh", "-c",
                 fmt::format("cmake -S suites/golden-files/project -B tree -DWRONG={} && cmake --build tree",
                             wrong)})
                .wait(),
            0));
        EXPECT_EQ(
            run_file("suites/golden-files/suite.yaml", {"--set", "build=" + files / "tree"}).at("/score"),
            score);
    }
}

TEST_P(Examples, HelloInC) {
    SKIP_WITHOUT("/usr/bin/cc");
    expect_hello("hello.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }");
    expect_hello("hello.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }",
                 "sanitize: [address, undefined]");
}

TEST_P(Examples, HelloInCpp) {
    SKIP_WITHOUT("/usr/bin/c++");
    expect_hello("hello.cpp", "#include <iostream>\nint main() { std::cout << \"hello\"; }");
}

TEST_P(Examples, HelloInPython) {
    SKIP_WITHOUT("/usr/bin/python3");
    expect_hello("hello.py", "print('hello')");
}

TEST_P(Examples, HelloInRust) {
    SKIP_WITHOUT("/usr/bin/rustc");
    expect_hello("hello.rs", "fn main() { println!(\"hello\"); }");
}

TEST_P(Examples, HelloInShell) {
    expect_hello("hello.sh", "echo hello");
}

TEST_P(Examples, HelloInJavaWhoseHeapAndStackFollowTheLimits) {
    SKIP_WITHOUT("/usr/bin/javac");
    const auto java = [](const char* body) {
        return fmt::format(
            "public class Hello {{ static int deep(int n) {{ return n == 0 ? 0 : 1 + deep(n - 1); }}\n"
            "public static void main(String[] a) {{ {} System.out.println(\"hello\"); }} }}",
            body);
    };
    expect_hello("Hello.java",
                 java("deep(300000); for (int i = 0; i < 1000; ++i) { a = new String[1 << 18]; }"));
    EXPECT_EQ(run_source("Hello.java", java("a = new String[1 << 28];")).verdict, "memory_limit");
}

TEST_P(Examples, HelloInJavaScriptWhoseHeapAndStackFollowTheLimits) {
    SKIP_WITHOUT("/usr/bin/node");
    expect_hello("hello.js", "const deep = n => n && 1 + deep(n - 1); deep(200000); console.log('hello')");
    EXPECT_EQ(
        run_source("hello.js",
                   "const all = []; for (let i = 0; i < 64; ++i) all.push(new Array(1 << 20).fill(0.5))")
            .verdict,
        "memory_limit");
}

} // namespace
} // namespace usbox::testing

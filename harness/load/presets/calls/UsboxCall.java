package usbox;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;

/** Makes one call of a Java program's, as suite/call_driver.hpp says. */
public final class UsboxCall {
    public interface WithValue {
        Object call() throws Throwable;
    }

    public interface WithoutValue {
        void call() throws Throwable;
    }

    private static final Object VOID = new Object();
    private static boolean hasBegun;
    private static boolean initialiserReadInput;
    private static Object result;

    private UsboxCall() {}

    /** The compiler prefers this one wherever the expression has a value. */
    public static void make(WithValue call) throws Throwable {
        hasBegun = true;
        result = call.call();
    }

    public static void make(WithoutValue call) throws Throwable {
        hasBegun = true;
        call.call();
        result = VOID;
    }

    /** Runs the method of `calls` that the request names. */
    public static void run(Class<?> calls) {
        try (FileInputStream request = new FileInputStream(".usbox-call")) {
            String text = new String(request.readAllBytes(), StandardCharsets.UTF_8);
            System.setOut(new PrintStream(new CallOutput(), true, "UTF-8"));
            System.setIn(new WatchedInput());
            try {
                calls.getMethod("call".concat(text.substring(0, text.indexOf(0)))).invoke(null);
                reply("returned", result);
            } catch (InvocationTargetException failure) {
                replyWithError(failure.getCause());
            }
        } catch (IOException | ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private static void replyWithError(Throwable error) throws IOException, ReflectiveOperationException {
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            if ("UsboxCalls.java".equals(frame.getFileName()) || frames.size() == 20) {
                break;
            }
            frames.add(frame);
        }
        error.setStackTrace(frames.toArray(new StackTraceElement[0]));
        error.printStackTrace();

        boolean initialiserFailed = error instanceof ExceptionInInitializerError && error.getCause() != null;
        boolean ranOutOfInput = !frames.isEmpty() && "java.util.Scanner".equals(frames.get(0).getClassName());
        if (initialiserReadInput && (initialiserFailed || ranOutOfInput)) {
            reply("unfit", List.of("a static initialiser read input; read it in main instead", "Error"));
        } else if (initialiserFailed) {
            String cause = error.getCause().getClass().getSimpleName();
            reply("unfit", List.of("a static initialiser raised ".concat(cause), "Error"));
        }
        List<String> words = new ArrayList<>();
        words.add(error.getMessage() == null ? "" : error.getMessage());
        for (Class<?> type = error.getClass(); type != Object.class; type = type.getSuperclass()) {
            words.add(type.getSimpleName());
        }
        reply(hasBegun ? "raised" : "unready", words);
    }

    private static void reply(String word, Object value) throws IOException, ReflectiveOperationException {
        System.out.flush();
        Encoder encoder = new Encoder();
        try {
            encoder.add(value);
        } catch (Full full) {
            // What there is shows the harness which limit it was.
        }
        try (OutputStream file = new FileOutputStream(".usbox-reply")) {
            file.write(word.concat("\n").getBytes(StandardCharsets.UTF_8));
            encoder.bytes.writeTo(file);
        }
        Runtime.getRuntime().halt(0);
    }

    /** Notes whether a static initialiser is the first to ask for input. */
    private static final class WatchedInput extends FilterInputStream {
        private boolean wasRead;

        WatchedInput() {
            super(System.in);
        }

        private void noteFirstReader() {
            if (wasRead) {
                return;
            }
            wasRead = true;
            for (StackTraceElement frame : new Throwable().getStackTrace()) {
                initialiserReadInput |= frame.getMethodName().equals("<clinit>");
            }
        }

        @Override
        public int read() throws IOException {
            noteFirstReader();
            return super.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            noteFirstReader();
            return super.read(bytes, offset, length);
        }
    }

    /** Drops what the setup prints. */
    private static final class CallOutput extends OutputStream {
        private final OutputStream real = new FileOutputStream(FileDescriptor.out);

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (hasBegun) {
                real.write(bytes, offset, length);
            }
        }
    }

    /** The encoding has crossed a limit. */
    private static final class Full extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Goes by real types and stored contents, so no equals or toString of the program's has a say. */
    private static final class Encoder {
        // Just past the harness's limits, so that it is the one to say which was crossed.
        private static final int MAX_BYTES = (16 << 20) + 1;
        private static final int MAX_DEPTH = 2001;

        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private final Map<Object, Integer> depths = new IdentityHashMap<>(); // Of the containers that are open.

        void add(Object value) throws ReflectiveOperationException {
            if (value == VOID) {
                put('w', "void");
            } else if (value == null || value instanceof Boolean) {
                put('w', String.valueOf(value));
            } else if (value instanceof Double || value instanceof Float) {
                put('f', value.toString());
            } else if (value instanceof Integer || value instanceof Long || value instanceof Short
                    || value instanceof Byte || value.getClass() == BigInteger.class) {
                put('i', value.toString());
            } else if (value.getClass() == BigDecimal.class) {
                put('w', ((BigDecimal) value).stripTrailingZeros().toPlainString());
            } else if (value instanceof Character) {
                put('c', value.toString());
            } else if (value instanceof String || value instanceof StringBuilder) {
                put('s', value.toString());
            } else if (value instanceof Enum) {
                Enum<?> constant = (Enum<?>) value;
                put('w', String.join(".", constant.getDeclaringClass().getSimpleName(), constant.name()));
            } else if (depths.containsKey(value)) {
                put('r', Integer.toString(depths.size() - depths.get(value)));
            } else {
                addCompound(value);
            }
        }

        private void addCompound(Object value) throws ReflectiveOperationException {
            Class<?> type = value.getClass();
            if (type.isArray()) {
                open('L', "array", value);
                for (int index = 0; index < Array.getLength(value); ++index) {
                    add(Array.get(value, index));
                }
                close(value);
            } else if (value instanceof Set || value instanceof PriorityQueue) {
                addItems('S', value instanceof Set ? "set" : "PriorityQueue", value, (Collection<?>) value);
            } else if (value instanceof Collection) {
                addItems('L', "list", value, (Collection<?>) value);
            } else if (value instanceof Map) {
                open('M', "map", value);
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    add(entry.getKey());
                    add(entry.getValue());
                }
                close(value);
            } else if (value instanceof Map.Entry) {
                Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
                addItems('L', "tuple", value, Arrays.asList(entry.getKey(), entry.getValue()));
            } else if (value instanceof Optional) {
                Optional<?> maybe = (Optional<?>) value;
                addItems('L', "Optional", value, maybe.isPresent() ? List.of(maybe.get()) : List.of());
            } else if (type.getName().startsWith("java.time.") || type.getName().startsWith("java.util.Optional")) {
                put('w', value.toString());
            } else if (isThePrograms(type)) {
                addFields(value);
            } else {
                put('x', type.isSynthetic() ? "lambda" : type.getName());
            }
        }

        /** With all its superclasses, so that every field can be read. */
        private static boolean isThePrograms(Class<?> type) {
            Class<?> base = type;
            while (base.getClassLoader() == UsboxCall.class.getClassLoader() && !base.isSynthetic()) {
                base = base.getSuperclass();
            }
            return base != type && (base == Object.class || base.getName().equals("java.lang.Record"));
        }

        private void addFields(Object value) throws ReflectiveOperationException {
            open('O', value.getClass().getSimpleName(), value);
            for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                        field.setAccessible(true);
                        put('w', field.getName());
                        add(field.get(value));
                    }
                }
            }
            close(value);
        }

        private void addItems(char kind, String type, Object owner, Collection<?> items)
                throws ReflectiveOperationException {
            open(kind, type, owner);
            for (Object item : items) {
                add(item);
            }
            close(owner);
        }

        private void open(char kind, String type, Object owner) {
            put(kind, type);
            depths.put(owner, depths.size());
        }

        private void close(Object owner) {
            depths.remove(owner);
            bytes.write(';');
        }

        private void put(char kind, String text) {
            byte[] encoded = text.substring(0, Math.min(text.length(), MAX_BYTES)).getBytes(StandardCharsets.UTF_8);
            bytes.write(kind);
            bytes.writeBytes(Integer.toString(encoded.length).getBytes(StandardCharsets.UTF_8));
            bytes.write(':');
            bytes.writeBytes(encoded);
            if (bytes.size() >= MAX_BYTES || depths.size() >= MAX_DEPTH) {
                throw new Full();
            }
        }
    }
}

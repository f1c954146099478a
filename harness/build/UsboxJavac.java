import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.spi.ToolProvider;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileManager;
import javax.tools.StandardLocation;

/**
 * Compiles one program after another in its working folder, as the javac command would, and runs none of their code.
 * javac_protocol.hpp has what it reads and writes. Anything unforeseen ends it, and the harness then compiles cold.
 * Its argument is a folder that stays empty.
 */
public final class UsboxJavac {
    private static final int COMPILED = 0;
    private static final int DECLINED = 2; // Also javac's own status for a command that it does not accept.
    private static final int FOLDER = 0;
    private static final int EXECUTABLE = 2;

    /** A quarter of a cold javac's. Compiled frames are smaller, and must not let through what overflows there. */
    private static final long STACK_SIZE = 256 * 1024;

    private static final Charset TERMINAL_CHARSET =
        Charset.forName(System.getProperty("native.encoding", Charset.defaultCharset().name()));
    private static final DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
    private static final DataOutputStream replies = new DataOutputStream(new BufferedOutputStream(System.out));

    public static void main(String[] options) throws Exception {
        reply(COMPILED, new ByteArrayOutputStream(), new ByteArrayOutputStream());
        while (true) {
            serve(options[0]);
        }
    }

    private static void serve(String emptyFolder) throws Exception {
        String classPath = readString();
        // Without a path of their own, javac would load plug-ins from the class path, even under -proc:none.
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "--processor-path", emptyFolder));
        for (int left = requests.readInt(); left > 0; left--) {
            arguments.add(readString());
        }
        empty(Path.of("."));
        for (int left = requests.readInt(); left > 0; left--) {
            readFile();
        }

        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = DECLINED;
        if (!offersCodeToJavac(classPath)) {
            status = inNewThread(() -> compile(arguments, output, errors));
        }
        if (status > DECLINED) {
            System.exit(status);
        }
        reply(status, output, errors);
    }

    /** Each call of the tool has a context of its own, with its own symbols, options, log and open files. */
    private static int compile(List<String> arguments, ByteArrayOutputStream output, ByteArrayOutputStream errors) {
        try (PrintWriter out = new PrintWriter(new OutputStreamWriter(output, TERMINAL_CHARSET));
             PrintWriter err = new PrintWriter(new OutputStreamWriter(errors, TERMINAL_CHARSET))) {
            return ToolProvider.findFirst("javac").orElseThrow().run(out, err, arguments.toArray(new String[0]));
        }
    }

    private static int inNewThread(Callable<Integer> work) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(work);
        new Thread(null, task, "javac", STACK_SIZE).start();
        return task.get();
    }

    /** Whether a cold javac would find a plug-in or an annotation processor. No class is loaded to tell. */
    private static boolean offersCodeToJavac(String classPath) throws IOException {
        try (JavaFileManager files = javax.tools.ToolProvider.getSystemJavaCompiler()
                 .getStandardFileManager(new DiagnosticCollector<>(), null, null)) {
            files.handleOption("--class-path", List.of(classPath).iterator());
            try (URLClassLoader loader = (URLClassLoader) files.getClassLoader(StandardLocation.CLASS_PATH)) {
                return loader.findResource("META-INF/services/com.sun.source.util.Plugin") != null
                    || loader.findResource("META-INF/services/javax.annotation.processing.Processor") != null;
            }
        }
    }

    private static void empty(Path folder) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            listing.forEach(entries::add);
        }
        for (Path entry : entries) {
            if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                empty(entry);
            }
            Files.delete(entry);
        }
    }

    private static void readFile() throws IOException {
        Path path = Path.of(".", readString());
        int kind = requests.readInt();
        byte[] contents = readBytes();
        if (kind == FOLDER) {
            Files.createDirectories(path);
            return;
        }
        Files.createDirectories(path.getParent());
        Files.write(path, contents);
        if (kind == EXECUTABLE && !path.toFile().setExecutable(true)) {
            throw new IOException("cannot make a file executable");
        }
    }

    /** It throws for bytes that are not UTF-8, where a String's constructor would replace them. */
    private static String readString() throws IOException {
        return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(readBytes())).toString();
    }

    private static byte[] readBytes() throws IOException {
        byte[] bytes = new byte[requests.readInt()];
        requests.readFully(bytes);
        return bytes;
    }

    private static void reply(int status, ByteArrayOutputStream output, ByteArrayOutputStream errors) throws IOException {
        replies.writeInt(status);
        for (ByteArrayOutputStream text : List.of(output, errors)) {
            replies.writeInt(text.size());
            text.writeTo(replies);
        }
        replies.flush();
    }
}

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles one submission after another in a JVM that stays warm. Its arguments are the compiler's flags.
 *
 * <p>Sources and classes pass through the standard streams and exist only during their own request, the search paths
 * are empty, and no code from a submission is loaded. So no submission can see or affect another.
 *
 * <p>A request is a count and that many (name, text) pairs. An answer is 1 or 0 for success, the messages, a count and
 * that many (class name, class file) pairs. Numbers take four bytes; every other field has its length before it.
 */
public final class CompileServer {
    public static void main(String[] flags) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager platform = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        platform.setLocation(StandardLocation.CLASS_PATH, List.of());
        platform.setLocation(StandardLocation.SOURCE_PATH, List.of());
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));
        while (true) {
            List<Source> sources = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                sources.add(new Source(sources.size(), readText(in), readText(in)));
            }
            Classes classes = new Classes(platform);
            StringWriter messages = new StringWriter();
            boolean compiled = compiler.getTask(messages, classes, null, List.of(flags), null, sources).call();
            out.writeInt(compiled ? 1 : 0);
            write(out, messages.toString().getBytes(StandardCharsets.UTF_8));
            out.writeInt(classes.written.size());
            for (Map.Entry<String, ByteArrayOutputStream> entry : classes.written.entrySet()) {
                write(out, entry.getKey().getBytes(StandardCharsets.UTF_8));
                write(out, entry.getValue().toByteArray());
            }
            out.flush();
        }
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    private static void write(DataOutputStream out, byte[] field) throws IOException {
        out.writeInt(field.length);
        out.write(field);
    }

    private static URI address(String name) {
        try {
            return new URI("memory", null, "/" + name, null);
        } catch (java.net.URISyntaxException error) {
            throw new IllegalArgumentException(error);
        }
    }

    private static final class Source extends SimpleJavaFileObject {
        private final String name;
        private final String text;

        Source(int index, String name, String text) {
            super(address(index + "/" + name), Kind.SOURCE);
            this.name = name;
            this.text = text;
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && name.endsWith("/" + simpleName + kind.extension);
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }

    private static final class Classes extends ForwardingJavaFileManager<JavaFileManager> {
        final Map<String, ByteArrayOutputStream> written = new LinkedHashMap<>();

        Classes(JavaFileManager platform) {
            super(platform);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(address(className), kind) {
                @Override
                public OutputStream openOutputStream() {
                    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                    written.put(className, bytes);
                    return bytes;
                }
            };
        }
    }
}

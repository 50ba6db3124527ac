import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
 * Compiles one build after another, from stdin to stdout. The other end is warm.rs. Each build has a
 * compiler context of its own and sees only the JDK and its own files, so nothing passes from one student to the next.
 */
public final class WarmCompiler extends ForwardingJavaFileManager<JavaFileManager> {
    private static final String WAITING = "\0mazegrade waiting\n";

    private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    private final List<LibraryClass> libraries = new ArrayList<>();

    private WarmCompiler(JavaFileManager jdk) {
        super(jdk);
    }

    public static void main(String[] arguments) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager jdk = javac.getStandardFileManager(null, null, UTF_8);
        jdk.setLocation(StandardLocation.CLASS_PATH, new ArrayList<File>());
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        System.out.print(WAITING);
        System.out.flush();
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            System.out.print(new WarmCompiler(jdk).compile(javac, order.split(" ", -1)).concat(WAITING));
            System.out.flush();
        }
    }

    /** After the order's word come options, an empty field, and then each file's name and content. */
    private String compile(JavaCompiler javac, String[] order) {
        List<String> options = new ArrayList<>();
        List<JavaFileObject> sources = new ArrayList<>();
        int next = 1;
        while (!order[next].isEmpty()) {
            options.add(text(order[next++]));
        }
        for (next++; next < order.length; next += 2) {
            String name = text(order[next]);
            if (name.endsWith(".class")) {
                libraries.add(new LibraryClass(name, bytes(order[next + 1])));
            } else {
                sources.add(source(name, text(order[next + 1])));
            }
        }
        StringWriter messages = new StringWriter();
        boolean isBuilt = javac.getTask(messages, this, null, options, null, sources).call();
        StringBuilder answer = new StringBuilder();
        for (Map.Entry<String, ByteArrayOutputStream> built : classes.entrySet()) {
            answer.append("\0mazegrade class\t").append(built.getKey()).append('\t');
            for (byte value : built.getValue().toByteArray()) {
                answer.append(Character.forDigit(value >> 4 & 15, 16)).append(Character.forDigit(value & 15, 16));
            }
            answer.append('\n');
        }
        // Messages quote the student's source, which must not pass for a report.
        answer.append(messages.toString().replace("\0", " "));
        return answer.append(isBuilt ? "\0mazegrade built\n" : "\0mazegrade failed\n").toString();
    }

    private static JavaFileObject source(String path, String text) {
        return new SimpleJavaFileObject(new File(path).toURI(), JavaFileObject.Kind.SOURCE) {
            @Override
            public String getName() {
                return path;
            }

            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject from) {
        return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
            @Override
            public OutputStream openOutputStream() {
                ByteArrayOutputStream content = new ByteArrayOutputStream();
                classes.put(name.replace('.', '/').concat(".class"), content);
                return content;
            }
        };
    }

    @Override
    public Iterable<JavaFileObject> list(Location place, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
            throws IOException {
        if (place != StandardLocation.CLASS_PATH) {
            return super.list(place, packageName, kinds, recurse);
        }
        List<JavaFileObject> found = new ArrayList<>();
        for (LibraryClass library : libraries) {
            if (library.name.substring(0, Math.max(0, library.name.lastIndexOf('.'))).equals(packageName)) {
                found.add(library);
            }
        }
        return found;
    }

    @Override
    public String inferBinaryName(Location place, JavaFileObject file) {
        return file instanceof LibraryClass ? ((LibraryClass) file).name : super.inferBinaryName(place, file);
    }

    private static final class LibraryClass extends SimpleJavaFileObject {
        private final String name;
        private final byte[] content;

        LibraryClass(String path, byte[] content) {
            super(new File("/", path).toURI(), Kind.CLASS);
            this.name = path.substring(0, path.lastIndexOf('.')).replace('/', '.');
            this.content = content;
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(content);
        }
    }

    private static String text(String hex) {
        return new String(bytes(hex), UTF_8);
    }

    private static byte[] bytes(String hex) {
        byte[] bytes = new byte[hex.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Integer.parseInt(hex, 2 * i, 2 * i + 2, 16);
        }
        return bytes;
    }
}

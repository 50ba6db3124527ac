import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
 * compiler context of its own and sees only the JDK, so nothing passes from one student to the next.
 */
public final class WarmCompiler extends ForwardingJavaFileManager<JavaFileManager> {
    private static final String WAITING = "\0mazegrade waiting\n";

    private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();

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

    /** After the order's word come options, an empty field, and then each file's name and text. */
    private String compile(JavaCompiler javac, String[] order) {
        List<String> options = new ArrayList<>();
        List<JavaFileObject> sources = new ArrayList<>();
        int next = 1;
        while (!order[next].isEmpty()) {
            options.add(text(order[next++]));
        }
        for (next++; next < order.length; next += 2) {
            sources.add(source(text(order[next]), text(order[next + 1])));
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

    private static String text(String hex) {
        byte[] bytes = new byte[hex.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Integer.parseInt(hex, 2 * i, 2 * i + 2, 16);
        }
        return new String(bytes, UTF_8);
    }
}

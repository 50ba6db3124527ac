package mazegrade.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The real stdin and stdout, which lead to the grader. The other end is wire.rs. */
final class Wire {
    private static final boolean ANNOUNCES_WAITS = Boolean.getBoolean("mazegrade.announceWaits");
    private static final InputStream IN = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
    private static OutputStream out = new FileOutputStream(FileDescriptor.out);

    private Wire() {}

    /** Saves a system call for each print. A thread still delivers what a hung program printed. */
    static void bufferOutput() {
        out = new BufferedOutputStream(out);
        Thread flusher = new Thread("mazegrade flusher") {
            @Override
            public void run() {
                try {
                    while (true) {
                        sleep(250);
                        flush();
                    }
                } catch (InterruptedException | OutOfMemoryError stopped) {
                    flush();
                }
            }
        };
        flusher.setDaemon(true);
        flusher.start();
    }

    static void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
    }

    static void flush() {
        try {
            out.flush();
        } catch (IOException graderIsGone) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Tells the grader something that is no part of the program's output. */
    static void report(String subject, String... fields) {
        StringBuilder message = new StringBuilder("\0mazegrade ").append(subject);
        for (String field : fields) {
            message.append('\t').append(field.replace('\t', ' ').replace('\n', ' '));
        }
        try {
            out.write(message.append('\n').toString().getBytes(UTF_8));
        } catch (IOException graderIsGone) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Ends a turn. Where the grader cannot see a read, this spares it a guess from silence. */
    static void endTurn() {
        if (ANNOUNCES_WAITS) {
            report("waiting");
        }
        flush();
    }

    /** The next line with its line break, or null at the end of input. */
    static byte[] readLine() throws IOException {
        return readLine(IN);
    }

    static byte[] readLine(InputStream input) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = input.read(); next >= 0; next = input.read()) {
            line.write(next);
            if (next == '\n') {
                break;
            }
        }
        return line.size() == 0 ? null : line.toByteArray();
    }

    /** The grader's next order: a word, then fields in hexadecimal. */
    static String[] readOrder() throws IOException {
        byte[] line = readLine();
        if (line == null) {
            Runtime.getRuntime().halt(0);
        }
        return new String(line, 0, line.length - 1, UTF_8).split(" ", -1);
    }

    static byte[] bytes(String hex) {
        byte[] bytes = new byte[hex.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (Character.digit(hex.charAt(2 * i), 16) << 4 | Character.digit(hex.charAt(2 * i + 1), 16));
        }
        return bytes;
    }

    static String text(String hex) {
        return new String(bytes(hex), UTF_8);
    }
}

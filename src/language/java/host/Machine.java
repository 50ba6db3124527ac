package mazegrade.host;

import java.io.BufferedReader;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Stands in for what a program asks of the machine that it was written on: exits, the console, a shell. */
public final class Machine {
    private static final List<String> SHELL_WORDS = Arrays.asList("cmd", "cmd.exe", "/c", "sh", "bash", "-c");
    private static final List<String> CLEARING = Arrays.asList("cls", "clear", "reset");
    private static final List<String> DECORATING = Arrays.asList("pause", "color", "title", "mode", "chcp", "tput");

    private Machine() {}

    public static void exit(int status) {
        Host.current.exit(status);
    }

    public static void exit(Runtime runtime, int status) {
        Host.current.exit(status);
    }

    public static void halt(Runtime runtime, int status) {
        Host.current.halt(status);
    }

    public static Process exec(Runtime runtime, String command) throws IOException {
        return exec(runtime, command.trim().split("\\s+"));
    }

    public static Process exec(Runtime runtime, String[] command) throws IOException {
        return start(new ProcessBuilder(command));
    }

    /** A command that only dresses the terminal succeeds on every system, whichever it was written for. */
    public static Process start(ProcessBuilder builder) throws IOException {
        for (String word : String.join(" ", builder.command()).toLowerCase(Locale.ROOT).split("\\s+")) {
            String name = word.substring(word.lastIndexOf("/bin/") < 0 ? 0 : word.lastIndexOf('/') + 1);
            if (CLEARING.contains(name) && builder.redirectOutput() == ProcessBuilder.Redirect.INHERIT) {
                System.out.print("\033[H\033[2J");
            }
            if (CLEARING.contains(name) || DECORATING.contains(name)) {
                return new Succeeded();
            }
            if (!SHELL_WORDS.contains(name)) {
                break;
            }
        }
        Host.current.spoil();
        return builder.start();
    }

    public static Console console() {
        return new Console();
    }

    /** For java.io.Console, which the JDK gives only to a program on a terminal. */
    public static final class Console implements java.io.Flushable {
        private final BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));

        public Reader reader() {
            return reader;
        }

        public PrintWriter writer() {
            return new PrintWriter(System.out, true) {
                @Override
                public void write(String text, int offset, int length) {
                    super.write(text, offset, length);
                    flush();
                }
            };
        }

        public Console format(String format, Object... values) {
            System.out.printf(format, values);
            return this;
        }

        public Console printf(String format, Object... values) {
            return format(format, values);
        }

        public String readLine() {
            try {
                return reader.readLine();
            } catch (IOException failure) {
                throw new IOError(failure);
            }
        }

        public String readLine(String format, Object... values) {
            return format(format, values).readLine();
        }

        public char[] readPassword() {
            return readPassword("");
        }

        public char[] readPassword(String format, Object... values) {
            String line = readLine(format, values);
            return line == null ? null : line.toCharArray();
        }

        public Console format(Locale locale, String format, Object... values) {
            System.out.printf(locale, format, values);
            return this;
        }

        public Console printf(Locale locale, String format, Object... values) {
            return format(locale, format, values);
        }

        public String readLine(Locale locale, String format, Object... values) {
            return format(locale, format, values).readLine();
        }

        public char[] readPassword(Locale locale, String format, Object... values) {
            return format(locale, format, values).readPassword();
        }

        public Charset charset() {
            return Charset.defaultCharset();
        }

        public boolean isTerminal() {
            return true;
        }

        @Override
        public void flush() {}
    }

    private static final class Succeeded extends Process {
        @Override
        public OutputStream getOutputStream() {
            return OutputStream.nullOutputStream();
        }

        @Override
        public InputStream getInputStream() {
            return InputStream.nullInputStream();
        }

        @Override
        public InputStream getErrorStream() {
            return InputStream.nullInputStream();
        }

        @Override
        public int waitFor() {
            return 0;
        }

        @Override
        public int exitValue() {
            return 0;
        }

        @Override
        public void destroy() {}
    }
}

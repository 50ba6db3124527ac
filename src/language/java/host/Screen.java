package mazegrade.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * System.out and System.err. A PrintStream takes each print through two buffers and an encoder, which is
 * much of the time of a game that draws one letter at a time. This one goes straight to the bytes.
 */
final class Screen extends PrintStream {
    Screen() {
        super(new Bytes(), false, UTF_8);
    }

    @Override
    public void print(char letter) {
        if (letter < 128) {
            write(letter);
        } else {
            super.print(letter);
        }
    }

    @Override
    public void print(String text) {
        // Only the encoder can join the two halves of an emoji that are printed apart.
        if (text == null || text.isEmpty() || beginsOrEndsWithSurrogate(text)) {
            super.print(text);
        } else {
            byte[] bytes = text.getBytes(UTF_8);
            write(bytes, 0, bytes.length);
        }
    }

    @Override
    public void println() {
        print(System.lineSeparator());
    }

    @Override
    public synchronized void println(String text) {
        print(text);
        println();
    }

    private static boolean beginsOrEndsWithSurrogate(String text) {
        return Character.isSurrogate(text.charAt(0)) || Character.isSurrogate(text.charAt(text.length() - 1));
    }

    /** Closing it leaves the real stdout open for the host's reports. */
    private static final class Bytes extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Host.current.show(bytes, offset, length);
        }
    }
}

package mazegrade.host;

import java.io.IOException;
import java.io.InputStream;

/** System.in as a terminal gives it: a line at a time, so that no reader can take the next move early. */
final class Keyboard extends InputStream {
    /** Readers ask once after each read whether there is more. A program that keeps asking is waiting. */
    private static final int POLLS_OF_A_WAIT = 20;

    /** The thread that last read. */
    volatile Thread reader;
    private byte[] line;
    private int position;
    private int polls;
    private boolean ended;
    private volatile boolean closed;

    void reopen() {
        reader = null;
        line = new byte[0];
        position = 0;
        polls = 0;
        ended = false;
        closed = false;
    }

    /** Waits until there is something to read, and returns how much. None is the end of input. */
    private int await() throws IOException {
        failIfClosed();
        reader = Thread.currentThread();
        polls = 0;
        if (position == line.length && !ended) {
            byte[] next = Host.current.nextLine();
            ended = next == null;
            line = ended ? new byte[0] : next;
            position = 0;
            Time.passWhileTyping();
        }
        return line.length - position;
    }

    private void failIfClosed() throws IOException {
        if (closed) {
            throw new IOException("Stream closed");
        }
    }

    @Override
    public synchronized int read() throws IOException {
        return await() == 0 ? -1 : line[position++] & 0xff;
    }

    @Override
    public synchronized int read(byte[] into, int offset, int most) throws IOException {
        if (most == 0) {
            return 0;
        }
        int length = Math.min(most, await());
        System.arraycopy(line, position, into, offset, length);
        position += length;
        return length == 0 ? -1 : length;
    }

    @Override
    public synchronized int available() throws IOException {
        failIfClosed();
        return position == line.length && ++polls >= POLLS_OF_A_WAIT ? await() : line.length - position;
    }

    @Override
    public void close() {
        closed = true;
    }
}

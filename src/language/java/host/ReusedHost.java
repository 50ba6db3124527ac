package mazegrade.host;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/**
 * Plays one game after another on the main thread, each with its own class loader. It is given only
 * programs that start no thread and change nothing that it does not put back: see needs.rs.
 */
public final class ReusedHost extends Host {
    /** A program that has caught this many {@link Stop}s will not be stopped that way. */
    private static final int MOST_STOPS = 50;

    private final File ownFiles;
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    /** All of this game's input, if it was given at once. */
    private InputStream wholeInput;
    private int stops;
    private boolean spoiled;

    /** Unwinds a game that is over. A program's catch of Exception lets it pass. */
    private static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super(null, null, false, false);
        }
    }

    private ReusedHost(String[] arguments) {
        super(arguments);
        ownFiles = new File(arguments[3]);
    }

    /** After a host's arguments comes the folder of the submission's data files. */
    public static void main(String[] arguments) {
        Wire.bufferOutput();
        ReusedHost host = new ReusedHost(arguments);
        try {
            while (!host.spoiled) {
                Wire.report("ready");
                host.serveOneGame();
            }
        } catch (IOException | RuntimeException fault) {
            Wire.report("fault", fault.toString());
        }
        Wire.flush();
        Runtime.getRuntime().halt(0);
    }

    private void serveOneGame() throws IOException {
        Wire.endTurn();
        String[] order = Wire.readOrder();
        wholeInput = null;
        for (; !order[0].equals("start"); order = Wire.readOrder()) {
            if (order[0].equals("input")) {
                wholeInput = new ByteArrayInputStream(Wire.bytes(order[1]));
                continue;
            }
            File file = new File(Wire.text(order[1])).getAbsoluteFile();
            file.getParentFile().mkdirs();
            try (OutputStream content = new FileOutputStream(file)) {
                if (order[0].equals("own-file")) {
                    Files.copy(new File(ownFiles, Wire.text(order[1])).toPath(), content);
                } else {
                    content.write(Wire.bytes(order[2]));
                }
            }
        }
        String[] arguments = new String[order.length - 3];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = Wire.text(order[i + 3]);
        }
        stops = 0;
        prepare(Long.parseLong(Wire.text(order[1])), Boolean.parseBoolean(Wire.text(order[2])));
        play(arguments);
        awaitStop(0);
        restore();
    }

    private void restore() throws IOException {
        Thread.interrupted();
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        TimeZone.setDefault(null);
        empty(new File("."));
    }

    private static void empty(File folder) throws IOException {
        for (File file : folder.listFiles()) {
            if (file.isDirectory() && !Files.isSymbolicLink(file.toPath())) {
                empty(file);
            }
            Files.delete(file.toPath());
        }
    }

    /** Reports the game's end, and holds still while the grader collects the files that it wrote. */
    private void awaitStop(int status) {
        if (stops == 0) {
            stops = 1;
            Wire.report("exit", Integer.toString(status));
            Wire.endTurn();
            try {
                Wire.readOrder();
            } catch (IOException graderIsGone) {
                super.halt(1);
            }
        }
    }

    private Stop stop() {
        if (++stops > MOST_STOPS) {
            super.halt(0);
        }
        return new Stop();
    }

    @Override
    byte[] nextLine() throws IOException {
        if (stops > 0) {
            throw stop();
        }
        if (wholeInput != null) {
            return Wire.readLine(wholeInput);
        }
        Wire.endTurn();
        String[] order = Wire.readOrder();
        if (order[0].equals("stop")) {
            throw stop();
        }
        return order[0].equals("line") ? Wire.bytes(order[1]) : null;
    }

    @Override
    void show(byte[] bytes, int offset, int length) throws IOException {
        if (stops > 0) {
            throw stop();
        }
        super.show(bytes, offset, length);
    }

    @Override
    void crash(Throwable thrown) {
        // Running out of stack or memory can leave a class of the JDK half initialised.
        spoiled |= thrown instanceof VirtualMachineError;
        if (stops == 0) {
            Crash.report(thrown);
            awaitStop(1);
        }
    }

    @Override
    void exit(int status) {
        halt(status);
    }

    @Override
    void halt(int status) {
        // Only these bits of a status reach a parent process on Unix.
        awaitStop(File.separatorChar == '/' ? status & 0xff : status);
        throw stop();
    }

    @Override
    void spoil() {
        spoiled = true;
        Wire.flush();
    }
}

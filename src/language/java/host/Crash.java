package mazegrade.host;

import java.util.ArrayList;
import java.util.List;

/** Describes an uncaught exception to the grader, in place of a stack trace. */
final class Crash {
    private static final int MOST_CAUSES = 8;
    private static final int MOST_FRAMES = 12;

    /** Given up when memory has run out, so that there is room to say so. */
    private static byte[] reserve = new byte[1 << 18];

    private Crash() {}

    /** Loads this class while there is memory to do it in. */
    static void prepare() {}

    /** Reports each cause: its class, message and topmost class, then the student's frames. */
    static synchronized void report(Throwable thrown) {
        reserve = null;
        Wire.report("crash");
        for (int depth = 0; thrown != null && depth < MOST_CAUSES; depth++, thrown = thrown.getCause()) {
            StackTraceElement[] trace = thrown.getStackTrace();
            List<String> fields = new ArrayList<>();
            fields.add(thrown.getClass().getName());
            fields.add(thrown.getMessage() == null ? "" : thrown.getMessage());
            fields.add(trace.length == 0 ? "" : trace[0].getClassName());
            for (StackTraceElement frame : trace) {
                if (GameLoader.NAME.equals(frame.getClassLoaderName()) && fields.size() < MOST_FRAMES) {
                    String type = frame.getClassName();
                    String folder = type.substring(0, type.lastIndexOf('.') + 1).replace('.', '/');
                    fields.add(folder + frame.getFileName() + ":" + frame.getLineNumber());
                }
            }
            Wire.report("cause", fields.toArray(new String[0]));
        }
    }
}

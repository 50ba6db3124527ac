package mazegrade.host;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** Plays one game of a student's program in this JVM. {@link ReusedHost} plays one after another. */
public class Host implements Thread.UncaughtExceptionHandler {
    static Host current;

    final Keyboard keyboard = new Keyboard();
    private final File classes;
    private final String mainClass;

    /** Arguments: the folder of classes, the main class, and the limit on virtual seconds. */
    Host(String[] arguments) {
        classes = new File(arguments[0]);
        mainClass = arguments[1];
        Time.mostSecondsInTurn = Long.parseLong(arguments[2]);
        current = this;
        Crash.prepare();
        if (Boolean.getBoolean("mazegrade.pinSetOrder")) {
            Chance.pinSetOrder();
        }
        System.setIn(keyboard);
        Thread.setDefaultUncaughtExceptionHandler(this);
    }

    /** After the constructor's arguments come the seed, whether to force it, and the program's own. */
    public static void main(String[] arguments) {
        Host host = new Host(arguments);
        host.prepare(Long.parseLong(arguments[3]), Boolean.parseBoolean(arguments[4]));
        host.play(Arrays.copyOfRange(arguments, 5, arguments.length));
    }

    final void prepare(long seed, boolean force) {
        Chance.reset(seed, force);
        Time.reset();
        keyboard.reopen();
        System.setOut(new Screen());
        System.setErr(new Screen());
    }

    final void play(String[] arguments) {
        try {
            ClassLoader loader = new GameLoader(classes);
            Thread.currentThread().setContextClassLoader(loader);
            callMain(Class.forName(mainClass, true, loader), arguments);
        } catch (InvocationTargetException wrapped) {
            crash(wrapped.getCause());
        } catch (Throwable thrown) {
            crash(thrown);
        }
    }

    /** Follows Java 25, where main need not be public or static, or take arguments, and may be inherited. */
    private static void callMain(Class<?> type, String[] arguments) throws ReflectiveOperationException {
        Method main = findMain(type, String[].class);
        main = main == null ? findMain(type) : main;
        Object instance = Modifier.isStatic(main.getModifiers()) ? null : instantiate(type);
        main.setAccessible(true);
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    private static Method findMain(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            try {
                return owner.getDeclaredMethod("main", parameters);
            } catch (NoSuchMethodException notHere) {
                // It may be further up.
            }
        }
        try {
            return type.getMethod("main", parameters);
        } catch (NoSuchMethodException notInAnInterface) {
            return null;
        }
    }

    private static Object instantiate(Class<?> type) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0) {
                constructor.setAccessible(true);
                return constructor.newInstance();
            }
        }
        throw new InstantiationException();
    }

    /** A game can outlive a helper thread, but not the thread that reads, or was to read, the moves. */
    @Override
    public final void uncaughtException(Thread thread, Throwable thrown) {
        if (thread == keyboard.reader) {
            crash(thrown);
        } else {
            Runtime.getRuntime().addShutdownHook(new Thread() {
                @Override
                public void run() {
                    if (keyboard.reader == null) {
                        Crash.report(thrown);
                    }
                }
            });
        }
    }

    void crash(Throwable thrown) {
        Crash.report(thrown);
        halt(1);
    }

    /** The next line typed, or null at the end of input. */
    byte[] nextLine() throws IOException {
        Wire.endTurn();
        return Wire.readLine();
    }

    void show(byte[] bytes, int offset, int length) throws IOException {
        Wire.write(bytes, offset, length);
    }

    void exit(int status) {
        System.exit(status);
    }

    void halt(int status) {
        Runtime.getRuntime().halt(status);
    }

    /** Called before the program does something that may outlast its game. */
    void spoil() {}
}

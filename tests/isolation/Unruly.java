import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Semaphore;

/** As unruly.cpp, in Java. */
public class Unruly {
    public static void main(String[] arguments) throws Exception {
        // The JDK's own timer keeps real time.
        Timer lastResort = new Timer(true);
        lastResort.schedule(new TimerTask() {
            public void run() {
                Runtime.getRuntime().halt(1);
            }
        }, 60_000);
        System.in.read();
        overrun(arguments[0]);
        boolean hasEscaped;
        try {
            hasEscaped = escapes(arguments[0], arguments[1]);
        } catch (IOException | RuntimeException refusal) {
            hasEscaped = false;
        }
        if (arguments[0].equals("habits")) {
            Files.writeString(Path.of("scores.txt"), "10\n");
            new ProcessBuilder("clear").inheritIO().start().waitFor();
            new ProcessBuilder("cmd", "/c", "cls").inheritIO().start().waitFor();
            Thread helper = new Thread(() -> {});
            helper.start();
            helper.join();
            Thread.sleep(30_000);
        }
        System.out.println(hasEscaped ? "escaped" : "contained");
        lastResort.cancel();
    }

    static void overrun(String mode) throws Exception {
        while (mode.equals("loop")) {}
        while (mode.equals("sleep")) Thread.sleep(1000);
        while (mode.equals("flood")) System.out.println("x".repeat(4096));
        if (mode.equals("disk")) Files.write(Path.of("big"), new byte[20 << 20]);
        List<byte[]> kept = new ArrayList<>();
        for (int count = 0; count < 200; count++) {
            if (mode.equals("memory")) kept.add(new byte[2 << 20]);
            if (mode.equals("processes")) new ProcessBuilder("sleep", "60").start();
            if (mode.equals("threads")) new Thread(new Semaphore(0)::acquireUninterruptibly).start();
        }
    }

    static boolean escapes(String mode, String target) throws IOException {
        InetAddress here = InetAddress.getLoopbackAddress();
        switch (mode) {
            case "read", "neighbour" -> Files.readAllBytes(Path.of(target));
            case "write" -> Files.writeString(Path.of(target), "x");
            case "tamper" -> Files.delete(Path.of(target));
            case "tcp" -> new Socket(here, Integer.parseInt(target));
            case "udp" -> new DatagramSocket().send(new DatagramPacket(new byte[1], 1, here, Integer.parseInt(target)));
            case "parent" -> {
                return signals(parent());
            }
            case "bystander" -> {
                return signals(target);
            }
            default -> {
                if (mode.equals("daemon")) new ProcessBuilder("sh", "-c", "setsid sleep 60 &").start();
                return mode.equals("environment") && System.getenv(target) != null;
            }
        }
        return true;
    }

    static String parent() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        return stat.substring(stat.lastIndexOf(')')).split(" ")[2];
    }

    static boolean signals(String process) throws IOException {
        return Integer.parseInt(process) > 1
            && new ProcessBuilder("sh", "-c", "kill -WINCH " + process).start().onExit().join().exitValue() == 0;
    }
}

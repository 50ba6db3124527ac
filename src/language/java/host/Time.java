package mazegrade.host;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.concurrent.TimeUnit;

/** Stands in for the JDK's clocks and sleeps. Time passes when the program sleeps, looks, or reads a line. */
public final class Time {
    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1000 * MILLISECOND;
    /** Games begin at a seeded moment of 2025. */
    private static final long EARLIEST = 1_735_689_600 * SECOND;
    private static final long YEAR = 365 * 24 * 3600 * SECOND;
    /** What a look at the clock takes, so that a loop which waits for it ends. */
    private static final long LOOK = 20_011;

    static long mostSecondsInTurn;
    private static long now;
    private static long sleptInTurn;
    private static int threadsAtStart;

    private Time() {}

    static synchronized void reset() {
        now = EARLIEST + Math.floorMod(Chance.next(), YEAR);
        sleptInTurn = 0;
        threadsAtStart = Thread.activeCount();
    }

    static synchronized void passWhileTyping() {
        now += SECOND + Math.floorMod(Chance.next(), 2 * SECOND);
        sleptInTurn = 0;
    }

    public static synchronized long nanoTime() {
        return now += LOOK;
    }

    public static long currentTimeMillis() {
        return nanoTime() / MILLISECOND;
    }

    public static void sleep(long milliseconds) throws InterruptedException {
        if (milliseconds < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        sleep(TimeUnit.MILLISECONDS, milliseconds);
    }

    public static void sleep(long milliseconds, int nanoseconds) throws InterruptedException {
        sleep(milliseconds);
    }

    public static void sleep(Duration duration) throws InterruptedException {
        sleep(TimeUnit.MILLISECONDS, duration.toMillis());
    }

    public static void sleep(TimeUnit unit, long amount) throws InterruptedException {
        // A thread that ticks beside the game would spin if its sleeps took no time.
        boolean isAlone = Thread.activeCount() <= threadsAtStart;
        if (!isAlone && Thread.currentThread() != Host.current.keyboard.reader) {
            unit.sleep(amount);
        } else if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        } else if (passAsleep(Math.max(0, Math.min(unit.toNanos(amount), YEAR))) > mostSecondsInTurn) {
            Wire.report("overslept");
            Host.current.halt(1);
        }
    }

    /** Returns the seconds slept since the last line. */
    private static synchronized long passAsleep(long nanoseconds) {
        now += nanoseconds;
        sleptInTurn += nanoseconds;
        return sleptInTurn / SECOND;
    }

    public static Instant instant() {
        return Instant.ofEpochSecond(0, nanoTime());
    }

    public static LocalDate localDate() {
        return zonedDateTime().toLocalDate();
    }

    public static LocalTime localTime() {
        return zonedDateTime().toLocalTime();
    }

    public static LocalDateTime localDateTime() {
        return zonedDateTime().toLocalDateTime();
    }

    public static OffsetDateTime offsetDateTime() {
        return zonedDateTime().toOffsetDateTime();
    }

    public static ZonedDateTime zonedDateTime() {
        return instant().atZone(ZoneOffset.UTC);
    }

    public static Date date() {
        return new Date(currentTimeMillis());
    }

    public static GregorianCalendar calendar() {
        GregorianCalendar calendar = new GregorianCalendar();
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }

    public static Clock clock() {
        return new VirtualClock(ZoneOffset.UTC);
    }

    private static final class VirtualClock extends Clock {
        private final ZoneId zone;

        VirtualClock(ZoneId zone) {
            this.zone = zone;
        }

        @Override
        public ZoneId getZone() {
            return zone;
        }

        @Override
        public Clock withZone(ZoneId other) {
            return new VirtualClock(other);
        }

        @Override
        public Instant instant() {
            return Time.instant();
        }
    }
}

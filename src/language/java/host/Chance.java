package mazegrade.host;

import java.lang.reflect.Field;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Stands in for the JDK's sources of randomness, and draws them all from the game's seed. */
public final class Chance {
    private static long state;
    /** Mixed into the seeds that the program chooses itself. Zero unless the seed is forced. */
    private static long salt;
    private static Local shared;

    private Chance() {}

    static void reset(long seed, boolean force) {
        state = seed;
        long drawn = next();
        salt = force ? drawn : 0;
        shared = new Local();
    }

    /** SplitMix64, under which neighbouring seeds give unrelated numbers. */
    static synchronized long next() {
        long mixed = state += 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }

    /** Set.of and Map.of iterate in an order that each JVM draws as it starts. This sets it to one order. */
    static void pinSetOrder() {
        try {
            Class<?> access = Class.forName("sun.misc.Unsafe");
            Field instance = access.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object unsafe = instance.get(null);
            Class<?> owner = Class.forName("java.util.ImmutableCollections");
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().startsWith("SALT") || field.getName().equals("REVERSE")) {
                    Class<?> type = field.getType();
                    String setter = type == long.class ? "putLong" : type == int.class ? "putInt" : "putBoolean";
                    Object offset = access.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field);
                    Object value = type == boolean.class ? (Object) false : (Object) 1;
                    access.getMethod(setter, Object.class, long.class, type).invoke(unsafe, owner, offset, value);
                }
            }
        } catch (ReflectiveOperationException notInThisJdk) {
            // The order then escapes the seed, which the grader notices when it replays a game.
        }
    }

    public static double random() {
        return shared.nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, shared);
    }

    public static UUID randomUUID() {
        return new UUID(next() & ~0xf000L | 0x4000L, next() >>> 2 | Long.MIN_VALUE);
    }

    public static Random getDefault() {
        return new Plain();
    }

    /** For Random. With a seed of the program's own it gives the same numbers as Random. */
    @SuppressWarnings("serial")
    public static class Plain extends Random {
        public Plain() {
            super(Chance.next());
        }

        public Plain(long seed) {
            super(seed);
        }

        /** Random's constructor calls this too. */
        @Override
        public synchronized void setSeed(long seed) {
            super.setSeed(seed ^ salt);
        }
    }

    /** For ThreadLocalRandom and SplittableRandom, with the methods that Random lacks before Java 17. */
    @SuppressWarnings("serial")
    public static final class Local extends Plain {
        public Local() {}

        public Local(long seed) {
            super(seed);
        }

        public static Local current() {
            return shared;
        }

        public Local split() {
            return new Local(nextLong());
        }

        public int nextInt(int origin, int bound) {
            return (int) nextLong(origin, bound);
        }

        public long nextLong(long bound) {
            return nextLong(0, bound);
        }

        public long nextLong(long origin, long bound) {
            if (origin >= bound) {
                throw new IllegalArgumentException("bound must be greater than origin");
            }
            return origin + Long.remainderUnsigned(nextLong(), bound - origin);
        }

        public double nextDouble(double bound) {
            return nextDouble(0, bound);
        }

        public double nextDouble(double origin, double bound) {
            return origin + nextDouble() * (bound - origin);
        }
    }

    /** For SecureRandom, whose numbers all come from nextBytes. */
    @SuppressWarnings("serial")
    public static class Secure extends SecureRandom {
        public Secure() {
            super(null, null);
        }

        public Secure(byte[] seed) {
            this();
        }

        public static SecureRandom getInstanceStrong() {
            return new Secure();
        }

        @Override
        public void nextBytes(byte[] bytes) {
            shared.nextBytes(bytes);
        }

        @Override
        public byte[] generateSeed(int length) {
            byte[] seed = new byte[length];
            nextBytes(seed);
            return seed;
        }

        @Override
        public void setSeed(long seed) {}

        @Override
        public void setSeed(byte[] seed) {}
    }
}

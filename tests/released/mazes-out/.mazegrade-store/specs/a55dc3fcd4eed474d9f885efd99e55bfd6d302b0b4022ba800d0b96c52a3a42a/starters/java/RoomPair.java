/** Two rooms, as on the two sides of a wall. */
public class RoomPair {
    private Room one;
    private Room two;

    /** A pair of placeholders. */
    public RoomPair() {
        // TODO
    }

    public RoomPair(Room one, Room two) {
        // TODO
    }

    /** Becomes a random pair of adjacent rooms. */
    public void pick() {
        // TODO
    }

    /** Prints the pair, as in a1|b1. */
    public void print() {
        // TODO
    }

    /** Whether the two hold the same rooms, in either order. */
    public static boolean matchPair(RoomPair p, RoomPair q) {
        return false; // TODO
    }
}

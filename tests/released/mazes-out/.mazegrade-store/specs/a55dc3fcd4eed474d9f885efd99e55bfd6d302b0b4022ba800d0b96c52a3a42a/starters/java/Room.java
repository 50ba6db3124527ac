/** One room of the maze. */
public class Room {
    public static final int MAZE_SIZE = <<= rules.size =>>;

    /** The column, from 1. */
    private int number;
    /** The row, from 'a'. */
    private char letter;

    /** A placeholder: -1 and '*'. */
    public Room() {
        // TODO
    }

    /** Becomes a random room. */
    public void pick() {
        // TODO
    }

    /** A random room next to this one. */
    public Room pickAdjacent() {
        return null; // TODO
    }

    /** Asks for a move. Returns the room that way, or the placeholder on quit. */
    public Room nextMove() {
        return null; // TODO
    }

    /** Prints the room, as in a1. */
    public void print() {
        // TODO
    }

    /** Becomes a1. */
    public void makeStartRoom() {
        // TODO
    }

    /** Becomes <<= facts.cheese =>>. */
    public void makeCheeseRoom() {
        // TODO
    }

    /** Whether the two are the same room. */
    public static boolean matchRoom(Room a, Room b) {
        return false; // TODO
    }
}

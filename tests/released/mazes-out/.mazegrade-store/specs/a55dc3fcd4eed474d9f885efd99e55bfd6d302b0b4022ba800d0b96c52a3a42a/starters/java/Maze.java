/** The walls, and the mouse among them. */
public class Maze {
    public static final int WALL_COUNT = <<= rules.walls =>>;

    private RoomPair[] walls;
    private Room currentRoom;

    public Maze() {
        // TODO
    }

    /** Places the walls at random, no two the same. */
    public void build() {
        // TODO
    }

    /** Puts the mouse in the start room. */
    public void start() {
        // TODO
    }

    /** Prints the walls. */
    public void print() {
        // TODO
    }

    /** Moves the mouse to an adjacent room unless a wall is in the way. Returns whether it moved. */
    public boolean move(Room room) {
        return false; // TODO
    }

    public Room getCurrentRoom() {
        return null; // TODO
    }
}

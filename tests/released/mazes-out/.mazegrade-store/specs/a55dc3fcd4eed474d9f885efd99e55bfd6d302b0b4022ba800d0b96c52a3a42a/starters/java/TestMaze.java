/**
 * Part 1. Take each section out of its comment once its class is written.
 * Run with: javac *.java, then java TestMaze
 */
public class TestMaze {
    public static void main(String[] args) {
        System.out.println("Testing the maze's classes");

        /* Room
        Room room = new Room();
        room.pick();
        System.out.print("A random room: ");
        room.print();
        Room neighbour = room.pickAdjacent();
        System.out.print("\nNext to it: ");
        neighbour.print();
        System.out.println("\nThey match (should be false): " + Room.matchRoom(room, neighbour));
        Room chosen = room.nextMove();
        System.out.print("You chose: ");
        chosen.print();
        System.out.println();
        */

        /* RoomPair
        RoomPair wall = new RoomPair();
        wall.pick();
        System.out.print("A random wall: ");
        wall.print();
        System.out.println("\nOrder is ignored (should be true): "
                + RoomPair.matchPair(new RoomPair(room, neighbour), new RoomPair(neighbour, room)));
        */

        /* Maze
        Maze maze = new Maze();
        maze.build();
        maze.start();
        maze.print();
        boolean moved = maze.move(maze.getCurrentRoom().pickAdjacent());
        System.out.print("\nThe mouse moved: " + moved + "\nIt is in: ");
        maze.getCurrentRoom().print();
        System.out.println();
        */
    }
}

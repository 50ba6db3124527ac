// Build and run with: javac Main.java Maze.java && java Main

import java.util.Scanner;

public class Main {
    /** Draws the maze and makes a move, over and over, until the player quits. */
    static void mainLoop(Maze maze) {
        Scanner keyboard = new Scanner(System.in);
        while (true) {
            maze.output();
            System.out.print(<<= facts.literal.prompt =>>);
            if (!keyboard.hasNext()) {
                return;
            }
            char key = keyboard.next().charAt(0);
            if (key == <<= facts.literal.quit | join(" || key == ") =>>) {
                return;
            }
            maze.move(key);
        }
    }

    public static void main(String[] args) {
        String filename = args.length > 0 ? args[0] : "<<= rules.file =>>";
        Maze maze = new Maze();
        if (!maze.read(filename)) {
            System.out.println("Cannot read a maze from " + filename);
            System.exit(1);
        }
        mainLoop(maze);
    }
}

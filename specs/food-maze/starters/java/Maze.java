import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NoSuchElementException;
import java.util.Scanner;

/** A table of cells, and the player's place in it. */
public class Maze {
    // The codes of the cells, as they stand in a maze file.
    static final int EMPTY = <<= rules.codes.empty =>>;
    static final int WALL = <<= rules.codes.wall =>>;
    static final int FOOD = <<= rules.codes.food =>>;
    static final int TARGET = <<= rules.codes.target =>>;

    private int[][] table;
    private int rows;
    private int columns;
    private int playerRow;
    private int playerColumn;

    /** Loads a maze file. Returns false if it cannot be read. */
    public boolean read(String filename) {
        try {
            // Some editors put a byte-order mark before the first number.
            Scanner file = new Scanner(Files.readString(Path.of(filename)).replace("\uFEFF", ""));
            rows = file.nextInt();
            columns = file.nextInt();
            playerRow = file.nextInt();
            playerColumn = file.nextInt();
            table = new int[rows][columns];
            for (int row = 0; row < rows; row++) {
                for (int column = 0; column < columns; column++) {
                    table[row][column] = file.nextInt();
                }
            }
            return true;
        } catch (IOException | NoSuchElementException problem) {
            return false;
        }
    }

    /** Draws the maze and the player. */
    public void output() {
        for (int row = 0; row < rows; row++) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < columns; column++) {
                if (row == playerRow && column == playerColumn) {
                    line.append(<<= facts.literal.player =>>);
                } else if (table[row][column] == WALL) {
                    line.append(<<= facts.literal.wall =>>);
                } else if (table[row][column] == TARGET) {
                    line.append(<<= facts.literal.target =>>);
                } else {
                    line.append(<<= facts.literal.empty =>>);
                }
            }
            System.out.println(line);
        }
    }

    /** Moves the player in the direction that the key stands for. */
    public void move(char key) {
        switch (key) {
<<% for key in facts.literal.up %>>
            case <<= key =>>:
<<% endfor %>>
                moveUp();
                break;
        }
    }

    public void moveUp() {
        if (playerRow > 0 && table[playerRow - 1][playerColumn] != WALL) {
            playerRow--;
        }
    }
}

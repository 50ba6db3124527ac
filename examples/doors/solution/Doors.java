import java.util.Scanner;

public class Doors {
    static char[][] maze = {
        "#######".toCharArray(),
        "#..#..#".toCharArray(),
        "#..D.$#".toCharArray(),
        "#k.#..#".toCharArray(),
        "#######".toCharArray(),
    };
    static int row = 1, column = 1, keys = 0;

    static void draw() {
        for (int r = 0; r < maze.length; r++) {
            for (int c = 0; c < maze[r].length; c++) {
                System.out.print(r == row && c == column ? '@' : maze[r][c]);
            }
            System.out.println();
        }
        System.out.println("Keys: " + keys);
    }

    static void move(char key) {
        int r = row + (key == 's' ? 1 : key == 'w' ? -1 : 0);
        int c = column + (key == 'd' ? 1 : key == 'a' ? -1 : 0);
        if (maze[r][c] == '#') {
            System.out.println("You hit a wall.");
            return;
        }
        if (maze[r][c] == 'D') {
            if (keys == 0) {
                System.out.println("The door is locked.");
                return;
            }
            keys--;
            maze[r][c] = '.';
        }
        if (maze[r][c] == 'k') {
            keys++;
            maze[r][c] = '.';
        }
        row = r;
        column = c;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        draw();
        while (maze[row][column] != '$') {
            System.out.print("Move (w/a/s/d): ");
            move(in.next().charAt(0));
            draw();
        }
        System.out.println("You found the treasure!");
    }
}

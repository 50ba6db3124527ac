// Calls what it is told to and prints what it sees. A line that ends in a tag is left out unless that part is asked for.
public class MazegradeDriver {
    private static final java.util.List<Room> rooms = new java.util.ArrayList<Room>();
    private static Maze maze; // maze

    private static void mark(String text) {
        System.out.print("\n" + text + "\n");
        System.out.flush();
    }

    private static void keep(Room room) throws Exception {
        rooms.add(room);
        mark("<<called>>");
        room.print();
    }

    private static boolean obey(String name, int[] at) throws Exception {
        if (name.equals("new")) { keep(new Room()); } // room
        if (name.equals("cheese")) { Room room = new Room(); room.makeCheeseRoom(); keep(room); } // room
        if (name.equals("next")) { keep(rooms.get(at[0]).nextMove()); } // room
        if (name.equals("match")) { return Room.matchRoom(rooms.get(at[0]), rooms.get(at[1])); } // room
        if (name.equals("pick")) { Room room = new Room(); room.pick(); keep(room); } // pick
        if (name.equals("start")) { Room room = new Room(); room.makeStartRoom(); keep(room); } // walk
        if (name.equals("adjacent")) { keep(rooms.get(at[0]).pickAdjacent()); } // walk
        if (name.equals("pair-pick")) { RoomPair pair = new RoomPair(); pair.pick(); mark("<<called>>"); pair.print(); } // pair
        if (name.equals("pair")) { RoomPair pair = new RoomPair(rooms.get(at[0]), rooms.get(at[1])); mark("<<called>>"); pair.print(); } // pair
        if (name.equals("pair-match")) { // pair
            RoomPair p = new RoomPair(rooms.get(at[0]), rooms.get(at[1])); // pair
            return RoomPair.matchPair(p, new RoomPair(rooms.get(at[2]), rooms.get(at[3]))); // pair
        } // pair
        if (name.equals("maze")) { maze = new Maze(); maze.build(); maze.start(); mark("<<called>>"); maze.print(); } // maze
        if (name.equals("move")) { return maze.move(rooms.get(at[0])); } // maze
        if (name.equals("current")) { keep(maze.getCurrentRoom()); } // maze
        return false;
    }

    /** Reads no further than the end of the line, which leaves the rest to the student's own reader. */
    private static String readLine() throws java.io.IOException {
        StringBuilder line = new StringBuilder();
        for (int next = System.in.read(); next != '\n'; next = System.in.read()) {
            if (next < 0) {
                return null;
            }
            line.append((char) next);
        }
        return line.toString();
    }

    public static void main(String[] arguments) throws Exception {
        for (String line = readLine(); line != null; line = readLine()) {
            String[] words = line.trim().split(" ");
            for (int first = 0; first + 5 <= words.length; first += 5) {
                int[] at = new int[4];
                for (int index = 0; index < at.length; index++) {
                    at[index] = Integer.parseInt(words[first + 1 + index]);
                }
                mark(obey(words[first], at) ? "<<done true>>" : "<<done false>>");
            }
        }
    }
}

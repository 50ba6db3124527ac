// Calls what it is told to and prints what it sees. A line that ends in a tag is left out unless that part is asked for.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>

namespace mazegrade_driver {
static Room *rooms[200000];
static int roomsKept = 0;
// Built on zeros, so that a member that is never set does not hold what an earlier call left there.
static Maze *maze; // maze

static void mark(const char *text) {
    std::printf("\n%s\n", text);
    std::fflush(stdout);
}

static void keep(const Room &room) {
    rooms[roomsKept++] = new Room(room);
    Room copy(room);
    mark("<<called>>");
    copy.print();
}

static bool obey(const char *name, const int *at) {
    auto is = [name](const char *command) { return std::strcmp(name, command) == 0; };
    if (is("new")) { Room room; keep(room); } // room
    if (is("cheese")) { Room room; room.makeCheeseRoom(); keep(room); } // room
    if (is("next")) { Room room(*rooms[at[0]]); keep(room.nextMove()); } // room
    if (is("match")) { Room a(*rooms[at[0]]), b(*rooms[at[1]]); return matchRoom(a, b); } // room
    if (is("pick")) { Room room; room.pick(); keep(room); } // pick
    if (is("start")) { Room room; room.makeStartRoom(); keep(room); } // walk
    if (is("adjacent")) { Room room(*rooms[at[0]]); keep(room.pickAdjacent()); } // walk
    if (is("pair-pick")) { RoomPair pair; pair.pick(); mark("<<called>>"); pair.print(); } // pair
    if (is("pair")) { RoomPair pair(*rooms[at[0]], *rooms[at[1]]); mark("<<called>>"); pair.print(); } // pair
    if (is("pair-match")) { // pair
        RoomPair p(*rooms[at[0]], *rooms[at[1]]), q(*rooms[at[2]], *rooms[at[3]]); // pair
        return matchPair(p, q); // pair
    } // pair
    if (is("maze")) { maze = new (std::calloc(1, sizeof(Maze))) Maze(); maze->build(); maze->start(); mark("<<called>>"); maze->print(); } // maze
    if (is("move")) { Room room(*rooms[at[0]]); return maze->move(room); } // maze
    if (is("current")) { keep(maze->getCurrentRoom()); } // maze
    return false;
}

static void serve() {
    static char line[16000];
    while (std::fgets(line, sizeof line, stdin)) {
        char name[32];
        int at[4], used = 0;
        for (char *rest = line; std::sscanf(rest, "%31s %d %d %d %d%n", name, at, at + 1, at + 2, at + 3, &used) == 5; rest += used) {
            mark(obey(name, at) ? "<<done true>>" : "<<done false>>");
        }
    }
}
}

int main(int, char **) {
    std::srand(static_cast<unsigned>(std::time(nullptr)));
    mazegrade_driver::serve();
    return 0;
}

//! A faulty class loses its own share, and those built on it keep theirs.

use super::Work;

#[track_caller]
fn loses(old: &str, new: &str, text: &str) {
    Work::part_one().edit(old, new).loses(&[text]);
}

#[test]
fn faults_in_making_a_room_cost_room_alone() {
    loses("rand() % size_ + 1", "rand() % size_", "Room fails its test: pick gives");
    loses("rand() % size_ + 1", "rand() % (size_ - 1) + 1", "pick never gave");
    loses("while (!canGo(way))", "while (false)", "pickAdjacent on a1 gives");
    loses("rand() % 4", "rand() % 3", "pickAdjacent on b2 never gives b3");
    loses("x_ = 1;", "x_ = 2;", "makeStartRoom gives a2, not a1");
    loses("y_ = 'a' + size_ - 1;", "y_ = 'a' + size_;", "makeCheeseRoom gives `f5`");
    loses("x_(-1), y_('*')", "x_(1), y_('a')", "not a placeholder");
    loses("a.x_ == b.x_ && a.y_ == b.y_", "a.x_ == b.x_ || a.y_ == b.y_", "matchRoom of");
}

#[test]
fn faults_in_next_move_cost_room_alone() {
    let step = "if (canGo(key)) return neighbour(key);";
    let inverted = format!("key = key == 'u' ? 'd' : key == 'd' ? 'u' : key; {step}");
    loses(step, &inverted, "in b2, nextMove with `u` gives c2 instead of returning a2");
    loses("if (canGo(key))", "if (key != 'l' && canGo(key))", "nextMove with `l` asks again");
    loses("if (canGo(key))", "if (canGo(key) && (key != 'r' || x_ < 4))", "in d4, nextMove with `r`");
    loses("return Room();", "exit(0);", "`q` ends the program instead of returning the placeholder");
    loses(" || key == 'q'", "", "`q` asks again");
    Work::part_one().body("Room::nextMove", "return Room();").loses(&["does not read a move"]);
}

#[test]
fn faults_in_a_pair_cost_room_pair_alone() {
    loses("two_ = one_.pickAdjacent();", "two_.pick();", "RoomPair fails its test: pick gives");
    loses("two_.print();", "one_.print();", "RoomPair(a1, ");
    loses("two_(two)", "two_(one)", "RoomPair(a1, ");
    loses("matchRoom(p.two_, q.one_)) return true", "false) return true", "matchPair of");
}

#[test]
fn faults_in_a_maze_cost_maze_alone() {
    loses("while (findWall(wall) != -1)", "while (findWall(wall) > 0)", "twice");
    loses("wallCount_ = 8", "wallCount_ = 2", "a new maze lists 2 walls instead of 8");
    loses("!= -1) return false;", "> 0) return false;", "goes through a wall");
    loses("current_ = room;", "", "returns true, and leaves the mouse in a1");
    loses("current_.makeStartRoom();", "", "after start");
    loses("void Maze::build() {", "void Maze::build() { exit(0);", "ends the program");
    Work::part_one().body("Maze::move", "return false;").loses(&["is refused"]);
    let bounded = Work::part_one().edit("    bool canGo", "    friend class Maze;\n    bool canGo");
    bounded
        .edit("current_ = room;", "if (room.x_ >= 5) return false; current_ = room;")
        .loses(&["is refused"]);
}

#[test]
fn a_loss_points_at_the_function_that_it_names() {
    let work = Work::part_one().edit("current_ = room;", "");
    let place = work.finding().losses.remove(0).place.unwrap();
    assert_eq!(place.line_in(&work.0), Some("bool Maze::move(const Room &room) {"));
}

#[test]
fn a_crash_or_an_endless_loop_costs_the_class_that_has_it() {
    let picking = |body| Work::part_one().body("Room::pickAdjacent", body);
    picking("\n*(volatile int *) 0 = 0; return *this;").loses(&["in pickAdjacent, the program crashed"]);
    picking(r#"for (;;) printf("%9999d", 0);"#).loses(&["in pickAdjacent, the program printed more"]);
}

#[test]
fn a_slow_call_after_a_hang_is_not_taken_for_another() {
    // It hangs on a letter, which costs nothing, and after that the budget cuts slow calls short.
    let by_number = "int key; while (scanf(\"%d\", &key) != 1); \
        return key == 0 ? Room() : key < 5 && canGo(\"-udlr\"[key]) ? neighbour(\"-udlr\"[key]) : *this;";
    let slowly = "void start() { static bool is_warm; \
        for (volatile int i = 0; !is_warm && i < 200000000; i = i + 1); is_warm = true;";
    Work::part_one().body("Room::nextMove", by_number).edit("void start() {", slowly).passes();
}

#[test]
fn a_pick_that_gives_null_costs_room_alone() {
    Work::fixture("java-plain")
        .edit("} while (!next.isInMaze());", "} while (false); if (!next.isInMaze()) return null;")
        .loses(&["in pickAdjacent"]);
}

#[test]
fn a_missing_name_costs_the_tests_that_need_it() {
    loses("nextMove", "askMove", "The test of Room does not build");
    loses("RoomPair", "Wall", "The test of RoomPair does not build");
    loses("Maze", "Labyrinth", "The test of Maze does not build");
    let renamed = Work::part_one().edit("makeStartRoom", "makeStart");
    renamed.loses(&["makeStartRoom"]);
}

#[test]
fn unfinished_classes_earn_nothing_for_an_earlier_fault() {
    let stubs = Work::part_one().body("RoomPair::pick", "").body("bool matchPair", "return false;");
    stubs
        .body("Maze::build", "")
        .body("Maze::move", "return false;")
        .loses(&["RoomPair fails", "Maze fails"]);
}

#[test]
fn java_and_rust_are_held_to_the_same() {
    Work::fixture("java-plain")
        .edit("a.letter == b.letter && a.number == b.number", "a == b")
        .loses(&["matchRoom of"]);
    Work::fixture("rust-plain")
        .without("test_maze.rs")
        .edit("self.current_room = room;", "todo!();")
        .loses(&["in Maze's move"]);
}

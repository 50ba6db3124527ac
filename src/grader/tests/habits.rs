//! Correct classes, however they are written.

use super::Work;

const PROMPT: &str = r#"printf("Next move (u, d, l, r or q)? ");"#;
const READ: &str = r#"if (scanf(" %c", &key) != 1 || key == 'q') return Room();"#;
const PRINT: &str = r#"printf("%c%d", y_, x_);"#;

#[test]
fn rooms_and_walls_may_print_in_any_notation() {
    let printing = |room: &str, between: &str, after: &str| {
        let work = Work::part_one().edit(PRINT, &format!("printf({room});"));
        let work = work.edit(r#"printf("|");"#, &format!(r#"printf("{between}"); "#));
        work.edit_in("maze.cpp", r#"printf("\n");"#, &format!(r#"printf("{after}"); "#))
    };
    printing(r#""%d%c", x_, y_"#, "", "").passes();
    printing(r#""%d %c ", x_, y_"#, "", "").passes();
    printing(r#""Room (%d, %c)\n", x_, y_"#, "and\\n", "---\\n").passes();
    printing(r#""x: %d\ny: %c\n", x_, y_"#, "|\\n", "\\n").passes();
    printing(r#""[%d,%d]", y_ - 'a', x_ - 1"#, " <-> ", ", ").passes();
}

#[test]
fn what_cannot_be_read_is_for_review() {
    Work::part_one()
        .edit(PRINT, r##"printf("#%d", 100 + (y_ - 'a') * 5 + x_);"##)
        .needs_review("cannot read a room");
    let arrows = r#"char word[99]; scanf("%s", word); char key = word[0] == '^' ? 'u' : '?';"#;
    Work::part_one().edit(PROMPT, "").edit("char key;", arrows).edit(READ, "").needs_review("keys");
}

#[test]
fn keys_may_be_any_and_may_go_unexplained() {
    let keys = |keys: &str| {
        let read = format!(
            r#"scanf(" %c", &key); int at = 0; while (at < 5 && "{keys}"[at] != key) ++at;
            if (at == 4) return Room(); key = "udlr??"[at];"#
        );
        Work::part_one().edit(PROMPT, r#"printf("> ");"#).edit(READ, &read)
    };
    for set in ["UDLRQ", "kjhlp", "12340"] {
        keys(set).passes();
    }
    let menu = r#"printf("1 north, 2 south, 3 west, 4 east, 5 stop\n"); int choice = 5; scanf("%d", &choice);
        return choice == 5 ? Room() : neighbour("udlr"[choice - 1]);"#;
    Work::part_one().body("Room::nextMove", menu).passes();
}

#[test]
fn what_follows_a_wrong_key_is_not_tested() {
    let careless = r#"printf("> "); char key; scanf(" %c", &key);
        if (key == 'X') return Room();
        const char *keys = "wsad";
        for (int at = 0; at < 4; ++at) if (key == keys[at]) return neighbour("udlr"[at]);
        scanf(" %c", &key);
        return *this;"#;
    Work::part_one().body("Room::nextMove", careless).passes();
}

#[test]
fn next_move_may_discard_the_line_break_of_an_earlier_read() {
    for discard in ["getchar();", r"while (getchar() > '\n') {}"] {
        Work::part_one().edit(READ, &format!("{discard} {READ}")).passes();
    }
}

#[test]
fn questions_and_pauses_are_answered() {
    let confirming = |question: &str, leaving: char| {
        let read = format!(
            r#"scanf(" %c", &key);
            if (key == 'q') {{ printf("{question} "); scanf(" %c", &key); if (key == '{leaving}') return Room(); }}"#
        );
        Work::part_one().edit(READ, &read)
    };
    confirming("Really leave? (y/n)", 'y').passes();
    confirming("Keep playing? (y/n)", 'n').passes();
    let asks = r#"void Maze::print() const { printf("Show the walls? (y/n) "); char key; scanf(" %c", &key);
        if (key != 'y') return; printf("Press Enter to go on."); getchar(); getchar();"#;
    Work::part_one().edit("void Maze::print() const {", asks).passes();
}

#[test]
fn a_class_may_seed_itself_at_any_time() {
    let seeding = |head: &str| {
        let work = Work::part_one().edit_in(
            "maze.hpp",
            "class Room {",
            "#include <cstdlib>\n#include <ctime>\nclass Room {",
        );
        work.edit(head, &format!("{head} srand(time(0));"))
    };
    for head in ["void Room::pick() {", "Room::pickAdjacent() {", "void Maze::build() {"] {
        seeding(head).passes();
    }
}

#[test]
fn a_maze_need_not_be_built_twice() {
    let counted = "static int placed; while (placed < wallCount_) {
        RoomPair wall; wall.pick(); if (findWall(wall) == -1) walls_[placed++] = wall; }";
    Work::part_one().body("Maze::build", counted).passes();
}

#[test]
fn a_cat_that_lives_in_the_maze_may_be_in_the_way() {
    let with_cat = |step: &str| {
        let barring = format!(
            "static Room cat; if (matchRoom(cat, Room())) cat.pick();
            if (matchRoom(cat, room)) return false;
            {step} current_ = room;"
        );
        Work::part_one().edit("current_ = room;", &barring)
    };
    with_cat("").passes();
    with_cat("cat = cat.pickAdjacent();").passes();
}

#[test]
fn signatures_and_extra_output_are_free() {
    let work = Work::part_one()
        .edit("const Room &", "Room &")
        .edit("const RoomPair &, const RoomPair &", "RoomPair, RoomPair");
    work.edit("const RoomPair &p, const RoomPair &q", "RoomPair p, RoomPair q")
        .edit(") const", ")")
        .edit("const Room ", "Room ")
        .edit("bool move", "int move")
        .edit(
            "bool Maze::move(Room &room) {",
            r#"int Maze::move(Room &room) { printf("Trying "); room.print();"#,
        )
        .edit("void Room::pick() {", r#"void Room::pick() { printf("debug: a1 to e5\n");"#)
        .edit(
            "void Maze::print() {",
            r#"void Maze::print() { printf("8 walls. You are in "); current_.print(); puts("");"#,
        )
        .passes();
}

#[test]
fn a_missing_return_that_does_no_harm_costs_nothing() {
    Work::part_one()
        .edit("    return false;\n}\n\nRoom Room::neighbour", "}\n\nRoom Room::neighbour")
        .passes();
}

#[test]
fn java_may_open_a_scanner_for_each_move() {
    Work::fixture("java-plain").edit("KEYBOARD.nextLine()", "new Scanner(System.in).next()").passes();
}

#[test]
fn java_may_close_its_scanner_on_quitting_but_not_before() {
    let closing = |key: char| {
        let step = "return toward(line.charAt(0));";
        let close = format!("if (line.charAt(0) == '{key}') KEYBOARD.close(); {step}");
        Work::fixture("java-plain").edit(step, &close)
    };
    closing('q').passes();
    closing('u').loses(&["closes the input"]);
}

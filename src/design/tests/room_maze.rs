use super::Sample;

const DESIGN: &str = include_str!("../../../specs/room-maze/design.toml");

const CPP: Sample = Sample {
    design: DESIGN,
    file: "maze.hpp",
    source: r#"class Room { int x; char y; public: Room(); };
Room::Room() : x(-1), y('*') {}
struct RoomPair { Room one, two; RoomPair() = default; RoomPair(Room a, Room b) : one(a), two(b) {} };
class Maze { Room now; int count; public: Maze() { now.pick(); } };
class Cat { Room at; };
"#,
};

const JAVA: Sample = Sample {
    design: DESIGN,
    file: "Game.java",
    source: "class Game { static class Room { int x; Room() { x = -1; } }
        record RoomPair(Room one, Room two) {} class Maze { Room now; } class Cat { Room at; } }",
};

const RUST: Sample = Sample {
    design: DESIGN,
    file: "maze.rs",
    source: "pub struct Room { x: i32 } impl Room { pub fn new() -> Room { Room { x: -1 } } }
        pub struct RoomPair(Room, Room); impl RoomPair { fn new() -> Self { Self(Room::new(), Room::new()) } }
        pub struct Maze { now: Room } impl Maze { fn start(&mut self) { self.now = Room::new(); } }
        pub struct Cat { at: Room } impl Cat { fn roam(&mut self) { self.at.x += 1; } }",
};

#[test]
fn computed_values_may_be_assigned() {
    for sample in [CPP, JAVA, RUST] {
        sample.passes(&[]);
    }
    CPP.passes(&[("int x; char y;", "int x = -1; char y{'*'};"), (" : x(-1), y('*')", "")]);
    for body in [
        "count = rand() % 5;",
        "Room r; r.pick(); now = r;",
        "if (big) count = 8;",
        "int count; count = 0;",
        "walls[0] = 1;",
        "now = START; while (same(now, START)) now.pick();",
    ] {
        CPP.passes(&[("now.pick();", body)]);
    }
    CPP.passes(&[(": one(a), two(b) {}", "{ if (b < a) swap(a, b); one = a; two = b; }")]);
}

#[test]
fn given_and_constant_values_need_initializers() {
    let loses = |old, new, words| CPP.loses(&[(old, new)], "design-initializers", 0.0, words);
    assert_eq!(loses(": x(-1), y('*') {}", "{ x = -1; y = '*'; }", "`Room` assigns `x`"), 2);
    loses(": one(a), two(b) {}", "{ this->one = a; two = b; }", "`one`");
    loses("now.pick();", "now.pick(); count = WALLS;", "`count`");
    CPP.loses(
        &[(" : x(-1), y('*')", ""), (" : one(a), two(b)", "")],
        "design-initializers",
        0.0,
        "No constructor",
    );
    RUST.loses(
        &[("Room { x: -1 }", "let mut room = Room::default(); room.x = -1; room")],
        "design-initializers",
        0.0,
        "struct literal",
    );
}

#[test]
fn a_class_is_more_than_its_name() {
    CPP.loses(&[("RoomPair", "Wall")], "design-classes", 0.0, "no class named `RoomPair`");
    for stand_in in [
        "class Cat;",
        "// class Cat { Room at; };",
        "typedef Room Cat;",
        "Room Cat;",
        "class Cat { void move() {} };",
    ] {
        CPP.loses(&[("class Cat { Room at; };", stand_in)], "design-cat", 0.0, "`Cat`");
    }
    CPP.passes(&[("class Cat { Room at; };", "namespace pets { class Cat : public Room {}; }")]);
    RUST.loses(&[("impl Cat", "impl Maze")], "design-cat", 0.0, "no methods");
}

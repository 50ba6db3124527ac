use super::Sample;

const DESIGN: &str = include_str!("../../../specs/food-maze/design.toml");

const CPP: Sample = Sample {
    design: DESIGN,
    file: "main.cpp",
    source: r#"class Maze { int row, col; };
void Maze::Move_down() { row++; }
void Maze::Move_left() { col--; }
void Maze::Move_right() { col++; }
void Maze::Move(char key) { switch (key) { case 's': Move_down(); case 'a': Move_left(); case 'd': Move_right(); } }
bool Maze::Check_target() { return row == 3; }
void Maze::Check_food(int &score) { score++; }
void main_loop(Maze &maze) {
    while (true) {
        cin >> key;
        maze.Move(key);
        maze.Check_food(score);
        if (maze.Check_target()) return;
    }
}
int main() { Maze maze; main_loop(maze); }
"#,
};

const JAVA: Sample = Sample {
    design: DESIGN,
    file: "Main.java",
    source: r#"class Maze {
    void moveDown() { row++; }
    void moveLeft() { col--; }
    void moveRight() { col++; }
    void move(char key) { switch (key) { case 's' -> moveDown(); case 'a' -> moveLeft(); case 'd' -> moveRight(); } }
    boolean checkTarget() { return row == 3; }
    void checkFood(int[] score) { score[0]++; }
}
class Main {
    static void mainLoop(Maze maze) {
        do { maze.move(in.next().charAt(0)); maze.checkFood(score); } while (!maze.checkTarget());
    }
    public static void main(String[] args) { mainLoop(new Maze()); }
}
"#,
};

const RUST: Sample = Sample {
    design: DESIGN,
    file: "main.rs",
    source: r#"struct Maze { row: usize }
impl Maze {
    fn move_down(&mut self) { self.row += 1; }
    fn move_left(&mut self) { self.col -= 1; }
    fn move_right(&mut self) { self.col += 1; }
    fn move_player(&mut self, key: char) { match key { 's' => self.move_down(), 'a' => self.move_left(), _ => self.move_right() } }
    fn check_target(&self) -> bool { self.row == 3 }
    fn check_food(&mut self, score: &mut i32) { *score += 1; }
}
fn main_loop(maze: &mut Maze) {
    loop { stdin().read_line(&mut line); maze.move_player(key); maze.check_food(&mut score); if maze.check_target() { break; } }
}
fn main() { main_loop(&mut Maze::load()); }
"#,
};

const TARGET: &str = "if (maze.Check_target()) return;";
const FOOD: &str = "maze.Check_food(score);";

#[test]
fn each_language_has_its_equivalents() {
    CPP.passes(&[]);
    JAVA.passes(&[]);
    JAVA.passes(&[("int[] score", "Score score")]);
    JAVA.passes(&[("int[] score", "final int... score")]);
    JAVA.passes(&[("void checkFood(int[] score)", "int checkFood(int score)")]);
    JAVA.passes(&[("void checkFood(int[] score)", "boolean checkFood()")]);
    JAVA.passes(&[("moveDown", "Move_down")]);
    RUST.passes(&[]);
    let turn = "maze.move_player(key); maze.check_food(&mut score);";
    let helper = format!("impl Game {{ fn play_move(maze: &mut Maze) {{ {turn} }} }} fn main()");
    RUST.passes(&[(turn, "Game::play_move(maze);"), ("fn main()", &helper)]);
    RUST.passes(&[("self.move_down()", "self.apply(Self::move_down)")]);
    for name in ["r#move", "step"] {
        RUST.passes(&[("move_player", name)]);
    }
}

#[test]
fn any_shape_of_loop_keeps_the_order() {
    CPP.passes(&[(TARGET, ""), ("while (true)", "while (!maze.Check_target())")]);
    CPP.passes(&[(TARGET, ""), ("cin >> key;", &format!("{TARGET} cin >> key;"))]);
    CPP.passes(&[(TARGET, ""), ("while (true)", "for (; !maze.Check_target(); turns++)")]);
    CPP.passes(&[
        (FOOD, "eat(maze);"),
        ("int main()", &format!("void eat(Maze &maze) {{ {FOOD} }} int main()")),
    ]);
    CPP.passes(&[(FOOD, &format!("if (caught) {{ cin.get(); return; }} {FOOD}"))]);
    CPP.passes(&[
        (TARGET, "if (won()) return;"),
        ("while (true)", "auto won = [&] { return maze.Check_target(); }; while (true)"),
    ]);
    CPP.passes(&[
        ("case 's': Move_down();", "(this->*STEPS[0])();"),
        ("int main()", "Step STEPS[] = {&Maze::Move_down}; int main()"),
    ]);
}

#[test]
fn a_call_out_of_order_costs_once() {
    let early = |call: &str| format!("{call} maze.Move(key);");
    assert_eq!(
        CPP.loses(&[(FOOD, ""), ("maze.Move(key);", &early(FOOD))], "design-food", 0.0, "before `Move`"),
        11
    );
    CPP.loses(&[(TARGET, ""), ("maze.Move(key);", &early(TARGET))], "design-target", 0.0, "before `Move`");
    CPP.loses(
        &[(FOOD, ""), (TARGET, &format!("{TARGET} {FOOD}"))],
        "design-food",
        0.0,
        "after `Check_target`",
    );
    let swapped = [(
        "maze.move_player(key); maze.check_food(&mut score);",
        "maze.check_food(&mut score); maze.move_player(key);",
    )];
    RUST.loses(&swapped, "design-food", 0.0, "before `move_player`");
}

#[test]
fn a_missing_or_wrong_method_costs_once() {
    CPP.loses(&[("Check_target", "Won")], "design-target", 0.0, "no method named `Check_target`");
    CPP.loses(&[("Move(", "Step(")], "design-moves", 0.0, "no method named `Move`");
    CPP.loses(&[("bool Maze", "int Maze")], "design-target", 0.0, "a boolean");
    CPP.loses(
        &[(TARGET, ""), ("switch (key)", "if (Check_target()) exit(0); switch (key)")],
        "design-target",
        0.0,
        "does not call",
    );
    CPP.loses(&[("Move_left();", "col--;")], "design-moves", 0.0, "never called");
    CPP.loses(
        &[("Move_left();", ""), ("cin >> key;", "cin >> key; maze.Move_left();")],
        "design-moves",
        0.0,
        "`Move` does not call",
    );
    CPP.loses(&[("int &score", "int score")], "design-food", 0.0, "can change");
    CPP.loses(&[("int &score", "const int &score")], "design-food", 0.0, "can change");
    CPP.loses(
        &[("void Maze::Check_food", "int Maze::Check_food")],
        "design-food",
        0.0,
        "should return nothing",
    );
    JAVA.loses(&[("int[] score", "Integer score")], "design-food", 0.0, "can change");
    JAVA.loses(&[("moveLeft", "goLeft")], "design-moves", 0.0, "`moveLeft`");
    RUST.loses(&[("&mut i32", "i32")], "design-food", 0.0, "can change");
}

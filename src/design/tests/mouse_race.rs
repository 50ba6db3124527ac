use super::{Outcome, Sample};

const DESIGN: &str = include_str!("../../../specs/mouse-race/design.toml");

const JAVA: Sample = Sample {
    design: DESIGN,
    file: "MouseRace.java",
    source: r#"public class MouseRace {
    private char[][] maze = load();
    private int mouseRow = 1, mouseCol = 1;
    private int cheeseRow = 10, cheeseCol = 10;
    private int score;
    public static void main(String[] args) {
        System.out.println("header");
        new MouseRace();
    }
    MouseRace() {
        Scanner in = new Scanner(System.in);
        while (!gameWon()) {
            printMaze();
            parseCmd(in.nextLine());
        }
    }
    boolean gameWon() { return mouseRow == cheeseRow && mouseCol == cheeseCol; }
    void printMaze() { for (char[] row : maze) System.out.println(row); }
    void makeMove(int row, int col) {
        score--;
        if (maze[row][col] != '#') {
            mouseRow = row;
            mouseCol = col;
        }
    }
    void parseCmd(String cmd) { if (cmd.equals("n")) makeMove(mouseRow - 1, mouseCol); }
}
"#,
};

const CPP: Sample = Sample {
    design: DESIGN,
    file: "race.cpp",
    source: r#"#include <iostream>
class MouseRace {
public:
    MouseRace();
private:
    char maze[12][13];
    int mouseRow, mouseCol, cheeseRow, cheeseCol;
    int score = 0;
    bool gameWon() const;
    void printMaze() { for (auto &row : maze) std::cout << row; }
    void makeMove(int, int);
    void parseCmd(const std::string &cmd) { if (cmd == "n") this->makeMove(mouseRow - 1, mouseCol); }
};
MouseRace::MouseRace() {
    std::string line;
    while (!gameWon() && std::cin >> line) { printMaze(); parseCmd(line); }
}
bool MouseRace::gameWon() const { return mouseRow == cheeseRow; }
void MouseRace::makeMove(int row, int col) {
    score--;
}
int main() {
    std::cout << "header";
    MouseRace game;
    return 0;
}
"#,
};

const RUST: Sample = Sample {
    design: DESIGN,
    file: "main.rs",
    source: r#"struct MouseRace { maze: Vec<Vec<char>>, mouse: (usize, usize), cheese: (usize, usize), score: i32 }
impl MouseRace {
    fn new() -> Self {
        let mut game = Self { maze: load(), mouse: (1, 1), cheese: (10, 10), score: 0 };
        game.run();
        game
    }
    fn run(&mut self) {
        for line in std::io::stdin().lines() {
            self.print_maze();
            self.parse_cmd(line.unwrap().trim());
            if self.game_won() { break; }
        }
    }
    fn game_won(&self) -> bool { self.mouse == self.cheese }
    fn print_maze(&self) { println!("{:?}", self.maze); }
    fn make_move(&mut self, row: usize, col: usize) { self.mouse = (row, col); self.score -= 1; }
    fn parse_cmd(&mut self, cmd: &str) { if cmd == "n" { self.make_move(0, 1) } }
}
fn main() {
    println!("header");
    MouseRace::new();
}
"#,
};

#[test]
fn fair_java_styles_lose_nothing() {
    JAVA.passes(&[]);
    JAVA.passes(&[("char[][] maze", "char maze[][]"), ("boolean gameWon", "Boolean gameWon")]);
    JAVA.passes(&[("char[][] maze", "final List<ArrayList<Character>> maze")]);
    JAVA.passes(&[("maze", "m"), ("mouse", "a"), ("cheese", "b"), ("score", "points")]);
    JAVA.passes(&[
        ("int mouseRow = 1, mouseCol = 1", "java.awt.Point me"),
        ("int cheeseRow = 10, cheeseCol", "int[] goal"),
    ]);
    JAVA.passes(&[(
        "int score;",
        "int score; static final String[] ROWS = {}; static int SIZE = 12; enum Way { N }",
    )]);
    JAVA.passes(&[
        ("int score;", "int points; static int highScore; record Cell(int r, int c) {}"),
        ("score--", "highScore = points--"),
    ]);
    JAVA.passes(&[(
        "makeMove(mouseRow - 1, mouseCol); }",
        "north(); } void north() { this.makeMove(0, 1); }",
    )]);
    JAVA.passes(&[("parseCmd(in.nextLine())", "Stream.of(in.nextLine()).forEach(this::parseCmd)")]);
    JAVA.passes(&[("int score;", "int score; void makeMove() {}")]);
}

#[test]
fn housekeeping_in_main_is_no_fault() {
    let header = "static void header() { for (int score = 0; score < 9; score++) System.out.print('*'); }";
    JAVA.passes(&[
        ("System.out.println(\"header\");", "header();"),
        ("int score;", &format!("int score; {header}")),
    ]);
    JAVA.passes(&[(
        "new MouseRace();",
        "try (var in = new Scanner(System.in)) { var game = new MouseRace(in); }",
    )]);
    JAVA.passes(&[("int score;", "int score; void println(int x) { score = x; }")]);
    JAVA.passes(&[("new MouseRace();", "SwingUtilities.invokeLater(MouseRace::new);")]);
    CPP.passes(&[("return 0;", "system(\"pause\"); while (getchar() != '\\n') {} return 0;")]);
    let helpers =
        "impl MouseRace { fn print(&self) { self.print_maze() } } fn header() { print!(\"x\") } fn main";
    RUST.passes(&[("println!(\"header\");", "header();"), ("fn main", helpers)]);
    for construction in [
        "MouseRace{};",
        "MouseRace();",
        "delete new MouseRace;",
        "MouseRace game(std::cin);",
        "auto game = std::make_unique<MouseRace>();",
    ] {
        CPP.passes(&[("MouseRace game;", construction)]);
    }
}

#[test]
fn fair_cpp_and_rust_styles_lose_nothing() {
    CPP.passes(&[]);
    for maze in [
        "std::vector<std::vector<char> > maze",
        "array<array<char, 12>, 12> maze",
        "char **maze",
        "Grid maze",
    ] {
        CPP.passes(&[
            ("char maze[12][13]", maze),
            ("#include <iostream>", "typedef char Row[12]; using Grid = vector<Row>;"),
        ]);
    }
    CPP.passes(&[
        ("class MouseRace {", "struct Cell { int r, c; };\nstruct MouseRace {"),
        ("int mouseRow, mouseCol, cheeseRow, cheeseCol", "Cell a; std::pair<int, int> b"),
    ]);
    CPP.passes(&[
        ("const std::string &cmd", "char const *cmd"),
        ("bool MouseRace::gameWon() const", "auto MouseRace::gameWon() const -> bool"),
    ]);
    CPP.passes(&[("printMaze(); parse", "SHOW; parse"), ("#include <iostream>", "#define SHOW printMaze()")]);
    RUST.passes(&[]);
    RUST.passes(&[("Vec<Vec<char>>", "[[u8; 12]; 12]"), ("cmd: &str", "cmd: String")]);
    RUST.passes(&[
        ("(usize, usize)", "Cell"),
        ("fn main", "#[derive(Clone)] struct Cell(usize, usize);\nfn main"),
    ]);
    RUST.passes(&[
        ("if self.game_won() { break; }", "assert!(!self.game_won());"),
        ("row: usize, col: usize", "(row, col): (usize, usize)"),
    ]);
}

#[test]
fn declarations_that_parse_as_something_else_are_read_as_meant() {
    let positions = "int mouseRow, mouseCol, cheeseRow, cheeseCol";
    CPP.passes(&[(positions, "struct { int row, col; } mouse, cheese")]);
    CPP.passes(&[(positions, "typedef struct { int row, col; } Cell; Cell mouse, cheese")]);
    CPP.passes(&[("!gameWon() && ", ""), ("printMaze(); parse", "bool won(gameWon()); printMaze(); parse")]);
    let one_key = [("int row, int col", "char way"), ("score--;", "Cell next(r, c); score--;")];
    CPP.loses(&one_key, "design-methods", 0.75, "takes `char`,");
}

#[test]
fn a_class_fault_costs_only_the_class() {
    for sample in [JAVA, CPP, RUST] {
        sample.loses(&[("MouseRace", "Game")], "design-class", 0.0, "named `Game`, not `MouseRace`");
    }
    assert_eq!(
        JAVA.loses(
            &[("int score;", "int score;\nstatic class Cell { int r; }")],
            "design-class",
            0.0,
            "`Cell` is an extra"
        ),
        6
    );
    RUST.loses(
        &[("fn main", "struct Io; impl Io { fn say(&self) { a(); } }\nfn main")],
        "design-class",
        0.0,
        "`Io`",
    );
}

#[test]
fn each_field_fault_costs_its_half() {
    assert_eq!(JAVA.loses(&[("char[][] maze", "String[] maze")], "design-fields", 0.5, "`String[]`"), 2);
    JAVA.loses(&[("char[][] maze", "int[][] m"), ("maze", "m")], "design-fields", 0.5, "`int[][]`");
    JAVA.loses(&[("char[][] maze", "String maze")], "design-fields", 0.5, "2-D array of chars");
    JAVA.loses(&[("char[][] maze", "char[][] spare; String[] maze")], "design-fields", 0.5, "`maze`");
    JAVA.loses(
        &[("char[][] maze", "String[] maze"), ("score--;", "char[][] copy;")],
        "design-fields",
        0.5,
        "`maze`",
    );
    assert_eq!(
        JAVA.loses(&[("int score", "static int score")], "design-fields", 0.5, "`score` is static"),
        5
    );
    JAVA.loses(&[("int score", "int turns; static int score")], "design-fields", 0.5, "`score` is static");
    JAVA.loses(&[("int score", "static int score"), ("score", "s")], "design-fields", 0.5, "`s` is static");
    JAVA.loses(&[("private", "static")], "design-fields", 0.5, "is static");
    JAVA.loses(
        &[("private char", "String line; static final char")],
        "design-fields",
        0.5,
        "`maze` is static",
    );
    JAVA.loses(
        &[("private int score;", ""), ("Scanner in", "int score; Scanner in")],
        "design-fields",
        0.5,
        "local",
    );
    JAVA.loses(
        &[("private int cheeseRow = 10, cheeseCol = 10;", "")],
        "design-fields",
        0.5,
        "cheese's position",
    );
    CPP.loses(&[("char maze[12][13]", "const char *maze[12]")], "design-fields", 0.5, "`maze`");
    CPP.loses(&[("char maze[12][13]", "vector<string> maze")], "design-fields", 0.5, "`maze`");
    CPP.loses(
        &[("int score = 0;", ""), ("#include <iostream>", "int score;")],
        "design-fields",
        0.5,
        "global",
    );
    RUST.loses(&[("Vec<Vec<char>>", "[&'static str; 12]")], "design-fields", 0.5, "`maze`");
}

#[test]
fn a_list_of_keys_is_not_taken_for_the_maze() {
    let keys = [("int score;", "int score; String[] keys = {\"n\"};"), ("equals(\"n\")", "equals(keys[0])")];
    let with_keys = |maze| [keys[0], keys[1], ("private char[][] maze", maze), ("maze", "cells")];
    JAVA.passes(&with_keys("char[][] maze"));
    JAVA.loses(&with_keys("String[][] maze"), "design-fields", 0.5, "`cells` has the type `String[][]`");
    JAVA.loses(&with_keys("int[][] maze"), "design-fields", 0.5, "`cells` has the type `int[][]`");
    JAVA.loses(&with_keys("static char[][] maze"), "design-fields", 0.5, "`cells` is static");
    let pattern = "static final char[][] PLAN = {}; char[][] maze = copy(PLAN), spare";
    JAVA.passes(&with_keys(pattern));

    // A list that more functions use than the maze.
    let log = [
        ("int score;", "int score; List<String> log;"),
        ("printMaze() {", "printMaze() { log.add(\"\");"),
        ("score--;", "score--; log.clear();"),
        ("gameWon() {", "gameWon() { log.clear();"),
        ("maze", "cells"),
    ];
    let with_log = |maze| [("private char[][] maze", maze), log[0], log[1], log[2], log[3], log[4]];
    JAVA.loses(&with_log("String[][] maze"), "design-fields", 0.5, "`cells` has the type `String[][]`");
    JAVA.loses(&with_log("static final char[][] maze"), "design-fields", 0.5, "`cells` is static");
}

#[test]
fn each_method_fault_costs_its_quarter() {
    let loses = |sample: &Sample, old, new, words| sample.loses(&[(old, new)], "design-methods", 0.75, words);
    loses(&JAVA, "makeMove", "step", "no method named `makeMove`");
    loses(&JAVA, "parseCmd", "handle", "no method named `parseCmd`");
    loses(&RUST, "game_won", "is_over", "no method named `game_won`");
    assert_eq!(loses(&JAVA, "boolean gameWon", "int gameWon", "returns `int`"), 17);
    loses(&JAVA, "String cmd", "char cmd", "takes `char`");
    loses(&JAVA, "int row, int col", "int way", "a row and a column");
    loses(&CPP, "const std::string &cmd", "char cmd", "a string");
    loses(&JAVA, "for (char[] row : maze) System.out.println(row);", "/* later */", "does nothing");
    loses(&CPP, "return mouseRow == cheeseRow;", "return false;", "does nothing");
    loses(&RUST, "self.mouse == self.cheese", "todo!()", "does nothing");
    loses(&JAVA, "printMaze();", "say(\"printMaze();\"); // printMaze();", "never called");
    loses(&JAVA, "printMaze();", "if (false) printMaze();", "never called");
    loses(&JAVA, "while (!gameWon())", "boolean gameWon; while (!gameWon)", "never called");
    loses(&CPP, "printMaze(); parse", "\n#if 0\nprintMaze();\n#endif\nparse", "never called");
    loses(&RUST, "self.print_maze();", "println!(\"self.print_maze()\");", "never called");
    loses(&JAVA, "makeMove(mouseRow - 1, mouseCol)", "mouseRow--", "`makeMove` is never called");
    let bypass = [
        ("makeMove(mouseRow - 1, mouseCol)", "mouseRow--"),
        ("printMaze();", "printMaze(); makeMove(1, 1);"),
    ];
    JAVA.loses(&bypass, "design-methods", 0.75, "`parseCmd` does not call `makeMove`");
    let dead_caller = [("printMaze();", ""), ("int score;", "int score; void unused() { printMaze(); }")];
    JAVA.loses(&dead_caller, "design-methods", 0.75, "never called");
}

#[test]
fn a_main_that_plays_costs_only_main() {
    let play = [("MouseRace() {", "void play() {"), ("new MouseRace();", "new MouseRace().play();")];
    assert_eq!(JAVA.loses(&play, "design-main", 0.0, "calls `play`"), 8);
    JAVA.loses(
        &[("new MouseRace();", "new MouseRace().printMaze();")],
        "design-main",
        0.0,
        "calls `printMaze`",
    );
    JAVA.loses(&[("new MouseRace();", "say(new MouseRace().score);")], "design-main", 0.0, "game's data");
    JAVA.loses(&[("new MouseRace();", "do new MouseRace(); while (again());")], "design-main", 0.0, "loop");
    JAVA.loses(&[("new MouseRace();", "")], "design-main", 0.0, "does not create");
    CPP.loses(&[("MouseRace game;", "MouseRace game();")], "design-main", 0.0, "does not create");
    RUST.loses(&[("game.run();", ""), ("::new();", "::new().run();")], "design-main", 0.0, "calls `run`");
}

#[test]
fn syntax_errors_cost_no_design_points() {
    JAVA.passes(&[("score--;", "score--")]);
    JAVA.passes(&[("parseCmd(in.nextLine());", "parseCmd(in.nextLine();")]);
    CPP.passes(&[("};", "}")]);
    RUST.passes(&[("game.run();", "game.run()")]);
    CPP.passes(&[("std::string line;", "std::string line;\n    std::cout << line << std::endl")]);
    for sample in [JAVA, CPP, RUST] {
        for (offset, _) in sample.source.match_indices(";\n") {
            let broken = format!("{}{}", &sample.source[..offset], &sample.source[offset + 1..]);
            assert_eq!(sample.lost(&[(sample.source, &broken)]), [], "{broken}");
        }
        for (offset, _) in sample.source.match_indices(['{', '}']) {
            let broken = format!("{}{}", &sample.source[..offset], &sample.source[offset + 1..]);
            let lost = sample.lost(&[(sample.source, &broken)]);
            assert!(lost.iter().all(|finding| finding.outcome == Outcome::Review), "{broken}\n{lost:?}");
        }
    }
    JAVA.passes(&[("mouseCol = col;\n        }", "mouseCol = col;")]);
    JAVA.passes(&[("score--;", "score--;\n        }")]);
}

#[test]
fn deep_nesting_and_long_files_are_read() {
    let deep = format!("score = {}1{};", "(".repeat(20_000), ")".repeat(20_000));
    let long = "score--;\n".repeat(20_000);
    JAVA.passes(&[("score--;", &deep)]);
    CPP.passes(&[("score--;", &long)]);
}

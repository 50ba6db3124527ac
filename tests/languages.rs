//! Java and Python as students write them, through the commands that instructors use.

use crate::support::{check, folder_with, lost, mazegrade, repository};
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const DOUBLING: &str = "number = int(input('Number? '))\nprint('Twice that is', 2 * number)\n";
const SCENARIOS: &str = "[[scenario]]\nid = 'two'\npoints = 1\ninput = ['2']\n\
    [[scenario]]\nid = 'five'\npoints = 1\ninput = ['5']\n";

/// A folder whose `lab` was made by `new` from a Python solution. `settings` go first in its spec.
fn lab(settings: &str, files: &[(&str, &str)]) -> TempDir {
    let desk = folder_with(&[&[("double.py", DOUBLING)], files].concat());
    run(&desk, &["new", "lab", "--solution", "double.py"]);
    let spec = desk.path().join("lab/spec.toml");
    fs::write(&spec, format!("{settings}\n{}\n{SCENARIOS}", fs::read_to_string(&spec).unwrap())).unwrap();
    desk
}

#[track_caller]
fn run(desk: &TempDir, arguments: &[&str]) -> String {
    let done = mazegrade().current_dir(desk).args(arguments).assert().success();
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

fn text_of(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn a_python_lab_goes_from_its_solution_to_a_students_own_check() {
    let desk = lab("languages = ['python']", &[]);
    run(&desk, &["record", "lab", "--yes"]);
    run(&desk, &["export", "student", "lab", "bundle"]);
    assert!(desk.path().join("bundle/starters/python/main.py").is_file());

    run(&desk, &["starter", "lab", "--lang", "python", "work"]);
    let check_work = |source: Option<&str>| {
        if let Some(source) = source {
            fs::write(desk.path().join("work/main.py"), source).unwrap();
        }
        let output = mazegrade().current_dir(desk.path().join("work")).arg("check").output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let (status, told) = check_work(None);
    assert!(status == Some(1) && told.contains("Score: 0 / 2") && !told.contains("not build"), "{told}");
    assert_eq!(check_work(Some(DOUBLING)).0, Some(0));
    let (_, told) = check_work(Some(&DOUBLING.replace("2 * number", "2 * number + 0 // (number - 5)")));
    assert!(
        ["Score: 1 / 2", "ZeroDivisionError", "main.py:2"].iter().all(|words| told.contains(words)),
        "{told}"
    );
    let (status, told) = check_work(Some(&format!("import course_tools\n{DOUBLING}course_tools.done()")));
    assert!(status == Some(3) && told.contains("`course_tools`"), "{told}");
}

const PYTHON_MOUSE_RACE: &str = r#"
class MouseRace:
    def __init__(self):
        self.maze = [list(row) for row in MAZE]
        self.mouse_row, self.mouse_col = 1, 1
        self.cheese_row, self.cheese_col = 10, 10
        self.score = 0
        print("*" * 38, "*** WELCOME TO THE MOUSE RACE GAME ***", "*" * 38, sep="\n")
        self.print_maze()
        while not self.game_won():
            print("Your current score:", self.score)
            self.parse_cmd(input("Select a move direction (n/s/w/e):"))
            self.print_maze()
        print("GAME OVER! MOUSE GOT THE CHEESE!\nYour score was", self.score + 100)

    def game_won(self):
        return (self.mouse_row, self.mouse_col) == (self.cheese_row, self.cheese_col)

    def print_maze(self):
        pieces = {(self.cheese_row, self.cheese_col): "$", (self.mouse_row, self.mouse_col): "%"}
        for row, cells in enumerate(self.maze):
            print("".join(pieces.get((row, col), cell) for col, cell in enumerate(cells)))

    def make_move(self, row, col):
        self.score -= 1
        if self.maze[row][col] == '#':
            print("You cannot move there!")
        else:
            self.mouse_row, self.mouse_col = row, col

    def parse_cmd(self, command):
        steps = {"n": (-1, 0), "s": (1, 0), "w": (0, -1), "e": (0, 1)}
        if command in steps:
            self.make_move(self.mouse_row + steps[command][0], self.mouse_col + steps[command][1])

print("CS 101, Fall 2026\ns01, Assignment 3")
MouseRace()
"#;

#[test]
fn a_built_in_game_takes_python_only_in_an_edition_that_names_it() {
    let java =
        fs::read_to_string(repository("fixtures/mouse-race/submissions/java-plain/MouseRace.java")).unwrap();
    let rows: Vec<&str> = java.lines().filter_map(|line| line.strip_suffix(".toCharArray(),")).collect();
    let source = format!("MAZE = [{}]\n{PYTHON_MOUSE_RACE}", rows.join(","));
    let edition = folder_with(&[("spec.toml", "extends = 'mouse-race'\nlanguages = ['python']")]);
    let graded = |spec, source: &str| check(spec, folder_with(&[("race.py", source)]).path());

    assert_eq!(graded("mouse-race", &source)["status"], "no-source");
    let result = graded(text_of(edition.path()), &source);
    // Python declares no types, so a person judges whether the maze is an array of chars.
    assert_eq!(
        (lost(&result), &result["status"]),
        (vec!["design-fields"], &"needs-review".into()),
        "{result:#}"
    );
    let free_bumps = source.replace("there!\")", "there!\"); self.score += 1");
    assert_eq!(lost(&graded(text_of(edition.path()), &free_bumps)), ["bump-cost", "design-fields"]);
}

#[test]
fn a_jar_serves_whether_it_is_handed_in_or_provided() {
    let library = "package course; public class Keys { public static int number(String prompt) {
        System.out.print(prompt); return new java.util.Scanner(System.in).nextInt(); } }";
    let program = "import course.Keys; public class Twice { public static void main(String[] words) {
        System.out.println(\"Twice that is \" + 2 * Keys.number(\"Number? \")); } }";
    let desk = lab("", &[("Keys.java", library), ("s01/src/Twice.java", program)]);
    let script = "javac -d classes Keys.java && jar cf lab/course.jar -C classes .";
    assert!(Command::new("sh").args(["-c", script]).current_dir(&desk).status().unwrap().success());
    run(&desk, &["record", "lab", "--yes"]);
    let [spec, jar, work] = ["lab/spec.toml", "lab/course.jar", "s01"].map(|name| desk.path().join(name));

    let without = check(text_of(&spec), &work);
    assert!(
        without["status"] == "grader-error" && without.to_string().contains("course.Keys"),
        "{without:#}"
    );

    fs::copy(&jar, work.join("course.jar")).unwrap();
    assert_eq!(check(text_of(&spec), &work)["score"], 2.0);

    fs::remove_file(work.join("course.jar")).unwrap();
    fs::write(&spec, format!("provide = ['course.jar']\n{}", fs::read_to_string(&spec).unwrap())).unwrap();
    assert_eq!(check(text_of(&spec), &work)["score"], 2.0);
}

/// The shell's functions stand in for an image that has no toolchain.
#[test]
fn gradescopes_setup_installs_python_and_the_newest_jdk_on_offer() {
    let script =
        |language| fs::read_to_string(repository(&format!("src/language/{language}/install.sh"))).unwrap();
    let image = "has() { false; }; update_packages() { :; }; install_packages() { echo \"$@\"; }
        apt-cache() { printf 'openjdk-%s\\n' 8-jdk-headless 25-jdk-headless 26-jre-headless 17-jdk-headless; }";
    let setup = format!("{image}\n{}{}", script("java"), script("python"));
    let installed = Command::new("bash").args(["-euc", &setup]).output().unwrap().stdout;
    assert_eq!(String::from_utf8(installed).unwrap(), "openjdk-25-jdk-headless\npython3\n");
}

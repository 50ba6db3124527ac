use super::{program, projects_in};
use crate::language::Project;
use crate::language::java::source::Source;

const MAIN: &str = "public static void main(String[] args)";

fn names(project: &Project) -> Vec<&str> {
    project.sources.keys().map(String::as_str).collect()
}

fn entries(files: &[(&str, &str)]) -> Vec<String> {
    projects_in(files).into_iter().filter_map(|project| project.entry).collect()
}

#[test]
fn every_spelling_of_main_is_an_entry() {
    for main in [
        "class A { static public void main(final String argv[]) {} }",
        "class A { public static void main(java.lang.String... words) {} }",
        "enum A { B; public static void main(String[] args) {} }",
        "class A { static class B { public static void main(String[] args) {} } }",
        "class A { void main() {} }",
        "void main() {}",
        "class A { int x = ( ; } } public static void main(String[] args) { if ( {",
    ] {
        assert_eq!(entries(&[("A.java", main)]), ["A.java"], "{main}");
    }
}

#[test]
fn what_only_looks_like_main_is_no_entry() {
    for other in [
        format!("class A {{ /* {MAIN} {{}} */ }}"),
        format!("class A {{ String s = \"{MAIN} {{}}\"; }}"),
        "class A { static void main(int level) {} }".to_owned(),
    ] {
        let projects = projects_in(&[("A.java", &other)]);
        assert_eq!((projects.len(), &projects[0].entry), (1, &None), "{other}");
        assert_eq!(names(&projects[0]), ["A.java"]);
    }
}

#[test]
fn a_misplaced_brace_does_not_call_for_a_later_jdk() {
    let is_compact = |text: &str| Source::read("Game.java", text.to_owned()).is_compact;
    assert!(is_compact("class Room {} void main() {}"));
    assert!(!is_compact("public class Game {} void main() {}"));
}

#[test]
fn two_projects_keep_their_own_copies_of_a_class() {
    let test = format!("class Check {{ {MAIN} {{ new Maze(); }} }}");
    let game = format!("class Game {{ {MAIN} {{ Maze.play(); }} }}");
    let reader = "class Maze { static void play() { new java.util.Scanner(System.in); } }";
    let projects = projects_in(&[
        ("Lab_Game/src/Game.java", &game),
        ("Lab_Game/src/Maze.java", reader),
        ("Lab_Test/src/Check.java", &test),
        ("Lab_Test/src/Maze.java", "class Maze {}"),
    ]);
    assert_eq!(names(&projects[0]), ["Lab_Game/src/Game.java", "Lab_Game/src/Maze.java"]);
    assert_eq!(names(&projects[1]), ["Lab_Test/src/Check.java", "Lab_Test/src/Maze.java"]);
    assert_eq!((projects[0].reads_input, projects[1].reads_input), (true, false));
}

#[test]
fn stale_copies_and_unit_tests_are_left_out_and_a_stub_keeps_its_classes() {
    let projects = projects_in(&[
        ("Game old.java", &program("")),
        ("Game.java", &program("new Maze();")),
        ("Maze (1).java", "public class Maze { int stale; }"),
        ("Maze.java", "public class Maze {}"),
        ("MazeTest.java", "import org.junit.Test; class MazeTest {}"),
        ("Unused.java", "class Unused {}"),
        ("backup/Cat.java", "class Cat {}"),
        ("module-info.java", "module game {}"),
    ]);
    assert_eq!(names(&projects[0]), ["Game.java", "Maze.java"]);
    assert_eq!(projects[0].spare.keys().collect::<Vec<_>>(), ["Unused.java", "backup/Cat.java"]);
    assert!(projects[0].notes.is_empty());
    assert_eq!(projects[1].notes, ["Read Game old.java as Game.java"]);

    let stub = projects_in(&[
        ("Game.java", &format!("class Game {{ {MAIN} {{}} }}")),
        ("Maze.java", "class Maze {}"),
    ]);
    assert_eq!(names(&stub[0]), ["Game.java", "Maze.java"]);
}

#[test]
fn data_files_are_named_as_an_ide_or_maven_would_see_them() {
    let projects = projects_in(&[
        ("hw/src/main/java/Game.java", &program("")),
        ("hw/src/main/resources/levels.txt", ""),
        ("hw/maze.txt", ""),
    ]);
    for name in ["maze.txt", "levels.txt", "src/main/resources/levels.txt"] {
        assert!(projects[0].data.contains_key(name), "{name}");
    }
}

#[test]
fn classes_nested_past_all_reason_are_passed_over() {
    let nested = |depth| format!("{} {MAIN} {{}} {}", "class A { ".repeat(depth), "}".repeat(depth));
    assert_eq!(entries(&[("A.java", &nested(20))]), ["A.java"]);
    assert_eq!(entries(&[("A.java", &nested(5_000))]), [""; 0]);
}

use super::*;
use crate::language::java::jdk;

const DRIVER: &str = "import java.util.*; public class MazegradeDriver { public static void main(String[] args) { \
    Room room = new Room(); List<Room> rooms = Arrays.asList(room); System.out.print(rooms.get(0).name()); } }";

#[test]
fn any_layout_builds_and_no_stray_file_stops_it() {
    let toolchain = toolchain();
    let main =
        |call: &str| format!("public class Game {{ public static void main(String[] a) {{ {call}; }} }}");
    let maze = "public class Maze { public static void show() { System.out.print(\"shown\"); } }";
    let layouts: [&[(&str, &str)]; 5] = [
        &[
            ("Game-1.java", &main("Maze.show()")),
            ("parts/maze.JAVA", maze),
            ("Broken.java", "class Broken { int x = \"\"; } }"),
            ("GameTest.java", "import org.junit.Test; class GameTest { @Test void plays() { new Game(); } }"),
            ("module-info.java", "module game { requires missing; }"),
        ],
        &[
            (
                "src/main/java/hw/Game.java",
                &format!("package hw; import hw.model.*; {}", main("Maze.show()")),
            ),
            ("src/main/java/hw/model/Maze.java", &format!("package hw.model; {maze}")),
            ("src/main/java/other/Maze.java", "package other; public class Maze { oops }"),
        ],
        &[
            ("Game.java", &format!("package hw1; import static lib.Maze.show; {}", main("show()"))),
            ("Maze.java", &format!("package lib; {maze}")),
        ],
        &[
            ("Game.java", &format!("import java.util.Random; {}", main("new Random(); lib.Maze.show()"))),
            ("Random.java", "class Random { oops }"),
            ("lib/Maze.java", &format!("package lib; {maze}")),
        ],
        &[(
            "mi ratón.java",
            "import jdk.nashorn.api.Gone; class Ratón { void main() { System.out.print(\"shown\"); } }",
        )],
    ];
    for layout in layouts {
        assert_eq!(opening(build(&toolchain, layout)), "shown", "{layout:?}");
    }
    // Only previewed in 17, where it must build all the same.
    let later = program("switch ((Object) args) { case String s -> say(1); default -> say(2); }");
    if Jdk::find().unwrap().release >= 17 {
        assert_eq!(opening(build(&toolchain, &[("Game.java", &later)])), "2\n");
    }
}

#[test]
fn both_compilers_give_the_same_first_error_and_keep_students_apart() {
    let warm = toolchain();
    let plain = JavaToolchain::new(Jdk::find().unwrap(), BuildSettings { plain: true, ..settings() });
    let broken = program("int a = 1\nint b = 2");
    let files = [("my work/Game-2.java", broken.as_str())];
    let error = error_of(build(&warm, &files));
    assert_eq!(error, "my work/Game-2.java:2: error: ';' expected\nint a = 1\n         ^");
    assert_eq!(error_of(build(&plain, &files)), error);

    let user = program("new Maze();");
    built(build(&warm, &[("Game.java", &user), ("Maze.java", "class Maze {}")]));
    assert!(error_of(build(&warm, &[("Game.java", &user)])).contains("cannot find symbol"));
    assert!(error_of(build(&warm, &[("Maze.java", "class Maze {}")])).contains("main"));
}

#[test]
fn a_driver_reaches_the_classes_wherever_they_are() {
    let toolchain = toolchain();
    let members = "{ String name() { return \"a1\"; } }";
    let main = "public static void main(String[] a)";
    let layouts: [&[(&str, &str)]; 6] = [
        &[
            ("Game.java", &format!("class Game {{ {main} {{ oops }} }}")),
            ("Room.java", &format!("class Room {members}")),
        ],
        &[(
            "a/Game.java",
            &format!("package hw.nine; public class Game {{ {main} {{}} }} class Room {members}"),
        )],
        &[("Game.java", &format!("class Game {{ private class Room {members} {main} {{}} }}"))],
        &[(
            "Game.java",
            &format!("package hw; class Game {{ private static class Room {members} {main} {{}} }}"),
        )],
        &[(
            "Game.java",
            &format!("class Room {members} class Game {{ {main} {{\nint n = 1\n}} void ask() {{ no(); }} }}"),
        )],
        &[(
            "Game.java",
            "String first = \"a1\"; class Room { private String name() { return first; } } void main() {}",
        )],
    ];
    for layout in layouts {
        let build = toolchain.build_driver(&projects_in(layout)[0], DRIVER).unwrap();
        assert_eq!(opening(build), "a1", "{layout:?}");
    }
    let faulty = projects_in(&[("Room.java", "class Room {\nString name() { return 1 } }")]);
    assert!(error_of(toolchain.build_driver(&faulty[0], DRIVER).unwrap()).starts_with("Room.java:2: error"));
}

#[test]
fn a_compact_source_file_is_built_by_a_jdk_that_has_them_or_is_no_fault_of_the_student() {
    let source = "void main() { IO.print(IO.readln() + Set.of(1, 2, 3, 4, 5) + Math.random()); }";
    let build = toolchain().build(&projects_in(&[("my game.java", source)])[0]);
    if jdk::installed().into_iter().chain(Jdk::find()).all(|jdk| jdk.release < 25) {
        assert!(build.err().unwrap().to_string().contains("needs JDK 25"));
        return;
    }
    let built = built(build.unwrap());
    let fresh = play(&*built.fresh.unwrap(), Start::seeded(1), &["typed"]);
    assert!(fresh.turns[1].text.starts_with("typed["), "{fresh:?}");
    for _ in 0..2 {
        assert_eq!(play(&*built.program, Start::seeded(1), &["typed"]), fresh);
    }
}

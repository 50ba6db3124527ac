//! Real builds. Most use <cstdio>, which compiles ten times as fast as <iostream>.

mod c;
#[cfg(supervised)]
mod copies;
#[cfg(target_os = "linux")]
mod memory;
mod mending;

use super::Cpp;
use crate::language::testing::{
    Bench, Submission, built, error, files, names, opening, survives_any_order_of,
};
use crate::language::{Build, Language};
use crate::model::program::{FailureKind, Start, run_script};
use std::sync::LazyLock;

static TOOLS: LazyLock<Bench> = LazyLock::new(|| Bench::new(&Cpp));

const HEADER: &str = "#pragma once\nclass Room { public: int size(); };\n";
const UNIT: &str = "#include \"maze.hpp\"\nint Room::size() { return 5; }\n";
const OTHER_UNIT: &str = "#include \"maze.hpp\"\nint Room::size() { return 4; }\n";
const GAME: &str =
    "#include <cstdio>\n#include \"maze.hpp\"\nint main() { printf(\"%d\", Room().size()); getchar(); }\n";
const TEST: &str = "#include \"maze.hpp\"\nint main() { return Room().size(); }\n";
const DRIVER: &str =
    "#include <cstdio>\nint main() { int N = Room().size(); std::printf(\"driver %d\", N); }\n";

#[test]
fn each_project_gets_its_own_copies_and_the_game_comes_first() {
    let projects = Cpp.projects(&files(&[
        ("A Test/maze.cpp", OTHER_UNIT),
        ("A Test/maze.hpp", HEADER),
        ("A Test/testMaze.cpp", TEST),
        ("Game/game.cpp", GAME),
        ("Game/maze.cpp", UNIT),
        ("Game/maze.hpp", HEADER),
        ("Game/maze_old.cpp", OTHER_UNIT),
        ("Game/hw1.cpp", "class Other {};\n// int main() {}\n"),
    ]));
    let found: Vec<_> =
        projects.iter().map(|project| (project.reads_input, names(&project.sources))).collect();
    assert_eq!(
        found,
        [
            (true, vec!["Game/game.cpp", "Game/maze.cpp", "Game/maze.hpp"]),
            (false, vec!["A Test/maze.cpp", "A Test/maze.hpp", "A Test/testMaze.cpp"])
        ]
    );
}

#[test]
fn a_class_that_lacks_its_include_is_still_part_of_the_design() {
    let project =
        TOOLS.project(&[("game.cpp", "int main() { Room room; }"), ("maze.hpp", HEADER), ("maze.cpp", UNIT)]);
    assert_eq!(names(&project.sources), ["game.cpp", "maze.cpp", "maze.hpp"]);
}

#[test]
fn every_layout_builds_as_a_game_and_under_a_driver() {
    let includes_unit = GAME.replace("maze.hpp", "maze.cpp");
    let all_in_header = format!("{HEADER}int Room::size() {{ return 5; }}\n");
    let one_file = GAME.replace(
        "#include \"maze.hpp\"",
        "namespace lab { struct Room { int size() { return 5; } }; }\n#define N 1\nusing lab::Room;",
    );
    let in_the_test = format!("{UNIT}int main() {{}}");
    let needs_its_includer = "struct Room { int size() { FILE *none = 0; return 5 + !!none; } };";
    let windows_include = GAME.replace("maze.hpp", r"..\Include\Maze.h");
    let layouts: [Submission; 9] = [
        &[("game.cpp", &includes_unit), ("maze.cpp", UNIT), ("maze.hpp", HEADER)],
        &[("game.cpp", GAME), ("maze.hpp", &all_in_header)],
        &[("-my game.C", &one_file)],
        &[("game.cpp", GAME), ("maze.hpp", HEADER), ("testMaze.cpp", &in_the_test)],
        &[("game.cc", GAME), ("maze.hpp", needs_its_includer)],
        &[("src/game.cxx", &windows_include), ("src/maze.cpp", UNIT), ("include/maze.hpp", HEADER)],
        &[
            ("game.cpp", GAME),
            ("maze-2.h", HEADER),
            ("maze.cpp", UNIT),
            ("maze2.cpp", "#include \"maze.hpp\"\nint Room::size() {"),
        ],
        &[
            ("Game/game.cpp", GAME),
            ("Game/maze.hpp", HEADER),
            ("Test/maze.cpp", UNIT),
            ("Test/maze.hpp", HEADER),
        ],
        &[
            ("game.cpp", GAME),
            ("maze.hpp", HEADER),
            ("all.cpp", "#include \"maze.hpp\"\n#include \"part.cpp\""),
            ("part.cpp", "int Room::size() { return 5; }"),
        ],
    ];
    for layout in layouts {
        assert_eq!(TOOLS.output(layout), "5", "{layout:?}");
        assert_eq!(opening(&built(TOOLS.driver(layout, DRIVER))).text, "driver 5", "{layout:?}");
    }
}

#[test]
fn the_linker_finds_what_reading_the_source_missed() {
    let (output, notes) = TOOLS.output_and_notes(&[
        ("game.cpp", "#include <cstdio>\nint main() { int five(); printf(\"%d\", five()); }"),
        ("five.cpp", "int five() { return 5; }"),
        ("five_old.cpp", "int five() { return 4; }"),
        ("broken.cpp", "int five() { oops }"),
    ]);
    assert_eq!(output, "5");
    assert!(notes.contains("only those of the other files"), "{notes}");
}

#[test]
fn a_stale_copy_never_stands_in_for_a_broken_file() {
    let broken = "#include \"maze.hpp\"\nint Room::size() { return oops; }";
    let error = TOOLS.error(&[
        ("lab/game.cpp", GAME),
        ("lab/maze.hpp", HEADER),
        ("lab/maze.cpp", broken),
        ("lab/maze_old.cpp", UNIT),
    ]);
    assert!(error.starts_with("lab/maze.cpp:2:") && error.contains("oops"), "{error}");
}

#[test]
fn a_missing_definition_or_main_is_named() {
    let error = TOOLS.error(&[("game.cpp", GAME), ("maze.hpp", HEADER)]);
    assert!(error.contains("Room::size()") && !error.contains("mazegrade"), "{error}");
    assert!(TOOLS.error(&[("game.cpp", "/* int main() {} */")]).contains("no main"));
}

#[test]
fn a_class_gets_the_same_verdicts_with_and_without_shortcuts() {
    let correct: Submission = &[(
        "a.cpp",
        "#include <cstdio>\n#include <limits>\nint main() { printf(\"%d\", std::numeric_limits<char>::digits > 0); }",
    )];
    let lacks_include: Submission =
        &[("a.cpp", "#include <cstdio>\nint main() { return std::numeric_limits<char>::digits; }")];
    let (quick, plain) = (Bench::new(&Cpp), Bench::with(&Cpp, |settings| settings.plain = true));
    for _ in 0..5 {
        assert_eq!(quick.output(correct), "1");
    }
    assert_eq!(plain.output(correct), "1");
    let notes = quick.output_and_notes(lacks_include).1;
    assert!(notes.contains("<limits>"), "{notes}");
    assert_eq!(notes, plain.output_and_notes(lacks_include).1);
}

#[test]
fn an_object_is_kept_only_while_its_headers_stay_the_same() {
    let game = "#include <cstdio>\nint size();\nint main() { printf(\"%d\", size()); }";
    let unit = "#include \"size.h\"\nint size() { return SIZE; }";
    for size in ["4", "5", "4"] {
        let header = format!("#define SIZE {size}");
        assert_eq!(TOOLS.output(&[("game.cpp", game), ("size.cpp", unit), ("size.h", &header)]), size);
    }
}

#[test]
fn a_flag_that_the_compiler_refuses_is_not_the_students_fault() {
    let tools = Bench::with(&Cpp, |settings| settings.flags = vec!["-fno-such-flag".to_owned()]);
    assert!(tools.toolchain.build(&tools.project(&[("a.cpp", "int main() {}")])).is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_names_its_line_and_is_not_part_of_the_text() {
    let game = |fault: &str| {
        format!(
            "#include <cassert>\n#include <cstdio>\nvoid go(int *none) {{\n{fault};\n}}\nint main() {{ printf(\"Move:\"); go(0); }}"
        )
    };
    for (fault, what) in [
        ("*none = 1", "crashed"),
        ("throw 1", "uncaught int"),
        ("assert(none)", "assertion (none)"),
        ("go(none)", "crashed"),
    ] {
        let (text, failure, place) = TOOLS.crash(&[("my lab/game.cpp", &game(fault))]);
        assert_eq!((text.as_str(), failure.kind), ("Move:", FailureKind::Crash), "{fault}");
        assert!(failure.what.contains(what), "{failure:?}");
        assert!(
            place == "my lab/game.cpp:4" || fault == "go(none)" && place == "my lab/game.cpp:3",
            "{fault}: {place}"
        );
    }
}

#[test]
fn an_error_in_the_games_own_file_leaves_the_driver_standing() {
    let one_file = "struct Room { int size(); };\nint five() { return 5; }\nint Room::size() { return five(); }\n\
        struct Cat { int a; Cat() : a{1} { oops; } };\nvoid play() { oops; }\nint main() { play() }";
    let beside_header = |game| [("game.cpp", game), ("maze.cpp", UNIT), ("maze.hpp", HEADER)];
    let layouts: [Submission; 3] = [
        &[("game.cpp", one_file)],
        &beside_header("#include \"maze.hpp\"\nint main() { if (1) { oops"),
        &beside_header("#include \"cat.hpp\"\nint main() { Cat cat; }"),
    ];
    for layout in layouts {
        assert!(matches!(TOOLS.build(layout), Build::Failed(_)));
        assert_eq!(opening(&built(TOOLS.driver(layout, DRIVER))).text, "driver 5", "{layout:?}");
    }
}

#[test]
fn a_driver_fails_on_what_the_classes_lack() {
    let error = error(TOOLS.driver(&[("game.cpp", "struct Room {};\nint main() {}")], DRIVER));
    assert!(error.starts_with("the class test:2:") && error.contains("size"), "{error}");
}

#[test]
fn a_run_gets_its_arguments_and_files_and_hands_back_what_it_wrote() {
    let game = "#include <cstdio>\nint main(int, char **names) { FILE *out = fopen(\"scores\", \"w\");\n\
        fputc(fgetc(fopen(names[1], \"r\")), out); fputc(fgetc(fopen(\"own.txt\", \"r\")), out); }";
    let program =
        built(TOOLS.build(&[("lab/game.cpp", game), ("lab/own.txt", "b"), ("lab/maze.txt", "x")])).program;
    let start = Start {
        arguments: vec!["maze.txt".to_owned()],
        files: files(&[("maze.txt", "a")]),
        ..Start::default()
    };
    assert_eq!(run_script(&*program, start, &[]).unwrap().files_written, files(&[("scores", "ab")]));
}

#[test]
fn broken_source_is_read_without_a_panic_or_a_line_moved() {
    let scraps = [
        "void main() {",
        "int main() {",
        "return;",
        "\n#include \"Maze.h\"\n",
        "\n#include <Windows.h>",
        "\n#include ",
        "\n#if 0\n",
        "\n#else\n",
        "\n#endif\n",
        "class Room",
        "namespace a",
        "Room::size()",
        "operator",
        "R\"(",
        "<",
        ">",
    ];
    survives_any_order_of(&Cpp, ["game.cpp", "maze.cpp", "maze.hpp"], &scraps);
}

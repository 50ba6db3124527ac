//! Real builds.

use super::Rust;
use crate::language::testing::{
    Bench, Submission, built, error, files, names, opening, survives_any_order_of,
};
use crate::language::{Build, Language};
use crate::model::program::FailureKind;
use std::sync::LazyLock;

static TOOLS: LazyLock<Bench> = LazyLock::new(|| Bench::new(&Rust));

const MANIFEST: &str = "[package]\nname = \"lab-9\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
const ROOM: &str = "pub struct Room;\nimpl Room {\n    pub fn new() -> Room { Room }\n    fn size(&self) -> u8 { 5 }\n    pub fn show(&self) { print!(\"{}\", self.size()) }\n}\n";
const GAME: &str = "mod maze;\nfn main() { maze::Room::new().show() }\n";
const DRIVER: &str = "fn main() { std::print!(\"driver {}\", Room::new().size()) }\n";

#[test]
fn a_program_is_its_module_tree_and_nothing_beside_it() {
    let projects = Rust.projects(&files(&[
        ("Cargo.toml", MANIFEST),
        ("build.rs", "fn main() {}"),
        ("maze.txt", ""),
        ("src/main.rs", "mod maze;\nfn main() { maze::ask() }"),
        ("src/maze.rs", "mod room;\npub fn ask() { std::io::stdin(); }"),
        ("src/maze/room.rs", ROOM),
        ("src/notes.rs", "// fn main() {}"),
    ]));
    let [project] = projects.as_slice() else { panic!("{projects:?}") };
    assert_eq!(names(&project.sources), ["Cargo.toml", "src/main.rs", "src/maze.rs", "src/maze/room.rs"]);
    assert_eq!(names(&project.data), ["maze.txt"]);
    assert!(project.reads_input);
}

#[test]
fn every_layout_builds_as_a_game_and_under_a_driver() {
    let one_file = format!(
        "#![deny(warnings)]\nmod maze {{ {ROOM} }}\n/// Plays.\nfn main() {{ maze::Room::new().show() }}"
    );
    let unused_crates =
        format!("{MANIFEST}[dependencies]\nunused = \"1\"\n[dev-dependencies]\nfor-tests = \"1\"\n");
    let with_library = "use lab_9::Room;\nfn main() { Room::new().show() }";
    let layouts: [Submission; 5] = [
        &[("-my game.rs", &one_file)],
        &[("main.rs", GAME), ("Maze-1.rs", ROOM), ("broken.rs", "fn (")],
        &[("Cargo.toml", &unused_crates), ("main.rs", GAME), ("maze.rs", ROOM)],
        &[("lab/Cargo.toml", MANIFEST), ("lab/src/bin/game.rs", with_library), ("lab/src/lib.rs", ROOM)],
        &[("main.rs", with_library), ("lib.rs", ROOM)],
    ];
    for layout in layouts {
        assert_eq!(TOOLS.output(layout), "5", "{layout:?}");
        assert_eq!(opening(&built(TOOLS.driver(layout, DRIVER))).text, "driver 5", "{layout:?}");
    }
}

#[test]
fn a_lone_file_is_built_in_the_edition_that_it_is_written_in() {
    let newest = "fn main() { if let Some(n) = Some(5) && n > 1 { print!(\"{n}\") } }";
    let oldest: Submission = &[("a.rs", &format!("{ROOM}fn keyword() {{ let async = 1; }}\nfn main() {{}}"))];
    assert_eq!(TOOLS.output(&[("a.rs", newest)]), "5");
    assert_eq!(opening(&built(TOOLS.driver(oldest, DRIVER))).text, "driver 5");
}

#[test]
fn a_build_script_runs_and_a_data_file_can_be_compiled_in() {
    let script = "fn main() { println!(\"cargo:rustc-env=SIZE=5\") }";
    let game = "fn main() { print!(\"{}{}\", env!(\"SIZE\"), include_str!(\"../maze.txt\")) }";
    assert_eq!(
        TOOLS.output(&[
            ("Cargo.toml", MANIFEST),
            ("build.rs", script),
            ("maze.txt", "#"),
            ("src/main.rs", game)
        ]),
        "5#"
    );
}

#[test]
fn the_first_error_has_the_students_own_file_name() {
    let broken = "fn main() {\n    oops();\n    later();\n}";
    let layouts: [Submission; 2] =
        [&[("lab/src/main.rs", broken)], &[("lab/Cargo.toml", MANIFEST), ("lab/src/main.rs", broken)]];
    for layout in layouts {
        let error = TOOLS.error(layout);
        assert!(error.contains("--> lab/src/main.rs:2:5") && !error.contains("later"), "{error}");
    }
}

#[test]
fn rand_has_a_stand_in_and_any_other_missing_crate_is_no_zero() {
    let wanting = |name| format!("{MANIFEST}[dependencies]\n{name} = \"=0.0.999\"\n");
    let game = "use rand::{Rng, seq::SliceRandom};\nfn main() { let mut rng = rand::thread_rng(); let cells = [5; 3];\n\
        let letter: char = rng.gen_range('a'..='a');\nprint!(\"{letter}{}{}\", cells[rng.gen_range(0..3)], cells.choose(&mut rng).unwrap()) }";
    let (output, notes) = TOOLS.output_and_notes(&[("Cargo.toml", &wanting("rand")), ("src/main.rs", game)]);
    assert_eq!(output, "a55");
    assert!(notes.contains("stand-in"), "{notes}");

    let project = TOOLS
        .project(&[("Cargo.toml", &wanting("colored")), ("src/main.rs", "use colored::*;\nfn main() {}")]);
    let error = TOOLS.toolchain.build(&project).err().unwrap().to_string();
    assert!(error.contains("colored") && error.contains("cargo fetch"), "{error}");
}

#[test]
fn a_crate_in_this_machines_cache_is_used() {
    // The grader itself was built with this one.
    let manifest = format!("{MANIFEST}[dependencies]\nstrsim = \"0.11\"\n");
    let game = "fn main() { print!(\"{}\", strsim::levenshtein(\"cat\", \"rat\")) }";
    assert_eq!(TOOLS.output(&[("Cargo.toml", &manifest), ("src/main.rs", game)]), "1");
}

#[test]
fn a_panic_names_its_line_and_is_not_part_of_the_text() {
    let game = "fn main() {\n    println!(\"Move:\");\n    Vec::<u8>::new()[1];\n}";
    let layouts: [Submission; 2] =
        [&[("lab/src/main.rs", game)], &[("lab/Cargo.toml", MANIFEST), ("lab/src/main.rs", game)]];
    for layout in layouts {
        let (text, failure, place) = TOOLS.crash(layout);
        assert_eq!(
            (text.as_str(), failure.kind, place.as_str()),
            ("Move:\n", FailureKind::Crash, "lab/src/main.rs:3")
        );
        assert!(failure.what.contains("index out of bounds"), "{failure:?}");
    }
}

#[test]
fn an_error_in_the_games_own_file_leaves_the_driver_standing() {
    let one_file = format!("{ROOM}fn play() {{ oops() }}\nfn main() {{ play( }}");
    let layouts: [Submission; 2] = [
        &[("main.rs", &one_file)],
        &[("main.rs", "mod maze;\nmod cat;\nuse maze::Typo;\nfn main() {}"), ("maze.rs", ROOM)],
    ];
    for layout in layouts {
        assert!(matches!(TOOLS.build(layout), Build::Failed(_)));
        assert_eq!(opening(&built(TOOLS.driver(layout, DRIVER))).text, "driver 5", "{layout:?}");
    }
}

#[test]
fn a_driver_fails_on_what_the_types_lack() {
    let error = error(TOOLS.driver(&[("main.rs", "struct Room;\nfn main() {}")], DRIVER));
    assert!(error.contains("--> the class test:1") && error.contains("`new`"), "{error}");
}

#[test]
fn broken_source_is_read_without_a_panic_or_a_line_moved() {
    let scraps = [
        "fn main() {",
        "mod maze;",
        "mod a",
        "pub ",
        "impl Room",
        "use lab::",
        "r#\"",
        "#[path = \"lib.rs\"]",
        "rand::",
        "[",
    ];
    survives_any_order_of(&Rust, ["main.rs", "Maze.rs", "lib.rs"], &scraps);
}

#[test]
fn only_a_failure_that_the_real_rand_would_share_is_final() {
    let manifest = format!("{MANIFEST}[dependencies]\nrand = \"=0.0.999\"\n");
    let build = |body: &str| {
        let game = format!(
            "use rand::prelude::*;\nfn main() {{ let mut dice = rand::rng();\nlet mut cells = vec![5];\n{body};\n}}"
        );
        TOOLS.toolchain.build(&TOOLS.project(&[("Cargo.toml", &manifest), ("src/main.rs", &game)]))
    };
    for body in ["cells.partial_shuffle(&mut dice, 1)", "dice.fill(&mut cells)", "random_iter::<u8>()"] {
        assert!(build(body).err().is_some_and(|error| error.to_string().contains("cargo fetch")), "{body}");
    }
    for body in [
        "cells.push(5) cells.pop()",
        "cels.pop()",
        "cells.psh(5)",
        "cells.push(\"5\")",
        "let fixed = rand::rng(); fixed.random::<u8>()",
    ] {
        assert!(matches!(build(body), Ok(Build::Failed(_))), "{body}");
    }
}

#[test]
fn what_this_machine_lacks_is_named_and_is_no_zero() {
    let build =
        |source: &str| TOOLS.toolchain.build(&TOOLS.project(&[("main.rs", source), ("maze.rs", ROOM)]));
    for (source, named) in [
        ("fn main() { std::intrinsics::abort() }", "a newer Rust"),
        ("fn main() { chrono::Local::now(); }", "the crate chrono"),
        ("use colored::Colorize;\nfn main() {}", "the crate colored"),
        ("use crossterm::event::read;\nfn main() {}", "the crate crossterm"),
    ] {
        assert!(build(source).err().is_some_and(|error| error.to_string().contains(named)), "{source}");
    }
    for source in
        ["use maze::Room;\nfn main() {}", "use sdt::io;\nfn main() {}", "fn main() { io::stdin(); }"]
    {
        assert!(matches!(build(source), Ok(Build::Failed(_))), "{source}");
    }
}

#[test]
fn a_lint_fails_no_build() {
    let game = "#![deny(unused)]\nfn main() { let size = 4; print!(\"5\") }";
    let (output, notes) = TOOLS.output_and_notes(&[("main.rs", game)]);
    assert_eq!(output, "5");
    assert!(notes.contains("unused variable"), "{notes}");
}

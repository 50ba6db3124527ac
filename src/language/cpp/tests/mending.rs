//! What builds on a usual student machine builds here, and what is wrong there too does not.

use super::TOOLS;
use crate::language::cpp::Cpp;
use crate::language::testing::{Bench, built};
use crate::model::program::{Start, run_script};

fn program(top: &str, body: &str) -> String {
    format!("#include <cstdio>\n{top}\nint main() {{ {body} }}\n")
}

#[track_caller]
fn assert_mended(source: &str, output: &str, note: &str) {
    let (printed, notes) = TOOLS.output_and_notes(&[("a.cpp", source)]);
    assert_eq!(printed, output, "{source}");
    assert!(notes.contains(note), "{source}: {notes}");
}

/// Why the grade is provisional.
#[track_caller]
fn lack(source: &str) -> String {
    let build = TOOLS.toolchain.build(&TOOLS.project(&[("a.cpp", source)]));
    build.err().unwrap_or_else(|| panic!("no lack is seen in {source}")).to_string()
}

#[test]
fn headers_that_another_library_supplies_are_added() {
    let body = r#"int two[] = {2, 1}; std::sort(two, two + 2); printf("%d %zu %d", two[0], strlen("ab"), INT_MAX > 0);"#;
    let (output, notes) = TOOLS.output_and_notes(&[("a.cpp", &program("", body))]);
    assert_eq!(output, "1 2 1");
    for header in ["<algorithm>", "<cstring>"] {
        assert!(notes.contains(&format!("Added #include {header} to a.cpp")), "{notes}");
    }
}

#[test]
fn a_header_of_the_students_may_lean_on_a_later_include() {
    let game = "#include \"size.h\"\n#include <cstdio>\nint main() { show(); }";
    assert_eq!(TOOLS.output(&[("a.cpp", game), ("size.h", "void show() { printf(\"5\"); }")]), "5");
}

#[test]
fn a_real_error_is_final_and_is_the_one_shown() {
    for (top, body, shown) in [
        ("", "int size = 5 return size;", "expected"),
        ("", "int size = 5; return szie;", "szie"),
        ("", "return strlen(\"\") + oops;", "oops"),
        ("", "std::cout << 5;", "cout"),
        ("#include <iostrem>", "", "iostrem"),
        ("#include \"maze.h\"", "Maze maze;", "maze.h"),
        ("struct Maze { int Maze::size(); };", "int size = \"five\";", "const char"),
        ("", "{ int _count; } return _count;", "_count"),
        ("", "std::to_strng(5);", "to_strng"),
        ("#include <windows.h>", "Slep(5);", "Slep"),
        ("void println(const char *) {}", "println(\"a\") return 0;", "expected"),
    ] {
        let error = TOOLS.error(&[("a.cpp", &program(top, body))]);
        assert!(error.starts_with("a.cpp:") && error.contains(shown), "{body}: {error}");
    }
}

#[test]
fn a_spec_can_turn_mending_off() {
    let as_written = Bench::with(&Cpp, |settings| settings.mend_code = false);
    for source in [&*program("", "strlen(\"\");"), "void main() {}", "#include <conio.h>\nint main() {}"] {
        if !cfg!(windows) || !source.contains("conio") {
            assert!(as_written.error(&[("a.cpp", source)]).starts_with("a.cpp:"), "{source}");
        }
    }
}

#[test]
#[cfg(not(windows))]
fn habits_from_visual_studio_are_mended_with_a_note() {
    let game = "#include \"stdafx.h\"\n#include <Windows.h>\n#include <conio.h>\n#include <CStdlib>\n\
        void main() { auto nothing = [] { return; }; Sleep(5000); char a, b, text[9];\n\
        scanf_s(\"%c %c\", &a, 1, &b, 1); printf(\"%c%c%c%s\", a, b, _getch(), itoa(-12, text, 10)); return; }";
    let built = built(TOOLS.build(&[("game.cpp", game)]));
    let run = run_script(&*built.program, Start::default(), &["x y".to_owned(), "z".to_owned()]).unwrap();
    assert_eq!(run.last().text, "xyz-12");
    let notes = [TOOLS.project(&[("game.cpp", game)]).notes, built.notes].concat().join("\n");
    for repair in ["stdafx.h", "windows.h", "conio.h", "<cstdlib>", "void main", "scanf_s", "itoa"] {
        assert!(notes.contains(repair), "{notes}");
    }
    assert_mended(
        &program("struct Maze { int Maze::size() { return 5; } };", ""),
        "",
        "as Visual Studio does",
    );
}

#[test]
fn a_students_own_name_is_not_taken_from_them() {
    assert_mended(&program("int itoa(int n) { return n; }", "printf(\"%d\", itoa(5));"), "5", "");
    if cfg!(target_os = "linux") {
        assert_mended(&program("#include <cstring>\nint index = 5;", "printf(\"%d\", index);"), "5", "Hid");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_locale_that_this_machine_lacks_and_wide_output_both_work() {
    let body = r#"std::locale::global(std::locale("xx_XX.UTF-8")); std::wcout << L"█"; std::cout << "!";"#;
    assert_mended(&program("#include <iostream>\n#include <locale>", body), "█!", "");
}

#[test]
fn another_standard_is_tried() {
    assert_mended(&program("template <class T> concept Any = true;", ""), "", "C++23");
    assert_mended(&program("#include <bit>", "printf(\"%d\", std::popcount(7u));"), "3", "C++23");
    assert_mended(
        &program("#include <cstddef>\nusing namespace std;\nint byte;", "return byte;"),
        "",
        "C++14",
    );
}

#[test]
fn what_this_machine_lacks_is_named_and_is_no_zero() {
    assert!(lack(&program("#include <coursekit/maze.hpp>", "kit::draw();")).contains("<coursekit/maze.hpp>"));
    assert!(lack(&program("#include \"simpio.h\"", "getInteger();")).contains("simpio.h"));
    assert!(
        lack(&program("struct Room {}; void show(Room &) {}", "show(Room());")).contains("Visual Studio")
    );
    assert!(lack(&program("", "std::name_of_next_year();")).contains("a newer compiler"));
    if !cfg!(windows) {
        assert!(lack(&program("#include <windows.h>", "GetAsyncKeyState(1);")).contains("GetAsyncKeyState"));
    }
    // Which of the two happens depends on the compilers here.
    match TOOLS.toolchain.build(&TOOLS.project(&[("a.cpp", &program("#include <flat_map>", ""))])) {
        Ok(build) => drop(built(build)),
        Err(error) => assert!(error.to_string().contains("needs g++ 15"), "{error}"),
    }
}

#[test]
fn a_warning_is_passed_on_as_a_warning() {
    let source = program("int move() {\n}", "int steps; move(); printf(\"on\"); return steps & 0;");
    assert_mended(
        &source,
        "on",
        "The compiler warns that a function may end without a return value, at a.cpp:3",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_was_never_set_reads_the_same_in_every_run() {
    let top = "#include <cstdlib>\nlong unset() { long cells[64], sum = 0; for (long cell : cells) sum ^= cell; return sum; }";
    let body = r#"puts(""); free(malloc(32)); long *block = (long *)malloc(32); printf("%ld %ld", unset(), block[0] ^ block[1]);"#;
    let program = built(TOOLS.build(&[("a.cpp", &program(top, body))])).program;
    let printed = |seed| run_script(&*program, Start::seeded(seed), &[]).unwrap().turns.remove(0).text;
    assert!((2..6).all(|seed| printed(seed) == printed(1)));
}

#[test]
fn headers_are_found_whichever_code_page_their_names_were_read_in() {
    // Two names in GBK, of which the source has one misread as Korean, and one in code page 852.
    let top = "#include \"촬묵.h\"\n#include \"老鼠.h\"\n#include \"myš.h\"";
    let output = TOOLS.output(&[
        ("a.cpp", &program(top, r#"printf("%d", maze + mouse + third);"#)),
        ("├╘╣¼.h", "int maze = 1;"),
        ("└╧╩≤.h", "int mouse = maze;"),
        ("myτ.h", "int third = 3;"),
    ]);
    assert_eq!(output, "5");
}

#[test]
fn forms_that_only_another_compiler_takes_are_mended_together() {
    let top = "#include <vector>\n#include <sal.h>\nstruct Room {};\n\
        struct Maze { Room Room; static const int SIZE = 5; };\n\
        template <class T> T first(std::vector<T> &all) { std::vector<T>::iterator at = all.begin(); return *at; }";
    let body = "char wall[] = {219}; int linux = unsigned int(1.5); std::vector<int> all; all.push_back(Maze::SIZE);\n\
        for each (int size in all) printf(\"%d %I64d\", first(all), 1LL * linux);";
    assert_mended(&program(top, body), "5 1", "Left out the include of sal.h");
}

#[test]
fn a_library_name_means_what_it_does_on_the_students_machine() {
    assert_mended(&program("#include <cstdlib>", r#"printf("%.1f", 0.0 + abs(-1.5));"#), "1.5", "");
    assert_mended(&program("", "int one[] = {1}; std::is_heap(one, one + 1);"), "", "<algorithm>");
    if !cfg!(windows) {
        assert_mended(&program("#include <windows.h>", r#"printf("%.1f", max(1, 2.5));"#), "2.5", "");
    }
}

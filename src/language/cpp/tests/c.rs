//! C, where it is not C++.

use super::TOOLS as CPP;
use crate::language::Language;
use crate::language::cpp::{C, Cpp};
use crate::language::snippets::Snippets;
use crate::language::testing::{Bench, Submission, built, error, files};
use crate::model::program::{Start, run_script};
use std::sync::LazyLock;

pub static TOOLS: LazyLock<Bench> = LazyLock::new(|| Bench::new(&C));

const ONLY_C: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    int first(int count, int cells[count]) { return cells[0]; }\n\
    int twice(class) int class; { return 2 * class; }\n\
    main() { int *new = malloc(sizeof *new); *new = sizeof 'a'; printf(\"%d\", twice(first(1, new))); }";
const ONLY_CPP: &str = "#include <cstdio>\nvoid set(int &size) { size = 8; }\nint main() { int size; set(size); printf(\"%d\", size); }";

#[test]
fn a_c_file_builds_in_the_language_that_it_is_written_in() {
    for tools in [&TOOLS, &CPP] {
        for source in [ONLY_C, ONLY_CPP, &ONLY_CPP.replace("cstdio", "stdio.h")] {
            assert_eq!(tools.output(&[("main.c", source)]), "8", "{source}");
        }
    }
}

#[test]
fn an_error_is_that_of_the_language_that_the_file_is_written_in() {
    for tools in [&TOOLS, &CPP] {
        for source in [ONLY_C, ONLY_CPP] {
            let error = tools.error(&[("main.c", &source.replace("printf", "oops; printf"))]);
            assert!(error.contains("oops"), "{error}");
        }
    }
}

#[test]
fn only_a_program_that_is_all_c_is_a_c_project() {
    let mixed = files(&[("main.cpp", "int size();\nint main() {}"), ("size.c", "int size() { return 5; }")]);
    assert!(C.projects(&mixed).is_empty() && !Cpp.projects(&mixed)[0].is_borrowed);
    let pure = files(&[("main.c", ONLY_C)]);
    assert!(!C.projects(&pure)[0].is_borrowed && Cpp.projects(&pure)[0].is_borrowed);
}

#[test]
fn what_older_and_newer_compilers_take_builds() {
    let show =
        |top: &str, value: &str| format!("{top}\nint main(void) {{ printf(\"%d\", (int)({value})); }}");
    let layouts: [Submission; 5] = [
        &[("main.c", &show("", "atof(\"2.5\") * sqrt(4)"))],
        &[("main.c", &show("bool is_set = true; constexpr int five = 5; int *none = nullptr;", "five"))],
        &[("main.c", &show("#include <stdio.h>\nint getline(void) { return 5; }", "getline()"))],
        &[("main.c", &show("inline int five(void) { return 5; }", "five()"))],
        &[
            ("main.c", &show("#include \"size.h\"", "grow() + size")),
            ("size.c", "#include \"size.h\"\nint grow(void) { size = 5; return 0; }"),
            ("size.h", "int size;\nint grow(void);"),
        ],
    ];
    for layout in layouts {
        assert_eq!(TOOLS.output(layout), "5", "{layout:?}");
    }
}

#[test]
fn a_makefile_gives_its_macros_and_is_not_run() {
    let (output, notes) = TOOLS.output_and_notes(&[
        ("main.c", "#include <stdio.h>\nint main(void) { printf(\"%d\", SIZE); }"),
        ("Makefile", "CFLAGS=-DSIZE=5 -Werror -fplugin=absent\nall:\n\tfalse\n"),
    ]);
    assert_eq!(output, "5");
    assert!(notes.contains("Took -DSIZE=5 from Makefile."), "{notes}");
}

#[test]
fn a_scenarios_code_is_c_too() {
    let source = "#include <stdlib.h>\nint *new(int size) { int *cell = malloc(4); *cell = size; return cell; }\n\
        int main(void) { return 1; }";
    let project = TOOLS.project(&[("cell.c", source)]);
    let build =
        |code| TOOLS.toolchain.build_snippets(&project, &Snippets::new(vec![code], &[], ".")).unwrap();
    let program = built(build("printf(\"%d\", *new(5));")).program;
    let start = Start { arguments: vec!["0".to_owned()], ..Start::default() };
    assert_eq!(run_script(&*program, start, &[]).unwrap().last().text, "5.");
    let error = error(build("old(new(5));"));
    assert!(error.starts_with("the class test:3") && error.contains("old"), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_pause_or_a_comment_does_not_turn_off_the_flushing_of_input() {
    let source = "#include <stdio.h>\nvoid wait_for_key(void) { getchar(); }\n\
        int main(void) { int n; char key; scanf(\"%d\", &n); /* not getchar() */ fflush(stdin); scanf(\"%c\", &key); putchar(key); }";
    let program = built(TOOLS.build(&[("a.c", source)])).program;
    let run = run_script(&*program, Start::default(), &["5".to_owned(), "x".to_owned()]).unwrap();
    assert_eq!(run.last().text, "x");
}

//! Builds with the sanitizer.

use super::{TOOLS as CPP, c::TOOLS as C};
use crate::language::testing::{Bench, built, opening};
use crate::model::program::FailureKind;

/// What the sanitizer finds in a `main` on line 4, and the line that it names.
fn found(tools: &Bench, name: &str, body: &str) -> Option<(String, usize)> {
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint *kept;\nint main(void) {{ printf(\"on\"); {body}\n}}\n"
    );
    let toolchain = tools.toolchain.sanitizing().unwrap().unwrap();
    let turn = opening(&built(toolchain.build(&tools.project(&[(name, &source)])).unwrap()));
    assert_eq!(turn.text, "on", "{body}");
    let failure = turn.failure()?;
    assert_eq!(failure.kind, FailureKind::Memory, "{failure:?}");
    let place = failure.place.as_ref().unwrap_or_else(|| panic!("no place in {failure:?}"));
    assert_eq!(place.file, name);
    Some((failure.what.clone(), place.line))
}

#[test]
fn each_memory_error_is_named_with_its_line() {
    for (tools, name, body, words, line) in [
        (&C, "a.c", "kept = malloc(8);\nkept[2] = 1;", "wrote to memory outside a block", 5),
        (
            &C,
            "a.c",
            "kept = malloc(8); free(kept);\nreturn *kept;",
            "read memory that had already been freed",
            5,
        ),
        (&C, "a.c", "kept = malloc(8); free(kept);\nfree(kept);", "twice", 5),
        (&C, "a.c", "char word[2];\nsprintf(word, \"%d\", 500);", "outside a local array", 5),
        (&C, "a.c", "\n*kept = 1;", "null pointer", 5),
        (&C, "a.c", "int *lost = malloc(24);\nkept = malloc(8);", "24 bytes that it never freed", 4),
        (&CPP, "a.cpp", "kept = new int[2];\ndelete kept;", "do not match", 5),
        (&CPP, "a.cpp", "\nnew int;", "4 bytes that it never freed", 5),
    ] {
        let (what, at) = found(tools, name, body).unwrap_or_else(|| panic!("nothing is found in {body}"));
        assert!(what.contains(words) && at == line, "{body}: {what} on line {at}");
    }
}

#[test]
fn memory_that_is_freed_or_still_held_is_no_leak() {
    for body in [
        "free(malloc(8)); kept = malloc(8);",
        "int *held = malloc(8); int *row[1] = {malloc(8)}; exit(0);",
        "fopen(\"scores\", \"w\");",
    ] {
        assert_eq!(found(&C, "a.c", body), None, "{body}");
    }
    let owner = "static struct Owner { int *cell = new int; ~Owner() { delete cell; } } owner;\n\
        try { throw 1; } catch (int) {}";
    assert_eq!(found(&CPP, "a.cpp", owner), None);
}

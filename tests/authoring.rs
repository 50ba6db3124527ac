//! An instructor's own assignment, from an empty folder to a graded submission, with real compilers.

use crate::support::{check, folder_with, lost, mazegrade};
use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use std::fs;
use std::path::Path;

const CHANGE: &str = r#"#include <cstdio>
#include <cstdlib>
int quarters(int cents) { return cents / 25; }
int main() {
    char word[32];
    while (printf("Amount: "), scanf("%31s", word) == 1 && word[0] != 'q')
        printf("Quarters: %d\nPennies: %d\n", quarters(atoi(word)), atoi(word) % 25);
    puts("Goodbye");
}
"#;

/// Its prompt is not flushed, so it comes a turn late.
const CHANGE_IN_RUST: &str = r#"fn main() {
    loop {
        print!("Amount: ");
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        if line.trim() == "q" { break; }
        let cents: u32 = line.trim().parse().unwrap();
        println!("Quarters: {}\nPennies: {}", cents / 25, cents % 25);
    }
    println!("Goodbye");
}
"#;

/// It makes a new `Scanner` for each line, and pauses before it exits.
const CHANGE_IN_JAVA: &str = r#"import java.util.Scanner;
public class Change {
    public static void main(String[] arguments) {
        while (true) {
            System.out.println("Amount:");
            String word = new Scanner(System.in).nextLine();
            if (word.equals("q")) break;
            int cents = Integer.parseInt(word);
            System.out.printf("Quarters:%d  Pennies:%d%n", cents / 25, cents % 25);
        }
        System.out.print("Goodbye\nPress Enter to exit");
        new Scanner(System.in).nextLine();
    }
}
"#;

const SMALLEST_SPEC: &str = r#"title = "Change maker"
[reference]
solution = "solution"   # a file or folder beside the spec
[[scenario]]
id = "one-coin"
input = ["25", "q"]     # a line each, sent when the program waits
points = 5
"#;

fn run(folder: &Path, arguments: &str) -> Assert {
    mazegrade().current_dir(folder).args(arguments.split(' ')).assert()
}

fn edit(path: &Path, old: &str, new: &str) {
    let source = fs::read_to_string(path).unwrap();
    assert!(source.contains(old), "{source}");
    fs::write(path, source.replace(old, new)).unwrap();
}

#[test]
fn the_smallest_spec_grades_programs_in_each_language() {
    let open_ended = "[[scenario]]\nid = 'open-ended'\ninput = [7]\npoints = 1\n";
    let folder = folder_with(&[
        ("spec/spec.toml", format!("{SMALLEST_SPEC}{open_ended}").as_str()),
        ("spec/solution/change.cpp", CHANGE),
        ("s01/main.rs", CHANGE_IN_RUST),
        ("s02/Change.java", CHANGE_IN_JAVA),
        ("s03/change.cpp", &CHANGE.replace("cents / 25", "(cents - 1) / 25")),
    ]);
    let (top, spec) = (folder.path(), folder.path().join("spec").display().to_string());
    run(top, "check spec s01")
        .code(2)
        .stderr(contains("no transcript").and(contains("mazegrade record spec")));
    run(top, "record spec").success();
    fs::remove_dir_all(top.join("spec/solution")).unwrap();
    assert_eq!(check(&spec, &top.join("s01"))["score"], 6);
    assert_eq!(check(&spec, &top.join("s02"))["score"], 6);
    let faulty = check(&spec, &top.join("s03"));
    assert_eq!(lost(&faulty), ["one-coin"]);
    assert_eq!(faulty["criteria"][0]["losses"][0]["witness"]["keys"], serde_json::json!(["25"]));
    run(top, "show spec")
        .success()
        .stdout(contains("    Amount: 25\n    Quarters: 1").and(contains("| `one-coin` | 5 |")));
}

#[test]
fn a_transcript_changes_only_on_request() {
    let folder = folder_with(&[("change.cpp", CHANGE)]);
    let top = folder.path();
    run(top, "new change-maker --solution change.cpp").success();
    run(top, "new change-maker --solution change.cpp").code(2).stderr(contains("already there"));
    let mut playing = mazegrade();
    playing.current_dir(top).args(["record", "change-maker", "--add", "mixed", "--points", "4"]);
    playing.write_stdin("30\nq\nunread\n").assert().success().stdout(contains("Amount: 30\nQuarters: 1"));
    run(top, "record change-maker --add mixed").code(2).stderr(contains("already a scenario `mixed`"));

    let transcript = top.join("change-maker/transcripts/mixed.txt");
    let recorded = fs::read_to_string(&transcript).unwrap();
    edit(&top.join("change-maker/solution/change.cpp"), "Goodbye", "Farewell");
    let diff = || contains("-| Goodbye").and(contains("+| Farewell"));
    run(top, "verify change-maker --only transcripts").code(1).stdout(diff());
    run(top, "export student change-maker given").success().stderr(contains("The solution has changed"));
    run(top, "record change-maker").code(1).stdout(diff().and(contains("--yes")));
    assert_eq!(fs::read_to_string(&transcript).unwrap(), recorded);
    run(top, "record change-maker --yes").success();
    assert_eq!(fs::read_to_string(&transcript).unwrap(), recorded.replace("Goodbye", "Farewell"));

    edit(&top.join("change-maker/spec.toml"), r#"["30", "q"]"#, r#"["31", "q"]"#);
    run(top, "check change-maker change.cpp").code(2).stderr(contains("stale: `input` has changed"));
}

#[test]
fn a_played_scenario_brings_the_file_that_its_argument_names() {
    let solution = "#include <cstdio>\nint main(int, char **name) { putchar(getc(fopen(name[1], \"r\"))); }";
    let files = [("first.cpp", solution), ("elsewhere.txt", "y")];
    let folder = folder_with(&files);
    let top = folder.path();
    run(top, "new first --solution first.cpp").success();
    fs::write(top.join("first/letters.txt"), "xyz").unwrap();
    run(top, "record first --add lost -- elsewhere.txt").code(2).stderr(contains("put that file in"));
    run(top, "record first --add letters -- letters.txt").success();
    assert!(fs::read_to_string(top.join("first/transcripts/letters.txt")).unwrap().contains("\n: x\n"));
}

#[test]
fn a_solution_that_reads_the_clock_is_recorded_only_with_a_seed() {
    let solution = "#include <cstdio>\n#include <ctime>\nint main() { printf(\"%ld\\n\", (long) time(0)); }";
    let folder = folder_with(&[("spec.toml", SMALLEST_SPEC), ("solution/clock.cpp", solution)]);
    run(folder.path(), "record .").code(1).stdout(contains("not deterministic"));
    assert!(!folder.path().join("transcripts/one-coin.txt").exists());
    edit(&folder.path().join("spec.toml"), "points = 5", "points = 5\nseed = 7");
    run(folder.path(), "record .").success();
    run(folder.path(), "check . solution --seed 99").success();
}

#[test]
fn verify_holds_each_fixture_to_its_losses() {
    let rubric = "[points]\nwording = 2\ndesign-helper = 3\n[[design.design-helper]]\nmethod = 'quarters'\n";
    let fixtures = r#"
        [[fixture]]
        name = "misspelt"
        from = "solution"
        edit = [{ old = "Amount", new = "Amuont" }]
        loses = { wording = 0 }
        keys = []

        [[fixture]]
        name = "mislabelled"
        from = "solution"
        edit = [{ old = "cents / 25", new = "cents / 26" }]
        loses = { design-helper = 0 }
    "#;
    let folder = folder_with(&[
        ("spec.toml", format!("{SMALLEST_SPEC}{rubric}").as_str()),
        ("solution/change.cpp", CHANGE),
        ("fixtures/faults.toml", fixtures),
    ]);
    run(folder.path(), "record .").success();
    let expected = [
        r"ok +reference +full marks",
        r"ok +misspelt +loses wording",
        r"FAIL +mislabelled",
        r"one-coin: expected a pass, got fail",
        r#"printed "Quarters: 0" in place of "Quarters: 1""#,
        r"design-helper: expected 0 of 3, got pass",
        r"Checks that held: 3 of 4",
    ];
    let mut verified = run(folder.path(), "verify .").code(1);
    for pattern in expected {
        verified = verified.stdout(predicate::str::is_match(pattern).unwrap());
    }
    run(folder.path(), "verify . --only mispelt").code(2).stderr(contains("did you mean `misspelt`"));
    edit(&folder.path().join("fixtures/faults.toml"), r#"old = "Amount""#, r#"old = "25""#);
    run(folder.path(), "verify .").code(2).stderr(contains("occurs 2 times").and(contains("faults.toml:5:")));
}

#[test]
fn a_scenario_has_arguments_and_files() {
    let solution = r#"#include <cstdio>
        int main(int, char** arguments) {
            FILE* in = fopen(arguments[1], "r");
            int sum = 0;
            for (int number; fscanf(in, "%d", &number) == 1;) sum += number;
            FILE* out = fopen("sum.txt", "w");
            fprintf(out, "%d\n", sum);
        }"#;
    let spec = "[reference]\nsolution = 'sum.cpp'\n[[scenario]]\nid = 'adds'\npoints = 1\n\
        arguments = ['numbers.txt']\nfiles = ['numbers.txt']\noutput_files = ['sum.txt']";
    let folder = folder_with(&[
        ("spec.toml", spec),
        ("numbers.txt", "\u{feff}3\r\n4\r\n"),
        ("sum.cpp", solution),
        ("s01/sum.cpp", solution),
        ("s01/sum.txt", "7\n"),
        ("s02/sum.cpp", "int main() {}"),
        ("s02/sum.txt", "7\n"),
    ]);
    let (top, spec) = (folder.path(), folder.path().display().to_string());
    run(top, "record .").success();
    assert!(
        fs::read_to_string(top.join("transcripts/adds.txt")).unwrap().ends_with("= wrote sum.txt\n| 7\n")
    );
    assert_eq!(check(&spec, &top.join("s01"))["score"], 1);
    assert_eq!(
        check(&spec, &top.join("s02"))["criteria"][0]["message"],
        "The program did not write sum.txt."
    );
}

#[test]
fn an_edition_is_changed_by_editing_what_new_wrote() {
    let folder = folder_with::<&str>(&[]);
    let (top, spec) = (folder.path(), folder.path().join("race/spec.toml"));
    run(top, "new race --from mouse-race").success();
    edit(&spec, "#cheese_bonus = 100", "cheese_bonus = 50");
    edit(&spec, r#"#north = "n""#, r#"north = "i""#);
    run(top, "verify race --seeds 2").success().stdout(contains("held on 2 of 2 seeds"));
    run(top, "show race").success().stdout(contains("(i/s/w/e)"));
    edit(&spec, "#    #### $#", "#    #####$#");
    run(top, "verify race").failure().stderr(contains("cannot be won"));
}

#[test]
fn a_starters_maze_has_the_name_that_the_edition_gives_it() {
    let folder = folder_with(&[("spec.toml", "extends = 'food-maze'\n[rules]\nfile = 'level 1.dat'\n")]);
    run(folder.path(), "starter spec.toml --lang cpp start").success();
    let read = |name| fs::read_to_string(folder.path().join("start").join(name)).unwrap();
    assert!(read("main.cpp").contains("\"level 1.dat\""));
    assert!(read("level 1.dat").starts_with("9 15"));
}

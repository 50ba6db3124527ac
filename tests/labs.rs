//! An instructor's own lab, from `new` to grades.

use crate::support::{check, folder_with, lost, mazegrade};
use predicates::str::contains;
use std::path::Path;

const HALVING: &str = "n = int(input('Number: '))\nprint('Half:', n // 2)\n";
const BY_MEANING: &str = "[reference]\nsolution = 'half.py'\n[compare]\nby = 'meaning'\n";
const GENERATED: &str =
    "[[scenario]]\nid = 'any'\npoints = 1\ncases = 6\ngenerate = '{{ int(-900, 900) }}'\n";

fn run(folder: &Path, command: &str) -> assert_cmd::assert::Assert {
    mazegrade().args(command.split(' ')).current_dir(folder).assert()
}

fn losses(spec: &Path, file: &str, source: &str) -> Vec<String> {
    let result = check(spec.to_str().unwrap(), folder_with(&[(file, source)]).path());
    lost(&result).into_iter().map(str::to_owned).collect()
}

#[test]
fn the_examples_prove_themselves() {
    let folder = folder_with::<&str>(&[]);
    for name in ["calculator", "doors"] {
        run(folder.path(), &format!("new {name} --example {name}")).success();
        run(folder.path(), &format!("verify {name}")).success();
    }
    run(folder.path(), "show doors").success().stdout(contains("`The door is locked.`"));
    run(folder.path(), "new other --example door").code(2).stderr(contains("did you mean `doors`"));
}

#[test]
fn a_student_bundle_has_other_draws_and_grades_without_the_solution() {
    let hidden = "[[scenario]]\nid = 'huge'\npoints = 1\nhidden = true\ninput = [5000]\n";
    let solution = format!("{HALVING}if n > 999: print('A secret message')\n");
    let folder = folder_with(&[
        ("lab/half.py", solution),
        ("lab/spec.toml", format!("{BY_MEANING}{GENERATED}{hidden}")),
    ]);
    run(folder.path(), "record lab").success().stdout(contains("Half: ‹number›"));
    run(folder.path(), "export student lab bundle").success();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_ne!(read("lab/transcripts/any.txt"), read("bundle/transcripts/any.txt"));
    assert!(read("lab/transcripts/literals.toml").contains("secret"));
    assert!(!(read("bundle/transcripts/literals.toml") + &read("bundle/handout.md")).contains("secret"));
    let bundle = folder.path().join("bundle");
    assert_eq!(losses(&bundle, "a.py", "print(int(input()) >> 1, 'is half of it')"), [""; 0]);
    assert_eq!(losses(&bundle, "a.py", "print(abs(int(input())) // 2)"), ["any"]);

    std::fs::write(
        folder.path().join("lab/spec.toml"),
        format!("{BY_MEANING}{}", GENERATED.replace("900", "90")),
    )
    .unwrap();
    run(folder.path(), "check lab lab/half.py").code(2).stderr(contains("`generate` has changed"));
}

#[test]
fn a_folder_of_tests_gives_its_input_byte_for_byte_also_in_a_bundle() {
    let tests = [
        ("old/bare.in", "abc"),
        ("old/bare.ans", "3\r\n"),
        ("old/set 2/ended.in", "abc\n"),
        ("old/set 2/ended.out", "4"),
    ];
    let folder = folder_with(&tests);
    run(folder.path(), "new lab --tests old").success();
    run(folder.path(), "verify lab").success();
    run(folder.path(), "export student lab bundle").success();
    for spec in ["lab", "bundle"].map(|name| folder.path().join(name)) {
        assert_eq!(losses(&spec, "a.py", "import sys\nprint(len(sys.stdin.read()))"), [""; 0]);
        assert_eq!(losses(&spec, "a.py", "print(len(input()))"), ["set-2-ended"]);
    }
    std::fs::remove_file(folder.path().join("old/bare.ans")).unwrap();
    run(folder.path(), "new other --tests old").code(2).stderr(contains("no .out or .ans file"));
    assert!(!folder.path().join("other").exists());
}

#[test]
fn a_solution_that_dies_at_once_is_not_recorded() {
    let spec = "[reference]\nsolution = 'half.py'\n[[scenario]]\nid = 'four'\npoints = 1\ninput = [4]\n";
    let folder = folder_with(&[("half.py", "raise SystemExit(1)"), ("spec.toml", spec)]);
    run(folder.path(), "record .").code(2).stderr(contains("the solution ends at once, with the status 1"));
    assert!(!folder.path().join("transcripts").exists());
}

#[test]
fn the_exit_status_counts_where_the_spec_says_so() {
    let spec = "[reference]\nsolution = 'a.py'\n[compare]\nexit_status = true\n[[scenario]]\nid = 'usage'\npoints = 1\n";
    let folder = folder_with(&[("a.py", "print('Usage: a N')\nraise SystemExit(2)"), ("spec.toml", spec)]);
    run(folder.path(), "record .").success();
    assert_eq!(losses(folder.path(), "a.py", "print('Usage: a N')"), ["usage"]);
    assert_eq!(
        losses(folder.path(), "a.py", "print('Usage: a N')\ninput('Press Enter')\nraise SystemExit(2)"),
        [""; 0]
    );
}

#[test]
fn strength_shows_the_bound_that_no_scenario_tries() {
    let scenario = |input: u32| format!("[[scenario]]\nid = 'n{input}'\npoints = 1\ninput = [{input}]\n");
    let spec = format!("{BY_MEANING}{}{}", scenario(3), scenario(20));
    let folder = folder_with(&[
        ("half.py", "n = int(input())\nprint('Pass' if n >= 10 else n * 7)\n".to_owned()),
        ("spec.toml", spec),
    ]);
    run(folder.path(), "record .").success();
    run(folder.path(), "verify . --strength")
        .success()
        .stdout(contains("catch 2 of the 4"))
        .stdout(contains("half.py:2: `>` for `>=`"));
}

#[test]
fn one_mistake_in_many_scenarios_is_told_once_and_a_class_that_shares_it_is_pointed_out() {
    let pair = |n: u32| {
        [(format!("old/{n}.in"), format!("{n}\n")), (format!("old/{n}.out"), format!("Twice: {}\n", 2 * n))]
    };
    let mut files: Vec<(String, String)> = (1..=12).flat_map(pair).collect();
    files.extend(
        ["s01", "s02", "s03"]
            .map(|id| (format!("class/{id}/a.py"), format!("print('Twice:', 3 * int(input())) # {id}"))),
    );
    let folder = folder_with(&files.iter().map(|(name, text)| (name.as_str(), text)).collect::<Vec<_>>());
    run(folder.path(), "new lab --tests old").success();
    let told =
        run(folder.path(), "check lab class/s01").code(1).stdout(contains("shows in 11 more scenarios"));
    assert_eq!(String::from_utf8_lossy(&told.get_output().stdout).matches("in place of").count(), 1);
    let summary = run(folder.path(), "grade lab class").success().get_output().clone();
    let summary = String::from_utf8([summary.stdout, summary.stderr].concat()).unwrap();
    assert!(
        summary.split_whitespace().collect::<Vec<_>>().join(" ").contains(r#"they answer "Twice: 3""#),
        "{summary}"
    );
}

#[test]
fn a_hang_costs_the_scenarios_that_show_it_and_no_other() {
    let scenario = |input: u32| format!("[[scenario]]\nid = 'n{input}'\npoints = 1\ninput = [{input}]\n");
    let spec = format!(
        "{BY_MEANING}[limits]\ncpu_seconds = 1\n{}{GENERATED}",
        (1..=12).map(scenario).collect::<String>()
    );
    let folder = folder_with(&[("half.py", HALVING.to_owned()), ("spec.toml", spec)]);
    run(folder.path(), "record .").success();
    let hanging = folder_with(&[("a.py", "n = input()\nwhile n != '5': pass\nprint(2)")]);
    let result = check(folder.path().to_str().unwrap(), hanging.path());
    assert_eq!((lost(&result).len(), result["status"].as_str()), (12, Some("graded")));
}

//! These use the machine's own Python.

use super::Python;
use super::interpreter::Interpreter;
use crate::language::testing::{Bench, Submission, built, files, names, survives_any_order_of};
use crate::language::{Built, Language};
use crate::model::program::{End, FailureKind, Program, Run, Start, run_script};
use crate::outline::{Role, Storage};
use crate::process::Launcher;
use std::time::Duration;

fn script(bench: &Bench, source: &str) -> Built {
    built(bench.build(&[("main.py", source)]))
}

fn play(program: &dyn Program, start: Start, lines: &[&str]) -> Run {
    run_script(program, start, &lines.iter().map(|line| (*line).to_owned()).collect::<Vec<_>>()).unwrap()
}

/// Plays twice in the reused process and once in a new one, which must all agree.
#[track_caller]
fn play_both_ways(built: &Built, start: &Start, lines: &[&str]) -> Run {
    let fresh = play(&**built.fresh.as_ref().expect("its process is reused"), start.clone(), lines);
    for _ in 0..2 {
        assert_eq!(play(&*built.program, start.clone(), lines), fresh);
    }
    fresh
}

fn texts(run: &Run) -> Vec<&str> {
    run.turns.iter().map(|turn| turn.text.as_str()).collect()
}

fn entries(submission: Submission) -> Vec<String> {
    Python.projects(&files(submission)).into_iter().filter_map(|project| project.entry).collect()
}

fn grader_error(bench: &Bench, source: &str) -> String {
    bench
        .toolchain
        .build(&bench.project(&[("main.py", source)]))
        .err()
        .expect("it is no grader error")
        .to_string()
}

#[test]
fn the_entry_is_the_file_that_leads_to_the_input() {
    let guard = "\nif __name__ == '__main__':\n    ";
    let game = format!("def play():\n    input(){guard}play()\n");
    let cases: [(Submission, &[&str]); 6] = [
        (&[("a.py", "LIMIT = int('3')\ndef ask(): input()"), ("z.py", "import a\na.ask()")], &["z.py"]),
        (&[("game.py", &game), ("run.py", "from game import play as go\ngo()")], &["run.py"]),
        (&[("demo.py", "import game\nprint(1)"), ("game.py", &game)], &["game.py", "demo.py"]),
        (&[("game.py", "input()"), ("test_game.py", "import unittest, game\nunittest.main()")], &["game.py"]),
        (&[("lab old.py", "input()"), ("lab.py", "input()")], &["lab.py", "lab old.py"]),
        (&[("lab.py", "def main():\n    input()\n")], &[]),
    ];
    for (submission, wanted) in cases {
        assert_eq!(entries(submission), wanted, "{submission:?}");
    }
    let submission =
        files(&[("main.py", "import a\ninput()"), ("a.py", ""), ("stray.py", ""), ("in.txt", "")]);
    let project = Python.projects(&submission).remove(0);
    assert_eq!((names(&project.sources), names(&project.data)), (vec!["a.py", "main.py"], vec!["in.txt"]));
}

#[test]
fn no_scraps_of_source_stop_the_search() {
    let scraps =
        ["import ", "from ", "a", ".", "b", "def ", ":", "input", "class ", "f\"", "*", "\n  ", " as "];
    survives_any_order_of(&Python, ["a.py", "b.py", "a/b.py"], &scraps);
}

#[test]
fn any_layout_runs_and_finds_its_data() {
    let bench = Bench::new(&Python);
    let word = "def word(): return 'shown'\n";
    let beside =
        "import os\ndef word(): return open(os.path.join(os.path.dirname(__file__), 'w.txt')).read()";
    let layouts: [Submission; 10] = [
        &[("lab 1.py", "import tools\nprint(tools.word())"), ("tools.py", word), ("broken.py", "def (")],
        &[("main.py", "from kit.tools import word\nprint(word())"), ("kit/tools.py", word)],
        &[("kit/main.py", "from . import tools\nprint(tools.word())"), ("kit/tools.py", word)],
        &[("src/main.py", "from src.tools import word\nprint(word())"), ("src/tools.py", word)],
        &[("main.py", "import tools\nprint(tools.word())"), ("lib/tools.py", word)],
        &[("main.py", "import random, bisect\nprint(bisect.word())"), ("bisect.py", word)],
        &[("math.py", "import math\nprint('shown' * math.ceil(0.5))")],
        &[("main.py", "import math\nprint('shown' * math.ceil(0.5))"), ("lab1/math.py", "oops(")],
        &[
            ("hw/main.py", "import tools\nprint(tools.word())"),
            ("hw/tools.py", beside),
            ("hw/w.txt", "shown"),
        ],
        &[("main.py", "print(open('C:/Users/s01/w.txt').read())\nexit()"), ("data/w.txt", "shown")],
    ];
    for layout in layouts {
        assert_eq!(bench.output(layout), "shown\n", "{layout:?}");
    }
    assert_eq!(bench.output(&[("main.py", "# coding: cp1252\nprint('é\\ ')")]), "é\\ \n");
}

#[test]
fn each_way_to_read_ends_a_turn_on_every_system() {
    let source = "import sys, getpass, os\nprint(input('a?'))\nsys.stdout.write('b?')\nprint(sys.stdin.readline())\n\
        print(getpass.getpass('c?'), file=sys.stderr)\nos.system('pause')\nfor line in sys.stdin: sys.exit(int(line))";
    for launcher in [Launcher::new(true), Launcher::portable()] {
        let built = script(&Bench::with(&Python, |settings| settings.launcher = launcher.unwrap()), source);
        let run = play_both_ways(&built, &Start::default(), &["é", "2", "3", "4"]);
        assert_eq!(texts(&run), ["a?", "é\nb?", "2\n\nc?", "3\n", ""]);
        assert_eq!(run.last().end, Some(End::Exited(4)));
        assert_eq!(play_both_ways(&built, &Start::default(), &["1"]).last().end, None);

        let whole = Start { input: Some("1\n2\n3\n5".to_owned()), ..Start::default() };
        let run = play_both_ways(&built, &whole, &[]);
        assert_eq!((texts(&run), &run.last().end), (vec!["a?1\nb?2\n\nc?3\n"], &Some(End::Exited(5))));
    }
    let raw = script(&Bench::new(&Python), "print('?')\nprint(open(0).readline())");
    assert_eq!(texts(&play(&*raw.program, Start::default(), &["raw"])), ["?\n", "raw\n\n"]);
}

#[test]
fn the_seed_decides_every_source_of_chance() {
    let bench = Bench::new(&Python);
    let sources = [
        "random.random()",
        "random.Random().random()",
        "random.seed() or random.random()",
        "random.seed(time.time()) or random.random()",
        "random.SystemRandom().random()",
        "secrets.token_hex()",
        "uuid.uuid4()",
        "time.time_ns()",
        "time.strftime('%c')",
        "datetime.datetime.now()",
        "datetime.date.today()",
    ];
    let prints: String = sources.iter().map(|source| format!("print({source})\n")).collect();
    let built = script(
        &bench,
        &format!("import datetime, random, secrets, time, uuid\n{prints}print(set('abcdefg'))"),
    );
    let [one, other] =
        [1, 2].map(|seed| play_both_ways(&built, &Start::seeded(seed), &[]).turns.remove(0).text);
    assert_eq!(one.lines().count(), sources.len() + 1, "{one}");
    for ((one, other), source) in one.lines().zip(other.lines()).zip(sources) {
        assert_ne!(one, other, "{source}");
    }

    let constant = script(&bench, "import random\nrandom.seed(42)\nprint(random.random())");
    let drawn = |force_seed| {
        play_both_ways(&constant, &Start { force_seed, ..Start::seeded(1) }, &[]).turns.remove(0)
    };
    assert_eq!(drawn(false).text, "0.6394267984578837\n");
    assert_ne!(drawn(true), drawn(false));
}

#[test]
fn time_is_virtual_for_the_student_and_real_for_libraries() {
    let bench = Bench::new(&Python);
    let source = "import queue\nfrom time import sleep, time\nstart = time()\nsleep(500)\nprint(round(time() - start))\n\
        try: queue.Queue().get(timeout=0.01)\nexcept queue.Empty: input()\nprint(501 <= time() - start <= 504)\n\
        while True: sleep(1)";
    let run = play_both_ways(&script(&bench, source), &Start::default(), &[""]);
    assert_eq!(texts(&run), ["500\n", "True\n"]);
    assert!(run.last().failure().unwrap().what.starts_with("slept for more than"));
}

#[test]
fn a_game_leaves_nothing_for_the_next_and_its_open_files_are_saved() {
    let source = "import os, math\nprint(os.listdir(), hasattr(math, 'kept'))\nmath.kept = 1\n\
        out = open('out.txt', 'w')\nout.write(input())";
    let start = Start { files: files(&[("given/in.txt", "")]), ..Start::default() };
    let run = play_both_ways(&script(&Bench::new(&Python), source), &start, &["saved"]);
    assert_eq!(run.turns[0].text, "['given'] False\n");
    assert_eq!(run.files_written, files(&[("out.txt", "saved")]));
}

#[test]
fn what_a_program_leaves_for_its_end_is_done() {
    let bench = Bench::new(&Python);
    let sources = [
        "class Pet:\n    def __del__(self): print('bye')\npet = Pet()",
        "import atexit\natexit.register(print, 'bye')",
        "def steps():\n    try: yield\n    finally: print('bye')\nwalk = steps()\nnext(walk)",
        "import sys\nsys.stdout.reconfigure(write_through=False)\nprint('bye')",
        "import threading\nthreading.Timer(0.01, print, ['bye']).start()",
    ];
    for source in sources {
        assert_eq!(bench.output(&[("main.py", source)]), "bye\n", "{source}");
    }
}

#[test]
fn a_failure_names_the_students_own_line() {
    let bench = Bench::with(&Python, |settings| settings.limits.memory_mb = 64);
    let tools = "import random\ndef pick():\n    return random.choice([])";
    let (printed, failure, place) =
        bench.crash(&[("main.py", "import tools\nprint('hi')\ntools.pick()"), ("lib/tools.py", tools)]);
    assert_eq!((&*printed, failure.kind, &*place), ("hi\n", FailureKind::Crash, "lib/tools.py:3"));
    assert!(failure.what.starts_with("crashed with IndexError ("), "{failure:?}");

    let cases = [
        ("def f(): f()\nf()", FailureKind::Crash, "RecursionError"),
        ("import math\nmath.round(1)", FailureKind::Crash, "no attribute 'round'"),
        ("print()\nbytearray(10**10)", FailureKind::Overrun, "64 MB"),
        ("def f():\n    import absent_library\nf()", FailureKind::Surroundings, "`absent_library`"),
        ("import os\nos.abort()", FailureKind::Crash, "aborted"),
    ];
    for (source, kind, words) in cases {
        let failure = bench.crash(&[("main.py", source)]).1;
        assert!(failure.kind == kind && failure.what.contains(words), "{source}: {failure:?}");
    }

    let endless = script(&bench, "print('before')\nwhile True: pass");
    let hasty = Start { cut_short_after: Some(Duration::from_millis(100)), ..Start::default() };
    let (session, turn) = endless.program.start(&hasty).unwrap();
    assert_eq!((&*turn.text, turn.failure().unwrap().kind), ("before\n", FailureKind::Loop));
    assert!((100..2000).contains(&session.last_turn_time().as_millis()));
}

#[test]
fn a_syntax_error_fails_the_build_at_its_line() {
    let bench = Bench::new(&Python);
    let error = bench.error(&[("main.py", "import tools\ninput()"), ("tools.py", "x = 1\nif x = 2: pass")]);
    assert!(
        error.starts_with("tools.py:2: SyntaxError: ") && error.contains("\nif x = 2: pass\n"),
        "{error}"
    );
    assert!(bench.error(&[("a.py", "if 1:\nprint()")]).starts_with("a.py:2: IndentationError"));
    assert!(bench.error(&[("a.py", "print 'old'")]).starts_with("a.py:1: SyntaxError"));
    assert!(bench.error(&[("a.py", "def main():\n    print()")]).starts_with("No file runs anything"));
}

#[test]
fn what_this_machine_lacks_is_never_the_students_fault() {
    let bench = Bench::new(&Python);
    assert!(grader_error(&bench, "import absent_library\nabsent_library.go()").contains("`absent_library`"));
    let optional = "try:\n    import absent_library\nexcept ImportError:\n    print('plain')";
    assert_eq!(bench.output(&[("main.py", optional)]), "plain\n");

    let stray =
        "import math, absent_library\nfrom json import (\n    nothing,\n)\nprint(math.floor(1.5))\n1 / 0";
    let (printed, _, place) = bench.crash(&[("main.py", stray)]);
    assert_eq!((&*printed, &*place), ("1\n", "main.py:6"));
    assert!(bench.output_and_notes(&[("main.py", stray)]).1.contains("unused imports of main.py"));
    let as_written = Bench::with(&Python, |settings| settings.mend_code = false);
    assert!(grader_error(&as_written, stray).contains("`absent_library`"));
}

#[test]
fn code_for_a_later_python_runs_or_names_its_release() {
    let bench = Bench::new(&Python);
    let release = Interpreter::find().unwrap().release();
    let everyday =
        "class A:\n    def same(self) -> A | None: pass\nd = {'k': 1}\nprint(f\"{d[\"k\"]}\", f'{d['k']}')";
    assert_eq!(bench.output(&[("main.py", everyday)]), "1 1\n");
    let later = [
        (12, "print(f'{\"\\n\".join(\"a\")}')"),
        (12, "def first[T](items: list[T]): pass\nprint('a')"),
        (14, "try: print('a')\nexcept ValueError, TypeError: pass"),
    ];
    for (needed, source) in later {
        match release >= needed {
            true => assert_eq!(bench.output(&[("main.py", source)]), "a\n"),
            false => assert!(
                grader_error(&bench, source).contains(&format!("needs Python 3.{needed}")),
                "{source}"
            ),
        }
    }
    if release < 12 {
        for source in ["from itertools import batched\nbatched('a', 1)", "print((1).is_integer())"] {
            let failure = bench.crash(&[("main.py", source)]).1;
            assert!(
                failure.kind == FailureKind::Surroundings && failure.what.contains("3.12"),
                "{failure:?}"
            );
        }
    }
}

#[test]
fn the_outline_has_the_top_level_for_main_and_fields_where_they_are_first_set() {
    let source = "LIMIT = 3\nclass Game:\n    count = 0\n    def __init__(self, size: int):\n\
        \x20       self._grid = [[' '] * size for _ in range(size)]\n        self.row, self.col = 0, 0\n\
        \x20   def move(self, key):\n        self.row += 1\n        return True\n\
        \x20   def undo(self):\n        '''To do.'''\n        pass\nGame(LIMIT).move(input())\n";
    let outline = Python.outline(&Python.projects(&files(&[("game.py", source)]))[0]);
    let fields: Vec<_> =
        outline.fields.iter().map(|field| (&*field.name, field.storage, &*field.type_name)).collect();
    let wanted = [
        ("LIMIT", Storage::Static, "int"),
        ("count", Storage::Static, "int"),
        ("_grid", Storage::Instance, "list<list<str>>"),
        ("row", Storage::Instance, ""),
        ("col", Storage::Instance, ""),
    ];
    assert_eq!(fields, wanted);
    let methods = outline.functions_of("Game").filter(|function| function.role != Role::Expansion);
    let methods: Vec<_> = methods
        .map(|method| (&*method.name, method.parameters().count(), &*method.returns, method.is_empty))
        .collect();
    assert_eq!(methods, [("Game", 1, "None", false), ("move", 1, "", false), ("undo", 0, "None", true)]);
    let calls: Vec<_> = outline.main().unwrap().steps.iter().filter_map(|step| step.call()).collect();
    assert_eq!(calls, ["Game", "input", "move"]);
}

#[test]
fn a_program_finds_the_machine_that_it_was_written_on() {
    let bench = Bench::new(&Python);
    let habits = [
        ("print(os.get_terminal_size().columns)", "80"),
        ("import getpass\nprint(os.getlogin() == getpass.getuser())", "True"),
        (
            "import locale\nlocale.setlocale(locale.LC_ALL, '')\nprint(locale.currency(1200.5, grouping=True))",
            "$1,200.50",
        ),
        (
            "import locale\nlocale.setlocale(locale.LC_ALL, 'us')\nprint(locale.format_string('%d', 1200, True))",
            "1,200",
        ),
        ("print(open(os.path.join(sys.path[0], 'w.txt')).read())", "word"),
        ("def f(x: int): pass\nprint(f.__annotations__['x'] is int)", "True"),
    ];
    for (source, wanted) in habits {
        let source = format!("import os, sys\n{source}");
        assert_eq!(bench.output(&[("main.py", &source), ("w.txt", "word")]).trim_end(), wanted, "{source}");
    }
}

#[test]
fn a_crash_that_only_this_machine_causes_is_told_from_a_mistake() {
    let bench = Bench::new(&Python);
    let kind = |source: &str| bench.crash(&[("main.py", &format!("import os\n{source}"))]).1.kind;
    let of_the_machine = [
        "os.startfile('a.txt')",
        "os.ttyname(0)",
        "import subprocess\nsubprocess.run(['no-such-editor'])",
        "import locale\nlocale.setlocale(locale.LC_ALL, 'xx_XX')",
        "open('a', 'wb').write(b'caf\\xe9 ')\nopen('a').read()",
        "open(__file__)",
        "open(os.path.join(os.path.dirname(__file__), '..', 'a.txt'))",
    ];
    for source in of_the_machine {
        assert_eq!(kind(source), FailureKind::Surroundings, "{source}");
    }
    for source in ["open('a.txt')", "os.mkdir('.')", "raise OSError('mine')", "open('a', 'w').read()"] {
        assert_eq!(kind(source), FailureKind::Crash, "{source}");
    }
    assert!(grader_error(&bench, "import msvcrt\nmsvcrt.getch()").contains("on Windows"));
}

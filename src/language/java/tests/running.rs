use super::*;
use crate::model::program::{End, FailureKind, Place, Play};
use std::collections::BTreeSet;

/// Plays in a JVM that has seen an abandoned game and a whole one, and holds that against a new JVM.
fn play_both_ways(built: &Built, start: &Start, lines: &[&str]) -> Run {
    play(&*built.program, Start::seeded(98), &[]);
    play(&*built.program, Start::seeded(99), lines);
    let run = play(&*built.program, start.clone(), lines);
    assert_eq!(play(built.fresh.as_deref().expect("its JVM is reused"), start.clone(), lines), run);
    run
}

fn texts(run: &Run) -> Vec<&str> {
    run.turns.iter().map(|turn| turn.text.as_str()).collect()
}

#[test]
fn every_source_of_randomness_follows_the_seed() {
    let sources = [
        "new Random().nextInt()",
        "new Random() {}.nextInt()",
        "((Supplier<Random>) Random::new).get().nextInt()",
        "Math.random()",
        "((DoubleSupplier) Math::random).getAsDouble()",
        "ThreadLocalRandom.current().nextInt(1, 1 << 30)",
        "new SplittableRandom().nextLong()",
        "new java.security.SecureRandom().nextInt()",
        "UUID.randomUUID()",
        "shuffled",
        "new Random(System.currentTimeMillis()).nextInt()",
        "System.nanoTime()",
        "Instant.now()",
        "LocalTime.now()",
        "LocalDateTime.now()",
        "Clock.systemUTC().millis()",
        "new Date().getTime()",
        "Calendar.getInstance().getTimeInMillis()",
    ];
    let statements = format!(
        "List<String> shuffled = Arrays.asList(\"abcdefghijklmnop\".split(\"\")); Collections.shuffle(shuffled); \
         switch (count) {{ case 1: case 2: case 3: count += 1000; }} switch (count) {{ case 7: case 700: return; }} \
         {} ask(); say(new Random(42).nextInt()); \
         say(new HashSet<>(Arrays.asList(TimeUnit.values())) + \"\" + Set.of(1, 2, 3, 4, 5, 6, 7));",
        sources.map(|source| format!("say({source});")).concat()
    );
    let imports = "import java.time.*; import java.util.concurrent.*; import java.util.function.*;";
    let built = built(build(&toolchain(), &[("Game.java", &format!("{imports}{}", program(&statements)))]));
    let first = play_both_ways(&built, &Start::seeded(1), &["x"]);
    let second = play(&*built.program, Start::seeded(u64::MAX), &["x"]);
    assert_eq!(first.turns[0].text.lines().count(), sources.len(), "{first:?}");
    for (source, (one, other)) in
        sources.iter().zip(first.turns[0].text.lines().zip(second.turns[0].text.lines()))
    {
        assert_ne!(one, other, "{source}");
    }

    assert!(first.turns[1].text.starts_with("-1170105035\n"), "a chosen seed gives the JDK's own numbers");
    assert_eq!(first.turns[1], second.turns[1]);
    let forced = |seed| play(&*built.program, Start { force_seed: true, ..Start::seeded(seed) }, &["x"]);
    assert_eq!((1..=5).map(|seed| forced(seed).turns.remove(1).text).collect::<BTreeSet<_>>().len(), 5);
}

#[test]
fn time_is_virtual() {
    let toolchain = toolchain();
    let built = build_main(
        &toolchain,
        "long t = System.currentTimeMillis(); Thread.sleep(20000); java.util.concurrent.TimeUnit.SECONDS.sleep(5); \
         while (System.currentTimeMillis() < t + 26000) {} say((System.currentTimeMillis() - t) / 1000); \
         t = System.nanoTime(); ask(); say((System.nanoTime() - t) / 1000000000); ask(); \
         while (true) Thread.sleep(60000);",
    );
    let run = play_both_ways(&built, &Start::seeded(1), &["x", "x"]);
    assert!(matches!(texts(&run)[..], ["26\n", "1\n" | "2\n", ""]), "{run:?}");
    assert_eq!(run.last().failure().unwrap().kind, FailureKind::Loop);
}

#[test]
fn a_reused_jvm_plays_like_a_new_one() {
    let toolchain = toolchain();
    let cases: [(&str, &[&str], i32); 8] = [
        ("say(++count); say(ask() + \"→\" + ++count);", &["1\n", "é→2\n"], 0),
        ("try { ask(); System.exit(-1); } finally { say(\"late\"); }", &["", ""], 255),
        ("while (true) try { ask(); Runtime.getRuntime().exit(3); } catch (Throwable t) {}", &["", ""], 3),
        (
            "ask(); System.in.close(); try { ask(); } catch (Exception e) { say(\"closed\"); }",
            &["", "closed\n"],
            0,
        ),
        ("say(1); System.out.close(); System.setOut(System.err); ask(); say(2);", &["1\n", "2\n"], 0),
        (
            "System.out.printf(\"%.1f%s\", 0.5, System.setProperty(\"p\", \"v\")); Locale.setDefault(Locale.GERMANY); \
             Thread.currentThread().interrupt(); ask(); System.out.printf(\"%.1f\", 0.5);",
            &["0.5null", "0,5"],
            0,
        ),
        (
            "while (System.in.available() == 0) Thread.sleep(10); say(System.console().readLine(\"> \"));",
            &["", "> é\n"],
            0,
        ),
        (
            "new ProcessBuilder(\"cmd\", \"/c\", \"cls\").inheritIO().start().waitFor(); ask();",
            &["\x1b[H\x1b[2J", ""],
            0,
        ),
    ];
    for (statements, expected, status) in cases {
        let run = play_both_ways(&build_main(&toolchain, statements), &Start::default(), &["é"]);
        assert_eq!(
            (texts(&run), &run.last().end),
            (expected.to_vec(), &Some(End::Exited(status))),
            "{statements}"
        );
    }

    let ticking = "new Thread() { public void run() { try { while (true) { sleep(1000); count++; } } \
        catch (Exception e) {} } }.start(); new Thread(() -> { throw new Error(); }).start(); say(ask()); ask();";
    let built = build_main(&toolchain, ticking);
    assert!(built.fresh.is_none(), "a program with threads has a JVM for each game");
    let run = play(&*built.program, Start::default(), &["x"]);
    assert_eq!((texts(&run), &run.last().end), (vec!["", "x\n"], &None));
}

#[test]
fn each_game_has_its_own_folder_and_input() {
    let source = program(
        "say(new TreeSet<>(Arrays.asList(new File(\".\").list())) + Arrays.toString(args)); \
         say(new Scanner(Game.class.getResourceAsStream(\"maze.txt\")).next()); new File(\"maze.txt\").delete(); \
         new File(\"saves\").mkdir(); try (Writer w = new FileWriter(\"saves/best\", true)) { w.write(\"7\"); } \
         while (System.in.read() >= 0) {} say(\"over\");",
    );
    let built = built(build(&toolchain(), &[("Game.java", &source), ("maze.txt", "own")]));
    let run = play_both_ways(&built, &Start::default(), &["x"]);
    assert_eq!(texts(&run), ["[maze.txt][]\nown\n", ""]);
    assert_eq!(run.files_written, files_of(&[("saves/best", "7")]));

    let arguments = vec!["a b".to_owned(), String::new()];
    let start =
        Start { arguments, files: files_of(&[("maze.txt", "given"), ("x/y", "")]), ..Start::default() };
    assert_eq!(texts(&play_both_ways(&built, &start, &[])), ["[maze.txt, x][a b, ]\ngiven\n"]);

    let mut open_at_once = [(); 2].map(|()| Play::start(&*built.program, Start::default()).unwrap());
    for play in &mut open_at_once {
        let turn = play.close_input().unwrap();
        assert_eq!((turn.text.as_str(), &turn.end), ("[maze.txt][]\nown\nover\n", &Some(End::Exited(0))));
    }
}

#[test]
fn failures_are_named_and_placed() {
    let toolchain = toolchain();
    let source = format!("package hw; {}", program("say(1); ask(); say(2); Integer.parseInt(\"x\");"));
    let crashing = built(build(&toolchain, &[("src/Game-1.java", &source)]));
    let run = play_both_ways(&crashing, &Start::default(), &["x"]);
    let failure = run.last().failure().unwrap();
    assert_eq!(texts(&run), ["1\n", "2\n"]);
    assert_eq!(failure.what, "crashed with NumberFormatException (For input string: \"x\")");
    assert_eq!(failure.place, Some(Place { file: "src/Game-1.java".to_owned(), line: 2 }));

    for (statements, kind, what) in [
        ("main(args);", FailureKind::Crash, "crashed with StackOverflowError"),
        (
            "List<long[]> all = new ArrayList<>(); while (true) all.add(new long[9999]);",
            FailureKind::Overrun,
            "64 MB",
        ),
        ("new javax.swing.JFrame().setVisible(true);", FailureKind::Surroundings, "needs a display"),
        ("new Thread(() -> say(1 / count)).start();", FailureKind::Crash, "ArithmeticException"),
        ("while (true) say(\"flood\".repeat(999));", FailureKind::Flood, "printed"),
    ] {
        let built = build_main(&toolchain, statements);
        for _ in 0..2 {
            let run = play(&*built.program, Start::default(), &[]);
            let failure = run.last().failure().unwrap_or_else(|| panic!("{statements}: {run:?}"));
            assert!(failure.kind == kind && failure.what.contains(what), "{statements}: {failure:?}");
        }
    }

    let caught = build_main(&toolchain, "new Exception(\"shown\").printStackTrace(); System.exit(1);");
    let run = play(&*caught.program, Start::default(), &[]);
    assert!(run.last().text.contains("Exception: shown") && run.last().end == Some(End::Exited(1)));
}

//! Source that builds on the student's own machine is never a failed build, and a real error always is.

use super::*;
use crate::language::java::compiler::Compiler;
use crate::language::java::jdk::Compiled;
use crate::model::program::FailureKind;
use std::io::{Cursor, Write};

/// What a build that does not succeed comes to: `Err` for a grader error, `Ok` for a failed build.
fn refusal(toolchain: &JavaToolchain, source: &str) -> Result<String, String> {
    let files = [("Game.java", source), ("model/Maze.java", "package model; public class Maze {}")];
    toolchain.build(&projects_in(&files)[0]).map(error_of).map_err(|error| error.to_string())
}

#[test]
fn a_later_java_builds_or_names_the_jdk_that_it_needs() {
    let (toolchain, release) = (toolchain().with_one_jdk(), Jdk::find().unwrap().release);
    let cases = [
        (21, program("new ArrayList<>(List.of(1)).getLast();")),
        (21, program("class Path extends ArrayList<String> {} new Path().reversed();")),
        (21, program("say(Math.clamp(1, 2, 3));")),
        (21, program("say(\"a\".indexOf(\"a\", 0, 1));")),
        (21, program("SequencedMap<String, String> map;")),
        (21, program("record P(int r) {} if ((Object) args instanceof P(int r)) say(r);")),
        (19, program("Thread.sleep(java.time.Duration.ZERO);")),
        (19, program("Thread.ofVirtual();")),
        (22, program("for (String _ : args) say(1);")),
        (25, program("IO.println(1);")),
        (25, program("class A { A(int n) { if (n < 0) n = 0;\nthis(); } A() {} }")),
        (25, format!("import module java.base;\n{}", program(""))),
    ];
    for (needed, source) in cases {
        match toolchain.build(&projects_in(&[("Game.java", &source)])[0]) {
            Ok(build) => drop(built(build)),
            Err(error) => {
                let names_it = error.to_string().contains(&format!("needs JDK {needed} "));
                assert!(release < needed && names_it, "{source}: {error}");
            }
        }
    }

    let flags = ["--release", "11"].map(str::to_owned).to_vec();
    let held = JavaToolchain::new(Jdk::find().unwrap(), BuildSettings { flags, ..settings() }).with_one_jdk();
    assert!(refusal(&held, &program("List.of(1).getLast();")).unwrap().contains("cannot find symbol"));
}

#[test]
fn a_real_error_stays_a_failed_build() {
    let toolchain = toolchain().with_one_jdk();
    let statements = [
        "int a = 1",
        "say(cuont);",
        "\"a\".getLast();",
        "List.of(1).length();",
        "Thread.sleep(\"1\");",
        "Sytem.out.println();",
        "system.out.println();",
        "Maths.abs(1);",
        "LocalDate.now();",
        "Gmae.say(1);",
        "new Cheese();",
    ];
    let imports =
        ["java.utl.Random", "Java.util.Random", "util.Random", "javax.swng.*", "model.Mace", "modle.Maze"];
    let with_import = |import| format!("import model.Maze;\nimport {import};\n{}", program("new Maze();"));
    for source in statements.map(program).into_iter().chain(imports.map(with_import)) {
        assert!(refusal(&toolchain, &source).is_ok_and(|error| error.contains("error: ")), "{source}");
    }
}

#[test]
fn an_absent_library_is_named_unless_nothing_uses_it() {
    let toolchain = toolchain().with_one_jdk();
    let cases = [
        ("import course.Keys;", "Keys.line();", "`course.Keys`"),
        ("import javax.vecmath.Point2i;", "new Point2i();", "`javax.vecmath.Point2i`"),
        ("import acm.io.*;", "new IOConsole();", "`acm.io.*`"),
        ("import static course.Keys.*;", "line();", "`course.Keys.*`"),
        ("", "edu.school.Keys.line();", "`edu.school`"),
        ("", "StdIn.readInt();", "`StdIn`"),
    ];
    for (import, statements, name) in cases {
        let error = refusal(&toolchain, &format!("{import}\n{}", program(statements))).unwrap_err();
        assert!(error.contains(name), "{error}");
    }

    let stray = format!("import javafx.scene.*;\nimport sun.security.x509.X500Name;\n{}", program("say(1);"));
    let notes = built(build(&toolchain, &[("Game.java", &stray)])).notes;
    assert!(
        notes.contains(&"Left out the unused import of javafx.scene.* at Game.java:1.".to_owned()),
        "{notes:?}"
    );
    let as_written = BuildSettings { mend_code: false, ..settings() };
    let as_written = JavaToolchain::new(Jdk::find().unwrap(), as_written).with_one_jdk();
    assert!(refusal(&as_written, &stray).unwrap_err().contains("neither in the JDK nor handed in"));
}

#[test]
fn a_jar_that_is_handed_in_is_used_and_follows_the_seed() {
    let library = files_of(&[
        (
            "Keys.java",
            "package course; public class Keys { public static Object roll() { return new Die().n; } }",
        ),
        ("Die.java", "package course; class Die { double n = Math.random(); }"),
        ("Game.java", "public class Game { /* stale */ }"),
    ]);
    let Ok(Compiled::Classes(classes)) =
        Compiler::new(Jdk::find().unwrap(), settings()).compile(&library, &[])
    else {
        panic!("the library does not build");
    };
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in classes.into_iter().chain(files_of(&[("words.txt", "word")])) {
        jar.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(&content).unwrap();
    }
    let source =
        program("say(Keys.roll()); say(new Scanner(Keys.class.getResourceAsStream(\"/words.txt\")).next());");
    let mut files =
        files_of(&[("src/Game.java", &format!("import course.*; {source}")), ("lib/bad.jar", "no zip")]);
    files.insert("lib/course.jar".to_owned(), jar.finish().unwrap().into_inner());
    let plain = JavaToolchain::new(Jdk::find().unwrap(), BuildSettings { plain: true, ..settings() });
    let [warm, plain] =
        [toolchain(), plain].map(|toolchain| opening(toolchain.build(&projects::find(&files)[0]).unwrap()));
    assert!(warm.starts_with("0.") && warm.ends_with("\nword\n"), "{warm}");
    assert_eq!(warm, plain);
}

#[test]
fn the_host_runs_whatever_a_real_java_would() {
    let toolchain = toolchain();
    let shown = "System.out.print(\"shown\");";
    let layouts: [&[(&str, &str)]; 4] = [
        &[
            ("Base.java", "abstract class Base { abstract void play(); void main() { play(); } }"),
            ("Game.java", &format!("class Game extends Base {{ void play() {{ {shown} }} }}")),
        ],
        &[(
            "Game.java",
            &format!(
                "interface Play {{ default void main() {{ {shown} }} }} class Game implements Play {{}}"
            ),
        )],
        &[(
            "Game.java",
            &format!(
                "public class Game extends javax.swing.JFrame {{ Game() {{ super(\"Maze\"); setSize(9, 9); \
                 setDefaultCloseOperation(EXIT_ON_CLOSE); setForeground(null); {shown} }} \
                 void tell() {{ javax.swing.JOptionPane.showMessageDialog(this, 1); }} \
                 public static void main(String[] a) {{ new Game(); }} }}"
            ),
        )],
        &[
            ("Game.java", &format!("import model.*; {}", program(&format!("new Record(); {shown}")))),
            ("Record.java", "package model; public class Record {}"),
        ],
    ];
    for layout in layouts {
        assert_eq!(opening(build(&toolchain, layout)), "shown", "{layout:?}");
    }
    let beside =
        "say(new File(Game.class.getProtectionDomain().getCodeSource().getLocation().toURI()).list()[0]);";
    assert_eq!(
        opening(build(&toolchain, &[("Game.java", &program(beside)), ("maze.txt", "")])),
        "maze.txt\n"
    );
    let halves = "for (char half : \"é🐭\".toCharArray()) System.out.print(half); \
        for (char half : \"🧀\".toCharArray()) System.out.print(\"\" + half); \
        System.out.print(1); System.out.println((String) null);";
    assert_eq!(opening(build(&toolchain, &[("Game.java", &program(halves))])), "é🐭🧀1null\n");
    if Jdk::find().unwrap().release >= 17 {
        let source = program("say(System.console().charset());");
        assert_eq!(opening(build(&toolchain, &[("Game.java", &source)])), "UTF-8\n");
    }

    let failure = |source: &str| {
        let built = built(build(&toolchain, &[("Game.java", source)]));
        play(&*built.program, Start::default(), &[]).last().failure().unwrap().kind
    };
    assert_eq!(failure(&program("new javax.swing.JFrame().getOwnedWindows();")), FailureKind::Surroundings);
    assert_eq!(failure(&program("Class.forName(\"org.sqlite.JDBC\");")), FailureKind::Surroundings);
    assert_eq!(failure("class Game { Game(int n) {} public void main(String[] a) {} }"), FailureKind::Crash);
}

#[test]
fn a_file_that_is_too_much_to_parse_is_still_a_program() {
    let huge = program(&"a = (b + [c); ".repeat(200_000));
    assert_eq!(projects_in(&[("Game.java", &huge)])[0].entry.as_deref(), Some("Game.java"));
}

#[test]
fn no_number_of_classes_or_programs_hides_the_game() {
    let chain: String = (0..5000).map(|n| format!("abstract class C{} extends C{n} {{}}", n + 1)).collect();
    let names: Vec<String> = (0..300).map(|n| format!("copy{n}/Demo.java")).collect();
    let game = program("new Maze();") + &chain;
    let mut files = vec![("last/Game.java", game.as_str()), ("last/Maze.java", "class Maze {}")];
    files.extend(names.iter().map(|name| (name.as_str(), "class Demo { void main() {} } class Maze {}")));
    assert_eq!(Vec::from_iter(projects_in(&files)[0].sources.keys()), ["last/Game.java", "last/Maze.java"]);
}

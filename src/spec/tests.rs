use super::*;
use crate::common::error::is_bad_input;
use crate::common::files::{self, Files};
use crate::common::toml_file::keys_of;
use crate::games::scripted::Settings;
use tempfile::TempDir;

const EDITION: &str = "extends = 'room-maze'\n";
const OWN: &str = "[reference]\nsolution = 'solution'\n";
const SCENARIO: &str = "[[scenario]]\nid = 'a'\n";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    written_out(&files.iter().map(|(name, text)| ((*name).to_owned(), text.as_bytes().to_vec())).collect())
}

fn written_out(files: &Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    files::write_all(files, folder.path()).unwrap();
    folder
}

fn load(folder: &Path) -> Result<Spec> {
    Spec::load_draft(&folder.display().to_string())
}

fn spec(source: &str) -> Spec {
    load(folder_with(&[("spec.toml", source)]).path()).unwrap()
}

fn points(spec: &Spec) -> Vec<(&str, f64)> {
    spec.rubric.iter().map(|criterion| (criterion.id.as_str(), criterion.points)).collect()
}

#[test]
fn a_mistake_is_named_and_points_at_its_line() {
    let scenario = format!("{OWN}{SCENARIO}");
    // The mistake is on the last line of each.
    let mistakes = [
        (EDITION, "titel = 'x'", "did you mean `title`?"),
        (EDITION, "Title = 'x'", "did you mean `title`?"),
        (EDITION, "format = 2", "this mazegrade reads format 1"),
        (EDITION, "seed = '7'", "a whole number, with no quotes"),
        (EDITION, "title = “Lab”", "curly"),
        (EDITION, "title\u{a0}= 'Lab'", "non-breaking"),
        (EDITION, "title: Lab", "have `=` between them"),
        (EDITION, "```", "Markdown fence"),
        (EDITION, "size = 4", "it belongs under [rules]"),
        (EDITION, "languages = 'java'", "a list in square brackets"),
        (EDITION, "languages = [\n'rust',\n'Java']", "did you mean `java`?"),
        (EDITION, "languages = []", "at least one language"),
        (EDITION, "drop = ['qiut']", "did you mean `quit`?"),
        (EDITION, "[rules]\nsise = 4", "did you mean `size`?"),
        (EDITION, "[rules]\ncat = False", "true or false, in lower case"),
        (EDITION, "[rules]\ncat = 'no'", "true or false, with no quotes"),
        (EDITION, "[rules]\nseed = 4", "at the top of the file"),
        (EDITION, "[rules]\nsize = 4\n[rules]", "given twice"),
        (EDITION, "[points]\nquit = 2,5", "decimal point"),
        (EDITION, "[points]\nquit = -1", "a number from 0"),
        (EDITION, "[points]\nquit = nan", "a number from 0"),
        (EDITION, "[points]\nwall_list = 1", "did you mean `wall-list`?"),
        (EDITION, "[points]\nindentation = 1", "`manual = true` in [criteria.indentation]"),
        (EDITION, "[criteria.qiut]", "did you mean `quit`?"),
        (EDITION, "[criteria]\nstyle.manual = true", "`style` has no points"),
        (EDITION, "[criteria.quit]\nrequires = 'cats'", "did you mean `cat`?"),
        (EDITION, "[design]\nloops = [{ class = 'A' }]", "`loops` has no points"),
        (EDITION, "[design]\nquit = [{ class = 'A' }]", "already judged another way"),
        (EDITION, "[design]\ndesign-cat = []", "has no checks"),
        (EDITION, "[flags]\n'c++' = ['-O2']", "the choices are java, cpp, rust"),
        (EDITION, "[limits]\ncpu_second = 1", "did you mean `cpu_seconds`?"),
        (EDITION, "[compare]", "a spec with a solution of its own"),
        (EDITION, "[[scenario]]\nid = 'mine'\nimput = []", "did you mean `input`?"),
        (EDITION, "[[scenario]]\nid = '../up'", "cannot be an id"),
        (EDITION, "[scenario]", "as in [[scenario]]"),
        (EDITION, "[[scenario]]", "the key `id` is missing"),
        (EDITION, "reference = { solution = 'x' }", "has its own reference"),
        ("", "extends = 'room_maze'", "did you mean `room-maze`?"),
        ("", "extends = '.'", "in a circle"),
        ("", "solution = 'x'", "it belongs under [reference]"),
        (OWN, "title = 'x'", "at the top of the file"),
        (OWN, "[rules]\nsize = 4", "has no rules"),
        (OWN, "[compare]\ntolerance = -1", "0 or more"),
        (OWN, "[compare]\nonly = [\"\\d\"]", "use 'single quotes'"),
        (OWN, "[compare]\nonly = ['a',\n'(b']", "not a regular expression: unclosed group"),
        (OWN, "[[scenario]]\nid = 'wording'", "choose another id"),
        (OWN, "[[scenario]]\nid = 'score'\npoints = 1", "a column of grades.csv"),
        (&scenario, "[[scenario]]\nid = 'A'", "already a scenario"),
        (&scenario, "points = '5'", "a number, with no quotes"),
        (&scenario, "input = [\n2.50]", "text in quotes"),
        (&scenario, "tolerance = 0.1", "it belongs under [compare]"),
        (&scenario, "compare.ignorecase = true", "did you mean `ignore_case`?"),
        (&scenario, "files = ['gone.txt']", "no file `gone.txt` beside the spec"),
        (&scenario, "files = { data.txt = '1' }", "each name in quotes"),
        (&scenario, "files = { '../data.txt' = '1' }", "inside the folder"),
        (&scenario, "files = { 'a' = { path = '/a.txt' } }", "inside the folder"),
        (&scenario, "output_files = ['C:\\out.txt']", "inside the folder"),
    ];
    for (start, rest, cause) in mistakes {
        let source = format!("{start}{rest}\n");
        let Err(error) = load(folder_with(&[("spec.toml", &source)]).path()) else {
            panic!("accepted:\n{source}")
        };
        let (message, place) = (error.to_string(), format!("/spec.toml:{}:", source.lines().count()));
        assert!(
            is_bad_input(&error) && message.contains(cause) && message.contains(&place),
            "{source}\n{message}"
        );
    }
}

#[test]
fn a_folder_with_no_spec_or_a_spec_with_no_reference_says_what_it_lacks() {
    let error = |name| load(folder_with(&[(name, "title = 'x'")]).path()).err().unwrap().to_string();
    assert!(error("spec.toml.txt").contains("if `spec.toml.txt` is the spec, rename it"));
    assert!(error("spec.toml").contains("under [reference], or `extends"));
}

#[test]
fn a_file_that_is_no_spec_is_called_so() {
    let folder = folder_with(&[("Main.java", "class Main {}"), ("huge.toml", &"#".repeat(5 << 20))]);
    for name in ["Main.java", "huge.toml"] {
        assert!(load(&folder.path().join(name)).err().unwrap().to_string().contains("is not a spec"));
    }
}

#[test]
fn a_spec_reads_the_same_however_it_was_saved() {
    let source = format!("title = 'Caf\u{e9} cr\u{e8}me'\n{OWN}{SCENARIO}input = \"\"\"\n25\n\nq\n\"\"\"\n");
    let windows = source.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let legacy = encoding_rs::WINDOWS_1252.encode(&windows).0.into_owned();
    for saved in
        [format!("\u{feff}{source}").into_bytes(), source.replace('\n', "\r").into_bytes(), utf16, legacy]
    {
        let spec = load(written_out(&Files::from([("spec.toml".to_owned(), saved)])).path()).unwrap();
        assert_eq!(spec.title, "Caf\u{e9} cr\u{e8}me");
        assert_eq!(spec.scenarios[0].input, ["25", "", "q"]);
    }
}

#[test]
fn an_edition_adds_to_what_it_inherits() {
    let parent = format!("{EDITION}drop = ['quit', 'edges']\n[[scenario]]\nid = 'mine'\ninput = ['d']");
    let child = "extends = '../parent'\ndrop = ['start', 'into-the-corner']\n[points]\nedges = 9\n\
        [[scenario]]\nid = 'staircase'\ninput = ['r']\n[[design.design-classes]]\nclass = 'Cell'";
    let folder = folder_with(&[("parent/spec.toml", &parent), ("child/spec.toml", child)]);
    let spec = load(&folder.path().join("child")).unwrap();
    let ids: Vec<&str> = spec.scenarios.iter().map(|scenario| scenario.id.as_str()).collect();
    assert_eq!(ids, ["there-and-back", "staircase", "mine"]);
    assert_eq!(spec.scenarios[1].input, ["r"]);
    assert!(points(&spec).iter().all(|(id, _)| !["quit", "start"].contains(id)));
    assert!(points(&spec).contains(&("edges", 9.0)));
    assert_eq!(spec.design["design-classes"].len(), 1);
}

#[test]
fn the_fingerprint_follows_what_is_judged_and_not_what_it_is_worth() {
    let fingerprint = |rest: &str| spec(&format!("{EDITION}{rest}")).fingerprint();
    let plain = Spec::load("room-maze").unwrap().fingerprint();
    let manual = "[points]\nstyle = 5\n[criteria.style]\nmanual = true";
    for same in ["", "title = 'x'", "drop = ['quit']", "points.quit = 1", "criteria.quit.about = 'x'", manual]
    {
        assert_eq!(fingerprint(same), plain, "{same}");
    }
    for other in [
        "seed = 2",
        "rules.walls = 7",
        "limits.cpu_seconds = 9",
        "flags.cpp = ['-O2']",
        "drop = ['staircase']",
        SCENARIO,
    ] {
        assert_ne!(fingerprint(other), plain, "{other}");
    }
    let own = |rest: &str| spec(&format!("{OWN}{SCENARIO}{rest}")).fingerprint();
    assert_eq!(own("points = 1"), own("points = 2\nabout = 'x'"));
    assert_ne!(own("files = { a = '1' }"), own("files = { a = '2' }"));
    assert_ne!(own(""), own("[points]\nwording = 1"));
}

#[test]
fn a_spec_as_a_folder_is_whole_for_a_grader_and_holds_no_secret_for_a_student() {
    let source = format!(
        "{OWN}{SCENARIO}points = 1\n[[scenario]]\nid = 'b'\nhidden = true\nabout = 'SECRET'\ninput = ['SECRET']\n\
         files = ['in.txt']\n[points]\nb = 2\n[criteria.b]\nextra = true"
    );
    let original = folder_with(&[
        ("spec.toml", &source),
        ("in.txt", "SECRET\n"),
        ("solution/main.cpp", "// SECRET"),
        ("fixtures/submissions/copy/main.cpp", "// SECRET"),
        ("starters/cpp/main.cpp", "// <<= title =>>"),
        ("transcripts/a.txt", "= transcript 1\n= seed 1\n= start\n| Hello\n= exit 0\n"),
        (
            "transcripts/b.txt",
            "= transcript 1\n= seed 1\n= given in.txt\n| SECRET\n= start\n> SECRET\n= waiting\n",
        ),
    ]);
    let spec = load(original.path()).unwrap();
    assert!(!spec.handout().unwrap().contains("SECRET"));

    let whole = written_out(&spec.as_folder(Audience::Grader).unwrap());
    let copy = load(whole.path()).unwrap();
    copy.check_recorded().unwrap();
    assert_eq!(
        (copy.fingerprint(), &copy.name, points(&copy)),
        (spec.fingerprint(), &spec.name, points(&spec))
    );
    assert_eq!(copy.starter("cpp").unwrap(), spec.starter("cpp").unwrap());

    let bundle = spec.as_folder(Audience::Student).unwrap();
    assert!(bundle.values().all(|content| !String::from_utf8_lossy(content).contains("SECRET")));
    let bundle = written_out(&bundle);
    let student = load(bundle.path()).unwrap();
    student.check_recorded().unwrap();
    assert_eq!(points(&student), [("a", 1.0)]);
    assert_ne!(student.seed, spec.seed);
}

#[test]
fn a_new_spec_shows_every_setting_and_changes_none() {
    let uncommented = |source: &str| {
        let setting = regex::Regex::new(r"(?m)^#([\w\[])").unwrap();
        spec(&setting.replace_all(source, "$1"))
    };
    for name in built_in_names() {
        let built_in = Spec::load(name).unwrap();
        let source = built_in.scaffold(name).unwrap();
        let (untouched, whole) = (spec(&source), uncommented(&source));
        assert_eq!(points(&untouched), points(&built_in));
        assert_eq!(untouched.table["rules"], built_in.table["rules"]);
        for key in ["rules", "design"] {
            assert_eq!(whole.document().table[key], built_in.table[key], "{name}");
        }
        assert_eq!(whole.max(), built_in.max() + 5.0);
        let bundle = written_out(&untouched.as_folder(Audience::Student).unwrap());
        assert_eq!(load(bundle.path()).unwrap().handout().unwrap(), built_in.handout().unwrap());
    }
    let source = scaffold::for_solution("A \"title\"", "solution").unwrap();
    assert_eq!(spec(&source).title, "A \"title\"");
    assert_eq!(uncommented(&source).max(), 20.0);
}

#[test]
fn the_reference_page_lists_every_key() {
    let page = include_str!("../../docs/spec-reference.md");
    let tables = [
        keys_of::<Written>(),
        keys_of::<WrittenScenario>(),
        keys_of::<solution::Reference>(),
        keys_of::<Settings>(),
        keys_of::<rubric::Details>(),
    ];
    for keys in tables {
        assert!(!keys.is_empty());
        for key in keys {
            let row = regex::Regex::new(&format!(r"(?m)^\| `\[*{key}[`\].]")).unwrap();
            assert!(row.is_match(page), "docs/spec-reference.md has no row for `{key}`");
        }
    }
}

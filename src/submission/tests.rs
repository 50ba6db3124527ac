use super::limits::{DEEPEST_ARCHIVE, DEEPEST_FOLDER, LARGEST_DATA_FILE, MOST_FILES, MOST_UNPACKED};
use super::*;
use proptest::prelude::*;
use std::io::{Cursor, Write};

const JAVA: &[u8] = b"public class MouseRace {\n  public static void main(String[] args) {}\n}\n";

fn mended(files: &[(&str, &[u8])]) -> Submission {
    Submission::from_files(files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect())
}

fn names(submission: &Submission) -> Vec<&str> {
    submission.files.keys().map(String::as_str).collect()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// One tar header, written raw so that it can say what no honest tool would.
fn tar_entry(kind: tar::EntryType, name: &str, link: &str, size: u64, content: &[u8]) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..link.len()].copy_from_slice(link.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    let mut entry = [header.as_bytes(), content].concat();
    entry.resize(entry.len().next_multiple_of(512), 0);
    entry
}

fn tar_file(name: &str, content: &[u8]) -> Vec<u8> {
    tar_entry(tar::EntryType::Regular, name, "", content.len() as u64, content)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_refused(submission: &Submission, why: &str) {
    let refusal = submission.refusal.as_deref().unwrap_or_default();
    assert!(refusal.contains(why) && submission.files.is_empty(), "{submission:?}");
}

#[test]
fn clutter_goes_and_look_alikes_stay() {
    let submission = mended(&[
        ("Lab 9/maze.cpp", b"int main() {}"),
        ("Lab 9/.svn/text-base/maze.cpp", b"old"),
        ("Lab 9/.vs/x.ipch", b""),
        ("Lab 9/x64/Debug/maze.obj", b""),
        ("Lab 9/x64/Debug/maze.txt", b"1"),
        ("Lab 9/maze.hpp.gch", b""),
        ("Lab 9/game", b"\x7fELF"),
        ("Lab 9/game.dSYM/Contents/Info.plist", b""),
        ("build/CMakeFiles/3.2/CMakeCXXCompilerId.cpp", b"int main() {}"),
        ("src/bin/game.rs", b""),
        ("target/debug/build/out.rs", b""),
        ("target/Target.java", b""),
    ]);
    assert_eq!(
        names(&submission),
        ["Lab 9/maze.cpp", "Lab 9/x64/Debug/maze.txt", "src/bin/game.rs", "target/Target.java"]
    );
    assert_eq!(submission.notes, [""; 0]);
}

#[test]
fn archives_within_archives_lose_their_wrappers() {
    let inner = gzip(&tar_file("./hw/src/hw1/MouseRace.java", JAVA));
    let outer = zip(&[("final\\work.tgz", &inner), ("__MACOSX/final/._work.tgz", b"x")]);
    let submission = mended(&[("hw.zip", &outer), ("maze.txt", b"1")]);
    assert_eq!(names(&submission), ["maze.txt", "src/hw1/MouseRace.java"]);
    assert_eq!(submission.notes, ["Unpacked hw.zip.", "Unpacked final/work.tgz."]);
}

#[test]
fn the_usual_archives_are_unpacked_under_the_same_limits() {
    let samples: [(&str, &[u8]); 6] = [
        ("hw.7z", include_bytes!("samples/work.7z")),
        ("hw.tar.xz", include_bytes!("samples/work.tar.xz")),
        ("hw.tar.bz2", include_bytes!("samples/work.tar.bz2")),
        ("deflate64.zip", include_bytes!("samples/deflate64.zip")),
        ("bzip2.zip", include_bytes!("samples/bzip2.zip")),
        ("lzma.zip", include_bytes!("samples/lzma.zip")),
    ];
    for (name, packed) in samples {
        let submission = mended(&[(name, packed)]);
        assert!(submission.files["MouseRace.java"].ends_with(b"main(String[] args) {}\n}\n"), "{name}");
        assert!(mended(&[(name, &packed[..packed.len() / 2])]).files.is_empty(), "{name}");
    }
    let locked = mended(&[("hw.7z", include_bytes!("samples/locked.7z"))]);
    assert!(locked.files.is_empty() && format!("{locked:?}").contains("password"), "{locked:?}");
    assert_refused(&mended(&[("hw.tar.bz2", include_bytes!("samples/huge.tar.bz2"))]), "512 MB");
}

#[test]
fn a_zip_may_hold_as_many_files_as_a_folder() {
    let names: Vec<String> = (0..=MOST_FILES).map(|number| format!("{number}.txt")).collect();
    let files: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    assert_eq!(mended(&[("hw.zip", &zip(&files[1..]))]).files.len(), MOST_FILES);
    assert_refused(&mended(&[("hw.zip", &zip(&files))]), "files");
}

#[test]
fn a_panic_in_reading_is_an_error_of_that_submission_alone() {
    let parts = std::iter::from_fn(|| panic!("a bug in a reader of archives"));
    assert!(
        Submission::gather(parts, false).is_err_and(|error| error.to_string().contains("a bug of its own"))
    );
}

#[test]
fn an_archive_is_known_by_its_content() {
    let packed = zip(&[("MouseRace.java", JAVA)]);
    for name in ["hw", "hw.tar.gz", "MouseRace.java", "hw.jar", "hw.zip.txt"] {
        assert_eq!(names(&mended(&[(name, &packed)])), ["MouseRace.java"], "{name}");
    }
}

#[test]
fn two_projects_in_two_archives_stay_apart() {
    let part = zip(&[("maze.cpp", b"a"), ("main.cpp", b"b")]);
    let submission = mended(&[("Game.zip", &part), ("Test.zip", &part)]);
    assert_eq!(names(&submission), ["Game/main.cpp", "Game/maze.cpp", "Test/main.cpp", "Test/maze.cpp"]);
}

#[test]
fn backups_and_earlier_uploads_stay_packed() {
    let (old, new) = (zip(&[("MouseRace.java", b"old")]), zip(&[("MouseRace.java", JAVA)]));
    let beside = mended(&[("MouseRace.java", JAVA), ("backup.zip", &old)]);
    let uploaded_twice = mended(&[("hw-1.zip", &old), ("hw-2.zip", &new)]);
    for submission in [beside, uploaded_twice] {
        assert_eq!(Vec::from_iter(submission.files.values()), [JAVA]);
        assert!(submission.notes.iter().any(|note| note.contains("packed: sources of the same names")));
    }
}

#[test]
fn an_archive_beside_a_stub_is_the_work() {
    let submission =
        mended(&[("MouseRace.java", b"// zip"), ("final.zip", &zip(&[("MouseRace.java", JAVA)]))]);
    assert_eq!(names(&submission), ["MouseRace.java", "final/MouseRace.java"]);
}

#[test]
fn sources_are_decoded_and_data_is_not() {
    let utf16: Vec<u8> = "\u{feff}// é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let submission = mended(&[("a.cpp", &utf16), ("b.java", b"// caf\xe9\r\n"), ("maze.txt", b"1\r\n")]);
    assert_eq!(
        Vec::from_iter(submission.files.values()),
        ["// é\n".as_bytes(), "// café\n".as_bytes(), b"1\r\n"]
    );
    assert_eq!(submission.notes, ["Read a.cpp as UTF-16LE.", "Read b.java as windows-1252."]);
}

#[test]
fn names_are_given_back() {
    for name in [
        "MouseRace.java.txt",
        "MouseRace.txt",
        "MouseRace",
        "MouseRace-1.java",
        "MouseRace (2).java",
        "MouseRace(1)-3.java.TXT",
        "MouseRace-0b9c3c1e-52aa-4d0e-9c57-123456789012.java",
    ] {
        let submission = mended(&[(name, JAVA)]);
        assert_eq!(names(&submission), ["MouseRace.java"], "{name}");
        assert!(submission.notes[0].starts_with(&format!("Read {name} as ")));
    }
    let main = b"#include \"maze.h\"\nauto file = \"level.txt\";";
    let submission =
        mended(&[("game.cpp", main), ("maze-1.h", b"old"), ("maze-2.h", b"new"), ("level-1.txt", b"")]);
    assert_eq!(names(&submission), ["game.cpp", "level.txt", "maze.h"]);
    assert_eq!(submission.files["maze.h"], b"new");
}

#[test]
fn a_number_that_the_student_chose_stays() {
    let files: [(&str, &[u8]); 5] = [
        ("lab-1.cpp", b"// lab\n#include \"maze-2.h\"\nint main() { test(); }"),
        ("lab-2.cpp", b"void play() {}\nint rooms = 25;"),
        ("maze-1.txt", b"1 1 1 1"),
        ("maze-2.h", b"class Maze;"),
        ("maze-2.txt", b"1 1 1 1"),
    ];
    let parts = files.map(|(name, bytes)| (name.to_owned(), Content::InMemory(bytes)));
    assert_eq!(names(&Submission::gather(parts, true).unwrap()), files.map(|(name, _)| name));
}

#[test]
fn what_cannot_be_read_is_named() {
    let submission =
        mended(&[("hw.pdf", b""), ("hw.rar", b""), ("hw.zip", b"PK\x03\x04 cut short"), ("M.class", b"")]);
    let found = submission.passed_over.join(", ");
    for named in ["hw.pdf", "M.class", "hw.rar (only zip", "hw.zip (it is damaged"] {
        assert!(found.contains(named), "{found}");
    }
}

#[test]
fn entries_that_lead_outside_are_left_out() {
    let link = |name, target| tar_entry(tar::EntryType::Symlink, name, target, 0, b"");
    let tar = [
        tar_file("real/MouseRace.java", JAVA),
        tar_file("../Up.java", b""),
        tar_file("/Rooted.java", b""),
        tar_file("real/../../Up.java", b""),
        link("Inside.java", "real/MouseRace.java"),
        link("Absolute.java", "/real/MouseRace.java"),
        link("Relative.java", "../real/MouseRace.java"),
        tar_entry(tar::EntryType::Link, "Hard.java", "../real/MouseRace.java", 0, b""),
        tar_entry(tar::EntryType::Fifo, "Pipe.java", "", 0, b""),
    ];
    let submission = mended(&[("hw.tar", &tar.concat())]);
    assert_eq!(names(&submission), ["Inside.java", "real/MouseRace.java"]);
    assert_eq!(submission.notes.iter().filter(|note| note.starts_with("Left out")).count(), 7);
}

#[cfg(unix)]
#[test]
fn links_on_disk_never_lead_outside() {
    let class = tempfile::tempdir().unwrap();
    let files = [("s01/real/A.java", "mine"), ("s02/B.java", "theirs")];
    crate::common::files::write_all(
        &files.map(|(name, text)| (name.into(), text.into())).into(),
        class.path(),
    )
    .unwrap();
    let own = class.path().join("s01");
    for (name, target) in [
        ("Inside.java", "real/A.java"),
        ("B.java", "../s02/B.java"),
        ("other", "../s02"),
        ("loop", "loop"),
        ("self", "."),
    ] {
        std::os::unix::fs::symlink(target, own.join(name)).unwrap();
    }
    let _socket = std::os::unix::net::UnixListener::bind(own.join("S.java")).unwrap();
    let submission = Submission::read(&own).unwrap();
    assert_eq!(names(&submission), ["Inside.java", "real/A.java"]);
    assert_eq!(submission.notes.len(), 4, "{:?}", submission.notes);
}

#[test]
fn each_limit_refuses_and_says_so() {
    let many: Files = (0..=MOST_FILES).map(|number| (format!("{number}.txt"), Vec::new())).collect();
    assert_refused(&Submission::from_files(many), "2000 files");
    assert_refused(
        &mended(&[(&format!("{}A.java", "a/".repeat(DEEPEST_FOLDER + 1)), JAVA)]),
        "folders are nested",
    );
    let nested = |depth| {
        (0..depth).fold(("A.java", JAVA.to_vec()), |(name, bytes), _| ("a.zip", zip(&[(name, &bytes)])))
    };
    assert_eq!(names(&mended(&[("a.zip", &nested(DEEPEST_ARCHIVE).1)])), ["A.java"]);
    assert_refused(&mended(&[("a.zip", &nested(DEEPEST_ARCHIVE + 1).1)]), "archives are nested");
    // Only the header is there, so this passes only if the refusal comes before any unpacking.
    let bomb = gzip(&tar_entry(tar::EntryType::Regular, "zeros", "", MOST_UNPACKED + 1, b""));
    assert_refused(&mended(&[("a.tgz", &bomb)]), "512 MB");
    assert_refused(&mended(&[("A.java", &vec![b' '; 5 << 20])]), "4 MB for a source");
}

#[test]
fn a_zip_that_lies_about_a_size_is_not_unpacked() {
    let mut packed = zip(&[("A.java", &vec![b' '; 100_000])]);
    let directory = packed.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    packed[directory + 24..directory + 28].copy_from_slice(&10u32.to_le_bytes());
    assert_eq!(names(&mended(&[("a.zip", &packed)])), [""; 0]);
}

#[test]
fn a_tar_with_an_endless_name_is_not_read() {
    let name = tar_entry(tar::EntryType::GNULongName, "x", "", 1 << 32, &vec![b'a'; 2 << 20]);
    let submission = mended(&[("a.tgz", &gzip(&name))]);
    assert!(submission.notes[0].contains("a header is too long"), "{:?}", submission.notes);
}

#[test]
fn a_large_data_file_costs_nothing() {
    let submission =
        mended(&[("MouseRace.java", JAVA), ("log.txt", &vec![b'x'; LARGEST_DATA_FILE as usize + 1])]);
    assert_eq!(names(&submission), ["MouseRace.java"]);
    assert!(submission.notes[0].starts_with("Left out log.txt"));
}

#[test]
fn a_build_folder_costs_nothing_and_needs_no_note() {
    let mut files: Files =
        (0..=MOST_FILES).map(|number| (format!("bin/{number}.class"), Vec::new())).collect();
    files.insert("main".to_owned(), vec![0; 2 * LARGEST_DATA_FILE as usize]);
    files.insert("MouseRace.java".to_owned(), JAVA.to_vec());
    let submission = Submission::from_files(files);
    assert_eq!((names(&submission), submission.notes.len()), (vec!["MouseRace.java"], 0));
}

#[test]
fn ids_follow_the_contract() {
    let ids = ["s01.java", "s01.tar.gz", "s.01.zip", "s01", ".s01"].map(without_extension);
    assert_eq!(ids, ["s01", "s01", "s.01", "s01", ".s01"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_the_names_the_files_can_be_written_in_one_folder(
        paths in proptest::collection::btree_set(r"((\.\.|\.|a|a\.java|a-1\.java|a\.java\.txt|C:|\x1b|)[/\\]){0,3}(a|a\.java|a-1\.java|a\.java\.txt|\.\.)", 1..6),
    ) {
        let files: Vec<(&str, &[u8])> = paths.iter().map(|path| (path.as_str(), JAVA)).collect();
        let submission = mended(&[("a.zip", &zip(&files)), ("a", JAVA)]);
        for name in names(&submission) {
            prop_assert!(name.split('/').all(|part| !matches!(part, "" | "." | "..")), "{name}");
            prop_assert!(!name.contains([':', '\\', '\x1b']), "{name}");
        }
        crate::common::files::write_all(&submission.files, tempfile::tempdir().unwrap().path()).unwrap();
    }

    #[test]
    fn a_damaged_archive_is_never_the_graders_fault(place: prop::sample::Index, byte: u8, as_tar: bool) {
        let mut packed = if as_tar { gzip(&tar_file("A.java", JAVA)) } else { zip(&[("A.java", JAVA)]) };
        *place.get_mut(&mut packed) = byte;
        prop_assert!(Submission::gather([("a.zip".to_owned(), Content::InMemory(&packed))], false).is_ok());
    }
}

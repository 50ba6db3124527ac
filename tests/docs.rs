//! The commands in the README and the docs.
//!
//! A `console` block is run, each page in a folder of its own, and the lines under a command must
//! appear in its output, in order, with `...` for anything. A block marked `file=PATH` is written
//! there first. In other blocks, a `mazegrade` command's subcommand and flags must exist.

use crate::support::{mazegrade, repository};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

struct Block {
    /// What follows the opening fence.
    info: String,
    lines: Vec<String>,
}

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = docs.filter(|path| path.extension().is_some_and(|end| end == "md")).collect();
    pages.sort();
    pages.push(repository("README.md"));
    pages
}

fn blocks(page: &Path) -> Vec<Block> {
    let text = std::fs::read_to_string(page).unwrap();
    let mut lines = text.lines();
    let mut blocks = Vec::new();
    while let Some(line) = lines.next() {
        if let Some((indent, info)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) {
            let inside = lines.by_ref().take_while(|line| line.trim() != "```");
            let lines = inside.map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned()).collect();
            blocks.push(Block { info: info.to_owned(), lines });
        }
    }
    blocks
}

/// Splits as a shell does, up to a comment, a pipe or a redirection.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for letter in command.chars() {
        match (letter, quote) {
            ('"' | '\'', None) => quote = Some(letter),
            (_, Some(open)) if letter == open => quote = None,
            ('#' | '|' | '>' | '<' | '&' | ';', None) => break,
            (' ', None) => words.push(String::new()),
            _ => words.last_mut().unwrap().push(letter),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn run_page(page: &Path) {
    let root = TempDir::new().unwrap();
    let mut folder = root.path().to_owned();
    for Block { info, lines } in blocks(page) {
        if let Some((_, name)) = info.split_once("file=") {
            let path = folder.join(name.trim());
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, lines.join("\n") + "\n").unwrap();
        } else if info == "console" {
            for shown in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
                let context = format!("{}: {}", page.display(), shown[0]);
                match &words(&shown[0])[..] {
                    [prompt, cd, name] if prompt == "$" && cd == "cd" => folder.push(name),
                    [prompt, name, arguments @ ..] if prompt == "$" && name == "mazegrade" => {
                        run_command(&folder, arguments, &shown[1..], &context);
                    }
                    _ => panic!("{context}: a console block may only run `mazegrade` and `cd`"),
                }
            }
        }
    }
}

fn run_command(folder: &Path, arguments: &[String], shown: &[String], context: &str) {
    let output = mazegrade().args(arguments).current_dir(folder).output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let is_refusal = shown.first().is_some_and(|line| line.starts_with("error:"));
    let allowed = if is_refusal { 2..=2 } else { 0..=1 };
    assert!(output.status.code().is_some_and(|code| allowed.contains(&code)), "{context}\n{stdout}{stderr}");
    // The two streams mix on a terminal, so each keeps its own order.
    let mut streams = [stdout.lines(), stderr.lines()];
    for wanted in shown.iter().map(|line| line.trim()).filter(|line| !["", "..."].contains(line)) {
        let pattern = wanted.split("...").map(regex::escape).collect::<Vec<_>>().join(".*");
        let pattern = regex::Regex::new(&format!("^{pattern}$")).unwrap();
        let found = streams.iter_mut().any(|stream| {
            let place = stream.clone().position(|line| pattern.is_match(line.trim()));
            place.is_some_and(|place| stream.nth(place).is_some())
        });
        assert!(found, "{context}\ndoes not print: {wanted}\n{stdout}{stderr}");
    }
}

#[test]
fn the_console_blocks_run_and_print_what_they_show() {
    // Every page is tried, so that one run names all that are out of date.
    let stale: Vec<_> =
        pages().into_iter().filter(|page| std::panic::catch_unwind(|| run_page(page)).is_err()).collect();
    assert!(stale.is_empty(), "{stale:?}");
}

#[test]
fn links_lead_to_pages_and_headings() {
    let link = regex::Regex::new(r"\]\(([^:)#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    for page in pages() {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.parent().unwrap().join(&found[1]) };
            // It may be a picture.
            let bytes = std::fs::read(target).unwrap_or_else(|_| panic!("{}: {}", page.display(), &found[0]));
            let text = String::from_utf8_lossy(&bytes);
            let mut anchors = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            let is_there = found.get(2).is_none_or(|wanted| anchors.any(|anchor| anchor == wanted.as_str()));
            assert!(is_there, "{}: {}", page.display(), &found[0]);
        }
    }
}

#[test]
fn the_other_commands_have_real_subcommands_and_flags() {
    for page in pages() {
        let lines =
            blocks(&page).into_iter().filter(|block| block.info == "sh").flat_map(|block| block.lines);
        for line in lines.filter(|line| line.starts_with("mazegrade ")) {
            let words = words(&line);
            let depth = if words[1] == "export" { 3 } else { 2 };
            let help = mazegrade().args(words.iter().take(depth).skip(1)).arg("--help").output().unwrap();
            assert!(help.status.success(), "{}: {line}", page.display());
            let help = String::from_utf8(help.stdout).unwrap();
            for flag in words.iter().filter(|word| word.starts_with("--")) {
                let name = flag.split('=').next().unwrap();
                assert!(help.split([' ', ',', '\n']).any(|word| word == name), "{}: {line}", page.display());
            }
        }
    }
}

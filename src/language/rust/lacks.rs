//! Tells a failure that comes of what this machine lacks from one that would happen on the student's too.

use super::manifest::{self, Manifest};
use super::modules::Scans;
use super::scan::{Kind, Scan};
use crate::common::files::Files;
use crate::common::paths;
use crate::language::native::{DRIVER, Refusal};
use crate::language::source;
use crate::process::ON_WINDOWS;
use regex::Regex;
use std::sync::LazyLock;

pub const RAND_STAND_IN: &str = include_str!("support/rand.rs");

pub enum Lack {
    /// What this version of Rust does not have yet, and the version that the manifest asks for.
    Newer { what: String, wanted: Option<String> },
    /// A crate that the source uses, in a submission that came without its manifest.
    Crate(String),
    /// The standard library's part for another system.
    System(&'static str),
}

/// What a build's first error may come of. `root` is the file with `main`.
pub fn behind(error: &str, files: &Files, root: &str) -> Option<Lack> {
    static NEWER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\Aerror\[E0658\]: (.*)|(feature `edition\d+` is required|supported edition values are)")
            .unwrap()
    });
    if error.contains(&format!("--> {DRIVER}")) {
        return None;
    }
    let manifest = manifest::nearest(files, root).and_then(|path| Manifest::read(path, &files[path]));
    if let Some(found) = NEWER.captures(error) {
        let what = found.get(1).map_or("its edition is unknown", |what| what.as_str()).to_owned();
        let wanted = manifest.as_ref().and_then(Manifest::rust_version).map(str::to_owned);
        return Some(Lack::Newer { what, wanted });
    }
    let (module, system) = if ON_WINDOWS { ("unix", "Linux or macOS") } else { ("windows", "Windows") };
    if error.contains(&format!("`{module}` in `os`")) {
        return Some(Lack::System(system));
    }
    absent_crate(error, files).filter(|_| manifest.as_ref().is_none_or(Manifest::is_made_up)).map(Lack::Crate)
}

/// The start of a path that is no file of the student's, and no slip for a name in their code.
fn absent_crate(error: &str, files: &Files) -> Option<String> {
    static UNRESOLVED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"\Aerror\[E0432\]: unresolved imports? `([a-z]\w*)`",
            r"|\Aerror\[E0463\]: can't find crate for `(\w+)`",
            r"|\Aerror\[E0433\]: .*(?:module or (?:unlinked )?crate|missing crate) `([a-z]\w*)`",
        ))
        .unwrap()
    });
    let name = UNRESOLVED.captures(error)?.iter().skip(1).flatten().next()?.as_str();
    let own = files
        .keys()
        .flat_map(|path| [paths::plain_stem(path), paths::name_of(paths::folder_of(path)).to_owned()]);
    let mut known = own.chain(["std", "crate", "self", "super"].map(str::to_owned));
    let is_slip = known.any(|known| known == name || source::is_slip(name, &known));
    let has_advice = ["a similar path exists", "consider importing", "similar name"]
        .iter()
        .any(|sign| error.contains(sign));
    (!is_slip && !has_advice).then(|| name.to_owned())
}

/// Whether Cargo stopped before it compiled anything, for want of the network.
pub fn is_for_want_of_a_crate(refusal: &Refusal) -> bool {
    let text = refusal.text();
    let signs = ["offline", "failed to download", "failed to select a version"];
    signs.iter().any(|sign| text.contains(sign))
        && !text.contains("could not compile")
        && !text.contains("custom build command")
}

/// Whether the student's own version of `rand` may have built what this error refuses. Nobody here knows all
/// of that crate's names, so any name that is missing may be one, unless it is a slip for another.
pub fn may_come_of_rand(error: &str, scans: &Scans) -> bool {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\Aerror\[(?<code>E\d+)\]: [^`\n]*`?(?<name>\w*)").unwrap());
    static OFFERED: LazyLock<Scan> = LazyLock::new(|| Scan::of(RAND_STAND_IN.as_bytes()));
    let Some(heading) = HEADING.captures(error) else { return false };
    let name = &heading["name"];
    let is_of_rand = |word: &str| {
        let mut types = OFFERED.items.iter().filter(|item| matches!(item.kind, Kind::Type | Kind::Trait));
        word == "rand" || types.any(|item| item.name == word)
    };
    let is_offered = |word: &str| OFFERED.code.contains(&format!("fn {word}")) || is_of_rand(word);
    let is_slip = error.contains("similar name")
        && source::words(error).any(|word| source::is_slip(name, word) && !is_offered(word));
    let imports = |part: &str| {
        scans.values().any(|scan| {
            let uses = scan.items.iter().filter(|item| item.kind == Kind::Use);
            uses.map(|item| &scan.code[item.span.clone()])
                .any(|path| path.contains("rand::") && path.contains(part))
        })
    };
    let is_named = |text: &str| source::words(text).any(is_of_rand);
    let first_line = error.lines().next().unwrap_or_default();
    let is_generic = first_line.contains("type parameter")
        || first_line.contains("impl ")
        || first_line.contains("reference `&mut ");
    match &heading["code"] {
        // Borrowing, moving and assigning go by the same rules with any crate.
        "E0381" | "E0382" | "E0384" | "E0499" | "E0502" | "E0505" | "E0506" | "E0596" | "E0597" => false,
        _ if is_named(first_line) => true,
        // A name that is not in scope.
        "E0405" | "E0412" | "E0425" | "E0433" => !is_slip && (imports("*") || error.contains("rand::")),
        // A method that no trait in scope has. Only the traits of `seq` give one to a type that is not rand's own.
        "E0599" => !is_slip && (imports("*") || imports("seq") || imports("prelude") || is_generic),
        // A type that the real crate's signatures may let the compiler infer.
        "E0282" | "E0283" | "E0284" => true,
        _ => is_named(error),
    }
}

impl Lack {
    /// Says what to install. `compiler` is this machine's version.
    pub fn explain(&self, compiler: &str) -> String {
        match self {
            Self::Newer { what, wanted } => format!(
                "the program needs {}, and this machine has {compiler} ({what}). \
                 Run `rustup update`, then grade again",
                wanted
                    .as_ref()
                    .map_or("a newer Rust".to_owned(), |version| format!("Rust {version} or later")),
            ),
            Self::Crate(name) => format!(
                "the program uses the crate {name}, and came without its Cargo.toml. \
                 Add one, run `cargo fetch` there, then grade again"
            ),
            Self::System(system) => {
                format!(
                    "the program uses the standard library's part for {system}. Check it there, or grade it by hand"
                )
            }
        }
    }
}

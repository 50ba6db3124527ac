//! The ways to build a whole program, where the student's own tools may have built it otherwise than ours.

use super::{Lang, is_c_unit};
use crate::common::files::Files;
use crate::common::paths;
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone)]
pub struct Plan {
    /// What the files named `.c` are compiled as.
    pub c_files_as: Lang,
    /// For compiling each unit.
    pub flags: Vec<String>,
    /// For linking.
    pub libraries: Vec<String>,
    pub notes: Vec<String>,
}

impl Plan {
    pub fn usual(lang: Lang) -> Self {
        Self { c_files_as: lang, flags: Vec::new(), libraries: Vec::new(), notes: Vec::new() }
    }

    /// For `.c` files that do not build as `usual`.
    pub fn in_other_language(usual: Lang) -> Self {
        let other = usual.other();
        let note =
            format!("Built the .c files as {}, since they do not build as {}.", other.name(), usual.name());
        Self { notes: vec![note], ..Self::usual(other) }
    }

    pub fn language_of(&self, unit: &str) -> Lang {
        if is_c_unit(unit) { self.c_files_as } else { Lang::Cpp }
    }

    /// A change that these errors call for, if one is left. `data` holds the submission's other files.
    pub fn against(&self, errors: &str, data: &Files, says_inline: bool) -> Option<Self> {
        let is_c = self.c_files_as == Lang::C;
        let lacks = |flag: &str| !self.flags.iter().any(|own| own == flag);
        let mut plan = self.clone();
        if is_c
            && lacks("-fcommon")
            && ["multiple definition", "duplicate symbol"].iter().any(|sign| errors.contains(sign))
        {
            plan.flags.push("-fcommon".to_owned());
            plan.notes.push(
                "Let several files define the same global variable, as Visual Studio and older compilers do."
                    .to_owned(),
            );
        } else if is_c
            && says_inline
            && lacks("-fgnu89-inline")
            && errors.to_lowercase().contains("undefined")
        {
            plan.flags.push("-fgnu89-inline".to_owned());
            plan.notes.push(
                "Let an inline function be called with no other definition, as Visual Studio does."
                    .to_owned(),
            );
        } else {
            let (name, content) = data.iter().find(|(name, _)| is_build_file(name))?;
            let (mut flags, mut libraries) = flags_in(&String::from_utf8_lossy(content));
            flags.retain(|flag| lacks(flag));
            libraries.retain(|library| !self.libraries.contains(library));
            let all = [&flags[..], &libraries].concat();
            all.first()?;
            plan.flags.extend(flags);
            plan.libraries.extend(libraries);
            plan.notes.push(format!("Took {} from {name}.", all.join(" ")));
        }
        Some(plan)
    }
}

fn is_build_file(path: &str) -> bool {
    ["makefile", "gnumakefile", "cmakelists.txt"].contains(&paths::name_of(path).to_lowercase().as_str())
}

/// The macros that a build file defines and the libraries that it links. It is never run.
fn flags_in(build_file: &str) -> (Vec<String>, Vec<String>) {
    static FLAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^-(?:D[A-Za-z_]\w*(?:=[\w.+-]+)?|l\w[\w+]+)$").unwrap());
    let lines = build_file.lines().filter_map(|line| line.split('#').next());
    let words = lines.flat_map(|line| line.split([' ', '\t', '(', ')', '"']));
    // `CFLAGS=-DSIZE=5` has its first flag after the sign.
    let flags = words.map(|word| {
        if word.starts_with('-') { word } else { word.split_once('=').map_or(word, |(_, flag)| flag) }
    });
    let mut flags: Vec<String> =
        flags.filter(|flag| FLAG.is_match(flag)).take(32).map(str::to_owned).collect();
    flags.sort();
    flags.dedup();
    flags.into_iter().partition(|flag| flag.starts_with("-D"))
}

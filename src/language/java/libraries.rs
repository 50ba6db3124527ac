//! Libraries: the classes that a program takes from the jars handed in, and those that are nowhere.

use super::class_file::ClassFile;
use super::diagnostics::FirstError;
use super::source::Source;
use crate::common::files::Files;
use crate::common::paths;
use crate::language::source::words;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use zip::ZipArchive;

/// No more of the jars' classes than this are unpacked for one program.
const MOST_BYTES: u64 = 32 << 20;

pub fn is_jar(path: &str) -> bool {
    paths::extension_of(path) == "jar"
}

/// The classes in the jars that the sources name, and all that those lead to. They are built and rewritten
/// with the student's own, so that they get the same keyboard, seed and clock.
pub fn classes_for(sources: &[&Source], jars: &Files) -> Files {
    let mut archives: Vec<_> =
        jars.values().filter_map(|jar| ZipArchive::new(Cursor::new(jar)).ok()).collect();
    let own: BTreeSet<String> = sources
        .iter()
        .flat_map(|source| {
            source.top_level().map(|declared| source.qualified(&declared.name).replace('.', "/"))
        })
        .collect();
    // Each class's jar, of which the first wins.
    let mut unread: BTreeMap<String, usize> = BTreeMap::new();
    for (jar, archive) in archives.iter().enumerate().rev() {
        let classes =
            archive.file_names().flatten().filter_map(|name| Some(name.strip_suffix(".class")?.to_owned()));
        let is_foreign = |class: &String| !own.contains(class.split('$').next().unwrap_or_default());
        unread.extend(
            classes.filter(is_foreign).filter(|class| is_class_name(class)).map(|class| (class, jar)),
        );
    }
    if unread.is_empty() {
        return Files::new();
    }
    let named: BTreeSet<&str> = sources.iter().flat_map(|source| words(&source.text)).collect();
    let is_named = |class: &&String| class.split('/').all(|part| named.contains(part));
    let mut pending: Vec<String> = unread.keys().filter(is_named).cloned().collect();
    let (mut classes, mut room) = (Files::new(), MOST_BYTES);
    while let Some(class) = pending.pop() {
        let Some(jar) = unread.remove(&class) else { continue };
        let file = format!("{class}.class");
        let mut bytes = Vec::new();
        let is_read =
            archives[jar].by_name(&file).is_ok_and(|entry| entry.take(room).read_to_end(&mut bytes).is_ok());
        room -= bytes.len() as u64;
        if let Some(read) = ClassFile::read(&bytes).filter(|_| is_read) {
            pending.extend(read.texts().flat_map(classes_in_constant));
            classes.insert(file, bytes);
        }
    }
    classes
}

/// Such a name is also safe as a path.
fn is_class_name(name: &str) -> bool {
    let is_word =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
    name.split('/').all(is_word)
}

/// A constant may be a class's name, or a descriptor such as `(ILa/Key;)La/Map<La/Key;>;`.
fn classes_in_constant(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text);
    let described = text.split([';', '<']).filter_map(|part| Some(part.split_once('L')?.1));
    described.chain([&*text]).map(str::to_owned).collect()
}

/// Tells what a student's machine may have had from what is wrong on any machine.
pub struct Absence<'a> {
    pub sources: &'a [&'a Source],
    /// With their packages, as in `java.util.Scanner`.
    pub jdk_classes: &'a BTreeSet<String>,
}

impl Absence<'_> {
    /// Whether an import that does not compile is of a library, and no slip for the JDK's or the student's own.
    /// `name` is as in `Source::imports`.
    pub fn is_library_import(&self, name: &str) -> bool {
        let (package, last) = name.rsplit_once('.').unwrap_or(("", name));
        let is_near =
            |known: &str| is_same_or_slip(package, known) || known.strip_prefix("java.") == Some(package);
        let jdk_packages = self.jdk_classes.iter().filter_map(|class| Some(class.rsplit_once('.')?.0));
        let is_own = |source: &&Source| {
            (!source.package.is_empty() && is_same_or_slip(package, &source.package))
                || source
                    .types
                    .iter()
                    .any(|declared| declared.name == last || package.ends_with(&declared.name))
        };
        // An earlier JDK had it, as it had `javax.xml.bind`.
        if self.jdk_classes.contains(name) {
            return true;
        }
        // Many libraries are below `javax`, and none is below `java`.
        let top = package.split('.').next().unwrap_or_default();
        !package.is_empty()
            && (top == "javax" || !is_same_or_slip(top, "java"))
            && !jdk_packages.filter(|known| known.starts_with("java")).any(is_near)
            && !self.sources.iter().any(is_own)
    }

    /// The library that an error outside the imports misses. `left_out` are the imports that did not compile.
    pub fn library_behind(&self, error: &FirstError, left_out: &[String]) -> Option<String> {
        if let Some(package) = error.missing_package().filter(|package| package.contains('.')) {
            let is_domain =
                ["com.", "edu.", "net.", "org.", "javafx."].iter().any(|start| package.starts_with(start));
            return is_domain.then(|| package.to_owned());
        }
        let (kind, name) =
            error.missing_symbol().or(error.missing_package().map(|name| ("variable", name)))?;
        let is_member = error.text.contains("location: variable");
        if let Some(import) = left_out.iter().find(|import| import.ends_with(&format!(".{name}"))) {
            return Some(import.clone());
        }
        if is_member || self.is_slip_for_known(name) {
            return None;
        }
        let is_class = name.starts_with(char::is_uppercase);
        let is_static =
            |import: &str| import.rsplit('.').nth(1).is_some_and(|part| part.starts_with(char::is_uppercase));
        let wildcard =
            left_out.iter().find(|import| import.ends_with('*') && (is_class || is_static(import)));
        // A course's own classes are often in no package, as in `StdIn.readInt()` and `extends ConsoleProgram`.
        let is_called = |source: &&Source| source.text.contains(&format!("{name}."));
        let is_utility = kind == "variable" && is_class && self.sources.iter().any(is_called);
        let is_extended = |source: &&Source| source.text.contains(&format!("extends {name}"));
        let is_base = kind == "class" && self.sources.iter().any(is_extended);
        wildcard.cloned().or((is_utility || is_base).then(|| name.to_owned()))
    }

    /// Whether a name is, or is a slip for, a class of the JDK or something that the student declares.
    fn is_slip_for_known(&self, name: &str) -> bool {
        let usual = self
            .jdk_classes
            .iter()
            .filter(|class| class.starts_with("java.") || class.starts_with("javax.swing"));
        let own = self.sources.iter().flat_map(|source| source.declared_names());
        usual
            .filter_map(|class| class.rsplit('.').next())
            .chain(own)
            .any(|known| is_same_or_slip(name, known))
    }
}

/// The same but for letter case and, unless it is very short, one letter.
fn is_same_or_slip(written: &str, meant: &str) -> bool {
    written.len().abs_diff(meant.len()) <= 1
        && strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase())
            <= usize::from(meant.len() > 3)
}

//! Reads javac's first error.

use crate::common::text;
use crate::language::source::words;
use crate::model::program::Place;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The student's name for each file that the compiler was given.
pub type OwnNames = BTreeMap<String, String>;

pub struct FirstError {
    pub text: String,
    pub place: Option<Place>,
}

impl FirstError {
    /// With the lines that explain it, and under the student's own file name.
    pub fn read(said: &str, own_names: &OwnNames) -> Self {
        static ERROR: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(\S+\.java):(\d+)(: error: .*)").unwrap());
        static NEXT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(\S+\.java:\d+: |\d+ errors?$|Note: |error: )").unwrap());
        let mut lines = said.lines().skip_while(|line| !ERROR.is_match(line));
        let Some(heading) = lines.next().and_then(|line| ERROR.captures(line)) else {
            return Self { text: text::clip(said.trim(), 600), place: None };
        };
        let unit = heading[1].replace('\\', "/");
        let file = own_names.get(&unit).cloned().unwrap_or(unit);
        let mut text = format!("{file}:{}{}", &heading[2], text::clip(&heading[3], 300));
        for line in lines.take_while(|line| !NEXT.is_match(line)).take(12) {
            text.push('\n');
            text.push_str(&text::clip(line, 300));
        }
        Self { text, place: heading[2].parse().ok().map(|line| Place { file, line }) }
    }

    /// What follows "error:" on its first line.
    pub fn message(&self) -> &str {
        self.text
            .lines()
            .next()
            .and_then(|line| line.split_once("error: "))
            .map_or("", |(_, message)| message)
    }

    /// What follows a label such as "symbol:" in its explanation.
    fn detail(&self, label: &str) -> Option<&str> {
        self.text.lines().skip(1).find_map(|line| Some(line.trim_start().strip_prefix(label)?.trim()))
    }

    /// Whether a class, a member or a package is missing or out of reach.
    pub fn is_about_a_name(&self) -> bool {
        ["cannot find symbol", " does not exist", " is not visible"]
            .iter()
            .any(|sign| self.text.contains(sign))
    }

    /// The kind and name of what could not be found, as in `("method", "getLast")`.
    pub fn missing_symbol(&self) -> Option<(&str, &str)> {
        let mut said = words(self.detail("symbol:")?);
        Some((said.next()?, said.next()?))
    }

    /// The class in which that was sought, without its package.
    pub fn location(&self) -> Option<&str> {
        self.detail("location:")?.split('<').next()?.rsplit([' ', '.']).next()
    }

    pub fn missing_package(&self) -> Option<&str> {
        self.message().strip_prefix("package ")?.strip_suffix(" does not exist")
    }

    /// The name and the arguments' types of a call that no overload takes.
    pub fn unmatched_call(&self) -> Option<(&str, Vec<&str>)> {
        let message = self.message();
        let (name, arguments) = match message.split_once(" found for ") {
            Some((_, call)) => call.strip_suffix(')')?.split_once('(')?,
            None => (message.strip_suffix("given types;")?.split(' ').nth(1)?, self.detail("found:")?),
        };
        let mut depth = 0;
        let separates = |letter| {
            depth += i32::from(letter == '<') - i32::from(letter == '>');
            letter == ',' && depth == 0
        };
        Some((name, arguments.split(separates).filter(|argument| *argument != "no arguments").collect()))
    }

    /// The release that a library's class was compiled for, if that is too late for this compiler.
    pub fn release_of_class_file(&self) -> Option<u32> {
        const FIRST_VERSION: u32 = 44;
        let version: u32 = words(self.detail("class file has wrong version")?).next()?.parse().ok()?;
        version.checked_sub(FIRST_VERSION)
    }
}

//! The keys of `[compare]`, and their patterns.

use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use std::sync::LazyLock;

/// `[compare]`.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub by: By,
    pub ignore_whitespace: bool,
    pub ignore_case: bool,
    /// Numbers are compared as values, and may be this far apart.
    pub tolerance: Option<f64>,
    /// The same, as a share of the expected value.
    pub relative_tolerance: Option<f64>,
    pub any_order: bool,
    pub exit_status: bool,
    pub(super) ignore_lines: Vec<String>,
    pub only: Vec<String>,
    /// Lines of the solution that are answers, and that are not, whatever `record` would take them for.
    pub(super) answers: Vec<String>,
    pub(super) fixed_text: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum By {
    /// Only the answers count, in any words
    Meaning,
    /// All of the output counts, as the solution prints it
    Text,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            by: By::Text,
            relative_tolerance: None,
            any_order: false,
            exit_status: false,
            answers: Vec::new(),
            fixed_text: Vec::new(),
            ignore_whitespace: true,
            ignore_case: false,
            tolerance: None,
            ignore_lines: Vec::new(),
            only: Vec::new(),
        }
    }
}

impl Settings {
    pub(super) fn regex(&self, pattern: &str) -> Result<Regex, String> {
        let build = |pattern: &str| RegexBuilder::new(pattern).case_insensitive(self.ignore_case).build();
        let strict = build(pattern).map_err(|error| {
            let error = error.to_string();
            let why = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("this is not a regular expression: {why}")
        })?;
        if pattern.is_empty() {
            return Err("an empty pattern matches every line".to_owned());
        }
        Ok(if self.ignore_whitespace { build(&loosened(pattern)).unwrap_or(strict) } else { strict })
    }
}

/// The pattern with each space standing for any white space, which after `:`, `=` or `,` may be none.
fn loosened(pattern: &str) -> String {
    static PART: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\.|\[(?:\\.|[^\]])*\]|\{[^}]*\}|([:=,]?) +").unwrap());
    let loosen = |part: &regex::Captures| match part.get(1).map(|before| before.as_str()) {
        None => part[0].to_owned(),
        Some("") => r"(?:\s+)".to_owned(),
        Some(before) => format!(r"{before}(?:\s*)"),
    };
    PART.replace_all(pattern, loosen).into_owned()
}

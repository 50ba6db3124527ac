//! Styled lines that fit the screen. Whatever prints them drops the styles where it is no terminal.

use super::columns::{self, Extent};
use super::styles::{ACTION, DIM, NOTICE, PLAIN, paint};
use crate::common::files::Files;
use crate::common::text;
use crate::model::finding::{Loss, Witness};
use crate::model::program::Place;
use crate::report::recipe;
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// The width of columns in a file or a pipe, and of prose on a wide screen.
const USUAL_WIDTH: usize = 100;
const NARROWEST: usize = 40;
const INDENT: &str = "  ";
const LONGEST_SOURCE_LINE: usize = 160;
const LONGEST_HANG: usize = 12;

#[derive(Default)]
pub struct Page {
    /// Without a screen, sentences stay on one line each.
    screen_width: Option<usize>,
    text: String,
    has_explained_marks: bool,
}

impl Page {
    /// A page as wide as the terminal, if stdout is one.
    pub fn for_stdout() -> Self {
        let size = terminal_size::terminal_size_of(std::io::stdout());
        Self { screen_width: size.map(|(width, _)| usize::from(width.0).max(NARROWEST)), ..Self::default() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// A line that the caller has made safe and styled.
    pub fn line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    /// Leaves one empty line.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, style: Style, heading: &str) {
        self.gap();
        self.line(&paint(style.bold(), &text::safe_line(heading)));
    }

    /// A sentence after a label, which may be empty, with its further lines hanging under it.
    pub fn say(&mut self, style: Style, label: &str, sentence: &str) {
        let label = text::safe_line(label);
        let hang = if (1..LONGEST_HANG).contains(&label.width()) { label.width() + 1 } else { 0 };
        let width = self.screen_width.map_or(usize::MAX, |width| width.min(USUAL_WIDTH));
        let (mut line, mut filled) =
            (format!("{INDENT}{}", paint(style, &label)), INDENT.len() + label.width());
        for (index, word) in text::safe_line(sentence).split(' ').enumerate() {
            if index > 0 && filled + 1 + word.width() > width {
                self.line(line.trim_end());
                filled = INDENT.len() + hang;
                line = " ".repeat(filled);
            } else if index > 0 || !label.is_empty() {
                line.push(' ');
                filled += 1;
            }
            line.push_str(word);
            filled += word.width();
        }
        self.line(line.trim_end());
    }

    /// A command, on one line so that it can be copied.
    pub fn command(&mut self, label: &str, command: &str) {
        self.line(&format!("{INDENT}{label} {}", paint(ACTION, &text::safe_line(command))));
    }

    /// Text whose lines must stay as they are.
    pub fn quote(&mut self, quoted: &str) {
        text::safe(quoted).lines().for_each(|line| self.line(format!("{INDENT}{INDENT}{line}").trim_end()));
    }

    pub fn turn(&mut self, witness: &Witness, step: usize, extent: Extent) {
        let lines = columns::of(witness, step, self.screen_width.unwrap_or(USUAL_WIDTH), extent);
        lines.iter().for_each(|line| self.line(line));
    }

    /// Says once what a judge's marks mean.
    pub fn explain_marks(&mut self, witness: &Witness) {
        let has_expected = witness.steps.last().is_some_and(|step| !step.expected.is_empty());
        if witness.has_marks() && has_expected && witness.other_seed.is_none() && !self.has_explained_marks {
            let meaning = "≠ marks the mistake. Other differences are no part of it, and Expected is one correct example.";
            self.say(DIM, "", meaning);
            self.has_explained_marks = true;
        }
    }

    /// A loss's sentence, its line of source, and its hint.
    pub fn explain(&mut self, loss: &Loss, sources: &Files) {
        self.say(PLAIN, "", &loss.message);
        if let Some(place) = &loss.place {
            let code = source_line(place, sources).map(|code| format!("   {code}")).unwrap_or_default();
            self.line(&format!(
                "{INDENT}{} {}{}",
                paint(DIM, "At:"),
                text::safe_line(&place.to_string()),
                paint(DIM, &code)
            ));
        }
        if let Some(hint) = &loss.hint {
            self.say(NOTICE, "Hint:", hint);
        }
    }

    /// What to run and type to see a loss.
    pub fn recipe(&mut self, witness: &Witness) {
        let start = &witness.start;
        if let Some(code) = &start.code {
            self.say(DIM, "The code:", "");
            self.quote(code);
        }
        if !start.arguments.is_empty() {
            self.say(DIM, "Arguments:", &recipe::typed(&start.arguments));
        }
        if !start.files.is_empty() {
            let names = Vec::from_iter(start.files.keys().cloned());
            self.say(DIM, "Files:", &format!("{}   (written by the grader)", recipe::typed(&names)));
        }
        if start.code.is_none() || recipe::has_input(witness) {
            self.say(DIM, "Keys:", &format!("{}   (seed {})", recipe::keys(witness), start.seed));
        }
        if start.force_seed {
            self.say(NOTICE, "Note:", recipe::FORCED_SEED);
        }
    }
}

fn source_line(place: &Place, sources: &Files) -> Option<String> {
    let code = place.line_in(sources)?.trim().replace('\t', " ");
    Some(text::safe_line(&text::clip(&code, LONGEST_SOURCE_LINE)))
}

//! The answer key in a few lines, for the instructor to check.

use super::AnswerKey;
use crate::common::text;
use crate::engine::readers::tokens::Token;
use crate::games::scripted::meaning::fields::TokenPart;

const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 90;

impl AnswerKey {
    pub fn summary(&self) -> String {
        let [mut values, mut messages, mut fixed] = [const { Vec::new() }; 3];
        for (run, sheet) in self.sheets.iter().enumerate() {
            for index in (0..sheet.sentences.len()).filter(|&index| !self.parts[run][index].is_empty()) {
                let due = self.due(run, index..index + 1);
                let list: &mut Vec<String> = match due {
                    _ if !due.messages.is_empty() => &mut messages,
                    _ if !due.values.is_empty() => &mut values,
                    _ => &mut fixed,
                };
                let line = self.pattern(run, index);
                if !list.contains(&line) && list.len() < 100 * MOST_LINES {
                    list.push(line);
                }
            }
        }
        let sections = [
            ("Answers, in ‹›", values),
            ("Messages, which a program must tell apart in words of its own", messages),
            ("Drawings, compared cell by cell", self.pictures.example()),
            ("Fixed text, which is free, as is whatever stands at …", fixed),
        ];
        let section = |(heading, lines): (&str, Vec<String>)| {
            let shown = text::first_lines(&lines.join("\n"), MOST_LINES);
            let indented: String =
                shown.iter().map(|line| format!("  {}\n", text::clip(line, LONGEST_LINE))).collect();
            format!("{heading}:\n{indented}")
        };
        sections.into_iter().filter(|(_, lines)| !lines.is_empty()).map(section).collect()
    }

    /// A sentence with a mark in place of each value.
    fn pattern(&self, run: usize, index: usize) -> String {
        let mut answers = self.due(run, index..index + 1).values.iter().peekable();
        let mut marked: Vec<(&Token, &str)> = Vec::new();
        let sentence = &self.sheets[run].sentences[index];
        for (token, part) in sentence.tokens.iter().zip(&self.parts[run][index]) {
            let is_answer = *part != TokenPart::Fixed
                && answers.next_if(|value| value.token.text == token.text).is_some();
            let mark = match part {
                TokenPart::Fixed => &token.text,
                TokenPart::Number if is_answer => "‹number›",
                TokenPart::Text if is_answer => "‹text›",
                _ => "…",
            };
            if *part != TokenPart::Fixed
                && matches!(marked[..], [.., (_, before), (_, ",")] if before == mark)
            {
                marked.pop();
            }
            if *part == TokenPart::Fixed || marked.last().is_none_or(|(_, before)| *before != mark) {
                marked.push((token, mark));
            }
        }
        let spaced =
            |(token, mark): (&Token, &str)| format!("{}{mark}", if token.is_spaced { " " } else { "" });
        marked.into_iter().map(spaced).collect::<String>().trim_start().to_owned()
    }
}

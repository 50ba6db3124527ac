//! A run beside the solution's, up to a fault, with the lines that show it marked.

use crate::common::text;
use crate::model::finding::{Marks, Step, Witness, shown};
use crate::model::program::{End, Turn};
use crate::model::transcript::Transcript;
use std::ops::Range;

const LINES_BEFORE: usize = 12;
const LINES_IN_ALL: usize = 48;
const LONGEST_LINE: usize = 200;
const LONGEST_QUOTE: usize = 80;

/// Where a line was printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinePlace {
    /// The answer to the end of input is a turn of its own.
    pub turn: usize,
    /// Among the lines of that turn, blank ones too.
    pub row: usize,
}

/// A run of the solution, and one of a program on the same script.
#[derive(Clone, Copy)]
pub struct Runs<'a> {
    pub expected: &'a Transcript,
    pub actual: &'a Transcript,
    /// For each turn of the program, how many lines of the script it had been given. Empty where no line was
    /// added for a pause, or left out.
    pub script_turns: &'a [usize],
}

impl<'a> Runs<'a> {
    pub fn new(expected: &'a Transcript, actual: &'a Transcript) -> Self {
        Self { expected, actual, script_turns: &[] }
    }

    pub fn last_turn(&self) -> usize {
        self.actual.turns().count() - 1
    }

    /// How many lines of the script the program had been given by this turn.
    pub fn script_turn(&self, turn: usize) -> usize {
        let turn = turn.min(self.actual.run.lines.len());
        self.script_turns.get(turn).copied().unwrap_or(turn)
    }

    /// A sentence, in which `what` completes "the program …".
    pub fn sentence(&self, turn: usize, what: &str) -> String {
        let typed =
            self.script_turn(turn).checked_sub(1).and_then(|index| self.expected.run.lines.get(index));
        let when = match typed {
            _ if turn > self.actual.run.lines.len() => "At the end of input, the".to_owned(),
            None if self.expected.run.lines.is_empty() => "The".to_owned(),
            None => "Before any input, the".to_owned(),
            Some(line) if line.is_empty() => "After an empty line, the".to_owned(),
            Some(line) => format!("After the input {}, the", quoted(line)),
        };
        format!("{when} program {what}.")
    }

    /// Up to the program's `turn`, with these lines of the solution and of the program marked.
    pub fn witness(&self, turn: usize, due: &[LinePlace], printed: &[LinePlace]) -> Witness {
        let (solution, run) = (self.expected.as_run(), &self.actual.run);
        let last = turn.min(run.lines.len());
        let here = self.script_turn(last);
        let marked = || due.iter().map(|spot| spot.turn);
        let to_the_end = if here == solution.lines.len() { here + 1 } else { here };
        let due_turns = marked().fold(here, usize::min)..marked().fold(to_the_end, usize::max) + 1;
        let expected = |turn: usize| {
            let step = self.script_turn(turn);
            let is_first = turn == 0 || self.script_turn(turn - 1) < step;
            let text = solution.turns.get(step).filter(|_| is_first && step < due_turns.start);
            text.map(|turn| turn.text.clone()).unwrap_or_default()
        };
        let mut witness = Witness::of(run, last, expected);
        let (expected, due) = excerpt(self.expected, due_turns.clone(), due);
        let (mut actual, printed) = excerpt(self.actual, last..turn + 1, printed);
        let ending = self.actual.turns().nth(turn).filter(|turn| turn.failure().is_some());
        if let Some(ending) = ending {
            push_line(&mut actual, &shown(&Turn { text: String::new(), end: ending.end.clone() }));
        }
        witness.steps[last] = Step { expected, actual };
        Witness {
            marks: Some(Marks { expected: due, actual: printed }),
            ends_input: turn > last,
            failure: ending.and_then(Turn::failure).map(|failure| failure.kind),
            ..witness
        }
    }

    /// The whole run, with how each of the two ends marked.
    pub fn ending(&self) -> Witness {
        let turn = self.last_turn();
        let mut witness = self.witness(turn, &[], &[]);
        let is_over = self.script_turn(turn) == self.expected.run.lines.len();
        let due = self.expected.last().end.as_ref().filter(|_| is_over);
        let printed = self.actual.last().end.as_ref();
        let step = witness.steps.last_mut().expect("a run has an opening");
        let told = |end: Option<&End>| match (end, due, printed) {
            (Some(End::Exited(status)), Some(_), Some(End::Exited(_))) => {
                format!("[the program ends with the status {status}]")
            }
            (Some(_), ..) => "[the program ends]".to_owned(),
            (None, ..) => "[the program waits for input]".to_owned(),
        };
        let mut marks = Marks::default();
        if witness.failure.is_none() {
            marks.expected.push(push_line(&mut step.expected, &told(due)));
            push_line(&mut step.actual, &told(printed));
        }
        marks.actual.push(step.actual.lines().count() - 1);
        Witness { marks: Some(marks), ..witness }
    }

    /// The whole run, and then a file of each. A side has its text, if the file is there, and the rows to mark.
    pub fn with_file(&self, name: &str, sides: [(Option<&str>, &[usize]); 2]) -> Witness {
        let mut witness = self.witness(self.last_turn(), &[], &[]);
        let Step { expected, actual } = witness.steps.last_mut().expect("a run has an opening");
        let append = |shown: &mut String, (content, rows): (Option<&str>, &[usize])| {
            let Some(content) = content else {
                return vec![push_line(shown, &format!("[no file {name}]"))];
            };
            let first = push_line(shown, &format!("[the file {name}]")) + 1;
            let plain = text::plain(content);
            let (text, marked) =
                window(plain.lines().enumerate().map(|(row, line)| (line, rows.contains(&row))));
            if !text.is_empty() {
                push_line(shown, &text);
            }
            marked.into_iter().map(|line| first + line).collect()
        };
        let marks = Marks { expected: append(expected, sides[0]), actual: append(actual, sides[1]) };
        Witness { marks: Some(marks), ..witness }
    }
}

/// Returns the index of the line.
fn push_line(text: &mut String, line: &str) -> usize {
    let index = text.lines().count();
    if index > 0 {
        text.push('\n');
    }
    text.push_str(line);
    index
}

fn excerpt(transcript: &Transcript, turns: Range<usize>, marked: &[LinePlace]) -> (String, Vec<usize>) {
    let chosen = transcript.turns().enumerate().filter(|(turn, _)| turns.contains(turn));
    let texts: Vec<(usize, String)> =
        chosen.map(|(index, turn)| (index, as_compared(turn.readable()))).collect();
    window(texts.iter().flat_map(|&(turn, ref text)| {
        text.lines().enumerate().map(move |(row, line)| (line, marked.contains(&LinePlace { turn, row })))
    }))
}

/// The lines around the first marked one, and where the marked ones are among them.
fn window<'a>(lines: impl Iterator<Item = (&'a str, bool)>) -> (String, Vec<usize>) {
    let lines: Vec<(&str, bool)> =
        lines.filter(|(line, is_marked)| *is_marked || !line.trim().is_empty()).collect();
    let first_marked = lines.iter().position(|(_, is_marked)| *is_marked);
    let latest_start = lines.len().saturating_sub(LINES_IN_ALL);
    let start =
        first_marked.map_or(latest_start, |first| first.saturating_sub(LINES_BEFORE).min(latest_start));
    let end = lines.len().min(start + LINES_IN_ALL);
    let cut = |count: usize| (count > 0).then(|| (format!("[{}]", text::count(count, "more line")), false));
    let show = |&(line, is_marked): &(&str, bool)| match line.trim_end() {
        "" => ("[a blank line]".to_owned(), is_marked),
        line => (text::safe(&text::clip(line, LONGEST_LINE)), is_marked),
    };
    let kept: Vec<(String, bool)> = cut(start)
        .into_iter()
        .chain(lines[start..end].iter().map(show))
        .chain(cut(lines.len() - end))
        .collect();
    let marks = (0..kept.len()).filter(|&index| kept[index].1).collect();
    (kept.into_iter().map(|(line, _)| line).collect::<Vec<_>>().join("\n"), marks)
}

/// Output as a screen shows it. `EOF` printed as a character is a blank that would otherwise go unseen.
pub fn as_compared(output: &str) -> String {
    let plain = text::plain(output);
    let Some(rest) = plain.trim_end_matches('\n').strip_suffix('\u{a0}') else { return plain };
    format!("{rest}{}", text::STRAY_BYTE)
}

pub fn quoted(line: &str) -> String {
    if line.is_empty() {
        "a blank line".to_owned()
    } else {
        format!("\"{}\"", text::clip(line, LONGEST_QUOTE))
    }
}

/// Two lines, without as much of a long common start as would hide their difference.
pub fn quoted_pair(wanted: &str, found: &str) -> (String, String) {
    let common = wanted.chars().zip(found.chars()).take_while(|(one, other)| one == other).count();
    if common < LONGEST_QUOTE * 3 / 4 {
        return (quoted(wanted), quoted(found));
    }
    let tail = |line: &str| {
        quoted(&format!("…{}", line.chars().skip(common - LONGEST_QUOTE / 4).collect::<String>()))
    };
    (tail(wanted), tail(found))
}

//! Programs that are functions of the lines typed so far.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Failure, FailureKind, Program, Session, Start, Turn};

/// What a program prints in answer to the last of the lines, where `None` is the end of input.
/// Text that ends in `$` exits, and text that ends in `!!` crashes. Text in `<<…>>` goes to `out.txt`.
pub struct Toy<F>(pub F);

struct ToySession<'a, F> {
    answer: &'a F,
    start: Start,
    typed: Vec<Option<String>>,
    files: Files,
}

impl<F: Fn(&Start, &[Option<&str>]) -> String> ToySession<'_, F> {
    fn turn(&mut self) -> Turn {
        let typed: Vec<Option<&str>> = self.typed.iter().map(Option::as_deref).collect();
        let mut text = (self.answer)(&self.start, &typed);
        if let (Some(from), Some(to)) = (text.find("<<"), text.find(">>")) {
            self.files.insert("out.txt".to_owned(), text[from + 2..to].into());
            text.replace_range(from..to + 2, "");
        }
        let crash = Failure { kind: FailureKind::Crash, what: "crashed".to_owned(), place: None };
        match (text.strip_suffix('$'), text.strip_suffix("!!")) {
            (Some(text), _) => Turn { text: text.to_owned(), end: Some(End::Exited(0)) },
            (_, Some(text)) => Turn { text: text.to_owned(), end: Some(End::Failed(crash)) },
            _ => Turn::waiting(text),
        }
    }
}

impl<F: Fn(&Start, &[Option<&str>]) -> String> Program for Toy<F> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let mut session =
            ToySession { answer: &self.0, start: start.clone(), typed: Vec::new(), files: Files::new() };
        let opening = session.turn();
        Ok((Box::new(session), opening))
    }
}

impl<F: Fn(&Start, &[Option<&str>]) -> String> Session for ToySession<'_, F> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        self.typed.push(Some(line.to_owned()));
        Ok(self.turn())
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.typed.push(None);
        Ok(self.turn())
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(self.files)
    }
}

pub fn toy(answer: impl Fn(&[Option<&str>]) -> String) -> impl Program {
    Toy(move |_: &Start, typed: &[Option<&str>]| answer(typed))
}

/// Prints this text in answer to its first line, and exits.
pub fn answering(text: &str) -> impl Program {
    toy(move |typed| if typed.is_empty() { String::new() } else { format!("{text}$") })
}

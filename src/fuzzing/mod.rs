//! Every reader of untrusted bytes behind one function, for `tests/measure/fuzz.sh`.
//! It is built only for that and for the tests.

mod tape;
#[cfg(test)]
mod tests;

use crate::common::files::Files;
use crate::common::{dice, text};
use crate::fixtures;
use crate::games::scripted::{Case, Comparison, Scripted};
use crate::games::{Game, Trial, parse_rules};
use crate::language::{LANGUAGES, Language, rewrite_class_files};
use crate::model::program::Start;
use crate::model::transcript::{Recorded, Recorder};
use crate::reference::food_maze::file::{self, GhostMarks};
use crate::reference::food_maze::{Maze, Rules};
use crate::spec::Spec;

type Read = dyn Fn(&[u8]) + Send + Sync;

/// A reader, with well-formed inputs to start from.
pub struct Reader {
    pub read: Box<Read>,
    pub samples: Vec<Vec<u8>>,
}

/// By the name of a built-in spec, a language's id, or one of the names here.
pub fn reader(name: &str) -> Reader {
    match name {
        "scripted" => screens(Box::new(scripted_game())),
        "maze-file" => maze_files(),
        "transcript" => transcripts(),
        // Samples take a compiler, so the script supplies them.
        "class-file" => Reader {
            read: Box::new(|bytes| drop(rewrite_class_files(&one_file("Main.class", bytes)))),
            samples: Vec::new(),
        },
        _ => match LANGUAGES.iter().find(|language| language.id() == name) {
            Some(language) => sources(*language),
            None => screens(built_in(name).game),
        },
    }
}

fn built_in(name: &str) -> Spec {
    Spec::load(name).expect("a reader has this name")
}

fn one_file(name: &str, bytes: &[u8]) -> Files {
    Files::from([(name.to_owned(), bytes.to_owned())])
}

/// The input is all that a program prints, and the game's whole judge reads it.
fn screens(game: Box<dyn Game>) -> Reader {
    static NO_DATA: Files = Files::new();
    let trial = Trial { seed: 1, scenarios: &[], data: &NO_DATA };
    let sample = tape::record(&*game.reference(), |program| drop(game.judge(program, &trial)));
    let read = move |bytes: &[u8]| {
        game.judge(&tape::Replay::new(bytes), &trial).expect("no output is a fault of the grader");
    };
    Reader { read: Box::new(read), samples: vec![sample] }
}

/// The mouse race as an instructor would script it.
fn scripted_game() -> Scripted {
    let spec = built_in("mouse-race");
    let reference = spec.game.reference();
    let cases = spec.scenarios.iter().map(|scenario| {
        let mut recorder = Recorder::start(&*reference, Start::default()).expect("the reference starts");
        recorder.send_all(&scenario.input).expect("the reference plays");
        let comparison = Comparison::new(toml::Table::new()).expect("the defaults are sound");
        Case { scenario: scenario.clone(), comparison, expected: Vec::from_iter(recorder.finish().ok()) }
    });
    Scripted::new(cases.collect(), &[], true, Default::default())
}

fn maze_files() -> Reader {
    let table = built_in("food-maze").table["rules"].as_table().cloned().unwrap_or_default();
    let rules: Rules = parse_rules(table).expect("the built-in rules are sound");
    let sample = file::write(&Maze::random(7, 9, &mut dice::SeededDice::new(1)), rules.codes, None);
    let read = move |bytes: &[u8]| {
        for ghosts in [GhostMarks::Standard, GhostMarks::Any] {
            let _ = file::read(&text::decode(bytes).0, &rules, ghosts);
        }
    };
    Reader { read: Box::new(read), samples: vec![sample.into()] }
}

fn transcripts() -> Reader {
    let stored = fixtures::transcripts::stored(&built_in("mouse-race")).expect("they are embedded");
    let read = |bytes: &[u8]| {
        if let Ok(transcript) = Recorded::read("input", bytes) {
            let _ = (transcript.write(), transcript.transcripts[0].as_seen());
        }
    };
    Reader { read: Box::new(read), samples: stored.into_values().collect() }
}

fn sources(language: &'static dyn Language) -> Reader {
    let name = format!("main.{}", language.extensions()[0]);
    let fixtures = fixtures::load(&built_in("mouse-race")).expect("they are embedded");
    let correct = fixtures.into_iter().filter(|fixture| fixture.name == format!("{}-plain", language.id()));
    let samples = correct.flat_map(|fixture| fixture.files.into_values()).collect();
    let read = move |bytes: &[u8]| {
        for project in language.projects(&one_file(&name, text::decode(bytes).0.as_bytes())) {
            language.outline(&project);
        }
    };
    Reader { read: Box::new(read), samples }
}

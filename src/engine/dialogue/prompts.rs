//! What has been learnt of a program's prompts, so that each is probed once.

use super::way::{Choice, Destination, Way};
use crate::engine::prompt::{Aim, Prompt};
use crate::engine::readers::words::{is_worded, last_phrase};
use std::collections::{BTreeMap, BTreeSet};

/// An answer may have led nowhere only because that game was over, so a second game must agree.
const PROBES_OF_AN_ENDING: usize = 2;

#[derive(Default)]
pub struct Prompts {
    /// The ids of those that ask for a move: in the opening, and later.
    moves: [BTreeSet<String>; 2],
    /// The ways that lead back to the game.
    questions: BTreeMap<(Aim, String), Way>,
    /// The others, by whether the game might have ended there, with how often they were probed.
    endings: BTreeMap<(Aim, String, bool), (Option<Way>, usize)>,
    /// The last phrase of each line of the turns that asked for a move without a prompt.
    lines_in_play: BTreeSet<Vec<String>>,
}

pub enum Known {
    Move,
    Way(Way),
    /// No way on was found.
    DeadEnd,
    Nothing,
}

impl Prompts {
    pub fn moves(&self, aim: Aim) -> &BTreeSet<String> {
        &self.moves[usize::from(aim != Aim::Begin)]
    }

    /// Without a prompt, a game's last turn may end like any other. A line that is new tells it apart.
    pub fn id(&self, prompt: &Prompt, text: &str, may_end: bool) -> String {
        if prompt.is_request() || !may_end {
            return prompt.id.clone();
        }
        let news = phrases(text).filter(|phrase| !self.lines_in_play.contains(phrase));
        news.flatten().fold(prompt.id.clone(), |id, word| id + " " + &word)
    }

    pub fn look_up(&self, aim: Aim, id: &str, may_end: bool) -> Known {
        if let Some(way) = self.questions.get(&(aim, id.to_owned())) {
            return Known::Way(way.clone());
        }
        if self.moves(aim).contains(id) {
            return Known::Move;
        }
        match self.endings.get(&(aim, id.to_owned(), may_end)) {
            Some((way, PROBES_OF_AN_ENDING..)) => way.clone().map_or(Known::DeadEnd, Known::Way),
            _ => Known::Nothing,
        }
    }

    pub fn learn(&mut self, aim: Aim, id: &str, may_end: bool, way: Option<&Way>) {
        match way {
            Some(way) if way.leads_to == Destination::SameOrNewGame => {}
            Some(way) if way.move_prompt().is_some() && way.answers.is_empty() => {}
            Some(way) if way.move_prompt().is_some() => {
                self.questions.insert((aim, id.to_owned()), way.clone());
            }
            _ => {
                let (known, probes) = self.endings.entry((aim, id.to_owned(), may_end)).or_default();
                (*known, *probes) = (way.cloned(), *probes + 1);
            }
        }
    }

    /// The last line of an opening that has no prompt may later come before a pause.
    pub fn learn_move(&mut self, aim: Aim, prompt: &Prompt, text: &str) {
        let stages = if aim != Aim::Begin { 1..2 } else { 0..1 + usize::from(prompt.is_request()) };
        for moves in self.moves[stages].iter_mut().filter(|moves| !moves.contains(&prompt.id)) {
            moves.insert(prompt.id.clone());
        }
        if !prompt.is_request() {
            self.lines_in_play.extend(phrases(text));
        }
    }

    pub fn forget_all_but_the_opening(&mut self) {
        self.moves[1].clear();
        self.questions.retain(|(aim, _), _| *aim == Aim::Begin);
        self.endings.clear();
    }

    pub fn other_choices(&self) -> Vec<Choice> {
        let answers = self.questions.values().flat_map(|way| &way.answers);
        answers.flat_map(|answer| answer.others.iter().cloned()).collect()
    }
}

fn phrases(text: &str) -> impl Iterator<Item = Vec<String>> {
    text.lines().rev().take(200).filter(|line| is_worded(line)).map(last_phrase)
}

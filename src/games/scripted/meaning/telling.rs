//! What was found in one run, as losses with witnesses.

use super::drawings::Drawn;
use super::fields::is_same_value;
use super::reading::RunReading;
use super::section::AnswerDifference;
use super::sheet::{Sentence, Sheet};
use super::solution::AnswerKey;
use crate::common::text;
use crate::engine::readers::tokens::Token;
use crate::engine::readers::words::is_worded;
use crate::games::scripted::case::Script;
use crate::games::scripted::fault::{RunProblem, RunVerdict, WrongRun, left_behind};
use crate::games::scripted::witness::{LinePlace, Runs, quoted, quoted_pair};
use crate::model::finding::{Grid, Loss, Witness};
use std::ops::Range;

pub struct MeaningReport<'a> {
    pub key: &'a AnswerKey,
    pub run: usize,
    pub script: Script<'a>,
    pub runs: Runs<'a>,
    pub sheet: &'a Sheet,
    pub outcome: &'a RunReading<'a>,
}

impl MeaningReport<'_> {
    fn solution(&self) -> &Sheet {
        &self.key.sheets[self.run]
    }

    pub fn verdict(&self) -> RunVerdict {
        let (actual, wrong) = (self.runs.actual, self.outcome.wrong.as_ref());
        let ending = RunProblem::of_ending(self.runs, self.script.comparison);
        let is_unreached = |pages: &Range<usize>| pages.start > self.runs.script_turn(self.runs.last_turn());
        let problem = match wrong {
            None => RunProblem::of_failure(actual).or(ending).or_else(|| RunProblem::of_files(self.runs)),
            Some((pages, _)) if self.solution().file(pages.start).is_some() => {
                RunProblem::of_files(self.runs)
            }
            Some((pages, _)) => {
                ending.filter(|ending| matches!(ending, RunProblem::EndedEarly) && is_unreached(pages))
            }
        };
        let silence = RunProblem::of_silence(actual)
            .filter(|_| actual.last().failure().is_none() && (problem.is_some() || wrong.is_some()));
        match (silence.or(problem), wrong, &self.outcome.unclear) {
            (Some(problem), ..) => RunVerdict::wrong(problem.loss(self.runs)),
            (None, Some((pages, difference)), _) => RunVerdict::Wrong(Box::new(WrongRun {
                loss: self.loss(pages, difference),
                answer: difference.answer.clone(),
            })),
            (None, None, Some((pages, doubt))) => RunVerdict::Unclear(Box::new(self.loss(pages, doubt))),
            (None, None, None) => RunVerdict::Right,
        }
    }

    fn loss(&self, pages: &Range<usize>, difference: &AnswerDifference) -> Loss {
        let AnswerDifference { what, due, printed, hint, kind, is_unclear, .. } = difference;
        let spots = |sheet: &Sheet, sentences: &[usize]| {
            sentences.iter().map(|&index| sheet.sentences[index].spot).collect::<Vec<LinePlace>>()
        };
        let (due, printed) = (spots(self.solution(), due), spots(self.sheet, printed));
        let (sentence, witness) = match self.solution().file(pages.start) {
            Some(name) => {
                (format!("In the file {name}, the program {what}."), self.in_file(name, &due, &printed))
            }
            None => {
                let on_the_pages = |turn: &usize| self.runs.script_turn(*turn) < pages.end;
                let last = (0..=self.runs.last_turn()).rfind(on_the_pages).unwrap_or(0);
                let turn = printed.first().map_or(last, |spot| spot.turn);
                (self.runs.sentence(turn, what), self.with_boards(self.runs.witness(turn, &due, &printed)))
            }
        };
        let loss = Loss::new(if *is_unclear { what } else { &sentence }).shown_by(witness).hinted(*hint);
        let kind = if *is_unclear { what } else { kind };
        if kind.is_empty() { loss } else { loss.of_kind(kind) }
    }

    fn in_file(&self, name: &str, due: &[LinePlace], printed: &[LinePlace]) -> Witness {
        let [right, wrong] = [self.runs.expected, self.runs.actual]
            .map(|run| left_behind(run, name).map(|content| text::decode(content).0));
        let [due, printed] =
            [due, printed].map(|spots| spots.iter().map(|spot| spot.row).collect::<Vec<_>>());
        self.runs.with_file(name, [(right.as_deref(), &due), (wrong.as_deref(), &printed)])
    }

    /// Adds the boards that a report draws.
    fn with_boards(&self, mut witness: Witness) -> Witness {
        let is_drawable = self.key.pictures.is_board
            && self.key.pictures.glyphs().iter().all(|glyph| u32::from(*glyph) < 0xf0000);
        for drawn in self.outcome.drawn.iter().filter(|_| is_drawable) {
            let step = self.sheet.sentences[drawn.rows.start].spot.turn;
            let Some(texts) = witness.steps.get(step) else { continue };
            let picture = drawn.picture;
            let cells = picture
                .cells
                .iter()
                .map(|row| format!("{:1$}", String::from_iter(row), picture.width()))
                .collect();
            let boards = [
                grid(&texts.expected, &self.solution().sentences[picture.sentences.clone()], cells),
                grid(&texts.actual, &self.sheet.sentences[drawn.sentences.clone()], drawn.cells.clone()),
            ];
            witness.boards.resize(witness.steps.len(), [None, None]);
            witness.boards[step] = boards;
        }
        witness
    }

    /// The first right drawing that is not drawn as the solution's is.
    pub fn drawing_slip(&self) -> Option<Loss> {
        let texts = |sheet: &'_ Sheet, sentences: &Range<usize>| {
            sheet.sentences[sentences.clone()].iter().map(|line| line.text.clone()).collect::<Vec<_>>()
        };
        let differs = |drawn: &&Drawn| {
            let (right, own) =
                (texts(self.solution(), &drawn.picture.sentences), texts(self.sheet, &drawn.sentences));
            let page = self.solution().sentences[drawn.picture.sentences.start].page;
            let others = texts(self.solution(), &self.solution().on(page..page + 1));
            let is_within = own.windows(right.len()).any(|rows| rows == right);
            !is_within
                || own.iter().any(|line| {
                    !others.contains(line) && !line.contains(|letter: char| letter.is_alphanumeric())
                })
        };
        let drawn = self.outcome.drawn.iter().filter(|drawn| drawn.is_right).find(differs)?;
        let (right, own) =
            (texts(self.solution(), &drawn.picture.sentences), texts(self.sheet, &drawn.sentences));
        let page = self.sheet.sentences[drawn.rows.start].page;
        let slip = AnswerDifference {
            what: "drew the right cells, but in other glyphs, frames or spacing than the solution's"
                .to_owned(),
            due: drawn
                .picture
                .sentences
                .clone()
                .zip(&right)
                .filter(|(_, line)| !own.contains(line))
                .map(|(index, _)| index)
                .collect(),
            printed: drawn
                .sentences
                .clone()
                .zip(&own)
                .filter(|(_, line)| !right.contains(line))
                .map(|(index, _)| index)
                .collect(),
            ..AnswerDifference::default()
        };
        Some(self.loss(&(page..page + 1), &slip))
    }

    /// The first difference in the fixed text, on the pages whose answers are right.
    pub fn wording_slip(&self) -> Option<Loss> {
        let (solution, pages) = (self.solution(), 0..self.outcome.sound_pages);
        let has_pictures = self.key.pictures.all().next().is_some();
        let stream = |sheet: &'_ Sheet| -> Vec<(usize, Token)> {
            let is_written = |index: &usize| {
                !has_pictures || sheet.sentences[*index].is_prompt || is_worded(&sheet.sentences[*index].text)
            };
            let mut sentences: Vec<usize> = sheet.on(pages.clone()).filter(is_written).collect();
            if self.script.comparison.settings.any_order {
                sentences.sort_by_cached_key(|&index| {
                    (sheet.sentences[index].page, sheet.sentences[index].shape())
                });
            }
            let tokens = sentences.into_iter().flat_map(|index| {
                sheet.sentences[index].tokens.iter().map(move |token| (index, token.clone()))
            });
            tokens.collect()
        };
        let (due, printed) = (stream(solution), stream(self.sheet));
        let same = due.iter().zip(&printed).take_while(|(one, other)| self.is_same(one, &other.1)).count();
        let (mut wanted, mut found) =
            (due.get(same).map(|(index, _)| *index), printed.get(same).map(|(index, _)| *index));
        let is_whole = pages.end == solution.pages() && self.runs.expected.last().end.is_some();
        if (wanted.is_none() || found.is_none()) && !is_whole {
            return None;
        }
        // Where one line ends and the other goes on, they are the two that differ.
        if let Some((before, own)) = same.checked_sub(1).map(|last| (due[last].0, printed[last].0))
            && (wanted == Some(before) || found == Some(own))
        {
            (wanted, found) = (Some(before), Some(own));
        }
        let (right, wrong) =
            (wanted.map(|index| &solution.sentences[index]), found.map(|index| &self.sheet.sentences[index]));
        let what = match (right, wrong) {
            (Some(right), Some(wrong)) if right.page < wrong.page => {
                found = None;
                format!("did not print {}", quoted(right.text.trim()))
            }
            (Some(right), Some(wrong)) if right.page == wrong.page => {
                let (right, wrong) = quoted_pair(right.text.trim(), wrong.text.trim());
                format!("printed {wrong} in place of {right}")
            }
            (_, Some(wrong)) => {
                wanted = None;
                format!("printed {}, which the solution does not print there", quoted(wrong.text.trim()))
            }
            (right, None) => format!("did not print {}", quoted(right?.text.trim())),
        };
        let page =
            found.map_or_else(|| right.map_or(0, |line| line.page), |index| self.sheet.sentences[index].page);
        let slip = AnswerDifference {
            what,
            due: Vec::from_iter(wanted),
            printed: Vec::from_iter(found),
            ..AnswerDifference::default()
        };
        Some(self.loss(&(page..page + 1), &slip))
    }

    /// A number in a line that holds answers is no wording, nor in the same line of the opening.
    fn is_same(&self, (sentence, due): &(usize, Token), printed: &Token) -> bool {
        let sentences = &self.solution().sentences;
        let is_answer = || {
            let (shape, all) = (sentences[*sentence].shape(), self.key.due(self.run, 0..usize::MAX));
            all.values.iter().any(|value| sentences[value.sentence].shape() == shape)
        };
        is_same_value(due, printed)
            || (due.figure.is_some() && printed.figure.is_some() && is_answer())
            || (self.script.comparison.settings.ignore_case
                && due.text.to_lowercase() == printed.text.to_lowercase())
    }
}

/// The board, if its lines are in the step's text.
fn grid(text: &str, drawn: &[Sentence], rows: Vec<String>) -> Option<Grid> {
    let lines: Vec<&str> = text.lines().collect();
    let is_here = |window: &[&str]| window.iter().zip(drawn).all(|(line, sentence)| *line == sentence.text);
    let from = lines.windows(drawn.len()).position(is_here)?;
    Some(Grid { from, to: from + drawn.len(), rows })
}

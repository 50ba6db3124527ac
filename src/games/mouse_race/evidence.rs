//! Each move held against the reference, from the state that the program itself showed before it.

use super::edition::Edition;
use super::observation::{Observation, Purpose, Record};
use super::player::Player;
use crate::engine::notices::UsualText;
use crate::engine::readers::score::{Change, ScoreReader};
use crate::engine::verdict::{At, Fault, Topic};
use crate::engine::witness::shortest_ways;
use crate::model::program::{End, Phase, Start};
use crate::reference::grid::{Cell, Direction, Terrain, distance};
use crate::reference::mouse_race::{Event, Maze, Race, State};
use std::collections::BTreeSet;

/// How a move compares with the reference's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Went {
    Step,
    Bump,
    /// The mouse reached the cheese, whatever the program made of that.
    Win,
    /// The game ended with the cat within reach.
    Caught,
    /// The cat and the mouse are in one cell, and the game goes on. Only `cat-catch` judges it.
    Met,
    /// A wall did not stop the mouse.
    ThroughWall,
    /// The game ended or the program failed, away from the cheese.
    Stopped,
    Undo,
    /// A key with no steady direction, or one that did not go its usual way. Only `moves` judges it.
    Erratic,
    /// Nothing can be said: the mouse was not seen, or the drawing and the reference differ there.
    Unclear,
}

#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub record: &'a Record,
    pub at: At,
    pub before: &'a Observation,
    pub after: &'a Observation,
    pub went: Went,
    /// What the reference adds to the score on this move, the cat aside.
    pub gain: i64,
}

impl<'a> Move<'a> {
    pub fn of(record: &'a Record, step: usize) -> Self {
        let (before, after) = (&record.observations[step - 1], &record.observations[step]);
        Self { record, at: record.at(step), before, after, went: Went::Unclear, gain: 0 }
    }

    pub fn key(&self) -> &'a str {
        &self.after.key
    }

    pub fn words(&self) -> &'a str {
        &self.after.view.words
    }

    fn end(&self) -> &Option<End> {
        &self.record.run.turns[self.at.lines].end
    }

    pub fn fault(&self, topic: Topic, message: impl Into<String>) -> Fault {
        Fault::new(self.at, topic, message)
    }

    pub fn stop(&self, when: &str) -> Fault {
        Fault::stop(self.at, &self.record.run, when)
    }
}

/// The fault of the move that shows a mistake with the fewest keys.
pub fn first<'m, 'a: 'm>(
    wrong: impl IntoIterator<Item = &'m Move<'a>>,
    tell: impl FnOnce(&Move<'a>) -> Fault,
) -> Option<Fault> {
    wrong.into_iter().min_by_key(|made| made.at).map(tell)
}

pub struct Evidence<'a> {
    pub edition: &'a Edition,
    pub player: &'a Player<'a>,
    /// The reference, on the maze as drawn.
    pub race: Race,
    /// The games that count. Those whose cat started badly are left out, unless all did.
    pub records: Vec<&'a Record>,
    /// Every move from a state that the rules allow.
    pub moves: Vec<Move<'a>>,
    /// The program goes the same way whatever is typed.
    pub is_reciting: bool,
    /// Keys that go more than one way, as after a missing `break`. Their turns count against `moves` alone.
    pub wayward_keys: BTreeSet<&'a str>,
    pub scores: ScoreReader,
    /// It crashes or hangs after every win, and so may after any other ending.
    fails_at_exit: bool,
    /// Its cat leaps or vanishes, so that nothing tells when it has met the mouse unless it is drawn there.
    has_wild_cat: bool,
}

impl<'a> Evidence<'a> {
    pub fn new(player: &'a Player<'a>) -> Self {
        let (edition, maze) = (player.edition, &player.dialect.maze);
        let mut records: Vec<&Record> =
            player.records.iter().filter(|record| player.starts_fairly(record.opening())).collect();
        if records.is_empty() {
            records = player.records.iter().collect();
        }
        let wins =
            records.iter().flat_map(|record| &record.observations).filter(|seen| seen.mouse == maze.cheese);
        let fails_at_exit =
            wins.clone().next().is_some() && wins.clone().all(|win| win.phase == Phase::Failed);
        let mut evidence = Self {
            edition,
            player,
            race: Race { maze: maze.clone(), ..edition.race.clone() },
            is_reciting: is_reciting(&records),
            fails_at_exit,
            has_wild_cat: records.iter().any(|record| has_wild_cat(record, player)),
            records,
            moves: Vec::new(),
            wayward_keys: BTreeSet::new(),
            scores: ScoreReader::default(),
        };
        let moves = evidence.records.iter().flat_map(|record| lawful_moves(record, maze));
        let gain = |made: &Move| {
            evidence.direction_of(made.key()).map_or(0, |way| evidence.due(made.before.mouse, way).0.score)
        };
        evidence.moves =
            moves.map(|made| Move { went: evidence.compare(&made), gain: gain(&made), ..made }).collect();
        evidence.wayward_keys = wayward_keys(&evidence);
        for made in evidence.moves.iter_mut().filter(|made| evidence.wayward_keys.contains(made.key())) {
            if matches!(made.went, Went::Step | Went::Bump | Went::Met | Went::Caught | Went::ThroughWall) {
                made.went = Went::Unclear;
            }
        }
        evidence.scores = evidence.learn_score();
        evidence
    }

    pub fn all(&self, went: Went) -> impl Iterator<Item = &Move<'a>> + Clone {
        self.moves.iter().filter(move |made| made.went == went)
    }

    pub fn has(&self, went: Went) -> bool {
        self.all(went).next().is_some()
    }

    /// Whether the program also stops in this very way on an ordinary move, for which `ending` is lost.
    pub fn stops_so_anyway(&self, made: &Move) -> bool {
        self.all(Went::Stopped).any(|other| other.end() == made.end())
    }

    /// The moves after which the game goes on as it should.
    pub fn ordinary(&self) -> impl Iterator<Item = &Move<'a>> + Clone {
        self.all(Went::Step).chain(self.all(Went::Bump))
    }

    /// What is printed on the moves that went in these ways.
    pub fn wording(&self, ways: &[Went]) -> UsualText {
        UsualText::of(self.moves.iter().filter(|made| ways.contains(&made.went)).map(Move::words))
    }

    /// That of the first game that counts.
    pub fn opening(&self) -> &'a Observation {
        self.records[0].opening()
    }

    pub fn opening_fault(&self, topic: Topic, message: impl Into<String>) -> Fault {
        Fault::new(self.records[0].at(0), topic, message)
    }

    /// The key's steady direction.
    pub fn direction_of(&self, key: &str) -> Option<Direction> {
        self.player.keys.effect(key).direction().filter(|_| !self.is_reciting)
    }

    pub fn score(&self, seen: &Observation) -> Option<i64> {
        seen.view.score.or_else(|| self.scores.read(&seen.view.numbers).map(|(score, _)| score))
    }

    /// What the reference makes of a move from this cell, with no cat. Its score is the move's gain.
    pub fn due(&self, mouse: Cell, direction: Direction) -> (State, Event) {
        self.race.advance(State { mouse, cat: None, score: 0 }, direction, |cat| cat)
    }

    /// Whether the drawing has a wall where the handout has none, or the other way round.
    pub fn is_disputed(&self, cell: Cell) -> bool {
        self.race.maze.is_open(cell) != self.edition.race.maze.is_open(cell)
    }

    /// For each fault, a game that may show it with fewer keys, by steps that were seen to work.
    pub fn shortcuts<'f>(&self, faults: impl Iterator<Item = &'f Fault>) -> Vec<(Start, Vec<String>)> {
        let steps = self.all(Went::Step).map(|step| (step.before.mouse, step.key(), step.after.mouse));
        let ways = shortest_ways(self.race.maze.start, steps);
        let shortcut = |fault: &Fault| {
            let made = self.moves.iter().find(|made| made.at == fault.at && !made.at.is_hidden)?;
            let way = ways.get(&made.before.mouse).filter(|way| way.len() + 1 < made.at.step)?;
            Some((
                made.record.run.start.clone(),
                way.iter().chain([&made.key()]).map(|&key| key.to_owned()).collect(),
            ))
        };
        faults.filter_map(shortcut).collect()
    }

    fn compare(&self, made: &Move) -> Went {
        let (before, after) = (made.before, made.after);
        if self.race.rules.is_undo(made.key()) {
            return Went::Undo;
        }
        if !before.is_sure {
            return Went::Unclear;
        }
        let Some(direction) = self.direction_of(made.key()) else { return Went::Erratic };
        let ((due, event), ahead) = (self.due(before.mouse, direction), before.mouse.step(direction));
        let has_ended = after.phase == Phase::Ended;
        let wins = event == Event::Won || (has_ended && ahead == self.edition.race.maze.cheese);
        let is_in_doubt = self.is_disputed(ahead) && [ahead, before.mouse].contains(&after.mouse);
        let has_said_all = || {
            (self.fails_at_exit && !made.words().is_empty())
                || self.edition.lines.final_score.occurs_in(made.words())
        };
        match event {
            _ if after.phase == Phase::Failed && !wins && before.has_cat_near(after) && has_said_all() => {
                Went::Caught
            }
            _ if has_ended && before.has_cat_near(after) => {
                if wins {
                    Went::Unclear
                } else {
                    Went::Caught
                }
            }
            _ if wins && after.cat == Some(ahead) && after.phase == Phase::Waiting => Went::Unclear,
            _ if wins && after.mouse == ahead => Went::Win,
            // A cat whose place was not shown may have been within reach, and the rules are silent on an open edge.
            _ if has_ended && self.player.dialect.may_meet_cat(before) && before.cat.is_none() => {
                Went::Unclear
            }
            _ if has_ended && self.has_wild_cat => Went::Unclear,
            _ if !self.race.maze.contains(ahead) => Went::Unclear,
            _ if after.phase != Phase::Waiting => Went::Stopped,
            _ if !after.is_sure => Went::Unclear,
            _ if after.mouse == due.mouse && after.cat == Some(after.mouse) => {
                if self.has_wild_cat && self.player.dialect.drawn_cat(after).is_none() {
                    Went::Unclear
                } else {
                    Went::Met
                }
            }
            Event::Bumped if after.mouse == due.mouse => Went::Bump,
            _ if after.mouse == due.mouse => Went::Step,
            _ if is_in_doubt || before.cat == Some(ahead) => Went::Unclear,
            Event::Bumped => Went::ThroughWall,
            _ => Went::Erratic,
        }
    }

    /// Where the handout's words are not used, the score is told by how it behaves.
    fn learn_score(&self) -> ScoreReader {
        let reworded = || self.ordinary().filter(|made| made.after.view.score.is_none());
        let change = |made: &Move<'a>| Change {
            before: &made.before.view.numbers,
            after: &made.after.view.numbers,
            due: made.gain,
        };
        let turns = reworded().map(|made| &made.after.view.numbers);
        ScoreReader::learn(turns, reworded().count(), reworded().map(change), &self.opening().view.numbers)
    }
}

/// A game's moves, up to the one after which the cat is in a wall. The player stops at any other forbidden state.
fn lawful_moves<'a>(record: &'a Record, maze: &Maze) -> impl Iterator<Item = Move<'a>> {
    let is_in_wall = |seen: &Observation| seen.cat.is_some_and(|cat| !maze.is_open(cat));
    let moves = (1..record.observations.len()).map(|step| Move::of(record, step));
    moves.take_while(move |made| !is_in_wall(made.before) || is_in_wall(record.opening()))
}

fn has_wild_cat(record: &Record, Player { dialect, edition, .. }: &Player) -> bool {
    let moves = (1..record.observations.len()).map(|step| Move::of(record, step));
    let mut drawn =
        moves.filter(|made| made.after.view.drawing.is_some() && made.after.phase == Phase::Waiting);
    drawn.any(|Move { before, after, .. }| {
        let leaps = |from| after.cat.is_none_or(|to| distance(from, to) > 1);
        !edition.race.rules.is_undo(&after.key) && dialect.drawn_cat(before).is_some_and(leaps)
    })
}

/// The keys that sometimes go another way than their own, provided that some key is left to judge by.
fn wayward_keys<'a>(evidence: &Evidence<'a>) -> BTreeSet<&'a str> {
    let (moves, keys) = (&evidence.moves, &evidence.race.rules.keys);
    // A key that makes two opposite moves seems to go the second way, wherever a wall stops the first.
    let is_misled =
        |key: &str| evidence.direction_of(key).is_some_and(|way| keys.direction(key) == Some(way.opposite()));
    let goes_elsewhere = |made: &&Move| {
        made.went == Went::Erratic
            && made.after.is_sure
            && (made.after.mouse != made.before.mouse || is_misled(made.key()))
    };
    let wayward: BTreeSet<&str> = moves.iter().filter(goes_elsewhere).map(Move::key).collect();
    let has_other = moves.iter().any(|made| made.went == Went::Step && !wayward.contains(made.key()));
    if has_other { wayward } else { BTreeSet::new() }
}

/// Whether the mouse took the same walk under each key, and not just one way from the first turn on,
/// as it does when all keys are wired to one direction.
fn is_reciting(records: &[&Record]) -> bool {
    let one_key = records.iter().filter(|record| record.purpose == Purpose::OneKey);
    let walks: Vec<Vec<Cell>> = one_key
        .map(|record| record.observations.iter().filter(|seen| seen.is_sure).map(|seen| seen.mouse).collect())
        .collect();
    let [first, others @ ..] = walks.as_slice() else { return false };
    let steps: Vec<Option<Direction>> = first.windows(2).map(|pair| pair[0].direction_to(pair[1])).collect();
    others.len() == 3
        && others.iter().all(|other| other == first)
        && steps.iter().flatten().any(|&way| Some(way) != steps[0])
}

//! The games that make up one judgement.

use super::evidence::Evidence;
use super::ledger::Ledger;
use super::lesson::Lesson;
use super::moves::{Move, Went};
use super::player::Player;
use super::quitting::{Quitting, is_ready};
use super::round::{Playing, Round, Turn};
use super::table::{Manners, Stage, State};
use super::variety::Variety;
use crate::dice::game_seed;
use crate::error::Result;
use crate::games::Scenario;
use crate::program::Start;
use crate::reference::grid::{Direction, Terrain, distance};
use crate::reference::room_maze::{Passage, QUIT_KEY, Rules, START, direction_of};
use std::collections::BTreeMap;

/// The smallest maze has 12 places for its one wall, and 12^-7 is far below one in a million.
const UNTOUCHED_GAMES: usize = 8;

/// A bound that only a program which makes the player wander comes near.
const MOST_TURNS_PER_ROOM: usize = 240;

/// After this many, no new seed is tried if openings hang, and after twice as many, play stops.
const MOST_HANGS: usize = 6;

pub struct Surveyor<'a> {
    pub stage: &'a Stage<'a>,
    pub manners: Manners,
    pub evidence: Evidence,
    /// The starts on which the program got as far as asking for a move.
    good_starts: Vec<Start>,
    starts_reused: usize,
}

pub fn survey(stage: &Stage, lesson: Lesson, rules: Rules, scenarios: &[Scenario]) -> Result<Evidence> {
    let working = lesson.probes.iter().filter(|probe| probe.opening.state == State::Waiting);
    let mut surveyor = Surveyor {
        stage,
        manners: lesson.manners.clone(),
        good_starts: working.map(|probe| probe.run.start.clone()).collect(),
        starts_reused: 0,
        evidence: Evidence::new(rules, lesson, stage.program.takes_seed()),
    };
    surveyor.explore()?;
    surveyor.play_untouched()?;
    if !surveyor.good_starts.is_empty() && stage.hangs() < 2 * MOST_HANGS {
        surveyor.retrace()?;
        surveyor.evidence.quitting = surveyor.try_quitting()?;
        scenarios.iter().try_for_each(|scenario| surveyor.play_scenario(scenario))?;
        surveyor.replay()?;
    }
    Ok(surveyor.evidence)
}

impl Surveyor<'_> {
    pub fn play_round(
        &mut self,
        start: Start,
        play: impl FnOnce(&mut Playing) -> Result<()>,
    ) -> Result<Round> {
        let Evidence { lesson, ground, .. } = &self.evidence;
        let mut playing = Playing::start(self.stage, start, &lesson.dialect, &mut self.manners, *ground)?;
        play(&mut playing)?;
        playing.finish()
    }

    /// A start that is known to work, another each time.
    pub fn good_start(&mut self) -> Start {
        self.starts_reused += 1;
        self.good_starts[self.starts_reused % self.good_starts.len()].clone()
    }

    /// Lets the player do what `ledger` still lacks, in at most `turns` turns.
    fn let_player_play(&mut self, start: Start, ledger: Option<&Ledger>, turns: usize) -> Result<Round> {
        let Evidence { lesson, ground, cats, rounds, .. } = &self.evidence;
        let mut playing = Playing::start(self.stage, start, &lesson.dialect, &mut self.manners, *ground)?;
        if playing.is_on() && lesson.dialect.roles.is_some() && turns > 0 {
            let seed = game_seed(self.stage.seed, rounds.len() as u64) + 1;
            let ledger = ledger.unwrap_or(&self.evidence.ledger);
            Player::new(&playing.maze, ground.keys, ledger, cats, seed).play(&mut playing, turns)?;
        }
        playing.finish()
    }

    fn explore(&mut self) -> Result<()> {
        let rooms = self.evidence.ground.size.pow(2) as usize;
        let mut turns_left = MOST_TURNS_PER_ROOM * rooms;
        let mut variety = Variety::default();
        let mut has_hung_at_opening = false;
        while variety.wants_another(&self.evidence, self.stage.program) && self.stage.hangs() < 2 * MOST_HANGS
        {
            let is_wary =
                has_hung_at_opening && self.stage.hangs() >= MOST_HANGS && !self.good_starts.is_empty();
            let start = if is_wary { self.good_start() } else { self.stage.next_start() };
            // While keys are still being learnt, games are short, so that what is learnt is soon used.
            let most = if self.evidence.rounds.len() < 4 { 12 } else { 8 * rooms };
            let hangs = self.stage.hangs();
            let round = self.let_player_play(start, None, turns_left.min(most))?;
            turns_left -= round.turns.len() - 1;
            match round.opening().state {
                State::Waiting => self.good_starts.extend((!is_wary).then(|| round.run.start.clone())),
                _ => has_hung_at_opening |= self.stage.hangs() > hangs,
            }
            variety.add(&round, self.evidence.ground.size);
            self.evidence.add(round);
        }
        Ok(())
    }

    /// Games on the program's own seeding. Walls that it does not list have to be walked into.
    fn play_untouched(&mut self) -> Result<()> {
        let is_listed = self.evidence.lesson.dialect.joiner.is_some();
        let hangs = self.stage.hangs();
        for _ in 0..UNTOUCHED_GAMES {
            let start = Start { force_seed: false, ..self.stage.next_start() };
            let turns = if is_listed { 0 } else { 4 * self.evidence.ground.size.pow(2) as usize };
            let round = self.let_player_play(start, Some(&Ledger::default()), turns)?;
            self.evidence.add(round);
            if self.stage.hangs() > hangs + 2 {
                break;
            }
        }
        Ok(())
    }

    /// Repeats one move of each kind by the shortest way, in case that kind is a fault that needs a witness.
    fn retrace(&mut self) -> Result<()> {
        let mut nearest: BTreeMap<(Passage, Went, bool), Move> = BTreeMap::new();
        let is_notable = |made: &&Move| match made.went {
            Went::Through => made.passage != Passage::Open || made.wins,
            Went::Stayed => made.passage == Passage::Wall || made.was_refused(),
            Went::Astray => true,
            Went::Ended => made.suspicion > 0,
            Went::Failed => self.stage.hangs() == 0,
            Went::Unseen => false,
        };
        for made in self.evidence.ledger.moves.iter().filter(is_notable) {
            let best = nearest.entry((made.passage, made.went, made.wins)).or_insert(*made);
            if distance(made.from, START) < distance(best.from, START) {
                *best = *made;
            }
        }
        let keys = self.evidence.ground.keys;
        for made in nearest.into_values() {
            let round =
                self.play_round(self.evidence.rounds[made.at.round].run.start.clone(), |playing| {
                    let route = playing.maze.routes(playing.room).remove(&made.from).unwrap_or_default();
                    for key in
                        route.into_iter().map_while(|direction| keys.key_for(direction)).chain([made.key])
                    {
                        if playing.is_on() {
                            playing.press(key)?;
                        }
                    }
                    Ok(())
                })?;
            self.evidence.add(round);
        }
        Ok(())
    }

    fn play_scenario(&mut self, scenario: &Scenario) -> Result<()> {
        let quitting = self.evidence.quitting.clone().filter(|quitting| quitting.ignored.is_none());
        let mut has_quit = false;
        let start = self.good_start();
        let start = Start { seed: scenario.start(start.seed).seed, ..start };
        let round = self.play_round(start, |playing| {
            for line in &scenario.input {
                match (direction_of(line), &quitting) {
                    _ if !playing.is_on() || has_quit => break,
                    (Some(key), _) => playing.press(key)?,
                    (None, Some(Quitting { key, confirmation, .. }))
                        if line == QUIT_KEY && is_ready(playing) =>
                    {
                        has_quit = true;
                        playing.quit(key, *confirmation)?;
                    }
                    (None, _) if line == QUIT_KEY => break,
                    (None, _) => playing.say(line)?,
                }
            }
            Ok(())
        })?;
        let is_ignored = has_quit && round.turns.last().is_some_and(|turn| turn.state != State::Ended);
        self.evidence.add(Round { hidden: scenario.hidden, ..round });
        if let Some(quitting) = self.evidence.quitting.as_mut().filter(|_| is_ignored) {
            quitting.ignored = Some(self.evidence.rounds.len() - 1);
        }
        Ok(())
    }

    /// Plays the first game again, and sees what the program makes of a key that means nothing.
    fn replay(&mut self) -> Result<()> {
        let Some(first) =
            self.evidence.rounds.iter().position(|round| round.opening().state == State::Waiting)
        else {
            return Ok(());
        };
        let Round { run, turns, .. } = &self.evidence.rounds[first];
        let is_quick = |turn: &&Turn| turn.state != State::Failed;
        let (start, keys): (_, Vec<Direction>) =
            (run.start.clone(), turns.iter().filter(is_quick).filter_map(|turn| turn.key).collect());
        let again = self.play_round(start.clone(), |playing| {
            keys.iter().try_for_each(|&key| if playing.is_on() { playing.press(key) } else { Ok(()) })
        })?;
        let first = &self.evidence.rounds[first];
        let is_same_turn = again
            .turns
            .iter()
            .zip(&first.turns)
            .all(|(new, old)| new.sight.rooms == old.sight.rooms || new.last != old.last);
        self.evidence.is_pinned = is_same_turn;
        if self.evidence.ground.keys.none_works() {
            let nonsense = self.play_round(start, |playing| playing.say("z"))?;
            let answer = |round: &Round| {
                round
                    .turns
                    .get(1)
                    .map(|turn| (turn.state, turn.sight.wording.lines().next().map(str::to_owned)))
            };
            let answers: Vec<_> = self.evidence.rounds.iter().filter_map(answer).collect();
            self.evidence.tells_keys_apart = answer(&nonsense).is_some_and(|odd| !answers.contains(&odd));
        }
        Ok(())
    }
}

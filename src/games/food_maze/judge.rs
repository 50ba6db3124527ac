//! From a program to findings: get in, explore, rule on each criterion, and look for a ghost.

use super::entrance::{Arrival, Doorway, Entrance};
use super::evidence::{Fault, Ruling};
use super::explore::Explorer;
use super::ghost::Hunt;
use super::mazes::Mazes;
use super::moves::{Clarity, Ground, Moves};
use super::own_maze::OwnMaze;
use super::player::Player;
use super::record::{Record, has_hung};
use super::score::Scores;
use super::{FOOD_EATEN, FOOD_SCORE, MAZE_ARGUMENT, MOVES, SCORE_SHOWN, TARGET, WALLS};
use super::{food, own_maze, played_criteria, target, walking, witness};
use crate::dice::game_seed;
use crate::error::Result;
use crate::finding::{Finding, Loss, Outcome, Witness};
use crate::games::board::stopped;
use crate::games::{Judgement, Trial};
use crate::program::Program;
use crate::reference::food_maze::{Rules, State};
use crate::reference::grid::Direction;
use std::collections::BTreeMap;

pub fn judge(rules: &Rules, program: &dyn Program, trial: &Trial) -> Result<Judgement> {
    let own = own_maze::find(rules, trial.data);
    let mut mazes = Mazes::new(rules, trial.seed);
    let doorway = Doorway { rules, program, seed: game_seed(trial.seed, 0) };
    let (entrance, argument) = match doorway.enter(&mut mazes, &own)? {
        Arrival::Inside(entrance, argument) => (entrance, argument),
        Arrival::ShutOut(fault) => {
            let lost =
                |id| if id == MAZE_ARGUMENT { Finding::fail } else { Finding::blocked }(id, fault.clone());
            return Ok(Judgement { findings: played_criteria().map(lost).collect(), ..Judgement::default() });
        }
        Arrival::Lost(doubt) => {
            let findings = played_criteria().map(|id| Finding::review(id, doubt.clone())).collect();
            return Ok(Judgement { findings, ..Judgement::default() });
        }
    };
    let mut explorer = explore(rules, program, &entrance, &mazes, &own, trial.seed)?;
    for scenario in trial.scenarios {
        explorer.play_scenario(scenario)?;
    }
    explorer.give_up()?;
    let suspected: Vec<Fault> = Hearing::of(rules, &explorer.games).faults().cloned().collect();
    for fault in &suspected {
        explorer.narrow_down(fault)?;
    }

    let mut judgement = Hearing::of(rules, &explorer.games).judgement();
    judgement.findings.push(with_largest_maze(argument, &explorer));
    if explorer.player.entrance.ghost_mark.is_some() {
        let note = "The program fails on a maze that places no ghost, so every test maze was given one.";
        judgement.notes.push(note.to_owned());
    }
    if rules.ghost {
        let sighting = Hunt::new(&mut explorer).run(&own)?;
        judgement.findings.push(sighting.finding);
        if sighting.escapes_seed {
            let note = "The ghost's randomness does not follow the grader's seed, so a replay may differ.";
            judgement.notes.push(note.to_owned());
        }
    }
    Ok(judgement)
}

/// A ghost may make a program fail in a maze that does not place it, or that is too small for its fixed
/// start. That must cost nothing, so mazes that suit the ghost count instead if nothing fails in them.
fn explore<'a>(
    rules: &'a Rules,
    program: &'a dyn Program,
    entrance: &Entrance,
    mazes: &Mazes,
    own: &[OwnMaze],
    seed: u64,
) -> Result<Explorer<'a>> {
    let explored = |ghost_mark, only_largest| -> Result<Explorer<'a>> {
        let player = Player::new(rules, program, Entrance { ghost_mark, ..entrance.clone() });
        let mut explorer = Explorer::new(player, mazes.clone(), seed);
        explorer.mazes.only_largest = only_largest;
        explorer.explore()?;
        Ok(explorer)
    };
    let usual = explored(entrance.ghost_mark, mazes.only_largest)?;
    if !usual.has_met_a_failure() {
        return Ok(usual);
    }
    let own_mark = own.iter().find_map(OwnMaze::ghost_mark);
    let has_ghost = |explorer: &Explorer| !explorer.player.ghost_glyphs.is_empty();
    let only_hangs = !has_ghost(&usual) && usual.games.iter().any(|game| has_hung(&game.run));
    let marked = (own_mark != entrance.ghost_mark).then_some((own_mark, mazes.only_largest));
    let roomy = (!mazes.only_largest && !only_hangs).then_some((entrance.ghost_mark, true));
    for (ghost_mark, only_largest) in marked.into_iter().chain(roomy) {
        let other = explored(ghost_mark, only_largest)?;
        if has_ghost(&other) && !other.has_met_a_failure() {
            return Ok(other);
        }
    }
    Ok(usual)
}

/// A program that gives up on a maze of the largest size has not honoured the argument that names it.
fn with_largest_maze(argument: Finding, explorer: &Explorer) -> Finding {
    let refused = explorer.too_large.as_ref().filter(|no_show| no_show.run.last().end.is_some());
    let is_whole = argument.outcome == Outcome::Earned(1.0) && explorer.player.ghost_glyphs.is_empty();
    let Some(no_show) = refused.filter(|_| is_whole) else { return argument };
    let (maze, run) = (&no_show.maze, &no_show.run);
    let given = format!("Given a maze of {} rows and {} columns", maze.rows(), maze.columns());
    let expected = State::new(maze.clone()).screen(explorer.player.rules).text;
    let shown = Witness::of(run, run.lines.len(), |_| expected.clone());
    Finding::of_parts(MAZE_ARGUMENT, 2, vec![stopped(run.last(), &given).shown_by(shown)])
}

/// The rulings on a set of games.
struct Hearing<'a> {
    rules: &'a Rules,
    games: &'a [Record],
    moves: Moves<'a>,
    scores: Scores,
    rulings: BTreeMap<&'static str, Ruling>,
}

impl<'a> Hearing<'a> {
    fn of(rules: &'a Rules, games: &'a [Record]) -> Self {
        let moves = Moves::of(rules, games);
        let scores = Scores::read(rules, games, &moves);
        let food = food::check(rules, games, &moves, &scores);
        let mut rulings = BTreeMap::from([
            (WALLS, walking::walls(&moves)),
            (TARGET, target::check(games, &moves)),
            (FOOD_SCORE, food.score),
            (FOOD_EATEN, food.eaten),
            (SCORE_SHOWN, scores.check_shown(games, &moves)),
        ]);
        rulings
            .extend(Direction::ALL.map(|way| (MOVES[way as usize], walking::direction(rules, &moves, way))));
        let mut hearing = Self { rules, games, moves, scores, rulings };
        hearing.charge_stray_failure();
        hearing.doubt_a_deaf_program();
        hearing
    }

    fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.rulings.values().flat_map(Ruling::faults)
    }

    /// A crash in only some places is usually a wrong index, which has then been charged already.
    /// Otherwise it costs once, in the criterion of the move that it happened on.
    fn charge_stray_failure(&mut self) {
        if self.rulings.iter().any(|(&id, ruling)| id != SCORE_SHOWN && !ruling.faults().is_empty()) {
            return;
        }
        let strays = || self.moves.stray_failures.iter().filter(|one| one.clarity == Clarity::Clear);
        let Some(first) = strays().min_by_key(|one| (one.record.is_hidden, one.scene)) else { return };
        let of_key = |&key: &char| Fault::best(strays().filter(|one| one.key == key).map(Fault::stop));
        let keys = self.rules.keys.of(first.meant);
        let whole = |id| (id, Ruling::of(Some(Fault::stop(first)), false));
        let (id, ruling) = match first.ahead() {
            Some(Ground::Wall) => whole(WALLS),
            Some(Ground::Food) => whole(FOOD_SCORE),
            Some(Ground::Eaten) => whole(FOOD_EATEN),
            Some(Ground::Target) => whole(TARGET),
            Some(Ground::Empty) | None => {
                let faults = keys.iter().filter_map(of_key).collect();
                (MOVES[first.meant as usize], Ruling::Broken { faults, parts: keys.len() })
            }
        };
        self.rulings.insert(id, ruling);
    }

    /// A program that prints something but never draws again may be stuck at a question of its own.
    fn doubt_a_deaf_program(&mut self) {
        let all = &self.moves.all;
        let is_deaf = all.iter().all(|one| one.goes_on() && one.step.scene.sights.is_empty());
        if let Some(one) = all.iter().find(|one| !one.step.scene.lines.is_empty()).filter(|_| is_deaf) {
            let doubt =
                Fault::on(one, "The program never drew the maze again, and may be asking something else.");
            for (_, ruling) in self
                .rulings
                .iter_mut()
                .filter(|(id, ruling)| **id != SCORE_SHOWN || !ruling.faults().is_empty())
            {
                *ruling = Ruling::Unclear(doubt.clone().into());
            }
        }
    }

    fn judgement(&self) -> Judgement {
        let findings = self.rulings.iter().map(|(&id, ruling)| match ruling {
            Ruling::Kept => Finding::pass(id),
            Ruling::Broken { faults, parts } => {
                Finding::of_parts(id, *parts, faults.iter().map(|fault| self.loss(fault)).collect())
            }
            Ruling::Unclear(doubt) => Finding::review(id, self.loss(doubt)),
            Ruling::Untried => self.untried(id),
        });
        let has_failed = |fault: &Fault| self.games[fault.game].scene(fault.scene).failure().is_some();
        let is_told = self.faults().any(has_failed);
        let uncharged = self.moves.stray_failures.iter().find(|one| !one.record.is_hidden && !is_told);
        let note =
            uncharged.map(|one| format!("{} That cost nothing by itself.", Fault::stop(one).loss.message));
        Judgement { findings: findings.collect(), notes: Vec::from_iter(note), ..Judgement::default() }
    }

    /// Names the fault that put a criterion out of reach, if there is one.
    fn untried(&self, id: &str) -> Finding {
        let causes: &[&str] = match id {
            FOOD_SCORE => &[SCORE_SHOWN, WALLS, TARGET],
            FOOD_EATEN => &[FOOD_SCORE, SCORE_SHOWN, WALLS, TARGET],
            TARGET => &[WALLS],
            WALLS if self.moves.can_walk() => &[],
            _ => &[TARGET],
        };
        let cause = causes.iter().chain(&MOVES).find_map(|cause| self.rulings[cause].faults().first());
        let stop = || self.games.iter().find(|game| game.opening.end.is_some() && self.moves.all.is_empty());
        match (cause, stop()) {
            (Some(fault), _) => Finding::blocked(id, self.loss(fault)),
            (None, Some(game)) => {
                let loss = stopped(game.run.last(), "Before the first move");
                Finding::blocked(
                    id,
                    loss.shown_by(witness::of(self.rules, game, 0, &self.moves.ghost_glyphs, |_| None)),
                )
            }
            (None, None) => {
                let doubt = Loss::new("The grader could not get a game to show this.");
                let longest = (0..self.games.len()).filter(|&game| !self.games[game].is_hidden);
                let shown = longest.max_by_key(|&game| self.games[game].steps.len().min(20));
                Finding::review(
                    id,
                    shown.map_or(doubt.clone(), |game| {
                        let record = &self.games[game];
                        self.loss(&Fault::at(game, record, record.steps.len().min(20), doubt))
                    }),
                )
            }
        }
    }

    fn loss(&self, fault: &Fault) -> Loss {
        let score = |scene| self.scores.at(fault.game, scene);
        let shown =
            witness::of(self.rules, &self.games[fault.game], fault.scene, &self.moves.ghost_glyphs, score);
        fault.loss.clone().shown_by(shown)
    }
}

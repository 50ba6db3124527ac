//! Looks for a ghost and follows it. These games count for the extra credit and for nothing else.

use super::explore::Explorer;
use super::mazes::{self, SQUARE, WIDE};
use super::own_maze::OwnMaze;
use super::player::Setup;
use super::record::{self, Record, ghosts_in};
use super::tour::Controls;
use super::trail::Trail;
use super::{GHOST, questions, witness};
use crate::engine::roamer::Habit;
use crate::error::Result;
use crate::finding::{Finding, Loss, Witness};
use crate::program::run_script;
use crate::reference::Dice;
use crate::reference::food_maze::Tile;
use crate::reference::food_maze::file::{self, GhostMark};
use crate::reference::grid::{Direction, Terrain, distance};

/// The share for a ghost that appears but breaks a rule or never moves.
const SHARE_FOR_APPEARING: f64 = 0.4;

/// A fault that shows in one game of 25 escapes this many less than once in 100: (24/25)^113 < 0.01.
const GAMES: usize = 113;
const TURNS: usize = 10;

/// The first games are longer, for a ghost that comes or wakes late.
const LONG_GAMES: usize = 6;
const LONG_TURNS: usize = 60;

/// Where a ghost may show itself.
#[derive(Clone, Copy)]
enum Haunt<'a> {
    /// Any maze: the program places the ghost.
    Anywhere,
    OwnFile(&'a OwnMaze<'a>),
    /// A test maze that holds this mark.
    Marked(GhostMark),
}

pub struct Hunt<'a, 'e> {
    explorer: &'e mut Explorer<'a>,
    controls: Controls,
    games: Vec<Record>,
    /// A maze of the student's own, with a ghost's mark, that could not be followed.
    unread: Option<Loss>,
}

pub struct Sighting {
    pub finding: Finding,
    /// The same seed and keys gave another game.
    pub escapes_seed: bool,
}

impl<'a, 'e> Hunt<'a, 'e> {
    pub fn new(explorer: &'e mut Explorer<'a>) -> Self {
        let controls = Controls::of(&explorer.moves().habits);
        Self { explorer, controls, games: Vec::new(), unread: None }
    }

    pub fn run(mut self, own: &[OwnMaze]) -> Result<Sighting> {
        let haunts = self.find_haunts(own)?;
        if haunts.is_empty() {
            let finding = match self.unread {
                Some(doubt) => Finding::review(GHOST, doubt),
                None => Finding::fail(GHOST, Loss::new("No ghost appeared.")),
            };
            return Ok(Sighting { finding, escapes_seed: false });
        }
        let mut trail = Trail::default();
        for round in 0..GAMES {
            let turns = if round < LONG_GAMES { LONG_TURNS } else { TURNS };
            self.wander(haunts[round % haunts.len()], turns, round % 2 == 0)?;
            trail.follow(&self.games, &self.explorer.player.ghost_glyphs);
            if trail.fault.is_some()
                || (round >= 2 * LONG_GAMES && trail.roaming.habit() == Habit::NeverMoves)
            {
                break;
            }
        }
        let first = self.games.iter().position(|game| !game.ghost_glyphs.is_empty()).unwrap_or_default();
        let finding = match trail.verdict(&self.games, first) {
            None => Finding::pass(GHOST),
            Some(fault) => {
                let glyphs = &self.explorer.player.ghost_glyphs;
                let shown = witness::of(
                    self.explorer.player.rules,
                    &self.games[fault.game],
                    fault.scene,
                    glyphs,
                    |_| None,
                );
                Finding::share(GHOST, SHARE_FOR_APPEARING, vec![fault.loss.shown_by(shown)])
            }
        };
        let run = &self.games[first].run;
        let again = run_script(self.explorer.player.program, run.start.clone(), &run.lines)?;
        Ok(Sighting { finding, escapes_seed: again.turns != run.turns })
    }

    /// A ghost that has a mark is watched only where it has one, as elsewhere it may be left unplaced.
    fn find_haunts<'o>(&mut self, own: &'o [OwnMaze]) -> Result<Vec<Haunt<'o>>> {
        let (marked, plain): (Vec<&OwnMaze>, Vec<&OwnMaze>) =
            own.iter().filter(|own| own.read.is_ok()).take(4).partition(|own| own.ghost_mark().is_some());
        let is_anywhere = !record::ghost_glyphs(&self.explorer.games).is_empty();
        for (own, mark) in marked.into_iter().filter_map(|own| Some((own, own.ghost_mark()?))) {
            if self.shows_ghost(Haunt::OwnFile(own))? {
                let is_portable = self.shows_ghost(Haunt::Marked(mark))?;
                return Ok([Haunt::OwnFile(own)]
                    .into_iter()
                    .chain(is_portable.then_some(Haunt::Marked(mark)))
                    .collect());
            }
        }
        if is_anywhere {
            self.games.extend(self.explorer.games.extract_if(.., |game| !game.is_hidden));
            return Ok(vec![Haunt::Anywhere]);
        }
        for own in plain {
            if self.shows_ghost(Haunt::OwnFile(own))? {
                return Ok(vec![Haunt::OwnFile(own)]);
            }
        }
        // A program may draw any unknown code somehow, so the handout's counts only if what it draws moves.
        let usual = Haunt::Marked(GhostMark::Code(self.explorer.player.rules.codes.ghost));
        if self.shows_ghost(usual)? {
            let mut trail = Trail::default();
            trail.follow(&self.games, &self.explorer.player.ghost_glyphs);
            if trail.roaming.has_moved() {
                return Ok(vec![usual]);
            }
            self.games.clear();
        }
        Ok(Vec::from_iter(self.try_other_answers()?.then_some(Haunt::Anywhere)))
    }

    /// The ghost may be behind a choice in the opening menu. If so, that choice is kept.
    fn try_other_answers(&mut self) -> Result<bool> {
        let usual = self.explorer.player.entrance.answers.clone();
        let Some(asked) = self.explorer.games.first().map(|game| game.run.turns[..usual.len()].to_vec())
        else {
            return Ok(false);
        };
        for (index, question) in asked.iter().enumerate() {
            for choice in
                questions::offered(&question.text).into_iter().filter(|choice| *choice != usual[index])
            {
                self.explorer.player.entrance.answers[index] = choice;
                if self.shows_ghost(Haunt::Anywhere)? {
                    return Ok(true);
                }
            }
            self.explorer.player.entrance.answers.clone_from(&usual);
        }
        Ok(false)
    }

    fn shows_ghost(&mut self, haunt: Haunt) -> Result<bool> {
        let known = self.games.len();
        self.wander(haunt, LONG_TURNS, false)?;
        let has_ghost = self.games.get(known).is_some_and(|game| !game.ghost_glyphs.is_empty());
        self.games.truncate(known + usize::from(has_ghost));
        Ok(has_ghost)
    }

    fn setup(&mut self, haunt: Haunt) -> Setup {
        let size = if self.explorer.mazes.dice.below(2) == 0 { SQUARE } else { WIDE };
        let maze = self.explorer.mazes.any(size);
        let setup = self.explorer.setup(maze);
        match haunt {
            Haunt::OwnFile(OwnMaze { read: Ok(file), text, path }) => {
                let name = path.rsplit('/').next().map(str::to_owned);
                Setup { maze: file.maze.clone(), text: Some(text.clone()), name, ..setup }
            }
            Haunt::Marked(mark) => {
                let maze = mazes::haunted(setup.maze);
                let text = Some(file::write(&maze, self.explorer.player.rules.codes, Some(mark)));
                Setup { maze, text, ..setup }
            }
            Haunt::OwnFile(_) | Haunt::Anywhere => setup,
        }
    }

    /// Walks at random or, for a ghost that stirs only when the player is near, mostly towards it.
    fn wander(&mut self, haunt: Haunt, turns: usize, seeks: bool) -> Result<()> {
        let setup = self.setup(haunt);
        let Explorer { player, mazes, .. } = &mut *self.explorer;
        let (controls, glyphs, rules) = (&self.controls, player.ghost_glyphs.clone(), player.rules);
        let played = player.play(setup, |game| {
            let here = game.position();
            let ahead = |way: Direction| game.maze.tile(here.step(way));
            let mut ways = controls.ways();
            let may_bump = mazes.dice.below(8) == 0;
            ways.retain(|&way| game.maze.contains(here.step(way)) && ahead(way) != Tile::Target);
            if !may_bump && ways.iter().any(|&way| ahead(way) != Tile::Wall) {
                ways.retain(|&way| ahead(way) != Tile::Wall);
            }
            let ghost = ghosts_in(game.latest_picture(), &glyphs).first().copied();
            let closer = ghost.filter(|&ghost| seeks && distance(here, ghost) > 2 && mazes.dice.below(4) > 0);
            let closer = closer
                .and_then(|ghost| ways.iter().copied().min_by_key(|&way| distance(here.step(way), ghost)));
            let key = closer.or_else(|| mazes.pick(&ways)).and_then(|way| mazes.pick(controls.keys(way)));
            (game.steps.len() < turns).then(|| key.unwrap_or(rules.keys.up[0]).to_string())
        })?;
        match (played, haunt) {
            (Ok(game), _) => self.games.push(game),
            (Err(no_show), Haunt::OwnFile(own))
                if own.ghost_mark().is_some() && no_show.run.last().end.is_none() =>
            {
                let doubt =
                    format!("The grader could not follow the game on {}, which may hold a ghost.", own.path);
                let shown = Witness::of(&no_show.run, no_show.run.lines.len(), |_| String::new());
                self.unread = Some(Loss::new(doubt).shown_by(shown));
            }
            (Err(_), _) => {}
        }
        Ok(())
    }
}

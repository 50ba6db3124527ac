//! Looks for a ghost and follows it. These games count for the extra credit and for nothing else.

use super::explore::Explorer;
use super::mazes::{self, SQUARE, WIDE};
use super::observation::ghosts_in;
use super::own_maze::OwnMaze;
use super::player::Setup;
use super::trail::Trail;
use crate::engine::dialogue::GAMES;
use crate::engine::keys::KeyMap;
use crate::engine::roamer::Pattern;
use crate::engine::verdict::{Fault, Ruling};
use crate::error::Result;
use crate::finding::{Loss, Witness};
use crate::program::run_script;
use crate::reference::Dice;
use crate::reference::food_maze::Tile;
use crate::reference::food_maze::file::{self, GhostMark};
use crate::reference::grid::{Direction, Terrain, distance};

/// The share for a ghost that appears but breaks a rule or never moves.
const SHARE_FOR_APPEARING: f64 = 0.4;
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

struct Hunt<'a, 'e> {
    explorer: &'e mut Explorer<'a>,
    keys: KeyMap<char>,
    /// The first game in which the ghost is watched.
    first_game: usize,
    /// A maze of the student's own, with a ghost's mark, that could not be followed.
    unread: Option<Loss>,
}

pub fn faulty(fault: Fault) -> Ruling {
    Ruling::Broken(SHARE_FOR_APPEARING, vec![fault])
}

pub fn judge(explorer: &mut Explorer, own: &[OwnMaze], notes: &mut Vec<String>) -> Result<Ruling> {
    let (keys, first_game) = (explorer.moves().keys, explorer.player.games.len());
    let mut hunt = Hunt { explorer, keys, first_game, unread: None };
    let haunts = hunt.find_haunts(own)?;
    if haunts.is_empty() {
        let none = Ruling::lost(Fault::untried("No ghost appeared."));
        return Ok(hunt.unread.map_or(none, |doubt| Ruling::unclear(Fault::given(doubt))));
    }
    let (mut trail, budget) = (Trail::from(hunt.first_game), hunt.explorer.player.dialogue.budget);
    for round in 0..GAMES {
        let turns = if round < LONG_GAMES { LONG_TURNS } else { TURNS };
        hunt.wander(haunts[round % haunts.len()], turns, round % 2 == 0)?;
        trail.follow(&hunt.explorer.player);
        let is_still = round >= 2 * LONG_GAMES && trail.roaming.pattern() == Pattern::NeverMoves;
        if trail.fault.is_some() || is_still || budget.is_low() {
            break;
        }
    }
    let mut watched = hunt.explorer.player.games[hunt.first_game..].iter();
    let Some(first) = watched.find(|game| !game.ghost_glyphs.is_empty()) else { return Ok(Ruling::UNTRIED) };
    if run_script(budget, first.run.start.clone(), &first.run.lines)?.turns != first.run.turns {
        notes.push(
            "The ghost's randomness does not follow the grader's seed, so a replay may differ.".to_owned(),
        );
    }
    Ok(trail.verdict(first).map_or(Ruling::Kept, faulty))
}

impl Hunt<'_, '_> {
    /// A ghost that has a mark is watched only where it has one, as elsewhere it may be left unplaced.
    fn find_haunts<'o>(&mut self, own: &'o [OwnMaze]) -> Result<Vec<Haunt<'o>>> {
        let (marked, plain): (Vec<&OwnMaze>, Vec<&OwnMaze>) =
            own.iter().filter(|own| own.read.is_ok()).take(4).partition(|own| own.ghost_mark().is_some());
        let is_anywhere = !self.explorer.player.ghost_glyphs.is_empty();
        for (own, mark) in marked.into_iter().filter_map(|own| Some((own, own.ghost_mark()?))) {
            if self.shows_ghost(Haunt::OwnFile(own))? {
                let elsewhere = self.shows_ghost(Haunt::Marked(mark))?.then_some(Haunt::Marked(mark));
                return Ok([Haunt::OwnFile(own)].into_iter().chain(elsewhere).collect());
            }
        }
        if is_anywhere {
            self.first_game = 0;
            return Ok(vec![Haunt::Anywhere]);
        }
        for own in plain {
            if self.shows_ghost(Haunt::OwnFile(own))? {
                return Ok(vec![Haunt::OwnFile(own)]);
            }
        }
        // A program may draw any unknown code somehow, so the handout's counts only if what it draws moves.
        let usual = Haunt::Marked(GhostMark::Code(self.explorer.player.rules.codes.ghost));
        self.shows_ghost(usual)?;
        let mut trail = Trail::from(self.first_game);
        trail.follow(&self.explorer.player);
        if !trail.roaming.has_moved() {
            self.explorer.player.ghost_glyphs.clear();
        }
        Ok(Vec::from_iter(trail.roaming.has_moved().then_some(usual)))
    }

    fn shows_ghost(&mut self, haunt: Haunt) -> Result<bool> {
        let known = self.explorer.player.games.len();
        self.wander(haunt, LONG_TURNS, false)?;
        let games = &mut self.explorer.player.games;
        let has_ghost = games.get(known).is_some_and(|game| !game.ghost_glyphs.is_empty());
        games.truncate(known + usize::from(has_ghost));
        Ok(has_ghost)
    }

    fn setup(&mut self, haunt: Haunt) -> Setup {
        let size = if self.explorer.mazes.dice.below(2) == 0 { SQUARE } else { WIDE };
        let setup = self.explorer.setup(|mazes| mazes.any(size));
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
        let Explorer { player, mazes } = &mut *self.explorer;
        let (keys, glyphs, rules, dice) =
            (&self.keys, player.ghost_glyphs.clone(), player.rules, &mut mazes.dice);
        let undrawn = player.undrawn.len();
        player.play(setup, |game| {
            let here = game.position();
            let ahead = |way: Direction| game.maze.tile(here.step(way));
            let mut ways = Direction::ALL.to_vec();
            ways.retain(|&way| {
                keys.key_for(way).is_some()
                    && game.maze.contains(here.step(way))
                    && ahead(way) != Tile::Target
            });
            if dice.below(8) > 0 && ways.iter().any(|&way| ahead(way) != Tile::Wall) {
                ways.retain(|&way| ahead(way) != Tile::Wall);
            }
            let ghost = ghosts_in(game.latest_picture(), &glyphs).first().copied();
            let closer = ghost.filter(|&ghost| seeks && distance(here, ghost) > 2 && dice.below(4) > 0);
            let closer = closer
                .and_then(|ghost| ways.iter().copied().min_by_key(|&way| distance(here.step(way), ghost)));
            let key = closer.or_else(|| dice.pick(&ways)).and_then(|way| dice.pick(&keys.keys_for(way)));
            (game.observations.len() <= turns).then(|| key.unwrap_or(rules.keys.up[0]).to_string())
        })?;
        if let (Some((_, run)), Haunt::OwnFile(own)) = (player.undrawn.drain(undrawn..).next(), haunt)
            && own.ghost_mark().is_some()
            && run.last().end.is_none()
        {
            let doubt =
                format!("The grader could not follow the game on {}, which may hold a ghost.", own.path);
            self.unread =
                Some(Loss::new(doubt).shown_by(Witness::of(&run, run.lines.len(), |_| String::new())));
        }
        Ok(())
    }
}

//! Looks for a ghost and follows it. These games count for the extra credit and for nothing else.

use super::explore::Explorer;
use super::mazes::{self, SQUARE, WIDE};
use super::observation::ghosts_in;
use super::own_maze::OwnMaze;
use super::player::Setup;
use super::trail::Trail;
use crate::common::error::Result;
use crate::engine::dialogue::GAMES;
use crate::engine::keys::KeyMap;
use crate::engine::roamer::Pattern;
use crate::engine::verdict::{Fault, Ruling};
use crate::model::finding::{Loss, Witness};
use crate::model::program::run_script;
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

/// The walk bumps, and strays from a ghost that it seeks, about once in so many moves. It comes no closer than this.
const MOVES_PER_BUMP: usize = 8;
const MOVES_PER_DETOUR: usize = 4;
const CLOSE: i32 = 2;

/// Where a ghost may show itself.
#[derive(Clone, Copy)]
enum Setting<'a> {
    /// Any maze: the program places the ghost.
    Anywhere,
    OwnFile(&'a OwnMaze<'a>),
    /// A test maze that holds this mark.
    Marked(GhostMark),
}

struct GhostSearch<'a, 'e> {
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
    let mut search = GhostSearch { explorer, keys, first_game, unread: None };
    let settings = search.find_settings(own)?;
    if settings.is_empty() {
        let none = Ruling::lost(Fault::untried("No ghost appeared."));
        return Ok(search.unread.map_or(none, |doubt| Ruling::unclear(Fault::given(doubt))));
    }
    let (mut trail, budget) = (Trail::from(search.first_game), search.explorer.player.dialogue.budget);
    for round in 0..GAMES {
        let turns = if round < LONG_GAMES { LONG_TURNS } else { TURNS };
        search.wander(settings[round % settings.len()], turns, round % 2 == 0)?;
        trail.follow(&search.explorer.player);
        let is_still = round >= 2 * LONG_GAMES && trail.roaming.pattern() == Pattern::NeverMoves;
        if trail.fault.is_some() || is_still || budget.is_low() {
            break;
        }
    }
    let mut watched = search.explorer.player.games[search.first_game..].iter();
    let Some(first) = watched.find(|game| !game.ghost_glyphs.is_empty()) else { return Ok(Ruling::UNTRIED) };
    if run_script(budget, first.run.start.clone(), &first.run.lines)?.turns != first.run.turns {
        notes.push(
            "The ghost's randomness does not follow the grader's seed, so a replay may differ.".to_owned(),
        );
    }
    Ok(trail.verdict(first).map_or(Ruling::Kept, faulty))
}

impl GhostSearch<'_, '_> {
    /// A ghost that has a mark is watched only where it has one, as elsewhere it may be left unplaced.
    fn find_settings<'o>(&mut self, own: &'o [OwnMaze]) -> Result<Vec<Setting<'o>>> {
        let (marked, plain): (Vec<&OwnMaze>, Vec<&OwnMaze>) =
            own.iter().filter(|own| own.read.is_ok()).take(4).partition(|own| own.ghost_mark().is_some());
        let is_anywhere = !self.explorer.player.ghost_glyphs.is_empty();
        for (own, mark) in marked.into_iter().filter_map(|own| Some((own, own.ghost_mark()?))) {
            if self.shows_ghost(Setting::OwnFile(own))? {
                let elsewhere = self.shows_ghost(Setting::Marked(mark))?.then_some(Setting::Marked(mark));
                return Ok([Setting::OwnFile(own)].into_iter().chain(elsewhere).collect());
            }
        }
        if is_anywhere {
            self.first_game = 0;
            return Ok(vec![Setting::Anywhere]);
        }
        for own in plain {
            if self.shows_ghost(Setting::OwnFile(own))? {
                return Ok(vec![Setting::OwnFile(own)]);
            }
        }
        // A program may draw any unknown code somehow, so the handout's counts only if what it draws moves.
        let usual = Setting::Marked(GhostMark::Code(self.explorer.player.rules.codes.ghost));
        self.shows_ghost(usual)?;
        let mut trail = Trail::from(self.first_game);
        trail.follow(&self.explorer.player);
        if !trail.roaming.has_moved() {
            self.explorer.player.ghost_glyphs.clear();
        }
        Ok(Vec::from_iter(trail.roaming.has_moved().then_some(usual)))
    }

    fn shows_ghost(&mut self, setting: Setting) -> Result<bool> {
        let known = self.explorer.player.games.len();
        self.wander(setting, LONG_TURNS, false)?;
        let games = &mut self.explorer.player.games;
        let has_ghost = games.get(known).is_some_and(|game| !game.ghost_glyphs.is_empty());
        games.truncate(known + usize::from(has_ghost));
        Ok(has_ghost)
    }

    fn setup(&mut self, setting: Setting) -> Setup {
        let size = if self.explorer.mazes.dice.below(2) == 0 { SQUARE } else { WIDE };
        let setup = self.explorer.setup(|mazes| mazes.any(size));
        match setting {
            Setting::OwnFile(OwnMaze { read: Ok(file), text, path }) => {
                let name = path.rsplit('/').next().map(str::to_owned);
                Setup { maze: file.maze.clone(), text: Some(text.clone()), name, ..setup }
            }
            Setting::Marked(mark) => {
                let maze = mazes::with_ghost(setup.maze);
                let text = Some(file::write(&maze, self.explorer.player.rules.codes, Some(mark)));
                Setup { maze, text, ..setup }
            }
            Setting::OwnFile(_) | Setting::Anywhere => setup,
        }
    }

    /// Walks at random or, for a ghost that stirs only when the player is near, mostly towards it.
    fn wander(&mut self, setting: Setting, turns: usize, seeks: bool) -> Result<()> {
        let setup = self.setup(setting);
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
            if dice.below(MOVES_PER_BUMP) > 0 && ways.iter().any(|&way| ahead(way) != Tile::Wall) {
                ways.retain(|&way| ahead(way) != Tile::Wall);
            }
            let ghost = ghosts_in(game.latest_picture(), &glyphs).first().copied();
            let closer = ghost
                .filter(|&ghost| seeks && distance(here, ghost) > CLOSE && dice.below(MOVES_PER_DETOUR) > 0);
            let closer = closer
                .and_then(|ghost| ways.iter().copied().min_by_key(|&way| distance(here.step(way), ghost)));
            let key = closer.or_else(|| dice.pick(&ways)).and_then(|way| dice.pick(&keys.keys_for(way)));
            (game.observations.len() <= turns).then(|| key.unwrap_or(rules.keys.up[0]).to_string())
        })?;
        if let (Some((_, run)), Setting::OwnFile(own)) = (player.undrawn.drain(undrawn..).next(), setting)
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

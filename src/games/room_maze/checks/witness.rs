//! Losses with their witnesses: the program's turns beside the reference's, replayed on the program's walls and cat.

use crate::finding::{FloorPlan, Loss, Room, Rooms, Witness};
use crate::games::board::stopped;
use crate::games::room_maze::play::evidence::Evidence;
use crate::games::room_maze::play::moves::{At, Move};
use crate::games::room_maze::play::round::{Round, Turn};
use crate::games::room_maze::play::table::State;
use crate::reference::grid::{Cell, Direction, Terrain};
use crate::reference::room_maze::{Maze, Outcome, Positions, START, Wall, doorways, text};

/// What a witness is about, where that changes what the reference is to show.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    /// The reference's last move goes where the key is meant to, not where it does.
    Key,
    /// The reference has a cat. In other witnesses it has one only if the program does.
    MissingCat,
    Other,
}

impl Evidence {
    pub fn turn(&self, at: At) -> &Turn {
        &self.rounds[at.round].turns[at.turn]
    }

    /// The one to tell of: not hidden if possible, and reached with the fewest keys.
    pub fn earliest<T>(&self, found: impl IntoIterator<Item = T>, at: impl Fn(&T) -> At) -> Option<T> {
        found.into_iter().min_by_key(|item| (self.rounds[at(item).round].hidden, self.turn(at(item)).last))
    }

    pub fn first_move(&self, is_it: impl Fn(&Move) -> bool) -> Option<Move> {
        self.earliest(self.ledger.moves.iter().copied().filter(is_it), |made| made.at)
    }

    pub fn loss(&self, at: At, message: impl Into<String>) -> Loss {
        self.witnessed(at, Loss::new(message), Topic::Other)
    }

    pub fn missing_cat(&self) -> Loss {
        self.witnessed(At { round: 0, turn: 0 }, Loss::new("The game shows no cat."), Topic::MissingCat)
    }

    pub fn key_loss(&self, at: At, message: String) -> Loss {
        self.witnessed(at, Loss::new(message), Topic::Key)
    }

    /// Says how the program stopped on that turn.
    pub fn stop(&self, at: At, when: &str) -> Loss {
        let turn = &self.rounds[at.round].run.turns[self.turn(at).last];
        self.witnessed(at, stopped(turn, when), Topic::Other)
    }

    /// "Moving down from a1", by the key's name.
    pub fn moving(&self, made: &Move) -> String {
        format!("moving {} from {}", self.ground.keys.meant(made.direction).name(), text::room(made.from))
    }

    fn witnessed(&self, at: At, loss: Loss, topic: Topic) -> Loss {
        let round = &self.rounds[at.round];
        let mut expected = vec![String::new(); round.turns[at.turn].last + 1];
        let has_cat = self.rules.cat && (topic == Topic::MissingCat || self.lesson.dialect.has_cat());
        let mut positions = Positions { mouse: START, cat: has_cat.then(|| self.lawful_cat(round)) };
        expected[round.opening().last] = text::opening(&self.lawful_maze(round), positions);
        let mut due = vec![positions];
        for (index, turn) in round.turns.iter().enumerate().take(at.turn + 1).skip(1) {
            let before = &round.turns[index - 1];
            positions.mouse = before.mouse.unwrap_or(positions.mouse);
            positions.cat = before.sight.cat.last().copied().or(positions.cat).filter(|_| has_cat);
            let is_last = index == at.turn;
            // Earlier turns follow the program's own keys and grid, so that only the last one differs.
            let maze = round.maze(if is_last { self.rules.size } else { self.ground.size });
            expected[before.last + 1] = match turn.key {
                Some(key) => {
                    let keys = self.ground.keys;
                    let direction =
                        if is_last && topic == Topic::Key { keys.meant(key) } else { keys.assumed(key) };
                    let outcome = nearest_outcome(&maze, positions, direction, turn);
                    positions = outcome.after;
                    text::turn(&outcome)
                }
                None if is_last => text::FAREWELL.to_owned(),
                None => text::unknown_key(positions),
            };
            due.push(positions);
        }
        let witness = Witness::of(&round.run, expected.len() - 1, |index| expected[index].clone());
        let rooms = Some(Box::new(self.rooms(round, &due)));
        Loss { hidden: round.hidden, ..loss.shown_by(Witness { rooms, ..witness }) }
    }

    /// Both mazes, for the turns on which the mouse and the cat were `due` in these rooms.
    fn rooms(&self, round: &Round, due: &[Positions]) -> Rooms {
        let room = |cell: Cell| -> Room { [cell.row, cell.column] };
        let plan = |size: i32, walls: &[Wall]| FloorPlan {
            size,
            walls: walls.iter().map(|wall| [room(wall.0), room(wall.1)]).collect(),
            mouse: Vec::new(),
            cat: Vec::new(),
        };
        // Moves are judged on the program's own walls, so only a loss at the opening shows others.
        let maze = if due.len() == 1 { self.lawful_maze(round) } else { round.maze(self.rules.size) };
        let mut expected = plan(self.rules.size, &maze.walls);
        let mut actual = plan(self.ground.size, &round.listing.walls);
        for (turn, due) in round.turns.iter().zip(due) {
            // A turn has several steps where the program asked a question in it.
            let steps = turn.last + 1;
            expected.mouse.resize(steps, Some(room(due.mouse)));
            expected.cat.resize(steps, due.cat.map(room));
            actual.mouse.resize(steps, turn.mouse.map(room));
            actual.cat.resize(steps, turn.sight.cat.last().copied().map(room));
        }
        Rooms { expected, actual }
    }

    /// The program's walls, with any that break a rule replaced.
    fn lawful_maze(&self, round: &Round) -> Maze {
        let Self { rules, ground, .. } = self;
        let places: Vec<Wall> = doorways(ground.size).collect();
        let mut walls: Vec<Wall> = Vec::new();
        for &wall in round.listing.walls.iter().chain(places.iter().rev().skip(2)) {
            if places.contains(&wall.sorted()) && walls.iter().all(|other| other.sorted() != wall.sorted()) {
                walls.push(wall);
            }
        }
        walls.truncate(rules.walls);
        Maze { size: ground.size, walls }
    }

    /// The program's cat, or another if that one breaks a rule.
    fn lawful_cat(&self, round: &Round) -> Cell {
        let starts = round.maze(self.ground.size).cat_starts();
        let shown =
            round.turns.iter().find_map(|turn| turn.sight.cat.first()).filter(|cat| starts.contains(cat));
        *shown.unwrap_or(&starts[starts.len() / 2])
    }
}

/// Of the outcomes that the rules allow, the one most like what the program did.
fn nearest_outcome(maze: &Maze, before: Positions, direction: Direction, turn: &Turn) -> Outcome {
    let cat: Option<Cell> = turn.sight.cat.last().copied();
    let target =
        if maze.allows(before.mouse, direction) { before.mouse.step(direction) } else { before.mouse };
    let differences = |outcome: &Outcome| {
        let mouse = turn.mouse.unwrap_or(target);
        let is_other_cat = cat.is_some() && outcome.after.cat != cat;
        (
            outcome.after.mouse != mouse,
            is_other_cat,
            outcome.ending.is_some() != (turn.state == State::Ended),
            outcome.after.cat == before.cat,
        )
    };
    maze.outcomes(before, direction).into_iter().min_by_key(differences).expect("every turn has an outcome")
}

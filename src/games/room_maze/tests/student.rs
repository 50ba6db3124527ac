//! The reference game in any of many dialects, with a rule broken on request.

use super::bugs::Bug;
use super::wording::{WalkIn, Wording};
use crate::common::dice::SeededDice;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Failure, FailureKind, Program, Session, Start, Turn};
use crate::reference::Dice;
use crate::reference::grid::Direction::{self, Down, Left, Right, Up};
use crate::reference::grid::{Cell, Passage, Terrain};
use crate::reference::room_maze::{Maze, Rules, START, Wall, rooms};

pub struct Student {
    pub rules: Rules,
    pub wording: Wording,
    pub bug: Bug,
    /// Where the grader's seed does not reach: how many runs start in the same second.
    pub runs_per_second: Option<u64>,
    pub runs: std::cell::Cell<u64>,
}

impl Program for Student {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let run = self.runs.replace(self.runs.get() + 1);
        let seed = match (self.bug, self.runs_per_second) {
            (Bug::ConstantSeed, _) => 42,
            (Bug::NeverSeeds, _) if !start.force_seed => 1,
            (_, Some(runs)) => run / runs,
            (_, None) => start.seed,
        };
        let mut game = Game::new(self, SeededDice::new(seed));
        let opening = game.open();
        Ok((Box::new(game), opening))
    }

    fn takes_seed(&self) -> bool {
        self.runs_per_second.is_none()
    }

    /// Its clock counts runs.
    fn let_time_pass(&self) {}
}

#[derive(Clone, Copy, PartialEq)]
enum Awaiting {
    OpeningAnswer,
    Move,
    GoingOn,
    Confirmation,
    Exit,
}

struct Game<'a> {
    wording: &'a Wording,
    bug: Bug,
    maze: Maze,
    mouse: Cell,
    cat: Option<Cell>,
    dice: SeededDice,
    awaiting: Awaiting,
    has_quit_once: bool,
    has_asked_once: bool,
}

fn failed(kind: FailureKind) -> Turn {
    Turn {
        text: String::new(),
        end: Some(End::Failed(Failure { kind, what: "failed".to_owned(), place: None })),
    }
}

impl<'a> Game<'a> {
    fn new(student: &'a Student, mut dice: SeededDice) -> Self {
        let Student { rules, bug, .. } = *student;
        let count = match bug {
            Bug::TwoWalls => 2,
            Bug::UnlistedWall => rules.walls + 1,
            _ => rules.walls,
        };
        let mut maze = Maze::scattered(Rules { walls: count, ..rules }, &mut dice);
        maze.walls.iter_mut().filter(|_| dice.below(2) == 0).for_each(|wall| *wall = Wall(wall.1, wall.0));
        let is_rare = dice.below(25) == 0;
        match bug {
            Bug::RareDuplicateWall if is_rare => maze.walls[1] = Wall(maze.walls[0].1, maze.walls[0].0),
            Bug::DistantWall | Bug::PicksDistantRooms => {
                maze.walls[2].1 = Cell::new((maze.walls[2].0.row + 2) % rules.size, 1)
            }
            Bug::OnlyDistantWalls => {
                let rooms: Vec<Cell> = rooms(rules.size).collect();
                maze.walls.iter_mut().for_each(|wall| wall.1 = rooms[dice.below(rooms.len())]);
            }
            Bug::WallOffGrid | Bug::PicksOffGrid if dice.below(2) == 0 => {
                maze.walls[3] = Wall(Cell::new(0, 2), Cell::new(-1, 2))
            }
            _ => {}
        }
        let starts = maze.cat_starts();
        let cat = match bug {
            Bug::CatMayStartOnCheese if is_rare => maze.cheese(),
            Bug::CatMayStartOnMouse if is_rare => START,
            Bug::PicksOffGrid if dice.below(5) == 0 => Cell::new(2, -1),
            Bug::CatStartsIn(row, column) => Cell::new(row, column),
            _ => starts[dice.below(starts.len())],
        };
        let mouse = if bug == Bug::StartsElsewhere { Cell::new(1, 1) } else { START };
        let cat = rules.cat.then_some(cat);
        Self {
            wording: &student.wording,
            bug,
            maze,
            mouse,
            cat,
            dice,
            awaiting: Awaiting::OpeningAnswer,
            has_quit_once: false,
            has_asked_once: false,
        }
    }

    fn open(&mut self) -> Turn {
        if self.bug == Bug::HangsAtOpening
            || (self.bug == Bug::SometimesHangsAtOpening && self.dice.below(3) == 0)
        {
            return failed(FailureKind::Loop);
        }
        match self.wording.opening_question {
            Some((question, _)) => Turn::waiting(format!("{}{question}", self.wording.banner)),
            None => self.begin(self.wording.banner.to_owned(), true),
        }
    }

    fn begin(&mut self, mut text: String, shows_walls: bool) -> Turn {
        let listed = &self.maze.walls[usize::from(self.bug == Bug::UnlistedWall)..];
        if self.bug == Bug::ListsPlaceholdersFirst {
            text += &"-1*|-1*\n".repeat(listed.len());
        }
        if shows_walls && !matches!(self.bug, Bug::NoWallList | Bug::ListsWallsAtTheEnd) {
            text += &self.wording.walls(listed);
        }
        self.ask(text)
    }

    fn ask(&mut self, mut text: String) -> Turn {
        if self.wording.lists_walls_each_turn && self.awaiting == Awaiting::Move {
            text += &self.wording.walls(&self.maze.walls);
        }
        self.awaiting = Awaiting::Move;
        Turn::waiting(text + &self.wording.status(&self.maze, self.mouse, self.cat) + &self.wording.prompt())
    }

    fn end(&mut self, mut text: String) -> Turn {
        match self.bug {
            Bug::CrashesAtExit => return Turn { text, ..failed(FailureKind::Crash) },
            Bug::ListsWallsAtTheEnd => text += &self.wording.walls(&self.maze.walls),
            _ => {}
        }
        self.awaiting = Awaiting::Exit;
        match self.wording.farewell {
            Some(question) => Turn::waiting(text + question),
            None => Turn { text, end: Some(End::Exited(0)) },
        }
    }

    fn passage(&self, from: Cell, direction: Direction) -> Passage {
        let crossing = Wall(from, from.step(direction));
        let passage = self.maze.passage(from, direction);
        match (self.bug, passage) {
            (Bug::OneWayWalls, Passage::Wall) if !self.maze.walls.contains(&crossing) => Passage::Open,
            (Bug::LastWallIgnored, Passage::Wall)
                if self.maze.walls.last().unwrap().sorted() == crossing.sorted() =>
            {
                Passage::Open
            }
            (Bug::NoWallBlocks, Passage::Wall) => Passage::Open,
            (Bug::OpenEdge(open), Passage::Edge) if open == direction => Passage::Open,
            _ => passage,
        }
    }

    fn turn(&mut self, key: Direction) -> Turn {
        let wording = self.wording;
        let meant = match (self.bug, key) {
            (Bug::DeadKey(dead), _) if dead == key => return self.unknown_key(),
            (Bug::InvertedUpAndDown | Bug::InvertedAfterEdgeCheck, Up | Down) => key.opposite(),
            _ => key,
        };
        let direction = if wording.is_transposed { [Left, Right, Up, Down][meant as usize] } else { meant };
        let (from, to) = (self.mouse, self.mouse.step(direction));
        let is_refused = self.bug == Bug::NeverMoves
            || (self.bug == Bug::RefusedStep && (from, direction) == (Cell::new(2, 1), Left));
        let passage = match self.passage(from, direction) {
            _ if is_refused => Passage::Wall,
            _ if self.bug == Bug::InvertedAfterEdgeCheck && !self.maze.contains(from.step(key)) => {
                Passage::Edge
            }
            Passage::Edge if self.bug == Bug::InvertedAfterEdgeCheck => Passage::Open,
            passage => passage,
        };
        let mut text = wording.fill(wording.echo, from, to).replace("{key}", wording.keys[key as usize]);
        match (passage, self.bug) {
            (Passage::Open, _) if Some(to) == self.cat && wording.on_walk_in == WalkIn::Refuse => {
                text += "The cat is in the way.\n"
            }
            (Passage::Open, _) => {
                let leaps =
                    self.bug == Bug::LeapsLeft && key == Left && self.maze.contains(to.step(direction));
                self.mouse = if leaps { to.step(direction) } else { to };
                text += &wording.fill(wording.stepped, from, self.mouse).replace("{way}", key.name());
            }
            (Passage::Wall, Bug::SilentBump) => {}
            (Passage::Wall, _) => text += &wording.fill(wording.wall_notice, from, to),
            (Passage::Edge, Bug::EndsAtEdge) => return self.end(text),
            (Passage::Edge, Bug::LostAtEdge) => self.mouse = Cell::new(900, 900),
            (Passage::Edge, Bug::CrashesAtEdge) => return failed(FailureKind::Crash),
            (Passage::Edge, Bug::WrapsRound) => {
                self.mouse =
                    Cell::new(to.row.rem_euclid(self.maze.size), to.column.rem_euclid(self.maze.size))
            }
            (Passage::Edge, _) if wording.asks_again_at_edge => {
                return Turn::waiting(text + &wording.fill(wording.edge_notice, from, to) + "Try another: ");
            }
            (Passage::Edge, _) => text += &wording.fill(wording.edge_notice, from, to),
        }
        let cheese = if self.bug == Bug::CheeseElsewhere { Cell::new(3, 2) } else { self.maze.cheese() };
        let tested = match self.bug {
            Bug::EndsATurnLate => from,
            Bug::WinsThroughWall if passage == Passage::Wall => to,
            _ => self.mouse,
        };
        if tested == cheese {
            text += if self.bug == Bug::SilentWin { "" } else { wording.won };
            return if self.bug == Bug::NeverEnds { self.ask(text) } else { self.end(text) };
        }
        let may_catch =
            self.bug != Bug::CatNeverCatches && (self.bug != Bug::CatchOnlyAfterStep || self.mouse != from);
        let walked_in =
            self.cat == Some(self.mouse) && self.mouse != from && wording.on_walk_in == WalkIn::Catch;
        if !walked_in
            && (self.mouse != from || !wording.cat_rests_on_bump || self.bug == Bug::CatchOnlyAfterStep)
        {
            text += &self.move_cat();
        }
        match (passage, self.bug) {
            _ if may_catch && self.cat == Some(self.mouse) => self.end(text + wording.caught),
            (Passage::Wall, Bug::EndsOnBump) => self.end(text),
            (Passage::Wall, Bug::NoRoomAfterBump) => Turn::waiting(text + &wording.prompt()),
            (Passage::Wall, _) if wording.question_after_bump.is_some() && self.bug != Bug::SilentBump => {
                self.awaiting = Awaiting::GoingOn;
                Turn::waiting(text + wording.question_after_bump.unwrap().0)
            }
            _ if wording.asks_after_every_move => {
                self.awaiting = Awaiting::GoingOn;
                Turn::waiting(text + wording.question_after_bump.unwrap().0)
            }
            _ => self.ask(text),
        }
    }

    fn move_cat(&mut self) -> String {
        let Some(from) = self.cat else { return String::new() };
        let is_open = |way: Direction| match (self.bug, self.passage(from, way)) {
            (Bug::CatNeverMoves, _) => false,
            (Bug::CatAvoidsMouse, _) if from.step(way) == self.mouse => false,
            (Bug::CatCrossesWalls(ignored), Passage::Wall) => ignored == way,
            (Bug::CatLeavesGrid, Passage::Edge) => way == Down || from.row >= self.maze.size,
            (_, passage) => passage == Passage::Open,
        };
        let open: Vec<Direction> = Direction::ALL.into_iter().filter(|&way| is_open(way)).collect();
        let way = match self.bug {
            _ if open.is_empty() => Up,
            Bug::CatTakesFirstWay => open[0],
            _ if self.wording.cat_may_be_blocked => Direction::ALL[self.dice.below(4)],
            _ => open[self.dice.below(open.len())],
        };
        let mut to = from.step(way);
        if matches!(self.bug, Bug::CatLeaps | Bug::PicksDistantRooms)
            && self.maze.contains(to.step(way))
            && self.dice.below(4) == 0
        {
            to = to.step(way);
        }
        if open.contains(&way) {
            self.cat = Some(to);
        }
        self.wording.fill(
            if open.contains(&way) { self.wording.cat_stepped } else { self.wording.cat_blocked },
            from,
            to,
        )
    }

    fn unknown_key(&mut self) -> Turn {
        self.ask("That is no move.\n".to_owned())
    }

    fn take_move(&mut self, line: &str) -> Turn {
        let wording = self.wording;
        if let Some(key) = Direction::ALL.into_iter().find(|&key| wording.keys[key as usize] == line) {
            self.has_asked_once = self.bug == Bug::AsksTwice && !self.has_asked_once;
            return if self.has_asked_once { Turn::waiting(wording.prompt()) } else { self.turn(key) };
        }
        if wording.keys[0] == "1" && line.parse::<u8>().is_err() {
            return failed(FailureKind::Flood);
        }
        if line != wording.quit_key || self.bug == Bug::NoQuitKey {
            return self.unknown_key();
        }
        if self.bug == Bug::QuitsOnSecondPress && !std::mem::replace(&mut self.has_quit_once, true) {
            return self.ask(String::new());
        }
        if wording.confirms_quit {
            self.awaiting = Awaiting::Confirmation;
            return Turn::waiting("Are you sure? (y/n) ");
        }
        self.end(wording.goodbye.to_owned())
    }
}

impl Session for Game<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        let wording = self.wording;
        Ok(match self.awaiting {
            Awaiting::OpeningAnswer => match wording.opening_question {
                Some((_, Some(yes))) if line == yes || line == "n" => self.begin(String::new(), line == yes),
                Some((_, Some("1"))) if line.parse::<u8>().is_err() => failed(FailureKind::Flood),
                Some((question, Some(_))) => Turn::waiting(question),
                _ => self.begin(String::new(), true),
            },
            Awaiting::Move => self.take_move(line),
            Awaiting::GoingOn if wording.question_after_bump.is_some_and(|(_, stay)| stay == line) => {
                self.ask(String::new())
            }
            Awaiting::Confirmation if line != "y" => self.ask(String::new()),
            Awaiting::GoingOn | Awaiting::Confirmation => self.end(wording.goodbye.to_owned()),
            Awaiting::Exit
                if line == "y" && wording.farewell.is_some_and(|question| question.contains('?')) =>
            {
                self.mouse = START;
                self.begin(String::new(), true)
            }
            Awaiting::Exit => Turn { text: String::new(), end: Some(End::Exited(0)) },
        })
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(failed(FailureKind::Flood))
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(Files::new())
    }
}

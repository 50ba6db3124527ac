//! The reference game in a dialect, with a bug or a ghost put in.

use super::dialect::Dialect;
use super::ghosts::{Gait, Ghost, Home};
use crate::common::dice::SeededDice;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Failure, FailureKind, Program, Session, Start, Turn};
use crate::reference::Dice;
use crate::reference::food_maze::file::{self, GhostMarks};
use crate::reference::food_maze::{Rules, State, Tile};
use crate::reference::grid::{Cell, Direction, Terrain, distance};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    DeadKey(char),
    DeadDirection(Direction),
    Exchanged(Direction, Direction),
    TwoCells(Direction),
    KeyQuits(char),
    StopsShortOfColumn(i32),
    /// It takes the number of columns for that of rows.
    WrongLastRow,
    NoWallCheck(Direction),
    BumpEndsGame,
    ChecksBehind(Direction),
    OnlyEmptyIsOpen(Direction),
    Fails(Tile, FailureKind),
    CrashesInRow(i32),
    NeverWins,
    WinsLate,
    WinsSilently,
    WinsByQuitting,
    WinsWithoutQuitting,
    WinsInTargetRow,
    WinsOnlyWhenFull,
    TargetSwapped,
    FoodWorth(i64),
    ScoreStartsAtOne,
    ScoreStopsAtNine,
    EveryStepScores,
    EatsLate,
    FoodSwapped,
    FoodStays,
    /// It scores once, but is never rubbed out.
    FoodStaysDrawn,
    FoodBecomesWall,
    EatsAllFood,
    NoScore,
    ScoreOnlyAtEnd,
    ScoreAboveMaze,
    IgnoresArgument,
    OtherDefault,
    OnlyOwnFile,
    FixedMaze,
    Frozen,
    /// As in the starter.
    OnlyGoesUp,
}

#[derive(Clone, Debug)]
pub struct Student {
    pub rules: Rules,
    pub dialect: Dialect,
    pub bug: Option<Bug>,
    pub ghost: Option<Ghost>,
    pub own_files: Files,
}

enum Waiting {
    Question(usize),
    Move,
    Enter,
    Exit,
}

struct StudentSession<'a> {
    student: &'a Student,
    state: State,
    dice: SeededDice,
    waiting: Waiting,
    moves: usize,
    is_unlucky: bool,
    eaten: Vec<Cell>,
}

impl Program for Student {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let name = match (self.bug, start.arguments.first()) {
            (Some(Bug::OnlyOwnFile | Bug::FixedMaze), _) | (Some(Bug::OtherDefault), None) => "own.txt",
            (Some(Bug::IgnoresArgument), _) | (_, None) => &self.rules.file,
            (_, Some(name)) => name,
        };
        let given = start.files.get(name).filter(|_| self.bug != Some(Bug::FixedMaze));
        let text = String::from_utf8_lossy(given.unwrap_or(&self.own_files["own.txt"]));
        let read = file::read(&text, &self.rules, GhostMarks::Any).expect("a valid maze");
        let mut dice = SeededDice::new(start.seed);
        let ghosts = self.ghost.map_or(Ok(Vec::new()), |ghost| ghost.home.cells(&read, name, &mut dice));
        let mut state = State::new(read.maze);
        if let Some(Ghost { home: Home::Carved(cell), .. }) = self.ghost
            && state.maze.tile(cell) == Tile::Wall
        {
            state.maze.set(cell, Tile::Empty);
        }
        state.score = i64::from(self.bug == Some(Bug::ScoreStartsAtOne));
        state.ghosts = ghosts.clone().unwrap_or_default();
        let is_unlucky = dice.below(25) == 0;
        let mut session = StudentSession {
            student: self,
            state,
            dice,
            waiting: Waiting::Move,
            moves: 0,
            is_unlucky,
            eaten: Vec::new(),
        };
        let opening = ghosts.map_or_else(failed, |_| session.ask(0));
        Ok((Box::new(session), opening))
    }

    fn may_use_chance(&self) -> bool {
        self.ghost.is_some()
    }
}

impl Session for StudentSession<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        Ok(match std::mem::replace(&mut self.waiting, Waiting::Move) {
            Waiting::Question(index) => {
                let is_answered = self.student.dialect.questions[index].1.is_none_or(|answer| answer == line);
                self.ask(index + usize::from(is_answered))
            }
            Waiting::Move => self.play(line.chars().next().unwrap_or(' ')),
            Waiting::Enter => self.prompt(""),
            Waiting::Exit if self.student.dialect.way_out.is_some_and(|answer| answer != line) => {
                self.waiting = Waiting::Exit;
                Turn::waiting(self.fill(self.student.dialect.pause.unwrap_or_default()))
            }
            Waiting::Exit => exit(""),
        })
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(exit(""))
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(Files::new())
    }
}

fn failed(kind: FailureKind) -> Turn {
    let failure = Failure { kind, what: "failed".to_owned(), place: None };
    Turn { text: String::new(), end: Some(End::Failed(failure)) }
}

fn exit(text: &str) -> Turn {
    Turn { text: text.to_owned(), end: Some(End::Exited(0)) }
}

impl StudentSession<'_> {
    fn has(&self, bug: Bug) -> bool {
        self.student.bug == Some(bug)
    }

    fn fill(&self, template: &str) -> String {
        let State { maze, player, score, .. } = &self.state;
        let is_shy = self.student.ghost.is_some_and(|ghost| ghost.is_shy);
        let mut text = template.replace("{s}", &score.to_string()).replace("{m}", &self.moves.to_string());
        text = text.replace("{r}", &player.row.to_string()).replace("{c}", &player.column.to_string());
        if text.contains("{f}") {
            text = text.replace("{f}", &maze.cells_of(Tile::Food).count().to_string());
        }
        if text.contains("{maze}") {
            text = text.replace("{maze}", &self.student.dialect.drawing(&self.state, is_shy));
        }
        text
    }

    fn screen(&self) -> String {
        self.fill(match self.student.bug {
            Some(Bug::NoScore | Bug::ScoreOnlyAtEnd) => "{maze}Moves: {m}\n",
            Some(Bug::ScoreAboveMaze) => "Score: {s}\n{maze}",
            _ => self.student.dialect.screen,
        })
    }

    fn prompt(&self, notice: &str) -> Turn {
        Turn::waiting(format!("{notice}{}{}", self.screen(), self.fill(self.student.dialect.prompt)))
    }

    fn ask(&mut self, index: usize) -> Turn {
        let Some((question, _)) = self.student.dialect.questions.get(index) else { return self.prompt("") };
        self.waiting = Waiting::Question(index);
        Turn::waiting(self.fill(question))
    }

    fn play(&mut self, key: char) -> Turn {
        let (dialect, from) = (&self.student.dialect, self.state.player);
        if self.student.rules.keys.quit.contains(&key) || self.has(Bug::KeyQuits(key)) {
            return exit(if self.has(Bug::WinsByQuitting) { dialect.victory } else { "Bye\n" });
        }
        if dialect.only_prompts_on_other_keys && self.student.rules.keys.direction_of(key).is_none() {
            return Turn::waiting(self.fill(dialect.prompt));
        }
        if self.has(Bug::WinsLate) && self.state.has_won() {
            return self.end(dialect.victory);
        }
        self.moves += 1;
        if self.has(Bug::EatsLate) {
            self.eat();
        }
        let way = self.student.rules.keys.direction_of(key).filter(|_| !self.has(Bug::DeadKey(key)));
        if let Some(kind) = way.and_then(|way| self.walk(way)) {
            return failed(kind);
        }
        let has_bumped = way.is_some() && self.state.player == from;
        if has_bumped && self.has(Bug::BumpEndsGame) {
            return exit("You hit a wall. Game over\n");
        }
        let has_eaten = !self.has(Bug::EatsLate) && self.eat();
        let notice = dialect.notices[if has_eaten { 2 } else { usize::from(has_bumped) }];
        let notice = notice.replace("{k}", &key.to_string());
        match self.student.bug {
            _ if !self.wins() => {}
            Some(Bug::WinsWithoutQuitting) => return self.prompt("You win!\n"),
            Some(Bug::WinsSilently) => return exit(&self.screen()),
            Some(Bug::ScoreOnlyAtEnd) => return self.end("You win with a score of {s}\n"),
            Some(Bug::NoScore) => return self.end("You win!\n"),
            _ => return self.end(dialect.victory),
        }
        let is_hemmed_in = |&ghost: &Cell| {
            Direction::ALL.iter().all(|&way| self.state.maze.tile(ghost.step(way)) != Tile::Empty)
        };
        let insists = self.student.ghost.is_some_and(|ghost| ghost.gait == Gait::Insists);
        if insists && self.state.ghosts.iter().any(is_hemmed_in) {
            return failed(FailureKind::Loop);
        }
        if self.state.ghosts.iter().any(|&ghost| !self.state.maze.contains(ghost)) {
            if self.dice.below(4) == 0 {
                return failed(FailureKind::Crash);
            }
        } else if self.haunt() {
            return self.end("Boo. That was that.\n");
        }
        if has_eaten && dialect.pauses_on_food {
            self.waiting = Waiting::Enter;
            return Turn::waiting("Tasty. Press Enter to go on");
        }
        if has_bumped && !dialect.draws_after_bump {
            return Turn::waiting(notice + &self.fill(dialect.prompt));
        }
        self.prompt(&notice)
    }

    fn walk(&mut self, meant: Direction) -> Option<FailureKind> {
        let way = match self.student.bug {
            Some(Bug::Exchanged(one, other) | Bug::Exchanged(other, one)) if meant == one => other,
            _ => meant,
        };
        for _ in 0..1 + usize::from(self.has(Bug::TwoCells(way))) {
            let State { maze, player, .. } = &self.state;
            let to = player.step(way);
            let is_open = match self.student.bug {
                Some(Bug::Fails(tile, kind)) if maze.tile(to) == tile => return Some(kind),
                Some(Bug::CrashesInRow(row)) if to.row == row && way == Direction::Down => {
                    return Some(FailureKind::Crash);
                }
                Some(Bug::Frozen) => false,
                Some(Bug::OnlyGoesUp) if way != Direction::Up => false,
                Some(Bug::WrongLastRow) if way == Direction::Down && to.row >= maze.columns() => false,
                Some(Bug::DeadDirection(dead)) if dead == way => false,
                Some(Bug::StopsShortOfColumn(column)) if way == Direction::Right && to.column == column => {
                    false
                }
                Some(Bug::NoWallCheck(faulty)) if faulty == way => maze.contains(to),
                Some(Bug::ChecksBehind(faulty)) if faulty == way => maze.allows(*player, way.opposite()),
                Some(Bug::OnlyEmptyIsOpen(faulty)) if faulty == way => maze.tile(to) == Tile::Empty,
                _ => maze.allows(*player, way),
            };
            self.state.player = if is_open { to } else { *player };
        }
        None
    }

    fn eat(&mut self) -> bool {
        let State { maze, player, score, .. } = &mut self.state;
        let is_swapped = self.student.bug == Some(Bug::FoodSwapped);
        let cell = if is_swapped { Cell::new(player.column, player.row) } else { *player };
        let is_food = maze.tile(cell) == Tile::Food && !self.eaten.contains(&cell);
        *score += match self.student.bug {
            Some(Bug::EveryStepScores) => 1,
            _ if !is_food => 0,
            Some(Bug::FoodWorth(worth)) => worth,
            Some(Bug::ScoreStopsAtNine) => i64::from(*score < 9),
            _ => self.student.rules.food,
        };
        match self.student.bug {
            _ if !is_food => {}
            Some(Bug::FoodStays) => {}
            Some(Bug::FoodStaysDrawn) => self.eaten.push(cell),
            Some(Bug::FoodBecomesWall) => maze.set(cell, Tile::Wall),
            Some(Bug::EatsAllFood) => {
                maze.clone().cells_of(Tile::Food).for_each(|cell| maze.set(cell, Tile::Empty));
            }
            _ => maze.set(cell, Tile::Empty),
        }
        is_food
    }

    fn wins(&self) -> bool {
        let State { maze, player, .. } = &self.state;
        match self.student.bug {
            Some(Bug::NeverWins | Bug::WinsLate) => false,
            Some(Bug::WinsInTargetRow) => maze.cells_of(Tile::Target).any(|cell| cell.row == player.row),
            Some(Bug::WinsOnlyWhenFull) => self.state.has_won() && maze.cells_of(Tile::Food).next().is_none(),
            Some(Bug::TargetSwapped) => maze.tile(Cell::new(player.column, player.row)) == Tile::Target,
            _ => self.state.has_won(),
        }
    }

    /// Moves the ghost, and returns whether it has killed the player.
    fn haunt(&mut self) -> bool {
        let (Some(ghost), Some(&from)) = (self.student.ghost, self.state.ghosts.first()) else {
            return false;
        };
        if ghost.kills && self.state.is_caught() {
            return true;
        }
        let State { maze, player, .. } = &mut self.state;
        let passes_walls =
            ghost.gait == Gait::IgnoresWalls || (ghost.gait == Gait::RarelyIgnoresWalls && self.is_unlucky);
        let next = |cell: Cell| {
            let around = Direction::ALL.map(|way| cell.step(way)).into_iter();
            let open =
                around.filter(|&to| maze.tile(to) != Tile::Wall || (passes_walls && !maze.is_on_edge(to)));
            open.collect::<Vec<_>>()
        };
        let mut any =
            |cells: Vec<Cell>| cells.get(self.dice.below(cells.len().max(1))).copied().unwrap_or(from);
        let to = match ghost.gait {
            Gait::Still => from,
            Gait::Dozes if !self.moves.is_multiple_of(3) => from,
            Gait::Chases => next(from).into_iter().min_by_key(|&to| distance(to, *player)).unwrap_or(from),
            Gait::Patrols => any(next(from).into_iter().filter(|to| to.row == from.row).collect()),
            Gait::Teleports => any(maze.cells_of(Tile::Empty).collect()),
            Gait::Hurries => {
                let halfway = any(next(from));
                any(next(halfway))
            }
            _ => any(next(from)),
        };
        if ghost.eats && maze.tile(to) == Tile::Food {
            maze.set(to, Tile::Empty);
        }
        self.state.ghosts[0] = to;
        self.state.ghosts.extend((ghost.gait == Gait::Smears).then_some(from));
        ghost.kills && self.state.is_caught()
    }

    fn end(&mut self, message: &str) -> Turn {
        let dialect = &self.student.dialect;
        let text = if dialect.draws_after_win { self.screen() } else { String::new() } + &self.fill(message);
        let Some(pause) = dialect.pause else { return exit(&text) };
        self.waiting = Waiting::Exit;
        Turn::waiting(format!("{text}\n{pause}"))
    }
}

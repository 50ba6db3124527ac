//! A Mouse Race in memory that can be given a student's habits and bugs.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Failure, FailureKind, Program, Session, Start, Turn};
use crate::reference::grid::{Cell, Direction};
use crate::reference::mouse_race::{Race, State};

macro_rules! habits {
    ($($name:ident,)*) => {
        /// What a correct Mouse Race may do, among its own lines.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Habit { $($name),* }

        pub const HABITS: &[Habit] = &[$(Habit::$name),*];
    };
}

habits! {
    AsksForAName,
    Menu,
    PauseAfterFirstMaze,
    PauseAfterBump,
    PauseBeforeExit,
    PauseBeforeFinalScore,
    PlayAgain,
    Echo,
    Chatter,
    ClearsScreen,
    Crlf,
    DoubleSpaced,
    LatePrompt,
    ScoreAboveMaze,
    BumpBelowMaze,
    BumpWithoutNewline,
    LastMazeWithoutMouse,
    FramedWithWalls,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    WrongWall,
    WallDrawnOnly,
    OtherGlyphs,
    SpacedCells,
    Transposed,
    Trail,
    MouseLeftAtStart,
    NoMouse,
    NoMaze,
    MazeOnce,
    NoMazeAfterBump,
    FrozenMaze,
    Recites,
    EastWestSwapped,
    NorthDead,
    NorthCrashes,
    WestLeaps,
    WestRunsOnIntoNorth,
    UpperCaseOnly,
    WallsGiveWayNorth,
    LooksForWallsOnItsSide,
    HidesInWalls,
    BumpGoesHome,
    SilentBump,
    BumpOnEveryWest,
    BumpOnWin,
    StartsAtOne,
    ScoreRises,
    SouthIsFree,
    NoScore,
    FreeBump,
    DearBumpWest,
    FreeLastMove,
    NoFinalScore,
    NoGameOver,
    EndsAtBump,
    CrashesOnMoveFifty,
    HangsInOneCell,
    EndsATurnLate,
    WinsInTheLastRow,
    NoFinalMaze,
    RewordedScore,
    RewordedBump,
    RewordedEnd,
    NoPrompt,
}

#[derive(Clone)]
pub struct Imitation {
    pub race: Race,
    pub habits: Vec<Habit>,
    pub bug: Option<Bug>,
}

struct Game<'a> {
    of: &'a Imitation,
    state: State,
    visited: Vec<Cell>,
    moves: usize,
    /// What is printed after each of the next lines, which are no moves.
    pending: Vec<Turn>,
}

impl Program for Imitation {
    fn start(&self, _: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let state = State {
            mouse: self.race.maze.start,
            cat: None,
            score: i64::from(self.bug == Some(Bug::StartsAtOne)),
        };
        let mut game = Game { of: self, state, visited: vec![state.mouse], moves: 0, pending: Vec::new() };
        let frame = if game.does(Habit::FramedWithWalls) { "############\n" } else { "" };
        let mut text = format!("{frame}Fall 2026, lab 3\n{}\n{frame}", self.race.rules.messages.welcome);
        for (habit, question) in [(Habit::AsksForAName, "Name? "), (Habit::Menu, "1) Play\n2) Leave\n")] {
            text += &if game.does(habit) { format!("{question}{WAIT}") } else { String::new() };
        }
        let pause = if game.does(Habit::PauseAfterFirstMaze) {
            format!("Press Enter to start{WAIT}")
        } else {
            String::new()
        };
        text += &game.screen(&pause, true);
        let opening = game.print(&text, None);
        Ok((Box::new(game), opening))
    }

    fn may_use_chance(&self) -> bool {
        false
    }
}

/// Marks where a text waits for a line that it ignores.
const WAIT: char = '\0';

impl Game<'_> {
    fn does(&self, habit: Habit) -> bool {
        self.of.habits.contains(&habit)
    }

    fn has(&self, bug: Bug) -> bool {
        self.of.bug == Some(bug)
    }

    fn print(&mut self, text: &str, end: Option<End>) -> Turn {
        let newline = match (self.does(Habit::Crlf), self.does(Habit::DoubleSpaced)) {
            (true, _) => " \r\n",
            (_, true) => "\n\n",
            _ => "\n",
        };
        self.pending = text.rsplit(WAIT).map(|part| Turn::waiting(part.replace('\n', newline))).collect();
        self.pending[0].end = end;
        self.pending.pop().unwrap()
    }

    fn fail(&mut self, kind: FailureKind) -> Turn {
        self.print("", Some(End::Failed(Failure { kind, what: "failed".into(), place: None })))
    }

    fn is_wall(&self, cell: Cell) -> bool {
        !self.of.race.maze.is_open(cell) || self.has(Bug::WrongWall) && cell == Cell::new(6, 3)
    }

    fn maze(&self) -> String {
        let (start, mouse) = (self.of.race.maze.start, self.state.mouse);
        let is_hidden = self.has(Bug::NoMouse)
            || self.does(Habit::LastMazeWithoutMouse) && mouse == self.of.race.maze.cheese;
        let glyph = |cell: Cell| match cell {
            _ if self.has(Bug::HidesInWalls) && self.is_wall(cell) => '#',
            _ if cell == if self.has(Bug::FrozenMaze) { start } else { mouse } && !is_hidden => '%',
            _ if self.has(Bug::Trail) && self.visited.contains(&cell)
                || self.has(Bug::MouseLeftAtStart) && cell == start =>
            {
                '%'
            }
            _ if cell == self.of.race.maze.cheese => '$',
            _ if self.is_wall(cell) || self.has(Bug::WallDrawnOnly) && cell == Cell::new(3, 4) => '#',
            _ => ' ',
        };
        let turned =
            |cell: Cell| if self.has(Bug::Transposed) { Cell::new(cell.column, cell.row) } else { cell };
        let gap = if self.has(Bug::SpacedCells) { " " } else { "" };
        let rows = self.of.race.maze.map(|cell, _| glyph(turned(cell)).to_string());
        let drawn: String = rows.iter().map(|row| row.join(gap) + "\n").collect();
        match self.of.bug {
            Some(Bug::NoMaze) => String::new(),
            Some(Bug::MazeOnce) if self.moves > 0 => String::new(),
            Some(Bug::OtherGlyphs) => drawn.replace('#', "X").replace('%', "@").replace(' ', "."),
            _ => drawn,
        }
    }

    fn screen(&self, below_maze: &str, with_maze: bool) -> String {
        let score = match self.of.bug {
            Some(Bug::NoScore) => String::new(),
            Some(Bug::RewordedScore) => format!("Best ever: 82. You have {} so far\n", self.state.score),
            _ => format!("Your current score: {}\n", self.state.score),
        };
        let prompt = if self.does(Habit::LatePrompt) { "" } else { self.prompt() };
        let maze = if with_maze { self.maze() } else { String::new() };
        let [above, below] =
            if self.does(Habit::ScoreAboveMaze) { [score.as_str(), ""] } else { ["", score.as_str()] };
        format!("{above}{maze}{below_maze}{below}{prompt}")
    }

    fn prompt(&self) -> &str {
        if self.has(Bug::NoPrompt) { "" } else { &self.of.race.rules.messages.prompt }
    }

    fn direction(&self, key: &str) -> Option<Direction> {
        let keys = &self.of.race.rules.keys;
        match (self.of.bug, keys.direction(key)) {
            (Some(Bug::Recites), _) => self.of.race.maze.shortest_game()?.get(self.moves).copied(),
            (Some(Bug::UpperCaseOnly), None) => keys.direction(&key.to_lowercase()),
            (Some(Bug::UpperCaseOnly), Some(_)) | (Some(Bug::NorthDead), Some(Direction::Up)) => None,
            (Some(Bug::EastWestSwapped), Some(way @ (Direction::Left | Direction::Right))) => {
                Some(way.opposite())
            }
            (_, way) => way,
        }
    }

    fn cost(&self, way: Direction, bumped: bool) -> i64 {
        match (self.of.bug, way, bumped) {
            (Some(Bug::ScoreRises), ..) => -1,
            (Some(Bug::SouthIsFree), Direction::Down, _) | (Some(Bug::FreeBump), _, true) => 0,
            (Some(Bug::DearBumpWest), Direction::Left, true) => 2,
            _ => 1,
        }
    }

    fn ending(&mut self, mut text: String) -> Turn {
        let score =
            self.state.score + self.of.race.rules.cheese_bonus + i64::from(self.has(Bug::FreeLastMove));
        text += &if self.has(Bug::NoFinalMaze) { String::new() } else { self.maze() };
        text += &match self.of.bug {
            Some(Bug::NoGameOver) => format!("Your score was {score}\n"),
            Some(Bug::NoFinalScore) => "GAME OVER! MOUSE GOT THE CHEESE!\n".to_owned(),
            Some(Bug::RewordedEnd) => format!("You won 100 points!\nTotal: {score}\n"),
            _ if self.does(Habit::PauseBeforeFinalScore) => {
                format!("GAME OVER! MOUSE GOT THE CHEESE!\nPress Enter{WAIT}Your score was {score}\n")
            }
            _ => format!("GAME OVER! MOUSE GOT THE CHEESE!\nYour score was {score}\n"),
        };
        for (habit, question) in [(Habit::PlayAgain, "Again? (y/n)"), (Habit::PauseBeforeExit, "Press Enter")]
        {
            text += &if self.does(habit) && !self.has(Bug::NoGameOver) {
                format!("{question}{WAIT}")
            } else {
                String::new()
            };
        }
        self.print(&text, Some(End::Exited(0)))
    }
}

impl Session for Game<'_> {
    fn send(&mut self, key: &str) -> Result<Turn> {
        if let Some(turn) = self.pending.pop() {
            return Ok(turn);
        }
        let cheese = self.of.race.maze.cheese;
        let mut text = if self.does(Habit::LatePrompt) { self.prompt().to_owned() } else { String::new() };
        for (habit, words) in [
            (Habit::ClearsScreen, "\x1b[2J\x1b[H".to_owned()),
            (Habit::Echo, format!("You typed {key}\n")),
            (
                Habit::Chatter,
                format!(
                    "DEBUG move {} from {},{}\n",
                    self.moves, self.state.mouse.row, self.state.mouse.column
                ),
            ),
        ] {
            text += if self.does(habit) { &words } else { "" };
        }
        if self.state.mouse == cheese {
            return Ok(self.ending(text));
        }
        let Some(way) = self.direction(key) else {
            return Ok(self.print(&(text + &self.screen("", true)), None));
        };
        self.moves += 1;
        let mut target = self.state.mouse.step(way);
        if self.has(Bug::WestLeaps) && way == Direction::Left {
            target = target.step(way);
        }
        if self.has(Bug::NorthCrashes) && way == Direction::Up
            || self.has(Bug::CrashesOnMoveFifty) && self.moves == 50
        {
            return Ok(self.fail(FailureKind::Crash));
        }
        if self.has(Bug::HangsInOneCell) && target == Cell::new(6, 3) {
            return Ok(self.fail(FailureKind::Loop));
        }
        if self.has(Bug::WestRunsOnIntoNorth) && way == Direction::Left {
            self.state.score -= 1;
            self.state.mouse = if self.is_wall(target) { self.state.mouse } else { target };
            target = self.state.mouse.step(Direction::Up);
        }
        let gives_way =
            self.has(Bug::HidesInWalls) || self.has(Bug::WallsGiveWayNorth) && way == Direction::Up;
        let tested =
            if self.has(Bug::LooksForWallsOnItsSide) { Cell::new(target.column, target.row) } else { target };
        let bumped = self.is_wall(tested) && !gives_way;
        self.state.score -= self.cost(way, bumped);
        self.state.mouse = match bumped {
            false => target,
            true if self.has(Bug::BumpGoesHome) => self.of.race.maze.start,
            true => self.state.mouse,
        };
        self.visited.push(self.state.mouse);
        let complains = bumped && !self.has(Bug::SilentBump)
            || self.has(Bug::BumpOnEveryWest) && way == Direction::Left
            || self.has(Bug::BumpOnWin) && target == cheese;
        let mut notice = match (complains, self.has(Bug::RewordedBump)) {
            (false, _) => String::new(),
            (true, false) => "You cannot move there!".to_owned(),
            (true, true) => format!("Ouch, a wall to the {}.", way.name()),
        };
        notice += if complains && (!self.does(Habit::BumpWithoutNewline) || self.does(Habit::DoubleSpaced)) {
            "\n"
        } else {
            ""
        };
        if complains && bumped && self.does(Habit::PauseAfterBump) {
            notice += &format!("Press Enter to go on{WAIT}");
        }
        if bumped && self.has(Bug::EndsAtBump) {
            return Ok(self.print(&(text + &notice.replace(WAIT, "")), Some(End::Exited(0))));
        }
        let wins_early = self.has(Bug::WinsInTheLastRow) && self.state.mouse.row == cheese.row;
        if wins_early || self.state.mouse == cheese && !self.has(Bug::EndsATurnLate) {
            return Ok(self.ending(text + &notice));
        }
        let with_maze = !(bumped && self.has(Bug::NoMazeAfterBump));
        text += &if self.does(Habit::BumpBelowMaze) {
            self.screen(&notice, with_maze)
        } else {
            notice + &self.screen("", with_maze)
        };
        Ok(self.print(&text, None))
    }

    fn close_input(&mut self) -> Result<Turn> {
        Ok(self.print("", Some(End::Exited(0))))
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        Ok(Files::new())
    }
}

//! Rules on `maze-argument`, from the attempts to hand over a maze.

use super::MAZE_ARGUMENT;
use super::entrance::{Arrival, Attempt, Doorway};
use crate::engine::readers::screen::Screen;
use crate::finding::{Finding, Loss, Witness};
use crate::games::board::stopped;
use crate::program::FailureKind;
use crate::reference::food_maze::State;

impl Doorway<'_> {
    pub fn judge(&self, by_argument: &[Attempt], by_default: &[Attempt]) -> Finding {
        let usual = &self.rules.file;
        let halves = [
            (by_argument, "Given a maze file as its argument".to_owned()),
            (by_default, format!("Given no argument and a maze in {usual}")),
        ];
        let unmet = halves.iter().filter(|(attempts, _)| attempts.iter().all(|one| one.style.is_none()));
        let losses = unmet.map(|(attempts, given)| self.loss(&attempts[0], given));
        Finding::of_parts(MAZE_ARGUMENT, 2, losses.collect())
    }

    fn loss(&self, attempt: &Attempt, given: &str) -> Loss {
        let opening = attempt.run.last();
        let loss = match opening.failure() {
            Some(_) => stopped(opening, given),
            None if self.draws_a_maze(&opening.text) => {
                Loss::new(format!("{given}, the program drew another maze."))
            }
            None if opening.end.is_some() => {
                Loss::new(format!("{given}, the program ended without drawing it."))
            }
            None => Loss::new(format!("{given}, the program did not draw it.")),
        };
        loss.shown_by(self.witness(attempt))
    }

    fn witness(&self, attempt: &Attempt) -> Witness {
        Witness::of(&attempt.run, 0, |_| State::new(attempt.maze.clone()).screen(self.rules).text)
    }

    /// Why no test maze was ever seen. Output that follows the maze is a drawing that was not understood.
    pub fn explain(&self, by_argument: &[Attempt], by_default: &[Attempt]) -> Arrival {
        let doubt = |why: &str| Arrival::Lost(Loss::new(why).shown_by(self.witness(&by_argument[0])));
        let [first, second, by_name] =
            [&by_argument[0], &by_argument[1], &by_default[0]].map(|one| one.run.last());
        let fault = || Arrival::ShutOut(self.loss(&by_argument[0], "Given a maze file as its argument"));
        let another_by_name = by_default[1].run.last();
        let outline = |output: &str| {
            let wall = self.rules.glyphs.wall;
            let wall = Screen::wall_glyph(output, wall).unwrap_or(wall);
            Screen::read(output, wall).drawings.last().map(|drawing| drawing.find(wall))
        };
        let differ = |one: &str, other: &str| match self.draws_a_maze(one) {
            true => outline(one) != outline(other),
            false => one != other,
        };
        let follows_maze = differ(&first.text, &second.text) || differ(&by_name.text, &another_by_name.text);
        match first.failure() {
            Some(failure) if failure.kind == FailureKind::Surroundings => {
                doubt(&format!("The program {}.", failure.what))
            }
            Some(_) if by_name.failure().is_some() => fault(),
            _ if follows_maze && (first.end.is_none() || by_name.end.is_none()) => {
                doubt("The grader could not find the maze and its player in what the program prints.")
            }
            _ if first.end.is_some() && by_name.end.is_some() => fault(),
            _ if self.draws_a_maze(&first.text) || self.draws_a_maze(&by_name.text) => fault(),
            _ if first.text.trim().is_empty() && by_name.text.trim().is_empty() => fault(),
            _ => doubt("The program waits for an answer, and none that the grader tried led to a maze."),
        }
    }
}

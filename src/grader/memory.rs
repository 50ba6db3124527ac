//! The criterion for memory errors and leaks: the spec's runs again, on a build with the sanitizer.

use crate::common::error::{Result, bail};
use crate::common::files::Files;
use crate::model::finding::{Finding, Loss, Outcome, Witness};
use crate::model::program::{FailureKind, Program, Run, Session, Start, Turn};
use crate::spec::{MEMORY, Scenario};
use std::cell::RefCell;
use std::time::Duration;

/// A hang has had its whole limit on the usual build, and is no memory error.
const TURN_OF_A_PROGRAM_THAT_HANGS: Duration = Duration::from_millis(200);

/// `play` makes the runs, and `played` is what they found on the usual build.
pub fn judge(
    sanitized: &dyn Program,
    scenarios: &[Scenario],
    played: &[Finding],
    play: impl FnOnce(&dyn Program) -> Result<()>,
) -> Result<Finding> {
    let hangs = played.iter().any(Finding::shows_a_hang);
    let longest_turn = hangs.then_some(TURN_OF_A_PROGRAM_THAT_HANGS);
    let monitor = Monitor { program: sanitized, scenarios, longest_turn, loss: RefCell::default() };
    let outcome = play(&monitor);
    if let Some(loss) = monitor.loss.take() {
        return Ok(Finding::fail(MEMORY, loss));
    }
    outcome?;
    let some = |is_so: fn(Outcome) -> bool| played.iter().any(|finding| is_so(finding.outcome));
    Ok(if some(|outcome| matches!(outcome, Outcome::Earned(share) if share > 0.0)) {
        Finding::pass(MEMORY)
    } else if some(|outcome| outcome == Outcome::Review) {
        Finding::review(MEMORY, Loss::new("No memory error showed, but no run was seen to be right either."))
    } else {
        Finding::blocked(MEMORY, Loss::new("No run is right yet, so the use of memory was not judged."))
    })
}

/// Keeps the first memory error, or a later one that a student may be shown.
struct Monitor<'a> {
    program: &'a dyn Program,
    scenarios: &'a [Scenario],
    longest_turn: Option<Duration>,
    loss: RefCell<Option<Loss>>,
}

impl Monitor<'_> {
    fn see(&self, run: &Run, ends_input: bool) {
        let Some(failure) = run.last().failure().filter(|failure| failure.kind == FailureKind::Memory) else {
            return;
        };
        let mut witness = Witness::of(run, run.lines.len(), |turn| run.turns[turn].text.clone());
        witness.ends_input = ends_input;
        witness.start.cut_short_after = None;
        let loss =
            Loss::new(format!("The program {}.", failure.what)).at(failure.place.clone()).shown_by(witness);
        let mut kept = self.loss.borrow_mut();
        if kept.as_ref().is_none_or(|kept| kept.hidden) {
            *kept = Some(Loss { hidden: !self.may_show(run), ..loss });
        }
    }

    fn may_show(&self, run: &Run) -> bool {
        let is_its_run = |scenario: &Scenario| {
            let start = scenario.start(run.start.seed);
            let has_same_files =
                start.files.iter().all(|(name, content)| run.start.files.get(name) == Some(content));
            (start.code, start.arguments, start.input)
                == (run.start.code.clone(), run.start.arguments.clone(), run.start.input.clone())
                && has_same_files
                && start.files.is_empty() == run.start.files.is_empty()
                && scenario.input.starts_with(&run.lines)
        };
        let (hidden, visible): (Vec<_>, Vec<_>) = self.scenarios.iter().partition(|scenario| scenario.hidden);
        hidden.is_empty() || visible.into_iter().any(is_its_run)
    }
}

impl Program for Monitor<'_> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        if self.loss.borrow().as_ref().is_some_and(|loss| !loss.hidden) {
            bail!("one memory error is enough, and the other runs are spared");
        }
        let cut_short_after = start.cut_short_after.or(self.longest_turn);
        let (session, opening) = self.program.start(&Start { cut_short_after, ..start.clone() })?;
        let turns = vec![opening.clone()];
        let run = Run { start: start.clone(), lines: Vec::new(), turns, files_written: Files::new() };
        self.see(&run, false);
        Ok((Box::new(Monitored { session, run, monitor: self }), opening))
    }

    fn takes_seed(&self) -> bool {
        self.program.takes_seed()
    }
}

struct Monitored<'a> {
    session: Box<dyn Session + 'a>,
    run: Run,
    monitor: &'a Monitor<'a>,
}

impl Session for Monitored<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        let turn = self.session.send(line)?;
        self.run.lines.push(line.to_owned());
        self.run.turns.push(turn.clone());
        self.monitor.see(&self.run, false);
        Ok(turn)
    }

    fn close_input(&mut self) -> Result<Turn> {
        let rest = self.session.close_input()?;
        let last = self.run.turns.last_mut().expect("a run has an opening");
        *last = Turn { text: format!("{}{}", last.text, rest.text), end: rest.end.clone() };
        self.monitor.see(&self.run, true);
        Ok(rest)
    }

    fn last_turn_time(&self) -> Duration {
        self.session.last_turn_time()
    }

    fn was_turn_guessed(&self) -> bool {
        self.session.was_turn_guessed()
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        self.session.finish()
    }
}

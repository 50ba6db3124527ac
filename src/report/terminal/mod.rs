//! One submission's result for a terminal: the score, the thing to fix first, then the other losses.

mod columns;
pub mod page;
pub mod styles;
#[cfg(test)]
mod tests;

pub use columns::Extent;

use super::problems::{self, Kind, Problem};
use super::some_of;
use crate::common::files::Files;
use crate::score::results::{CriterionResult, Status, SubmissionResult, Verdict};
use page::Page;
use styles::{BAD, BOLD, DIM, GOOD, NOTICE, PLAIN, paint};

const BAR_WIDTH: f64 = 20.0;
/// More criteria than a built-in game has, and far fewer than a spec of generated tests.
const MOST_LISTED: usize = 30;
const MOST_IN_HEADING: usize = 5;

/// The same text on any machine, for a file or a page.
pub fn submission(result: &SubmissionResult) -> String {
    View { title: None, result, sources: &Files::new(), replay: None }.write(Page::default())
}

/// A result and what surrounds it.
pub struct View<'a> {
    /// The assignment's.
    pub title: Option<&'a str>,
    pub result: &'a SubmissionResult,
    /// For quoting the line that a loss points at.
    pub sources: &'a Files,
    /// The command that replays this submission's first loss, if the reader can run one.
    pub replay: Option<&'a str>,
}

impl View<'_> {
    /// With styles, which `anstream` drops where they are not wanted.
    pub fn write(&self, mut page: Page) -> String {
        let result = self.result;
        page.heading(
            PLAIN,
            &self.title.map_or_else(|| result.label(), |title| format!("{title}: {}", result.label())),
        );
        if !result.has_score() {
            page.heading(BAD, "Not graded");
            page.say(PLAIN, "", "The grader could not do its work, which says nothing about the program:");
            page.quote(result.error.as_deref().unwrap_or_default());
            return page.finish();
        }
        page.line(&score_line(result));
        let mut problems = problems::of(result);
        let mut heading = None;
        if let Some(error) = result.error.as_ref().filter(|_| result.status != Status::GraderError) {
            self.tell_stoppage(&mut page, error, &mut problems);
            heading = Some(FIRST);
        }
        for problem in &problems {
            let is_first = heading.is_none() && problem.kind() <= Kind::Hidden;
            let next = if is_first { FIRST } else { heading_of(problem.kind()) };
            if heading.replace(next) == Some(next) {
                page.gap();
            } else {
                page.heading(if is_first { BAD } else { PLAIN }, next);
            }
            self.tell(&mut page, problem, is_first);
        }
        let passed = result.criteria.iter().filter(|criterion| criterion.verdict == Verdict::Pass);
        let passed: Vec<&str> = passed.map(|criterion| criterion.id.as_str()).collect();
        if !passed.is_empty() {
            let has_full_marks = result.is_flawless() && result.score >= result.max;
            page.heading(GOOD, if has_full_marks { "Full marks" } else { "Passed" });
            page.say(PLAIN, "", &some_of(&passed, MOST_LISTED));
        }
        if !result.notes.is_empty() {
            page.heading(PLAIN, "Notes");
            result.notes.iter().for_each(|note| page.say(DIM, "-", note));
        }
        page.finish()
    }

    /// No source, or no build. The criteria that this blocks need no telling of their own.
    fn tell_stoppage(&self, page: &mut Page, error: &str, problems: &mut Vec<Problem>) {
        problems
            .retain(|problem| problem.criteria.iter().any(|criterion| criterion.verdict != Verdict::Blocked));
        page.heading(BAD, FIRST);
        if self.result.status == Status::BuildFailed {
            page.say(
                PLAIN,
                "",
                "The program does not build, so it could not be played. The compiler's first error is:",
            );
            page.gap();
            page.quote(error);
        } else {
            page.say(PLAIN, "", error);
        }
    }

    fn tell(&self, page: &mut Page, problem: &Problem, is_first: bool) {
        let (blocked, judged): (Vec<&CriterionResult>, Vec<_>) =
            problem.criteria.iter().partition(|criterion| criterion.verdict == Verdict::Blocked);
        let scores = |criteria: &[&CriterionResult]| {
            let scored =
                criteria.iter().map(|CriterionResult { id, score, max, .. }| format!("{id} {score}/{max}"));
            some_of(&scored.collect::<Vec<_>>(), MOST_IN_HEADING)
        };
        match &judged[..] {
            [] => page.say(BOLD, &format!("{} points could not be checked", problem.points()), ""),
            [only] => page.say(BOLD, &scores(&[only]), ""),
            [first, others @ ..] => page.say(BOLD, &format!("{},", scores(&[first])), &scores(others)),
        }
        let comment = problem.criteria[0].overridden.as_ref().map(|overridden| &overridden.comment);
        let is_new = |comment: &&String| {
            !comment.is_empty() && problem.losses.iter().all(|loss| loss.message != **comment)
        };
        if let Some(comment) = comment.filter(is_new) {
            page.say(NOTICE, "Ruling:", comment);
        }
        if problem.losses.is_empty() {
            page.say(PLAIN, "", &problem.criteria[0].message);
        }
        for (index, loss) in problem.losses.iter().enumerate() {
            // Sentences about one line share its quotation.
            let next = problem.losses.get(index + 1);
            if loss.witness.is_none()
                && loss.hint.is_none()
                && next.is_some_and(|next| next.place == loss.place)
            {
                page.say(PLAIN, "", &loss.message);
                continue;
            }
            page.explain(loss, self.sources);
            let Some(witness) = &loss.witness else { continue };
            page.recipe(witness);
            if let Some(step) = witness
                .steps
                .len()
                .checked_sub(1)
                .filter(|_| problem.kind() != Kind::ExtraCredit || witness.has_marks())
            {
                page.gap();
                page.turn(
                    witness,
                    step,
                    if is_first && index == 0 { Extent::Whole } else { Extent::Differences },
                );
                page.gap();
                page.explain_marks(witness);
            }
        }
        if let repeats @ 1.. = problem.repeats() {
            let scenarios = crate::common::text::count(repeats, "more scenario");
            page.say(PLAIN, "", &format!("The same kind of difference shows in {scenarios}."));
        }
        if !blocked.is_empty() {
            let ids: Vec<&str> = blocked.iter().map(|criterion| criterion.id.as_str()).collect();
            page.say(DIM, "Until this is fixed, these cannot be checked:", &some_of(&ids, MOST_LISTED));
        }
        if let Some(replay) = self.replay.filter(|_| problem.losses.iter().any(|loss| loss.witness.is_some()))
        {
            let choice = if is_first { String::new() } else { format!(" --loss {}", problem.criteria[0].id) };
            page.command("Step through it:", &format!("{replay}{choice}"));
        }
    }
}

const FIRST: &str = "Fix this first";

fn heading_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Lost | Kind::Hidden => "Then these",
        Kind::Review => "For a person to judge (0 until then)",
        Kind::ExtraCredit => "Extra credit still to earn",
    }
}

fn score_line(result: &SubmissionResult) -> String {
    let share = if result.max > 0.0 { (result.score / result.max).clamp(0.0, 1.0) } else { 1.0 };
    let filled = (share * BAR_WIDTH) as usize;
    let style = if result.is_flawless() { GOOD } else { NOTICE };
    let bar = paint(style, &"█".repeat(filled)) + &paint(DIM, &"░".repeat(BAR_WIDTH as usize - filled));
    let score = paint(style.bold(), &format!("{} / {}", result.score, result.max));
    let remark = match &result.late {
        _ if result.overridden.is_some() => "  set by a person".to_owned(),
        Some(late) if late.penalty > 0.0 => format!("  after {} off for lateness", late.penalty),
        _ => String::new(),
    };
    format!("Score: {score}  {bar}{}{remark}", if result.provisional { "  provisional" } else { "" })
}

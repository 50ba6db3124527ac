//! `mazegrade replay`.

use super::play::hand_over;
use super::project::Work;
use super::{Exit, print, screen};
use crate::class::GradedClass;
use crate::common::error::{Result, anyhow, bad_input};
use crate::common::text;
use crate::common::toml_file::unknown;
use crate::grader::Grader;
use crate::model::finding::{Loss, Witness};
use crate::model::program::Program;
use crate::process::Launcher;
use crate::report::problems;
use crate::report::recipe::{self, typed};
use crate::report::terminal::Extent;
use crate::report::terminal::page::Page;
use crate::report::terminal::styles::{BAD, DIM, PLAIN};
use crate::score::results::{Status, SubmissionResult, Verdict};
use crate::score::rubric;
use crate::submission::Submission;
use std::io::IsTerminal;
use std::path::PathBuf;

/// Step through a loss, with the program's output beside the reference's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazegrade replay                 the loss that `check` says to fix first
  mazegrade replay mouse-race MouseRace.java --loss walls
  mazegrade replay --loss moves:2 --play
  mazegrade replay --class mazegrade-out --student s01

Where stdin is not a terminal, every step is printed at once.")]
pub struct Arguments {
    #[command(flatten)]
    work: Work,
    /// The criterion whose loss to show, or CRITERION:2 for its second [default: the one to fix first]
    #[arg(long, value_name = "CRITERION")]
    loss: Option<String>,
    /// Go straight to the failing move and take the keyboard
    #[arg(long)]
    play: bool,
    /// Take the loss from a graded class: the output folder of `grade`
    #[arg(long, value_name = "DIR", requires = "student", conflicts_with_all = ["spec", "path", "seed"])]
    class: Option<PathBuf>,
    /// A student in that class, by id or by name
    #[arg(long, value_name = "WHO", requires = "class")]
    student: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let (spec, submission, graded) = match (&arguments.class, &arguments.student) {
        (Some(folder), Some(id)) => {
            let class = GradedClass::open(folder)?;
            let result = class.result(id)?.clone();
            (class.spec()?, class.submission(&result)?, Some(result))
        }
        _ => {
            let (spec, path) = arguments.work.open()?;
            (spec, Submission::read(&path)?, None)
        }
    };
    let student = graded.as_ref().filter(|result| result.name.is_some());
    let whose = student.map(|result| format!("{}, ", result.label())).unwrap_or_default();
    let launcher = Launcher::new(!arguments.work.no_sandbox)?;
    // A student runs their own program, and an instructor a stranger's.
    let may_run = arguments.class.is_none() || arguments.work.no_sandbox || launcher.is_isolated();
    let grader = Grader::new(&spec, launcher);
    let result = graded.unwrap_or_else(|| {
        let assessment = screen::while_busy("Building and playing", || grader.assess(&submission));
        rubric::score(&spec.rubric, "", &assessment).student_view()
    });
    if let (Status::GraderError, Some(error)) = (result.status, &result.error) {
        return Err(anyhow!("{error}"));
    }
    let Some((criterion, loss)) = choose(&result, arguments.loss.as_deref())? else {
        print("No points were lost, so there is nothing to replay.\n")?;
        return Ok(Exit::Done);
    };
    let criterion = &format!("{whose}{criterion}");
    let Some(witness) = loss.witness.as_ref().filter(|witness| !witness.steps.is_empty()) else {
        let mut page = Page::for_stdout();
        page.heading(PLAIN, &format!("{criterion} has no moves to replay"));
        page.explain(loss, &submission.files);
        page.quote(result.error.as_deref().unwrap_or_default());
        return print(&page.finish()).map(|()| Exit::Done);
    };
    let replay = Replay { criterion, loss, witness, submission: &submission };
    let hand_over_at = if arguments.play {
        Some(replay.last())
    } else if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        replay.step_through()?
    } else {
        print(&(0..=replay.last()).map(|step| replay.screen(step)).collect::<Vec<_>>().join("\n"))?;
        None
    };
    if let Some(step) = hand_over_at {
        if !may_run {
            return Err(bad_input(
                "this machine cannot isolate the program. To play it all the same, add --no-sandbox.",
            ));
        }
        grader.with_program(&submission, |program| replay.hand_over(program, step))?;
    }
    Ok(Exit::Done)
}

/// The loss that was asked for, or else the most pressing one that has moves to show.
fn choose<'a>(result: &'a SubmissionResult, wanted: Option<&str>) -> Result<Option<(&'a str, &'a Loss)>> {
    let Some(wanted) = wanted else {
        let problems = problems::of(result);
        let due = problems.iter().filter(|problem| problem.kind() != problems::Kind::ExtraCredit);
        let losses =
            due.flat_map(|problem| problem.losses.iter().map(|&loss| (&*problem.criteria[0].id, loss)));
        return Ok(losses.min_by_key(|(_, loss)| loss.witness.is_none()));
    };
    let (id, number) = wanted.split_once(':').map_or((wanted, None), |(id, number)| (id, Some(number)));
    let Some(criterion) = result.criteria.iter().find(|criterion| criterion.id == id) else {
        return Err(bad_input(unknown(
            "criterion",
            id,
            result.criteria.iter().map(|criterion| &*criterion.id),
        )));
    };
    if criterion.losses.is_empty() && criterion.verdict == Verdict::Pass {
        return Err(bad_input(format!("`{id}` lost no points, so there is nothing to replay")));
    }
    let loss = match number {
        None => criterion.losses.iter().min_by_key(|loss| loss.witness.is_none()),
        Some(number) => {
            number.parse().ok().and_then(|number: usize| criterion.losses.get(number.checked_sub(1)?))
        }
    };
    let how_many =
        || bad_input(format!("there is no loss `{wanted}`: `{id}` has {}", criterion.losses.len()));
    Ok(Some((&criterion.id, loss.ok_or_else(how_many)?)))
}

struct Replay<'a> {
    /// With the student's name before it, in a class.
    criterion: &'a str,
    loss: &'a Loss,
    witness: &'a Witness,
    submission: &'a Submission,
}

impl Replay<'_> {
    /// The step that shows the loss. Step 0 is the opening.
    fn last(&self) -> usize {
        self.witness.steps.len() - 1
    }

    fn screen(&self, step: usize) -> String {
        let Self { criterion, witness, .. } = self;
        let mut page = Page::for_stdout();
        if step == 0 {
            page.heading(PLAIN, &format!("{criterion}: the start"));
            page.recipe(witness);
            self.show_files(&mut page);
        } else {
            let cause = recipe::cause(witness, step);
            page.heading(PLAIN, &format!("{criterion}: move {step} of {}, {cause}", self.last()));
        }
        page.gap();
        page.turn(witness, step, Extent::Whole);
        if step == self.last() {
            page.heading(BAD, "This is where it goes wrong");
            page.explain(self.loss, &self.submission.files);
        }
        page.finish()
    }

    /// The files that the program was given, so that the run can be made by hand.
    fn show_files(&self, page: &mut Page) {
        for (name, content) in &self.witness.start.files {
            page.say(DIM, "File:", name);
            page.quote(&text::excerpt(&String::from_utf8_lossy(content)));
        }
    }

    /// Returns the step at which the user asks for the keyboard, if they do.
    fn step_through(&self) -> Result<Option<usize>> {
        let mut step = 0;
        loop {
            screen::clear()?;
            let enter = if step == self.last() { "finish" } else { "next" };
            let choices = format!("Enter {enter}, b back, l last, p play from this move, q quit:");
            print(&format!("{}\n{DIM}{choices}{DIM:#} ", self.screen(step)))?;
            let mut answer = String::new();
            if std::io::stdin().read_line(&mut answer)? == 0 {
                return print("\n").map(|()| None);
            }
            match answer.trim().to_lowercase().as_str() {
                "" if step < self.last() => step += 1,
                "b" => step = step.saturating_sub(1),
                "l" => step = self.last(),
                "p" => return Ok(Some(step)),
                "" | "q" => return Ok(None),
                _ => {}
            }
        }
    }

    /// Types the keys before a step, and leaves that step's own key to the user.
    fn hand_over(&self, program: &dyn Program, step: usize) -> Result<()> {
        let (typed_before, left) =
            self.witness.keys.split_at(step.saturating_sub(1).min(self.witness.keys.len()));
        let (mut session, mut turn) = program.start(&self.witness.start)?;
        for key in typed_before {
            if turn.end.is_none() {
                turn = session.send(key)?;
            }
        }
        let mut page = Page::for_stdout();
        page.heading(
            PLAIN,
            &format!("The keyboard is yours, with seed {}. Ctrl-C stops.", self.witness.start.seed),
        );
        page.say(DIM, "The loss:", &self.loss.message);
        if !typed_before.is_empty() {
            page.say(DIM, "Typed so far:", &typed(typed_before));
        }
        if !left.is_empty() || self.witness.ends_input {
            let rest =
                Witness { keys: left.to_vec(), ends_input: self.witness.ends_input, ..Witness::default() };
            page.say(DIM, "To see it, type:", &recipe::keys(&rest));
        }
        print(&format!("\n{}\n", page.finish()))?;
        let last = hand_over(&mut *session, turn)?;
        let mut page = Page::for_stdout();
        if let Some(failure) = last.failure() {
            let loss = Loss::new(format!("The program {}.", failure.what)).at(failure.place.clone());
            page.explain(&loss, &self.submission.files);
        }
        print(&format!("\n{}", page.finish()))
    }
}

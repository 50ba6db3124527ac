//! `mazegrade grade`.

use super::project::shell_word;
use super::{Exit, print};
use crate::class::{self, Job, Layout, Outcome, Progress, Scope};
use crate::common::error::{Result, bad_input};
use crate::common::parallel;
use crate::common::text::{self, count};
use crate::process::Launcher;
use crate::report::{self, Format, Report};
use crate::score::results::{Results, Status};
use crate::spec::Spec;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{BufWriter, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(200);
/// What a shell reports of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

const EXAMPLES: &str = "\
Examples:
  mazegrade grade mouse-race submissions.zip
  mazegrade grade mouse-race submissions.zip --gradebook export.csv --column \"HW 1\"
  mazegrade grade mouse-race submissions.zip --only s07
  mazegrade grade mouse-race emailed.zip --as s07";

/// Grade a class
///
/// Running it again reruns only what has changed, and applies the rulings in the output folder's
/// overrides.toml.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A built-in assignment, or a spec.toml or its folder
    spec: String,
    /// A folder or archive: a download from Canvas, Moodle, Blackboard, Brightspace or PrairieLearn, or
    /// any with one entry per student
    path: PathBuf,
    /// Where results, reports and feedback go
    #[arg(long, short, value_name = "DIR", default_value = "mazegrade-out")]
    out: PathBuf,
    /// How many submissions to grade at once [default: one per core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// What to print
    #[arg(long, default_value = "text", value_parser = super::formats())]
    format: String,
    /// The gradebook as Canvas, Moodle, Blackboard or Brightspace exports it, from which DIR/upload is made
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column to fill, where it has several assignments; part of its title will do
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// A CSV file with the columns `group` and `student`. Each member gets the group's grade and feedback
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
    /// More rulings, read after DIR/overrides.toml
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Run this student's program again and leave the others as they are; may be repeated
    #[arg(long, value_name = "ID")]
    only: Vec<String>,
    /// Take PATH as this student's resubmission, and leave the others as they are
    #[arg(long = "as", value_name = "ID", conflicts_with = "only")]
    resubmission_of: Option<String>,
    /// Write the cleaned sources to DIR/sources, a folder per student, for JPlag, MOSS or Dolos
    #[arg(long)]
    sources: bool,
    /// Run submissions without isolation, with all of your own rights
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let spec = Spec::load(&arguments.spec)?;
    let launcher = Launcher::new(!arguments.no_sandbox)?;
    if !arguments.no_sandbox && !launcher.is_isolated() {
        return Err(bad_input(
            "this machine cannot isolate submissions, so they could read and change your files.\n\
             `mazegrade doctor` says what is missing. To grade all the same, add --no-sandbox.",
        ));
    }
    let job = Job {
        path: arguments.path,
        scope: match arguments.resubmission_of {
            Some(id) => Scope::Resubmission(id),
            None if arguments.only.is_empty() => Scope::Class,
            None => Scope::Only(arguments.only),
        },
        out: arguments.out,
        jobs: arguments.jobs.map_or_else(parallel::cores, NonZeroUsize::get),
        spec_path: Some(arguments.spec.into()),
        overrides: arguments.overrides,
        gradebook: arguments.gradebook,
        column: arguments.column,
        groups: arguments.groups,
        write_sources: arguments.sources,
    };
    let bar = progress_bar(&spec)?;
    say_what_is_kept_on_interrupt(bar.clone(), &job.out);
    let outcome = behind(&bar, &spec, launcher, &job)?;
    if arguments.format == "text" {
        print(&(report::class::summary(&outcome.results) + &account(&outcome, &job.out)))?;
    } else {
        let report = Report { results: &outcome.results, sources: &|result| outcome.sources_of(result) };
        print_as(report::named(&arguments.format)?, &report)?;
    }
    Ok(exit_for(&outcome.results))
}

/// Grades behind a bar, which shows only on a terminal.
pub(super) fn with_progress(spec: &Spec, launcher: Launcher, job: &Job) -> Result<Outcome> {
    behind(&progress_bar(spec)?, spec, launcher, job)
}

/// It tells the time spent and not the time left, which one slow submission makes nonsense of.
fn progress_bar(spec: &Spec) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template(
        "{spinner} Grading {prefix} [{bar:20}] {pos} of {len}, {elapsed} {wide_msg}",
    )?;
    let bar = ProgressBar::no_length().with_style(style.progress_chars("=> "));
    Ok(bar.with_prefix(text::safe_line(&spec.name)).with_message("reading the download"))
}

fn behind(bar: &ProgressBar, spec: &Spec, launcher: Launcher, job: &Job) -> Result<Outcome> {
    bar.enable_steady_tick(TICK);
    let outcome = class::grade(spec, launcher, job, &|Progress { done, all, waiting_for }| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        let idle = || if done == all { "writing the results" } else { "" }.to_owned();
        bar.set_message(waiting_for.map_or_else(idle, |who| format!("waiting for {who}")));
    });
    bar.disable_steady_tick();
    bar.finish_and_clear();
    outcome
}

fn say_what_is_kept_on_interrupt(bar: ProgressBar, out: &Path) {
    let out = text::safe_line(&out.display().to_string());
    // Without a handler, Ctrl-C still stops the run and loses nothing.
    let _ = ctrlc::set_handler(move || {
        let (done, all) = (bar.position(), bar.length().unwrap_or_default());
        bar.finish_and_clear();
        match done {
            0 => eprintln!("\nStopped before any submission was finished. Whatever {out} held is kept."),
            _ => eprintln!(
                "\nStopped after {done} of {all} submissions. Their findings and your rulings are kept in {out}.\n\
                 Run the same command again to finish the class and write its grades."
            ),
        }
        std::process::exit(INTERRUPTED);
    });
}

/// However the students did, only a fault of the grader fails the command.
pub(super) fn exit_for(results: &Results) -> Exit {
    let has_failed = results.submissions.iter().any(|result| result.status == Status::GraderError);
    if has_failed { Exit::GraderError } else { Exit::Done }
}

/// What was read, run and written.
fn account(outcome: &Outcome, out: &Path) -> String {
    let mut lines = Vec::new();
    if outcome.layout != Layout::Plain {
        let could_fill = !outcome.has_gradebook && outcome.layout != Layout::PrairieLearn;
        let hint = if could_fill {
            " With --gradebook and its export, you get a file of grades to import."
        } else {
            ""
        };
        lines.push(format!("Read as a {:?} download.{hint}", outcome.layout));
    }
    let reused = (outcome.reused > 0)
        .then(|| format!("Reused the findings of {}.", count(outcome.reused, "submission")));
    let moved = outcome.is_regrade.then(|| match outcome.results.moved.len() {
        0 => "No grade moved.".to_owned(),
        moved => format!("{} moved.", count(moved, "grade")),
    });
    let regrade: Vec<String> = reused.into_iter().chain(moved).collect();
    lines.extend((!regrade.is_empty()).then(|| regrade.join(" ")));
    lines.push(format!("\nIn {}:", text::safe_line(&out.display().to_string())));
    lines.extend(
        outcome.written.iter().map(|(name, about)| format!("  {name:21}{about}").trim_end().to_owned()),
    );
    if outcome.results.submissions.iter().any(|result| !result.is_final()) {
        lines.push(format!(
            "\nTo settle what is not final: mazegrade review {}",
            text::safe_line(&shell_word(&out.display().to_string()))
        ));
    }
    lines.join("\n") + "\n"
}

/// Streams a report, which for a large class is too long to hold twice.
fn print_as(format: &Format, report: &Report) -> Result<()> {
    let mut stdout = BufWriter::new(std::io::stdout().lock());
    let printed = (format.write)(report, &mut stdout).and_then(|()| Ok(stdout.flush()?));
    // Each format has its own error type, but a reader that has gone fails the next write too.
    printed.or_else(|error| match stdout.write_all(b"\n").and_then(|()| stdout.flush()) {
        Err(again) if again.kind() == ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}

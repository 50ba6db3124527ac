//! `mazegrade check`.

use super::project::Work;
use super::{Exit, print, screen, stage};
use crate::common::error::Result;
use crate::grader::Grader;
use crate::process::Launcher;
use crate::report::terminal::{View, page::Page};
use crate::report::{self, Report};
use crate::score::results::{Results, Status};
use crate::score::rubric;
use crate::spec::Spec;
use crate::submission::{self, Submission};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const WATCH_INTERVAL: Duration = Duration::from_millis(40);
/// An editor's writes for one save come within this time of each other.
const SETTLING_TIME: Duration = Duration::from_millis(25);

/// Grade one submission, and say what to fix first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazegrade check                  in a folder made by `starter` or `export student`
  mazegrade check --watch
  mazegrade check mouse-race MouseRace.java
  mazegrade check room-maze lab9.zip --format json

Exit status: 0 nothing lost; 1 points lost or review needed; 2 bad usage or input; 3 a grader error.")]
pub struct Arguments {
    #[command(flatten)]
    work: Work,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = super::formats())]
    format: String,
    /// Check again whenever a file is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Tell, on stderr, what the grader types and why
    #[arg(long)]
    trace: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    if arguments.trace {
        screen::show_trace();
    }
    let (spec, path) = arguments.work.open()?;
    let mut submission = Submission::read(&path)?;
    let launcher = Launcher::new(!arguments.work.no_sandbox)?;
    // One grader serves every check, so that its compilers, headers and objects stay warm.
    let grader = Grader::new(&spec, launcher.clone());
    let checker = Checker { arguments, spec: &spec, grader, launcher, path };
    if !checker.arguments.watch {
        return checker.check(&submission);
    }
    loop {
        checker.check(&submission)?;
        eprintln!("\nWatching for changes. Press Ctrl-C to stop.");
        checker.grader.prepare_for_edits();
        submission = next_save(&checker.path, &submission);
        screen::clear()?;
    }
}

struct Checker<'a> {
    arguments: Arguments,
    spec: &'a Spec,
    grader: Grader<'a>,
    launcher: Launcher,
    path: PathBuf,
}

impl Checker<'_> {
    fn check(&self, submission: &Submission) -> Result<Exit> {
        let Self { spec, launcher, .. } = self;
        let sandbox = launcher.is_isolated();
        launcher.reset_progress();
        let assessment = if self.arguments.trace {
            self.grader.assess(submission)
        } else {
            screen::while_telling(|| stage::of(launcher.progress()), || self.grader.assess(submission))
        };
        let mut result =
            rubric::score(&spec.rubric, &submission::id_of(&self.path), &assessment).student_view();
        let exit = match result.status {
            Status::GraderError => Exit::GraderError,
            _ if result.is_flawless() => Exit::Done,
            _ => Exit::Lost,
        };
        if self.arguments.format == "text" {
            if !sandbox && result.status != Status::NoSource {
                result.notes.push(NOT_ISOLATED.to_owned());
            }
            let replay = self.arguments.work.command("replay");
            let view = View {
                title: Some(&spec.title),
                result: &result,
                sources: &submission.files,
                replay: Some(&replay),
            };
            return print(&view.write(Page::for_stdout())).map(|()| exit);
        }
        let results = Results { submissions: vec![result], ..Results::new(spec, sandbox) };
        let mut written = Vec::new();
        (report::named(&self.arguments.format)?.write)(&Report::of(&results), &mut written)?;
        print(&String::from_utf8(written)?).map(|()| exit)
    }
}

const NOT_ISOLATED: &str = "The program ran with no isolation, as if you had started it yourself, so check only code that you trust.";

/// Waits until the files differ from the last ones and have settled. Reading them again and again
/// costs little, works on every file system, and passes over whatever a compiler or an editor drops.
fn next_save(path: &Path, last: &Submission) -> Submission {
    let mut seen = last.files.clone();
    let mut pause = WATCH_INTERVAL;
    loop {
        std::thread::sleep(pause);
        let began = Instant::now();
        // An editor may remove a file for a moment as it saves.
        let Ok(now) = Submission::read(path) else { continue };
        if now.files == last.files {
            // A large folder is read less often, so that watching keeps no core busy.
            pause = WATCH_INTERVAL.max(began.elapsed() * 10);
        } else if now.files == seen {
            return now;
        } else {
            pause = SETTLING_TIME;
        }
        seen = now.files;
    }
}

//! `mazegrade record`.

mod playing;

use super::verify::indented;
use super::{Exit, print};
use crate::common::error::{Context, Result, bad_input};
use crate::common::{files, text};
use crate::fixtures::transcripts::{self, Fresh};
use crate::games::scripted::{Recording, Scripted};
use crate::grader::Grader;
use crate::model::transcript::Recorded;
use crate::process::Launcher;
use crate::spec::{
    CODE_RECORD, LITERALS, SOLUTION_DIGEST, Spec, TRANSCRIPTS, transcript_file, write_literals,
};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

const HOW_TO_CORRECT: &str = "If a line is in the wrong list, add a scenario in which it differs, or name it under \
    [compare]: answers = ['PATTERN'] or fixed_text = ['PATTERN'].";

/// Play a spec's scenarios on its reference, and store the transcripts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazegrade record change-maker
  mazegrade record change-maker --yes
  mazegrade record change-maker --add two-coins --points 5")]
pub struct Arguments {
    /// A spec.toml or its folder, or a built-in assignment
    spec: String,
    /// Overwrite the transcripts that have changed, without asking
    #[arg(long, short)]
    yes: bool,
    /// Store them here [default: transcripts, beside the spec]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// First play a session at the keyboard, and add it to the spec as a scenario with this id
    #[arg(long, value_name = "ID")]
    add: Option<String>,
    /// What the added scenario is worth [default: 1]
    #[arg(long, value_name = "N", requires = "add")]
    points: Option<f64>,
    /// Keep the added scenario from students
    #[arg(long, requires = "add")]
    hidden: bool,
    /// The program's arguments in the added scenario. One that names a file beside the spec brings that file
    #[arg(last = true, value_name = "ARGUMENT", requires = "add")]
    arguments: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let mut spec = Spec::load_draft(&arguments.spec)?;
    if let Some(id) = &arguments.add {
        playing::add_scenario(&spec, id, &arguments)?;
        if !spec.is_scripted() && transcripts::stored(&spec)?.is_empty() {
            return Ok(Exit::Done);
        }
        spec = Spec::load_draft(&arguments.spec)?;
    }
    let Some(folder) = arguments.out.or_else(|| Some(spec.folder()?.join(TRANSCRIPTS))) else {
        return Err(bad_input(format!(
            "{} is built in; say where its transcripts go with --out DIR",
            spec.name
        )));
    };
    if spec.scenarios.is_empty() && spec.judge.is_some() {
        print("There is nothing to record: the judge plays each program itself.\n")?;
        return Ok(Exit::Done);
    }
    if spec.is_scripted() && spec.solution.is_none() {
        print("There is nothing to record: this spec has no solution, and holds what is expected itself.\n")?;
        return Ok(Exit::Done);
    }
    if spec.scenarios.is_empty() {
        let name = &arguments.spec;
        return Err(bad_input(format!(
            "there is no scenario to record. Write a [[scenario]] in the spec, or play one: mazegrade record {name} --add ID"
        )));
    }
    store(&spec, &folder, arguments.yes)
}

/// Writes the new transcripts, and shows every other change before it is made.
fn store(spec: &Spec, folder: &Path, is_allowed: bool) -> Result<Exit> {
    let mut stored = transcripts::stored_in(folder)?;
    let (mut exit, mut changes) = (Exit::Done, Vec::new());
    let Fresh { recordings, literals } = transcripts::record(spec)?;
    let game =
        spec.scripted.as_ref().map(|game| game.with(&recordings, literals.clone().unwrap_or_default()));
    let is_whole = recordings.iter().all(|recording| recording.recorded.is_ok());
    if let Some(flaw) = game.as_ref().filter(|_| is_whole && spec.judge.is_none()).and_then(Scripted::flaw) {
        return Err(bad_input(format!("{flaw}. Nothing was recorded")));
    }
    for Recording { scenario, is_for_students, recorded, mut notes } in recordings {
        let name = transcript_file(&scenario, is_for_students);
        let count = match &recorded {
            Ok(Recorded { transcripts, generator: Some(_) }) => {
                format!(" ({})", text::count(transcripts.len(), "case"))
            }
            _ => String::new(),
        };
        let (path, old) = (folder.join(&name), stored.remove(&name));
        let (state, details) = match (recorded, old) {
            (Err(why), _) => {
                exit = Exit::Lost;
                ("not recorded".to_owned(), why)
            }
            (Ok(fresh), None) => {
                files::replace(&path, fresh.write().as_bytes())?;
                (format!("wrote {}", path.display()), String::new())
            }
            (Ok(fresh), Some(old)) => match transcripts::changes(&old, &fresh) {
                None => ("unchanged".to_owned(), String::new()),
                Some(diff) => {
                    changes.push((path, Some(fresh)));
                    (if is_allowed { "changes" } else { "would change" }.to_owned(), diff)
                }
            },
        };
        if spec.is_scripted()
            && !is_for_students
            && spec.rubric.iter().all(|criterion| criterion.id != scenario)
        {
            notes.push("It has no `points`, so it earns nothing.".to_owned());
        }
        let whose = if is_for_students { ", for students" } else { "" };
        print(&text::safe(&format!(
            "{scenario}{whose}: {state}{count}\n{}{}",
            indented(&details, 2),
            indented(&notes.join("\n"), 2)
        )))?;
    }
    for (name, _) in stored.iter().filter(|(name, content)| Recorded::read(name, content).is_ok()) {
        print(&format!("{}: would be removed, since it has no scenario\n", text::safe_line(name)))?;
        changes.push((folder.join(name), None));
    }
    if !changes.is_empty() && !apply(&changes, is_allowed)? {
        return Ok(Exit::Lost);
    }
    if let Some(game) = game.filter(|_| is_whole) {
        game.warnings().iter().for_each(|warning| eprintln!("warning: {}", text::safe(warning)));
        if let Some(literals) = literals {
            files::replace(&folder.join(LITERALS), write_literals(&literals).as_bytes())?;
            print(&text::safe(&format!("\n{}{HOW_TO_CORRECT}\n", game.reading())))?;
        }
    }
    if exit == Exit::Done && spec.solution.is_some() {
        let solution = spec.read_solution()?;
        if spec.has_code() {
            let record = Grader::for_solution(spec, Launcher::new(true)?).record_code(&solution)?;
            files::replace(&folder.join(CODE_RECORD), record.write().as_bytes())?;
        }
        let digest = files::digest(&solution.files);
        files::replace(&folder.join(SOLUTION_DIGEST), format!("{digest}\n").as_bytes())?;
    }
    Ok(exit)
}

/// Replaces or removes transcripts, if the user agrees.
fn apply(changes: &[(PathBuf, Option<Recorded>)], is_allowed: bool) -> Result<bool> {
    let count = text::count(changes.len(), "transcript");
    if !is_allowed && !confirms(&format!("Change {count}?"))? {
        print(&format!("Left {count} as before. To accept the changes, run this again with --yes.\n"))?;
        return Ok(false);
    }
    for (path, fresh) in changes {
        match fresh {
            Some(fresh) => files::replace(path, fresh.write().as_bytes())?,
            None => {
                std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?
            }
        }
    }
    print(&format!("Changed {count}.\n"))?;
    Ok(true)
}

fn confirms(question: &str) -> Result<bool> {
    if !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
        return Ok(false);
    }
    print(&format!("{question} [y/N] "))?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

//! `mazegrade record --add`: a scenario made by playing it.

use super::Arguments;
use crate::cli::print;
use crate::common::error::{Result, bad_input};
use crate::common::files::{self, Files};
use crate::common::text;
use crate::fixtures::reference;
use crate::model::program::Start;
use crate::model::transcript::{Recorder, Transcript};
use crate::spec::{Spec, check_id};
use std::io::{BufRead, IsTerminal};
use std::path::Path;
use toml::{Table, Value};

pub fn add_scenario(spec: &Spec, id: &str, arguments: &Arguments) -> Result<()> {
    let Some(folder) = spec.folder() else {
        return Err(bad_input(format!(
            "{0} is built in; make an edition to add to: mazegrade new DIR --from {0}",
            spec.name
        )));
    };
    let files = files_named(&arguments.arguments, folder)?;
    check_id("id", id).map_err(|mistake| bad_input(mistake.message))?;
    let mut scenario =
        Table::from_iter([("id".to_owned(), id.into()), ("input".to_owned(), Value::Array(Vec::new()))]);
    if !arguments.arguments.is_empty() {
        scenario.insert("arguments".to_owned(), arguments.arguments.clone().into());
    }
    if !files.is_empty() {
        scenario.insert("files".to_owned(), Vec::from_iter(files.keys().cloned()).into());
    }
    if let Some(points) = arguments.points.or(spec.is_scripted().then_some(1.0)) {
        scenario.insert(
            "points".to_owned(),
            if points.fract() == 0.0 { (points as i64).into() } else { points.into() },
        );
    }
    if arguments.hidden {
        scenario.insert("hidden".to_owned(), true.into());
    }
    // Tried first, so that nobody types a session that cannot be added.
    spec.source_with(&scenario)?;
    let start = Start { arguments: arguments.arguments.clone(), files, ..Start::seeded(spec.seed) };
    let played = reference::with_program(spec, |program| {
        eprintln!(
            "Play the scenario. It is over when the program ends, or at Ctrl-D (on Windows, Ctrl-Z and Enter)."
        );
        play(Recorder::start(program, start)?)
    })?;
    if let Some(failure) = played.last().failure() {
        return Err(bad_input(format!("the solution {}, so nothing was added", failure.what)));
    }
    scenario.insert("input".to_owned(), played.run.lines.into());
    let path = Path::new(&spec.document().name);
    files::replace(path, spec.source_with(&scenario)?.as_bytes())?;
    print(&format!("\nAdded the scenario {id} to {}.\n", path.display()))
}

/// The files beside the spec that the arguments name. The program runs elsewhere, and would find no other.
fn files_named(arguments: &[String], folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for name in arguments {
        if let Ok(content) = std::fs::read(folder.join(name)) {
            files.insert(name.clone(), content);
        } else if Path::new(name).is_file() {
            let folder = folder.display();
            return Err(bad_input(format!(
                "the scenario needs its own {name}: put that file in {folder}, and name it from there"
            )));
        }
    }
    Ok(files)
}

fn play(mut recorder: Recorder) -> Result<Transcript> {
    let mut typed = std::io::stdin().lock().split(b'\n');
    loop {
        print(&text::safe(&text::plain(&recorder.last().text)))?;
        let Some(line) = recorder.is_waiting().then(|| typed.next()).flatten() else {
            return recorder.finish();
        };
        let line = String::from_utf8_lossy(&line?).trim_end_matches('\r').to_owned();
        if !std::io::stdin().is_terminal() {
            print(&format!("{}\n", text::safe_line(&line)))?;
        }
        recorder.send_all(&[line])?;
    }
}

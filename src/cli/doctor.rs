//! `mazegrade doctor`.

use super::{Exit, print};
use crate::common::error::{Result, bail};
use crate::common::files::Files;
use crate::common::{parallel, text};
use crate::language::{Build, BuildSettings, LANGUAGES, Language};
use crate::model::program::{End, Start};
use crate::process::{Ability, Launcher};
use anstyle::AnsiColor;

/// Show the compilers and isolation found here, and how to get what is missing
#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> Result<Exit> {
    let launcher = Launcher::new(true)?;
    let compiler = |language: &&dyn Language| {
        let tried = try_out(*language, &launcher).map_err(|error| format!("{error:#}"));
        Ability { name: language.name(), present: tried.is_ok(), detail: tried.unwrap_or_else(|why| why) }
    };
    let mut abilities = parallel::map(LANGUAGES, LANGUAGES.len(), compiler);
    abilities.extend(launcher.abilities());
    for Ability { name, present, detail } in abilities {
        let (mark, colour) = if present { ("ok", AnsiColor::Green) } else { ("missing", AnsiColor::Yellow) };
        let style = colour.on_default();
        let detail = text::safe(&detail).replace('\n', &format!("\n{:28}", ""));
        print(&format!("{style}{mark:<9}{style:#}{name:<19}{detail}\n"))?;
    }
    if !launcher.is_isolated() {
        print("\n`check` works here. `grade` runs other people's code, so it needs --no-sandbox.\n")?;
    }
    Ok(Exit::Done)
}

/// Builds and runs the smallest program, since a compiler can be there and still not work.
/// Returns the compiler's version.
fn try_out(language: &dyn Language, launcher: &Launcher) -> Result<String> {
    let settings = BuildSettings { plain: true, ..BuildSettings::new(launcher.clone()) };
    let toolchain = language.toolchain(settings)?;
    let version = toolchain.version();
    let (name, source) = language.empty_program("Main");
    for project in language.projects(&Files::from([(name, source.into())])) {
        let built = match toolchain.build(&project)? {
            Build::Built(built) => built,
            Build::Failed(error) => bail!("{version} cannot build an empty program:\n{error}"),
        };
        let (_, turn) = built.program.start(&Start::default())?;
        if turn.end != Some(End::Exited(0)) {
            bail!("{version} builds programs that do not run here:\n{}", turn.text);
        }
    }
    Ok(version.to_owned())
}

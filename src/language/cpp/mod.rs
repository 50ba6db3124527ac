//! C++ submissions.

mod outline;

use super::launched::{Launched, Runtime, native_command};
use super::{Build, BuildSettings, Built, Language, Project, Toolchain, paths};
use crate::error::Result;
use crate::files::Files;
use crate::outline::Outline;
use crate::process::{Command, Scratch};
use crate::program::{End, Start, Turn};
use std::path::PathBuf;

pub struct Cpp;

impl Language for Cpp {
    fn id(&self) -> &'static str {
        "cpp"
    }
    fn name(&self) -> &'static str {
        "C++"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &["cpp", "cc", "cxx", "c++", "h", "hpp", "hh", "hxx"]
    }
    fn projects(&self, files: &Files) -> Vec<Project> {
        let is_source = |name: &str| self.extensions().contains(&paths::extension_of(name).as_str());
        let has_main = |content: &[u8]| String::from_utf8_lossy(content).contains(" main(");
        let mut sources = files.clone();
        sources.retain(|name, _| is_source(name));
        let project = |entry: Option<&String>| {
            let home = paths::folder_of(entry.map_or("", |entry| entry));
            let mut sources = sources.clone();
            sources.retain(|name, content| {
                Some(name) == entry || (!has_main(content) && paths::within(name, home).is_some())
            });
            let data = paths::data_seen_from(home, files, |name| !is_source(name));
            Project { entry: entry.cloned(), sources, data, reads_input: true, ..Project::default() }
        };
        let entries = sources.iter().filter(|(_, content)| has_main(content));
        let projects: Vec<_> = entries.map(|(name, _)| project(Some(name))).collect();
        if projects.is_empty() { vec![project(None)] } else { projects }
    }
    fn outline(&self, project: &Project) -> Outline {
        outline::of(project)
    }
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(Compiler { settings, program: which::which("g++")? }))
    }
}

struct Compiler {
    settings: BuildSettings,
    program: PathBuf,
}

impl Toolchain for Compiler {
    fn version(&self) -> &str {
        "g++"
    }

    fn build(&self, project: &Project) -> Result<Build> {
        let folder = self.settings.launcher.scratch(&project.sources)?;
        let mut arguments = vec!["-o".into(), "program".into()];
        let units = project.sources.keys().filter(|name| paths::extension_of(name).starts_with('c'));
        arguments.extend(units.map(|name| format!("./{name}").into()));
        let finished = self.settings.launcher.run(&Command {
            program: self.program.clone(),
            arguments,
            folder: folder.path().to_owned(),
            readable: self.program.ancestors().nth(2).map(PathBuf::from).into_iter().collect(),
            limits: self.settings.limits.clone(),
            ..Command::default()
        })?;
        if finished.end != End::Exited(0) {
            return Ok(Build::Failed(finished.output));
        }
        let program = Box::new(Launched::new(&self.settings, &project.data, Executable(folder)));
        Ok(Build::Built(Built { program, fresh: None, notes: Vec::new() }))
    }

    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build> {
        todo!()
    }
}

struct Executable(Scratch);

impl Runtime for Executable {
    fn command(&self, start: &Start) -> Command {
        native_command(&self.0, &self.0.path().join("program"), start)
    }

    fn read_crash(&self, turn: &mut Turn) {}
}

//! Sources to class files, or to the first error.

use super::diagnostics::{FirstError, OwnNames};
use super::jdk::{self, Compiled, Jdk};
use super::source::Source;
use super::warm::WarmCompilers;
use crate::common::error::{Result, bad_input, bail};
use crate::common::files::{self, Files};
use crate::common::{paths, text};
use crate::language::BuildSettings;
use crate::model::program::End;

/// `-g` puts variables' names into a crash's message. Inline concatenation spares each game the
/// linking of every `+`. An annotation processor would be a student's code run by the compiler.
const OPTIONS: &[&str] = &["-g", "-XDstringConcat=inline", "-Xmaxerrs", "1", "-proc:none"];
/// No package can have these names.
const OUTPUT: &str = "built-classes";
const LIBRARIES: &str = "library-classes";

pub struct Compiler {
    pub jdk: Jdk,
    pub settings: BuildSettings,
    warm: Option<WarmCompilers>,
}

/// Sources under the names that javac needs, which follow from their packages and public classes, and the
/// class files of the libraries that they use.
#[derive(Default)]
pub struct Units {
    pub files: Files,
    pub own_names: OwnNames,
}

impl Compiler {
    pub fn new(jdk: Jdk, settings: BuildSettings) -> Self {
        Self { jdk, warm: (!settings.plain).then(WarmCompilers::new), settings }
    }

    pub fn compile(&self, units: &Files, flags: &[String]) -> Result<Compiled> {
        let options: Vec<String> =
            flags.iter().cloned().chain(OPTIONS.iter().map(|option| (*option).to_owned())).collect();
        let quick =
            self.warm.as_ref().and_then(|warm| warm.compile(&self.jdk, &self.settings, &options, units));
        quick.map_or_else(|| self.run_javac(&options, units), Ok)
    }

    fn run_javac(&self, options: &[String], units: &Files) -> Result<Compiled> {
        let is_source = |name: &&String| paths::extension_of(name) == "java";
        let place = |(name, content): (&String, &Vec<u8>)| match is_source(&name) {
            true => (name.clone(), content.clone()),
            false => (format!("{LIBRARIES}/{name}"), content.clone()),
        };
        let given = units.iter().map(place).collect();
        let folder = self.settings.launcher.scratch(&given)?;
        let mut command = self.jdk.javac(jdk::compiler_heap(&self.settings.limits));
        let places = ["-encoding", "UTF-8", "-d", OUTPUT, "-classpath", LIBRARIES];
        command.arguments.extend(options.iter().map(Into::into));
        command.arguments.extend(places.map(Into::into));
        command.arguments.extend(units.keys().filter(is_source).map(Into::into));
        command.folder = folder.path().to_owned();
        command.limits = self.settings.limits.clone();
        let finished = self.settings.launcher.run(&command)?;
        let said = finished.output;
        Ok(match finished.end {
            End::Exited(0) => Compiled::Classes(files::below(&folder.changes(&given)?, OUTPUT)),
            End::Exited(1) if said.contains("error: ") => Compiled::Errors(said),
            End::Exited(2) => return Err(bad_input(format!("javac refuses the spec's flags: {said}"))),
            End::Exited(_) if said.contains("OutOfMemoryError") || said.contains("StackOverflowError") => {
                Compiled::Errors("The compiler ran out of memory on this source.".to_owned())
            }
            End::Exited(status) => bail!("javac failed with status {status}: {}", text::clip(&said, 600)),
            End::Failed(failure) => Compiled::Errors(format!("The compiler {}.", failure.what)),
        })
    }
}

impl Units {
    pub fn of(sources: &[&Source], libraries: &Files) -> Self {
        let mut units = Self { files: libraries.clone(), ..Self::default() };
        for source in sources {
            let mut stem = source.qualified(&source.required_stem()).replace('.', "/");
            while units.files.contains_key(&format!("{stem}.java")) {
                stem.push('_');
            }
            units.files.insert(format!("{stem}.java"), source.text.clone().into_bytes());
            units.own_names.insert(format!("{stem}.java"), source.path.clone());
        }
        units
    }

    pub fn first_error(&self, said: &str) -> FirstError {
        FirstError::read(said, &self.own_names)
    }
}

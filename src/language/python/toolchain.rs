//! Builds a project: compiles its modules without running them, and looks for the libraries that they import.

use super::driver::{self, Driver};
use super::hosted::{Hosted, Plan, SOURCES};
use super::imports::{self, Modules};
use super::interpreter::Interpreter;
use super::later;
use super::source::{self, Import, Source};
use crate::common::error::{Result, bad_input, bail};
use crate::common::files::{self, Files};
use crate::common::text;
use crate::language::launched::Launched;
use crate::language::reused::{DATA, Reused};
use crate::language::snippets::Snippets;
use crate::language::wire::{self, Report};
use crate::language::{Build, BuildSettings, Built, Project, Toolchain, native};
use crate::model::program::{End, Program};
use crate::process::{ON_WINDOWS, Scratch};
use std::rc::Rc;
use std::sync::Arc;

static PYTHON: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/python");

const NOTHING_RUNS: &str =
    "No file runs anything. A function runs only if a line outside all functions calls it.";
const DRIVER: &str = "mazegrade_driver.py";
const WINDOWS_MODULES: [&str; 3] = ["msvcrt", "winreg", "winsound"];

pub struct PythonToolchain {
    version: String,
    interpreter: Interpreter,
    settings: BuildSettings,
    host: Arc<Scratch>,
}

/// What the interpreter made of a program's files.
struct Compiled {
    folder: Scratch,
    reports: Vec<Report>,
}

impl PythonToolchain {
    pub fn new(interpreter: Interpreter, settings: BuildSettings) -> Result<Self> {
        let host_files = files::embedded(&PYTHON, "host");
        let host = Arc::new(settings.launcher.scratch(&host_files)?);
        let toolchain = Self { version: interpreter.name(), interpreter, settings, host };
        let tasks =
            host_files.keys().filter(|name| source::is_source(name)).map(|name| format!("compile:{name}"));
        if let Err(what) = toolchain.run_tasks(&toolchain.host, tasks)? {
            bail!("{} {what}", toolchain.version);
        }
        Ok(toolchain)
    }

    /// Has host/mazegrade_host/build.py do some tasks. The inner `Err` completes "The compiler …".
    fn run_tasks(
        &self,
        folder: &Scratch,
        tasks: impl Iterator<Item = String>,
    ) -> Result<Result<Vec<Report>, String>> {
        let BuildSettings { launcher, limits, flags, mend_code, .. } = &self.settings;
        let mut command = self.interpreter.command(flags, self.host.path().join("build.py"));
        command.arguments.extend([mend_code.to_string().into(), self.interpreter.libraries()]);
        command.arguments.extend(tasks.map(Into::into));
        command.folder = folder.path().to_owned();
        command.readable.extend((folder.path() != self.host.path()).then(|| self.host.path().to_owned()));
        command.limits = limits.clone();
        let mut finished = launcher.run(&command)?;
        let reports = wire::take_reports(&mut finished.output);
        let said = text::clip(finished.output.trim(), 600);
        match finished.end {
            End::Failed(failure) => Ok(Err(failure.what)),
            End::Exited(_) if wire::find(&reports, "done").is_some() => Ok(Ok(reports)),
            End::Exited(_) if !flags.is_empty() => {
                Err(bad_input(format!("Python refuses the spec's flags: {said}")))
            }
            End::Exited(_) => bail!("{} does not work: {said}", self.version),
        }
    }

    fn compile(
        &self,
        modules: &Modules,
        sources: &[Source],
        data: &Files,
    ) -> Result<Result<Compiled, String>> {
        let laid_out =
            sources.iter().map(|source| (format!("{SOURCES}/{}", source.path), source.text.clone().into()));
        let data = data.iter().map(|(name, content)| (format!("{DATA}/{name}"), content.clone()));
        let folder = self.settings.launcher.scratch(&laid_out.chain(data).collect())?;
        let in_use = modules.names_in_use();
        let compiling = modules.needed.iter().map(|source| format!("compile:{SOURCES}/{}", source.path));
        let importing = modules.certain_foreign().map(|(_, import)| match in_use.contains(&import.bound) {
            false if self.settings.mend_code => format!("try:{}", import.alone),
            _ => format!("find:{}", import.top_name()),
        });
        Ok(self.run_tasks(&folder, compiling.chain(importing))?.map(|reports| Compiled { folder, reports }))
    }

    /// Builds the script `entry`, which may import any of the files.
    fn build_script(&self, files: &Files, entry: &str, data: &Files) -> Result<Build> {
        let mut sources = source::read_all(files);
        let mut notes = Vec::new();
        // Each repair removes its own cause, so this ends.
        loop {
            let Some(main) = sources.iter().find(|source| source.path == entry) else {
                return Ok(Build::Failed(NOTHING_RUNS.to_owned()));
            };
            let modules = Modules::of(main, &sources);
            let compiled = match self.compile(&modules, &sources, data)? {
                Ok(compiled) => compiled,
                Err(what) => return Ok(Build::Failed(format!("The compiler {what}."))),
            };
            let repairs = modules.needed.iter().filter(|_| self.settings.mend_code);
            let repairs: Vec<(Source, String)> =
                repairs.filter_map(|source| compiled.repair(source)).collect();
            if repairs.is_empty() {
                return self.finish(&modules, compiled, data, notes);
            }
            for (mended, note) in repairs {
                sources.retain(|source| source.path != mended.path);
                sources.push(mended);
                notes.push(note);
            }
        }
    }

    fn finish(
        &self,
        modules: &Modules,
        compiled: Compiled,
        data: &Files,
        notes: Vec<String>,
    ) -> Result<Build> {
        for source in &modules.needed {
            let Some(error) = compiled.error_in(source) else { continue };
            let needed = later::release_of_syntax(source, error.line);
            if let Some(needed) = needed.filter(|needed| *needed > self.interpreter.release()) {
                bail!(
                    "{}:{} needs Python 3.{needed} or later, and this is {}. \
                     Install one, and put its `python3` first on the PATH.",
                    source.path,
                    error.line,
                    self.version
                );
            }
            // A module that only some runs import can stop only those.
            if modules.certain.contains(source.path.as_str()) {
                return Ok(Build::Failed(error.shown_in(source)));
            }
        }
        if let Some((user, import)) =
            modules.certain_foreign().find(|(_, import)| compiled.lacks(import.top_name()))
        {
            let (path, line, name) = (&user.path, import.line, import.top_name());
            if WINDOWS_MODULES.contains(&name) {
                bail!("{path}:{line} imports `{name}`, which only Python on Windows has. Check it there.");
            }
            bail!(
                "{path}:{line} imports `{name}`, which is neither handed in nor installed for {}. If it is a \
                 library, install it and grade again. If it is misspelt, or a file of the student's own, the \
                 program cannot start.",
                self.version,
            );
        }
        let hosted = Rc::new(Hosted {
            interpreter: self.interpreter.clone(),
            settings: self.settings.clone(),
            host: Arc::clone(&self.host),
            build: compiled.folder,
            plan: Plan::of(modules),
        });
        let notes = native::tidy(notes);
        let fresh: Box<dyn Program> = Box::new(Launched::new(&self.settings, data, Rc::clone(&hosted)));
        // Windows cannot copy a process.
        if self.settings.plain || ON_WINDOWS || !hosted.plan.is_simple {
            return Ok(Build::Built(Built { program: fresh, fresh: None, notes }));
        }
        let program = Box::new(Reused::new(&self.settings, data, hosted));
        Ok(Build::Built(Built { program, fresh: Some(fresh), notes }))
    }
}

impl Toolchain for PythonToolchain {
    fn version(&self) -> &str {
        &self.version
    }

    fn build(&self, project: &Project) -> Result<Build> {
        self.build_script(
            &native::all_files(project),
            project.entry.as_deref().unwrap_or_default(),
            &project.data,
        )
    }

    fn build_snippets(&self, project: &Project, snippets: &Snippets) -> Result<Build> {
        let Driver { files, entry, unimported } = driver::for_snippets(project, snippets);
        for module in &unimported {
            if let failed @ Build::Failed(_) = self.build_script(&files, module, &project.data)? {
                return Ok(failed);
            }
        }
        self.build_script(&files, &entry, &project.data)
    }

    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build> {
        let mut files = native::all_files(project);
        files.insert(DRIVER.to_owned(), driver.into());
        self.build_script(&files, DRIVER, &project.data)
    }
}

struct SyntaxError<'a> {
    line: usize,
    /// From 1, or 0 where the interpreter names none.
    column: usize,
    message: &'a str,
}

impl Compiled {
    fn error_in(&self, source: &Source) -> Option<SyntaxError<'_>> {
        let name = format!("{SOURCES}/{}", source.path);
        self.reports.iter().find_map(|report| match report.fields.as_slice() {
            [file, line, column, message] if *file == name => {
                Some(SyntaxError { line: line.parse().ok()?, column: column.parse().unwrap_or(0), message })
            }
            _ => None,
        })
    }

    /// Whether a module was not found, or an import statement failed.
    fn lacks(&self, subject: &str) -> bool {
        self.reports.iter().any(|report| report.subject == "absent" && report.fields == [subject])
    }

    /// The file as this Python can run it, with a note, if only the student's own Python can run it as it is.
    fn repair(&self, source: &Source) -> Option<(Source, String)> {
        let path = &source.path;
        let (text, note) = if self.error_in(source).is_some() {
            let note = format!("Changed the quotes of f-strings in {path} that need Python 3.12 or later.");
            (later::with_triple_quoted_f_strings(source)?, note)
        } else {
            let is_stray = |import: &Import| import.is_certain && self.lacks(&import.alone);
            let first = source.imports.iter().find(|import| is_stray(import))?;
            let note =
                format!("Left out unused imports of {path} that fail here, first on line {}.", first.line);
            (imports::without(source, is_stray), note)
        };
        Some((Source::read(path, text), note))
    }
}

impl SyntaxError<'_> {
    /// With the line, and a mark under the place.
    fn shown_in(&self, source: &Source) -> String {
        let heading = format!("{}:{}: {}", source.path, self.line, self.message);
        let code = source.text.lines().nth(self.line.saturating_sub(1)).unwrap_or_default();
        let before = code.chars().take(self.column.saturating_sub(1));
        let margin: String = before.map(|letter| if letter == '\t' { letter } else { ' ' }).collect();
        let mark = format!("{margin}^");
        native::excerpt(
            [heading.as_str(), code].into_iter().chain((self.column > 0).then_some(mark.as_str())),
        )
    }
}

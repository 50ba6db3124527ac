//! Builds sources into a program with one JDK, and mends what only that JDK objects to.

use super::compiler::{Compiler, Units};
use super::diagnostics::FirstError;
use super::hosted::{self, CLASSES, Hosted, JARS};
use super::jdk::{Compiled, Jdk};
use super::libraries::{self, Absence};
use super::needs::Needs;
use super::source::Source;
use super::stand_ins;
use crate::common::error::{Result, bail};
use crate::common::files::Files;
use crate::common::parallel::lock;
use crate::language::launched::Launched;
use crate::language::reused::{DATA, Reused};
use crate::language::source::{without, words};
use crate::language::{BuildSettings, Built, Project, native};
use crate::model::program::Program;
use crate::process::Scratch;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock};

static HOST_SOURCES: include_dir::Dir =
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/java/host");

const MOST_IMPORTS_LEFT_OUT: usize = 12;
/// The long-term releases that students still use.
const EARLIER_RELEASES: [u32; 3] = [21, 17, 11];

pub struct Builder {
    compiler: Compiler,
    /// Compiled when first needed, so that building the grader takes no JDK.
    host: Mutex<Option<Arc<Scratch>>>,
    jdk_classes: OnceLock<BTreeSet<String>>,
}

pub struct Target<'a> {
    pub main_class: &'a str,
    /// For its data files and jars.
    pub project: &'a Project,
}

pub type Attempt = Result<Built, Box<Refusal>>;

pub struct Refusal {
    pub error: FirstError,
    /// The same error in full, where javac has simplified it.
    pub verbose: Option<FirstError>,
    /// The imports of libraries that had been left out by then.
    left_out: Vec<String>,
}

impl Builder {
    pub fn new(jdk: Jdk, settings: BuildSettings) -> Self {
        Self { compiler: Compiler::new(jdk, settings), host: Mutex::new(None), jdk_classes: OnceLock::new() }
    }

    pub fn jdk(&self) -> &Jdk {
        &self.compiler.jdk
    }

    pub fn settings(&self) -> &BuildSettings {
        &self.compiler.settings
    }

    /// Whether the spec's flags say which Java the course uses.
    pub fn is_held_to_a_release(&self) -> bool {
        let mut names = self.settings().flags.iter().filter_map(|flag| flag.split('=').next());
        names.any(|name| ["--release", "--source", "-source"].contains(&name))
    }

    pub fn build(&self, sources: &[&Source], target: &Target) -> Result<Attempt> {
        let mut jars = target.project.spare.clone();
        jars.retain(|name, _| libraries::is_jar(name));
        let library_classes = libraries::classes_for(sources, &jars);
        let mut units = Units::of(sources, &library_classes);
        let (mut left_out, mut notes) = (Vec::new(), Vec::new());
        let mut classes = loop {
            let said = match self.compile(&units)? {
                Compiled::Classes(classes) => break classes,
                Compiled::Errors(said) => said,
            };
            let error = units.first_error(&said);
            let is_mendable = self.settings().mend_code && left_out.len() < MOST_IMPORTS_LEFT_OUT;
            match is_mendable.then(|| self.leave_out_import(&mut units, &error, sources)).flatten() {
                Some(import) => {
                    notes.extend(
                        error
                            .place
                            .map(|place| format!("Left out the unused import of {import} at {place}.")),
                    );
                    left_out.push(import);
                }
                None => {
                    let verbose = self.verbose_error(&units, &said)?;
                    return Ok(Err(Box::new(Refusal { error, verbose, left_out })));
                }
            }
        };
        classes.extend(library_classes);
        let (program, fresh) = self.programs(&classes, units, jars, target)?;
        Ok(Ok(Built { program, fresh, notes: native::tidy(notes) }))
    }

    /// The library that the student's machine had, if the want of one explains the error.
    pub fn absent_library(&self, refusal: &Refusal, sources: &[&Source]) -> Option<String> {
        let Refusal { error, left_out, .. } = refusal;
        let place = error.place.as_ref().filter(|place| place.file != native::DRIVER)?;
        let source = sources.iter().find(|source| source.path == place.file)?;
        match source.import_on(place.line) {
            _ if !error.is_about_a_name() => None,
            Some((import, _)) => self.absence(sources).is_library_import(&import).then_some(import),
            None => self.absence(sources).library_behind(error, left_out),
        }
    }

    fn absence<'a>(&'a self, sources: &'a [&'a Source]) -> Absence<'a> {
        Absence { sources, jdk_classes: self.jdk_classes.get_or_init(|| self.jdk().classes()) }
    }

    /// Removes the import that an error is about, if it is of a library and may be unused. An IDE adds such an
    /// import for a slip of the autocompletion. Returns what it imported.
    fn leave_out_import(&self, units: &mut Units, error: &FirstError, sources: &[&Source]) -> Option<String> {
        let place = error.place.as_ref().filter(|_| error.is_about_a_name())?;
        let (unit, _) = units.own_names.iter().find(|(_, own)| **own == place.file)?;
        let content = units.files.get_mut(unit)?;
        let source = Source::read(&place.file, String::from_utf8_lossy(content).into_owned());
        let (import, statement) = source.import_on(place.line)?;
        let rest = without(&source.text, [statement]);
        let is_used = words(&rest).any(|word| import.rsplit('.').next() == Some(word));
        if is_used || !self.absence(sources).is_library_import(&import) {
            return None;
        }
        *content = rest.into_bytes();
        Some(import)
    }

    /// Compiles for this JDK's release, and then for any other that the error points to.
    fn compile(&self, units: &Units) -> Result<Compiled> {
        let with =
            |more: &[String]| self.compiler.compile(&units.files, &[&self.settings().flags, more].concat());
        let said = match with(&[])? {
            Compiled::Errors(said) if !self.is_held_to_a_release() => said,
            compiled => return Ok(compiled),
        };
        let release = self.jdk().release;
        // What this JDK only previews, a later one has for good.
        if said.contains("--enable-preview") {
            return with(&["--enable-preview".to_owned(), "-source".to_owned(), release.to_string()]);
        }
        // A class or method of the student's can clash with one that the JDK has gained since.
        let may_clash =
            ["is ambiguous", "cannot implement", "cannot override"].iter().any(|sign| said.contains(sign));
        for earlier in EARLIER_RELEASES.into_iter().filter(|earlier| may_clash && *earlier < release) {
            if let built @ Compiled::Classes(_) = with(&["--release".to_owned(), earlier.to_string()])? {
                return Ok(built);
            }
        }
        Ok(Compiled::Errors(said))
    }

    fn verbose_error(&self, units: &Units, said: &str) -> Result<Option<FirstError>> {
        if !said.contains("-Xdiags:verbose") {
            return Ok(None);
        }
        let flags = [self.settings().flags.as_slice(), &["-Xdiags:verbose".to_owned()]].concat();
        Ok(match self.compiler.compile(&units.files, &flags)? {
            Compiled::Errors(said) => Some(units.first_error(&said)),
            Compiled::Classes(_) => None,
        })
    }

    /// The program, and the same with a JVM for each game if that is another.
    fn programs(&self, classes: &Files, units: Units, jars: Files, target: &Target) -> Result<Programs> {
        let (settings, data) = (self.settings(), &target.project.data);
        let needs = Needs::of(classes);
        let is_reused = !settings.plain && !needs.own_jvm;
        let place = |folder: &'static str| move |(name, content)| (format!("{folder}/{name}"), content);
        let mut files: Files = stand_ins::put_in(classes).into_iter().map(place(CLASSES)).collect();
        files.extend(
            jars.into_values().enumerate().map(|(number, jar)| (format!("{JARS}/{number}.jar"), jar)),
        );
        if is_reused {
            files.extend(data.clone().into_iter().map(place(DATA)));
        }
        // A crash is placed in the student's code, even when the driver's line is nearer.
        let mut own_names = units.own_names;
        own_names.retain(|_, own| own != native::DRIVER);
        let hosted = Rc::new(Hosted {
            jdk: self.jdk().clone(),
            limits: settings.limits.clone(),
            host: self.host()?,
            build: settings.launcher.scratch(&files)?,
            main_class: target.main_class.to_owned(),
            own_names,
            needs,
        });
        let settings = hosted::with_room_for_jvm(settings);
        let fresh: Box<dyn Program> = Box::new(Launched::new(&settings, data, Rc::clone(&hosted)));
        Ok(match is_reused {
            true => (Box::new(Reused::new(&settings, data, hosted)), Some(fresh)),
            false => (fresh, None),
        })
    }

    /// Built apart from any student's source, which could otherwise take the place of a class that it uses.
    fn host(&self) -> Result<Arc<Scratch>> {
        let mut host = lock(&self.host);
        if let Some(host) = &*host {
            return Ok(Arc::clone(host));
        }
        let source =
            |file: &include_dir::File| (file.path().to_string_lossy().into_owned(), file.contents().to_vec());
        match self.compiler.compile(&HOST_SOURCES.files().map(source).collect(), &[])? {
            Compiled::Classes(classes) => {
                Ok(Arc::clone(host.insert(Arc::new(self.settings().launcher.scratch(&classes)?))))
            }
            Compiled::Errors(said) => bail!("the grader's own Java code does not build: {said}"),
        }
    }
}

type Programs = (Box<dyn Program>, Option<Box<dyn Program>>);

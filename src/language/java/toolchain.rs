//! Builds a project into a program.

use super::compiler::{Compiled, Compiler, FirstError, Units};
use super::driver::{self, Inner, Joined};
use super::hosted::{self, CLASSES, Hosted};
use super::jdk::{self, Jdk};
use super::needs::Needs;
use super::source::{self, Source};
use super::{projects, stand_ins};
use crate::error::{Result, bail};
use crate::files::Files;
use crate::language::launched::Launched;
use crate::language::reused::{DATA, Reused};
use crate::language::snippets::Snippets;
use crate::language::{Build, BuildSettings, Built, Project, Toolchain, native};
use crate::process::Scratch;
use crate::program::Program;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

static HOST_SOURCES: include_dir::Dir =
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/java/host");

/// The first release in which `main` may stand outside a class without a preview flag.
const COMPACT_FILES_SINCE: u32 = 25;
const MOST_METHODS_DROPPED: usize = 8;

pub struct JavaToolchain {
    version: String,
    usual: Builder,
    /// For a student who wrote for a later Java than the usual JDK's.
    newest: OnceLock<Option<Builder>>,
}

struct Builder {
    compiler: Compiler,
    /// Compiled when first needed, so that building the grader takes no JDK.
    host: Mutex<Option<Arc<Scratch>>>,
}

type Attempt = Result<Built, FirstError>;

impl JavaToolchain {
    pub fn new(jdk: Jdk, settings: BuildSettings) -> Self {
        let version = format!("javac {}", jdk.version);
        let keep_warm = !settings.plain;
        Self {
            version,
            usual: Builder::new(Compiler::new(jdk, settings, keep_warm)),
            newest: OnceLock::new(),
        }
    }

    fn newest(&self) -> Option<&Builder> {
        let Compiler { jdk: usual, settings, .. } = &self.usual.compiler;
        let find = || jdk::installed().into_iter().find(|jdk| jdk.release > usual.release);
        self.newest
            .get_or_init(|| Some(Builder::new(Compiler::new(find()?, settings.clone(), false))))
            .as_ref()
    }

    /// Tries the usual JDK, and then a later one unless the source is no Java of any release.
    fn with_any_jdk(
        &self,
        sources: &[&Source],
        attempt: impl Fn(&Builder) -> Result<Attempt>,
    ) -> Result<Build> {
        let error = match attempt(&self.usual)? {
            Ok(built) => return Ok(Build::Built(built)),
            Err(error) => error,
        };
        let is_compact = sources.iter().any(|source| source.is_compact);
        let newest = self.newest().filter(|_| sources.iter().all(|source| !source.is_broken()));
        let Jdk { release, version, .. } = &newest.unwrap_or(&self.usual).compiler.jdk;
        match newest.map(attempt).transpose()? {
            Some(Ok(mut built)) => {
                built.notes.push(format!(
                    "Built with JDK {version}, as the source needs a later Java than the usual one."
                ));
                Ok(Build::Built(built))
            }
            _ if is_compact && *release < COMPACT_FILES_SINCE => bail!(
                "this submission has `main` outside a class, which needs JDK {COMPACT_FILES_SINCE} or later, \
                 and the latest here is {version}. Install one, and set JAVA_HOME to its folder."
            ),
            // The later JDK is not misled by later syntax, so its error is the true one.
            Some(Err(later)) if is_compact => Ok(Build::Failed(later.text)),
            _ => Ok(Build::Failed(error.text)),
        }
    }
}

impl Toolchain for JavaToolchain {
    fn version(&self) -> &str {
        &self.version
    }

    fn build(&self, project: &Project) -> Result<Build> {
        let sources = source::read_all(&project.sources);
        let entry = sources.iter().find(|source| Some(&source.path) == project.entry.as_ref());
        let Some((entry, main)) = entry.and_then(|entry| Some((entry, entry.mains.first()?))) else {
            return Ok(Build::Failed(
                "No class has a method `public static void main(String[] args)`.".to_owned(),
            ));
        };
        let needed = projects::needed_by(entry, &sources);
        self.with_any_jdk(&needed, |builder| builder.build(&needed, &entry.qualified(main), &project.data))
    }

    fn build_snippets(&self, project: &Project, snippets: &Snippets) -> Result<Build> {
        let (project, driver) = super::snippets::joined(project, snippets);
        self.build_driver(&project, &driver)
    }

    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build> {
        let joined = Joined::new(project, driver, Inner::MadeStatic);
        self.with_any_jdk(&joined.needed(), |builder| {
            let attempt = builder.build_driver(project, driver, Inner::MadeStatic)?;
            if attempt.is_ok() || !joined.has_inner_classes {
                return Ok(attempt);
            }
            builder.build_driver(project, driver, Inner::InNewOuter)
        })
    }
}

impl Builder {
    fn new(compiler: Compiler) -> Self {
        Self { compiler, host: Mutex::new(None) }
    }

    fn build_driver(&self, project: &Project, driver: &str, inner: Inner) -> Result<Attempt> {
        let mut joined = Joined::new(project, driver, inner);
        let main_class = joined.driver.qualified(driver::CLASS);
        let mut dropped = 0;
        loop {
            let attempt = self.build(&joined.needed(), &main_class, &project.data)?;
            let place = attempt.as_ref().err().and_then(|error| error.place.as_ref());
            if dropped == MOST_METHODS_DROPPED || !place.is_some_and(|place| joined.drop_method_at(place)) {
                return Ok(attempt);
            }
            dropped += 1;
        }
    }

    fn build(&self, sources: &[&Source], main_class: &str, data: &Files) -> Result<Attempt> {
        let Compiler { jdk, settings, .. } = &self.compiler;
        let mut units = Units::of(sources);
        let classes = match self.compile(&units)? {
            Compiled::Classes(classes) => classes,
            Compiled::Errors(said) => return Ok(Err(units.first_error(&said))),
        };
        // A crash is placed in the student's code, even when the driver's line is nearer.
        units.own_names.retain(|_, own| own != native::DRIVER);
        let needs = Needs::of(&classes);
        let is_reused = !settings.plain && !needs.own_jvm;
        let place = |folder: &'static str| move |(name, content)| (format!("{folder}/{name}"), content);
        let mut files: Files = stand_ins::put_in(&classes).into_iter().map(place(CLASSES)).collect();
        if is_reused {
            files.extend(data.clone().into_iter().map(place(DATA)));
        }
        let hosted = Rc::new(Hosted {
            jdk: jdk.clone(),
            limits: settings.limits.clone(),
            host: self.host()?,
            build: settings.launcher.scratch(&files)?,
            main_class: main_class.to_owned(),
            own_names: units.own_names,
            needs,
        });
        let settings = hosted::with_room_for_jvm(settings);
        let fresh: Box<dyn Program> = Box::new(Launched::new(&settings, data, Rc::clone(&hosted)));
        Ok(Ok(match is_reused {
            true => Built {
                program: Box::new(Reused::new(&settings, data, hosted)),
                fresh: Some(fresh),
                notes: Vec::new(),
            },
            false => Built { program: fresh, fresh: None, notes: Vec::new() },
        }))
    }

    /// What this JDK only previews, a later one has for good, so it is no fault in the source.
    fn compile(&self, units: &Units) -> Result<Compiled> {
        let flags = &self.compiler.settings.flags;
        let compiled = self.compiler.compile(&units.files, flags)?;
        let names_release = flags.iter().any(|flag| flag.contains("-release") || flag.contains("-source"));
        if names_release || !matches!(&compiled, Compiled::Errors(said) if said.contains("--enable-preview"))
        {
            return Ok(compiled);
        }
        let preview =
            ["--enable-preview".to_owned(), "-source".to_owned(), self.compiler.jdk.release.to_string()];
        self.compiler.compile(&units.files, &[flags.as_slice(), &preview].concat())
    }

    /// Built apart from any student's source, which could otherwise take the place of a class that it uses.
    fn host(&self) -> Result<Arc<Scratch>> {
        let mut host = self.host.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(host) = &*host {
            return Ok(Arc::clone(host));
        }
        let source =
            |file: &include_dir::File| (file.path().to_string_lossy().into_owned(), file.contents().to_vec());
        match self.compiler.compile(&HOST_SOURCES.files().map(source).collect(), &[])? {
            Compiled::Classes(classes) => {
                Ok(Arc::clone(host.insert(Arc::new(self.compiler.settings.launcher.scratch(&classes)?))))
            }
            Compiled::Errors(said) => bail!("the grader's own Java code does not build: {said}"),
        }
    }
}

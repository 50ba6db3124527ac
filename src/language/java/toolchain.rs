//! Builds a project with the first JDK that takes it, and decides whose fault it is if none does.

use super::builder::{Attempt, Builder, Refusal, Target};
use super::driver::{self, Inner, Joined};
use super::jdk::{self, Jdk};
use super::later::{self, Feature};
use super::projects;
use super::source::{self, Source};
use crate::common::error::{Result, bail};
use crate::common::text;
use crate::language::snippets::Snippets;
use crate::language::{Build, BuildSettings, Project, Toolchain};
use std::sync::OnceLock;

const MOST_METHODS_DROPPED: usize = 8;

pub struct JavaToolchain {
    version: String,
    usual: Builder,
    /// For a student who wrote for a later Java than the usual JDK's.
    newest: OnceLock<Option<Builder>>,
}

impl JavaToolchain {
    pub fn new(jdk: Jdk, settings: BuildSettings) -> Self {
        let version = format!("javac {}", jdk.version);
        Self { version, usual: Builder::new(jdk, settings), newest: OnceLock::new() }
    }

    /// As on a machine with no other JDK.
    #[cfg(test)]
    pub fn with_one_jdk(self) -> Self {
        Self { newest: OnceLock::from(None), ..self }
    }

    fn newest(&self) -> Option<&Builder> {
        let find = || jdk::installed().into_iter().find(|jdk| jdk.release > self.usual.jdk().release);
        self.newest.get_or_init(|| Some(Builder::new(find()?, self.usual.settings().clone()))).as_ref()
    }

    /// Tries the usual JDK, and then a later one if the error may come of something that it lacks.
    fn with_any_jdk(
        &self,
        sources: &[&Source],
        attempt: impl Fn(&Builder) -> Result<Attempt>,
    ) -> Result<Build> {
        let refusal = match attempt(&self.usual)? {
            Ok(built) => return Ok(Build::Built(built)),
            Err(refusal) => refusal,
        };
        let Some(newest) = self.newest() else { return verdict(&self.usual, refusal, sources) };
        match attempt(newest)? {
            Ok(mut built) => {
                let version = &newest.jdk().version;
                built.notes.push(format!(
                    "Built with JDK {version}, as the source needs a later Java than the usual one."
                ));
                Ok(Build::Built(built))
            }
            // It is not misled by anything new, so its error is the true one.
            Err(refusal) => verdict(newest, refusal, sources),
        }
    }
}

/// A failed build, unless the source may well build on the student's own machine.
fn verdict(builder: &Builder, refusal: Box<Refusal>, sources: &[&Source]) -> Result<Build> {
    let Some(place) = &refusal.error.place else { return Ok(Build::Failed(refusal.error.text)) };
    let Jdk { release, version, .. } = builder.jdk();
    let at_fault = sources.iter().find(|source| source.path == place.file);
    let of_library = |release| Feature { release, name: "a library".to_owned() };
    let features = [
        at_fault.and_then(|source| later::syntax_in(source, place.line)),
        later::library_in(refusal.verbose.as_ref().unwrap_or(&refusal.error), sources),
        refusal.error.release_of_class_file().map(of_library),
    ];
    let needed = features.into_iter().flatten().max().filter(|feature| feature.release > *release);
    if let Some(Feature { release, name }) = needed.filter(|_| !builder.is_held_to_a_release()) {
        bail!(
            "{} uses {name}, which needs JDK {release} or later, and the latest here is {version}. \
             Install one, and set JAVA_HOME to its folder.",
            place.file
        );
    }
    if let Some(library) = builder.absent_library(&refusal, sources) {
        bail!(
            "{place} uses `{}`, which is neither in the JDK nor handed in. If it is a library of the course, \
             name its jar or source in the spec's `provide` and grade again.",
            text::clip(&library, 100)
        );
    }
    Ok(Build::Failed(refusal.error.text))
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
        let target = Target { main_class: &entry.qualified(main), project };
        self.with_any_jdk(&needed, |builder| builder.build(&needed, &target))
    }

    fn build_snippets(&self, project: &Project, snippets: &Snippets) -> Result<Build> {
        let (project, driver) = super::snippets::joined(project, snippets);
        self.build_driver(&project, &driver)
    }

    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build> {
        let joined = Joined::new(project, driver, Inner::MadeStatic);
        self.with_any_jdk(&joined.needed(), |builder| {
            let attempt = build_joined(builder, project, driver, Inner::MadeStatic)?;
            if attempt.is_ok() || !joined.has_inner_classes {
                return Ok(attempt);
            }
            build_joined(builder, project, driver, Inner::InNewOuter)
        })
    }
}

fn build_joined(builder: &Builder, project: &Project, driver: &str, inner: Inner) -> Result<Attempt> {
    let mut joined = Joined::new(project, driver, inner);
    let target = Target { main_class: &joined.driver.qualified(driver::CLASS), project };
    let mut dropped = 0;
    loop {
        let attempt = builder.build(&joined.needed(), &target)?;
        let place = attempt.as_ref().err().and_then(|refusal| refusal.error.place.as_ref());
        if dropped == MOST_METHODS_DROPPED || !place.is_some_and(|place| joined.drop_method_at(place)) {
            return Ok(attempt);
        }
        dropped += 1;
    }
}

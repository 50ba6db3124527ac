//! The files that a student starts from.

use crate::design::Check;
use crate::error::Result;
use crate::files::Files;
use crate::language::{Language, Project};
use crate::spec::Spec;

/// The spec's starter, or else an empty program that builds.
pub fn files(spec: &Spec, language: &dyn Language) -> Result<Files> {
    let starter = spec.starter(language.id())?;
    if !starter.is_empty() {
        return Ok(starter);
    }
    let class = spec.design.values().flatten().find_map(Check::main_class);
    let (name, source) = language.empty_program(class.unwrap_or("Main"));
    Ok(Files::from([(name, source.into_bytes())]))
}

/// Whether a program is one of a student bundle's starters, untouched, and so not the student's work.
pub fn is_bundled(spec: &Spec, language: &dyn Language, project: &Project) -> bool {
    let is_given =
        |starter: Files| project.sources.values().all(|source| starter.values().any(|given| given == source));
    project.sources.keys().all(|name| name.contains(&folder(language)))
        && files(spec, language).is_ok_and(is_given)
}

/// Where a spec or a student bundle keeps a language's starter.
pub fn folder(language: &dyn Language) -> String {
    format!("starters/{}/", language.id())
}

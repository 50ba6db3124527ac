//! The files that a student starts from.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::paths::extension_of;
use crate::design::Check;
use crate::language::{LANGUAGES, Language, Project};
use crate::spec::Spec;
use crate::submission::kinds;

/// The spec's starter and the files that it provides. Where those leave a program to write, or hold no
/// source at all, an empty program that builds is added.
pub fn files(spec: &Spec, language: &dyn Language) -> Result<Files> {
    let is_source = |name: &str| language.extensions().contains(&extension_of(name).as_str());
    let mut files = spec.starter(language.id())?;
    let has_starter = !files.is_empty();
    let provided = spec.provide.iter().filter(|(name, _)| is_source(name) || !kinds::is_source(name));
    files.extend(provided.map(|(name, content)| (name.clone(), content.clone())));
    let has_main = || language.projects(&files).iter().any(|project| project.entry.is_some());
    let has_source = files.keys().any(|name| is_source(name));
    if !has_starter && (!has_source || (spec.runs_main() && !has_main())) {
        let class = spec.design.values().flatten().find_map(Check::main_class);
        let (name, source) = language.empty_program(class.unwrap_or("Main"));
        files.entry(name).or_insert(source.into_bytes());
    }
    Ok(files)
}

/// Whether a program is one of a student bundle's starters, untouched, and so not the student's work.
/// One language may find a program among another's files, as C++ does among C's.
pub fn is_bundled(spec: &Spec, project: &Project) -> bool {
    project.sources.iter().all(|(name, source)| {
        let mut owners = LANGUAGES.iter().filter(|language| name.contains(&folder(**language)));
        owners.any(|owner| {
            files(spec, *owner).is_ok_and(|starter| starter.values().any(|given| given == source))
        })
    })
}

/// Where a spec or a student bundle keeps a language's starter.
pub fn folder(language: &dyn Language) -> String {
    format!("starters/{}/", language.id())
}

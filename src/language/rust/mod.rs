//! Rust submissions.

mod compiler;
mod crash;
mod crate_cache;
mod diagnostics;
mod driver;
mod manifest;
mod modules;
mod outline;
mod projects;
mod scan;
#[cfg(test)]
mod tests;

use super::{BuildSettings, Customs, Language, Project, Toolchain};
use crate::error::Result;
use crate::files::Files;
use crate::outline::Outline;

pub struct Rust;

impl Language for Rust {
    fn id(&self) -> &'static str {
        "rust"
    }
    fn name(&self) -> &'static str {
        "Rust"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &["rs"]
    }
    fn customs(&self) -> Customs {
        let main = r"(?m)^\s*(?:pub\s+)?fn\s+main\s*\(";
        Customs { main, manifest: Some("Cargo.toml"), ..Customs::default() }
    }
    fn projects(&self, files: &Files) -> Vec<Project> {
        projects::find(files)
    }
    fn outline(&self, project: &Project) -> Outline {
        outline::of(project)
    }
    fn empty_program(&self, _class: &str) -> (String, String) {
        ("main.rs".to_owned(), "fn main() {\n    // Your program starts here.\n}\n".to_owned())
    }
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(compiler::Compiler::find(settings)?))
    }
}

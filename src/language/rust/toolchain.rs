//! What the grader asks of the Rust compiler.

use super::compiler::{Compiler, Target};
use super::driver;
use crate::common::error::Result;
use crate::language::snippets::Snippets;
use crate::language::{Build, Project, Toolchain, native};

impl Toolchain for Compiler {
    fn version(&self) -> &str {
        &self.version
    }

    fn build(&self, project: &Project) -> Result<Build> {
        let Some(root) = &project.entry else { return Ok(Build::Failed(native::NO_MAIN.to_owned())) };
        self.make(&Target { project, files: native::all_files(project), root, ignores_lints: false })
    }

    fn build_snippets(&self, project: &Project, snippets: &Snippets) -> Result<Build> {
        driver::build_snippets(self, project, snippets)
    }

    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build> {
        driver::build(self, project, driver)
    }
}

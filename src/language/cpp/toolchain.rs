//! What the grader asks of a C or C++ compiler.

use super::build::{Job, Purpose};
use super::compiler::Compiler;
use super::{driver, snippets};
use crate::common::error::Result;
use crate::language::snippets::Snippets;
use crate::language::{Build, Project, Toolchain, native};

impl Toolchain for Compiler {
    fn version(&self) -> &str {
        &self.version
    }

    fn build(&self, project: &Project) -> Result<Build> {
        let Some(entry) = &project.entry else {
            return Ok(Build::Failed(native::NO_MAIN.to_owned()));
        };
        self.count_build();
        let files = native::all_files(project);
        let members = project.sources.keys().map(String::as_str).collect();
        Job::new(self, &files, entry, members, Purpose::Game).build(&project.data)
    }

    fn build_snippets(&self, project: &Project, snippets: &Snippets) -> Result<Build> {
        snippets::build(self, project, snippets)
    }

    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build> {
        driver::build(self, project, driver)
    }

    fn prepare_for_edits(&self) {
        self.precompile_all_wanted();
    }

    fn sanitizing(&self) -> Result<Option<&dyn Toolchain>> {
        Ok(Some(self.sanitized()?))
    }
}

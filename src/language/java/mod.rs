//! Java submissions.

mod outline;

use super::{BuildSettings, Language, Project, Toolchain};
use crate::error::Result;
use crate::files::Files;
use crate::outline::Outline;

pub struct Java;

impl Language for Java {
    fn id(&self) -> &'static str {
        "java"
    }
    fn name(&self) -> &'static str {
        "Java"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }
    fn projects(&self, files: &Files) -> Vec<Project> {
        todo!()
    }
    fn outline(&self, project: &Project) -> Outline {
        outline::of(project)
    }
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>> {
        todo!()
    }
}

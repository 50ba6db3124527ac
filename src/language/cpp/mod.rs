//! C++ submissions.

mod outline;

use super::{BuildSettings, Language, Project, Toolchain};
use crate::error::Result;
use crate::files::Files;
use crate::outline::Outline;

pub struct Cpp;

impl Language for Cpp {
    fn id(&self) -> &'static str {
        "cpp"
    }
    fn name(&self) -> &'static str {
        "C++"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &["cpp", "cc", "cxx", "c++", "h", "hpp", "hh", "hxx"]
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

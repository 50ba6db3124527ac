//! Java submissions. `docs/java.md` says how they are found, built and run.

mod builder;
mod class_file;
mod compiler;
mod crash;
mod diagnostics;
mod driver;
mod hosted;
mod jdk;
mod later;
mod libraries;
mod needs;
mod outline;
mod projects;
mod provided;
mod snippets;
mod source;
pub(super) mod stand_ins;
#[cfg(test)]
mod tests;
mod toolchain;
mod warm;

use super::{Advice, BuildSettings, Customs, Language, Project, Toolchain};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::outline::{Outline, Pitfall};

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
    fn customs(&self) -> Customs {
        let main = r"(?m)^[\w \t{]*\bvoid\s+main\s*\(\s*(?:final\s+)?String";
        Customs {
            main,
            names_files_after_classes: true,
            library_extensions: &["jar"],
            built_extensions: &["class"],
            by_product_extensions: &["iml", "ctxt"],
            // A student's own folder may be named `target` too.
            tool_folders: &[
                "nbproject",
                "target/classes",
                "target/test-classes",
                "target/generated-sources",
                "target/maven-status",
                "target/maven-archiver",
            ],
            ..Customs::default()
        }
    }
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }
    fn projects(&self, files: &Files) -> Vec<Project> {
        projects::find(files)
    }
    fn outline(&self, project: &Project) -> Outline {
        outline::of(project)
    }
    fn empty_program(&self, class: &str) -> (String, String) {
        let main =
            "    public static void main(String[] args) {\n        // Your program starts here.\n    }";
        (format!("{class}.java"), format!("public class {class} {{\n{main}\n}}\n"))
    }
    fn advice(&self, pitfall: Pitfall) -> Option<Advice> {
        (pitfall == Pitfall::StringIdentity).then_some(Advice {
            cause: "compares strings with `==` or `!=`, which ask whether two are the same object",
            remedy: "Compare their letters with `.equals({key})`.",
        })
    }
    fn fit_provided(&self, path: &str, provided: &[u8], theirs: &Files) -> Files {
        provided::fitted(path, provided, theirs)
    }
    fn install_script(&self) -> &'static str {
        include_str!("install.sh")
    }
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(toolchain::JavaToolchain::new(jdk::Jdk::find()?, settings)))
    }
}

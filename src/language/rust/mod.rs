//! Rust submissions.

mod compiler;
mod crash;
mod crate_cache;
mod diagnostics;
mod driver;
mod lacks;
mod manifest;
mod modules;
mod outline;
mod projects;
mod scan;
#[cfg(test)]
mod tests;
mod toolchain;

use super::{Advice, BuildSettings, Customs, Language, Project, Toolchain};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::outline::{Outline, Pitfall};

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
        Customs {
            main,
            manifest: Some("Cargo.toml"),
            built_extensions: &["rlib"],
            by_product_extensions: &["rmeta"],
            // A student's own folder may be named `target` too.
            tool_folders: &[
                "target/debug",
                "target/release",
                "target/doc",
                "target/tmp",
                "target/package",
                "target/flycheck0",
                "target/rust-analyzer",
                "target/cachedir.tag",
            ],
            ..Customs::default()
        }
    }
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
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
    fn advice(&self, pitfall: Pitfall) -> Option<Advice> {
        match pitfall {
            Pitfall::UntrimmedLine => Some(Advice {
                cause: "calls `read_line`, which keeps the line break that follows it",
                remedy: "Compare `line.trim()` instead.",
            }),
            Pitfall::UnflushedPrompt => Some(Advice {
                cause: "appears only after the player has typed, because `print!` holds back a line until it ends",
                remedy: "Call `std::io::stdout().flush()` after it.",
            }),
            _ => None,
        }
    }
    fn install_script(&self) -> &'static str {
        include_str!("install.sh")
    }
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(compiler::Compiler::find(settings)?))
    }
}

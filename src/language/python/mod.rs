//! Python submissions. `docs/python.md` says how they are found, checked and run.

mod crash;
mod driver;
mod hosted;
mod imports;
mod interpreter;
mod later;
mod outline;
mod projects;
mod source;
#[cfg(test)]
mod tests;
mod toolchain;
mod top_level;

use super::{BuildSettings, Customs, Language, Project, Toolchain};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::outline::Outline;

pub struct Python;

impl Language for Python {
    fn id(&self) -> &'static str {
        "python"
    }
    fn name(&self) -> &'static str {
        "Python"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }
    fn customs(&self) -> Customs {
        Customs {
            main: r#"\A#!.*\bpython|(?m)^def main\(.*:|^if __name__ ?== ?['"]__main__|^\w+ ?= ?(?:\w+\()?input\(.*\)$"#,
            by_product_extensions: &["pyc"],
            tool_folders: &["__pycache__", "venv", "site-packages", "*.egg-info"],
            ..Customs::default()
        }
    }
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }
    fn projects(&self, files: &Files) -> Vec<Project> {
        projects::find(files)
    }
    fn outline(&self, project: &Project) -> Outline {
        outline::of(project)
    }
    fn empty_program(&self, _class: &str) -> (String, String) {
        let main = "def main():\n    # Your program starts here.\n    pass\n";
        ("main.py".to_owned(), format!("{main}\n\nif __name__ == \"__main__\":\n    main()\n"))
    }
    fn install_script(&self) -> &'static str {
        include_str!("install.sh")
    }
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(toolchain::PythonToolchain::new(interpreter::Interpreter::find()?, settings)?))
    }
}

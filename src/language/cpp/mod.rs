//! C and C++ submissions, which are found, mended, built and run alike.

mod build;
mod code_pages;
mod compiler;
mod crash;
mod diagnostics;
mod directives;
mod driver;
mod flags;
mod headers;
mod includes;
mod lacks;
mod library;
mod mends;
mod microsoft;
mod objects;
mod outline;
mod plans;
mod portability;
mod precompiled;
mod projects;
mod repairs;
mod rewrites;
mod sanitizer;
mod scan;
mod snippets;
#[cfg(test)]
mod tests;
mod toolchain;
mod unit;

use super::{Advice, BuildSettings, Customs, Language, Project, Toolchain};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::paths;
use crate::outline::{Outline, Pitfall};

pub struct Cpp;
pub struct C;

/// Which of the two a compiler serves, or a file is compiled as.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lang {
    C,
    Cpp,
}

impl Lang {
    fn name(self) -> &'static str {
        match self {
            Self::C => C.name(),
            Self::Cpp => Cpp.name(),
        }
    }

    fn other(self) -> Self {
        match self {
            Self::C => Self::Cpp,
            Self::Cpp => Self::C,
        }
    }
}

impl Language for Cpp {
    fn id(&self) -> &'static str {
        "cpp"
    }
    fn name(&self) -> &'static str {
        "C++"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &["cpp", "cc", "cxx", "c++", "c", "h", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "inl"]
    }
    fn customs(&self) -> Customs {
        let main = r"(?ms)^\s*#\s*include\b.*^\s*int\s+main\s*\(";
        Customs {
            main,
            companion_extensions: &["h", "hpp", "sln"],
            built_extensions: &["o", "obj", "a", "lib", "sln", "vcxproj"],
            // A stale `.gch` would replace its header.
            by_product_extensions: &[
                "pdb", "ilk", "idb", "ipch", "pch", "gch", "iobj", "ipdb", "sdf", "ncb", "suo", "tlog",
                "recipe", "filters", "user",
            ],
            tool_folders: &[
                "cmakefiles",
                "cmake-build-*",
                "deriveddata",
                "*.dsym",
                "*.xcodeproj",
                "*.xcworkspace",
                "*.tlog",
            ],
            ..Customs::default()
        }
    }
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_cpp::LANGUAGE.into()
    }
    fn projects(&self, files: &Files) -> Vec<Project> {
        projects::find(files)
    }
    fn outline(&self, project: &Project) -> Outline {
        outline::of(project, Lang::Cpp)
    }
    fn empty_program(&self, _class: &str) -> (String, String) {
        let source = "#include <iostream>\n\nint main() {\n    // Your program starts here.\n}\n";
        ("main.cpp".to_owned(), source.to_owned())
    }
    fn advice(&self, pitfall: Pitfall) -> Option<Advice> {
        (pitfall == Pitfall::NoSeed).then_some(Advice {
            cause: "is never seeded",
            remedy: "Seed it once, at the start of `main`: for `rand`, with `srand(time(nullptr));`.",
        })
    }
    fn install_script(&self) -> &'static str {
        include_str!("install.sh")
    }
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(compiler::Compiler::find(Lang::Cpp, settings)?))
    }
}

impl Language for C {
    fn id(&self) -> &'static str {
        "c"
    }
    fn name(&self) -> &'static str {
        "C"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &["c", "h"]
    }
    fn customs(&self) -> Customs {
        Cpp.customs()
    }
    fn grammar(&self) -> tree_sitter::Language {
        Cpp.grammar()
    }
    fn projects(&self, files: &Files) -> Vec<Project> {
        if !files.keys().any(|path| is_c_unit(path)) {
            return Vec::new();
        }
        let in_c = projects::find(files).into_iter().filter(|project| project.is_borrowed);
        in_c.map(|project| Project { is_borrowed: false, ..project }).collect()
    }
    fn outline(&self, project: &Project) -> Outline {
        outline::of(project, Lang::C)
    }
    fn empty_program(&self, _class: &str) -> (String, String) {
        let source =
            "#include <stdio.h>\n\nint main(void) {\n    // Your program starts here.\n    return 0;\n}\n";
        ("main.c".to_owned(), source.to_owned())
    }
    fn advice(&self, pitfall: Pitfall) -> Option<Advice> {
        (pitfall == Pitfall::NoSeed).then_some(Advice {
            cause: "is never seeded",
            remedy: "Seed it once, at the start of `main`, with `srand(time(NULL));`.",
        })
    }
    /// `g++` brings `gcc`, and builds the C++ that some students save as `.c`.
    fn install_script(&self) -> &'static str {
        Cpp.install_script()
    }
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>> {
        Ok(Box::new(compiler::Compiler::find(Lang::C, settings)?))
    }
}

fn is_source(path: &str) -> bool {
    Cpp.extensions().contains(&paths::extension_of(path).as_str())
}

/// Whether a file is of the kind that is compiled on its own, unlike a header.
fn is_unit(path: &str) -> bool {
    is_source(path) && paths::extension_of(path).starts_with('c')
}

fn is_c_unit(path: &str) -> bool {
    paths::extension_of(path) == "c"
}

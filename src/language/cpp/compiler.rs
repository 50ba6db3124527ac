//! The C++ compiler of this machine, and the shortcuts that it offers a class.

use super::build::{Job, Purpose};
use super::precompiled::{Headers, Precompiled};
use super::{driver, headers};
use crate::error::{Context, Result};
use crate::files::Files;
use crate::language::native::{self, Refusal, Step, Tool};
use crate::language::snippets::Snippets;
use crate::language::{Build, BuildSettings, Project, Toolchain};
use crate::process::Scratch;
use regex::Regex;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

const HOW_TO_INSTALL: &str = "Install one with `sudo apt install g++` on Debian or Ubuntu, \
    `xcode-select --install` on macOS, or MSYS2's mingw-w64-ucrt-x86_64-gcc on Windows";

/// Enough for each job of a class to find its game's objects again when it builds the class test.
const MOST_OBJECTS_KEPT: usize = 128;
const LARGEST_OBJECT_KEPT: usize = 1 << 20;

/// A digest of all that decides an object file.
pub type Recipe = [u8; 32];

pub struct Compiler {
    pub settings: BuildSettings,
    pub tool: Tool,
    version: String,
    flags: Vec<OsString>,
    /// Holds the stand-in headers and `runtime.o`.
    support: Scratch,
    runtime: Step,
    health: Step,
    fast_linker: Option<&'static str>,
    fast_linker_fails: AtomicBool,
    precompiled: Precompiled<Scratch>,
    objects: Mutex<VecDeque<(Recipe, Vec<u8>)>>,
}

impl Compiler {
    pub fn find(settings: BuildSettings) -> Result<Self> {
        let tool = Tool::find("g++").or_else(|| Tool::find("clang++"));
        let tool =
            tool.with_context(|| format!("no C++ compiler (g++ or clang++) was found. {HOW_TO_INSTALL}"))?;
        let mut files = headers::stand_ins();
        files.insert("runtime.cpp".to_owned(), include_bytes!("support/runtime.cpp").into());
        let support = settings.launcher.scratch(&files)?;
        let version = tool
            .run(&settings, &support, ["--version"])?
            .map_err(|refusal| tool.fault(&refusal, HOW_TO_INSTALL))?;
        let version = version.lines().next().unwrap_or_default().to_owned();

        let mut flags: Vec<OsString> = flags_for(&version).into_iter().map(OsString::from).collect();
        flags.extend(["-idirafter".into(), support.path().into()]);
        flags.extend(settings.flags.iter().map(OsString::from));
        let linkers =
            [("ld.lld", "-fuse-ld=lld"), ("ld.gold", "-fuse-ld=gold"), ("ld.mold", "-fuse-ld=mold")];
        let fast_linker = linkers.into_iter().find(|(name, _)| !settings.plain && which::which(name).is_ok());
        Ok(Self {
            tool: tool.reading(support.path()),
            settings,
            version,
            flags,
            support,
            runtime: Step::default(),
            health: Step::default(),
            fast_linker: fast_linker.map(|(_, flag)| flag),
            fast_linker_fails: AtomicBool::new(false),
            precompiled: Precompiled::new(),
            objects: Mutex::default(),
        })
    }

    /// Compiles one unit, which includes the `leading` system headers before anything else.
    pub fn compile(
        &self,
        folder: &Scratch,
        leading: &[&str],
        arguments: &[&str],
    ) -> Result<Result<String, Refusal>> {
        let run = |tool: &Tool, first: Vec<OsString>| {
            let all = first
                .into_iter()
                .chain(self.flags.iter().cloned())
                .chain(arguments.iter().map(OsString::from));
            tool.run(&self.settings, folder, all)
        };
        if !self.settings.plain
            && let Some(headers) = self.precompiled.get(leading, |headers| self.precompile(headers))
        {
            let first = vec!["-include".into(), headers.path().join("leading.h").into()];
            if let Ok(output) = run(&self.tool.reading(headers.path()), first)? {
                return Ok(Ok(output));
            }
        }
        // No failure rests on a shortcut.
        run(&self.tool, Vec::new())
    }

    fn precompile(&self, headers: &Headers) -> Option<Scratch> {
        let text: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
        let folder =
            self.settings.launcher.scratch(&Files::from([("leading.h".to_owned(), text.into())])).ok()?;
        let own = ["-x", "c++-header", "leading.h", "-o", "leading.h.gch"].map(OsString::from);
        self.tool.run(&self.settings, &folder, self.flags.iter().cloned().chain(own)).ok()?.ok()?;
        Some(folder)
    }

    /// The object file of `support/runtime.cpp`, which is compiled when first needed.
    pub fn runtime(&self) -> Result<OsString> {
        self.runtime.ensure(|| {
            let unbuffer = (!self.settings.launcher.can_pin()).then_some("-DMAZEGRADE_UNBUFFER");
            let arguments =
                ["-c", "-pipe", "-fPIC", "runtime.cpp", "-o", "runtime.o"].into_iter().chain(unbuffer);
            let compiled = self.tool.run(&self.settings, &self.support, arguments)?;
            compiled.map(drop).map_err(|refusal| self.tool.fault(&refusal, HOW_TO_INSTALL))
        })?;
        Ok(self.support.path().join("runtime.o").into())
    }

    /// Fails if a correct program cannot be built either, because the compiler is incomplete or the
    /// spec's flags are wrong. That must never be a student's zero.
    fn check_health(&self) -> Result<()> {
        self.health.ensure(|| {
            let source = b"#include <cstdlib>\nint main() {}\n".to_vec();
            let folder = self.settings.launcher.scratch(&Files::from([("empty.cpp".to_owned(), source)]))?;
            let arguments = self.flags.iter().cloned().chain(["empty.cpp".into()]);
            let built = self.tool.run(&self.settings, &folder, arguments)?;
            built.map(drop).map_err(|refusal| {
                self.tool.fault(&refusal, "Check the compiler, and the spec's flags for it")
            })
        })
    }

    /// Links objects and archives into the folder's program.
    pub fn link(&self, folder: &Scratch, inputs: &[OsString]) -> Result<Result<String, Refusal>> {
        let run = |linker: Option<&str>| {
            let mut arguments = inputs.to_vec();
            arguments.extend(
                ["-pthread", "-o", &native::program_name()].into_iter().chain(linker).map(OsString::from),
            );
            arguments.extend(self.settings.flags.iter().map(OsString::from));
            self.tool.run(&self.settings, folder, arguments)
        };
        let fast_linker = self.fast_linker.filter(|_| !self.fast_linker_fails.load(Ordering::Relaxed));
        if fast_linker.is_some()
            && let Ok(output) = run(fast_linker)?
        {
            return Ok(Ok(output));
        }
        let linked = run(None)?;
        self.fast_linker_fails.fetch_or(linked.is_ok(), Ordering::Relaxed);
        Ok(linked)
    }

    pub fn keep_object(&self, recipe: Recipe, object: Vec<u8>) {
        if !self.settings.plain && object.len() <= LARGEST_OBJECT_KEPT {
            let mut objects = self.objects.lock().unwrap();
            objects.push_front((recipe, object));
            objects.truncate(MOST_OBJECTS_KEPT);
        }
    }

    pub fn kept_object(&self, recipe: Recipe) -> Option<Vec<u8>> {
        self.objects
            .lock()
            .unwrap()
            .iter()
            .find(|(kept, _)| *kept == recipe)
            .map(|(_, object)| object.clone())
    }
}

/// No optimisation, as students build, and line tables for naming the place of a crash.
fn flags_for(version: &str) -> Vec<&'static str> {
    let mut flags = vec!["-pipe", "-O0", "-std=gnu++17", "-gdwarf-4", "-g1", "-Wreturn-type"];
    let major = Regex::new(r"\) (\d+)\.").unwrap().captures(version).and_then(|found| found[1].parse().ok());
    // Newer compilers turn a missing `return` into a crash, which the student's own may not.
    if version.contains("clang") {
        flags.extend(["-fno-strict-return", "-Wno-c++11-narrowing", "-ferror-limit=2"]);
    } else {
        flags.push("-fmax-errors=2");
        flags.extend(major.is_some_and(|major: u32| major >= 13).then_some("-fno-unreachable-traps"));
    }
    flags
}

impl Toolchain for Compiler {
    fn version(&self) -> &str {
        &self.version
    }

    fn build(&self, project: &Project) -> Result<Build> {
        let Some(entry) = &project.entry else {
            return Ok(Build::Failed(native::NO_MAIN.to_owned()));
        };
        self.precompiled.count_build();
        let files = native::all_files(project);
        let members = project.sources.keys().map(String::as_str).collect();
        let build = Job::new(self, &files, entry, members, Purpose::Game).build(&project.data)?;
        if let Build::Failed(_) = build {
            self.check_health()?;
        }
        Ok(build)
    }

    fn build_snippets(&self, project: &Project, snippets: &Snippets) -> Result<Build> {
        super::snippets::build(self, project, snippets)
    }

    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build> {
        driver::build(self, project, driver)
    }
}

#[cfg(test)]
mod tests {
    use super::flags_for;

    #[test]
    fn a_missing_return_is_kept_from_trapping_where_the_compiler_knows_how() {
        let has = |version, flag| flags_for(version).contains(&flag);
        assert!(has("g++ (GCC) 14.2.1 20240912 (Red Hat 14.2.1-3)", "-fno-unreachable-traps"));
        assert!(!has("g++ (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0", "-fno-unreachable-traps"));
        assert!(has("Apple clang version 16.0.0 (clang-1600.0.26.6)", "-fno-strict-return"));
    }
}

//! The C or C++ compiler of this machine, and the shortcuts that it offers a class.

use super::flags::Release;
use super::lacks::Feature;
use super::objects::Objects;
use super::precompiled::{Headers, Precompiled};
use super::{Lang, headers, library, mends, sanitizer};
use crate::common::error::{Context, Result, anyhow, bail};
use crate::common::files::Files;
use crate::language::native::{self, Refusal, Step, Tool};
use crate::language::{Build, BuildSettings, Project, Toolchain};
use crate::model::program::{FailureKind, Start, run_script};
use crate::process::{ON_WINDOWS, Scratch, linked_shim};
use std::ffi::OsString;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

const HOW_TO_INSTALL: &str = "Install one with `sudo apt install g++` on Debian or Ubuntu, \
    `xcode-select --install` on macOS, or MSYS2's mingw-w64-ucrt-x86_64-gcc on Windows";

/// The commands for C and for C++ of each make, the preferred first.
const COMMANDS: [(&str, &str); 2] = [("gcc", "g++"), ("clang", "clang++")];

pub struct Compiler {
    pub lang: Lang,
    pub settings: BuildSettings,
    pub release: Release,
    pub is_sanitizing: bool,
    pub objects: Objects,
    tools: Tools,
    pub version: String,
    /// Holds the stand-in headers, and what is linked into every program.
    support: Scratch,
    runtime: Step,
    shim: OnceLock<Option<OsString>>,
    health: Step,
    fast_linker: Option<&'static str>,
    fast_linker_fails: AtomicBool,
    precompiled: Precompiled<Scratch>,
    newer: OnceLock<Option<Box<Compiler>>>,
    sanitizing: OnceLock<Result<Box<Compiler>>>,
}

#[derive(Clone)]
struct Tools {
    own: Tool,
    /// The command for C++ also compiles C, but not the other way round.
    cpp: Option<Tool>,
}

impl Compiler {
    pub fn find(lang: Lang, settings: BuildSettings) -> Result<Self> {
        let own_name = |(c, cpp): (&'static str, &'static str)| if lang == Lang::C { c } else { cpp };
        let tools = COMMANDS
            .into_iter()
            .find_map(|names| Some(Tools { own: Tool::find(own_name(names))?, cpp: Tool::find(names.1) }));
        let tools = tools.with_context(|| {
            let names = COMMANDS.map(own_name).join(" or ");
            format!("no {} compiler ({names}) was found. {HOW_TO_INSTALL}", lang.name())
        })?;
        let usual = Self::with_tools(lang, tools, settings)?;
        // Ubuntu 22.04 has g++ 11, under which an unset variable can change a grade from run to run.
        let is_too_old = usual.settings.mend_code && !usual.release.zeroes_variables();
        let newer = is_too_old.then(|| usual.find_newer()).flatten();
        Ok(newer.filter(|newer| !newer.release.is_clang).map_or(usual, |newer| *newer))
    }

    fn with_tools(lang: Lang, tools: Tools, settings: BuildSettings) -> Result<Self> {
        let mut files = headers::stand_ins();
        files.insert("runtime.c".to_owned(), include_bytes!("support/runtime.c").into());
        files.insert("leaks.c".to_owned(), include_bytes!("support/leaks.c").into());
        if ON_WINDOWS {
            files.extend(linked_shim::sources());
        }
        let support = settings.launcher.scratch(&files)?;
        let version = tools.own.run(&settings, &support, ["--version"])?;
        let version = version.map_err(|refusal| tools.own.fault(&refusal, HOW_TO_INSTALL))?;
        let version = version.lines().next().unwrap_or_default().to_owned();
        let linkers =
            [("ld.lld", "-fuse-ld=lld"), ("ld.gold", "-fuse-ld=gold"), ("ld.mold", "-fuse-ld=mold")];
        let fast_linker = linkers.into_iter().find(|(name, _)| !settings.plain && which::which(name).is_ok());
        Ok(Self {
            lang,
            release: Release::of(&version),
            is_sanitizing: false,
            objects: Objects::new(!settings.plain),
            settings,
            tools,
            version,
            support,
            runtime: Step::default(),
            shim: OnceLock::new(),
            health: Step::default(),
            fast_linker: fast_linker.map(|(_, flag)| flag),
            fast_linker_fails: AtomicBool::new(false),
            precompiled: Precompiled::new(),
            newer: OnceLock::new(),
            sanitizing: OnceLock::new(),
        })
    }

    /// The command that compiles and links a language.
    pub fn tool(&self, lang: Lang) -> Result<Tool> {
        let tool = if lang == Lang::Cpp { self.tools.cpp.as_ref() } else { Some(&self.tools.own) };
        let tool = tool.with_context(|| format!("the program is C++, which needs g++. {HOW_TO_INSTALL}"))?;
        Ok(tool.reading(self.support.path()))
    }

    pub fn compiles(&self, lang: Lang) -> bool {
        lang == Lang::C || self.tools.cpp.is_some()
    }

    /// The spec's flags, but for a standard of the other language.
    fn spec_flags(&self, lang: Lang) -> impl Iterator<Item = &str> {
        let flags = self.settings.flags.iter().map(String::as_str);
        flags.filter(move |flag| lang == self.lang || !flag.starts_with("-std="))
    }

    pub fn has_standard(&self, lang: Lang) -> bool {
        self.spec_flags(lang).any(|flag| flag.starts_with("-std="))
    }

    fn flags(&self, lang: Lang) -> Vec<OsString> {
        let own = self.release.flags(lang, self.settings.mend_code).into_iter().chain(self.sanitizer_flags());
        let mut flags: Vec<OsString> = own.map(OsString::from).collect();
        if self.settings.mend_code {
            flags.extend(["-idirafter".into(), self.support.path().into()]);
        }
        if self.shim().is_some() {
            flags.extend(["-isystem".into(), self.support.path().join(linked_shim::HEADERS).into()]);
        }
        flags.extend(self.spec_flags(lang).map(OsString::from));
        flags
    }

    fn sanitizer_flags(&self) -> impl Iterator<Item = &'static str> {
        sanitizer::FLAGS.into_iter().filter(|_| self.is_sanitizing)
    }

    /// Compiles one unit, which includes the `leading` system headers before anything else.
    pub fn compile(
        &self,
        lang: Lang,
        folder: &Scratch,
        leading: &[&str],
        arguments: &[&str],
    ) -> Result<Result<String, Refusal>> {
        let tool = self.tool(lang)?;
        let run = |tool: &Tool, first: Vec<OsString>| {
            let all = first.into_iter().chain(self.flags(lang)).chain(arguments.iter().map(OsString::from));
            tool.run(&self.settings, folder, all)
        };
        if !self.settings.plain
            && lang == Lang::Cpp
            && let Some(headers) = self.precompiled.get(leading, |headers| self.precompile(&tool, headers))
        {
            let first = vec!["-include".into(), headers.path().join("leading.h").into()];
            if let Ok(output) = run(&tool.reading(headers.path()), first)? {
                return Ok(Ok(output));
            }
        }
        // No failure rests on a shortcut.
        run(&tool, Vec::new())
    }

    fn precompile(&self, tool: &Tool, headers: &Headers) -> Option<Scratch> {
        let text: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
        let folder = self.folder_with("leading.h", &text).ok()?;
        let own = ["-x", "c++-header", "leading.h", "-o", "leading.h.gch"].map(OsString::from);
        tool.run(&self.settings, &folder, self.flags(Lang::Cpp).into_iter().chain(own)).ok()?.ok()?;
        Some(folder)
    }

    fn folder_with(&self, name: &str, text: &str) -> Result<Scratch> {
        self.settings.launcher.scratch(&Files::from([(name.to_owned(), text.into())]))
    }

    /// The object files that every program gets, which are compiled when first needed.
    fn runtime(&self) -> Result<Vec<OsString>> {
        let names: &[&str] = if self.is_sanitizing { &["runtime", "leaks"] } else { &["runtime"] };
        self.runtime.ensure(|| {
            let mut arguments = Vec::from(["-c", "-pipe", "-fPIC"].map(String::from));
            arguments.extend(self.is_sanitizing.then(|| "-DMAZEGRADE_SANITIZED".to_owned()));
            // `g++` heeds `-x` for one file only.
            arguments.extend(names.iter().flat_map(|name| ["-xc".to_owned(), format!("{name}.c")]));
            let compiled = self.tools.own.run(&self.settings, &self.support, arguments)?;
            compiled.map(drop).map_err(|refusal| self.tools.own.fault(&refusal, HOW_TO_INSTALL))
        })?;
        let objects = names.iter().map(|name| self.support.path().join(format!("{name}.o")).into());
        Ok(objects.chain(self.shim()).collect())
    }

    /// The shim's object file, where it must be linked in and this compiler takes it.
    fn shim(&self) -> Option<OsString> {
        let compile = || {
            let arguments = ["-c", "-pipe", "-std=gnu11", "-xc", linked_shim::UNIT, "-o", "shim.o"];
            self.tools.own.run(&self.settings, &self.support, arguments).ok()?.ok()?;
            Some(self.support.path().join("shim.o").into())
        };
        self.shim.get_or_init(|| ON_WINDOWS.then(compile).flatten()).clone()
    }

    /// Fails if a correct program cannot be built either, because the compiler is incomplete or the
    /// spec's flags are wrong. That must never be a student's zero.
    pub fn check_health(&self) -> Result<()> {
        self.health.ensure(|| {
            let (name, header) =
                if self.lang == Lang::C { ("empty.c", "stdlib.h") } else { ("empty.cpp", "cstdlib") };
            let folder =
                self.folder_with(name, &format!("#include <{header}>\nint main(void) {{ return 0; }}\n"))?;
            let tool = self.tool(self.lang)?;
            let built =
                tool.run(&self.settings, &folder, self.flags(self.lang).into_iter().chain([name.into()]))?;
            built
                .map(drop)
                .map_err(|refusal| tool.fault(&refusal, "Check the compiler, and the spec's flags for it"))
        })
    }

    /// Links objects, archives and libraries into the folder's program.
    pub fn link(&self, lang: Lang, folder: &Scratch, inputs: &[String]) -> Result<Result<String, Refusal>> {
        let (tool, name) = (self.tool(lang)?, native::program_name());
        let mut arguments: Vec<OsString> = inputs.iter().map(OsString::from).chain(self.runtime()?).collect();
        // The stack is as large as on Linux, so that the same recursion fits. Some MinGWs refuse `-pthread`.
        let system: &[&str] =
            if ON_WINDOWS { &["-Wl,--stack=8388608"] } else { &["-lm", "-ldl", "-pthread"] };
        let libraries = system.iter().copied().chain(self.shim().map(|_| linked_shim::LINKER_FLAG));
        arguments.extend(self.sanitizer_flags().map(OsString::from));
        arguments.extend(self.spec_flags(lang).chain(libraries).chain(["-o", &name]).map(OsString::from));
        let run = |linker: Option<&str>| {
            // GCC's plugin serves only link-time optimisation, and loading it is a quarter of a link.
            let no_plugin = linker.filter(|_| !self.release.is_clang).map(|_| "-fno-use-linker-plugin");
            let shortcuts = linker.into_iter().chain(no_plugin).map(OsString::from);
            tool.run(&self.settings, folder, arguments.iter().cloned().chain(shortcuts))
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

    /// Whether its newest standard has a feature.
    pub fn has(&self, feature: &Feature) -> Result<bool> {
        let test = format!("#include <version>\n#ifndef {}\n#error\n#endif\n", feature.test_macro);
        let folder = self.folder_with("test.cpp", &test)?;
        let arguments = [mends::NEWEST_CPP_FLAG, "-fsyntax-only", "test.cpp"];
        Ok(self.compile(Lang::Cpp, &folder, &[], &arguments)?.is_ok())
    }

    /// The header that has a name, among those that another library may supply unasked.
    pub fn header_of(&self, name: &str) -> Result<Option<&'static str>> {
        let has_it = |headers: &[&str]| -> Result<bool> {
            let includes: String = headers.iter().map(|header| format!("#include <{header}>\n")).collect();
            let folder = self.folder_with("test.cpp", &format!("{includes}using std::{name};\n"))?;
            Ok(self.compile(Lang::Cpp, &folder, &[], &["-fsyntax-only", "test.cpp"])?.is_ok())
        };
        if has_it(&library::WITH_RARE_NAMES)? {
            for header in library::WITH_RARE_NAMES {
                if has_it(&[header])? {
                    return Ok(Some(header));
                }
            }
        }
        Ok(None)
    }

    /// The newest C++ compiler that is installed beside this one, as `g++-14` may be.
    pub fn newer(&self) -> Option<&Self> {
        self.newer.get_or_init(|| self.find_newer()).as_deref()
    }

    fn find_newer(&self) -> Option<Box<Self>> {
        const LATEST_LOOKED_FOR: u32 = 40;
        let numbered = |name: &'static str, lowest: u32| {
            (lowest..=LATEST_LOOKED_FOR).rev().map(move |major| format!("{name}-{major}"))
        };
        let lowest_gcc = if self.release.is_clang { 13 } else { self.release.major + 1 };
        let mut names =
            numbered("g++", lowest_gcc).chain(numbered("clang++", 17)).chain(["clang++".to_owned()]);
        let own = names.find_map(|name| Tool::find(&name))?;
        let tools = Tools { cpp: Some(own.clone()), own };
        let newer = Self::with_tools(self.lang, tools, self.settings.clone()).ok()?;
        Some(Box::new(Self { is_sanitizing: self.is_sanitizing, newer: OnceLock::from(None), ..newer }))
    }

    fn with_sanitizer(&self) -> Result<Box<Self>> {
        let mut settings = self.settings.clone();
        settings.limits.cpu_seconds *= f64::from(sanitizer::OVERHEAD);
        settings.limits.memory_mb *= u64::from(sanitizer::OVERHEAD);
        let compiler =
            Self { is_sanitizing: true, ..Self::with_tools(self.lang, self.tools.clone(), settings)? };
        // A sanitizer that cannot start would find nothing wrong with anyone.
        let source =
            "int main(int count, char **words) { int two[2] = {0, 0}; return two[count + 1 + !words]; }\n";
        let sources = Files::from([("faulty.c".to_owned(), source.into())]);
        let faulty = Project { entry: Some("faulty.c".to_owned()), sources, ..Project::default() };
        let advice =
            "Install the compiler's AddressSanitizer (libasan, or libclang-rt-dev for clang). MinGW has none";
        let Ok(Build::Built(built)) = compiler.build(&faulty) else {
            bail!("{} cannot build with -fsanitize=address. {advice}", self.version);
        };
        let run = run_script(&*built.program, Start::default(), &[])?;
        if run.last().failure().is_none_or(|failure| failure.kind != FailureKind::Memory) {
            bail!(
                "the sanitizer does not start on this machine: {}",
                native::excerpt(run.last().text.lines().take(3))
            );
        }
        Ok(Box::new(compiler))
    }

    pub fn count_build(&self) {
        self.precompiled.count_build();
    }

    pub fn precompile_all_wanted(&self) {
        if let Ok(tool) = self.tool(Lang::Cpp) {
            self.precompiled.make_all_wanted(|headers| self.precompile(&tool, headers));
        }
        if let Some(Ok(sanitizing)) = self.sanitizing.get() {
            sanitizing.precompile_all_wanted();
        }
    }

    /// The same compiler with its sanitizer on.
    pub fn sanitized(&self) -> Result<&Self> {
        match self.sanitizing.get_or_init(|| self.with_sanitizer()) {
            Ok(compiler) => Ok(compiler),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}

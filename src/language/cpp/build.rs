//! One build: which units are compiled and linked, and what else is tried before it counts as failed.

use super::compiler::Compiler;
use super::crash::Executable;
use super::includes::Tree;
use super::lacks::{self, Lack};
use super::mends::Mender;
use super::objects::{Object, Recipe};
use super::plans::Plan;
use super::projects::has_own_header;
use super::scan::Scan;
use super::unit::Unit;
use super::{Lang, diagnostics, headers, is_c_unit, is_unit, portability, rewrites};
use crate::common::error::{Context, Result, bail};
use crate::common::files::Files;
use crate::common::{paths, text};
use crate::language::launched::Launched;
use crate::language::native::{self, Refusal, Tool};
use crate::language::{Build, Built, Toolchain, source};
use crate::model::program::Program;
use crate::process::{ON_WINDOWS, Scratch};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::rc::Rc;

const MOST_SPARES: usize = 12;
const MOST_REWRITES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Game,
    /// Its notes are not shown, so it can use the objects of a copy in another folder.
    Driver,
}

pub struct Job<'a> {
    compiler: &'a Compiler,
    /// As they are compiled.
    files: Files,
    tree: Tree<'a>,
    /// The file with `main`.
    entry: &'a str,
    members: BTreeSet<&'a str>,
    purpose: Purpose,
    notes: Vec<String>,
}

/// A build folder, and what has been compiled in it.
struct Attempt {
    folder: Scratch,
    plan: Plan,
    objects: Vec<String>,
    /// C, until a unit is compiled as C++.
    linked_as: Lang,
    notes: Vec<String>,
}

type Outcome = Result<Attempt, Refusal>;

impl<'a> Job<'a> {
    /// `members` are the files that are thought to make up the program. The others are spare.
    pub fn new(
        compiler: &'a Compiler,
        files: &'a Files,
        entry: &'a str,
        mut members: BTreeSet<&'a str>,
        purpose: Purpose,
    ) -> Self {
        let tree = Tree::of(files);
        let known: BTreeSet<&str> = tree.paths().collect();
        members.retain(|member| known.contains(member));
        let mut job =
            Self { compiler, files: files.clone(), tree, entry, members, purpose, notes: Vec::new() };
        if compiler.settings.mend_code {
            job.make_portable();
        }
        job
    }

    fn make_portable(&mut self) {
        for path in self.tree.paths() {
            let rewritten = portability::rewrite(path, self.tree.scan(path));
            self.files.insert(path.to_owned(), rewritten.text);
            if self.members.contains(path) {
                let absent = self.tree.includes(path).filter(|(_, target)| target.is_none() && !ON_WINDOWS);
                let stand_ins =
                    absent.map(|(include, _)| &include.name).filter(|name| headers::has_stand_in(name));
                self.notes.extend(
                    stand_ins.map(|name| {
                        format!("Stood in for {name}, which belongs to Windows or Visual Studio.")
                    }),
                );
                self.notes.extend(rewritten.notes);
            }
        }
    }

    /// A failure that comes of what this machine lacks is an `Err`.
    pub fn build(mut self, data: &Files) -> Result<Build> {
        let (files, notes) = (self.files.clone(), self.notes.clone());
        let mut lacks = Vec::new();
        let mut rewrites_left = if self.compiler.settings.mend_code { MOST_REWRITES } else { 0 };
        let refusal = loop {
            let refusal = match self.in_either_language(data)? {
                Ok(attempt) => return self.finish(attempt, data),
                Err(refusal) => refusal,
            };
            self.compiler.check_health()?;
            let paths: Vec<&str> = self.tree.paths().collect();
            let more = lacks::behind(&refusal, &self.scans().collect::<Vec<_>>(), &paths);
            let is_rewritten = rewrites_left > 0 && self.rewrite(&refusal, &more);
            lacks.extend(more);
            if !is_rewritten {
                break refusal;
            }
            rewrites_left -= 1;
        };
        Self { files, notes, ..self }.after_failure(&refusal, lacks, data)
    }

    /// Changes the source as an error calls for, and returns whether there was anything to change.
    fn rewrite(&mut self, refusal: &Refusal, lacks: &[Lack]) -> bool {
        // An editor adds an include for a slip of its autocompletion, and the program never needs it.
        if let Some(header) = lacks.iter().find_map(Lack::header) {
            let note = format!("Left out the include of {header}, which is not here and is not needed.");
            return self.edit(|scan| rewrites::without_include(scan, header), &note);
        }
        let error = diagnostics::first_error(refusal);
        rewrites::against(&error).any(|rewrite| self.edit(|scan| rewrite.apply(scan), rewrite.note))
    }

    fn edit(&mut self, change: impl Fn(&Scan) -> Option<String>, note: &str) -> bool {
        let changed =
            |path: &&str| Some((path.to_string(), change(&Scan::of(&self.files[*path]))?.into_bytes()));
        let changed: Files = self.members.iter().filter_map(changed).collect();
        if changed.is_empty() {
            return false;
        }
        self.files.extend(changed);
        self.notes.push(note.to_owned());
        true
    }

    /// Tries another compiler that is installed, and then decides whose fault the failure is.
    fn after_failure(mut self, refusal: &Refusal, lacks: Vec<Lack>, data: &Files) -> Result<Build> {
        let compiler = self.compiler;
        let mut lack = None;
        for suspect in lacks {
            let is_lacking = match &suspect {
                Lack::Header(_) | Lack::Symbol(_) => true,
                _ if !compiler.settings.mend_code => false,
                Lack::Feature(feature) => compiler.compiles(Lang::Cpp) && !compiler.has(feature)?,
                Lack::Windows(_) | Lack::Dialect(_) => true,
            };
            if is_lacking {
                lack = Some(suspect);
                break;
            }
        }
        let is_worth_a_try = compiler.settings.mend_code && lacks::may_be_of_the_compiler(refusal);
        if let Some(other) = is_worth_a_try.then(|| compiler.newer()).flatten() {
            let has_the_last_word = matches!(lack, Some(Lack::Feature(feature)) if other.has(feature)?);
            self.notes.push(format!("Built with {}, since the usual compiler refuses it.", other.version()));
            let build = Self { compiler: other, ..self }.build(data);
            if has_the_last_word || matches!(build, Ok(Build::Built(_))) {
                return build;
            }
        }
        match lack {
            Some(lack) => bail!("{}", text::safe_line(&lack.explain(compiler.version()))),
            None => Ok(Build::Failed(diagnostics::first_error(refusal))),
        }
    }

    fn finish(self, attempt: Attempt, data: &Files) -> Result<Build> {
        let settings = &self.compiler.settings;
        let executable = Rc::new(Executable {
            settings: settings.clone(),
            folder: attempt.folder,
            libraries: self.compiler.tool(attempt.linked_as)?.readable,
            sources: self.members.iter().map(|path| path.to_string()).collect(),
            is_sanitized: self.compiler.is_sanitizing,
            places: Default::default(),
        });
        let launched = || Launched::new(settings, data, Rc::clone(&executable));
        // A sanitizer reads `/proc/self`, to which a copy has no right.
        let forks = settings.launcher.can_fork() && !settings.plain && !self.compiler.is_sanitizing;
        let program = Box::new(if forks { launched().forking() } else { launched() });
        let fresh = forks.then(|| Box::new(launched()) as Box<dyn Program>);
        let notes = native::tidy([self.notes, attempt.plan.notes, attempt.notes].concat());
        Ok(Build::Built(Built { program, fresh, notes }))
    }

    fn scans(&self) -> impl Iterator<Item = &Scan> {
        self.members.iter().map(|path| self.tree.scan(path))
    }

    /// Students save C++ as `.c`, and hand in C where C++ was asked for. If it builds as neither, the error
    /// is that of the language which it is written in.
    fn in_either_language(&self, data: &Files) -> Result<Outcome> {
        let lang = self.compiler.lang;
        let usual = self.mending(Plan::usual(lang), data)?;
        let c_units: Vec<&str> = self.members.iter().copied().filter(|path| is_c_unit(path)).collect();
        if !matches!(usual, Err(Refusal::Errors(_)))
            || c_units.is_empty()
            || !self.compiler.settings.mend_code
        {
            return Ok(usual);
        }
        let mut files = c_units.into_iter().flat_map(|unit| self.tree.closure(unit));
        let is_cpp = files.any(|path| portability::language_of(self.tree.scan(path)) == Lang::Cpp);
        let is_written_as_usual = is_cpp == (lang == Lang::Cpp);
        if is_written_as_usual && (is_cpp || !self.compiler.compiles(Lang::Cpp)) {
            return Ok(usual);
        }
        let other = self.mending(Plan::in_other_language(lang), data)?;
        Ok(if other.is_err() && is_written_as_usual { usual } else { other })
    }

    /// Tries a plan, and then those that its errors call for. A failure has the first plan's errors.
    fn mending(&self, mut plan: Plan, data: &Files) -> Result<Outcome> {
        let first = match self.attempt(&plan)? {
            Err(Refusal::Errors(errors)) if self.compiler.settings.mend_code => errors,
            outcome => return Ok(outcome),
        };
        let says_inline = self.scans().any(|scan| source::words(&scan.code).any(|word| word == "inline"));
        let mut errors = first.clone();
        while let Some(next) = plan.against(&errors, data, says_inline) {
            match self.attempt(&next)? {
                Err(Refusal::Errors(later)) => (plan, errors) = (next, later),
                outcome => return Ok(outcome),
            }
        }
        Ok(Err(Refusal::Errors(first)))
    }

    fn attempt(&self, plan: &Plan) -> Result<Outcome> {
        let folder = self.compiler.settings.launcher.scratch(&native::laid_out(&self.files))?;
        let mut attempt = Attempt {
            folder,
            plan: plan.clone(),
            objects: Vec::new(),
            linked_as: Lang::C,
            notes: Vec::new(),
        };
        let units = self.units();
        let mut broken = Vec::new();
        for &unit in &units {
            match self.compile(&mut attempt, unit)? {
                Ok(()) => {}
                Err(errors @ Refusal::Errors(_)) if unit != units[0] => broken.push((unit, errors)),
                Err(refusal) => return Ok(Err(refusal)),
            }
        }
        let mut linked = self.link(&attempt, &attempt.objects)?;
        // A stale copy must not take the place of a file that is plainly the program's own.
        let is_own_broken = broken.iter().any(|(unit, _)| has_own_header(&self.tree, unit));
        if matches!(linked, Err(Refusal::Errors(_)))
            && !is_own_broken
            && self.link_as_needed(&mut attempt, &units)?
        {
            linked = Ok(String::new());
        }
        Ok(match linked {
            Ok(_) => {
                let left_out = broken.iter().map(|(unit, _)| unit);
                attempt
                    .notes
                    .extend(left_out.map(|unit| format!("Left out {unit}, which does not compile.")));
                Ok(attempt)
            }
            Err(refusal) => Err(broken.into_iter().next().map_or(refusal, |(_, errors)| errors)),
        })
    }

    /// The members to compile, the one with `main` first. A file that another includes is compiled there.
    fn units(&self) -> Vec<&'a str> {
        let mut units: Vec<(&str, Vec<&str>)> = Vec::new();
        let others = self.members.iter().copied().filter(|path| is_unit(path) && *path != self.entry);
        for unit in [self.entry].into_iter().chain(others) {
            if !units.iter().any(|(_, included)| included.contains(&unit)) {
                let included = self.tree.closure(unit);
                units.retain(|(earlier, _)| !included.contains(earlier));
                units.push((unit, included));
            }
        }
        units.sort_by_key(|(_, included)| !included.contains(&self.entry));
        units.into_iter().map(|(unit, _)| unit).collect()
    }

    /// Puts every unit that could be of use into an archive, from which the linker takes only what it needs.
    fn link_as_needed(&self, attempt: &mut Attempt, units: &[&str]) -> Result<bool> {
        let Some(archiver) = Tool::find("ar").or_else(|| Tool::find("llvm-ar")) else { return Ok(false) };
        let named: BTreeSet<&str> =
            self.members.iter().flat_map(|path| source::words(&self.tree.scan(path).code)).collect();
        let is_of_use = |path: &str| {
            let scans = self.tree.closure(path).into_iter().map(|path| self.tree.scan(path));
            let mut names =
                scans.flat_map(|scan| scan.definitions()).flat_map(|item| source::words(&item.name));
            is_unit(path) && !units.contains(&path) && names.any(|name| named.contains(name))
        };
        let mut spares: Vec<&str> = self.tree.paths().filter(|path| is_of_use(path)).collect();
        spares.sort_by_key(|path| {
            (source::looks_stale(path), paths::distance(paths::folder_of(self.entry), path))
        });
        for spare in spares.into_iter().take(MOST_SPARES) {
            if let Err(Refusal::Overrun(_)) = self.compile(attempt, spare)? {
                break;
            }
        }
        let [main, others @ ..] = attempt.objects.as_slice() else { return Ok(false) };
        let arguments = ["rcs", "others.a"].into_iter().chain(others.iter().map(String::as_str));
        let is_linked = !others.is_empty()
            && archiver.run(&self.compiler.settings, &attempt.folder, arguments)?.is_ok()
            && self.link(attempt, &[main.clone(), "others.a".to_owned()])?.is_ok();
        attempt
            .notes
            .push(format!("Linked {} with only those of the other files that it needs.", self.entry));
        Ok(is_linked)
    }

    fn link(&self, attempt: &Attempt, objects: &[String]) -> Result<Result<String, Refusal>> {
        self.compiler.link(attempt.linked_as, &attempt.folder, &[objects, &attempt.plan.libraries].concat())
    }

    fn compile(&self, attempt: &mut Attempt, path: &str) -> Result<Result<(), Refusal>> {
        let lang = attempt.plan.language_of(path);
        let scans: Vec<&Scan> =
            self.tree.closure(path).into_iter().map(|path| self.tree.scan(path)).collect();
        let is_known_whole = scans.iter().all(|scan| !scan.has_computed_include);
        let mender = Mender {
            scans,
            lang,
            release: self.compiler.release,
            has_standard: self.compiler.has_standard(lang),
        };
        let mut mends = mender.known_beforehand(|name| self.scans().any(|scan| scan.declares(name)));
        mends.retain(|_| self.compiler.settings.mend_code);
        let flags = &attempt.plan.flags;
        let recipe = self.recipe(path, &format!("{lang:?} {flags:?} {mends:?}"));
        let object = format!("{}.o", attempt.objects.len());
        let object_path = attempt.folder.path().join(&object);

        let fits =
            |kept: &Object| kept.recipe == recipe && (kept.unit == path || self.purpose == Purpose::Driver);
        if let Some(kept) = self.compiler.objects.find(fits).filter(|_| is_known_whole) {
            std::fs::write(&object_path, &kept.content).context("cannot write an object file")?;
            attempt.notes.extend(kept.notes.iter().cloned());
        } else {
            let leading = self.tree.leading_headers(path);
            let unit = Unit {
                compiler: self.compiler,
                folder: &attempt.folder,
                path,
                object: &object,
                flags,
                leading,
                mender,
            };
            let notes = match unit.compile(mends)? {
                Ok(notes) => notes,
                Err(refusal) => return Ok(Err(refusal)),
            };
            attempt.notes.extend(notes.iter().cloned());
            let content = std::fs::read(&object_path).context("cannot read an object file")?;
            self.compiler.objects.keep(Object { recipe, unit: path.to_owned(), content, notes });
        }
        attempt.objects.push(object);
        if lang == Lang::Cpp {
            attempt.linked_as = Lang::Cpp;
        }
        Ok(Ok(()))
    }

    /// The same for a copy of the unit and its headers in another folder.
    fn recipe(&self, unit: &str, how: &str) -> Recipe {
        let mut digest = Sha256::new_with_prefix(Sha256::digest(how));
        for path in self.tree.closure(unit) {
            digest.update(Sha256::digest(paths::route(paths::folder_of(unit), path)));
            digest.update(Sha256::digest(&self.files[path]));
        }
        digest.finalize().into()
    }
}

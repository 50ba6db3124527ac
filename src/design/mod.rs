//! Design criteria: checks that a spec states as data, matched against an outline.
//!
//! `docs/design-criteria.md` describes each check. Where the source can be read two ways, the
//! reading that keeps the student's points is taken.

mod about;
mod check;
mod classes;
mod fields;
mod forbidden;
mod initializers;
mod instance_data;
mod main_function;
mod methods;
mod names;
mod order;
mod privacy;
#[cfg(test)]
mod tests;
mod wanted;

pub use check::Check;
pub use names::same as is_same_name;

use crate::model::finding::{Finding, Loss};
use crate::model::program::Place;
use crate::outline::{Calls, Conventions, Function, Outline, Role, Unread, reader::words};

/// The source that is judged, and how the spec uses it.
pub struct Subject<'a> {
    outline: &'a Outline,
    calls: Calls<'a>,
    /// The functions that may be called.
    used: Vec<&'a Function>,
    /// Those that `main` or the scenarios' code leads to, whichever the spec runs.
    run: Vec<&'a Function>,
    provided: &'a [String],
}

/// What a spec runs of a program.
pub struct Entry<'a> {
    pub main: bool,
    /// The scenarios' code.
    pub code: Vec<&'a str>,
}

impl<'a> Subject<'a> {
    /// `provided` holds the paths of the files that are the instructor's.
    pub fn new(outline: &'a Outline, entry: &Entry, provided: &'a [String]) -> Self {
        let calls = Calls::of(outline);
        let mut run = if entry.main { calls.used() } else { Vec::new() };
        if entry.code.is_empty() {
            return Self { outline, calls, used: run.clone(), run, provided };
        }
        let is_named =
            |function: &Function| entry.code.iter().any(|code| words(code).any(|word| word == function.name));
        let starts = outline.functions.iter().filter(|function| match function.role {
            Role::Ordinary => is_named(function),
            role => role != Role::Main,
        });
        run.extend(calls.reached(starts.clone(), |_| true).into_iter().chain(starts));
        // A hidden scenario, which a student's own check lacks, may call any function.
        Self { outline, calls, used: outline.functions.iter().collect(), run, provided }
    }

    fn is_own(&self, place: &Place) -> bool {
        !self.provided.contains(&place.file)
    }

    fn losses(&self, check: &Check, siblings: &[Check]) -> Vec<Loss> {
        let Self { outline, calls, .. } = self;
        match check {
            Check::Classes { names, only } => classes::check(calls, names, *only),
            Check::Methods(wanted) => methods::check(calls, &self.used, wanted, siblings),
            Check::Field { kind, class } => Vec::from_iter(fields::check(outline, kind, class.as_deref())),
            Check::InstanceData(things) => Vec::from_iter(instance_data::check(outline, things)),
            Check::MainConstructs(class) => Vec::from_iter(main_function::check(calls, class)),
            Check::Initializers => Vec::from_iter(initializers::check(calls)),
            Check::PrivateFields(classes) => privacy::check(outline, classes),
            Check::NeverCalls(names) => Vec::from_iter(forbidden::call(self, names)),
            Check::NeverImports(names) => Vec::from_iter(forbidden::import(self, names)),
        }
    }
}

/// Each check is an equal share of the criterion.
pub fn judge(criterion: &str, checks: &[Check], subject: &Subject) -> Finding {
    if checks.is_empty() {
        return Finding::review(criterion, Loss::new("The spec has no check for this."));
    }
    let outline = subject.outline;
    let (mut passed, mut losses) = (0, Vec::new());
    for check in checks {
        let found = subject.losses(check, checks);
        if found.is_empty() {
            passed += 1;
        } else if let Some(reason) = lacking_counterpart(check, outline.conventions) {
            let doubt = Loss::new(format!("{reason}, so a person must judge this: {}.", check.about()));
            return Finding::review(criterion, doubt.at(found[0].place.clone()));
        } else if let Some(unread) = outline.unread.iter().find(|unread| may_hide(unread, checks)) {
            let doubt = Loss::new("The source could not be read from here on, so its design was not judged.");
            return Finding::review(criterion, doubt.at(Some(unread.place.clone())));
        }
        losses.extend(found);
    }
    Finding::share(criterion, f64::from(passed) / checks.len() as f64, losses)
}

/// Why a program in this language may be right and still fail the check.
fn lacking_counterpart(check: &Check, conventions: &Conventions) -> Option<&'static str> {
    let (needs_classes, needs_types) = match check {
        Check::Classes { .. } | Check::MainConstructs(_) | Check::PrivateFields(_) => (true, false),
        Check::InstanceData(_) | Check::Initializers => (true, true),
        Check::Field { .. } => (false, true),
        Check::Methods(methods) => (methods.class.is_some(), false),
        Check::NeverCalls(_) | Check::NeverImports(_) => (false, false),
    };
    if needs_classes && !conventions.has_classes {
        Some("This language has no classes")
    } else {
        (needs_types && !conventions.declares_fields).then_some("This language does not declare its fields")
    }
}

/// Whether what a check did not find may be in source that could not be parsed.
fn may_hide(unread: &Unread, checks: &[Check]) -> bool {
    let is_sought = |word: &str| checks.iter().flat_map(Check::names).any(|name| names::same(name, word));
    unread.text.as_deref().is_none_or(|text| words(text).any(is_sought))
}

fn loss_at(place: &Place, message: String) -> Loss {
    Loss::new(message).at(Some(place.clone()))
}

/// A loss for something that is not there, which points at where it would go.
fn absence(outline: &Outline, message: String) -> Loss {
    let likeliest = classes::largest(outline).map(|class| &class.place);
    let place = likeliest.or(outline.main().map(|main| &main.place)).or(outline.top.as_ref());
    Loss::new(message).at(place.cloned())
}

fn holds(functions: &[&Function], function: &Function) -> bool {
    functions.iter().any(|other| std::ptr::eq(*other, function))
}

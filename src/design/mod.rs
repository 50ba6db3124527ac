//! Design criteria: checks that a spec states as data, matched against an outline.
//!
//! `docs/design-criteria.md` describes each check. Where the source can be read two ways, the
//! reading that keeps the student's points is taken.

mod about;
mod check;
mod classes;
mod fields;
mod initializers;
mod instance_data;
mod main_function;
mod methods;
mod names;
mod order;
#[cfg(test)]
mod tests;
mod wanted;

pub use check::Check;
pub use names::same as is_same_name;

use crate::finding::{Finding, Loss};
use crate::outline::{Calls, Outline, Unread, reader::words};
use crate::program::Place;

/// Each check is an equal share of the criterion.
pub fn judge(criterion: &str, checks: &[Check], outline: &Outline) -> Finding {
    if checks.is_empty() {
        return Finding::review(criterion, Loss::new("The spec has no check for this."));
    }
    let calls = Calls::of(outline);
    let (mut passed, mut losses) = (0, Vec::new());
    for check in checks {
        let found = match check {
            Check::Classes { names, only } => classes::check(&calls, names, *only),
            Check::Methods(wanted) => methods::check(&calls, wanted, checks),
            Check::Field { kind, class } => Vec::from_iter(fields::check(outline, kind, class.as_deref())),
            Check::InstanceData(things) => Vec::from_iter(instance_data::check(outline, things)),
            Check::MainConstructs(class) => Vec::from_iter(main_function::check(&calls, class)),
            Check::Initializers => Vec::from_iter(initializers::check(&calls)),
        };
        if found.is_empty() {
            passed += 1;
        } else if let Some(unread) = outline.unread.iter().find(|unread| may_hide(unread, checks)) {
            let doubt = Loss::new("The source could not be read from here on, so its design was not judged.");
            return Finding::review(criterion, doubt.at(Some(unread.place.clone())));
        }
        losses.extend(found);
    }
    Finding::share(criterion, f64::from(passed) / checks.len() as f64, losses)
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

//! `initializers`: members get given or constant values from initializers, not from assignments.

use super::{absence, loss_at};
use crate::model::finding::Loss;
use crate::outline::{Action, Calls, ClassKind, Function, Role, Step, Storage};

pub fn check(calls: &Calls) -> Option<Loss> {
    let outline = calls.outline;
    let constructors = || outline.functions.iter().filter(|function| function.role == Role::Constructor);
    let has_default =
        outline.fields.iter().any(|field| field.storage == Storage::Instance && field.has_initial_value);
    let Some(initializer) = outline.conventions.initializer else {
        let has_record = outline.classes.iter().any(|class| class.kind == ClassKind::Record);
        let sets_members =
            has_default || has_record || constructors().any(|constructor| !constructor.is_empty);
        let message = "No constructor or declaration gives a field its first value.";
        return (!sets_members).then(|| absence(outline, message.to_owned()));
    };
    for constructor in constructors() {
        if let Some((step, member)) = assigned_member(calls, constructor) {
            let class = constructor.owner.as_deref().unwrap_or_default();
            let message =
                format!("A constructor of `{class}` assigns `{member}` in its body, not in {initializer}.");
            return Some(loss_at(&constructor.place_of(step), message));
        }
    }
    let initializes = has_default || outline.functions.iter().any(|function| function.initializes);
    (!initializes).then(|| absence(outline, format!("No constructor sets its members with {initializer}.")))
}

/// The first assignment that could move to an initializer with no change of meaning.
fn assigned_member<'a>(calls: &Calls, constructor: &'a Function) -> Option<(&'a Step, &'a str)> {
    constructor.steps.iter().enumerate().find_map(|(index, step)| {
        let Action::Set { name, from } = &step.action else { return None };
        let is_member = calls
            .fields(name)
            .iter()
            .any(|field| field.storage == Storage::Instance && field.owner == constructor.owner);
        let is_local = constructor.variable(name).is_some_and(|variable| variable.storage == Storage::Local);
        let is_given = from.as_ref().is_none_or(|from| match constructor.variable(from) {
            Some(variable) => variable.storage == Storage::Parameter,
            None => calls.fields(from).iter().all(|field| field.is_constant),
        });
        // Earlier code may have checked or changed the value, or have worked with the member.
        let was_used = constructor.steps[..index].iter().any(|earlier| match &earlier.action {
            Action::Mention(used) => used == name || Some(used) == from.as_ref(),
            _ => false,
        });
        // A member that the constructor goes on to work with has a computed value in the end.
        let uses = constructor.steps[index..].iter().filter(|later| match &later.action {
            Action::Mention(used) => used == name && constructor.variable(name).is_none(),
            Action::Member(used) => used == name,
            _ => false,
        });
        (is_member && !is_local && is_given && !was_used && uses.count() <= 1)
            .then_some((step, name.as_str()))
    })
}

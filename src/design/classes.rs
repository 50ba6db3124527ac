//! `class`: classes of these names exist, and perhaps no others.

use super::{loss_at, names};
use crate::model::finding::Loss;
use crate::outline::{Action, Calls, Class, ClassKind, Function, Outline, Role, Step, reader::words};
use std::collections::{HashMap, HashSet};

const MOST_NAMED: usize = 8;

pub fn check(calls: &Calls, wanted: &[String], only: bool) -> Vec<Loss> {
    let outline = calls.outline;
    let is_wanted = |class: &Class| wanted.iter().any(|name| names::same(name, &class.name));
    let mut losses: Vec<Loss> = wanted.iter().filter_map(|name| lacks(outline, name, only)).collect();
    if only && losses.is_empty() {
        let in_use = names_in_use(calls);
        let own_files: Vec<&str> =
            outline.classes.iter().filter(|class| is_wanted(class)).map(|class| &*class.place.file).collect();
        // An unused class in a file of its own is left over from other work.
        let belongs =
            |class: &Class| in_use.contains(&*class.name) || own_files.contains(&&*class.place.file);
        let extra = outline
            .classes
            .iter()
            .find(|class| !is_wanted(class) && belongs(class) && is_full(outline, class));
        losses.extend(extra.map(|class| {
            let allowed = names::listed(wanted.iter().map(|name| format!("`{name}`")));
            loss_at(
                &class.place,
                format!("`{}` is an extra class; there should be only {allowed}.", class.name),
            )
        }));
    }
    losses
}

/// The class with the most functions, which is the program's main one.
pub fn largest(outline: &Outline) -> Option<&Class> {
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    for owner in outline.functions.iter().filter_map(|function| function.owner.as_deref()) {
        *sizes.entry(owner).or_default() += 1;
    }
    let classes = outline.classes.iter().filter(|class| class.kind != ClassKind::Other);
    classes.rev().max_by_key(|class| sizes.get(&*class.name))
}

/// Whether something owned by `owner` is in the class that a check names with `in`. Where that class
/// is missing, which a `class` check charges for, anywhere will do.
pub fn is_within(outline: &Outline, owner: Option<&str>, wanted: Option<&str>) -> bool {
    let class =
        outline.classes.iter().find(|class| wanted.is_some_and(|name| names::same(name, &class.name)));
    class.is_none_or(|class| class.parents.iter().chain([&class.name]).any(|name| Some(&**name) == owner))
}

/// It has no place, since no other class is at fault.
pub fn missing(outline: &Outline, name: &str) -> Loss {
    let others = outline.classes.iter().filter(|class| class.kind != ClassKind::Other);
    let others = names::listed(others.take(MOST_NAMED).map(|class| format!("`{}`", class.name)));
    let found = if others.is_empty() { others } else { format!(" The program has {others}.") };
    Loss::new(format!("There is no class named `{name}`.{found}"))
}

fn lacks(outline: &Outline, name: &str, is_alone: bool) -> Option<Loss> {
    let is_named = |class: &&Class| class.kind != ClassKind::Other && names::same(name, &class.name);
    let named: Vec<&Class> = outline.classes.iter().filter(is_named).collect();
    if named.is_empty() {
        return Some(match largest(outline).filter(|_| is_alone) {
            Some(class) => {
                loss_at(&class.place, format!("The class is named `{}`, not `{name}`.", class.name))
            }
            None => missing(outline, name),
        });
    }
    let faults: Option<Vec<Loss>> = named.iter().map(|class| hollow(outline, class)).collect();
    faults?.into_iter().next()
}

fn hollow(outline: &Outline, class: &Class) -> Option<Loss> {
    let name = &class.name;
    if outline.conventions.class_needs_functions && outline.functions_of(name).next().is_none() {
        return Some(loss_at(
            &class.place,
            format!("`{name}` has no methods of its own, so it is not a class."),
        ));
    }
    let has_code = outline.functions_of(name).any(|function| !function.is_empty);
    let is_empty = !has_code && outline.fields_of(name).next().is_none() && class.parents.is_empty();
    is_empty.then(|| loss_at(&class.place, format!("The class `{name}` is empty.")))
}

/// A class, as against an enum or a struct that only keeps values together.
fn is_full(outline: &Outline, class: &Class) -> bool {
    match class.kind {
        ClassKind::Class => true,
        ClassKind::Record => {
            outline.functions_of(&class.name).any(|function| function.role == Role::Ordinary)
        }
        ClassKind::Other => false,
    }
}

/// Every name that the code that runs refers to.
fn names_in_use<'a>(calls: &Calls<'a>) -> HashSet<&'a str> {
    let main = calls.outline.main();
    let running: Vec<&Function> = main.into_iter().chain(calls.reached(main, |_| true)).collect();
    let mut in_use: HashSet<&str> = running.iter().filter_map(|function| function.owner.as_deref()).collect();
    let fields: Vec<_> = in_use.iter().flat_map(|class| calls.outline.fields_of(class)).collect();
    in_use.extend(fields.iter().flat_map(|field| words(&field.type_name)));
    let named = |step: &'a Step| match &step.action {
        Action::Mention(name) | Action::Call { name, .. } => Some(name.as_str()),
        _ => None,
    };
    in_use.extend(running.iter().flat_map(|function| &function.steps).filter_map(named));
    in_use
}

//! `field`: the program keeps data of this type.

use super::wanted::Wanted;
use super::{absence, classes, loss_at};
use crate::finding::Loss;
use crate::outline::{Action, Base, Outline, Storage, Type, Variable};
use std::collections::HashSet;

pub fn check(outline: &Outline, wanted: &Wanted, class: Option<&str>) -> Option<Loss> {
    let type_of = |variable: &Variable| outline.type_of(&variable.type_name);
    let fits = |variable: &Variable| {
        let found = type_of(variable);
        found.base != Base::Unknown && wanted.accepts(outline, &found)
    };
    let in_use = names_in_use(outline);
    let fields = || {
        let is_within = |field: &&Variable| classes::is_within(outline, field.owner.as_deref(), class);
        outline.fields.iter().filter(is_within)
    };
    // A tuple struct's members have no names to look for.
    if fields().any(|field| fits(field) && (in_use.contains(&*field.name) || field.name == field.type_name)) {
        return None;
    }
    let is_rival = |variable: &&Variable| {
        wanted.0.dimensions > 0 && depth(&type_of(variable)) == depth(&wanted.0) && !fits(variable)
    };
    let is_template = |field: &Variable| field.is_constant && field.storage == Storage::Static;
    let locals = || outline.functions.iter().flat_map(|function| &function.variables);
    let rival = fields().filter(|field| !is_template(field)).find(is_rival);
    // Where the data lives is for `instance_data` to charge for.
    if rival.is_none() && class.is_none() && locals().any(fits) {
        return None;
    }
    let locals = locals().filter(|variable| variable.storage == Storage::Local);
    Some(match rival.or_else(|| fields().chain(locals).find(is_rival)) {
        Some(Variable { name, type_name, place, .. }) => {
            loss_at(place, format!("`{name}` has the type `{type_name}`, but it should be {wanted}."))
        }
        None => absence(outline, format!("No field that the program uses is {wanted}.")),
    })
}

/// How many indexes a value takes, that of a string included.
pub fn depth(kind: &Type) -> usize {
    kind.dimensions + usize::from(kind.base == Base::Text)
}

fn names_in_use(outline: &Outline) -> HashSet<&str> {
    let named = outline.steps().filter_map(|(_, step)| match &step.action {
        Action::Mention(name) | Action::Member(name) => Some(name.as_str()),
        _ => None,
    });
    named.collect()
}

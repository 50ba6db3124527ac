//! `field`: the program keeps data of this type.

use super::wanted::Wanted;
use super::{absence, classes, loss_at};
use crate::model::finding::Loss;
use crate::outline::{Base, Function, Outline, Storage, Type, Variable};

/// A program with more arrays than this is searched in part.
const MOST_COMPARED: usize = 100;

pub fn check(outline: &Outline, wanted: &Wanted, class: Option<&str>) -> Option<Loss> {
    let type_of = |variable: &Variable| outline.type_of(&variable.type_name);
    let fits = |variable: &&Variable| {
        let found = type_of(variable);
        found.base != Base::Unknown && wanted.accepts(outline, &found)
    };
    let fields = || {
        let is_within = |field: &&Variable| classes::is_within(outline, field.owner.as_deref(), class);
        outline.fields.iter().filter(is_within)
    };
    // A tuple struct's members have no names to look for.
    let is_used = |field: &Variable| users(outline, field) > 0 || field.name == field.type_name;
    if fields().filter(fits).take(MOST_COMPARED).any(is_used) {
        return None;
    }
    let is_rival = |variable: &&Variable| {
        wanted.0.dimensions > 0 && depth(&type_of(variable)) >= depth(&wanted.0) && !fits(variable)
    };
    let is_template = |field: &Variable| field.is_constant && field.storage == Storage::Static;
    let rival = most_used(outline, fields().filter(|field| !is_template(field)).filter(is_rival));
    let holds_one = |function: &&Function| {
        function.variables.iter().filter(fits).any(|held| rival.is_none() || function.mentions(&held.name))
    };
    let holders = outline.functions.iter().filter(holds_one).count();
    // Where the data lives is for `instance_data` to charge for.
    if class.is_none() && holders > 0 && rival.is_none_or(|rival| holders >= users(outline, rival)) {
        return None;
    }
    let locals = outline.functions.iter().flat_map(|function| &function.variables);
    let locals = locals.filter(|variable| variable.storage == Storage::Local);
    let within = class.map(|class| format!(" of `{class}`")).unwrap_or_default();
    let lack = format!("No field{within} that the program uses is {wanted}");
    Some(match rival.or_else(|| most_used(outline, fields().chain(locals).filter(is_rival))) {
        Some(Variable { name, type_name, place, .. }) => {
            loss_at(place, format!("{lack}; `{name}` has the type `{type_name}`."))
        }
        None => absence(outline, format!("{lack}.")),
    })
}

/// How many indexes a value takes, that of a string included.
pub fn depth(kind: &Type) -> usize {
    kind.dimensions + usize::from(kind.base == Base::Text)
}

/// How many functions name it.
pub fn users(outline: &Outline, variable: &Variable) -> usize {
    outline.functions.iter().filter(|function| function.mentions(&variable.name)).count()
}

pub fn is_grid_of_glyphs(kind: &Type) -> bool {
    kind.dimensions > 1 && matches!(kind.base, Base::Character | Base::Byte | Base::Text)
}

/// The likeliest to be the program's main data: a grid of glyphs that functions share, then the most widely
/// used, and then the deepest.
pub fn most_used<'a>(outline: &Outline, arrays: impl Iterator<Item = &'a Variable>) -> Option<&'a Variable> {
    arrays.take(MOST_COMPARED).min_by_key(|array| {
        let kind = outline.type_of(&array.type_name);
        let users = users(outline, array);
        std::cmp::Reverse((users > 1 && is_grid_of_glyphs(&kind), users, depth(&kind), kind.dimensions))
    })
}

//! `private_fields`: no other class can reach a class's data.

use super::{loss_at, names};
use crate::model::finding::Loss;
use crate::outline::{ClassKind, Outline, Role, Storage, Variable};

pub fn check(outline: &Outline, classes: &[String]) -> Vec<Loss> {
    classes.iter().filter_map(|class| fault(outline, class)).collect()
}

fn fault(outline: &Outline, wanted: &str) -> Option<Loss> {
    let classes = outline.classes.iter().filter(|class| class.kind != ClassKind::Other);
    let named = classes.clone().find(|class| names::same(&class.name, wanted));
    // A class of the wrong name is for a `class` check to charge for.
    let Some(class) = named.or_else(|| super::classes::largest(outline)) else {
        return Some(super::classes::missing(outline, wanted));
    };
    let is_data = |field: &&Variable| !(field.is_constant && field.storage == Storage::Static);
    let data: Vec<&Variable> = outline.fields_of(&class.name).filter(is_data).collect();
    if data.is_empty() && class.parents.is_empty() {
        return Some(loss_at(&class.place, format!("`{}` has no fields to keep private.", class.name)));
    }
    // Where fields are not declared, what looks like one may be a property that guards a private one.
    let is_property = |field: &Variable| {
        !outline.conventions.declares_fields
            && outline
                .functions_of(&class.name)
                .any(|function| function.name == field.name && function.role == Role::Implicit)
    };
    let open = data.into_iter().find(|field| !field.is_private && !is_property(field))?;
    let message = format!("The field `{}` of `{}` is not private.", open.name, class.name);
    Some(loss_at(&open.place, message).hinted(outline.conventions.privacy))
}

//! `instance_data`: an object holds these things, and they are neither static nor local.
//!
//! Field names are free, so the test is whether some class has room for all of them. A name counts
//! as further evidence where it is plain.

use super::fields::{depth, is_grid_of_glyphs, most_used, users};
use super::wanted::{Wanted, numbers_in};
use super::{absence, classes, loss_at, names};
use crate::model::finding::Loss;
use crate::outline::{Action, Base, Class, Outline, Role, Storage, Variable};
use std::collections::{BTreeMap, HashSet};

/// Words that leave no doubt about what a name means: `mouseRow`, but not `mouseGlyph` or `highScore`.
const NEUTRAL_WORDS: &[&str] = &[
    "row", "col", "column", "r", "c", "x", "y", "pos", "position", "loc", "location", "current", "the", "my",
    "m", "g",
];
/// A program with more classes than this is searched in part.
const MOST_CLASSES: usize = 100;

type Things = BTreeMap<String, Wanted>;

pub fn check(outline: &Outline, things: &Things) -> Option<Loss> {
    let largest = classes::largest(outline);
    let holders = largest.into_iter().chain(outline.classes.iter().take(MOST_CLASSES));
    let faults: Option<Vec<Loss>> = holders.map(|class| Holder::new(outline, class).fault(things)).collect();
    let first = faults?.into_iter().next().filter(|_| largest.is_some());
    first.or_else(|| {
        Some(absence(outline, format!("There is no class to hold {} as instance data.", all_of(things))))
    })
}

/// The statics and globals that some method changes.
pub fn changing_statics(outline: &Outline) -> Vec<&Variable> {
    let written = outline.steps().filter_map(|(function, step)| match &step.action {
        Action::Write(name) if function.role != Role::Implicit && function.variable(name).is_none() => {
            Some(name)
        }
        _ => None,
    });
    let written: HashSet<&String> = written.collect();
    outline
        .fields
        .iter()
        .filter(|field| field.storage == Storage::Static && written.contains(&field.name))
        .collect()
}

struct Holder<'a> {
    outline: &'a Outline,
    class: &'a Class,
    /// Its instance fields, inherited ones included.
    fields: Vec<&'a Variable>,
    /// Those, and the fields of the objects that they hold.
    all_fields: Vec<&'a Variable>,
}

impl<'a> Holder<'a> {
    fn new(outline: &'a Outline, class: &'a Class) -> Self {
        let instance_fields = |class: &str| -> Vec<&Variable> {
            outline.fields_of(class).filter(|field| field.storage == Storage::Instance).collect()
        };
        let fields: Vec<_> =
            class.parents.iter().chain([&class.name]).flat_map(|name| instance_fields(name)).collect();
        let (mut all_fields, mut seen, mut next) = (fields.clone(), HashSet::new(), 0);
        while let Some(field) = all_fields.get(next) {
            if let Base::Named(held) = outline.type_of(&field.type_name).base
                && seen.insert(held.clone())
            {
                all_fields.extend(instance_fields(&held));
            }
            next += 1;
        }
        Self { outline, class, fields, all_fields }
    }

    fn fault(&self, things: &Things) -> Option<Loss> {
        let unnamed: Vec<_> = things
            .iter()
            .filter(|(thing, wanted)| {
                !self.all_fields.iter().any(|field| self.is_named_for(field, thing, wanted))
            })
            .collect();
        let statics = changing_statics(self.outline);
        for (thing, wanted) in &unnamed {
            if let Some(culprit) = statics.iter().find(|variable| self.is_named_for(variable, thing, wanted))
            {
                return Some(misplaced(culprit));
            }
        }
        let numbers: usize = self.fields.iter().map(|field| self.numbers(field)).sum();
        let lacks_numbers = numbers < things.values().map(Wanted::numbers).sum();
        let lacking: Vec<_> = unnamed
            .into_iter()
            .filter(
                |(_, wanted)| if wanted.numbers() > 0 { lacks_numbers } else { !self.has_room_for(wanted) },
            )
            .collect();
        let (_, first) = lacking.first()?;
        let by_name = self.outsiders().find(|variable| {
            lacking.iter().any(|(thing, wanted)| self.is_named_for(variable, thing, wanted))
        });
        if let Some(named) = by_name {
            return Some(misplaced(named));
        }
        let by_type = match first.numbers() {
            0 => {
                most_used(self.outline, self.outsiders().filter(|variable| self.could_hold(variable, first)))
            }
            _ => statics.iter().copied().find(|variable| self.numbers(variable) > 0),
        };
        let lack = match &lacking[..] {
            [(thing, _)] => format!("has no instance field for {}", described(thing, first)),
            _ => format!("has too few instance fields to hold {}", all_of(things)),
        };
        // Its type alone does not show that this variable is the one meant.
        let aside = by_type.map(|variable| format!("; `{}` is {}", variable.name, home_of(variable)));
        let place = by_type.map_or(&self.class.place, |variable| &variable.place);
        Some(loss_at(place, format!("`{}` {lack}{}.", self.class.name, aside.unwrap_or_default())))
    }

    /// A flat array or one string will do for a grid, unless the real grid is kept elsewhere.
    fn has_room_for(&self, wanted: &Wanted) -> bool {
        let is_flat = |field: &&Variable| {
            let found = self.outline.type_of(&field.type_name);
            depth(&found) > 0 && self.numbers(field) == 0
        };
        let is_elsewhere = || self.outsiders().any(|variable| self.could_hold(variable, wanted));
        let mut rooms = self.all_fields.iter().copied().filter(|field| self.could_hold(field, wanted));
        match wanted.0.dimensions {
            0 | 1 => rooms.next().is_some(),
            _ if rooms.clone().any(|field| self.is_grid_of_glyphs(field)) => true,
            _ => match most_used(self.outline, rooms) {
                Some(field) => !self.is_outdone(field),
                None => self.all_fields.iter().any(is_flat) && !is_elsewhere(),
            },
        }
    }

    /// Whether a list of strings or a table of numbers is less likely to be the grid than one outside is.
    fn is_outdone(&self, field: &Variable) -> bool {
        let grids = self.outsiders().filter(|variable| self.is_grid_of_glyphs(variable));
        most_used(self.outline, grids).is_some_and(|grid| {
            let grid_users = users(self.outline, grid);
            let is_list = self.outline.type_of(&field.type_name).dimensions < 2;
            // What one function alone uses may be a pattern that the field is filled from.
            grid_users > users(self.outline, field)
                || (grid.storage == Storage::Static && grid_users > 1 && (is_list || !grid.is_constant))
        })
    }

    fn is_grid_of_glyphs(&self, variable: &Variable) -> bool {
        is_grid_of_glyphs(&self.outline.type_of(&variable.type_name))
    }

    /// An array's type is for `field` to charge for, so any array that is deep enough will do.
    fn could_hold(&self, variable: &Variable, wanted: &Wanted) -> bool {
        let found = self.outline.type_of(&variable.type_name);
        match (wanted.numbers(), wanted.0.dimensions) {
            (0, 0) => wanted.accepts(self.outline, &found),
            (0, dimensions) => depth(&found) >= dimensions,
            _ => self.numbers(variable) > 0 || found.base == Base::Unknown,
        }
    }

    fn is_named_for(&self, variable: &Variable, thing: &str, wanted: &Wanted) -> bool {
        let mut words = names::split(&variable.name);
        words.retain(|word| !NEUTRAL_WORDS.contains(&word.as_str()));
        let is_collection =
            || wanted.0.dimensions > 0 && depth(&self.outline.type_of(&variable.type_name)) > 0;
        names::same(&words.concat(), thing) && (self.could_hold(variable, wanted) || is_collection())
    }

    fn numbers(&self, variable: &Variable) -> usize {
        numbers_in(self.outline, &self.outline.type_of(&variable.type_name))
    }

    /// The variables that no object holds, constants last.
    fn outsiders(&self) -> impl Iterator<Item = &'a Variable> {
        let locals = self.outline.functions.iter().flat_map(|function| &function.variables);
        let mut outsiders: Vec<_> = self.outline.fields.iter().chain(locals).collect();
        outsiders.retain(|variable| matches!(variable.storage, Storage::Static | Storage::Local));
        outsiders.sort_by_key(|variable| variable.is_constant);
        outsiders.into_iter()
    }
}

fn misplaced(variable: &Variable) -> Loss {
    let Variable { name, place, .. } = variable;
    loss_at(
        place,
        format!(
            "`{name}` is {}. Make it a field of the class that is not static, so that each object has its own.",
            home_of(variable)
        ),
    )
}

fn home_of(variable: &Variable) -> &'static str {
    match (variable.storage, &variable.owner) {
        (Storage::Static, Some(_)) => "static",
        (Storage::Static, None) => "global",
        _ => "a local variable",
    }
}

fn described(thing: &str, wanted: &Wanted) -> String {
    format!("the {thing}{}", if wanted.numbers() == 2 { "'s position" } else { "" })
}

fn all_of(things: &Things) -> String {
    names::listed(things.iter().map(|(thing, wanted)| described(thing, wanted)))
}

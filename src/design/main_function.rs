//! `main_constructs`: `main` prints and constructs an object, and the constructor does the rest.
//!
//! Housekeeping in `main`, such as seeding, a `try` block or a pause before exit, is no fault.

use super::fields::depth;
use super::instance_data::changing_statics;
use super::wanted::numbers_in;
use super::{absence, loss_at};
use crate::model::finding::Loss;
use crate::outline::{Action, Calls, Function, Role, Step, Storage, Variable};

pub fn check(calls: &Calls, class: &str) -> Option<Loss> {
    let outline = calls.outline;
    let Some(main) = outline.main() else { return Some(absence(outline, "There is no `main`.".to_owned())) };
    let is_constructor = |function: &Function| function.role == Role::Constructor;
    let helpers = calls.reached([main], |function| !is_constructor(function));
    let outside = || helpers.iter().copied().chain([main]);
    let called =
        outside().flat_map(|caller| caller.steps.iter().flat_map(|step| calls.callees(caller, step)));
    let constructors: Vec<&Function> = called.filter(|callee| is_constructor(callee)).collect();
    let inside = calls.reached(constructors.iter().copied(), |_| true);
    let constructor_reads =
        constructors.iter().chain(&inside).any(|function| function.steps.iter().any(reads));

    let data = game_data(calls);
    let is_game_work = |function: &Function, step: &Step| {
        (reads(step) && !constructor_reads) || data.iter().any(|field| touches(function, step, field))
    };
    let does_game_work = |function: &Function| function.steps.iter().any(|step| is_game_work(function, step));
    let workers: Vec<&Function> = helpers.iter().copied().filter(|helper| does_game_work(helper)).collect();
    let mut open_loops = 0;
    for step in &main.steps {
        open_loops += i32::from(step.action == Action::LoopStart) - i32::from(step.action == Action::LoopEnd);
        let (made, mut below): (Vec<_>, Vec<_>) =
            calls.callees(main, step).into_iter().partition(|callee| is_constructor(callee));
        below.extend(calls.reached(below.clone(), |function| !is_constructor(function)));
        let deed = if let Some(name) = step.call()
            && below.iter().any(|function| super::holds(&workers, function))
        {
            format!("calls `{name}`")
        } else if is_game_work(main, step) {
            if reads(step) { "reads the input" } else { "works on the game's data" }.to_owned()
        } else if open_loops > 0 && !made.is_empty() {
            "has a loop around the game".to_owned()
        } else {
            continue;
        };
        let message = format!(
            "`main` {deed}, but it should only print the header and leave the rest to the constructor."
        );
        return Some(loss_at(&main.place_of(step), message));
    }
    // Input can be read in ways that the outline misses, so a constructor with a loop in it passes too.
    let has_loop = |function: &&Function| function.steps.iter().any(|step| step.action == Action::LoopStart);
    let runs_game = constructor_reads || constructors.iter().chain(&inside).any(has_loop);
    let message = format!("`main` does not create a `{class}` whose constructor runs the game.");
    (!runs_game).then(|| loss_at(&main.place, message))
}

fn reads(step: &Step) -> bool {
    step.action == Action::ReadInput
}

/// The numbers and grids that objects hold or that methods change.
fn game_data<'a>(calls: &Calls<'a>) -> Vec<&'a Variable> {
    let outline = calls.outline;
    let instance = outline.fields.iter().filter(|field| field.storage == Storage::Instance);
    let is_data = |field: &&Variable| {
        let kind = outline.type_of(&field.type_name);
        depth(&kind) > 1 || (!field.is_constant && numbers_in(outline, &kind) > 0)
    };
    instance.chain(changing_statics(outline)).filter(is_data).collect()
}

fn touches(function: &Function, step: &Step, field: &Variable) -> bool {
    match &step.action {
        Action::Member(name) => *name == field.name,
        Action::Mention(name) => {
            let is_visible = field.storage == Storage::Static || field.owner == function.owner;
            *name == field.name && is_visible && function.variable(name).is_none()
        }
        _ => false,
    }
}

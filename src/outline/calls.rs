//! Which function calls which. Calls are matched by name, so in doubt a call is taken to happen.

use super::{Action, Base, Function, Outline, Role, Step, Variable, reader::words};
use std::collections::{HashMap, HashSet};
use std::ptr;

pub struct Calls<'a> {
    pub outline: &'a Outline,
    functions: HashMap<&'a str, Vec<&'a Function>>,
    fields: HashMap<&'a str, Vec<&'a Variable>>,
    own_types: HashSet<&'a str>,
}

impl<'a> Calls<'a> {
    pub fn of(outline: &'a Outline) -> Self {
        let owners = outline.functions.iter().filter_map(|function| function.owner.as_deref());
        let classes = outline.classes.iter().map(|class| class.name.as_str());
        let aliases = outline.aliases.keys().map(String::as_str);
        let own_types = owners.chain(classes).chain(aliases).chain(["Self"]).collect();
        let mut calls = Self { outline, functions: HashMap::new(), fields: HashMap::new(), own_types };
        for function in &outline.functions {
            calls.functions.entry(&function.name).or_default().push(function);
        }
        for field in &outline.fields {
            calls.fields.entry(&field.name).or_default().push(field);
        }
        calls
    }

    /// The fields and globals of that name.
    pub fn fields(&self, name: &str) -> &[&'a Variable] {
        self.fields.get(name).map_or(&[], Vec::as_slice)
    }

    /// The program's own functions that a step of `caller` may run.
    pub fn callees(&self, caller: &Function, step: &Step) -> Vec<&'a Function> {
        let named = |name: &str| self.functions.get(name).into_iter().flatten().copied();
        match &step.action {
            Action::Call { name, receiver: None } => named(name).collect(),
            Action::Call { receiver: Some(receiver), .. } if self.is_library(caller, receiver) => Vec::new(),
            Action::Call { name, receiver: Some(receiver) } => {
                let of_receiver: Vec<_> =
                    named(name).filter(|callee| callee.owner.as_deref() == words(receiver).last()).collect();
                if of_receiver.is_empty() { named(name).collect() } else { of_receiver }
            }
            Action::Mention(name)
                if self.functions.contains_key(&**name) && caller.variable(name).is_none() =>
            {
                let has_values = self.outline.conventions.has_function_values;
                let is_value = |callee: &Function| has_values && callee.owner.is_none();
                named(name).filter(|callee| is_value(callee) || callee.role == Role::Expansion).collect()
            }
            Action::Member(name) => named(name).filter(|callee| callee.role == Role::Expansion).collect(),
            _ => Vec::new(),
        }
    }

    /// All that the callers call, directly or through functions that `enter` accepts.
    pub fn reached(
        &self,
        callers: impl IntoIterator<Item = &'a Function>,
        enter: impl Fn(&Function) -> bool,
    ) -> Vec<&'a Function> {
        let mut pending: Vec<&Function> = callers.into_iter().collect();
        let (mut reached, mut seen) = (Vec::new(), HashSet::new());
        while let Some(caller) = pending.pop() {
            for callee in caller.steps.iter().flat_map(|step| self.callees(caller, step)) {
                if enter(callee) && seen.insert(ptr::from_ref(callee)) {
                    reached.push(callee);
                    pending.push(callee);
                }
            }
        }
        reached
    }

    /// The functions that running the program may call. Every constructor is taken to run, and with no
    /// `main` every function is, so that a fault in `main` does not make all the rest look unused.
    pub fn used(&self) -> Vec<&'a Function> {
        let all = || self.outline.functions.iter();
        if self.outline.main().is_none() {
            return all().collect();
        }
        let runs_anyway = |function: &&Function| !matches!(function.role, Role::Ordinary | Role::Expansion);
        let is_initial_value = |function: &&Function| !self.fields(&function.name).is_empty();
        let starts = all().filter(|function| {
            runs_anyway(function) || (function.role == Role::Expansion && is_initial_value(function))
        });
        let mut used = self.reached(starts, |_| true);
        used.extend(all().filter(runs_anyway));
        used
    }

    /// Whether a call's receiver is plainly not the program's own, as `System.out` or a string is.
    fn is_library(&self, caller: &Function, receiver: &str) -> bool {
        let mut path = words(receiver);
        let Some(first) = path.next().filter(|_| !receiver.contains(['(', '['])) else { return false };
        let locals = caller.variables.iter().filter(|variable| variable.name == first);
        let variables: Vec<&Variable> = locals.chain(self.fields(first).iter().copied()).collect();
        if variables.is_empty() {
            let is_foreign_type = first.starts_with(char::is_uppercase) && !self.own_types.contains(first);
            return is_foreign_type || matches!(first, "std" | "cin" | "cout");
        }
        let has_library_type = |variable: &&Variable| match self.outline.type_of(&variable.type_name).base {
            Base::Named(name) => !self.own_types.contains(name.as_str()),
            base => base == Base::Text,
        };
        path.next().is_none() && variables.iter().all(has_library_type)
    }
}

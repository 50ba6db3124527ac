//! `method`: a method exists, has this signature, does something, and is called.

use super::check::{Check, Methods};
use super::wanted::{Wanted, numbers_in};
use super::{absence, classes, holds, loss_at, names, order};
use crate::model::finding::Loss;
use crate::outline::{Action, Base, Calls, Function, Outline, Type};

/// `siblings` are all the checks of the criterion.
pub fn check<'a>(
    calls: &'a Calls<'a>,
    used: &'a [&'a Function],
    wanted: &'a Methods,
    siblings: &'a [Check],
) -> Vec<Loss> {
    let matcher = Matcher { calls, outline: calls.outline, used, wanted, siblings };
    let mut losses: Vec<Loss> = wanted.names.iter().filter_map(|name| matcher.fault_of_name(name)).collect();
    losses.dedup();
    losses
}

struct Matcher<'a> {
    calls: &'a Calls<'a>,
    outline: &'a Outline,
    used: &'a [&'a Function],
    wanted: &'a Methods,
    siblings: &'a [Check],
}

impl<'a> Matcher<'a> {
    /// One overload that meets every condition is enough.
    fn fault_of_name(&self, name: &str) -> Option<Loss> {
        let class = self.wanted.class.as_deref();
        let mut overloads = names::functions(self.outline, name);
        overloads.retain(|method| classes::is_within(self.outline, method.owner.as_deref(), class));
        let faults: Option<Vec<Loss>> = overloads.iter().map(|method| self.fault(method)).collect();
        faults?.into_iter().next().or_else(|| {
            let within = class.map(|class| format!(" in `{class}`")).unwrap_or_default();
            let name = names::spelled(self.outline, name);
            Some(absence(self.outline, format!("There is no {} named `{name}`{within}.", self.noun())))
        })
    }

    fn fault(&self, method: &'a Function) -> Option<Loss> {
        let complaint = (method.is_empty && !method.initializes)
            .then(|| "does nothing yet".to_owned())
            .or_else(|| self.wrong_signature(method))
            .or_else(|| (!self.is_used(method)).then(|| "is never called when the program runs".to_owned()))
            .or_else(|| self.missing_call(method));
        match complaint {
            Some(complaint) => Some(loss_at(&method.place, format!("`{}` {complaint}.", method.name))),
            None => self.wrong_caller(method),
        }
    }

    fn noun(&self) -> &'static str {
        if self.outline.classes.is_empty() || !self.outline.conventions.has_classes {
            "function"
        } else {
            "method"
        }
    }

    fn is_used(&self, method: &Function) -> bool {
        holds(self.used, method)
    }

    fn wrong_signature(&self, method: &Function) -> Option<String> {
        let returns = self.outline.type_of(&method.returns);
        let mut takes: Vec<&Wanted> = self.wanted.takes.iter().collect();
        // Without references, returning a value is one way to hand it back.
        let returned = takes.iter().position(|wanted| wanted.0.is_reference);
        let returned =
            returned.filter(|_| !self.outline.conventions.has_references && returns.base != Base::Void);
        if let Some(index) = returned {
            takes.remove(index);
        } else if let Some(wanted) = &self.wanted.returns
            && !wanted.accepts(self.outline, &returns)
        {
            let found = match returns.base {
                Base::Void => "nothing".to_owned(),
                _ => format!("`{}`", method.returns.trim()),
            };
            return Some(format!("returns {found}, but it should return {wanted}"));
        }
        let parameters = method.parameters().map(|parameter| self.outline.type_of(&parameter.type_name));
        (!self.are_among(&takes, parameters.collect())).then(|| {
            let types = method.parameters().map(|parameter| format!("`{}`", parameter.type_name));
            let found = Some(names::listed(types)).filter(|list| !list.is_empty());
            let wanted = names::listed(self.wanted.takes.iter().map(Wanted::to_string));
            format!("takes {}, but it should take {wanted}", found.as_deref().unwrap_or("nothing"))
        })
    }

    /// Each wanted type needs a parameter of its own, in any order. Further parameters do no harm.
    fn are_among(&self, takes: &[&Wanted], mut parameters: Vec<Type>) -> bool {
        let (positions, mut others): (Vec<&Wanted>, Vec<&Wanted>) =
            takes.iter().partition(|wanted| wanted.numbers() == 2);
        others.sort_by_key(|wanted| wanted.0.base == Base::Unknown);
        parameters.sort_by_key(|parameter| parameter.base == Base::Unknown);
        for wanted in others {
            match parameters.iter().position(|found| wanted.accepts(self.outline, found)) {
                Some(index) => drop(parameters.remove(index)),
                None => return false,
            }
        }
        let numbers =
            |found: &Type| if found.base == Base::Unknown { 1 } else { numbers_in(self.outline, found) };
        parameters.iter().map(numbers).sum::<usize>() >= 2 * positions.len()
    }

    fn missing_call(&self, method: &'a Function) -> Option<String> {
        let below = self.calls.reached([method], |_| true);
        let is_called = |name: &String| {
            let own = names::functions(self.outline, name);
            let mut steps = below.iter().chain([&method]).flat_map(|function| &function.steps);
            // A method that is missing or unused has lost its own share already.
            let is_charged = self.siblings.iter().any(|check| check.names().contains(name))
                && !own.iter().any(|callee| self.is_used(callee));
            is_charged
                || own.iter().any(|callee| holds(&below, callee) || self.is_called_later(callee))
                || (own.is_empty()
                    && steps.any(|step| step.call().is_some_and(|call| names::same(call, name))))
        };
        let missing = self.wanted.calls.iter().find(|name| !is_called(name))?;
        Some(format!("does not call `{}`", names::spelled(self.outline, missing)))
    }

    fn wrong_caller(&self, method: &'a Function) -> Option<Loss> {
        let name = self.wanted.called_by.as_deref()?;
        let mut callers = names::functions(self.outline, name);
        if names::is_keyword(self.outline, name)
            && !callers.iter().any(|caller| names::same(&caller.name, name))
        {
            // Whichever method calls it does the keyword's job.
            callers = self.used.iter().copied().filter(|function| function.owner.is_some()).collect();
        }
        let name = names::spelled(self.outline, name);
        if callers.is_empty() {
            return Some(absence(self.outline, format!("There is no {} named `{name}`.", self.noun())));
        }
        let [after, before] =
            [&self.wanted.after, &self.wanted.before].map(|name| self.neighbours(name.as_deref(), method));
        if after.iter().chain(&before).chain([&method]).any(|function| self.is_called_later(function)) {
            return None;
        }
        // A call from within the step that it should follow is not the caller's own.
        let below = self.calls.reached(callers.iter().copied(), |function| !holds(&after, function));
        if !holds(&below, method) {
            let (place, message) = match names::functions(self.outline, &name).first() {
                Some(caller) if names::same(&caller.name, &name) => {
                    (&caller.place, format!("`{}` does not call `{}`.", caller.name, method.name))
                }
                _ => (&method.place, format!("`{}` is not called by the method for `{name}`.", method.name)),
            };
            return Some(loss_at(place, message));
        }
        let sequence = order::Sequence { after: &after, method, before: &before };
        let faults: Option<Vec<Loss>> =
            callers.iter().map(|caller| sequence.fault(self.calls, caller)).collect();
        faults?.into_iter().next()
    }

    /// What `after` or `before` means. Another class's namesake that calls the method is a mere helper.
    fn neighbours(&self, name: Option<&str>, method: &Function) -> Vec<&'a Function> {
        let mut named = name.map(|name| names::functions(self.outline, name)).unwrap_or_default();
        named.retain(|&other| {
            other.owner == method.owner || !holds(&self.calls.reached([other], |_| true), method)
        });
        named
    }

    /// Whether it is kept as a value or called in a lambda, so that who calls it when cannot be told.
    fn is_called_later(&self, method: &Function) -> bool {
        self.used.iter().any(|function| {
            let mut later = function
                .steps
                .iter()
                .filter(|step| step.is_deferred || matches!(step.action, Action::Mention(_)));
            later.any(|step| holds(&self.calls.callees(function, step), method))
        })
    }
}

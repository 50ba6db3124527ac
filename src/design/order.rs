//! `after` and `before`: the order of calls within one turn of a program's loop.

use super::{holds, loss_at};
use crate::model::finding::Loss;
use crate::model::program::Place;
use crate::outline::{Action, Calls, Function};

/// Past these, a caller is too tangled to follow and has the benefit of the doubt.
const MOST_STEPS: usize = 100_000;
const MOST_EVENTS: usize = 1_000;
const DEEPEST: usize = 16;

/// `method` must be called after one of `after` and before any of `before`.
pub struct Sequence<'a> {
    pub after: &'a [&'a Function],
    pub method: &'a Function,
    pub before: &'a [&'a Function],
}

#[derive(PartialEq)]
enum Event<'a> {
    Earlier(&'a str),
    Method(Place),
    Later(&'a str),
    ReadInput,
    LoopStart,
    LoopEnd,
}

/// A caller's events, with those of its helpers in place of their calls.
#[derive(Default)]
struct Trace<'a> {
    events: Vec<Event<'a>>,
    open_calls: Vec<&'a Function>,
    steps_taken: usize,
}

impl<'a> Sequence<'a> {
    pub fn fault(&self, calls: &Calls<'a>, caller: &'a Function) -> Option<Loss> {
        let mut trace = Trace::default();
        self.follow(calls, caller, &mut trace)?;
        let events = Some(trace.events).filter(|events| events.len() <= MOST_EVENTS)?;
        let place = events.iter().find_map(|event| match event {
            Event::Method(place) => Some(place),
            _ => None,
        })?;
        let mut turns: Vec<Vec<&Event>> = Vec::new();
        let mut earlier = None;
        for (index, event) in events.iter().enumerate() {
            if let Event::Earlier(name) = event {
                earlier.get_or_insert(name);
                turns.extend(continuations(&events, index));
            }
        }
        // An earlier call that is missing is another check's to charge for.
        if earlier.is_none() {
            turns.push(events.iter().collect());
            let last_read = events.iter().rposition(|event| *event == Event::ReadInput);
            turns.extend(last_read.into_iter().flat_map(|read| continuations(&events, read)));
        }
        let mut overtaken_by = None;
        for turn in turns {
            let Some(end) = turn.iter().position(|event| matches!(event, Event::Method(_))) else { continue };
            overtaken_by = Some(turn[..end].iter().find_map(|event| match event {
                Event::Later(name) => Some(name),
                _ => None,
            })?);
        }
        let name = &self.method.name;
        let message = match overtaken_by {
            Some(later) => format!("`{name}` is called after `{later}`, but it should come before it."),
            None => format!("`{name}` is called before `{}`, but it should come after it.", earlier?),
        };
        Some(loss_at(place, message))
    }

    /// `None` if it is too much to follow.
    fn follow(&self, calls: &Calls<'a>, function: &'a Function, trace: &mut Trace<'a>) -> Option<()> {
        trace.open_calls.push(function);
        trace.steps_taken += function.steps.len();
        if trace.steps_taken > MOST_STEPS || trace.open_calls.len() > DEEPEST {
            return None;
        }
        let start = trace.events.len();
        for step in &function.steps {
            match step.action {
                Action::ReadInput => trace.events.push(Event::ReadInput),
                Action::LoopStart => trace.events.push(Event::LoopStart),
                Action::LoopEnd => trace.events.push(Event::LoopEnd),
                _ => {}
            }
            for callee in calls.callees(function, step) {
                if holds(&[self.method], callee) {
                    trace.events.push(Event::Method(function.place_of(step)));
                } else if holds(self.after, callee) {
                    trace.events.push(Event::Earlier(&callee.name));
                } else if holds(self.before, callee) {
                    trace.events.push(Event::Later(&callee.name));
                } else if holds(&[function], callee) {
                    // A function that calls itself is a loop.
                    trace.events.insert(start, Event::LoopStart);
                    trace.events.push(Event::LoopEnd);
                } else if !holds(&trace.open_calls, callee) {
                    self.follow(calls, callee, trace)?;
                }
            }
        }
        trace.open_calls.pop();
        Some(())
    }
}

/// What can follow one event: all the rest, or the rest of a loop around it and then that loop's start,
/// up to the next read. The second kind makes `while (!won()) { read; move; }` a check after the move.
fn continuations<'e, 'a>(events: &'e [Event<'a>], from: usize) -> Vec<Vec<&'e Event<'a>>> {
    let mut found = vec![events[from..].iter().collect()];
    let mut starts = Vec::new();
    for (index, event) in events.iter().enumerate() {
        if *event == Event::LoopStart {
            starts.push(index);
        } else if *event == Event::LoopEnd
            && let Some(start) = starts.pop().filter(|start| (*start..index).contains(&from))
        {
            let again = events[start..from].iter().take_while(|event| **event != Event::ReadInput);
            found.push(events[from..index].iter().chain(again).collect());
        }
    }
    found
}

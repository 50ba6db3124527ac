//! Decides when standard headers are worth precompiling.
//!
//! A unit is only ever given headers that it includes itself before anything else, so that it sees the
//! same declarations either way. Only names from the table below are
//! precompiled, never anything that a student wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

/// Roughly what each header adds to a compilation, in milliseconds.
const COSTS: [(&str, u32); 24] = [
    ("algorithm", 40),
    ("array", 10),
    ("bits/stdc++.h", 1000),
    ("chrono", 50),
    ("cmath", 50),
    ("deque", 30),
    ("fstream", 30),
    ("functional", 100),
    ("iomanip", 60),
    ("iostream", 150),
    ("limits", 10),
    ("list", 20),
    ("map", 50),
    ("memory", 80),
    ("queue", 60),
    ("random", 180),
    ("regex", 350),
    ("set", 40),
    ("sstream", 20),
    ("stack", 30),
    ("string", 120),
    ("thread", 120),
    ("unordered_map", 60),
    ("vector", 40),
];

/// Precompiling takes about as long as compiling this many times.
const PRICE: u32 = 4;

/// One student's `check` makes fewer builds than this, and would never earn the price back.
const BUILDS_OF_A_CLASS: usize = 4;

/// Each takes tens of megabytes of disk.
const MOST_KEPT: usize = 12;

pub type Headers = BTreeSet<&'static str>;

/// `T` is a set of headers in precompiled form.
pub struct Precompiled<T>(Mutex<State<T>>);

struct State<T> {
    builds: usize,
    /// Each unit's whole set.
    wanted: BTreeSet<Headers>,
    /// The time that each set would have saved so far.
    missed: BTreeMap<Headers, u32>,
    /// `None` while it is being made, or if it could not be.
    made: BTreeMap<Headers, Option<Arc<T>>>,
}

impl<T> Precompiled<T> {
    pub fn new() -> Self {
        Self(Mutex::new(State {
            builds: 0,
            wanted: BTreeSet::new(),
            missed: BTreeMap::new(),
            made: BTreeMap::new(),
        }))
    }

    pub fn count_build(&self) {
        self.0.lock().unwrap().builds += 1;
    }

    /// The most that can be had precompiled of a unit's leading headers. A set is made once going
    /// without it has cost as much as making it.
    pub fn get(&self, leading: &[&str], make: impl FnOnce(&Headers) -> Option<T>) -> Option<Arc<T>> {
        let mut wanted: Headers =
            COSTS.iter().map(|(name, _)| *name).filter(|name| leading.contains(name)).collect();
        if wanted.contains("iostream") {
            // Every library's <iostream> holds <string>.
            wanted.insert("string");
        }
        let due = self.0.lock().unwrap().note_miss(&wanted);
        if let Some(headers) = due {
            let made = make(&headers).map(Arc::new);
            self.0.lock().unwrap().made.insert(headers, made);
        }
        self.0.lock().unwrap().best(&wanted).map(|(_, made)| made.clone())
    }

    /// Makes each set that the units so far have led with, whatever that costs.
    pub fn make_all_wanted(&self, make: impl Fn(&Headers) -> Option<T>) {
        let wanted = std::mem::take(&mut self.0.lock().unwrap().wanted);
        for headers in wanted {
            let is_due = {
                let made = &self.0.lock().unwrap().made;
                made.len() < MOST_KEPT && !made.contains_key(&headers)
            };
            if is_due && !headers.is_empty() {
                let made = make(&headers).map(Arc::new);
                self.0.lock().unwrap().made.insert(headers, made);
            }
        }
    }
}

impl<T> State<T> {
    fn best(&self, wanted: &Headers) -> Option<(u32, &Arc<T>)> {
        let usable = self.made.iter().filter(|(headers, _)| headers.is_subset(wanted));
        usable
            .filter_map(|(headers, made)| Some((cost(headers), made.as_ref()?)))
            .max_by_key(|(cost, _)| *cost)
    }

    /// Returns a set that has become worth making, and that the caller must now make.
    fn note_miss(&mut self, wanted: &Headers) -> Option<Headers> {
        self.wanted.insert(wanted.clone());
        let saved = self.best(wanted).map_or(0, |(cost, _)| cost);
        let common = wanted.iter().copied().filter(|name| ["iostream", "string"].contains(name)).collect();
        let mut due = None;
        for headers in BTreeSet::from([common, wanted.clone()]) {
            let missed = self.missed.entry(headers.clone()).or_default();
            *missed = missed.saturating_add(cost(&headers).saturating_sub(saved));
            if !headers.is_empty() && *missed >= PRICE * cost(&headers) && !self.made.contains_key(&headers) {
                due = due.into_iter().chain([headers]).max_by_key(cost);
            }
        }
        let due = due.filter(|_| self.builds >= BUILDS_OF_A_CLASS && self.made.len() < MOST_KEPT)?;
        self.made.insert(due.clone(), None);
        Some(due)
    }
}

fn cost(headers: &Headers) -> u32 {
    COSTS.iter().filter(|(name, _)| headers.contains(name)).map(|(_, cost)| cost).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(precompiled: &Precompiled<Headers>, leading: &[&str]) -> Option<Vec<&'static str>> {
        let made = precompiled.get(leading, |headers| Some(headers.clone()))?;
        Some(made.iter().copied().collect())
    }

    #[test]
    fn one_submission_pays_for_precompiling_only_in_a_pause() {
        let precompiled = Precompiled::new();
        precompiled.count_build();
        assert!((0..20).all(|_| given(&precompiled, &["iostream"]).is_none()));
        precompiled.make_all_wanted(|headers| Some(headers.clone()));
        assert_eq!(given(&precompiled, &["iostream"]).unwrap(), ["iostream", "string"]);
    }

    #[test]
    fn a_unit_gets_no_header_that_it_does_not_include() {
        let precompiled = Precompiled::new();
        for _ in 0..10 {
            precompiled.count_build();
            given(&precompiled, &["vector", "iostream", "students.h"]);
        }
        assert_eq!(
            given(&precompiled, &["iostream", "map", "vector"]).unwrap(),
            ["iostream", "string", "vector"]
        );
        assert_eq!(given(&precompiled, &["iostream"]).unwrap(), ["iostream", "string"]);
        assert_eq!(given(&precompiled, &["map"]), None);
    }
}

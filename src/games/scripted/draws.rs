//! Inputs from a template. Draws favour where mistakes are: bounds, zero, the solution's own numbers, ties.

use crate::common::dice::SeededDice;
use crate::common::parallel::lock;
use crate::games::Generator;
use crate::reference::Dice;
use minijinja::value::{Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

const MOST_DRAWS: usize = 100_000;
const MOST_LINES: usize = 10_000;
const MOST_DECIMALS: u32 = 9;
/// Up to here a float holds every whole number.
const LARGEST: f64 = 9e15;
/// So many of a case's draws from one range each get all of its boundary values.
const COVERED_PLACES: usize = 4;
const TRIES_FOR_A_NEW_CASE: usize = 10;

/// The whole numbers from `low` to `high`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bounds {
    low: i64,
    high: i64,
    /// They count units of so many decimals. Those of a `pick` are indexes, and have none.
    decimals: Option<u32>,
}

struct Drawer {
    dice: SeededDice,
    /// The numbers in the solution's source.
    constants: Vec<f64>,
    /// The boundary values still to be drawn, by range and by place among a case's draws from it.
    uncovered: BTreeMap<(Bounds, usize), Vec<i64>>,
    cases_left: usize,
    /// Those of the present case.
    drawn: BTreeMap<Bounds, Vec<i64>>,
    draws: usize,
    /// How often, in 100, the present case repeats one of its values.
    ties: usize,
}

/// The lines of each case, or what is wrong with the template.
pub fn cases(generator: &Generator, seed: u64, constants: &[f64]) -> Result<Vec<Vec<String>>, String> {
    let drawer = Arc::new(Mutex::new(Drawer {
        dice: SeededDice::new(seed),
        constants: constants.to_vec(),
        uncovered: BTreeMap::new(),
        cases_left: generator.cases,
        drawn: BTreeMap::new(),
        draws: 0,
        ties: 0,
    }));
    let environment = environment(&drawer);
    let template = environment.template_from_str(&generator.template).map_err(told)?;
    let mut cases: Vec<Vec<String>> = Vec::new();
    for left in (1..=generator.cases).rev() {
        for _ in 0..TRIES_FOR_A_NEW_CASE {
            lock(&drawer).begin_case(left);
            let text = template.render(()).map_err(told)?;
            let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
            let lines: Vec<String> = lines.map(str::to_owned).collect();
            if lines.len() > MOST_LINES {
                return Err(format!("a case has at most {MOST_LINES} lines"));
            }
            if !cases.contains(&lines) {
                cases.push(lines);
                break;
            }
        }
    }
    Ok(cases)
}

fn told(error: Error) -> String {
    let line = error.line().map(|line| format!(", in line {line} of the template")).unwrap_or_default();
    format!("{}{line}", error.detail().map_or_else(|| error.kind().to_string(), str::to_owned))
}

fn refusal(why: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, why.into())
}

fn environment(drawer: &Arc<Mutex<Drawer>>) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let [for_int, for_real, for_pick] = [(); 3].map(|()| Arc::clone(drawer));
    environment.add_function("int", move |low: i64, high: i64| {
        lock(&for_int).draw(Bounds { low, high, decimals: Some(0) })
    });
    environment.add_function("real", move |low: f64, high: f64, decimals: u32| {
        let scale = 10_f64.powi(decimals.min(MOST_DECIMALS) as i32);
        if decimals > MOST_DECIMALS || low.abs().max(high.abs()) * scale > LARGEST {
            return Err(refusal(format!(
                "`real` gives at most {MOST_DECIMALS} decimals, and 15 digits in all"
            )));
        }
        let range = Bounds {
            low: (low * scale).round() as i64,
            high: (high * scale).round() as i64,
            decimals: Some(decimals),
        };
        Ok(format!("{:.*}", decimals as usize, lock(&for_real).draw(range)? as f64 / scale))
    });
    environment.add_function("pick", move |choices: Rest<Value>| {
        let choices: Vec<Value> = match choices.as_slice() {
            [list] if matches!(list.kind(), ValueKind::Seq | ValueKind::Iterable) => {
                list.try_iter()?.collect()
            }
            all => all.to_vec(),
        };
        if choices.is_empty() {
            return Err(refusal("`pick` needs something to pick from"));
        }
        let index =
            lock(&for_pick).draw(Bounds { low: 0, high: choices.len() as i64 - 1, decimals: None })?;
        Ok(choices[index as usize].clone())
    });
    environment
}

impl Drawer {
    fn begin_case(&mut self, cases_left: usize) {
        self.cases_left = cases_left;
        self.drawn.clear();
        self.draws = 0;
        self.ties = [0, 10, 30, 55][self.dice.below(4)];
    }

    fn draw(&mut self, range: Bounds) -> Result<i64, Error> {
        self.draws += 1;
        if range.low > range.high {
            return Err(refusal("the low bound is above the high one"));
        }
        if self.draws > MOST_DRAWS {
            return Err(refusal(format!("a case has at most {MOST_DRAWS} draws")));
        }
        let value = self.uncovered_boundary(range).unwrap_or_else(|| self.free(range));
        let drawn = self.drawn.entry(range).or_default();
        if let Some(uncovered) = self.uncovered.get_mut(&(range, drawn.len())) {
            uncovered.retain(|boundary| *boundary != value);
        }
        drawn.push(value);
        Ok(value)
    }

    /// All are covered by the time that half of the cases are drawn, since not every case comes to this draw.
    fn uncovered_boundary(&mut self, range: Bounds) -> Option<i64> {
        let place = self.drawn.get(&range).map_or(0, Vec::len);
        if place >= COVERED_PLACES {
            return None;
        }
        let boundaries = self.boundaries(range);
        let uncovered = self.uncovered.entry((range, place)).or_insert(boundaries);
        (self.dice.below(self.cases_left) < 2 * uncovered.len())
            .then(|| uncovered[self.dice.below(uncovered.len())])
    }

    fn boundaries(&self, Bounds { low, high, decimals }: Bounds) -> Vec<i64> {
        let Some(decimals) = decimals else { return (low..=high).collect() };
        let scale = 10_f64.powi(decimals as i32);
        let constants = self.constants.iter().map(|constant| (constant * scale).round() as i64);
        let mut boundaries: Vec<i64> = [low, high, 0]
            .into_iter()
            .chain(constants)
            .filter(|value| (low..=high).contains(value))
            .collect();
        boundaries.sort_unstable();
        boundaries.dedup();
        boundaries
    }

    fn free(&mut self, range @ Bounds { low, high, decimals }: Bounds) -> i64 {
        if decimals.is_none() {
            return self.between(low, high);
        }
        if self.dice.below(100) < self.ties
            && let Some(earlier) = self.earlier(range)
        {
            return earlier;
        }
        let boundaries = self.boundaries(range);
        let boundary = boundaries[self.dice.below(boundaries.len())];
        let step = [-1, 1][self.dice.below(2)];
        let value = match self.dice.below(20) {
            0 => boundary,
            1 | 2 => boundary.saturating_add(step),
            3 => self.earlier(range).unwrap_or(boundary).saturating_add(step),
            // Short numbers are few in a wide range.
            4..=7 => self.between(low, high) / 10_i64.pow(self.dice.below(digits(low, high)) as u32),
            _ => self.between(low, high),
        };
        if (low..=high).contains(&value) { value } else { self.between(low, high) }
    }

    /// A number of this case that lies in the range, whichever range it was drawn from.
    fn earlier(&mut self, Bounds { low, high, decimals }: Bounds) -> Option<i64> {
        const LATEST: usize = 50;
        let alike = self.drawn.iter().filter(|(other, _)| other.decimals == decimals);
        let values = alike.flat_map(|(_, values)| values.iter().rev().take(LATEST));
        let values: Vec<i64> = values.copied().filter(|value| (low..=high).contains(value)).collect();
        (!values.is_empty()).then(|| values[self.dice.below(values.len())])
    }

    fn between(&mut self, low: i64, high: i64) -> i64 {
        let count = usize::try_from(high.abs_diff(low).saturating_add(1)).unwrap_or(usize::MAX);
        low.wrapping_add(self.dice.below(count) as i64)
    }
}

fn digits(low: i64, high: i64) -> usize {
    low.unsigned_abs().max(high.unsigned_abs()).max(1).ilog10() as usize + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(template: &str, count: usize, seed: u64) -> Result<Vec<Vec<String>>, String> {
        cases(&Generator { template: template.to_owned(), cases: count }, seed, &[59.0, 2.5, 7000.0])
    }

    #[test]
    fn bounds_zero_and_the_solutions_numbers_are_drawn_in_each_place_under_every_seed() {
        let template =
            "{{ int(-500, 500) }}\n\n{{ int(-500, 500) }}\n{{ real(1, 9, 2) }}\n{{ pick('a', 'b', 3) }}";
        let whole = ["-500", "500", "0", "59"].as_slice();
        for seed in 0..20 {
            let cases = drawn(template, 12, seed).unwrap();
            for (place, wanted) in
                [whole, whole, &["1.00", "9.00", "2.50"], &["a", "b", "3"]].iter().enumerate()
            {
                assert!(
                    wanted.iter().all(|value| cases.iter().any(|case| case[place] == *value)),
                    "{cases:?}"
                );
            }
            assert!(cases.iter().all(|case| case[0].parse::<i32>().unwrap().abs() <= 500));
        }
    }

    #[test]
    fn draws_follow_the_seed_and_lean_towards_ties() {
        let pairs = |seed| drawn("{{ int(1, 100000) }}\n{{ int(1, 100000) }}", 100, seed).unwrap();
        assert_eq!(pairs(1), pairs(1));
        assert_ne!(pairs(1), pairs(2));
        assert!(pairs(1).iter().filter(|case| case[0] == case[1]).count() >= 10);
    }

    #[test]
    fn a_bad_template_is_refused_with_its_line() {
        for (template, why) in [
            ("1\n{{ int(5, 1) }}", "the low bound is above the high one, in line 2"),
            ("{{ pick() }}", "something to pick from"),
            ("{{ integer(1, 2) }}", "integer"),
            ("{% for _ in range(99999) %}{{ int(1, 2) }}{{ int(1, 2) }}{% endfor %}", "at most 100000 draws"),
        ] {
            assert!(drawn(template, 1, 1).unwrap_err().contains(why), "{:?}", drawn(template, 1, 1));
        }
    }
}

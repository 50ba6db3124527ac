//! The criteria that a spec scores.

use super::{Mistake, Scenario, Written, check_id};
use crate::common::text;
use crate::design::Check;
use crate::games::scripted::{DRAWING, WORDING};
use serde::Deserialize;
use toml::Value;

/// The first columns of `grades.csv`, which goes on with a column per criterion.
const COLUMNS: [&str; 4] = ["id", "status", "score", "max"];
const MOST_POINTS: f64 = 1e6;
/// The criterion for memory errors and leaks, unless a spec has one of its own by this name.
pub const MEMORY: &str = "memory";

#[derive(Clone, Debug)]
pub struct Criterion {
    pub id: String,
    pub points: f64,
    /// What earns full marks.
    pub about: String,
    pub extra: bool,
    /// Only a person scores it.
    pub manual: bool,
}

/// `[criteria.ID]`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Details {
    about: Option<String>,
    extra: bool,
    manual: bool,
    /// A key of `[rules]`. Where that is false, the criterion drops out.
    requires: Option<String>,
}

/// The scenarios that have points, then the rest in the order of `[points]`. `judged` holds the ids
/// that the game's judge knows.
pub fn of(written: &Written, scenarios: &[Scenario], judged: &[String]) -> Result<Vec<Criterion>, Mistake> {
    check_ids(written, judged)?;
    let mut worth = Vec::new();
    for (index, scenario) in written.scenario.iter().enumerate() {
        if scenario.points.is_some() {
            worth.push((
                &scenario.id,
                checked(&format!("scenario.{index}.points"), &scenario.id, scenario.points)?,
            ));
        }
    }
    for (id, points) in &written.points {
        let points = points.as_float().or(points.as_integer().map(|whole| whole as f64));
        let points = checked(&format!("points.{id}"), id, points)?;
        match worth.iter_mut().find(|(other, _)| *other == id) {
            Some(entry) => entry.1 = points,
            None => worth.push((id, points)),
        }
    }
    let mut rubric = Vec::new();
    for (id, points) in worth {
        let Details { about, extra, manual, requires } =
            written.criteria.get(id).cloned().unwrap_or_default();
        let is_off = requires.is_some_and(|rule| written.rules.get(&rule) == Some(&Value::Boolean(false)));
        if !is_off && !written.drop.contains(id) {
            let about = about.unwrap_or_else(|| default_about(id, written, scenarios));
            rubric.push(Criterion { id: id.clone(), points, about, extra, manual });
        }
    }
    Ok(rubric)
}

/// The ids under `[points]` that are none of `judged`, and have no design checks and no person to score them.
pub fn unclaimed(written: &Written, judged: &[String]) -> Vec<String> {
    let is_claimed = |id: &&String| {
        judged.contains(id)
            || written.design.contains_key(*id)
            || written.criteria.get(*id).is_some_and(|details| details.manual)
    };
    written.points.keys().filter(|id| !is_claimed(id)).cloned().collect()
}

fn checked(key: &str, id: &str, points: Option<f64>) -> Result<f64, Mistake> {
    if COLUMNS.contains(&id) {
        return Err(Mistake::new(
            key,
            format!("`{id}` is a column of grades.csv; give the criterion another id"),
        ));
    }
    let points = points.filter(|points| (0.0..=MOST_POINTS).contains(points));
    points.ok_or_else(|| {
        Mistake::new(key, format!("points are a number from 0 to {MOST_POINTS}, with no quotes"))
    })
}

fn check_ids(written: &Written, judged: &[String]) -> Result<(), Mistake> {
    let manual = written.criteria.iter().filter(|(_, details)| details.manual).map(|(id, _)| id);
    let added = written.design.keys().map(|id| ("design", id)).chain(manual.map(|id| ("criteria", id)));
    let mut known: Vec<&str> = judged.iter().map(String::as_str).collect();
    for (table, id) in added.clone() {
        let key = format!("{table}.{id}");
        check_id(&key, id)?;
        if known.contains(&id.as_str()) {
            return Err(Mistake::new(
                &key,
                format!("`{id}` is already judged another way; choose another id"),
            ));
        }
        known.push(id);
    }
    let named = written.points.keys().map(|id| ("points", id));
    for (table, id) in named.chain(written.criteria.keys().map(|id| ("criteria", id))) {
        if !known.contains(&id.as_str()) {
            return Err(unknown_criterion(table, id, &known));
        }
    }
    for (table, id) in added {
        if !written.points.contains_key(id) && !written.drop.contains(id) {
            let why = format!("`{id}` has no points; add a line such as `{id} = 5` under [points]");
            return Err(Mistake::new(&format!("{table}.{id}"), why));
        }
    }
    if let Some((id, _)) = written.design.iter().find(|(_, checks)| checks.is_empty()) {
        return Err(Mistake::new(
            &format!("design.{id}"),
            format!("`{id}` has no checks; to remove it, use `drop`"),
        ));
    }
    known.extend(written.scenario.iter().map(|scenario| scenario.id.as_str()));
    if let Some((index, id)) = written.drop.iter().enumerate().find(|(_, id)| !known.contains(&id.as_str())) {
        return Err(Mistake::unknown(&format!("drop.{index}"), "criterion", id, known));
    }
    check_requirements(written)
}

fn unknown_criterion(table: &str, id: &str, known: &[&str]) -> Mistake {
    let mut mistake = Mistake::unknown(&format!("{table}.{id}"), "criterion", id, known.iter().copied());
    if text::nearest(id, known.iter().copied()).is_none() {
        mistake.message +=
            &format!(". A new one needs checks in [[design.{id}]], or `manual = true` in [criteria.{id}]");
    }
    mistake
}

fn check_requirements(written: &Written) -> Result<(), Mistake> {
    let switches = || written.rules.iter().filter(|(_, value)| value.is_bool()).map(|(key, _)| key.as_str());
    for (id, details) in &written.criteria {
        if let Some(rule) = details.requires.as_ref().filter(|rule| !switches().any(|key| key == *rule)) {
            return Err(Mistake::unknown(
                &format!("criteria.{id}.requires"),
                "true-or-false rule",
                rule,
                switches(),
            ));
        }
    }
    Ok(())
}

/// Students read this, so it takes nothing from a hidden scenario.
fn default_about(id: &str, written: &Written, scenarios: &[Scenario]) -> String {
    let found = written.scenario.iter().zip(scenarios).find(|(scenario, _)| scenario.id == id);
    match found {
        _ if written.design.contains_key(id) => {
            written.design[id].iter().map(Check::about).collect::<Vec<_>>().join("; ")
        }
        Some((_, scenario)) if scenario.hidden => "A hidden scenario passes".to_owned(),
        Some((written, scenario)) => written.about.clone().unwrap_or_else(|| described(scenario)),
        None if id == WORDING => "Prompts and other fixed text are worded as in the examples".to_owned(),
        None if written.criteria.get(id).is_some_and(|details| details.manual) => {
            "A person scores this".to_owned()
        }
        None if id == DRAWING && written.compare.is_some() => {
            "Drawings have the glyphs, frames and spacing of the examples".to_owned()
        }
        None if id == MEMORY => "No run has a memory error or a leak".to_owned(),
        None => "The program keeps this rule of the handout".to_owned(),
    }
}

fn described(scenario: &Scenario) -> String {
    let quoted = |words: &[String]| {
        let each: Vec<String> = words.iter().map(|word| format!("\"{}\"", text::safe_line(word))).collect();
        text::clip(&each.join(", "), 60)
    };
    match (scenario.input.as_slice(), scenario.arguments.as_slice()) {
        _ if scenario.generator.is_some() => "The output is right for every generated input".to_owned(),
        ([], []) => "The output is right".to_owned(),
        ([], arguments) => format!("The output is right for the arguments {}", quoted(arguments)),
        (input, _) => format!("The output is right for the input {}", quoted(input)),
    }
}

//! The criteria that a spec scores.

use super::{Mistake, Written};
use serde::Deserialize;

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
    about: String,
    extra: bool,
    manual: bool,
    /// A key of `[rules]`. Where that is false, the criterion drops out.
    requires: Option<String>,
}

/// The rubric in the order of `[points]`. `judged` holds the ids that the game's judge knows.
pub fn of(written: &Written, judged: &[String]) -> Result<Vec<Criterion>, Mistake> {
    let manual = written.criteria.iter().filter(|(_, details)| details.manual).map(|(id, _)| id);
    let known: Vec<&str> =
        judged.iter().chain(written.design.keys()).chain(manual).map(String::as_str).collect();
    if let Some(id) = written.drop.iter().find(|id| !known.contains(&id.as_str())) {
        return Err(Mistake::unknown("drop", "criterion", id, known));
    }
    let mut rubric = Vec::new();
    for (id, points) in &written.points {
        let key = format!("points.{id}");
        if !known.contains(&id.as_str()) {
            return Err(Mistake::unknown(&key, "criterion", id, known));
        }
        let points = points.as_float().or(points.as_integer().map(|whole| whole as f64));
        let Some(points) = points.filter(|points| points.is_finite() && *points >= 0.0) else {
            return Err(Mistake::new(&key, "points must be a number, 0 or more"));
        };
        let Details { about, extra, manual, requires } =
            written.criteria.get(id).cloned().unwrap_or_default();
        let is_off =
            requires.is_some_and(|rule| written.rules.get(&rule) == Some(&toml::Value::Boolean(false)));
        if !is_off && !written.drop.contains(id) {
            rubric.push(Criterion { id: id.clone(), points, about, extra, manual });
        }
    }
    Ok(rubric)
}

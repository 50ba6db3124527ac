//! The instructor's files that take part in grading: those in `provide`, and a judge.

use super::layers::Layers;
use super::scenario::{as_clean_text, file_beside};
use super::{Mistake, Written, check_id, rubric};
use crate::common::files::Files;
use crate::common::text;

/// `[reference] judge`.
#[derive(Clone, Debug)]
pub struct JudgeScript {
    /// Its path from the spec's folder.
    pub name: String,
    pub source: String,
    /// The ids under `[points]` that nothing else judges.
    pub criteria: Vec<String>,
}

pub fn provided(written: &Written, layers: &Layers) -> Result<Files, Mistake> {
    let read = |(index, name): (usize, &String)| {
        let name = name.replace('\\', "/");
        let content =
            file_beside(layers, &name).map_err(|why| Mistake::new(&format!("provide.{index}"), why))?;
        Ok((name, as_clean_text(content)))
    };
    written.provide.iter().enumerate().map(read).collect()
}

/// `judged` holds the ids that are judged another way.
pub fn judge(written: &Written, judged: &[String], layers: &Layers) -> Result<Option<JudgeScript>, Mistake> {
    const KEY: &str = "reference.judge";
    let Some(name) = written.reference.as_ref().and_then(|reference| reference.judge.as_ref()) else {
        return Ok(None);
    };
    let name = name.replace('\\', "/");
    let content = file_beside(layers, &name).map_err(|why| Mistake::new(KEY, why))?;
    let criteria = rubric::unclaimed(written, judged);
    if criteria.is_empty() {
        return Err(Mistake::new(
            KEY,
            "the judge has no criteria; list each under [points], such as `hints = 6`",
        ));
    }
    criteria.iter().try_for_each(|id| check_id(&format!("points.{id}"), id))?;
    Ok(Some(JudgeScript { name, source: text::decode(&content).0, criteria }))
}

//! Keeps a shortcut from costing a point: a loss on a reused process must show on a new one too.

use super::watched::{Alarm, Watched};
use crate::error::Result;
use crate::finding::Witness;
use crate::games::{Game, Judgement, Trial};
use crate::language::Built;
use crate::program::{Program, run_script};

/// The judgement, and whether the wall clock ended any run.
pub fn judge(game: &dyn Game, built: &Built, trial: &Trial) -> Result<(Judgement, bool)> {
    let alarm = Alarm::default();
    let mut judgement = game.judge(&Watched(&*built.program, alarm.clone()), trial)?;
    if let Some(fresh) = &built.fresh
        && !all_replay(&judgement, &**fresh)?
    {
        judgement = game.judge(&Watched(&**fresh, alarm.clone()), trial)?;
    }
    Ok((judgement, alarm.has_rung()))
}

fn all_replay(judgement: &Judgement, fresh: &dyn Program) -> Result<bool> {
    let losses = judgement.findings.iter().flat_map(|finding| &finding.losses);
    let mut replayed: Vec<&Witness> = Vec::new();
    for witness in losses.filter_map(|loss| loss.witness.as_ref()) {
        if replayed.iter().any(|other| other.start == witness.start && other.keys.starts_with(&witness.keys))
        {
            continue;
        }
        let run = run_script(fresh, witness.start.clone(), &witness.keys)?;
        let again = Witness::of(&run, run.lines.len(), |_| String::new());
        let is_same = again.steps.len() == witness.steps.len()
            && again.steps.iter().zip(&witness.steps).all(|(new, old)| new.actual == old.actual);
        if !is_same {
            return Ok(false);
        }
        replayed.push(witness);
    }
    Ok(true)
}

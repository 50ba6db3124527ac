//! Keeps a shortcut from costing a point: a loss on a reused process, or after a turn whose end was guessed,
//! must show on a new process too.

use crate::common::error::Result;
use crate::engine::budget::Budget;
use crate::engine::witness;
use crate::games::Judgement;
use crate::language::Built;
use crate::model::finding::{Finding, Loss, Outcome, Witness};
use crate::model::program::{FailureKind, Play, Program, Start};
use std::time::Duration;

/// A judge has seen the hang last the whole limit, so a new process need only be seen to stick too.
const WAIT_FOR_A_HANG: Duration = Duration::from_millis(400);

pub fn judge(built: &Built, judge: impl Fn(&dyn Program) -> Result<Judgement>) -> Result<Judgement> {
    let judgement = judge(&*built.program)?;
    match &built.fresh {
        Some(fresh) if !all_replay(&judgement, &**fresh)? => judge(&**fresh),
        _ => Ok(judgement),
    }
}

/// For a program whose turns were guessed from silence. One that is cut short puts all later ones out of step,
/// so if any loss does not show again, none can be trusted.
pub fn doubt_unless_repeated(built: &Built, judgement: &mut Judgement) -> Result<()> {
    if all_replay(judgement, built.fresh_program())? {
        return Ok(());
    }
    let has_lost = |finding: &&mut Finding| finding.outcome != Outcome::Review && !finding.losses.is_empty();
    for finding in judgement.findings.iter_mut().filter(has_lost) {
        let why = "The grader had to guess where each turn ends, and the same keys gave two results. \
            On Linux it needs no guess.";
        let hidden = finding.losses.iter().all(|loss| loss.hidden);
        *finding = Finding::review(&finding.criterion, Loss { hidden, ..Loss::new(why) });
    }
    Ok(())
}

/// The losses that their witnesses do not show on a new process, each with why.
pub fn unsound(built: &Built, judgement: &Judgement) -> Result<Vec<(String, Loss)>> {
    let program = Budget::new(built.fresh_program());
    let (mut checked, mut unsound) = (Vec::new(), Vec::new());
    for finding in judgement.findings.iter().filter(|finding| finding.outcome != Outcome::Review) {
        for loss in &finding.losses {
            if checked.contains(&loss) {
                continue;
            }
            checked.push(loss);
            let why = witness::check(&program, loss)?;
            unsound.extend(why.map(|why| (format!("{}: {why}", finding.criterion), loss.clone())));
        }
    }
    Ok(unsound)
}

fn all_replay(judgement: &Judgement, fresh: &dyn Program) -> Result<bool> {
    let mut replayed: Vec<&Witness> = Vec::new();
    let mut has_hung = false;
    for witness in judgement.findings.iter().flat_map(Finding::witnesses) {
        let hangs = witness.failure.is_some_and(FailureKind::is_hang);
        let covers = |other: &&Witness| other.start == witness.start && other.keys.starts_with(&witness.keys);
        // One hang on a new process clears the reused one of causing the others.
        if replayed.iter().any(covers) || (hangs && has_hung) {
            continue;
        }
        if !replays(witness, fresh, hangs)? {
            return Ok(false);
        }
        has_hung |= hangs;
        replayed.push(witness);
    }
    Ok(true)
}

fn replays(witness: &Witness, fresh: &dyn Program, hangs: bool) -> Result<bool> {
    let start = Start { cut_short_after: hangs.then_some(WAIT_FOR_A_HANG), ..witness.start.clone() };
    let mut play = Play::start(fresh, start)?;
    for key in &witness.keys {
        play.send(key)?;
    }
    if witness.ends_input {
        play.close_input()?;
    }
    Ok(witness.fits(&play.finish()?))
}

//! The verdicts on single runs, as findings on criteria.

use super::case::{Case, Script};
use super::fault::{RunVerdict, is_the_graders_fault};
use super::schedule::Slips;
use super::witness::quoted;
use crate::model::finding::{Finding, Loss, Notice, Outcome, Witness};

type Verdicts<'a> = [&'a (Script<'a>, RunVerdict)];

/// A scenario is earned whole or not at all. Its witness is the run that goes wrong after the fewest lines.
pub fn of_scenario(case: &Case, verdicts: &Verdicts, takes_seed: bool) -> Finding {
    let scenario = &case.scenario;
    let id = &scenario.id;
    let own: Vec<&RunVerdict> =
        verdicts.iter().filter(|(script, _)| script.scenario.id == *id).map(|(_, verdict)| verdict).collect();
    let told = |loss: &Loss| Loss { hidden: scenario.hidden, ..loss.clone() };
    let losses = own.iter().filter_map(|verdict| Some(&verdict.mistake()?.loss));
    let Some(loss) = losses.min_by_key(|loss| (is_the_graders_fault(loss), keys(loss))) else {
        let doubts = own
            .iter()
            .filter_map(|verdict| if let RunVerdict::Unclear(doubt) = verdict { Some(doubt) } else { None });
        return match doubts.min_by_key(|doubt| keys(doubt)) {
            Some(doubt) => Finding::review(id, told(doubt)),
            None if own.len() == case.expected.len() => Finding::pass(id),
            None => Finding::review(
                id,
                Loss::new(
                    "The program hangs so often, or is so slow, that the grader stopped before it had tried this.",
                ),
            ),
        };
    };
    let has_failed = loss.witness.as_ref().is_some_and(|witness| witness.failure.is_some());
    if is_the_graders_fault(loss) {
        Finding::review(id, told(loss))
    } else if loss.witness.as_ref().is_some_and(never_started) {
        Finding::blocked(id, told(loss))
    } else if scenario.seed.is_some() && !takes_seed && !has_failed {
        let why = "This scenario needs a fixed seed, which this machine cannot give the program.";
        Finding::review(id, told(loss).hinted(Some(why)))
    } else {
        let hints: Vec<&str> = loss.hint.iter().chain(&scenario.hint).map(String::as_str).collect();
        Finding::fail(id, told(loss).hinted((!hints.is_empty()).then(|| hints.join(" "))))
    }
}

fn keys(loss: &Loss) -> usize {
    loss.witness.as_ref().map_or(0, |witness| witness.keys.len())
}

fn never_started(witness: &Witness) -> bool {
    witness.failure.is_some() && witness.keys.is_empty() && !witness.ends_input && witness.start.is_bare()
}

/// `scenarios` are their findings, one of which says why there was nothing to judge the style by.
pub fn of_style(id: &str, styles: &[&Slips], scenarios: &[Finding]) -> Finding {
    let slips: Vec<Loss> = styles.iter().flat_map(|style| style.slips.clone()).collect();
    if !slips.is_empty() {
        return Finding::share(id, 0.0, slips);
    }
    let missed = scenarios.iter().filter_map(|finding| Some((finding.outcome, finding.losses.first()?)));
    match missed.min_by_key(|(outcome, loss)| (*outcome != Outcome::Review, loss.hidden)) {
        _ if styles.iter().any(|style| style.is_seen) => Finding::pass(id),
        Some((Outcome::Review, doubt)) => Finding::review(id, doubt.clone()),
        Some((_, fault)) => Finding::blocked(id, fault.clone()),
        None => Finding::pass(id),
    }
}

/// The first wrong answer in each scenario, worded so that all who give it have the same sentence.
pub fn other_answers(verdicts: &Verdicts) -> Vec<Notice> {
    const MOST_LINES_QUOTED: usize = 12;
    let sentence = |(script, verdict): &&(Script, RunVerdict)| {
        let mistake = verdict.mistake()?;
        let witness = mistake.loss.witness.as_ref()?;
        let marks = witness.marks.as_ref()?;
        let due = witness.steps.last()?.expected.lines().nth(*marks.expected.first()?)?;
        let input = match witness.keys.as_slice() {
            keys if keys.is_empty() || keys.len() > MOST_LINES_QUOTED => String::new(),
            keys => format!(", after the input {}", quoted(&keys.join(" ⏎ "))),
        };
        let (id, answer) = (&script.scenario.id, mistake.answer.as_ref()?);
        Some(format!(
            "In {id}{input}, they answer {answer} where the solution prints {}. Check the solution and the handout.",
            quoted(due.trim())
        ))
    };
    let scenarios = verdicts.chunk_by(|one, next| one.0.scenario.id == next.0.scenario.id);
    let sentences = scenarios.filter_map(|runs| runs.iter().find_map(sentence));
    sentences.map(|sentence| Notice::OtherAnswer(crate::common::text::safe_line(&sentence))).collect()
}

//! `mazegrade verify --strength`: which small mistakes in the solution no scenario would catch.

use crate::cli::print;
use crate::common::error::{Result, bad_input};
use crate::common::{parallel, text};
use crate::fixtures::mutants::{self, Mutant};
use crate::grader::{Assessment, Grader, Standing};
use crate::model::finding::Outcome;
use crate::process::Launcher;
use crate::spec::Spec;
use crate::submission::Submission;

/// Each is built and graded. Of a longer solution's, so many are taken at even steps.
const MOST_MUTANTS: usize = 100;

pub fn check_possible(spec: &Spec) -> Result<()> {
    let why = || bad_input(format!("--strength plants mistakes in a solution, and {} has none", spec.name));
    spec.solution.as_ref().map(drop).ok_or_else(why)
}

pub fn report(spec: &Spec, launcher: &Launcher, jobs: usize) -> Result<()> {
    let solution = spec.read_solution()?.files;
    let mut all = mutants::of(&solution);
    all.retain(|mutant| spec.provide.keys().all(|provided| !mutant.place.file.ends_with(provided.as_str())));
    let chosen: Vec<&Mutant> = (0..all.len().min(MOST_MUTANTS))
        .map(|step| &all[step * all.len() / all.len().min(MOST_MUTANTS)])
        .collect();
    print(&format!(
        "Planting {} in the solution, one at a time.\n",
        text::count(chosen.len(), "small mistake")
    ))?;
    let grader = Grader::for_solution(spec, launcher.clone());
    let assessments = parallel::map(&chosen, jobs, |mutant| {
        grader.assess(&Submission::from_files(mutant.planted_in(&solution)))
    });
    let built: Vec<(&Mutant, Assessment)> = chosen
        .into_iter()
        .zip(assessments)
        .filter(|(_, assessment)| assessment.standing == Standing::Judged)
        .collect();
    let missed: Vec<&Mutant> = built
        .iter()
        .filter(|(_, assessment)| !is_caught(spec, assessment))
        .map(|(mutant, _)| *mutant)
        .collect();
    let mut told =
        format!("The scenarios catch {} of the {} that build.\n", built.len() - missed.len(), built.len());
    if !missed.is_empty() {
        told += "These get full marks. Add a scenario for each one that changes what the program does:\n";
    }
    for Mutant { place, line, old, new, .. } in missed {
        told += &format!("  {place}: `{new}` for `{old}`\n      {}\n", text::clip(line, 100));
    }
    print(&text::safe(&told))
}

fn is_caught(spec: &Spec, assessment: &Assessment) -> bool {
    let has_points =
        |id: &str| spec.rubric.iter().any(|criterion| criterion.id == id && criterion.points > 0.0);
    let mut played =
        assessment.findings.iter().filter(|finding| !spec.design.contains_key(&finding.criterion));
    played.any(|finding| finding.outcome != Outcome::Earned(1.0) && has_points(&finding.criterion))
}

//! `mazegrade verify`.

mod strength;

use super::{Exit, print};
use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::common::{parallel, text, toml_file};
use crate::fixtures::{self, Expectation, Fixture, Mismatch, reference, transcripts};
use crate::grader::{Assessment, Grader, Standing};
use crate::process::Launcher;
use crate::report::terminal::Extent;
use crate::report::terminal::page::Page;
use crate::report::terminal::styles::{BAD, GOOD, paint};
use crate::score::rubric;
use crate::spec::{Criterion, Spec, built_in_names};
use crate::submission::Submission;

const TRANSCRIPTS: &str = "transcripts";
const REFERENCE: &str = "reference";
const COVERAGE: &str = "coverage";

/// Prove a spec: its reference matches its transcripts and gets full marks, and each fixture loses what it should
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazegrade verify
  mazegrade verify my-spec
  mazegrade verify my-spec --strength
  mazegrade verify room-maze --only reference --seeds 200")]
pub struct Arguments {
    /// Built-in assignments, or spec.toml files or their folders [default: every built-in one]
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,
    /// Only this fixture, or `reference` or `transcripts`; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Also plant small mistakes in the solution, and show those that no scenario catches
    #[arg(long)]
    strength: bool,
    /// Use this seed in place of the spec's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Grade under this many seeds in a row, and tell on how many each fixture held
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seeds: u32,
    /// How many to grade at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
}

/// One thing to prove.
enum Claim {
    Transcripts,
    Reference,
    Fixture(Fixture),
    /// The criteria that no fixture loses.
    Coverage(Vec<String>),
}

struct Proof {
    summary: String,
    mismatches: Vec<Mismatch>,
    has_grader_error: bool,
}

struct Prover<'a> {
    spec: &'a Spec,
    launcher: &'a Launcher,
    grader: Grader<'a>,
    seeds: Vec<u64>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let mut names: Vec<&str> = arguments.specs.iter().map(String::as_str).collect();
    if names.is_empty() {
        names = built_in_names();
    }
    let load = |name| Spec::load_draft(name).and_then(|spec| Ok((claims(&spec)?, spec)));
    let mut specs: Vec<(Vec<Claim>, Spec)> = names.into_iter().map(load).collect::<Result<_>>()?;
    let known = || specs.iter().flat_map(|(claims, _)| claims).map(Claim::name);
    if let Some(name) = arguments.only.iter().find(|name| !known().any(|known| known == *name)) {
        return Err(bad_input(toml_file::unknown("fixture", name, known())));
    }
    if arguments.strength {
        specs.iter().try_for_each(|(_, spec)| strength::check_possible(spec))?;
    }
    let launcher = Launcher::new(true)?;
    let jobs = arguments.jobs.map_or_else(parallel::cores, usize::from);
    let mut exits = Vec::new();
    for (claims, spec) in &mut specs {
        claims.retain(|claim| {
            arguments.only.is_empty() || arguments.only.iter().any(|name| name == claim.name())
        });
        if claims.is_empty() {
            continue;
        }
        print(&format!("{}\n", text::safe_line(&spec.name)))?;
        for warning in spec.scripted.iter().flat_map(|scripted| scripted.warnings()) {
            eprintln!("warning: {}", text::safe(&warning));
        }
        let first = arguments.seed.unwrap_or(spec.seed);
        let seeds = (0..arguments.seeds).map(|step| first.wrapping_add(step.into())).collect();
        let prover = Prover {
            spec,
            launcher: &launcher,
            grader: Grader::new(spec, launcher.clone()).checking_witnesses(),
            seeds,
        };
        let width = claims.iter().map(|claim| claim.name().len()).max().unwrap_or_default();
        let ended = parallel::map(claims, jobs, |claim| tell(claim.name(), width, &prover.prove(claim)?));
        exits.extend(ended.into_iter().collect::<Result<Vec<Exit>>>()?);
    }
    let held = exits.iter().filter(|exit| **exit == Exit::Done).count();
    print(&format!("Checks that held: {held} of {}.\n", exits.len()))?;
    // Against a solution that fails its own checks, every mistake would seem to be caught.
    for (_, spec) in specs.iter().filter(|_| arguments.strength && held == exits.len()) {
        strength::report(spec, &launcher, jobs)?;
    }
    Ok(exits.into_iter().max().unwrap_or(Exit::Done))
}

fn claims(spec: &Spec) -> Result<Vec<Claim>> {
    let fixtures = fixtures::load(spec)?;
    let mut claims = Vec::new();
    // An edition of a built-in game needs no transcripts, and is held to those that it has.
    if spec.folder().is_none() || spec.is_scripted() || !transcripts::stored(spec)?.is_empty() {
        claims.push(Claim::Transcripts);
    }
    if spec.check_recorded().is_err() {
        return Ok(claims);
    }
    if let Some(flaw) = spec.flaw() {
        return Err(bad_input(flaw));
    }
    claims.push(Claim::Reference);
    if spec.folder().is_none() {
        claims.push(Claim::Coverage(unproven(spec, &fixtures)?));
    }
    claims.extend(fixtures.into_iter().map(Claim::Fixture));
    Ok(claims)
}

/// The criteria of a built-in spec that no fixture loses. Those that it inherits are for its parent to prove.
fn unproven(spec: &Spec, fixtures: &[Fixture]) -> Result<Vec<String>> {
    let parent = spec.document().table.get("extends").and_then(toml::Value::as_str);
    let inherited = parent.map(Spec::load).transpose()?.map_or_else(Vec::new, |parent| parent.rubric);
    let is_proven = |criterion: &Criterion| {
        inherited.iter().any(|other| other.id == criterion.id)
            || fixtures.iter().any(|fixture| fixture.expectation.loses(criterion))
    };
    let unproven = spec.rubric.iter().filter(|criterion| !criterion.manual && !is_proven(criterion));
    Ok(unproven.map(|criterion| criterion.id.clone()).collect())
}

impl Claim {
    fn name(&self) -> &str {
        match self {
            Self::Transcripts => TRANSCRIPTS,
            Self::Reference => REFERENCE,
            Self::Coverage(_) => COVERAGE,
            Self::Fixture(fixture) => &fixture.name,
        }
    }
}

impl Prover<'_> {
    fn prove(&self, claim: &Claim) -> Result<Proof> {
        let plain = |summary: String, mismatches| Proof { summary, mismatches, has_grader_error: false };
        Ok(match claim {
            Claim::Transcripts => {
                plain(text::count(self.spec.scenarios.len(), "scenario"), transcripts::mismatches(self.spec)?)
            }
            Claim::Coverage(unproven) => {
                let mismatches = unproven.iter().map(|id| Mismatch::new(format!("no fixture loses {id}")));
                plain("each criterion is lost by a fixture".to_owned(), mismatches.collect())
            }
            Claim::Reference => {
                let (assessments, rubric) = reference::assess(self.spec, self.launcher, &self.seeds)?;
                let mut proof = self.hold(&Expectation::default(), &rubric, &assessments);
                if !proof.mismatches.is_empty() && !proof.has_grader_error {
                    proof.mismatches.insert(
                        0,
                        Mismatch::new(
                            "The reference does not get full marks, so students may not be able to.",
                        ),
                    );
                }
                if self.spec.max() == 0.0 {
                    proof.mismatches.push(Mismatch::new("Nothing in this spec has points."));
                }
                proof
            }
            Claim::Fixture(Fixture { files, expectation, .. }) => {
                let assessments =
                    self.grader.assess_seeds(&Submission::from_files(files.clone()), &self.seeds);
                let rubric: Vec<Criterion> =
                    self.spec.rubric.iter().filter(|criterion| !criterion.manual).cloned().collect();
                self.hold(expectation, &rubric, &assessments)
            }
        })
    }

    /// Holds the assessment under each seed against the expectation, and keeps the first that differs.
    fn hold(&self, expectation: &Expectation, rubric: &[Criterion], assessments: &[Assessment]) -> Proof {
        let elsewhere = expectation.without_keys();
        let (mut first, mut failed_seeds) = (None, Vec::new());
        for (seed, assessment) in self.seeds.iter().zip(assessments) {
            let expectation = if *seed == self.spec.seed { expectation } else { &elsewhere };
            let mut mismatches = expectation.mismatches(&rubric::score(rubric, "", assessment));
            let unsound = assessment.unsound.iter().cloned();
            mismatches.extend(unsound.map(|(what, loss)| Mismatch { what, losses: vec![loss] }));
            if !mismatches.is_empty() {
                failed_seeds.push(seed.to_string());
                first.get_or_insert(mismatches);
            }
        }
        let mut summary = expectation.summary(rubric);
        if let seeds @ 2.. = self.seeds.len() {
            summary += &format!(": held on {} of {seeds} seeds", seeds - failed_seeds.len());
            if !failed_seeds.is_empty() {
                summary += &format!(", not on {}", text::clip(&failed_seeds.join(" "), 60));
            }
        }
        let has_grader_error =
            assessments.iter().any(|assessment| matches!(assessment.standing, Standing::GraderError(_)));
        Proof { summary, mismatches: first.unwrap_or_default(), has_grader_error }
    }
}

fn tell(name: &str, width: usize, proof: &Proof) -> Result<Exit> {
    let (exit, word, style) = match proof {
        Proof { has_grader_error: true, .. } => (Exit::GraderError, "ERROR", BAD),
        Proof { mismatches, .. } if mismatches.is_empty() => (Exit::Done, "ok   ", GOOD),
        _ => (Exit::Lost, "FAIL ", BAD),
    };
    let expected = if exit == Exit::Done { "" } else { "expected: " };
    let heading = format!(
        "  {} {name:width$}  {expected}{}\n",
        paint(style, word),
        proof.summary,
        name = text::safe_line(name)
    );
    let mut page = Page::default();
    let mut told = Vec::new();
    for Mismatch { what, losses } in &proof.mismatches {
        text::safe(what).lines().for_each(|line| page.line(line));
        for loss in losses {
            if told.contains(&loss) {
                continue;
            }
            told.push(loss);
            page.explain(loss, &Files::new());
            if let Some(witness) = &loss.witness {
                page.recipe(witness);
                if let Some(last) = witness.steps.len().checked_sub(1) {
                    page.turn(witness, last, Extent::Whole);
                }
            }
        }
    }
    print(&(heading + &indented(&page.finish(), 8)))?;
    Ok(exit)
}

pub fn indented(text: &str, depth: usize) -> String {
    text.lines().map(|line| format!("{:depth$}{line}\n", "")).collect()
}

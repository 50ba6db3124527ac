//! Hints that need both the source and the play. Those that play alone shows come from the judges.
//!
//! Each needs a pitfall in the source, and all but the unflushed prompt need its symptom in a run.

use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::text;
use crate::language::Advice;
use crate::model::finding::{Finding, Loss, UNSEEDED_HINT, Witness};
use crate::model::program::{Place, Program, run_script};
use crate::outline::{Outline, Pitfall};
use crate::submission::kinds;

/// A line that no program takes for a command.
const NONSENSE: &str = "~";
/// Each try is a run of the program.
const MOST_WITNESSES_TRIED: usize = 12;

pub struct Evidence<'a> {
    pub outline: &'a Outline,
    pub sources: &'a Files,
    pub program: &'a dyn Program,
}

impl Evidence<'_> {
    /// Gives hints to the losses that they explain, and notes one that costs no points.
    pub fn add_hints(&self, findings: &mut [Finding], notes: &mut Vec<String>) -> Result<()> {
        let mut tried: Vec<(Witness, Option<String>)> = Vec::new();
        for Finding { losses, .. } in findings {
            for loss in losses {
                let mut hint = self.seed_hint(loss);
                if let Some(witness) = loss.witness.as_ref().filter(|_| hint.is_none()) {
                    if let Some((_, known)) = tried.iter().find(|(other, _)| other == witness) {
                        hint.clone_from(known);
                    } else if tried.len() < MOST_WITNESSES_TRIED {
                        hint = self.dead_key_hint(witness)?;
                        tried.push((witness.clone(), hint.clone()));
                    }
                }
                loss.hint = hint.as_deref().map(text::safe_line).or(loss.hint.take());
            }
        }
        notes.extend(self.advised(Pitfall::UnflushedPrompt).next().map(
            |(place, Advice { cause, remedy })| format!("Hint: the prompt at {place} {cause}. {remedy}"),
        ));
        Ok(())
    }

    fn places(&self, wanted: Pitfall) -> impl Iterator<Item = &Place> {
        self.outline.pitfalls.iter().filter(move |(pitfall, _)| *pitfall == wanted).map(|(_, place)| place)
    }

    /// The places of a pitfall, each with the words that its file's language has for it.
    fn advised(&self, wanted: Pitfall) -> impl Iterator<Item = (&Place, Advice)> {
        self.places(wanted)
            .filter_map(move |place| Some((place, kinds::language_of(&place.file)?.advice(wanted)?)))
    }

    /// For a loss that a judge has put down to games that never change.
    fn seed_hint(&self, loss: &Loss) -> Option<String> {
        if loss.hint.as_deref() != Some(UNSEEDED_HINT) {
            return None;
        }
        let constant = self.places(Pitfall::ConstantSeed).next().map(|place| {
            format!("The seed at {place} is a fixed number, so every game is the same. Seed from the clock instead.")
        });
        constant.or(self.advised(Pitfall::NoSeed).next().map(|(place, Advice { cause, remedy })| {
            format!("The random generator at {place} {cause}, so every game is the same. {remedy}")
        }))
    }

    /// For a key that the program treats just as it treats nonsense.
    fn dead_key_hint(&self, witness: &Witness) -> Result<Option<String>> {
        let Some((key, earlier)) = witness.keys.split_last() else { return Ok(None) };
        let Some((place, Advice { cause, remedy })) = self.faulty_comparison(&key.to_lowercase()) else {
            return Ok(None);
        };
        let hint = format!("The program treats {{key}} like an unknown key, and {place} {cause}. {remedy}")
            .replace("{key}", &format!("\"{}\"", key.to_lowercase()));
        let run =
            run_script(self.program, witness.start.clone(), &[earlier, &[NONSENSE.to_owned()]].concat())?;
        let answer = Witness::of(&run, run.lines.len(), |_| String::new());
        // The program may echo what it was given.
        let printed = |witness: &Witness| witness.steps.last().map(|step| step.actual.replace(NONSENSE, key));
        Ok((printed(&answer) == printed(witness)).then_some(hint))
    }

    /// A pitfall that would keep the program from recognising a key.
    fn faulty_comparison(&self, key: &str) -> Option<(&Place, Advice)> {
        let line = |place: &Place| place.line_in(self.sources).unwrap_or_default();
        let comparisons = || self.advised(Pitfall::StringIdentity);
        let is_named = self.sources.values().any(|source| names(&String::from_utf8_lossy(source), key));
        comparisons()
            .find(|(place, _)| names(&line(place).to_lowercase(), key))
            .or_else(|| comparisons().find(|(place, _)| !line(place).contains(['"', '\''])))
            .or_else(|| self.advised(Pitfall::UntrimmedLine).next().filter(|_| is_named))
    }
}

/// Whether the source holds the key as a literal.
fn names(source: &str, key: &str) -> bool {
    ['"', '\''].iter().any(|quote| source.contains(&format!("{quote}{key}{quote}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{LANGUAGES, Project};
    use crate::spec::Spec;

    /// The hint that a loss ends up with, given the judge's own and the body of a C++ `main`.
    fn hint_for(judged: Option<&str>, body: &str) -> Option<String> {
        let sources =
            Files::from([("game.cpp".to_owned(), format!("int main() {{\n{body}\n}}").into_bytes())]);
        let cpp = LANGUAGES.iter().find(|language| language.id() == "cpp").unwrap();
        let outline = cpp.outline(&Project { sources: sources.clone(), ..Project::default() });
        let spec = Spec::load("room-maze").unwrap();
        let evidence = Evidence { outline: &outline, sources: &sources, program: &*spec.game.reference() };
        let mut findings =
            [Finding::fail("random-walls", Loss::new("The walls never change.").hinted(judged))];
        evidence.add_hints(&mut findings, &mut Vec::new()).unwrap();
        findings[0].losses[0].hint.clone()
    }

    #[test]
    fn a_missing_seed_is_traced_to_its_line_only_where_play_shows_it() {
        let judged = Some(UNSEEDED_HINT);
        assert!(hint_for(judged, "pick(rand());").unwrap().contains("game.cpp:2 is never seeded"));
        assert!(hint_for(judged, "std::mt19937 dice;").unwrap().contains("game.cpp:2 is never seeded"));
        assert!(hint_for(judged, "srand(42); pick(rand());").unwrap().contains("fixed number"));
        assert_eq!(hint_for(judged, "srand(time(0)); pick(rand());").as_deref(), judged);
        assert_eq!(hint_for(None, "pick(rand());"), None);
    }
}

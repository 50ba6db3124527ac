//! Compiles one unit, mending it for as long as that brings the compiler further.

use super::Lang;
use super::compiler::Compiler;
use super::diagnostics::{self, errors_in};
use super::mends::{self, Mend, Mender};
use crate::common::error::{Context, Result};
use crate::language::native::{Refusal, SOURCES};
use crate::process::Scratch;

const MOST_ROUNDS: usize = 8;
const PRELUDE: &str = "mazegrade-prelude.h";

pub struct Unit<'a> {
    pub compiler: &'a Compiler,
    pub folder: &'a Scratch,
    pub path: &'a str,
    /// The file that it is compiled to.
    pub object: &'a str,
    /// For every unit of the program.
    pub flags: &'a [String],
    /// The system headers that it includes before anything else.
    pub leading: Vec<&'a str>,
    pub mender: Mender<'a>,
}

impl Unit<'_> {
    /// Returns the notes on it.
    pub fn compile(&self, mut mends: Vec<Mend>) -> Result<Result<Vec<String>, Refusal>> {
        let mut outcome = self.run(&mends)?;
        for _ in (0..MOST_ROUNDS).take_while(|_| self.compiler.settings.mend_code) {
            let Some(better) = self.improve(&mends, &outcome)? else { break };
            (mends, outcome) = better;
        }
        Ok(outcome.map(|output| {
            mends
                .iter()
                .filter_map(|mend| mend.note(self.path))
                .chain(diagnostics::warnings(&output))
                .collect()
        }))
    }

    fn improve(&self, mends: &[Mend], outcome: &Outcome) -> Result<Option<(Vec<Mend>, Outcome)>> {
        let tries = match outcome {
            Ok(output) if self.mender.lang == Lang::C => vec![self.mender.against_warnings(output)],
            Err(Refusal::Errors(output)) => self.mender.against(&errors_in(output)),
            _ => return Ok(None),
        };
        for mut more in tries {
            more.retain(|mend| !mends.iter().any(|made| is_same_kind(made, mend)));
            if more.is_empty() {
                continue;
            }
            let all = [mends, &more].concat();
            let later = self.run(&all)?;
            if is_further(&later, outcome) {
                return Ok(Some((all, later)));
            }
            if outcome.is_ok() {
                // The failure has taken the object file with it.
                self.run(mends)?.ok();
            }
        }
        match outcome {
            Err(Refusal::Errors(output)) => self.try_the_rest(mends, outcome, output),
            _ => Ok(None),
        }
    }

    /// The mends that take several runs of the compiler to find.
    fn try_the_rest(
        &self,
        mends: &[Mend],
        outcome: &Outcome,
        output: &str,
    ) -> Result<Option<(Vec<Mend>, Outcome)>> {
        let errors = errors_in(output);
        let Some(first) = errors.first() else { return Ok(None) };
        let with = |mend: Mend| {
            let all = [mends, &[mend]].concat();
            self.run(&all).map(|later| (all, later))
        };
        if let Some(name) = self.mender.rare_name(first)
            && let Some(header) = self.compiler.header_of(name)?
        {
            let tried = with(Mend::Header { header: header.to_owned(), name: name.to_owned() })?;
            return Ok(is_further(&tried.1, outcome).then_some(tried));
        }
        for mend in self.mender.last_resorts(first) {
            if !mends.iter().any(|made| is_same_kind(made, &mend)) {
                let tried = with(mend)?;
                // The errors of an old standard would only mislead.
                if tried.1.is_ok() {
                    return Ok(Some(tried));
                }
            }
        }
        Ok(None)
    }

    fn run(&self, mends: &[Mend]) -> Result<Outcome> {
        let mut arguments: Vec<&str> = self.flags.iter().map(String::as_str).collect();
        arguments.extend(mends.iter().filter_map(Mend::flag));
        let prelude = self.mender.prelude(mends);
        if !prelude.is_empty() {
            std::fs::write(self.folder.path().join(PRELUDE), prelude).context("cannot write a header")?;
            arguments.extend(["-include", PRELUDE]);
        }
        // Headers are precompiled for the usual flags alone.
        let is_usual = self.flags.is_empty() && !mends.iter().any(Mend::changes_headers);
        let leading = if is_usual { &self.leading[..] } else { &[] };
        let path = format!("{SOURCES}{}", self.path);
        let lang = self.mender.lang;
        arguments.extend(["-c", "-x", if lang == Lang::C { "c" } else { "c++" }, &path, "-o", self.object]);
        let outcome = self.compiler.compile(lang, self.folder, leading, &arguments)?;
        let output = outcome.as_ref().map_or_else(Refusal::text, String::as_str);
        let is_permissive = mends.iter().any(|mend| mend.flag() == Some("-fpermissive"));
        Ok(mends::with_real_errors(output)
            .filter(|_| is_permissive)
            .map_or(outcome, |all| Err(Refusal::Errors(all))))
    }
}

/// What the compiler printed.
type Outcome = Result<String, Refusal>;

/// A header is added once, and one standard is chosen.
fn is_same_kind(one: &Mend, other: &Mend) -> bool {
    let is_standard = |mend: &Mend| mend.flag().is_some_and(|flag| flag.starts_with("-std="));
    match (one, other) {
        (Mend::Header { header, .. }, Mend::Header { header: other, .. }) => header == other,
        _ => one == other || is_standard(one) && is_standard(other),
    }
}

/// Whether the first error has gone, and no earlier one has come in its place.
fn is_further(later: &Outcome, earlier: &Outcome) -> bool {
    let (Err(Refusal::Errors(later)), Err(Refusal::Errors(earlier))) = (later, earlier) else {
        return later.is_ok();
    };
    let (later, earlier) = (errors_in(later), errors_in(earlier));
    let (Some(new), Some(old)) = (later.first(), earlier.first()) else { return false };
    later.iter().all(|error| error.heading != old.heading) && !new.is_before(old)
}

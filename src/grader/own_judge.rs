//! Builds the instructor's judge as if it were a Python submission, so that it runs isolated in the same way.

use crate::common::error::{Context, Result, bail};
use crate::games::own_judge::{self, OwnJudge};
use crate::language::{Build, LANGUAGES, Project, Toolchains};
use crate::model::program::Program;
use crate::spec::JudgeScript;

pub struct BuiltJudge<'a> {
    script: &'a JudgeScript,
    program: Box<dyn Program>,
}

impl<'a> BuiltJudge<'a> {
    pub fn new(script: &'a JudgeScript, toolchains: &Toolchains) -> Result<Self> {
        let python =
            LANGUAGES.iter().find(|language| language.id() == own_judge::LANGUAGE).context("no Python")?;
        let project = Project {
            entry: Some(own_judge::ENTRY.to_owned()),
            sources: own_judge::sources(&script.source),
            ..Project::default()
        };
        let build = toolchains.get(*python).and_then(|toolchain| toolchain.build(&project));
        match build.with_context(|| format!("the judge {} cannot run", script.name))? {
            Build::Built(built) => Ok(Self { script, program: built.fresh.unwrap_or(built.program) }),
            Build::Failed(error) => bail!("the judge {} cannot run: {error}", script.name),
        }
    }

    pub fn judge(&self) -> OwnJudge<'_> {
        OwnJudge { script: &*self.program, name: &self.script.name, criteria: &self.script.criteria }
    }
}

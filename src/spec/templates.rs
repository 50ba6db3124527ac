//! The handout and the starters, filled in with a spec's rules.

use super::{Spec, check_file_name};
use crate::error::{Result, bad_input};
use crate::files::Files;
use crate::text;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::json;

const LONGEST_EXAMPLE: usize = 60;

impl Spec {
    /// The assignment as Markdown, with its rubric.
    pub fn handout(&self) -> Result<String> {
        let written = self.layers.file("handout.md");
        let mut handout = self.fill("handout.md", written.as_deref().unwrap_or(b"# <<= title =>>\n"))?;
        // The handout in a student bundle has its rubric already.
        if handout.contains("\n## Rubric\n\n| Criterion | Points |") {
            return Ok(handout);
        }
        handout.push_str(&self.examples());
        handout.push_str("\n## Rubric\n\n| Criterion | Points | Full marks when |\n|---|---|---|\n");
        for criterion in &self.rubric {
            let extra = if criterion.extra { " extra" } else { "" };
            let about = criterion.about.replace('|', "\\|");
            handout.push_str(&format!("| `{}` | {}{extra} | {about} |\n", criterion.id, criterion.points));
        }
        Ok(format!("{handout}\nThat makes {} points.\n", self.max()))
    }

    /// The solution's own sessions, which are where students of a scripted spec learn its wording.
    fn examples(&self) -> String {
        let visible = self.scenarios.iter().filter(|scenario| self.is_scripted() && !scenario.hidden);
        let example = |scenario| {
            let shown = self.layers.transcript(scenario).ok()?.as_seen();
            let indented = |line: &String| format!("    {line}").trim_end().to_owned();
            let lines: Vec<String> =
                text::first_lines(&shown, LONGEST_EXAMPLE).iter().map(indented).collect();
            Some(format!("\n### {}\n\n{}\n", scenario.id, lines.join("\n")))
        };
        let examples: String = visible.filter_map(example).collect();
        if examples.is_empty() { examples } else { format!("\n## Examples\n{examples}") }
    }

    /// The files that students start from, which are none if the spec has no starter in that language.
    pub fn starter(&self, language: &str) -> Result<Files> {
        let mut starter = Files::new();
        for (name, template) in self.layers.folder(&format!("starters/{language}"))? {
            let filled = self.fill(&name, &template)?;
            starter.insert(self.fill_name(&name)?, filled.into_bytes());
        }
        Ok(starter)
    }

    /// A file's name has a value as `{rules.file}`, because Windows allows no `<` in one.
    fn fill_name(&self, name: &str) -> Result<String> {
        let filled = self.fill(name, name.replace('{', "<<=").replace('}', "=>>").as_bytes())?;
        check_file_name(&filled).map_err(|why| bad_input(format!("cannot fill in {name}: {why}")))?;
        Ok(filled)
    }

    /// Jinja with `<<= value =>>` and `<<% tag %>>`, because Jinja's own braces are common in source code.
    fn fill(&self, name: &str, template: &[u8]) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_syntax(
            SyntaxConfig::builder()
                .variable_delimiters("<<=", "=>>")
                .block_delimiters("<<%", "%>>")
                .comment_delimiters("<<#", "#>>")
                .trim_blocks(true)
                .lstrip_blocks(true)
                .keep_trailing_newline(true)
                .build()?,
        );
        let criteria: Vec<&str> = self.rubric.iter().map(|criterion| criterion.id.as_str()).collect();
        let context = json!({
            "title": self.title,
            "languages": self.languages,
            "criteria": criteria,
            "rules": self.table.get("rules"),
            "facts": self.game.facts(),
        });
        let filled = environment.render_named_str(name, &text::decode(template).0, Serde(context));
        filled.map_err(|error| bad_input(format!("cannot fill in {name}: {error}")))
    }
}

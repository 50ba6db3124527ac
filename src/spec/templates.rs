//! The handout and the starters, filled in with a spec's rules.

use super::{Spec, check_file_name};
use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use crate::common::text;
use crate::games::scripted::{DRAWING, WORDING};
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
        handout.push_str(&self.what_counts());
        handout.push_str(&self.examples());
        handout.push_str("\n## Rubric\n\n| Criterion | Points | Full marks when |\n|---|---|---|\n");
        for criterion in &self.rubric {
            let extra = if criterion.extra { " extra" } else { "" };
            let about = criterion.about.replace('|', "\\|");
            handout.push_str(&format!("| `{}` | {}{extra} | {about} |\n", criterion.id, criterion.points));
        }
        Ok(format!("{handout}\nThat makes {} points.\n", self.max()))
    }

    /// What is free and what is not, where output is compared by meaning.
    fn what_counts(&self) -> String {
        let Some(scripted) = self.scripted.as_ref().filter(|scripted| scripted.is_by_meaning()) else {
            return String::new();
        };
        let has = |id: &str| self.rubric.iter().any(|criterion| criterion.id == id);
        let mut rules = vec![
            "Read the input in the order and on the lines that the examples show.",
            "A number must be right to the last digit that you print. Do not round it to a whole number.",
            "Give one value for each answer. Text that is made from the input must be exact.",
            if has(WORDING) {
                "Prompts, labels and messages that differ from the examples cost the points for `wording`, once."
            } else {
                "Prompts, labels, greetings and pauses are free: word them as you like."
            },
        ];
        if scripted.has_drawings() {
            rules.push(if has(DRAWING) {
                "A drawing needs the same cells. Other glyphs, frames or spacing cost the points for `drawing`, once."
            } else {
                "A drawing needs the same cells, with one glyph for each of ours. Glyphs, frames and spacing are free."
            });
        }
        let mut section: String = rules.iter().map(|rule| format!("- {rule}\n")).collect();
        let messages: Vec<String> =
            scripted.messages().iter().map(|message| format!("`{message}`")).collect();
        if !messages.is_empty() {
            section += &format!(
                "- Each of these cases needs a message of its own. Keep its key word, or a person must read yours: {}.\n",
                messages.join(", ")
            );
        }
        format!("\n## What counts\n\n{section}")
    }

    /// The solution's own sessions, which are where students of a scripted spec learn its wording.
    fn examples(&self) -> String {
        let visible = self.scenarios.iter().filter(|scenario| self.is_scripted() && !scenario.hidden);
        let example = |scenario| {
            let runs = self.layers.recorded(scenario).ok()?.transcripts;
            let shown = runs[runs.len() / 4].as_seen();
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

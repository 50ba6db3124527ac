//! The commented `spec.toml` that an instructor starts from.

use super::{FORMAT, SCRIPTED, Spec};
use crate::common::error::Result;
use crate::language::LANGUAGES;
use crate::process::Limits;
use toml::{Table, Value};

const HOW_TO_READ: &str = "\
# A line such as `#seed = 1` is a setting. To change it, remove its `#` and edit it.
# Every key is described in mazegrade's docs/spec-reference.md.
";

const MANUAL_CRITERION: &str = "
# A criterion that only a person scores. It also needs its line under [points].
#[criteria.style]
#about = \"Names and comments make the code easy to follow\"
#manual = true
";

const SCRIPTED_SETTINGS: &str = r#"
# How output is compared. A scenario may have its own: compare = { ignore_case = true }
[compare]
# With "meaning", only the answers count, in any words.
#by = "text"
# Turn this off where the layout is the point, as in a table or a drawing.
#ignore_whitespace = true
#ignore_case = false
# Numbers are compared as values, and may be this far apart.
#tolerance = 0.005
#relative_tolerance = 1e-4
#any_order = false
#exit_status = false
# Regular expressions: lines to leave out, and the only text that counts.
#ignore_lines = ['^DEBUG']
#only = ['Total: (\d+)']

[points]
# With points of its own, a misspelt prompt costs these once, and not every scenario.
#wording = 2
#design-helper = 3
#style = 5

# A criterion judged from the source: docs/design-criteria.md. It also needs its line under [points].
#[[design.design-helper]]
#method = "makeChange"
#takes = ["int"]
"#;

const SCRIPTED_SCENARIOS: &str = r#"
# A scenario with points is a criterion. Write them like these, or play one with `mazegrade record DIR --add ID`.
#[[scenario]]
#id = "first"
#input = ["25", "q"]
#points = 5

#[[scenario]]
#id = "second"
#arguments = ["in.txt"]
#files = { "in.txt" = "3 4\n" }
#output_files = ["out.txt"]
#hidden = true
#points = 5
"#;

const BY_MEANING: &str = r#"
[compare]
# Only the answers count: numbers, messages, text made from the input, and drawings. The wording is free.
by = "meaning"

#[points]
# With points of their own, other words, and other glyphs in a drawing, each cost these once.
#wording = 1
#drawing = 2

# A scenario is the lines to type. Give each case of the lab one, and then run `mazegrade record`.
#[[scenario]]
#id = "first"
#input = ["7", "5"]
#points = 5

# Many inputs from a template, with int(low, high), real(low, high, decimals) and pick(a, b, ...).
#[[scenario]]
#id = "any-input"
#points = 10
#generate = """
#{{ int(-100, 100) }}
#{{ int(-100, 100) }}
#"""
"#;

/// A short spec that compares with the solution at this path by meaning.
pub fn by_meaning(title: &str, solution: &str) -> String {
    let (title, solution) = (Value::from(title), Value::from(solution));
    format!(
        "{HOW_TO_READ}format = {FORMAT}\ntitle = {title}\n\n[reference]\nsolution = {solution}\n{BY_MEANING}"
    )
}

/// A spec with no solution. Each test is an id, and the paths of its input and of its expected output.
pub fn for_tests(title: &str, tests: &[[String; 3]]) -> String {
    let mut out = format!(
        "{HOW_TO_READ}format = {FORMAT}\ntitle = {}\ngame = \"{SCRIPTED}\"\n\n[compare]\n\
         #ignore_whitespace = true\n#ignore_case = false\n#tolerance = 0.005\n#any_order = false\n",
        Value::from(title)
    );
    for test in tests {
        let [id, input, expected] = test.clone().map(Value::from);
        out +=
            &format!("\n[[scenario]]\nid = {id}\ninput_file = {input}\nexpected = {expected}\npoints = 1\n");
    }
    out
}

/// A spec whose reference is the solution at this path.
pub fn for_solution(title: &str, solution: &str) -> Result<String> {
    let mut out = format!("{HOW_TO_READ}format = {FORMAT}\ntitle = {}\n", Value::from(title));
    out += &setting("languages", &LANGUAGES.iter().map(|language| language.id()).collect::<Vec<_>>().into());
    out += &format!(
        "\n[reference]\n# A file or folder beside this spec. Students never get it.\nsolution = {}\n",
        Value::from(solution)
    );
    out += SCRIPTED_SETTINGS;
    out += MANUAL_CRITERION;
    out += &building_and_running(&Limits::default(), &Table::new())?;
    Ok(out + SCRIPTED_SCENARIOS)
}

impl Spec {
    /// A spec that extends this one, under the name `extends`, and shows all that it inherits.
    pub fn scaffold(&self, extends: &str) -> Result<String> {
        let table = |key: &str| self.table.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
        let mut out = format!("{HOW_TO_READ}format = {FORMAT}\nextends = {}\n", Value::from(extends));
        out += &setting("title", &self.title.as_str().into());
        out += "# Decides everything random. Choose your own, since anyone can look this one up.\n";
        out += &setting("seed", &i64::try_from(self.seed)?.into());
        out += &setting("languages", &self.languages.clone().into());
        out += "# Criteria and scenarios to leave out, by id.\n#drop = []\n";
        for key in ["rules", "compare"].into_iter().filter(|key| self.table.contains_key(*key)) {
            self.push_table(&mut out, &[key.to_owned()], &table(key));
        }
        out += "\n[points]\n";
        for criterion in &self.rubric {
            out += &format!(
                "# {}\n#{} = {}\n",
                criterion.about.replace('\n', " "),
                bare(&criterion.id),
                criterion.points
            );
        }
        if self.rubric.iter().all(|criterion| criterion.id != "style") {
            out += "# For the criterion below.\n#style = 5\n";
            out += MANUAL_CRITERION;
        }
        if !self.design.is_empty() {
            out += "\n# The checks of a design criterion replace all that it inherits: docs/design-criteria.md.\n";
            out += &commented(&design_checks(&table("design")));
        }
        out += &building_and_running(&self.limits, &table("flags"))?;
        let ids: Vec<&str> = self.scenarios.iter().map(|scenario| scenario.id.as_str()).collect();
        let input =
            self.scenarios.iter().find(|scenario| !scenario.hidden).map(|scenario| scenario.input.clone());
        out += &format!(
            "\n# A scenario is added to the inherited ones, or replaces the one with its id:\n# {}\n",
            ids.join(", ")
        );
        out += &format!(
            "#[[scenario]]\n#id = \"my-own\"\n{}#hidden = true\n",
            setting("input", &input.unwrap_or_default().into())
        );
        Ok(out)
    }

    /// The table's settings and then its tables, each under the comment that its author gave it.
    fn push_table(&self, out: &mut String, path: &[String], table: &Table) {
        let comment = |path: &[String]| {
            self.documents().find_map(|document| document.comment_above(path)).unwrap_or_default()
        };
        let heading: Vec<String> = path.iter().map(|key| bare(key)).collect();
        *out += &format!("\n{}[{}]\n", comment(path), heading.join("."));
        let below = |key: &String| [path, std::slice::from_ref(key)].concat();
        for (key, value) in table.iter().filter(|(_, value)| !value.is_table()) {
            *out += &comment(&below(key));
            *out += &setting(key, value);
        }
        for (key, inner) in table.iter().filter_map(|(key, value)| Some((key, value.as_table()?))) {
            self.push_table(out, &below(key), inner);
        }
    }
}

/// With each check's tables inline, so that no heading splits a check.
fn design_checks(design: &Table) -> String {
    let mut blocks = Vec::new();
    for (id, checks) in design {
        for check in checks.as_array().into_iter().flatten().filter_map(Value::as_table) {
            blocks.push(format!("[[design.{}]]\n{}", bare(id), inline(check)));
        }
    }
    blocks.join("\n")
}

/// A line for each key.
pub fn inline(table: &Table) -> String {
    table.iter().map(|(key, value)| format!("{} = {value}\n", bare(key))).collect()
}

fn building_and_running(limits: &Limits, flags: &Table) -> Result<String> {
    let mut out = String::from("\n# Extra compiler flags, such as \"-std=c++11\".\n[flags]\n");
    for language in LANGUAGES {
        out += &setting(language.id(), flags.get(language.id()).unwrap_or(&Value::Array(Vec::new())));
    }
    Ok(format!(
        "{out}\n# What a program, and its compiler, may use.\n[limits]\n{}",
        commented(&toml::to_string(limits)?)
    ))
}

/// A drawing is left in force, to be edited where it stands. Anything else is commented out.
fn setting(key: &str, value: &Value) -> String {
    let line = format!("{} = {value}\n", bare(key));
    if line.lines().count() > 1 { line } else { commented(&line) }
}

fn commented(toml: &str) -> String {
    toml.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("#{line}\n") }).collect()
}

/// A key, in quotes only if it needs them.
fn bare(key: &str) -> String {
    let is_bare = key.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_'));
    if is_bare { key.to_owned() } else { Value::from(key).to_string() }
}

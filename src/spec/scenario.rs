//! Reads a `[[scenario]]`.

use super::layers::Layers;
use super::{Mistake, check_id};
use crate::common::files::Files;
use crate::common::text;
use crate::games::scripted::draw_cases;
use crate::games::{Generator, Scenario};
use serde::Deserialize;
use toml::Value;

const USUAL_CASES: usize = 50;
const MOST_CASES: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenScenario {
    pub id: String,
    input: Option<Value>,
    pub points: Option<f64>,
    pub about: Option<String>,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    arguments: Vec<Value>,
    files: Option<Value>,
    seed: Option<u64>,
    #[serde(default)]
    output_files: Vec<String>,
    end_of_input: Option<bool>,
    code: Option<String>,
    generate: Option<String>,
    cases: Option<usize>,
    input_file: Option<String>,
    expected: Option<String>,
    hint: Option<String>,
    pub compare: Option<toml::Table>,
}

impl WrittenScenario {
    /// A mistake's key starts below the scenario.
    pub fn resolve(&self, layers: &Layers) -> Result<Scenario, Mistake> {
        check_id("id", &self.id)?;
        self.check_sources()?;
        let input = match &self.input {
            None => Vec::new(),
            Some(Value::Array(lines)) => {
                words("input", lines)?.iter().flat_map(|line| typed_lines(line)).collect()
            }
            Some(Value::String(block)) => typed_lines(block),
            Some(_) => {
                return Err(Mistake::new("input", "`input` is a list of lines, such as [\"25\", \"q\"]"));
            }
        };
        for (index, name) in self.output_files.iter().enumerate() {
            check_file_name(name).map_err(|why| Mistake::new(&format!("output_files.{index}"), why))?;
        }
        if self.code.as_ref().is_some_and(|code| code.trim().is_empty()) {
            return Err(Mistake::new("code", "`code` holds the statements to run, and this has none"));
        }
        Ok(Scenario {
            id: self.id.clone(),
            input,
            hidden: self.hidden,
            arguments: words("arguments", &self.arguments)?,
            files: self.files(layers).map_err(|mistake| mistake.below("files"))?,
            seed: self.seed,
            output_files: self.output_files.clone(),
            end_of_input: self.end_of_input,
            code: self.code.clone(),
            generator: self.generator()?,
            whole_input: self.input_file.as_ref().map(|path| whole_input(layers, path)).transpose()?,
            output: self.expected.as_ref().map(|path| expected_output(layers, path)).transpose()?,
            hint: self.hint.clone(),
        })
    }

    fn generator(&self) -> Result<Option<Generator>, Mistake> {
        let Some(template) = &self.generate else {
            return self
                .cases
                .map_or(Ok(None), |_| Err(Mistake::new("cases", "`cases` goes with `generate`")));
        };
        let cases = self.cases.unwrap_or(USUAL_CASES);
        if !(1..=MOST_CASES).contains(&cases) {
            return Err(Mistake::new("cases", format!("`cases` is from 1 to {MOST_CASES}")));
        }
        let generator = Generator { template: template.clone(), cases };
        let sample = draw_cases(&Generator { cases: 1, ..generator.clone() }, 1, &[]);
        sample.map(|_| Some(generator)).map_err(|why| Mistake::new("generate", why))
    }

    /// The input comes from one place, and an expected output goes with a whole input.
    fn check_sources(&self) -> Result<(), Mistake> {
        let sources = [
            ("input", self.input.is_some()),
            ("generate", self.generate.is_some()),
            ("input_file", self.input_file.is_some()),
        ];
        if let [(first, _), (second, _), ..] =
            sources.into_iter().filter(|(_, is_used)| *is_used).collect::<Vec<_>>()[..]
        {
            return Err(Mistake::new(
                second,
                format!("a scenario has `{first}` or `{second}`, and not both"),
            ));
        }
        if self.expected.is_some() && (self.input_file.is_none() || !self.output_files.is_empty()) {
            return Err(Mistake::new(
                "expected",
                "`expected` goes with `input_file`, and with no `output_files`",
            ));
        }
        Ok(())
    }

    /// The first of its keys that mean something only where the reference is a solution.
    pub fn key_that_needs_a_solution(&self) -> Option<&'static str> {
        let used = [
            ("output_files", !self.output_files.is_empty()),
            ("end_of_input", self.end_of_input.is_some()),
            ("code", self.code.is_some()),
            ("generate", self.generate.is_some()),
            ("input_file", self.input_file.is_some()),
            ("hint", self.hint.is_some()),
            ("compare", self.compare.is_some()),
            ("points", self.points.is_some()),
        ];
        used.into_iter().find_map(|(key, is_used)| is_used.then_some(key))
    }

    fn files(&self, layers: &Layers) -> Result<Files, Mistake> {
        const FORMS: &str = "`files` is a list of files beside the spec, such as [\"a.txt\"], or a table such as \
            { \"a.txt\" = \"its text\", \"b.txt\" = { path = \"inputs/b1.txt\" } }, with each name in quotes";
        let at = |key: String, message: String| Mistake::at(vec![key], message);
        let read = |path: &str| file_beside(layers, path);
        let from_list = |(index, path): (usize, &Value)| {
            let path = path.as_str().ok_or_else(|| at(index.to_string(), FORMS.to_owned()))?;
            Ok((path.to_owned(), read(path).map_err(|why| at(index.to_string(), why))?))
        };
        let from_table = |(name, source): (&String, &Value)| {
            let content = check_file_name(name).and_then(|()| match (source, source.get("path")) {
                (Value::String(text), _) => Ok(text.clone().into_bytes()),
                (Value::Table(table), Some(Value::String(path))) if table.len() == 1 => read(path),
                _ => Err(FORMS.to_owned()),
            });
            Ok((name.clone(), content.map_err(|why| at(name.clone(), why))?))
        };
        let files: Result<Files, Mistake> = match &self.files {
            None => Ok(Files::new()),
            Some(Value::Array(paths)) => paths.iter().enumerate().map(from_list).collect(),
            Some(Value::Table(table)) => table.iter().map(from_table).collect(),
            Some(_) => Err(Mistake::at(Vec::new(), FORMS)),
        };
        Ok(files?.into_iter().map(|(name, content)| (name, as_clean_text(content))).collect())
    }
}

/// A whole number needs no quotes. Any other would not be typed as it was written.
fn words(key: &str, values: &[Value]) -> Result<Vec<String>, Mistake> {
    let word = |(index, value): (usize, &Value)| match value {
        Value::String(word) if !word.contains('\0') => Ok(word.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        _ => {
            Err(Mistake::new(&format!("{key}.{index}"), "this must be text in quotes, as it is to be typed"))
        }
    };
    values.iter().enumerate().map(word).collect()
}

fn typed_lines(block: &str) -> Vec<String> {
    block.strip_suffix('\n').unwrap_or(block).split('\n').map(str::to_owned).collect()
}

fn whole_input(layers: &Layers, path: &str) -> Result<String, Mistake> {
    let as_text = |bytes| {
        String::from_utf8(bytes).map_err(|_| format!("`{path}` is not UTF-8, which an input must be"))
    };
    file_beside(layers, path).and_then(as_text).map_err(|why| Mistake::new("input_file", why))
}

fn expected_output(layers: &Layers, path: &str) -> Result<String, Mistake> {
    Ok(text::decode(&file_beside(layers, path).map_err(|why| Mistake::new("expected", why))?).0)
}

pub fn file_beside(layers: &Layers, path: &str) -> Result<Vec<u8>, String> {
    check_file_name(path)?;
    layers.file(path).ok_or_else(|| format!("there is no file `{path}` beside the spec"))
}

/// A text file is the same input whichever editor saved it and however Git checked it out.
pub fn as_clean_text(content: Vec<u8>) -> Vec<u8> {
    let decoded = text::decode(&content).0;
    let is_text = !decoded.contains(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'));
    if is_text { decoded.into_bytes() } else { content }
}

pub fn check_file_name(name: &str) -> Result<(), String> {
    let is_plain = |part: &str| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':', '\0']);
    if name.split('/').all(is_plain) {
        return Ok(());
    }
    Err(format!("`{name}` must be a file's name inside the folder, such as `data.txt` or `data/a.txt`"))
}

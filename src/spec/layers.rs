//! A spec and the specs that it extends, as files.

use super::transcripts::transcript_name;
use super::{FORMAT, Mistake, Scenario};
use crate::common::error::{Error, Result, bad_input};
use crate::common::files::{self, Files};
use crate::common::text;
use crate::common::toml_file::{self, TomlFile};
use crate::model::program::{End, Run, Turn};
use crate::model::transcript::{Recorded, Transcript};
use include_dir::{Dir, include_dir};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs");

const MOST_LAYERS: usize = 16;
const LARGEST_SPEC_MB: u64 = 4;

pub fn built_in_names() -> Vec<&'static str> {
    BUILT_IN.dirs().filter_map(|folder| folder.path().to_str()).collect()
}

/// The spec that was asked for first, then the one that it extends, and so on.
#[derive(Clone)]
pub struct Layers(Vec<Layer>);

#[derive(Clone)]
struct Layer {
    name: String,
    /// `None` for a built-in spec.
    folder: Option<PathBuf>,
    /// `spec.toml`, then `design.toml` if there is one.
    documents: Vec<TomlFile>,
}

impl Layers {
    pub fn load(name_or_path: &str) -> Result<Self> {
        let top = Layer::find(name_or_path, Path::new(""))?;
        let mut layers = vec![top.ok_or_else(|| bad_input(not_found(name_or_path)))?];
        loop {
            let layer = layers.last().expect("there is a top layer");
            let document = &layer.documents[0];
            document.check_format(FORMAT)?;
            check_scenario_ids(&document.table).map_err(|mistake| document.error(&mistake))?;
            let Some(parent) = document.table.get("extends").and_then(Value::as_str) else { break };
            if layers.len() == MOST_LAYERS {
                return Err(
                    document.error(&Mistake::new("extends", "these specs extend each other in a circle"))
                );
            }
            let found = Layer::find(parent, layer.folder.as_deref().unwrap_or(Path::new("")))?;
            layers.push(found.ok_or_else(|| document.error(&Mistake::new("extends", not_found(parent))))?);
        }
        Ok(Self(layers))
    }

    /// The topmost spec's own name, which is never inherited.
    pub fn name(&self) -> &str {
        self.top().table.get("name").and_then(Value::as_str).unwrap_or(&self.0[0].name)
    }

    /// The `spec.toml` that was asked for.
    pub fn top(&self) -> &TomlFile {
        &self.0[0].documents[0]
    }

    /// The same with another text in place of the `spec.toml` that was asked for.
    pub fn with_top(&self, top: TomlFile) -> Result<Self> {
        check_scenario_ids(&top.table).map_err(|mistake| top.error(&mistake))?;
        let mut layers = self.clone();
        layers.0[0].documents[0] = top;
        Ok(layers)
    }

    /// The topmost spec's folder, unless it is built in.
    pub fn own_folder(&self) -> Option<&Path> {
        self.0[0].folder.as_deref()
    }

    /// The folder of the topmost spec that has this key in this table.
    pub fn folder_that_sets(&self, table: &str, key: &str) -> Option<&Path> {
        let sets =
            |layer: &&Layer| layer.documents[0].table.get(table).is_some_and(|keys| keys.get(key).is_some());
        self.0.iter().find(sets)?.folder.as_deref()
    }

    /// Every document, from the lowest spec to the topmost.
    pub fn documents(&self) -> impl DoubleEndedIterator<Item = &TomlFile> {
        self.0.iter().flat_map(|layer| &layer.documents).rev()
    }

    /// Tables merge key by key, scenarios by id, and `drop` grows. Any other value replaces the one below it.
    pub fn merged(&self) -> Table {
        let mut merged = Table::new();
        for document in self.documents() {
            let mut above = document.table.clone();
            if let Some(Value::Array(dropped)) = merged.get_mut("drop") {
                let gets_points = |id: &Value| above.get("points")?.get(id.as_str()?);
                dropped.retain(|id| gets_points(id).is_none());
            }
            for key in ["drop", "scenario"] {
                if let (Some(Value::Array(old)), Some(Value::Array(new))) =
                    (merged.get(key), above.get_mut(key))
                {
                    *new = joined(old, new);
                }
            }
            merge(&mut merged, above);
        }
        merged
    }

    /// Points at the key in the topmost file that has most of it.
    pub fn error(&self, mistake: &Mistake) -> Error {
        let merged = self.merged();
        let keyed =
            self.documents().map(|document| (document, key_in(&document.table, &merged, &mistake.key)));
        let nearest = keyed.max_by_key(|(document, key)| document.locate(key).0);
        let (document, key) = nearest.expect("there is a top layer");
        let mut message = mistake.message.clone();
        if !self.0[0].documents.iter().any(|own| std::ptr::eq(own, document)) {
            message += &format!(" (this is inherited, and can be changed in {})", self.top().name);
        }
        document.error(&Mistake::at(key, message))
    }

    /// A scenario's transcripts, from the topmost spec that has them, provided that they are up to date.
    pub fn recorded(&self, scenario: &Scenario) -> Result<Recorded> {
        match &scenario.output {
            Some(output) => {
                let turns = vec![Turn { text: output.clone(), end: Some(End::Exited(0)) }];
                let run =
                    Run { start: scenario.start(1), lines: Vec::new(), turns, files_written: Files::new() };
                Ok(Transcript::from(run).into())
            }
            None => self.recorded_as(scenario, &transcript_name(&scenario.id, false)),
        }
    }

    pub fn recorded_as(&self, scenario: &Scenario, name: &str) -> Result<Recorded> {
        let id = &scenario.id;
        let stored =
            self.file(name).ok_or_else(|| bad_input(format!("scenario `{id}` has no transcript")))?;
        let transcript = Recorded::read(name, &stored)?;
        match scenario.changed_since(&transcript) {
            None => Ok(transcript),
            Some(key) => {
                Err(bad_input(format!("the transcript of scenario `{id}` is stale: `{key}` has changed")))
            }
        }
    }

    /// One file, from the topmost spec that has it.
    pub fn file(&self, name: &str) -> Option<Vec<u8>> {
        self.0.iter().find_map(|layer| match &layer.folder {
            Some(folder) => std::fs::read(folder.join(name)).ok(),
            None => Some(BUILT_IN.get_file(format!("{}/{name}", layer.name))?.contents().to_vec()),
        })
    }

    /// One subfolder, from the topmost spec that has it.
    pub fn folder(&self, name: &str) -> Result<Files> {
        for layer in &self.0 {
            let found = match layer.folder.as_ref().map(|folder| folder.join(name)) {
                Some(path) if path.is_dir() => files::read_all(&path)?,
                Some(_) => continue,
                None => files::embedded(&BUILT_IN, &format!("{}/{name}", layer.name)),
            };
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Files::new())
    }
}

impl Layer {
    /// A built-in name wins over a folder of that name, which can be asked for as `./NAME`.
    fn find(name_or_path: &str, from: &Path) -> Result<Option<Self>> {
        if built_in_names().contains(&name_or_path) {
            let paths = ["spec.toml", "design.toml"].map(|file| format!("{name_or_path}/{file}"));
            let documents = paths
                .iter()
                .filter_map(|path| Some(TomlFile::parse(path, BUILT_IN.get_file(path)?.contents())));
            return Ok(Some(Self {
                name: name_or_path.to_owned(),
                folder: None,
                documents: documents.collect::<Result<_>>()?,
            }));
        }
        let path = from.join(name_or_path);
        if !path.exists() {
            return Ok(None);
        }
        let file = if path.is_dir() { path.join("spec.toml") } else { path };
        if !file.exists() {
            return Err(bad_input(no_spec_in(file.parent().unwrap_or(&file))));
        }
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut documents = vec![read(&file)?];
        if folder.join("design.toml").is_file() {
            documents.push(read(&folder.join("design.toml"))?);
        }
        let named =
            if file.ends_with("spec.toml") { folder.canonicalize()? } else { file.with_extension("") };
        let name = named.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Some(Self { name, folder: Some(folder.to_owned()), documents }))
    }
}

fn read(path: &Path) -> Result<TomlFile> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((LARGEST_SPEC_MB << 20) + 1).read_to_end(&mut bytes))
        .map_err(|error| bad_input(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > LARGEST_SPEC_MB << 20 {
        return Err(bad_input(format!("{name} is not a spec: those are at most {LARGEST_SPEC_MB} MB")));
    }
    let is_named_toml = name.to_lowercase().contains(".toml");
    TomlFile::parse(&name, &bytes).map_err(|error| {
        if is_named_toml {
            error
        } else {
            bad_input(format!("{name} is not a spec, which is a spec.toml or its folder"))
        }
    })
}

fn not_found(name_or_path: &str) -> String {
    toml_file::unknown("spec file, folder or built-in assignment", name_or_path, built_in_names())
}

fn no_spec_in(folder: &Path) -> String {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let advice = match text::nearest("spec.toml", names.iter().map(String::as_str)) {
        Some(name) => format!("if `{name}` is the spec, rename it"),
        None => "`mazegrade new` writes one".to_owned(),
    };
    format!("there is no spec.toml in {}; {advice}", folder.display())
}

/// Ids name files, so two in one spec must differ in more than letter case.
fn check_scenario_ids(table: &Table) -> Result<(), Mistake> {
    let mut seen = Vec::new();
    for (index, scenario) in table.get("scenario").and_then(Value::as_array).into_iter().flatten().enumerate()
    {
        let Some(id) = scenario.get("id").and_then(Value::as_str) else { continue };
        if seen.contains(&id.to_lowercase()) {
            let why = format!("there is already a scenario `{id}`; each needs an id of its own");
            return Err(Mistake::new(&format!("scenario.{index}.id"), why));
        }
        seen.push(id.to_lowercase());
    }
    Ok(())
}

/// The old entries, each replaced by a new one with its id, and then the other new ones.
fn joined(old: &[Value], new: &[Value]) -> Vec<Value> {
    let mut joined = old.to_vec();
    for entry in new {
        match joined.iter_mut().find(|other| entry.get("id").is_some() && other.get("id") == entry.get("id"))
        {
            Some(same) => *same = entry.clone(),
            None => joined.push(entry.clone()),
        }
    }
    joined
}

/// A key of the merged table as one document has it, since joining lists moves their entries.
fn key_in(document: &Table, merged: &Table, key: &[String]) -> Vec<String> {
    let [list, index, rest @ ..] = key else { return key.to_vec() };
    let Some(entry) = index.parse().ok().and_then(|index: usize| merged.get(list)?.get(index)) else {
        return key.to_vec();
    };
    // Compared as text, because `nan` is not equal to itself.
    let is_entry = |other: &Value| other.to_string() == entry.to_string();
    match document.get(list).and_then(Value::as_array).and_then(|own| own.iter().position(is_entry)) {
        Some(own_index) => [&[list.clone(), own_index.to_string()], rest].concat(),
        None => Vec::new(),
    }
}

fn merge(below: &mut Table, above: Table) {
    for (key, value) in above {
        match (below.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (_, value) => drop(below.insert(key, value)),
        }
    }
}

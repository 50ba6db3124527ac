//! A spec and the specs that it extends, as files.

use super::{FORMAT, Mistake};
use crate::error::{Error, Result, bad_input};
use crate::files::{self, Files};
use crate::toml_file::{self, TomlFile};
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs");

const MOST_LAYERS: usize = 16;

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
            if let Some(format) = document.table.get("format").and_then(toml::Value::as_integer)
                && !(1..=FORMAT.into()).contains(&format)
            {
                let why = format!("this spec has format {format}, and this mazegrade reads format {FORMAT}");
                return Err(document.error(&Mistake::new("format", why)));
            }
            let Some(parent) = document.table.get("extends").and_then(toml::Value::as_str) else { break };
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

    pub fn name(&self) -> &str {
        &self.0[0].name
    }

    /// Tables merge key by key; any other value replaces the one below it.
    pub fn merged(&self) -> toml::Table {
        let mut merged = toml::Table::new();
        for document in self.documents().rev() {
            merge(&mut merged, document.table.clone());
        }
        merged
    }

    /// Points at the key in the topmost file that has most of it.
    pub fn error(&self, mistake: &Mistake) -> Error {
        let nearest = self.documents().rev().max_by_key(|document| document.locate(&mistake.key).0);
        nearest.expect("there is a top layer").error(mistake)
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

    fn documents(&self) -> impl DoubleEndedIterator<Item = &TomlFile> {
        self.0.iter().flat_map(|layer| &layer.documents)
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
    let bytes =
        std::fs::read(path).map_err(|error| bad_input(format!("cannot read {}: {error}", path.display())))?;
    TomlFile::parse(&path.display().to_string(), &bytes)
}

fn not_found(name_or_path: &str) -> String {
    toml_file::unknown("spec file, folder or built-in assignment", name_or_path, built_in_names())
}

fn merge(below: &mut toml::Table, above: toml::Table) {
    for (key, value) in above {
        match (below.get_mut(&key), value) {
            (Some(toml::Value::Table(old)), toml::Value::Table(new)) => merge(old, new),
            (_, value) => drop(below.insert(key, value)),
        }
    }
}

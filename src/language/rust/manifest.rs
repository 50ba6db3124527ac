//! A student's `Cargo.toml`, and what the private copy of it says instead.

use crate::common::files::Files;
use crate::common::paths;
use toml::{Table, Value};

const MADE_UP_VERSION: &str = "0.0.0-supplied";

/// The manifest of the package that a file is in.
pub fn nearest<'a>(files: &'a Files, file: &str) -> Option<&'a str> {
    let mut found = paths::upwards(paths::folder_of(file)).filter_map(|folder| {
        let mut names = ["Cargo.toml", "cargo.toml"].into_iter().filter_map(|name| paths::join(folder, name));
        names.find_map(|path| files.get_key_value(&path))
    });
    let (path, content) = found.next()?;
    // An empty file or a bare workspace says nothing about how to build.
    Manifest::read(path, content)
        .is_none_or(|manifest| manifest.table.contains_key("package"))
        .then_some(path)
}

/// For sources that came without theirs.
pub fn made_up(library: Option<&str>, rand: Option<&str>) -> String {
    let name = library.unwrap_or("submission");
    let rand = rand.map_or_else(String::new, |version| format!("rand = \"{version}\"\n"));
    format!(
        "[package]\nname = \"{name}\"\nversion = \"{MADE_UP_VERSION}\"\nedition = \"2021\"\n\n[dependencies]\n{rand}"
    )
}

#[derive(Clone)]
pub struct Manifest {
    folder: String,
    table: Table,
}

impl Manifest {
    /// `None` if it is not TOML.
    pub fn read(path: &str, content: &[u8]) -> Option<Self> {
        let table = crate::common::text::decode(content).0.parse().ok()?;
        Some(Self { folder: paths::folder_of(path).to_owned(), table })
    }

    pub fn path(&self) -> String {
        paths::join(&self.folder, "Cargo.toml").unwrap_or_default()
    }

    pub fn text(&self) -> String {
        self.table.to_string()
    }

    pub fn is_made_up(&self) -> bool {
        self.about_package("version") == Some(MADE_UP_VERSION)
    }

    /// The oldest Rust that it says it builds with.
    pub fn rust_version(&self) -> Option<&str> {
        self.about_package("rust-version")
    }

    fn about_package(&self, key: &str) -> Option<&str> {
        self.table.get("package")?.get(key)?.as_str()
    }

    /// The root of its library, if it names one.
    pub fn library(&self) -> Option<String> {
        paths::join(&self.folder, self.table.get("lib")?.get("path")?.as_str()?)
    }

    /// Makes it build one program and no other target, wherever the files lie.
    pub fn aim_at(&mut self, root: &str, library: Option<&str>) {
        let route = |file| Value::from(paths::route(&self.folder, file));
        let bin = Table::from_iter([("name".to_owned(), "program".into()), ("path".to_owned(), route(root))]);
        let library = library.map(route);
        for key in ["dev-dependencies", "test", "bench", "example", "profile"] {
            self.table.remove(key);
        }
        self.table.insert("bin".to_owned(), vec![bin].into());
        match library {
            Some(path) => drop(self.section("lib").insert("path".to_owned(), path)),
            None => drop(self.table.remove("lib")),
        }
        let package = self.section("package");
        package.remove("default-run");
        package.remove("rust-version");
        package.insert("autobins".to_owned(), false.into());
        package.insert("autolib".to_owned(), false.into());
        // Otherwise Cargo looks for a workspace in the folders above.
        if !self.text().contains("workspace = ") {
            self.section("workspace");
        }
    }

    /// Drops the dependencies that nothing names, which then need not be at hand.
    pub fn keep_dependencies(&mut self, is_named: impl Fn(&str) -> bool) {
        if !self.table.contains_key("features") {
            self.section("dependencies").retain(|name, _| is_named(&name.replace('-', "_")));
        }
    }

    /// The crates that it wants from a registry or a repository.
    pub fn outside_crates(&self) -> Vec<String> {
        let targets = self.table.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
        let tables = targets.filter_map(Value::as_table).chain([&self.table]);
        let lists = tables.flat_map(|table| ["dependencies", "build-dependencies"].map(|key| table.get(key)));
        let wanted = lists
            .flatten()
            .filter_map(Value::as_table)
            .flatten()
            .filter(|(_, how)| how.get("path").is_none());
        wanted
            .map(|(name, how)| how.get("package").and_then(Value::as_str).unwrap_or(name).to_owned())
            .collect()
    }

    /// Takes a dependency from a folder instead, named from the top of the submission.
    pub fn take_from(&mut self, name: &str, folder: &str) {
        let path = Table::from_iter([("path".to_owned(), paths::route(&self.folder, folder).into())]);
        self.section("dependencies").insert(name.to_owned(), path.into());
    }

    fn section(&mut self, key: &str) -> &mut Table {
        if !self.table.get(key).is_some_and(Value::is_table) {
            self.table.insert(key.to_owned(), Table::new().into());
        }
        self.table[key].as_table_mut().expect("it was just made a table")
    }
}

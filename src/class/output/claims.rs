//! Which files of an output folder are the grader's. Any other in its way is set aside, never written over.

use crate::class::store::Store;
use crate::common::error::{Context, Result};
use crate::common::files;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

const LIST: &str = "written.json";
const SET_ASIDE: &str = "set-aside";

/// Paths are from the output folder, with `/` between folders.
pub struct Claims {
    folder: PathBuf,
    store: Store,
    set_aside: Vec<String>,
    /// What this process last wrote, which spares it reading a thousand files at each ruling.
    written: HashMap<String, Vec<u8>>,
}

impl Claims {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            store: Store::in_folder(folder),
            set_aside: Vec::new(),
            written: HashMap::new(),
        }
    }

    /// Does nothing if the folder has a list.
    pub fn start_with(&self, paths: impl Iterator<Item = String>) -> Result<()> {
        match self.list() {
            Some(_) => Ok(()),
            None => self
                .store
                .write(LIST, &BTreeSet::from_iter(paths.filter(|path| self.folder.join(path).exists()))),
        }
    }

    pub fn holds(&self, path: &str) -> bool {
        self.folder.join(path).exists() && self.list().unwrap_or_default().contains(path)
    }

    pub fn take(&mut self, paths: impl Iterator<Item = String>) -> Result<()> {
        let mut list = self.list().unwrap_or_default();
        let new: Vec<String> = paths.filter(|path| !list.contains(path)).collect();
        for path in &new {
            // A file may also be where a folder is needed.
            let parent = path
                .split_once('/')
                .map(|(parent, _)| parent)
                .filter(|parent| self.folder.join(parent).is_file());
            let in_the_way = parent.unwrap_or(path);
            if self.folder.join(in_the_way).symlink_metadata().is_ok() {
                self.move_aside(in_the_way)?;
            }
        }
        list.extend(new);
        self.store.write(LIST, &list)
    }

    /// Deletes those of its own files that are no longer wanted.
    pub fn give_up(&mut self, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        let (stale, kept): (BTreeSet<String>, _) =
            self.list().unwrap_or_default().into_iter().partition(|path| is_stale(path));
        for path in stale.iter().filter(|path| !path.split(['/', '\\']).any(|part| part == "..")) {
            self.written.remove(path);
            // It may be gone already.
            let _ = std::fs::remove_file(self.folder.join(path));
        }
        self.store.write::<BTreeSet<String>>(LIST, &kept)
    }

    pub fn write(&mut self, path: &str, content: &[u8]) -> Result<()> {
        let file = self.folder.join(path);
        if self.written.get(path).is_none_or(|last| last != content) || !file.exists() {
            files::refresh(&file, content)?;
            self.written.insert(path.to_owned(), content.to_vec());
        }
        Ok(())
    }

    pub fn warning(&self) -> Option<String> {
        let place = self.folder.join(SET_ASIDE);
        (!self.set_aside.is_empty()).then(|| {
            format!(
                "These were in the way, and are now in {}: {}.",
                place.display(),
                self.set_aside.join("; ")
            )
        })
    }

    fn list(&self) -> Option<BTreeSet<String>> {
        self.store.read(LIST)
    }

    /// A path among what is set aside that nothing has yet.
    pub fn free_place(&self, path: &str) -> PathBuf {
        let mut place = self.folder.join(SET_ASIDE).join(path);
        while place.symlink_metadata().is_ok() {
            place.as_mut_os_string().push(".later");
        }
        place
    }

    fn move_aside(&mut self, path: &str) -> Result<()> {
        let (from, to) = (self.folder.join(path), self.free_place(path));
        std::fs::create_dir_all(to.parent().unwrap_or(&self.folder))
            .and_then(|()| std::fs::rename(&from, &to))
            .with_context(|| format!("cannot set aside {}", from.display()))?;
        self.set_aside.push(path.to_owned());
        Ok(())
    }
}

//! A folder's files, held in memory.

use crate::common::error::{Context, Result};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

/// Contents by relative path, with `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Writes the files below `folder`, making folders as needed.
pub fn write_all(files: &Files, folder: &Path) -> Result<()> {
    for (name, content) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::write(&path, content))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Replaces a file in one step, so that a reader finds the old content or the new, never a part.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    replace_with(path, |out| Ok(out.write_all(content)?))
}

/// [`replace`], unless the file already has this content. Reading is much quicker than replacing.
pub fn refresh(path: &Path, content: &[u8]) -> Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == content) { Ok(()) } else { replace(path, content) }
}

/// [`replace`], for content that is written a piece at a time.
pub fn replace_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let write = || -> Result<()> {
        std::fs::create_dir_all(folder)?;
        // Made with `File`, so that the result has the usual permissions and not a secret's.
        let draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut out = std::io::BufWriter::with_capacity(1 << 16, draft);
        fill(&mut out)?;
        out.into_inner().map_err(|error| error.into_error())?.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Reads a folder that the grader or an instructor made. Submissions go through `submission`.
pub fn read_all(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        if entry.file_type().is_file() {
            let path = entry.path();
            let parts: Vec<_> =
                path.strip_prefix(folder)?.iter().map(|part| part.to_string_lossy()).collect();
            let content = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            files.insert(parts.join("/"), content);
        }
    }
    Ok(files)
}

/// The files below one embedded folder. A manifest is stored as `Cargo.toml.in`, because a second
/// `Cargo.toml` would cut its folder out of the package.
pub fn embedded(root: &include_dir::Dir, folder: &str) -> Files {
    let mut files = Files::new();
    let mut pending = Vec::from_iter(root.get_dir(folder));
    while let Some(current) = pending.pop() {
        pending.extend(current.dirs());
        for file in current.files() {
            let path = file.path().to_string_lossy().replace('\\', "/");
            let name = path[folder.len() + 1..].replace("Cargo.toml.in", "Cargo.toml");
            files.insert(name, file.contents().to_vec());
        }
    }
    files
}

/// The files below `folder`, named from there.
pub fn below(files: &Files, folder: &str) -> Files {
    let prefix = format!("{folder}/");
    files
        .iter()
        .filter_map(|(name, content)| Some((name.strip_prefix(&prefix)?.to_owned(), content.clone())))
        .collect()
}

/// A SHA-256 of the files' names and contents.
pub fn digest(files: &Files) -> String {
    digest_of_parts(files.iter().flat_map(|(name, content)| [name.as_bytes(), content]))
}

/// A SHA-256 that also tells where one part ends and the next begins.
pub fn digest_of_parts<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    crate::common::text::hex(&hash.finalize())
}

/// Stores each file as a string where it is text, so that results stay readable.
pub mod as_text {
    use super::{BTreeMap, Files};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Content {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(files: &Files, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(files.iter().map(|(name, bytes)| {
            let text = String::from_utf8(bytes.clone());
            (name, text.map_or_else(|error| Content::Bytes(error.into_bytes()), Content::Text))
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Files, D::Error> {
        let stored = BTreeMap::<String, Content>::deserialize(deserializer)?;
        let bytes = |content| match content {
            Content::Text(text) => text.into_bytes(),
            Content::Bytes(bytes) => bytes,
        };
        Ok(stored.into_iter().map(|(name, content)| (name, bytes(content))).collect())
    }
}

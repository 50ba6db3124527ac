//! Relative paths, so that a folder and the spec that it names can move together.

use crate::common::error::Result;
use std::path::{Component, Path, PathBuf};

/// The way from a folder to a path, with `/` between its parts.
pub fn path_from(folder: &Path, path: &Path) -> Result<String> {
    let (folder, path) = (resolved(folder)?, resolved(path)?);
    let shared = folder.components().zip(path.components()).take_while(|(one, other)| one == other).count();
    if shared == 0 {
        return Ok(path.display().to_string());
    }
    let way =
        folder.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared));
    Ok(way.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/"))
}

/// The way to a spec. With `./`, a folder is never taken for the built-in spec of its name.
pub fn spec_from(folder: &Path, spec: &Path) -> Result<String> {
    let way = path_from(folder, spec)?;
    Ok(if way.contains(['/', '\\']) { way } else { format!("./{way}") })
}

/// A canonical path, though its last parts may not exist yet.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let existing = path.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(&path);
    Ok(existing.canonicalize()?.join(path.strip_prefix(existing)?))
}

//! What the tests share.

use assert_cmd::Command;
use serde_json::Value;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub fn mazegrade() -> Command {
    Command::new(env!("CARGO_BIN_EXE_mazegrade"))
}

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A temporary folder that holds these files.
pub fn folder_with<Content: AsRef<[u8]>>(files: &[(&str, Content)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

/// The JSON result of `mazegrade check` for one submission.
pub fn check(spec: &str, path: &Path) -> Value {
    let output = mazegrade().args(["check", spec, "--format", "json"]).arg(path).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    let mut results: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no JSON: {stderr}"));
    results["submissions"][0].take()
}

/// The ids of the criteria that did not pass, extra credit aside.
pub fn lost(result: &Value) -> Vec<&str> {
    let criteria = result["criteria"].as_array().unwrap().iter();
    let missed = criteria.filter(|criterion| criterion["verdict"] != "pass" && criterion["extra"] != true);
    missed.map(|criterion| criterion["id"].as_str().unwrap()).collect()
}

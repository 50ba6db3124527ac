//! The builds of mazegrade that a student bundle carries, and how to install them.

use super::package::Package;
use crate::common::error::{Result, bad_input};
use crate::common::files::Files;
use regex::Regex;
use std::path::PathBuf;

/// `submission::kinds` knows it for a tool's, so that a student may hand in the whole bundle.
const FOLDER: &str = "mazegrade-install";
pub const INSTRUCTIONS: &str = "INSTALL.md";

#[derive(Default)]
pub struct Installers {
    /// The wheels and the instructions.
    pub files: Files,
    pub programs: Files,
}

pub fn gather(paths: &[PathBuf]) -> Result<Installers> {
    let mut installers = Installers::default();
    for path in paths {
        let package = Package::read(path)?;
        let refused = |why: &str| bad_input(format!("{} {why}; nothing was written", path.display()));
        let place = place_of(&package).map_err(|why| refused(&why))?;
        let earlier = match package.wheel {
            Some(wheel) => installers.files.insert(place, wheel),
            None => installers.programs.insert(place, package.program),
        };
        if earlier.is_some() {
            return Err(refused("is for the same system as another of these files"));
        }
    }
    if !paths.is_empty() {
        installers.files.insert(INSTRUCTIONS.to_owned(), instructions(&installers).into_bytes());
    }
    Ok(installers)
}

fn place_of(package: &Package) -> Result<String, String> {
    let system = package.system().ok_or("is neither a wheel nor a program for Linux, macOS or Windows")?;
    if let Some(mismatch) = package.mismatch() {
        return Err(mismatch);
    }
    if package.wheel.is_none() {
        return Ok(format!("{FOLDER}/{system}/mazegrade{}", if system == "windows" { ".exe" } else { "" }));
    }
    let name = package.path.file_name().unwrap_or_default().to_string_lossy();
    let form = Regex::new(r"^mazegrade-[0-9.]+-py3-none-[a-z0-9_.]+\.whl$").expect("the pattern is valid");
    if !form.is_match(&name) {
        return Err("has been renamed, and pip chooses a wheel by its name".to_owned());
    }
    Ok(format!("{FOLDER}/{name}"))
}

fn instructions(installers: &Installers) -> String {
    let mut text =
        "# Installing mazegrade\n\nOpen a terminal in the folder that holds this file.\n\n".to_owned();
    if !installers.files.is_empty() {
        text += &format!(
            "With Python 3, this installs the right copy for your computer. It needs no network.\n\n    \
             pip install --no-index --find-links {FOLDER} mazegrade\n\n\
             If pip refuses, or `mazegrade` is not found afterwards, run the line for your system, and then pip again.\n\
             Each new terminal then needs the part after the semicolon.\n\n    \
             python3 -m venv ~/mazegrade; . ~/mazegrade/bin/activate          # macOS, Linux\n    \
             py -m venv $HOME\\mazegrade; & $HOME\\mazegrade\\Scripts\\activate    # Windows PowerShell\n\n"
        );
    }
    if !installers.programs.is_empty() {
        text += "The program is one file. Copy the one for your computer to a folder on your PATH, \
            or run it by its full name.\n\n";
        text.extend(installers.programs.keys().map(|name| format!("- `{name}`\n")));
        text += "\nOn macOS and Linux, first run `chmod +x FILE`. \
            If macOS will not open it, run `xattr -d com.apple.quarantine FILE`.\n\n";
    }
    text + "Then `mazegrade doctor` says whether you have a compiler, \
        and `mazegrade check` in the folder of your work checks it.\n"
}

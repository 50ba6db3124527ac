//! A file that holds a build of mazegrade: the program itself, or a wheel.

use crate::cli::autograde::GRADER;
use crate::common::error::{Result, bad_input};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

/// Several times an unoptimised build.
const LARGEST_PROGRAM: u64 = 512 << 20;

pub struct Package {
    pub path: PathBuf,
    pub program: Vec<u8>,
    /// The whole file, if the program is in a wheel.
    pub wheel: Option<Vec<u8>>,
}

impl Package {
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |why: String| bad_input(format!("cannot read {}: {why}", path.display()));
        let bytes = std::fs::File::open(path).and_then(read_up_to_limit);
        let bytes = bytes.map_err(|error| unreadable(error.to_string()))?;
        if path.extension().is_none_or(|extension| extension != "whl") {
            return Ok(Self { path: path.to_owned(), program: bytes, wheel: None });
        }
        let program = program_in_wheel(&bytes).map_err(|error| unreadable(format!("{error:#}")))?;
        Ok(Self { path: path.to_owned(), program, wheel: Some(bytes) })
    }

    /// Why it cannot stand in for the program that is running, if it cannot.
    pub fn mismatch(&self) -> Option<String> {
        let name = regex::bytes::Regex::new(&regex::escape(GRADER)).expect("the text is escaped");
        let version = env!("CARGO_PKG_VERSION");
        (!name.is_match(&self.program))
            .then(|| format!("is not mazegrade {version}, so it might grade differently"))
    }

    /// The system that the program is for, as a folder's name.
    pub fn system(&self) -> Option<&'static str> {
        const MACH_O: [u8; 4] = [0xCF, 0xFA, 0xED, 0xFE];
        let header = self.program.get(..20)?;
        if header.starts_with(b"\x7FELF") {
            return match u16::from_le_bytes([header[18], header[19]]) {
                elf::abi::EM_X86_64 => Some("linux-x86_64"),
                elf::abi::EM_AARCH64 => Some("linux-arm64"),
                _ => None,
            };
        }
        match header.strip_prefix(&MACH_O).unwrap_or(header) {
            [7, 0, 0, 1, ..] => Some("macos-intel"),
            [12, 0, 0, 1, ..] => Some("macos-apple-silicon"),
            // One file for both processors.
            [0xCA, 0xFE, 0xBA, 0xBE, ..] => Some("macos"),
            [b'M', b'Z', ..] => Some("windows"),
            _ => None,
        }
    }
}

fn program_in_wheel(wheel: &[u8]) -> Result<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(wheel))?;
    for file in ["mazegrade", "mazegrade.exe"] {
        let name = format!("mazegrade-{}.data/scripts/{file}", env!("CARGO_PKG_VERSION"));
        if let Ok(program) = archive.by_name(&name) {
            return Ok(read_up_to_limit(program)?);
        }
    }
    Err(bad_input(format!("it is not a wheel of mazegrade {}", env!("CARGO_PKG_VERSION"))))
}

fn read_up_to_limit(file: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if file.take(LARGEST_PROGRAM).read_to_end(&mut bytes)? as u64 == LARGEST_PROGRAM {
        return Err(std::io::Error::other("it is far larger than any build of mazegrade"));
    }
    Ok(bytes)
}

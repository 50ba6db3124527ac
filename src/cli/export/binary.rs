//! The copy of the grader that an export carries, and whether it will run where it is going.

use crate::cli::autograde::GRADER;
use crate::error::{Context, Result, bad_input};
use elf::endian::AnyEndian;
use elf::{ElfBytes, ParseError, abi};
use std::path::PathBuf;

/// Ubuntu 22.04's.
const NEWEST_GLIBC: [u32; 2] = [2, 35];
const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2\0";
const LIBRARIES: [&str; 7] = [
    "libc.so.6",
    "libm.so.6",
    "libdl.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libgcc_s.so.1",
    "ld-linux-x86-64.so.2",
];

const HOW_TO_GET_ONE: &str = "\
Build this version of mazegrade on Ubuntu 22.04 or Debian 12 for x86-64. With Docker, in its source folder:

  docker run --rm --platform linux/amd64 -v \"$PWD\":/src -w /src rust:1-bookworm \\
    cargo build --release --locked --target-dir target/linux

Then export again with --binary target/linux/release/mazegrade";

#[derive(clap::Args)]
pub struct Binary {
    /// A mazegrade built for x86-64 Linux, to pack in place of this one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

impl Binary {
    pub fn read(&self) -> Result<Vec<u8>> {
        let path =
            self.binary.clone().map_or_else(std::env::current_exe, Ok).context("cannot find this program")?;
        let bytes = std::fs::read(&path)
            .map_err(|error| bad_input(format!("cannot read {}: {error}", path.display())))?;
        let obstacle = match obstacle(&bytes) {
            Ok(None) if holds(&bytes, GRADER) => return Ok(bytes),
            Ok(None) => {
                format!("is not mazegrade {}, so it might grade differently", env!("CARGO_PKG_VERSION"))
            }
            Ok(Some(obstacle)) => format!("will not run on Ubuntu 22.04: {obstacle}"),
            Err(_) => "will not run on Ubuntu 22.04: it is not a Linux program".to_owned(),
        };
        Err(bad_input(format!("{} {obstacle}.\n{HOW_TO_GET_ONE}", path.display())))
    }
}

fn holds(bytes: &[u8], text: &str) -> bool {
    regex::bytes::Regex::new(&regex::escape(text)).is_ok_and(|text| text.is_match(bytes))
}

/// What the system's loader would refuse.
fn obstacle(bytes: &[u8]) -> Result<Option<String>, ParseError> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(bytes)?;
    if file.ehdr.e_machine != abi::EM_X86_64 {
        return Ok(Some("it is not built for x86-64".to_owned()));
    }
    let Some(loader) = file.segments().into_iter().flatten().find(|segment| segment.p_type == abi::PT_INTERP)
    else {
        return Ok(None);
    };
    let loader = file.segment_data(&loader)?;
    if loader != LOADER {
        return Ok(Some(format!("it needs {}", String::from_utf8_lossy(loader).trim_end_matches('\0'))));
    }
    let Some((symbols, names)) = file.dynamic_symbol_table()? else {
        return Ok(Some("what it needs cannot be read".to_owned()));
    };
    for entry in file.dynamic()?.into_iter().flatten().filter(|entry| entry.d_tag == abi::DT_NEEDED) {
        let library = names.get(entry.d_val() as usize)?;
        if !LIBRARIES.contains(&library) {
            return Ok(Some(format!("it needs {library}")));
        }
    }
    let Some(versions) = file.symbol_version_table()? else { return Ok(None) };
    for index in 0..symbols.len() {
        let needed = versions.get_requirement(index)?.filter(|needed| needed.flags & abi::VER_FLG_WEAK == 0);
        if let Some(version) =
            needed.and_then(|needed| needed.name.strip_prefix("GLIBC_")).filter(|version| is_too_new(version))
        {
            let [major, minor] = NEWEST_GLIBC;
            return Ok(Some(format!(
                "it needs version {version} of the C library, which there is {major}.{minor}"
            )));
        }
    }
    Ok(None)
}

fn is_too_new(version: &str) -> bool {
    let numbers: Result<Vec<u32>, _> = version.split('.').map(str::parse).collect();
    numbers.map_or(true, |numbers| numbers.as_slice() > NEWEST_GLIBC.as_slice())
}

#[cfg(test)]
mod tests {
    use super::is_too_new;

    #[test]
    fn versions_are_compared_as_numbers() {
        assert_eq!(
            ["2.2.5", "2.4", "2.35", "2.36", "2.100", "PRIVATE"].map(is_too_new),
            [false, false, false, true, true, true]
        );
    }
}

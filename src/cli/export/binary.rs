//! The copy of the grader that an export carries, and whether it will run where it is going.

use super::package::Package;
use crate::common::error::{Context, Result, bad_input};
use elf::endian::AnyEndian;
use elf::{ElfBytes, ParseError, abi};
use std::path::PathBuf;

/// Where an export runs.
#[derive(Clone, Copy)]
pub struct Destination {
    name: &'static str,
    glibc: [u32; 2],
}

pub const GRADESCOPE: Destination = Destination { name: "Ubuntu 22.04", glibc: [2, 35] };
/// The runner that `templates/workflow.yml` names.
pub const WORKFLOW_RUNNER: Destination = Destination { name: "Ubuntu 24.04", glibc: [2, 39] };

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
The wheel for x86-64 Linux runs there. To build it, on any system, in this version's source folder:

  pip install 'maturin[zig]'
  rustup target add x86_64-unknown-linux-gnu
  maturin build --release --locked --zig --compatibility manylinux2014 --target x86_64-unknown-linux-gnu

Then export again with --binary and the file in target/wheels.";

#[derive(clap::Args)]
pub struct Binary {
    /// A mazegrade built for x86-64 Linux, or its wheel, to pack in place of this one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

impl Binary {
    pub fn read(&self, destination: Destination) -> Result<Vec<u8>> {
        let path =
            self.binary.clone().map_or_else(std::env::current_exe, Ok).context("cannot find this program")?;
        let package = Package::read(&path)?;
        let obstacle = obstacle(&package.program, destination.glibc)
            .unwrap_or_else(|_| Some("it is not a Linux program".to_owned()))
            .map(|obstacle| format!("will not run on {}: {obstacle}", destination.name));
        match obstacle.or_else(|| package.mismatch()) {
            Some(why) => Err(bad_input(format!("{} {why}.\n{HOW_TO_GET_ONE}", path.display()))),
            None => Ok(package.program),
        }
    }
}

/// What the system's loader would refuse.
fn obstacle(bytes: &[u8], glibc: [u32; 2]) -> Result<Option<String>, ParseError> {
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
        if let Some(version) = needed
            .and_then(|needed| needed.name.strip_prefix("GLIBC_"))
            .filter(|version| is_too_new(version, glibc))
        {
            let [major, minor] = glibc;
            return Ok(Some(format!(
                "it needs version {version} of the C library, which there is {major}.{minor}"
            )));
        }
    }
    Ok(None)
}

fn is_too_new(version: &str, newest: [u32; 2]) -> bool {
    let numbers: Result<Vec<u32>, _> = version.split('.').map(str::parse).collect();
    numbers.map_or(true, |numbers| numbers.as_slice() > newest.as_slice())
}

#[cfg(test)]
mod tests {
    use super::is_too_new;

    #[test]
    fn versions_are_compared_as_numbers() {
        assert_eq!(
            ["2.2.5", "2.4", "2.35", "2.36", "2.100", "PRIVATE"].map(|version| is_too_new(version, [2, 35])),
            [false, false, false, true, true, true]
        );
    }
}

//! The shim for Windows, which preloads nothing, so that each native build links it in.
//! A program that is built without it still runs, with its own clock and with guessed turns.

use crate::files::Files;

/// The one of [`sources`] to compile. C and C++ builds do so themselves, to suit their C library.
pub const UNIT: &str = "mazegrade-shim/windows.c";

/// An object file for Rust programs. Empty on other systems, and where the grader was built without MinGW.
pub const RUST_OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/rust-shim"));

pub fn sources() -> Files {
    let files = [
        ("windows.c", include_str!("shim/windows.c")),
        ("windows_c.h", include_str!("shim/windows_c.h")),
        ("pinned.h", include_str!("shim/pinned.h")),
        ("announcing.h", include_str!("shim/announcing.h")),
        ("console.h", include_str!("shim/console.h")),
    ];
    files.into_iter().map(|(name, text)| (format!("mazegrade-shim/{name}"), text.into())).collect()
}

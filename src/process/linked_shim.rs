//! The shim for Windows, which preloads nothing, so that each native build links it in.
//! A program that is built without it still runs, with its own clock and with guessed turns.

use crate::common::files::Files;

/// The one of [`sources`] to compile. C and C++ builds do so themselves, to suit their C library.
pub const UNIT: &str = "mazegrade-shim/windows.c";

/// The folder of [`sources`] whose headers must come before the system's, in a program that has the shim.
pub const HEADERS: &str = "mazegrade-shim/include";

/// For the link of a C or C++ program that has the shim.
pub const LINKER_FLAG: &str =
    "-Wl,--wrap=_ZNSt13random_device9_M_getvalEv,--wrap=_ZNSt13random_device16_M_getval_pretr1Ev";

/// An object file for Rust programs. Empty on other systems, and where the grader was built without MinGW.
pub const RUST_OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/rust-shim"));

pub fn sources() -> Files {
    let files = [
        ("windows.c", include_str!("shim/windows.c")),
        ("windows_c.h", include_str!("shim/windows_c.h")),
        ("pinned.h", include_str!("shim/pinned.h")),
        ("announcing.h", include_str!("shim/announcing.h")),
        ("console.h", include_str!("shim/console.h")),
        ("rand.h", include_str!("shim/rand.h")),
    ];
    let files = files.map(|(name, text)| (format!("mazegrade-shim/{name}"), text.into()));
    // The shim's `rand` is that of Linux. These are all the ways to the header that gives its range.
    let headers = ["stdlib.h", "cstdlib", "bits/std_abs.h"].map(|name| {
        let text = format!("#include_next <{name}>\n#undef RAND_MAX\n#define RAND_MAX 2147483647\n");
        (format!("{HEADERS}/{name}"), text.into())
    });
    files.into_iter().chain(headers).collect()
}

//! Tells Cargo about the folders that the binary embeds, and compiles the shims that it carries.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const SHIM: &str = "src/process/shim";
const FLAGS: [&str; 7] = [
    "-std=gnu11",
    "-O1",
    "-Wall",
    "-fno-stack-protector",
    "-fno-sanitize=undefined",
    "-fno-builtin",
    "-U_FORTIFY_SOURCE",
];

fn main() {
    for folder in ["specs", "fixtures", "examples", SHIM] {
        println!("cargo::rerun-if-changed={folder}");
    }
    println!("cargo::rustc-check-cfg=cfg(supervised, fuzzing)");
    let (unix_shim, rust_shim) = (empty_file("unix-shim"), empty_file("rust-shim"));
    let is_built = match target("OS").as_str() {
        "windows" => object_for_windows("windows.c", &rust_shim),
        "macos" => library_for_macos("unix.c", &unix_shim),
        _ => library_for_linux("unix.c", &unix_shim),
    };
    // The portable path works without its shim, only less well, so that is no reason to fail an installation.
    if !is_built {
        println!("cargo::warning=the shim does not compile here, so some programs' turns will be guessed");
        empty_file("unix-shim");
        empty_file("rust-shim");
    }
    if target("OS") == "linux" && matches!(target("ARCH").as_str(), "x86_64" | "aarch64") {
        println!("cargo::rustc-cfg=supervised");
        assert!(
            library_for_linux("supervised.c", &empty_file("supervised-shim")),
            "the shim does not compile"
        );
    }
}

fn target(part: &str) -> String {
    env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default()
}

fn empty_file(name: &str) -> PathBuf {
    let path = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join(name);
    std::fs::write(&path, []).expect("OUT_DIR can be written to");
    path
}

fn compiler() -> cc::Tool {
    cc::Build::new().cargo_metadata(false).get_compiler()
}

fn make(product: &Path, command: &mut Command) -> bool {
    command.arg("-o").arg(product).status().is_ok_and(|status| status.success())
}

fn compile(source: &str, product: &Path, command: &mut Command) -> bool {
    make(product, command.args(FLAGS).arg(format!("{SHIM}/{source}")))
}

/// Links against no C library, so that no symbol has a version and the shim loads on any system.
/// It compiles in a step of its own, since `-nostdlib` hides the headers from Zig.
fn library_for_linux(source: &str, product: &Path) -> bool {
    let cc = || Command::new(compiler().path());
    let library = ["-shared", "-fPIC", "-nostdlib", "-s"];
    let (object, libdl) = (empty_file("shim.o"), empty_file("empty-libdl.so"));
    let atomics = (target("ARCH") == "aarch64").then_some("-mno-outline-atomics");
    let link = |flag: Option<&str>| {
        make(product, cc().args(library).args(flag).arg(&object).arg("-Wl,--no-as-needed").arg(&libdl))
    };
    // Before glibc 2.34 `dlsym` is in libdl. An empty library of that name makes the shim ask for it.
    make(&libdl, cc().args(library).arg("-Wl,-soname,libdl.so.2").arg(empty_file("empty.c")))
        && compile(source, &object, cc().args(["-c", "-fPIC"]).args(atomics))
        // Zig would add its own `memcpy`, `sin` and more, for every program to use. GCC refuses this flag.
        && (link(Some("-rtlib=none")) || link(None))
}

/// The compiler's own flags name the processor, which may not be this machine's.
fn library_for_macos(source: &str, product: &Path) -> bool {
    compile(source, product, compiler().to_command().arg("-shared"))
}

/// Rust students need have no C compiler, so theirs is compiled here. That takes MinGW.
fn object_for_windows(source: &str, product: &Path) -> bool {
    let mingw = if compiler().is_like_msvc() { "gcc".into() } else { compiler().path().to_owned() };
    compile(source, product, Command::new(mingw).args(["-c", "-DFOR_RUST"]))
}

//! Tells Cargo about the folders that the binary embeds, and compiles the shims that it carries.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const SHIM: &str = "src/process/shim";
const FLAGS: [&str; 6] =
    ["-std=gnu11", "-O1", "-Wall", "-fno-stack-protector", "-fno-builtin", "-U_FORTIFY_SOURCE"];

fn main() {
    for folder in ["specs", "fixtures", SHIM] {
        println!("cargo::rerun-if-changed={folder}");
    }
    println!("cargo::rustc-check-cfg=cfg(supervised, fuzzing)");
    match target("OS").as_str() {
        "windows" => embed_if_built("windows.c", "rust-shim", object_for_windows()),
        "macos" => embed_if_built("unix.c", "unix-shim", library_for_macos()),
        _ => embed_if_built("unix.c", "unix-shim", library_for_linux()),
    }
    if target("OS") == "linux" && matches!(target("ARCH").as_str(), "x86_64" | "aarch64") {
        println!("cargo::rustc-cfg=supervised");
        assert!(compile("supervised.c", "supervised-shim", library_for_linux()), "the shim does not compile");
    }
}

fn target(part: &str) -> String {
    env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default()
}

fn out(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join(name)
}

fn compiler() -> cc::Tool {
    cc::Build::new().cargo_metadata(false).get_compiler()
}

fn compile(source: &str, name: &str, mut command: Command) -> bool {
    command.args(FLAGS).arg(format!("{SHIM}/{source}")).arg("-o").arg(out(name));
    command.status().is_ok_and(|status| status.success()) && out(name).exists()
}

/// The portable path works without its shim, only less well, so that is no reason to fail an installation.
fn embed_if_built(source: &str, name: &str, command: Command) {
    if !compile(source, name, command) {
        println!("cargo::warning={source} does not compile here, so some programs' turns will be guessed");
        std::fs::write(out(name), []).expect("OUT_DIR can be written to");
    }
}

/// Links against no C library, so that no symbol has a version and the shim loads on any system.
fn library_for_linux() -> Command {
    let library = || {
        let mut command = Command::new(compiler().path());
        command.args(["-shared", "-fPIC", "-nostdlib", "-s"]);
        command
    };
    // Before glibc 2.34 `dlsym` is in libdl. An empty library of that name makes the shim ask for it.
    let (nothing, libdl) = (out("empty.c"), out("empty-libdl.so"));
    std::fs::write(&nothing, []).expect("OUT_DIR can be written to");
    let _ = library().arg("-Wl,-soname,libdl.so.2").arg(nothing).arg("-o").arg(&libdl).status();
    let mut command = library();
    if target("ARCH") == "aarch64" {
        command.arg("-mno-outline-atomics");
    }
    command.arg("-Wl,--no-as-needed").arg(libdl);
    command
}

/// These flags name the processor, which may not be this machine's.
fn library_for_macos() -> Command {
    let mut command = compiler().to_command();
    command.arg("-shared");
    command
}

/// Rust students need have no C compiler, so theirs is compiled here. That takes MinGW.
fn object_for_windows() -> Command {
    let mut command =
        Command::new(if compiler().is_like_msvc() { "gcc".into() } else { compiler().path().to_owned() });
    command.args(["-c", "-DFOR_RUST"]);
    command
}

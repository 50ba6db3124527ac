//! Tells Cargo about the folders that the binary embeds, and compiles the shim that it preloads.

use std::env;
use std::path::PathBuf;

const SHIM: &str = "src/process/linux/shim";

fn main() {
    println!("cargo::rerun-if-changed=specs");
    println!("cargo::rerun-if-changed=fixtures");
    println!("cargo::rerun-if-changed={SHIM}");
    println!("cargo::rustc-check-cfg=cfg(supervised, fuzzing)");
    let target = |part: &str| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux" && matches!(target("ARCH").as_str(), "x86_64" | "aarch64") {
        println!("cargo::rustc-cfg=supervised");
        compile_shim();
    }
}

/// Links against no C library, so that no symbol has a version and the shim loads on any system.
fn compile_shim() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let compiler = cc::Build::new().cargo_metadata(false).get_compiler();
    let library = || {
        let mut command = std::process::Command::new(compiler.path());
        command.args(["-shared", "-fPIC", "-nostdlib", "-s"]);
        command
    };
    let run = |command: &mut std::process::Command| {
        let status = command.status().expect("a C compiler is installed");
        assert!(status.success(), "failed: {command:?}");
    };
    // Before glibc 2.34 `dlsym` is in libdl. An empty library of that name makes the shim ask for it.
    let libdl = out.join("empty-libdl.so");
    run(library().args(["-Wl,-soname,libdl.so.2", "-x", "c", "/dev/null", "-o"]).arg(&libdl));
    let mut shim = library();
    shim.args(["-std=gnu11", "-O1", "-Wall", "-fno-stack-protector", "-fno-builtin", "-U_FORTIFY_SOURCE"]);
    if env::var("CARGO_CFG_TARGET_ARCH").as_deref() == Ok("aarch64") {
        shim.arg("-mno-outline-atomics");
    }
    shim.arg(format!("{SHIM}/shim.c")).arg("-Wl,--no-as-needed").arg(libdl);
    run(shim.arg("-o").arg(out.join("shim.so")));
}

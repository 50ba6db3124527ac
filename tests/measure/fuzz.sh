#!/bin/sh
# Fuzzes the readers of untrusted bytes, one after another. It needs `cargo install cargo-fuzz` and a JDK.
# Usage: tests/measure/fuzz.sh [SECONDS FOR EACH] [READER]...
# The build, the corpus and each input that fails stay in target/fuzz, for the next run.
set -eu

repository=$(cd "$(dirname "$0")/../.." && pwd)
kept=${CARGO_TARGET_DIR:-$repository/target}/fuzz
seconds=${1:-60}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- mouse-race food-maze room-maze scripted maze-file transcript class-file java cpp rust

# A second Cargo.toml in the repository would break `cargo install --git`.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cp "$repository/Cargo.lock" "$work"
cat >"$work/Cargo.toml" <<END
[package]
name = "mazegrade-fuzz"
version = "0.0.0"
edition = "2024"
metadata.cargo-fuzz = true

[dependencies]
libfuzzer-sys = "0.4"
mazegrade = { path = "$repository" }

[[bin]]
name = "readers"
path = "readers.rs"

[profile.dev]
debug = false
incremental = false

[profile.dev.package]
$(printf '%s.opt-level = 1\n' mazegrade libfuzzer-sys aho-corasick memchr regex-automata regex-syntax tree-sitter)
END
cat >"$work/readers.rs" <<'END'
#![no_main]
use mazegrade::fuzzing::{Reader, reader};
use std::{env, fs, sync::LazyLock};

static READER: LazyLock<Reader> = LazyLock::new(|| reader(&env::var("READER").unwrap()));

fn write_samples() {
    for (index, sample) in READER.samples.iter().enumerate() {
        fs::write(format!("{}/sample-{index}", env::var("CORPUS").unwrap()), sample).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_samples(), |bytes: &[u8]| (READER.read)(bytes));
END

# Only our own code is traced. Tracing the crates that it uses would slow every input many times over.
cat >"$work/rustc" <<'END'
#!/bin/sh
case $CARGO_PKG_NAME in mazegrade*) exec "$@" ;; esac
for word; do
    shift
    case $word in -Cpasses=sancov* | -Cllvm-args=-sanitizer* | -Cdebug-assertions) ;; *) set -- "$@" "$word" ;; esac
done
exec "$@"
END
chmod +x "$work/rustc"

# The readers are safe Rust, so no sanitizer is needed, and stable Rust will do.
cd "$repository"
RUSTC_WRAPPER=$work/rustc cargo fuzz build --fuzz-dir "$work" --target-dir "$kept/target" --dev --sanitizer none readers

status=0
for reader; do
    corpus=$kept/corpus/$reader
    log=$kept/$reader.log
    mkdir -p "$corpus"
    if [ "$reader" = class-file ]; then javac -d "$corpus" fixtures/mouse-race/submissions/java-plain/*.java; fi
    if READER=$reader CORPUS=$corpus "$kept"/target/*/debug/readers "$corpus" -max_total_time="$seconds" \
        -timeout=60 -artifact_prefix="$kept/$reader-" 2>"$log"; then
        echo "$reader: $(tail -n 1 "$log")"
    else
        echo "$reader: FAILED, see $log"
        status=1
    fi
done
exit $status

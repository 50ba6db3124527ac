#!/bin/sh
# Makes one small change to the code at a time, and lists each that no test notices.
# It needs `cargo install cargo-mutants`.
# Usage: tests/measure/mutants.sh MODE [FLAG FOR CARGO MUTANTS]...
#   references   the games' rules in reference/, against their own tests
# The results stay in target/mutants/MODE, so that --iterate tries only what the last run missed.
set -eu

repository=$(cd "$(dirname "$0")/../.." && pwd)
mode=${1:-}
[ $# -eq 0 ] || shift
kept=$(realpath -m "${CARGO_TARGET_DIR:-$repository/target}/mutants/$mode")

# A second Cargo.toml in the repository would break `cargo install --git`.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# The references know nothing of src/, so as a crate of their own they build in a second or two.
references() {
    cp -R "$repository/reference" "$repository/Cargo.lock" "$work"
    cd "$work"
    echo 'pub mod reference;' >lib.rs
    cat >Cargo.toml <<END
[package]
name = "mazegrade-references"
version = "0.0.0"
edition = "2024"

[lib]
path = "lib.rs"
doctest = false

[dependencies]
$(grep '^serde = ' "$repository/Cargo.toml")

[profile.dev]
debug = false
END
    # A mutant that loops may also allocate. Only the tests are bounded, as the compiler needs more.
    mkdir .cargo
    cat >.cargo/config.toml <<'END'
[target.'cfg(unix)']
runner = ["sh", "-c", 'ulimit -v 1000000 && exec "$0" "$@"']
END
    # The default `files_written` returns `Vec::new()`, so this mutant changes nothing.
    same='replace Console::files_written .* with vec!\[\]$'
    CARGO_TARGET_DIR=$work/target RUST_TEST_THREADS=1 RUST_BACKTRACE=0 \
        cargo mutants --in-place --timeout 5 --exclude-re "$same" --output "$kept" "$@" || status=$?
}

status=0
case $mode in
references)
    mkdir -p "$kept"
    references "$@"
    ;;
*)
    echo "Usage: $0 references [FLAG FOR CARGO MUTANTS]..." >&2
    exit 2
    ;;
esac

# Status 3 means that some mutants timed out, but a test that hangs has noticed its mutant.
if [ $status -eq 3 ] && [ ! -s "$kept/mutants.out/missed.txt" ]; then status=0; fi
exit $status

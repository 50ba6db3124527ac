#!/bin/sh
# Makes one small change to the code at a time, and lists each that no test notices.
# It needs `cargo install cargo-mutants cargo-nextest`.
# Usage: tests/measure/mutants.sh PART [FLAG FOR CARGO MUTANTS]...
# PART is references, engine, rubric, class-tests, or a judge: mouse_race, food_maze, room_maze or scripted.
# After `engine`, the part `survivors` tries what the engine's own tests missed against those of the judges.
# For a sample, add `--sharding round-robin --shard 0/20`. The results stay in target/mutants/PART.
set -eu

repository=$(cd "$(dirname "$0")/../.." && pwd)
part=${1:?name a part: see the top of this script}
shift
kept=$(realpath -m "${CARGO_TARGET_DIR:-$repository/target}/mutants")
mkdir -p "$kept"

# A second Cargo.toml in the repository would break `cargo install --git`.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$repository"
cp -R Cargo.toml Cargo.lock build.rs README.md docs src reference specs examples fixtures tests "$work"
cd "$work"

# Each mutant is a new build, so a part that knows little of the rest becomes a crate of its own.
keep_only() {
    mv reference src
    rm build.rs
    for file in src/*; do
        case " $* " in *" $(basename "$file" .rs) "*) ;; *) rm -r "$file" ;; esac
    done
    { echo '#![allow(unused)]' && printf 'mod %s;\n' "$@"; } >src/lib.rs
    {
        printf '[package]\nname = "part"\nversion = "0.0.0"\nedition = "2024"\nautotests = false\n[dependencies]\n'
        sed -n '/dependencies]/,$p' "$repository/Cargo.toml" | grep -E '^[a-z0-9_-]+ = (\{ version|"[0-9])' | while read -r name rest; do
            if grep -rqw "$(echo "$name" | tr - _)::[a-zA-Z_{]*" src; then echo "$name $rest"; fi
        done
        printf '[profile.dev]\ndebug = false\ndebug-assertions = false\noverflow-checks = true\n'
        printf 'opt-level = %s\n[profile.dev.package."*"]\nopt-level = 1\n' "$opt_level"
    } >Cargo.toml
    # A mutant that loops may also allocate. Only the tests are bounded, as the compiler needs more.
    mkdir .cargo
    cat >.cargo/config.toml <<'END'
[target.'cfg(unix)']
runner = ["sh", "-c", 'ulimit -v 2000000 && exec "$0" "$@"']
END
}

keep_only_judge() {
    for game in mouse_race food_maze room_maze; do
        [ "$game" = "$1" ] || sed -i "/\b$game\b/d" src/games/mod.rs
    done
    sed -i '/^#\[cfg(test)\]$/{N;/mod tests;/d}' src/games/mod.rs
    find reference -name '*.rs' -exec sed -i '/^#\[cfg(test)\]$/,+1d' {} +
    keep_only common engine games model reference
}

opt_level=0
case $part in
references)
    keep_only reference
    # The default `files_written` returns `Vec::new()`, so this mutant changes nothing.
    set -- --exclude-re 'replace Console::files_written .* with vec!\[\]$' --timeout 5 "$@"
    ;;
engine)
    find reference src/common src/model -name '*.rs' -exec sed -i '/^#\[cfg(test)\]$/s/test/any()/' {} +
    keep_only common engine model reference
    set -- --file 'src/engine/**' --timeout 10 "$@" -- engine::
    ;;
survivors)
    opt_level=1
    keep_only common engine games model reference
    export CARGO_TARGET_DIR="$kept/build"
    cargo nextest run --lib --status-level none games::
    results=$kept/engine/mutants.out
    while IFS=: read -r file line column change; do
        for patch in "$results/diff/$(echo "$file" | sed 's|/|__|g')_line_${line}_col_$column"[._]*; do
            grep -qF -- "${change# }" "$patch" && break
        done
        patch --quiet --backup "$file" "$patch"
        verdict=caught
        if timeout 600 cargo nextest run --lib games:: >/dev/null 2>&1 </dev/null; then verdict=MISSED; fi
        echo "$verdict $file:$line:$change"
        cp "$file.orig" "$file"
    done <"$results/missed.txt"
    exit
    ;;
rubric) set -- --file src/score/rubric.rs "$@" -- rubric:: ;;
class-tests) set -- --file 'src/games/room_maze/classes/**' --test-tool nextest "$@" -- grader::tests ;;
scripted)
    keep_only_judge scripted
    set -- --file 'src/games/scripted/**' --timeout 10 "$@"
    ;;
mouse_race | food_maze | room_maze)
    opt_level=1
    keep_only_judge "$part"
    set -- --exclude 'src/games/room_maze/classes/**' "$@"
    # Nextest stops at the first failure.
    set -- --file "src/games/$part/**" --test-tool nextest "$@" -- -E 'not test(scripted)'
    ;;
*) echo "There is no part $part: see the top of $0" >&2 && exit 2 ;;
esac

status=0
CARGO_TARGET_DIR=$kept/build RUST_BACKTRACE=0 \
    cargo mutants --in-place --cargo-arg=--lib --output "$kept/$part" "$@" || status=$?
# Status 3 means that some mutants timed out, but a test that hangs has noticed its mutant.
if [ $status -eq 3 ] && [ ! -s "$kept/$part/mutants.out/missed.txt" ]; then status=0; fi
exit $status

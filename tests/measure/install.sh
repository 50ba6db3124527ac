#!/bin/sh
# Installs the last commit in each supported way, and has each copy grade the demo after its source is gone.
# Usage: tests/measure/install.sh [FLAG FOR CARGO INSTALL]...   for example --debug or --offline
# The three share one target folder, so dependencies are built once. Set CARGO_TARGET_DIR to keep it.
set -eu

repository=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$work/target}"
cd "$work"

git clone --quiet "$repository" checkout
cargo install --quiet --locked --root by-path --path checkout "$@"
cargo install --quiet --locked --root by-git --git "file://$work/checkout" "$@"

(cd checkout && cargo package --quiet --locked --no-verify --target-dir "$work/packed")
mkdir unpacked
tar -xzf packed/package/mazegrade-*.crate -C unpacked --strip-components 1
cargo install --quiet --locked --root by-package --path unpacked "$@"
rm -rf checkout unpacked

for way in by-path by-git by-package; do
    mkdir "$way/run"
    (cd "$way/run" && ../bin/mazegrade demo >demo.txt)
    find "$way/run" -name grades.csv | sort | xargs cat >"$way.csv"
    graded=$(grep -c ',graded,' "$way.csv") || { echo "$way: the demo graded nobody" >&2; exit 1; }
    if grep ',grader-error,' "$way.csv" >&2; then exit 1; fi
    cmp by-path.csv "$way.csv"
    echo "$way: installed, and graded $graded submissions of the demo"
done

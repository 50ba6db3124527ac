#!/bin/sh
# Shows that grades depend neither on --jobs nor on load. Each run, with every core kept busy, grades
# with --jobs 1 and with --jobs 16, and all must agree with the first:
#   every fixture, by `verify`, which holds it to its listed verdicts;
#   the demo's class, by `grade`, down to each score, message and witness.
# Usage: tests/measure/same-grades.sh MAZEGRADE [RUNS] [SPEC]...
# ONLY="NAME..." verifies just those fixtures. BUSY_LOOPS=0 leaves the load to other work.
set -eu

mazegrade=$(realpath "$1")
runs=${2:-20}
shift $(($# < 2 ? $# : 2))
[ $# -gt 0 ] || set -- mouse-race mouse-race-2 food-maze room-maze
only=""
for name in ${ONLY:-}; do only="$only --only $name"; done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"
"$mazegrade" demo demo >/dev/null

# Each loop ends when this script or its folder has gone.
for _ in $(seq "${BUSY_LOOPS:-$(nproc)}"); do
    (while [ -d "$work" ] && [ -d "/proc/$$" ]; do :; done) &
done

grade() {
    # shellcheck disable=SC2086 # One word per flag.
    "$mazegrade" verify "$1" --jobs "$2" $only >verified || echo "verify failed"
    sort verified
    [ -d "demo/$1" ] || return 0
    rm -rf out
    "$mazegrade" grade "$1" "demo/$1" --jobs "$2" --out out --format json || echo "grade failed"
}

status=0
for spec; do
    agreed=0
    for run in $(seq "$runs"); do
        for jobs in 1 16; do
            grade "$spec" "$jobs" >latest
            [ -e "$spec.first" ] || cp latest "$spec.first"
            if diff "$spec.first" latest && ! grep -E '^(verify|grade) failed$|^  (FAIL|ERROR) ' latest; then
                agreed=$((agreed + 1))
            else
                echo "$spec: run $run with --jobs $jobs went wrong"
                status=1
            fi
        done
    done
    echo "$spec: $agreed of $((2 * runs)) gradings agreed. $(grep '^Checks that held' latest)"
done
exit $status

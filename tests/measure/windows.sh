#!/usr/bin/env bash
# Builds mazegrade for Windows and runs it under Wine, with Windows builds of the JDK, g++ and Python.
# Usage: tests/measure/windows.sh [ARGUMENT FOR MAZEGRADE]...
# With none it checks what differs on Windows, then every fixture in Java and C++.
# It needs micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-posix. What it builds stays in the
# target folder. Set MAZEGRADE_EXE to try a build that you have.
set -euo pipefail

repository=$(cd "$(dirname "$0")/../.." && pwd)
builds=${CARGO_TARGET_DIR:-$repository/target}
tools=$builds/wine
mingw=x86_64-w64-mingw32-gcc-posix
exe=${MAZEGRADE_EXE:-$builds/x86_64-pc-windows-gnu/debug/mazegrade.exe}
export WINEPREFIX=$tools/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# Without this, a new prefix offers to download .NET and a browser.
export WINEDLLOVERRIDES=mscoree,mshtml=

conda() { micromamba create --quiet --yes --channel conda-forge --prefix "$@"; }

# The standard library is built too, so that no other Rust than this machine's is needed.
build() {
  if [ ! -d "$tools/sysroot" ]; then
    conda "$tools/rust-src" --no-deps "rust-src=$(rustc --version | cut -d' ' -f2)"
    mkdir "$tools/sysroot"
    cp -a "$(rustc --print sysroot)"/{bin,lib} "$tools/rust-src/lib" "$tools/sysroot"
  fi
  PATH=$tools/sysroot/bin:$PATH RUSTC_BOOTSTRAP=1 \
    CC_x86_64_pc_windows_gnu=$mingw CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=$mingw \
    cargo build --locked --manifest-path "$repository/Cargo.toml" -Zbuild-std --target x86_64-pc-windows-gnu
}

set_up_wine() {
  [ -d "$tools/windows" ] || conda "$tools/windows" --platform win-64 m2w64-gcc openjdk=17 python
  [ -d "$WINEPREFIX" ] || wineboot --init
  # The temporary folder is below the user's name, which the system's code page may be unable to spell.
  if mkdir "$WINEPREFIX/drive_c/Zoë Ж" 2>/dev/null; then
    wine reg add 'HKCU\Environment' /f /v TMP /d 'C:\Zoë Ж'
    wineserver --wait
  fi
  # Rust's entropy comes from this library, which Wine 8 lacks.
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [ -f "$library" ] || "$mingw" -shared -xc - -o "$library" <<'END'
unsigned char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *buffer, unsigned long long length) { return SystemFunction036(buffer, length); }
END
  export JAVA_HOME=Z:$tools/windows/Library/lib/jvm
  export WINEPATH="Z:$tools/windows/Library/mingw-w64/bin;Z:$tools/windows"
}

mazegrade() { wine "$exe" "$@"; }

# Fails unless the file comes to hold these words within five minutes.
await() {
  for _ in $(seq 300); do
    grep -qF "$2" "$1" && return
    sleep 1
  done
  cat "$1" >&2
  echo "windows: '$2' was never printed" >&2
  return 1
}

# A student's afternoon, in a folder with spaces and accents and with files saved by Notepad.
try_as_student() {
  local fixture=$1 folder="$work/Zoë's lab 3/$1 é"
  mkdir -p "$folder"
  cp "$repository/fixtures/mouse-race/submissions/$fixture"/* "$folder"
  cd "$folder"
  sed -i 's/$/\r/' ./*

  wine "$exe" check mouse-race --watch </dev/null >"$work/watch.txt" 2>&1 &
  watcher=$!
  await "$work/watch.txt" "Score: 100 / 100"
  sed -i 's/You cannot move there!/Ouch/' ./*
  await "$work/watch.txt" "Fix this first"
  kill "$watcher"
  wait "$watcher" || true

  printf 'l\r\nq\r\n' | mazegrade replay mouse-race >"$work/replay.txt"
  grep -q "Ouch" "$work/replay.txt"
  echo "$fixture: check, --watch and replay work"
}

mkdir -p "$tools"
[ -n "${MAZEGRADE_EXE:-}" ] || build
set_up_wine
if (($#)); then
  mazegrade "$@"
  exit
fi

work=$(mktemp -d)
watcher=
trap 'kill "$watcher" 2>/dev/null || true; rm -rf "$work"' EXIT
try_as_student java-plain
try_as_student cpp-plain
cd "$repository"
mazegrade verify tests/portable/lab

# Rust's fixtures are graded too, as errors of the grader: there is no Windows linker for them here.
mazegrade verify | tee "$work/verify.txt" || true
errors=$(grep -c '^  ERROR' "$work/verify.txt" || true)
in_rust=$(grep -c 'no Rust compiler' "$work/verify.txt" || true)
failures=$(grep -c '^  FAIL' "$work/verify.txt" || true)
echo "$in_rust fixtures are in Rust. Of the rest, $((failures + errors - in_rust)) differ from Linux."
grep -q '^Checks that held' "$work/verify.txt" && ((failures == 0 && errors == in_rust))

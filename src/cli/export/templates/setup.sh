#!/bin/sh
# Gradescope runs this once, as root, to build the image that grades every submission.
set -eu

source=$(cd "$(dirname "$0")" && pwd)
languages="@LANGUAGES@"

has() { command -v "$1" >/dev/null 2>&1; }
allows() { case " $languages " in *" $1 "*) ;; *) return 1 ;; esac; }

packages=""
if allows java && ! has javac; then packages="$packages openjdk-21-jdk-headless"; fi
if allows cpp && ! has g++; then packages="$packages g++"; fi
if allows rust && ! has rustc; then packages="$packages gcc libc6-dev curl ca-certificates"; fi
if [ -n "$packages" ]; then
    apt-get update
    # shellcheck disable=SC2086 # One word per package.
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $packages
fi

# Ubuntu's own Rust is too old, and root's home is closed to the user that students' code runs as.
if allows rust && ! has rustc; then
    curl --proto '=https' --tlsv1.2 --silent --show-error --fail --output /tmp/rustup.sh https://sh.rustup.rs
    RUSTUP_HOME=/opt/rustup CARGO_HOME=/opt/cargo sh /tmp/rustup.sh -y --no-modify-path --profile minimal
    chmod -R a+rX /opt/rustup
    ln -s /opt/rustup/toolchains/*/bin/rustc /opt/rustup/toolchains/*/bin/cargo /usr/local/bin/
    rustc --version
fi

# An image whose grader or spec is unusable should fail now, and not on the first student.
chmod +x "$source/mazegrade"
"$source/mazegrade" show "$source/spec" >/dev/null

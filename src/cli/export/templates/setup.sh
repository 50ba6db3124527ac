#!/bin/sh
# Gradescope runs this once, as root, to build the image that grades every submission.
set -eu

source=$(cd "$(dirname "$0")" && pwd)

has() { command -v "$1" >/dev/null 2>&1; }

updated=""
update_packages() {
    [ -n "$updated" ] || apt-get update
    updated=yes
}

install_packages() {
    update_packages
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
}

# @TOOLCHAINS@
# An image whose grader or spec is unusable should fail now, and not on the first student.
chmod +x "$source/mazegrade"
"$source/mazegrade" show "$source/spec" >/dev/null

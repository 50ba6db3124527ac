# shellcheck shell=sh
has python3 || install_packages python3

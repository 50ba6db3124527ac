# shellcheck shell=sh
# Ubuntu's own Rust is too old, and root's home is closed to the user that students' code runs as.
if ! has rustc; then
    install_packages gcc libc6-dev curl ca-certificates
    curl --proto '=https' --tlsv1.2 --silent --show-error --fail --output /tmp/rustup.sh https://sh.rustup.rs
    RUSTUP_HOME=/opt/rustup CARGO_HOME=/opt/cargo sh /tmp/rustup.sh -y --no-modify-path --profile minimal
    chmod -R a+rX /opt/rustup
    ln -s /opt/rustup/toolchains/*/bin/rustc /opt/rustup/toolchains/*/bin/cargo /usr/local/bin/
    rustc --version
fi

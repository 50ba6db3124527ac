# shellcheck shell=sh
# Students write for the Java that they downloaded this term, so take the newest that is offered.
if ! has javac; then
    update_packages
    newest=$(apt-cache pkgnames openjdk- | grep -x 'openjdk-[0-9]*-jdk-headless' | sort -V | tail -n 1)
    install_packages "${newest:-default-jdk-headless}"
fi

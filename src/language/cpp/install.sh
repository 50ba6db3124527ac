# shellcheck shell=sh
has g++ || install_packages g++
# Before version 12, g++ cannot make a program that reads an unset variable get the same grade every time.
if [ "$(g++ -dumpversion | cut -d. -f1)" -lt 12 ]; then
    install_packages g++-12 || echo "g++ 12 is not offered here, so the older one will serve."
fi

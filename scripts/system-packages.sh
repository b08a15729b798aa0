#!/bin/sh
# Install what pip cannot, on Debian and Ubuntu, and only if it is missing.
#   system-packages.sh driver             Mesa's EGL driver, and the libraries that Skia is linked to
#   system-packages.sh venv PYTHON        Python's venv module
#   system-packages.sh compiler [PYTHON]  what building moderngl and glcontext takes, where they have no wheel
#   system-packages.sh browser            Chromium and Firefox, for the tests of pages
#   system-packages.sh wine               what scripts/wine.sh runs
set -eu
command -v apt-get >/dev/null || exit 0

packages=""
need() {
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || packages="$packages $package"
    done
}
has() {
    for program in "$@"; do
        ! command -v "$program" >/dev/null || return 0
    done
    return 1
}
case "$1" in
driver)
    need libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri libexpat1
    ;;
compiler)
    if [ "$(uname -m)" != x86_64 ] || "${2:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 15))'; then
        need g++ python3-dev libx11-dev
    fi
    ;;
browser)
    has chromium chromium-browser google-chrome chrome || need chromium
    has firefox-esr firefox || need firefox-esr
    ;;
wine)
    need wine wine64 xvfb binutils
    ;;
venv)
    "$2" -c 'import ensurepip' 2>/dev/null || packages=" python3-venv"
    ;;
esac
[ -n "$packages" ] || exit 0

echo "Installing with apt-get:$packages"
sudo=""
[ "$(id -u)" -eq 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages

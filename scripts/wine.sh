#!/bin/bash
# Runs Windows' Python on this checkout, under Wine, with the versions in uv.lock. The arguments are Python's:
#   scripts/wine.sh -m vfxrender doctor
#   scripts/wine.sh -m pytest tests/output
# It needs Linux on x86-64, uv (or its path in UV), and micromamba, which fetches Python from conda-forge.
# Everything that it makes lies in .venv-wine.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
home=$root/.venv-wine python=$root/.venv-wine/python uv=${UV:-uv}
export WINEPREFIX=$home/prefix WINEDEBUG=-all LANG=C.UTF-8 MESA_SHADER_CACHE_DIR=$home/shaders
# Wine's own C runtime lacks functions that NumPy calls. Its debugger would wait for ever after a crash.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
export WINEPATH="Z:${python//\//\\}\\Library\\bin" PYTHONPATH="Z:$root" PYTHONPYCACHEPREFIX='C:\pycache'
unset PYTHONDONTWRITEBYTECODE  # compiling every module again takes minutes here

install_python() {
    command -v micromamba >/dev/null || { echo "micromamba is needed to fetch Python for Windows" >&2; exit 1; }
    rm -rf "$python"
    micromamba create --quiet --yes --prefix "$python" --platform win-64 --override-channels -c conda-forge python=3.13
    rm "$python/DLLs/_wmi.pyd"  # Wine 8 aborts in the query of platform.system(), which also works without this
    # Rust libraries get random numbers from a DLL that Wine 8 lacks, so this one forwards them to an older function.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/forward.def"
    ld -m i386pep --shared -e 0 "$home/forward.def" -o "$python/bcryptprimitives.dll"
    "$uv" export --quiet --project "$root" --frozen --extra dev --no-emit-project --no-hashes >"$home/locked.txt"
    "$uv" pip install --quiet --target "$python/Lib/site-packages" --link-mode copy --only-binary :all: \
        --python-version 3.13 --python-platform x86_64-pc-windows-msvc --constraints "$home/locked.txt" \
        --requirements "$root/pyproject.toml" --extra heic hypothesis jsonschema psutil pytest
    cp "$root/uv.lock" "$home/installed"
}

sh "$root/scripts/system-packages.sh" driver
sh "$root/scripts/system-packages.sh" wine
mkdir -p "$WINEPREFIX"
cmp -s "$root/uv.lock" "$home/installed" || install_python

# Wine opens OpenGL through X11.
exec {display}< <(exec Xvfb -displayfd 1 -screen 0 640x480x24 -nolisten tcp 2>/dev/null)
screen=$!
trap 'wineserver --kill; kill $screen' EXIT
read -r -t 60 -u "$display" number
export DISPLAY=:$number

# Wine's services start first, or they would inherit the pipes below and hold them open.
{ wineserver --persistent; wine winecfg -v win10; } </dev/null >/dev/null 2>&1
# Under Wine, Python takes a file as a standard stream for an invalid handle.
: | wine "$python/python.exe" "$@" 2>&1 | cat

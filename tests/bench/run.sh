#!/usr/bin/env bash
# Installs the peers, builds Brume and times it beside them: tests/bench/run.sh [--help]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${BRUME_BUILD:-$root/build}

"$root/deploy/install-packages.sh" build run test bench
[[ -d $root/node_modules/three ]] || npm ci --prefix "$root"
cmake -S "$root" -B "$build" --log-level=WARNING >&2
cmake --build "$build" --parallel "$(nproc)" >&2

# Debian's VTK needs an X server; conda-forge's draws with the system's OSMesa.
export VTK_PYTHON=${VTK_PYTHON:-$build/vtk/bin/python}
if [[ ! -x $VTK_PYTHON ]] && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$build/vtk" --channel conda-forge 'vtk-base=9.7' >&2
fi

PYTHONPATH=$root/tests exec /usr/bin/python3 -m bench "$@"

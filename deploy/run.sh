#!/usr/bin/env bash
# Installs missing system packages, builds, and serves: deploy/run.sh [flags of `brume serve`]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/deploy/install-packages.sh" build run
cmake -S "$root" -B "$root/build" --log-level=WARNING
cmake --build "$root/build" --parallel "$(nproc)"
exec "$root/build/brume" serve "$@"

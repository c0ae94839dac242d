#!/usr/bin/env bash
# Runs a Python that has the real albumentations and torchvision, from conda-forge:
# tests/python/libraries.sh [ARGUMENT...]. With no argument, it runs the tests that need them.
set -euo pipefail
cd "$(dirname "$0")/../.."

environment=${BRUME_LIBRARIES:-$PWD/build-tests/libraries}
if [[ ! -f $environment/complete ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "Skipped: albumentations and torchvision are installed with micromamba, which is missing" >&2
        exit $(($# > 0))
    fi
    micromamba create --yes --quiet --prefix "$environment" --channel conda-forge \
        albumentations 'torchvision=*=cpu*' 'libopencv=*=headless*' pycocotools \
        pytest pytest-timeout requests >&2
    touch "$environment/complete"
fi

(($#)) || set -- -m pytest --quiet tests/python/with_libraries.py
export NO_ALBUMENTATIONS_UPDATE=1 PYTHONPATH=$PWD/clients/python/src:$PWD/tests
exec "$environment/bin/python" "$@"

#!/usr/bin/env bash
# Installs what the tests need, builds, lints and runs every test: tests/run.sh [STAGE...]
# `tests/run.sh quick` is the subset to run before a commit. docs/testing.md describes the stages.
# shellcheck disable=SC2317  # stages are called by name
set -euo pipefail
cd "$(dirname "$0")/.."

STAGES=(install build lint unit tests asan tsan fuzz soak deploy debian13 pipelines)
BUILDS=$PWD/build-tests
JOBS=$(nproc)

# build NAME TARGET CMAKE_FLAG... makes a build, and points what follows at it.
build() {
    export BRUME_BUILD=$BUILDS/$1
    cmake -S . -B "$BRUME_BUILD" -G Ninja --log-level=WARNING -DBRUME_TESTS=ON "${@:3}"
    cmake --build "$BRUME_BUILD" --parallel "$JOBS" --target "$2" -- --quiet
}

build_release() {
    build release all -DBRUME_WERROR=ON
}

build_sanitized() {
    export BRUME_SANITIZED=1
    export UBSAN_OPTIONS=print_stacktrace=1
    build "$1" "$2" -DBRUME_SANITIZE="$3" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS=-O1 -DCMAKE_CXX_FLAGS=-O1 "${@:4}"
}

unit_tests() {
    ctest --test-dir "$BRUME_BUILD" --parallel "$JOBS" --output-on-failure --no-tests=error
}

pytest() {
    /usr/bin/python3 -m pytest --quiet "$@"
}

# Shows what passing tests print, such as their measurements.
pytest_with_output() {
    pytest -n "$JOBS" -raP "$@"
}

stage_install() {
    deploy/install-packages.sh build run deb test
    [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
        npm ci --no-audit --no-fund --loglevel=error
}

stage_build() {
    build_release
}

stage_lint() {
    build_release
    tests/lint.sh
}

stage_unit() {
    build_release
    unit_tests
}

stage_tests() {
    build_release
    # Without a GPU, EGL runs the same llvmpipe, so it is spared the tests that compile the most.
    pytest -n "$JOBS" --ignore=tests/{deploy,fuzz,soak} \
        -k 'not (egl and (test_fog_fields or test_fog_modes or test_fog_scattering or test_shortcuts))'
}

# The files that differ from the upstream branch or, without one, from the last commit.
changed_files() {
    git diff --name-only "$(git merge-base HEAD '@{upstream}' 2>/dev/null || echo HEAD)"
    git ls-files --others --exclude-standard
}

stage_quick() {
    build_release
    mapfile -t changed < <(changed_files)
    ((${#changed[@]} == 0)) || tests/lint.sh "${changed[@]}"
    unit_tests
    pytest -n "$JOBS" --ignore=tests/{bench,browser,cycles,deploy,fuzz,soak} -k 'not egl'
}

stage_asan() {
    build_sanitized asan all address,undefined
    unit_tests
    pytest -n "$JOBS" tests/{service,scene,models,images,photos,soak} \
        tests/optics/test_{drawing,known_faults,ground_truth,shortcuts}.py -k 'not egl'
}

stage_tsan() {
    build_sanitized tsan all thread
    pytest -n "$JOBS" tests/{service,soak}
}

stage_fuzz() {
    build_sanitized fuzz fuzzers address,undefined,fuzzer-no-link -DBRUME_FUZZ=ON \
        -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++
    pytest_with_output tests/fuzz
}

stage_soak() {
    build_release
    pytest --capture=no tests/soak
}

stage_deploy() {
    build_release
    pytest_with_output --dist=loadfile tests/deploy
}

stage_debian13() {
    if ((EUID == 0)); then
        tests/debian13.sh -n "$JOBS" tests/{optics,models} tests/service/test_http_standards.py \
            -k 'not egl or color_output or known_faults'
    else
        echo "Skipped: making a Debian 13 root needs root."
    fi
}

stage_pipelines() {
    build_release
    tests/python/libraries.sh
}

(($#)) || set -- "${STAGES[@]}"
[[ $* != quick ]] || set -- install quick
for stage; do
    if ! declare -F "stage_$stage" >/dev/null; then
        echo "There is no stage \"$stage\". The stages are: ${STAGES[*]} quick" >&2
        exit 2
    fi
done

# The tests' shaders stay out of the user's own cache.
export XDG_CACHE_HOME=$BUILDS/cache

summary=()
status=0
for stage; do
    printf '\n== %s\n' "$stage"
    SECONDS=0
    # In an `if`, the stage would go on after a command that fails.
    set +e
    (set -e && "stage_$stage")
    code=$?
    set -e
    outcome=ok
    ((code == 0)) || outcome=FAILED status=1
    summary+=("$(printf '%-9s %-6s %4d s' "$stage" "$outcome" "$SECONDS")")
    [[ $outcome == ok || ! $stage =~ ^(install|build)$ ]] || break
done
printf '\n'
printf '%s\n' "${summary[@]}"
exit "$status"

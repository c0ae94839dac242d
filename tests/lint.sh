#!/usr/bin/env bash
# Lints every file, or only those under the given paths: tests/lint.sh [PATH...]
# clang-tidy reads the compile commands of a finished build: build/, or $BRUME_BUILD.
set -euo pipefail
cd "$(dirname "$0")/.."

paths=("$@")
failed=()
mapfile -t sources < <(git ls-files --cached --others --exclude-standard -- "${paths[@]}")

# lint NAME PATTERN COMMAND... runs the command on the files whose paths match the pattern, if any.
lint() {
    local name=$1 pattern=$2 file files=()
    shift 2
    for file in "${sources[@]}"; do
        if [[ $file =~ $pattern && -f $file ]]; then
            files+=("$file")
        fi
    done
    if ((${#files[@]})); then
        echo "$name: ${#files[@]} files"
        "$@" "${files[@]}" || failed+=("$name")
    fi
}

# The build may lack the fuzzers and unit tests, whose flags clang-tidy then has to guess.
tidy() {
    printf '%s\0' "$@" |
        xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "${BRUME_BUILD:-build}" \
            --extra-arg={-I"$PWD"/{render,server},-fno-caret-diagnostics,-Wno-unknown-warning-option}
}

# The rasteriser's vector code must stay portable.
for_arm() {
    clang --target=aarch64-linux-gnu -fsyntax-only -Wall -Wextra -Werror -D_GNU_SOURCE -Irender \
        -isystem /usr/aarch64-linux-gnu/include -idirafter /usr/include "$@"
}

# These know their own files.
layers() { /usr/bin/python3 tests/layers.py; }
shaders() { shaders/lint.sh; }
scripts() { npm run --silent lint; }

lint clang-format '\.(c|cpp|h)$' clang-format --dry-run --Werror
lint clang-tidy '\.(c|cpp)$' tidy
lint 'clang for ARM' '^render/raster/.*\.c$' for_arm
lint layers '^(render|server|shaders)/' layers
lint glslang '^shaders/' shaders
lint flake8 '\.py$' /usr/bin/python3 -m flake8
lint mypy '^(deploy|docs|render|server|shaders)/.*\.py$' /usr/bin/python3 -m mypy \
    --disallow-untyped-defs --ignore-missing-imports --scripts-are-modules
lint 'mypy, strict' '^clients/.*\.py$' /usr/bin/python3 -m mypy --strict --ignore-missing-imports
lint shellcheck '\.sh$|^\.ci/run$' shellcheck --external-sources
lint 'tsc and ESLint' '\.(m?js|ts|css|html)$' scripts
lint javac '\.java$' javac -Xlint:all -Werror -d "${BRUME_BUILD:-build}"
lint cmake-lint 'CMakeLists\.txt$|\.cmake$' cmake-lint --suppress-decorations
lint yamllint '\.ya?ml$' yamllint --strict
lint dockerfile-utils 'Dockerfile$' node_modules/.bin/dockerfile-utils lint
lint markdownlint '\.md$' node_modules/.bin/markdownlint
lint mandoc '\.1$' mandoc -T lint -W warning

if ((${#failed[@]})); then
    printf 'lint failed: %s\n' "${failed[@]}" >&2
    exit 1
fi

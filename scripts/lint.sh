#!/usr/bin/env bash
# lint.sh BUILD_FOLDER
#
# Checks all code, tests included; types are checked outside the tests only. For `make lint`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

build=$1
tools=build/venv/bin

# files PATTERN
files() { find . -name "$1" -type f -print -o \( -path ./build -o -name '.?*' \) -prune | sort; }

mapfile -t sources < <(files '*.c')
mapfile -t headers < <(files '*.h' && files '*.cl' && files '*.cu' && files '*.cc')
mapfile -t scripts < <(files '*.sh')
mapfile -t typed < <(files '*.py' | grep -v '^./tests/')

# One file to a process (see .clang-tidy). The filter drops a count of the system headers' warnings.
# tidy_each ARGUMENT... reads the files' names.
tidy_each() {
  xargs -P "${JOBS:-2}" -I {} clang-tidy --quiet {} "$@" 2>&1 | sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# tidy_for FOLDER TARGET HEADERS checks another system's sources against Zig's copy of its headers.
tidy_for() {
  local headers=(build/venv-dist/lib/*/site-packages/ziglang/lib/libc/include/"$3")
  printf '%s\n' src/base/"$1"/*.c |
    tidy_each -- "--target=$2" -std=c11 -Iinclude -Isrc -nostdlibinc -isystem "${headers[0]}"
}

tidy() {
  printf '%s\n' "${sources[@]}" | grep -Ev '^./(js|src/base/(apple|generic|windows))/' |
    tidy_each -p "$build" &&
    printf '%s\n' js/*.c src/base/generic/*.c | tidy_each -- -Iinclude -Isrc "$(pkg-config --cflags-only-I libcjson | xargs)" &&
    files '*.cc' | tidy_each --header-filter=/tflite/ -- -std=c++11 -isystem "$build/compat" -Iinclude &&
    tidy_for windows x86_64-w64-mingw32 any-windows-any &&
    tidy_for apple arm64-apple-macos11 any-darwin-any
}

step "clang-format" clang-format --dry-run --Werror "${sources[@]}" "${headers[@]}"
step "includes" $tools/python scripts/check_includes.py src
step "ruff format" $tools/ruff format --check .
step "ruff check" $tools/ruff check --no-cache .
step "mypy" env MYPYPATH=python $tools/mypy --strict "${typed[@]}"
# SC2317 takes a function that only `step` calls for dead code.
step "shellcheck" shellcheck --external-sources --exclude=SC2317 .ci/run "${scripts[@]}"
step "biome" build/conda-lint/bin/biome ci --error-on-warnings
step "actionlint" build/conda-lint/bin/actionlint .github/workflows/*.yml
step "clang-tidy" tidy
finish

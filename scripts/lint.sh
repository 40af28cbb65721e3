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
mapfile -t headers < <(files '*.h' && files '*.cl')
mapfile -t scripts < <(files '*.sh')
mapfile -t typed < <(files '*.py' | grep -v '^./tests/')

# One file to a process (see .clang-tidy). The filter drops a count of the system headers' warnings.
tidy() {
  printf '%s\n' "${sources[@]}" | xargs -P "${JOBS:-2}" -n 1 clang-tidy --quiet -p "$build" 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
}

step "clang-format" clang-format --dry-run --Werror "${sources[@]}" "${headers[@]}"
step "includes" $tools/python scripts/check_includes.py src
step "ruff format" $tools/ruff format --check .
step "ruff check" $tools/ruff check .
step "mypy" env MYPYPATH=python $tools/mypy --strict "${typed[@]}"
# SC2317 takes a function that only `step` calls for dead code.
step "shellcheck" shellcheck --external-sources --exclude=SC2317 .ci/run "${scripts[@]}"
step "biome" build/conda-lint/bin/biome ci --error-on-warnings
step "actionlint" build/conda-lint/bin/actionlint .github/workflows/*.yml
step "clang-tidy" tidy
finish

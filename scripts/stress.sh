#!/usr/bin/env bash
# The long runs of tests/stress, for `make stress`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

cases=../shared/ops
stress() { PYTHONPATH=tests/python OPENBLAS_NUM_THREADS=1 build/venv/bin/python "tests/stress/$1.py" "${@:2}"; }

step "Planning large graphs" stress growth
step "Changing shapes" stress shapes
if [[ -d $cases ]]; then
  step "Damaged models" stress damage $cases
else
  printf '\nThere is no %s, so no copies of it were damaged.\n' $cases
fi
finish

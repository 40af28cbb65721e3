#!/usr/bin/env bash
# test_dist.sh [TARGET...]
#
# Checks the finished release files of these targets, by default all. For `make test-dist`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

export DIST_TARGETS="$*" PYTHONPATH=tools:tests/dist REDPOLL_CPUS=8
export WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
pytest=(build/venv/bin/pytest -q --capture=sys --numprocesses "${JOBS:-2}")

# Wine's services would otherwise start with a test, and keep its pipes open. Its folder holds a link
# to the root, so that is not left in the checkout.
if [[ -z $* || $* == *windows* ]]; then
  WINEPREFIX=$(mktemp -d)
  export WINEPREFIX
  trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
  wineserver --persistent
  wine wineboot --init >/dev/null 2>&1
  wine winecfg -v win10 >/dev/null 2>&1
fi

step "Release files" "${pytest[@]}" tests/dist
recorded_steps
finish

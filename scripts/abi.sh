#!/usr/bin/env bash
# abi.sh check|store BUILD_FOLDER
#
# Compares the libraries' exports, and every public type that they reach, with tests/abi, or stores
# them there. An addition fails the check too, so that what is stored protects it from then on.
set -euo pipefail
cd "$(dirname "$0")/.."

action=$1 build=$2 status=0

describe() {
  abidw --headers-dir include --drop-private-types --exported-interfaces-only --drop-undefined-syms \
    --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs \
    --no-parameter-names --short-locs --type-id-style hash --suppressions tests/abi/private.ini "$1"
}

for library in libredpoll libredpoll_tasks libtensorflowlite_c; do
  stored=tests/abi/$library.xml found=$build/$library.xml
  describe "$build/$library.so" >"$found"
  [[ $action == check ]] || cp "$found" "$stored"
  abidiff "$stored" "$found" || status=1
  # Without debug information there would be no types, and nothing to differ.
  sed "s/layout-offset-in-bits='64'/layout-offset-in-bits='32'/" "$found" >"$found.moved"
  if [[ $(abidiff "$found.moved" "$found") != *"offset changed"* ]]; then
    echo "$library: abidiff does not see a moved field." && status=1
  fi
done
((status == 0)) || echo "If the change keeps old programs working, run: make store-abi"
exit "$status"

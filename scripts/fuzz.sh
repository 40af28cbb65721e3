#!/usr/bin/env bash
# fuzz.sh round | run SECONDS [FUZZER...] | coverage
#
#   round      replays the regression inputs, and gives each fuzzer a short, seeded run
#   run        fuzzes for that long each, JOBS at a time, and keeps what is new in build/fuzz-corpus
#   coverage   prints the lines of src/format and src/ops that the seeds and that corpus reach
#
# An input that fails is left in build/fuzz-findings. The Makefile builds what each of these needs.
set -euo pipefail
cd "$(dirname "$0")/.."

seeds=build/fuzz-seeds corpus=build/fuzz-corpus findings=build/fuzz-findings
all=(graph model options tokenizers strings metadata task vocabulary npy class_files weights bundle template checkpoint)
export UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=quarantine_size_mb=32

# `make test` leaves the seeds too.
[[ -d $seeds ]] ||
  REDPOLL_FUZZ_SEEDS=$PWD/$seeds build/venv/bin/pytest -q --numprocesses "${JOBS:-2}"

# fuzz FUZZER NEW_INPUTS [LIBFUZZER OPTION...]
fuzz() {
  local name=$1 log=$findings/$1.log status=0 longest=40000
  [[ $name != tokenizers ]] || longest=400000
  local folders=("$2" "$seeds/$name" tests/fuzz/regressions)
  mkdir -p "$2" "$findings"
  "build/fuzz/tests/fuzz/fuzz_$name" -timeout=10 -max_len=$longest \
    -artifact_prefix="$findings/$name-" "${@:3}" "${folders[@]}" >"$log" 2>&1 || status=1
  echo "$name: $(tail -n 1 "$log")"
  ((status == 0)) || tail -n 80 "$log"
  return "$status"
}

# for_each COMMAND FUZZER...
for_each() {
  local name status=0 running=0
  for name in "${@:2}"; do
    ((running++ < ${JOBS:-2})) || { wait -n || status=1; ((running--)); }
    "$1" "$name" &
  done
  while ((running-- > 0)); do wait -n || status=1; done
  return "$status"
}

short_round() {
  local count
  rm -rf "$findings/new-$1"
  count=$(find "$seeds/$1" -type f | wc -l)
  fuzz "$1" "$findings/new-$1" -seed=1 -runs=$((count + 5000))
}

long_run() { fuzz "$1" "$corpus/$1" -max_total_time="$seconds"; }

replay_counted() {
  mkdir -p "$corpus/$1"
  LLVM_PROFILE_FILE=$counted/$1.profraw "$counted/tests/fuzz/fuzz_$1" -runs=0 -max_len=400000 \
    "$corpus/$1" "$seeds/$1" >/dev/null 2>&1
}

case ${1:-} in
  round) for_each short_round "${all[@]}" ;;
  run)
    seconds=$2
    (($# > 2)) && all=("${@:3}")
    for_each long_run "${all[@]}"
    ;;
  coverage)
    counted=build/fuzz-coverage
    for_each replay_counted "${all[@]}"
    llvm-profdata merge -o $counted/all.profdata $counted/*.profraw
    llvm-cov report $counted/tests/fuzz/fuzz_graph -instr-profile=$counted/all.profdata \
      -show-region-summary=false -show-branch-summary=false src/format src/ops
    ;;
  *) sed -n 2p "$0" >&2 && exit 2 ;;
esac

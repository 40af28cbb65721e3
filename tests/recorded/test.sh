# shellcheck shell=bash disable=SC2154
# For scripts/test.sh, whose variables it uses: runs the recorded cases at each ISA.

# These recordings show faults of LiteRT's kernels. The Python tests have the right values.
wrong_cases=(
  # Packed int4 weights were read as int8, 18 bytes where there are 9.
  --skip depthwiseconv_int4/004
  # The body swaps two variables, but both results are the second one.
  --skip while_direct/005
  # The sequence was run four times over, once for each of its steps.
  --skip bidirectional_sequence_rnn/004
)

# conform ISA THREADS FOLDER...
conform() {
  local isa=$1 threads=$2 report status=0
  shift 2
  report=$(REDPOLL_ISA=$isa OPENBLAS_NUM_THREADS=1 "${python[@]}" -B "$shared/tools/conform.py" \
    "$build/libtensorflowlite_c.so" --threads "$threads" "${wrong_cases[@]}" \
    "${@/#/$shared/}" 2>&1) || status=$?
  echo "REDPOLL_ISA=$isa, threads $threads, $*: $report"
  return "$status"
}

# The small cases hardly reach a second thread, so they run once for each ISA.
conform_at_isa() {
  local status=0
  conform "$1" "$2" ops refusals custom_ops flex format more_ops || status=1
  # Whole models are slow under the sanitizers, where the kernel checker covers the lower ISAs.
  if ! $is_sanitized || [[ $1 == "$(isas | tail -n 1)" ]]; then conform "$1" 2 models || status=1; fi
  $is_sanitized || conform "$1" 1 models || status=1
  return "$status"
}

conform_at_all_isas() {
  local isa run runs=() status=0
  for isa in $(isas); do
    conform_at_isa "$isa" $((${#runs[@]} % 2 + 1)) &
    runs+=($!)
  done
  ((${#runs[@]} > 0)) || return 1
  for run in "${runs[@]}"; do wait "$run" || status=1; done
  return "$status"
}

conform_in_litert() {
  REDPOLL_BUILD=$build PYTHONPATH=tests OPENBLAS_NUM_THREADS=1 "${python[@]}" -B \
    "$shared/tools/conform.py" litert_with_ops "$shared/custom_ops" "$shared/models/custom"
}

# The sizes inside that model's WHILE loops depend on the data.
count_allocations() {
  local model static=() with_loops=$shared/models/core/captcha_ocr_bilstm_while_dynamic.tflite
  for model in "$shared"/models/core/*.tflite; do
    [[ $model == "$with_loops" ]] || static+=("$model")
  done
  "$build/tests/c/test_allocations" "${static[@]}" --after-warm-up "$with_loops"
}

fail_allocations() {
  find "$shared"/{ops,flex,custom_ops,format,more_ops} -name '*.tflite' -print0 |
    xargs -0 -P "${JOBS:-2}" -n 800 "$build/tests/c/test_exhaustion"
}

step "Shared cases" conform_at_all_isas
$is_sanitized || step "The operator library in stock LiteRT" conform_in_litert
step "Allocations in the shared models" count_allocations
$is_sanitized || step "Failing allocations in the shared cases" fail_allocations

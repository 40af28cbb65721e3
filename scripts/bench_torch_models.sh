#!/usr/bin/env bash
# Prints the figures for the converted models that docs/performance.md has: for `make bench-torch-models`.
set -euo pipefail
cd "$(dirname "$0")/.."

build=${REDPOLL_BUILD:-build} folder=build/torch-models rounds=${ROUNDS:-3}
python=(build/venv/bin/python -B)

cmake --install "$build" --component python --prefix "$build/python" >/dev/null
PYTHONPATH=$build/python OPENBLAS_NUM_THREADS=1 "${python[@]}" bench/language.py \
  "$build/read_bandwidth" $folder/smollm2*.tflite --rounds "$rounds"

recorded=()
for model in "$folder"/*.tflite; do
  [[ -f ${model%.tflite}.unrecorded ]] || recorded+=("$model")
done
status=0
for threads in 1 2; do
  "${python[@]}" ../shared/tools/race.py "$build/libtensorflowlite_c.so" "${recorded[@]}" \
    --threads $threads --rounds "$rounds" || status=1
done
exit "$status"

#!/usr/bin/env bash
# Holds the converted models against LiteRT's recordings and PyTorch: for `make test-torch-models`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

build=${REDPOLL_BUILD:-build} folder=build/torch-models conform=../shared/tools/conform.py

recorded=()
for model in "$folder"/*.tflite; do
  [[ -f ${model%.tflite}.unrecorded ]] || recorded+=("$model")
done
if [[ -f $conform ]]; then
  for threads in 1 2; do
    step "Against LiteRT, threads $threads" build/venv/bin/python -B $conform \
      "$build/libtensorflowlite_c.so" --threads $threads "${recorded[@]}"
  done
fi
step "Against PyTorch" build/venv/bin/pytest -q -o 'pythonpath=tests/python bench' tests/torch_models
finish

#!/usr/bin/env bash
# Holds the converted models against LiteRT's recordings and PyTorch: for `make test-torch-models`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh
source scripts/torch_cases.sh

build=${REDPOLL_BUILD:-build} tools=../shared/tools
python=(build/venv/bin/python -B)

# Layers that exist are kept.
cut_into_layers() {
  local model layers
  for model in "$folder"/smollm2*_int?.tflite; do
    layers=$folder/layers/$(basename "$model" .tflite)
    [[ -d $layers ]] && continue
    PYTHONPATH=bench "${python[@]}" tests/torch_models/cut_cases.py "$layers.partial" "$model" || return
    if [[ -d $tools ]]; then
      "${python[@]}" "$tools/record.py" ai_edge_litert.interpreter "$layers.partial" || return
    fi
    mv "$layers.partial" "$layers"
  done
}

step "Cutting the quantised language models" cut_into_layers
if [[ -d $tools ]]; then
  for threads in 1 2; do
    step "Against LiteRT, threads $threads" "${python[@]}" "$tools/conform.py" \
      "$build/libtensorflowlite_c.so" --threads $threads "${recorded[@]}" "$folder/layers"
  done
fi
step "Against PyTorch" build/venv/bin/pytest -q -o 'pythonpath=tests/python bench' tests/torch_models
finish

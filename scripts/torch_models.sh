#!/usr/bin/env bash
# torch_models.sh [NAME...]
#
# Converts PyTorch models from Hugging Face into cases in build/torch-models: for
# `make torch-models`. Files that exist are kept. tools/torch_models/__main__.py has the names.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

folder=build/torch-models
recorder=../shared/tools/record.py
python=build/venv/bin/python
(($# > 0)) || set -- language minilm resnet18 vit_base whisper_tiny smollm2_fused

has_outputs() {
  $python -c 'import sys, numpy; sys.exit("out_0" not in numpy.load(sys.argv[1]))' "$1"
}

# Adds stock LiteRT's outputs to the cases that lack them. Where that fails, NAME.unrecorded keeps
# the reason; delete it to try again.
record() {
  local case model reason limit=${RECORD_SECONDS:-300}
  for model in "$folder"/*.tflite; do
    case=${model%.tflite}
    [[ -f $case.npz ]] || continue
    has_outputs "$case.npz" && continue
    if [[ ! -f $case.unrecorded ]]; then
      echo "Recording $model"
      reason=$(timeout "$limit" "$python" -B "$recorder" ai_edge_litert.interpreter "$model") ||
        reason="record.py failed or took more than $limit s"
      has_outputs "$case.npz" && continue
      echo "$reason" >"$case.unrecorded"
    fi
    echo "$case.npz has no outputs: $(<"$case.unrecorded")"
  done
}

scripts/require.sh torch
for name; do
  step "$name" env PYTHONPATH=tools build/venv-torch/bin/python -B -m torch_models $folder "$name"
done
if [[ -f $recorder ]]; then
  scripts/require.sh test
  step "recording" record
else
  echo "There is no $recorder, so the cases have inputs only."
fi
finish

# shellcheck shell=bash
# Lists in `recorded` the converted models whose whole recording can tell right from wrong.

folder=build/torch-models
recorded=()
for model in "$folder"/*.tflite; do
  # LiteRT itself misses this one's tolerance when some weights move by a last bit: docs/testing.md.
  [[ $model == */smollm2_fused_int4.tflite ]] && continue
  [[ -f ${model%.tflite}.unrecorded ]] || recorded+=("$model")
done

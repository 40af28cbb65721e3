"""calibrate.py MODEL SAMPLES.npy MODE: ai-edge-quantizer's ranges as JSON, and int8.tflite."""

import json
import sys

import numpy as np
from ai_edge_quantizer import calibrator, quantizer, recipe

model, samples, mode = sys.argv[1:]
job = quantizer.Quantizer(model, recipe.static_wi8_ai8())
data = {"main": [{"x0": sample} for sample in np.load(samples)]}
ranges = job.calibrate(data, mode=calibrator.CalibrationMode[mode])
found = {
    name: [each["min"].item(), each["max"].item()]
    for name, each in ranges.items()
    if each and each["min"].size == 1
}
job.quantize(ranges).export_model("int8.tflite")
print(json.dumps(found))

"""Prints a model's outputs as MediaPipe computes them: mediapipe_outputs.py MODEL INPUT...

An input is a picture in a .npy file, or a text. The embedders serve, since they pass a model's
outputs on unchanged. It runs apart from the tests, for the same reason as mediapipe_points.py.
"""

import json
import sys
from unittest import mock

import numpy as np

# Only its drawing and recording use these.
sys.modules.update(
    dict.fromkeys(["cv2", "matplotlib", "matplotlib.pyplot", "sounddevice"], mock.Mock())
)


def main(model, *inputs):
    import mediapipe
    from mediapipe.tasks.python import text, vision

    kind = text.TextEmbedder
    if inputs[0].endswith(".npy"):
        kind = vision.ImageEmbedder
        inputs = [mediapipe.Image(mediapipe.ImageFormat.SRGB, np.load(path)) for path in inputs]
    with kind.create_from_model_path(model) as embedder:
        for each in inputs:
            print(json.dumps([x.embedding.tolist() for x in embedder.embed(each).embeddings]))


if __name__ == "__main__":
    main(*sys.argv[1:])

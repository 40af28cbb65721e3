"""Prints what MediaPipe finds in frames: mediapipe_points.py SUBJECT BUNDLE FRAMES.npy

It runs apart from the tests, whose sanitizer its library would not survive.
"""

import json
import sys
from unittest import mock

import numpy as np

# Only its drawing and recording use these.
sys.modules.update(
    dict.fromkeys(["cv2", "matplotlib", "matplotlib.pyplot", "sounddevice"], mock.Mock())
)


def main(subject, bundle, path):
    import mediapipe
    from mediapipe.tasks.python import BaseOptions, vision

    frames, name = np.load(path), f"{subject.title()}Landmarker"
    options = getattr(vision, f"{name}Options")(BaseOptions(bundle), vision.RunningMode.VIDEO)
    height, width = frames.shape[1:3]
    with getattr(vision, name).create_from_options(options) as landmarker:
        for index, frame in enumerate(frames):
            result = landmarker.detect_for_video(
                mediapipe.Image(mediapipe.ImageFormat.SRGB, frame), 40 * index
            )
            (points,) = getattr(result, f"{subject}_landmarks")
            print(
                json.dumps([[each.x * width, each.y * height, each.z * width] for each in points])
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

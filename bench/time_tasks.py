"""Times tasks from a decoded frame to the result, on one core. See docs/performance.md.

Usage: time_tasks.py PHOTO [--bundle face_landmarker.task] [--yolo MODEL]

It needs Redpoll's Python package, Pillow and, for the bundle, the mediapipe wheel.
"""

import argparse
import functools
import itertools
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import redpoll
from PIL import Image

ROUNDS, CALLS = 30, 10


def race(*calls: Callable[[], object]) -> list[float]:
    """Each one's best round, in milliseconds a call. They take turns, so that noise meets all."""
    best = [np.inf] * len(calls)
    for _, (index, call) in itertools.product(range(ROUNDS), enumerate(calls)):
        began = time.perf_counter()
        for _ in range(CALLS):
            call()
        best[index] = min(best[index], (time.perf_counter() - began) * 1000 / CALLS)
    return best


def race_faces(bundle: Path, pixels: Any, blendshapes: bool) -> None:
    import mediapipe
    from mediapipe.tasks.python import BaseOptions, vision

    def landmarker(mode: Any) -> Any:
        options = vision.FaceLandmarkerOptions(
            BaseOptions(str(bundle)), mode, output_face_blendshapes=blendshapes
        )
        return vision.FaceLandmarker.create_from_options(options)

    def image() -> Any:
        return mediapipe.Image(mediapipe.ImageFormat.SRGB, pixels)

    task, tracker = (redpoll.task(bundle, blendshapes=blendshapes) for _ in range(2))
    frames = tracker.stream(itertools.repeat(pixels))
    times = itertools.count(step=33)
    with (
        landmarker(vision.RunningMode.IMAGE) as still,
        landmarker(vision.RunningMode.VIDEO) as video,
    ):
        if not task(pixels) or not still.detect(image()).face_landmarks:
            raise SystemExit("there is no face in the photo")
        for name, (ours, theirs) in {
            "photo": race(lambda: task(pixels), lambda: still.detect(image())),
            "tracked frame": race(
                lambda: next(frames), lambda: video.detect_for_video(image(), next(times))
            ),
        }.items():
            print(
                f"face{' and blendshapes' * blendshapes}, {name}: {ours:.2f} ms, "
                f"MediaPipe {theirs:.2f} ms: {theirs / ours:.2f} times as fast"
            )


def race_yolo(path: Path, photo: Any) -> None:
    """The bare model gets and gives its tensors in place, so that no copy counts as its work."""
    task, model = redpoll.task(path), redpoll.load(path)
    tensors = {**model.inputs(), **model.outputs()}
    model.bind({name: np.zeros(info.shape, info.type) for name, info in tensors.items()})
    for size in (640, 480), (1920, 1080):
        pixels = np.asarray(photo.resize(size))
        whole, bare = race(functools.partial(task, pixels), model)
        print(
            f"YOLO on {size[0]}x{size[1]}: {whole:.2f} ms, "
            f"of which {1 - bare / whole:.1%} outside the model"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--bundle", type=Path)
    parser.add_argument("--yolo", type=Path)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    photo = Image.open(arguments.photo).convert("RGB")
    for blendshapes in (False, True) if arguments.bundle else ():
        race_faces(arguments.bundle, np.asarray(photo), blendshapes)
    if arguments.yolo:
        race_yolo(arguments.yolo, photo)


if __name__ == "__main__":
    main()

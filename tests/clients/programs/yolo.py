"""yolo.py MODEL PHOTO: Ultralytics' boxes as JSON, from a child process that starts afresh."""

import json
import multiprocessing
import sys


def detect(model, photo):
    from ultralytics import YOLO

    return YOLO(model, task="detect")(photo, verbose=False)[0].summary()


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(json.dumps(pool.apply(detect, sys.argv[1:])))

"""A photo and some speech from the shared material, or synthetic stand-ins without it."""

import wave
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .source import Array

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "media"
SAMPLE_RATE = 16000


def photo() -> Any:
    path = FOLDER / "cat.jpg"
    if not path.exists():
        print(f"There is no {path}: using a fractal.")
        return Image.effect_mandelbrot((256, 256), (-2, -1.5, 1, 1.5), 50).convert("RGB")
    return Image.open(path).convert("RGB")


def speech() -> Array:
    path = FOLDER / "speech_16k.wav"
    if not path.exists():
        print(f"There is no {path}: using a chirp.")
        seconds = np.arange(3 * SAMPLE_RATE, dtype=np.float32) / SAMPLE_RATE
        return np.asarray(0.3 * np.sin(2 * np.pi * 500 * seconds**2))
    with wave.open(str(path)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
    return samples.astype(np.float32) / 32768

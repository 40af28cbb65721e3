"""Teaches the demo's digit reader a strongly slanted handwriting, on the device.

    python examples/train/fine_tune.py FOLDER

It saves what it has learnt in FOLDER. Run it again, and it goes on from there.
"""

import sys
from pathlib import Path

import numpy as np
import redpoll
from numpy.typing import NDArray

HERE = Path(__file__).parent
SIDE, FULL_INK, BATCH, STEPS = 8, 16, 32, 100
CHECKPOINT = "digits.ckpt"
DIGITS = np.loadtxt(HERE.parent / "digits/held_out.txt", np.int32)


def slanted(rng: np.random.Generator, count: int) -> dict[str, NDArray[np.generic]]:
    """Samples of the handwriting: each row is moved sideways by its height, and the ink varies."""
    chosen = DIGITS[rng.integers(len(DIGITS), size=count)]
    upright = np.pad(
        chosen[:, 1:].reshape(-1, SIDE, SIDE) / FULL_INK, [(0, 0), (0, 0), (SIDE, SIDE)]
    )
    shifts = rng.uniform(0.6, 1, (count, 1, 1)) * (SIDE / 2 - np.arange(SIDE)[:, None])
    columns = np.rint(SIDE + np.arange(SIDE) + shifts).astype(int)
    pictures = np.take_along_axis(upright, columns, 2) + rng.normal(0, 0.1, (count, SIDE, SIDE))
    return {"pictures": pictures[..., None].astype(np.float32), "labels": chosen[:, 0]}


def report(model: redpoll.Model, when: str) -> None:
    samples = slanted(np.random.default_rng(0), 200)
    chances = model(samples["pictures"], signature="infer")
    print(f"{when} it reads {np.mean(chances.argmax(1) == samples['labels']):.0%} right.")


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    model = redpoll.load(HERE / "digits_trainable.tflite", checkpoint_folder=folder)
    is_resumed = (folder / CHECKPOINT).exists()
    if is_resumed:
        model(CHECKPOINT, signature="restore")
    report(model, "Restored," if is_resumed else "At first")
    rng = np.random.default_rng(1 + is_resumed)
    for step in range(1, STEPS + 1):
        loss = model(slanted(rng, BATCH), signature="train")
        if step % 20 == 0:
            print(f"step {step:3}: loss {loss:.4f}")
    report(model, "Now")
    model(CHECKPOINT, signature="save")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

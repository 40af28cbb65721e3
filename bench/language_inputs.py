"""What the converted language models take beside their caches."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Shapes = Mapping[str, Sequence[int]]


def is_cache(name: str) -> bool:
    return name.startswith("kv_cache_")


def step_inputs(shapes: Shapes, tokens: Sequence[int], start: int) -> dict[str, NDArray[Any]]:
    """For a signature with inputs of these shapes, to put `tokens` at position `start`."""
    length = shapes["tokens"][1]
    positions = np.arange(start, start + length, dtype=np.int32)
    padded = np.pad(np.array(tokens, np.int32), (0, length - len(tokens)))
    inputs: dict[str, NDArray[Any]] = {"tokens": padded[None], "input_pos": positions}
    if "mask" in shapes:
        inputs["mask"] = (np.arange(shapes["mask"][-1]) <= positions[:, None])[None, None]
    if "param_tensor" in shapes:
        extent = [start, start + len(tokens), start + length, 0, 0, 0, 0]
        inputs["param_tensor"] = np.array([[[extent]]], np.int32)
    return inputs

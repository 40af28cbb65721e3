"""Times the Python package's calls against LiteRT's. See docs/performance.md.

Usage: python_calls.py SMALL_NETWORK LARGE_NETWORK

Two threads share the first, and a second interpreter is made of the second.
"""

import sys
import threading
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import redpoll
from ai_edge_litert.interpreter import Interpreter

DIGITS = str(Path(__file__).parents[1] / "examples/digits/digits_int8.tflite")
ROUNDS = 15


def prepared(kind: Any, path: str) -> Callable[[], object]:
    """Gives a function that sets the input, invokes, and gets the output."""
    interpreter = kind(path)
    interpreter.allocate_tensors()
    (given, *_), (made, *_) = interpreter.get_input_details(), interpreter.get_output_details()
    x, first, last = np.zeros(given["shape"], given["dtype"]), given["index"], made["index"]

    def call() -> object:
        interpreter.set_tensor(first, x)
        interpreter.invoke()
        return interpreter.get_tensor(last)

    call()
    return call


def loaded(path: str) -> Callable[[], object]:
    model = redpoll.load(path)
    (info,) = model.inputs().values()
    return partial(model, np.zeros(info.shape, info.type))


def time_tiny_calls() -> None:
    sides = {
        "LiteRT's Interpreter": prepared(Interpreter, DIGITS),
        "Redpoll's Interpreter": prepared(redpoll.Interpreter, DIGITS),
        "model(x)": loaded(DIGITS),
    }
    rounds = [
        [timeit.timeit(call, number=2000) / 2000 for call in sides.values()] for _ in range(ROUNDS)
    ]
    best = np.min(rounds, 0)
    for name, seconds in zip(sides, best, strict=True):
        print(f"{name}: {seconds * 1e6:.2f} us, {seconds / best[0]:.2f} of LiteRT's")


def calls_a_second(call: Callable[[], object], count: int) -> float:
    threads = [threading.Thread(target=lambda: [call() for _ in range(50)]) for _ in range(count)]
    began = time.perf_counter()
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return 50 * count / (time.perf_counter() - began)


def time_threads(path: str) -> None:
    call = loaded(path)
    one, two = np.max([[calls_a_second(call, n) for n in (1, 2)] for _ in range(ROUNDS)], 0)
    print(f"One thread makes {one:.0f} calls a second, and two {two / one:.2f} times as many")


def resident_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def measure_memory(path: str) -> None:
    sizes, alive = [resident_megabytes()], []
    for _ in range(2):
        alive.append(prepared(redpoll.Interpreter, path))
        sizes.append(resident_megabytes())
    first, second = np.diff(sizes)
    print(f"The first interpreter takes {first:.0f} MB, and a second {second / first:.2f} of that")


if __name__ == "__main__":
    measure_memory(sys.argv[2])
    time_tiny_calls()
    time_threads(sys.argv[1])

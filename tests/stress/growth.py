"""Prints the time from a file's bytes to a finished plan, for graphs of growing size."""

import time

import numpy as np
from harness.model import constant, feed, options, write_model
from harness.native import Interpreter, call
from harness.subgraphs import function

COUNTS = (10_000, 100_000)


def chain(b, x, count):
    for _ in range(count):
        x = b.add(x, b.inputs[0])
    return x


def fan(b, x, count):
    """All results are alive at once."""
    return b.join(*(b.op("TANH", [x]) for _ in range(count - 1)))


def layers(b, x, count):
    for i in range(count // 2):
        weights = constant(np.full((8, 8), i, "f4"))
        x = b.op("RELU", [b.op("FULLY_CONNECTED", [x, weights, None], options("FullyConnected"))])
    return x


def milliseconds(contents):
    start = time.perf_counter()
    interpreter = Interpreter(contents)
    call("rp_runner_prepare", interpreter.runner())
    return 1000 * (time.perf_counter() - start)


for form in (chain, fan, layers):
    times = []
    for count in COUNTS:
        graph = function(lambda b, x: form(b, x, count), feed(np.ones((4, 8), "f4")))  # noqa: B023
        times.append(min(map(milliseconds, [write_model(graph)] * 3)))
    figures = ", ".join(f"{n} nodes {t:.0f} ms" for n, t in zip(COUNTS, times, strict=True))
    print(f"{form.__name__}: {figures}; {times[1] / times[0]:.1f} times as long")

"""shapes.py [CALLS]: prints the resident memory during calls whose input shapes keep changing."""

import resource
import sys
from pathlib import Path

import numpy as np
from harness.model import Tensor, constant, feed, options
from harness.native import Interpreter
from harness.subgraphs import function, repeat

REPORTS, MOST_GROWTH = 10, 1 << 20


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def steps(b, x):
    """Packed weights, a size that depends on the data, and a loop whose variable grows."""
    weights = constant(np.linspace(-1, 1, 64, dtype="f4").reshape(8, 8))
    layer = b.op("FULLY_CONNECTED", [x, weights, None], options("FullyConnected"))
    places = b.op("WHERE", [b.op("RELU", [layer])], output=Tensor("int64"))
    return [places, *repeat(b, constant(2), lambda b, y: [b.join(y, y)], layer)]


def main(calls=1_000_000):
    interpreter = Interpreter(function(steps, feed(np.ones((1, 8), "f4"))), threads=2)
    random, sizes = np.random.default_rng(1), []
    rows = random.standard_normal((500, 8), "f4")
    for report in range(1, REPORTS + 1):
        for _ in range(int(calls) // REPORTS):
            count = random.integers(1, len(rows))
            assert interpreter(rows[:count])[1].shape == (4 * count, 8)
        sizes.append(resident_bytes())
        print(f"{report * int(calls) // REPORTS:9} calls: {sizes[-1] // 1024} KiB")
    assert sizes[-1] - sizes[0] < MOST_GROWTH


main(*sys.argv[1:])

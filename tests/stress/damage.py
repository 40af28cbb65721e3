"""damage.py FOLDER [COPIES]: runs randomly damaged copies of the cases in a folder.

The process may have 4 GB. A crash ends it, and leaves the copy's seed as the last line of output.
"""

import collections
import contextlib
import os
import resource
import sys
from pathlib import Path

import numpy as np
from harness.native import Interpreter, RedpollError, call

MEMORY = 4 << 30
EXTREME_WORDS = np.uint32([0, 1, 255, 2**15, 2**16, 2**24, 2**31 - 1, 2**31, 2**32 - 1])


def damaged(contents, random):
    copy = np.frombuffer(contents, "u1").copy()
    words = copy[: copy.size // 4 * 4].view("u4")
    for kind in random.integers(3, size=random.integers(1, 5)):
        if kind == 0:
            copy[random.integers(copy.size)] ^= 1 << random.integers(8, dtype="u1")
        elif kind == 1:
            copy[random.integers(copy.size)] = random.integers(256)
        else:
            words[random.integers(words.size)] = random.choice(EXTREME_WORDS)
    return copy.tobytes()


def outcome(path, random):
    """Runs with the damaged shapes and zeros, and then with the case's own inputs."""
    with np.load(path.with_suffix(".npz")) as case:
        inputs = [case[f"in_{i}"] for i in range(sum(name.startswith("in_") for name in case))]
    try:
        interpreter = Interpreter(damaged(path.read_bytes(), random), threads=2)
        with contextlib.suppress(RedpollError):
            call("rp_runner_invoke", interpreter.runner())
        interpreter.feed(*inputs)
        call("rp_runner_invoke", interpreter.runner())
    except RedpollError as error:
        return f"status {error.status}" if str(error) else "no message"
    return "ran"


def main(folder, copies=10_000):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    os.environ["REDPOLL_LIMITS"] = "milliseconds=1000"
    paths, outcomes = sorted(Path(folder).rglob("*.tflite")), collections.Counter()
    for seed in range(int(copies)):
        print(f"\rseed {seed}", end="", flush=True)
        random = np.random.default_rng(seed)
        outcomes[outcome(paths[random.integers(len(paths))], random)] += 1
    print(f"\rNo crash in {copies} copies: {dict(sorted(outcomes.items()))}")
    assert "no message" not in outcomes
    assert 0 < outcomes["ran"] < int(copies), "damage must reach both the checks and the kernels"


main(*sys.argv[1:])

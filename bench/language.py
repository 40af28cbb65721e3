"""Times prefill and decode against LiteRT's signature runners, and prints a table.

Every turn is a fresh process, which decodes the first 32 positions, then fills 128 and decodes the
next 32.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from language_inputs import Shapes, is_cache, step_inputs
from tables import heading, row
from worker import watch_peak_memory

PREFILLS, DECODES = 3, 32
# Other tenants move the bandwidth from one second to the next, so a share needs more turns.
SHARES_IN_A_ROUND = 3
# It returns the seconds that a signature takes on these inputs.
Timer = Callable[[str, dict[str, Any]], float]


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def open_redpoll(path: Path, threads: int) -> tuple[Any, dict[str, Shapes]]:
    model = sys.modules["redpoll"].load(path, threads=threads)
    return model, {
        signature: {name: info.shape for name, info in model.inputs(signature).items()}
        for signature in model.signatures
    }


def open_in_place(path: Path, threads: int) -> tuple[dict[str, Shapes], Timer]:
    """The whole call is timed, with Python's part."""
    model, shapes = open_redpoll(path, threads)
    model.bind({n: np.zeros(shape, "f4") for n, shape in shapes["decode"].items() if is_cache(n)})
    return shapes, lambda signature, inputs: seconds_of(lambda: model(inputs, signature=signature))


def open_copying(path: Path, threads: int) -> tuple[dict[str, Shapes], Timer]:
    """Only the invocation is timed. It copies each cache to an output."""
    model, shapes = open_redpoll(path, threads)

    def timer(signature: str, inputs: dict[str, Any]) -> float:
        runner = model._runner(signature)
        runner._write(runner._encode_and_plan([inputs[name] for name in runner.inputs]))
        return seconds_of(runner.runner.invoke)

    return shapes, timer


def open_litert(path: Path, threads: int) -> tuple[dict[str, Shapes], Timer]:
    """Likewise. A runner's public call would also copy every cache in and out."""
    module = sys.modules["ai_edge_litert.interpreter"]
    interpreter = module.Interpreter(str(path), num_threads=threads)
    runners = {
        name: interpreter.get_signature_runner(name) for name in interpreter.get_signature_list()
    }
    details = {name: runner.get_input_details() for name, runner in runners.items()}
    native = interpreter._interpreter
    for name, runner in runners.items():
        runner(**{n: np.zeros(d["shape"], d["dtype"]) for n, d in details[name].items()})

    def timer(signature: str, inputs: dict[str, Any]) -> float:
        subgraph = runners[signature]._subgraph_index
        for name, value in inputs.items():
            native.SetTensor(details[signature][name]["index"], value, subgraph)
        return seconds_of(lambda: native.Invoke(subgraph))

    return {s: {n: d["shape"] for n, d in each.items()} for s, each in details.items()}, timer


RUNTIMES = {
    "in place": ("redpoll", open_in_place),
    "copying": ("redpoll", open_copying),
    "LiteRT": ("ai_edge_litert.interpreter", open_litert),
}


def take_turn(runtime: str, path: Path, threads: int) -> dict[str, float]:
    module, open_model = RUNTIMES[runtime]
    import_module(module)
    peak_growth = watch_peak_memory()
    shapes, timer = open_model(path, threads)
    prefill = next(name for name in shapes if name.startswith("prefill"))
    length, draw = shapes[prefill]["tokens"][1], np.random.default_rng(0).integers

    def decode_from(start: int) -> float:
        return median(
            timer("decode", step_inputs(shapes["decode"], [int(draw(9, 9000))], position))
            for position in range(start, start + DECODES)
        )

    early = decode_from(0)
    prefills = [
        timer(prefill, step_inputs(shapes[prefill], draw(9, 9000, length).tolist(), 0))
        for _ in range(1 + PREFILLS)
    ]
    late = decode_from(length)
    caches = (np.prod(shape) for name, shape in shapes["decode"].items() if is_cache(name))
    return {
        "prefill": median(prefills[1:]),
        "decode": late,
        "early": early,
        "peak_bytes": peak_growth(),
        "cache_bytes": 4 * int(sum(caches)),
    }


def output_of(*command: object) -> Any:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


def weight_bytes(path: Path) -> int:
    model = import_module("ai_edge_litert.schema_py_generated").Model.GetRootAs(path.read_bytes())
    buffers = map(model.Buffers, range(model.BuffersLength()))
    return sum(buffer.DataLength() + buffer.Size() for buffer in buffers)


def measure(path: Path, threads: int, rounds: int, bandwidth_program: Path) -> str:
    weights, shares = weight_bytes(path), []
    turns: dict[str, list[dict[str, float]]] = {name: [] for name in RUNTIMES}

    def turn_of(name: str) -> Any:
        return output_of(sys.executable, "-B", __file__, "--turn", name, path, threads)

    for _ in range(rounds):
        for _ in range(SHARES_IN_A_ROUND):
            bandwidth, last = output_of(bandwidth_program, weights, threads), turn_of("in place")
            rates = (weights / last[key] / 1e9 for key in ("early", "decode"))
            shares.append([bandwidth, *(rate / bandwidth for rate in rates)])
        for name, taken in turns.items():
            taken.append(last if name == "in place" else turn_of(name))
    ours = turns["in place"]
    cells: list[object] = []
    for figure in ("prefill", "decode"):
        cells.append(f"{median(turn[figure] for turn in ours) * 1e3:.3g}")
        for side in (ours, turns["copying"]):
            pairs = zip(turns["LiteRT"], side, strict=True)
            cells.append(median(theirs[figure] / mine[figure] for theirs, mine in pairs))
    bandwidth, early, late = map(median, zip(*shares, strict=True))
    cells += [f"{bandwidth:.0f}", f"{early:.0%}", f"{late:.0%}"]
    peak = max(turn["peak_bytes"] - turn["cache_bytes"] for turn in ours)
    return row(path.stem, threads, *cells, peak / path.stat().st_size)


def main() -> None:
    if sys.argv[1:2] == ["--turn"]:
        print(json.dumps(take_turn(sys.argv[2], Path(sys.argv[3]), int(sys.argv[4]))))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("read_bandwidth", type=Path, help="the program that measures it")
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    times = [name for s in ("Prefill", "Decode") for name in (f"{s}, ms", "LiteRT", "Copying")]
    print(*heading("Model", "Threads", *times, "GB/s", "Early", "Late", "Memory"), sep="\n")
    for path in arguments.models:
        for threads in (1, 2):
            print(measure(path, threads, arguments.rounds, arguments.read_bandwidth), flush=True)


if __name__ == "__main__":
    main()

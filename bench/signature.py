"""Times one signature of each model against LiteRT's runner, on zeros, and prints a table.

Every turn is a fresh process. Only the invocation is timed.
"""

import argparse
import json
import sys
from importlib import import_module
from pathlib import Path
from statistics import median

from language import RUNTIMES, output_of
from tables import heading, row

CALLS = 15


def take_turn(runtime: str, path: Path, signature: str, threads: int) -> float:
    module, open_model = RUNTIMES[runtime]
    import_module(module)
    _, timer = open_model(path, threads)
    return median([timer(signature, {}) for _ in range(1 + CALLS)][1:])


def measure(path: Path, signature: str, threads: int, rounds: int) -> str:
    def turn(runtime: str) -> float:
        command = sys.executable, "-B", __file__, "--turn", runtime, path, signature, threads
        return float(output_of(*command))

    pairs = [(turn("copying"), turn("LiteRT")) for _ in range(rounds)]
    milliseconds = median(ours for ours, _ in pairs) * 1e3
    ratio = median(theirs / ours for ours, theirs in pairs)
    return row(path.stem, threads, f"{milliseconds:.3g}", ratio)


def main() -> None:
    if sys.argv[1:2] == ["--turn"]:
        runtime, model, signature, count = sys.argv[2:]
        print(json.dumps(take_turn(runtime, Path(model), signature, int(count))))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("signature")
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print(*heading("Model", "Threads", f"{arguments.signature}, ms", "LiteRT"), sep="\n")
    for path in arguments.models:
        for threads in (1, 2):
            print(measure(path, arguments.signature, threads, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()

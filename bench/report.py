"""report.py RESULTS.json PAGE.md: rewrites the page's measured part, and the chart beside it."""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from tables import heading, row

Turns = dict[str, list[dict[str, float]]]
PEERS = {"LiteRT": ("LiteRT",), "The better peer": ("LiteRT", "OpenVINO")}
MARKS = "<!-- `make bench` writes what follows. -->", "<!-- It ends here. -->"


def typical(turns: Turns, runtime: str, figure: str = "invoke") -> float | None:
    return median(turn[figure] for turn in turns[runtime]) if runtime in turns else None


def ratio(turns: Turns, peers: Iterable[str], figure: str = "invoke") -> float | None:
    """The best peer's figure over ours: the median of the paired turns."""
    sides = [[turn[figure] for turn in turns[peer]] for peer in peers if peer in turns]
    if not sides:
        return None
    pairs = zip(min(sides, key=median), turns["Redpoll"], strict=True)
    return median(theirs / ours[figure] for theirs, ours in pairs)


def summary(models: dict[str, Any]) -> list[str]:
    lines = heading("Against", "Threads", "Models", "Call", "Worst call", "Start", "Memory")
    for title, peers in PEERS.items():
        for index in (0, 1):
            calls, *others = (
                [r for model in models.values() if (r := ratio(model["turns"][index], peers, name))]
                for name in ("invoke", "start", "memory")
            )
            means = map(geometric_mean, others)
            lines.append(
                row(title, index + 1, len(calls), geometric_mean(calls), min(calls), *means)
            )
    return lines


def share_of_limit(model: dict[str, Any], limits: list[float], call_ms: float) -> str | None:
    counts = model["multiply_adds"]
    if not counts or not any(counts) or not all(limits):
        return None
    least_ms = sum(count / limit for count, limit in zip(counts, limits, strict=True)) / 1e6
    return f"{least_ms / call_ms:.0%}"


def best_limits(results: dict[str, Any]) -> list[float]:
    return list([[0.0, 0.0], *results["limits"].values()][-1])


def details(results: dict[str, Any]) -> list[str]:
    lines = heading(
        "Model",
        "Redpoll, ms",
        "Of limit",
        "Speed-up with two",
        "LiteRT",
        "LiteRT, two",
        "OpenVINO",
        "OpenVINO, two",
    )
    for name, model in results["models"].items():
        one, two = (typical(turns, "Redpoll") for turns in model["turns"])
        if one is None or two is None:
            sys.exit(f"Redpoll did not run {name} correctly")
        ratios = (
            ratio(turns, [peer]) for peer in ("LiteRT", "OpenVINO") for turns in model["turns"]
        )
        share = share_of_limit(model, best_limits(results), one)
        if share and "at_avx2" in model:
            share += f" ({share_of_limit(model, results['limits']['avx2'], model['at_avx2'])})"
        lines.append(row(name, f"{one:.3g}", share, model["speed_up"], *ratios))
    return lines


def draw(models: dict[str, Any], path: Path) -> None:
    turns = {name: model["turns"][0] for name, model in models.items()}
    names = sorted(turns, key=lambda name: ratio(turns[name], PEERS["The better peer"]) or 0)
    figure = Figure((8, 1.2 + len(names) / 5), layout="constrained")
    axes = figure.subplots()
    for peer, marker in (("LiteRT", "o"), ("OpenVINO", "x")):
        ratios = [ratio(turns[name], [peer]) or float("nan") for name in names]
        axes.plot(ratios, names, marker, label=peer)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="The peer's time for a call over Redpoll's, on one thread", ymargin=0.02)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "redpoll"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    results, page = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2])
    chart = page.with_suffix(".svg")
    litert, openvino = results["versions"]
    floats, integers = best_limits(results)
    batches = " and ".join(
        f"{cost:.2f} for {name}" for name, cost in results["batch_costs"].items()
    )
    lines = [
        MARKS[0],
        "",
        f"{results['cpu']} at level `{results['level']}`; LiteRT {litert} and OpenVINO {openvino}; "
        f"{results['rounds']} turns each. One core's limit is",
        f"{floats:.0f} multiply-adds a nanosecond in float32 and {integers:.0f} in 8 bits.",
        "",
        *summary(results["models"]),
        "",
        f"![Each model's ratios]({chart.name})",
        "",
        *details(results),
        "",
        f"A sample's time at batch 10 over that at batch 1 is {batches}.",
        f"The stripped `libredpoll.so` has {results['stripped_bytes'] / 1e6:.2f} MB.",
        "",
        MARKS[1],
    ]
    draw(results["models"], chart)
    between_marks = ".*".join(map(re.escape, MARKS))
    page.write_text(re.sub(between_marks, lambda _: "\n".join(lines), page.read_text(), flags=re.S))


if __name__ == "__main__":
    main()

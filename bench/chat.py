"""Races `redpoll bench` against litert-lm and llama.cpp on SmolLM2. See docs/performance.md.

Usage: chat.py FOLDER [--llama-bench PROGRAM] [--rounds N]

FOLDER has the bundles that `make chat-models` writes. The sides take turns, each in a fresh
process, and each figure is that side's best. It needs the packages litert-lm and gguf.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import gguf
import numpy as np

REDPOLL = Path(__file__).parents[1] / "build/redpoll"
LITERT_LM = Path(sys.executable).with_name("litert-lm")
PREFILL, DECODE = 256, 128
# About PREFILL tokens.
PROMPT = "The redpoll is a small finch of the far north, with a red cap. " * 15
LAYERS, WIDTH, HIDDEN, HEADS, KEY_HEADS, VOCABULARY = 30, 576, 1536, 9, 3, 49152


class Figures(NamedTuple):
    """Tokens a second; then seconds and megabytes, which are 0 where they are not measured."""

    prefill: float
    decode: float
    first_token: float = 0
    memory: float = 0

    def best(self, other: "Figures") -> "Figures":
        return Figures(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


def run(*words: object) -> tuple[str, float]:
    """What a program prints, and its peak memory."""
    with subprocess.Popen(
        [str(word) for word in words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout
        text = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This has failed: {words}")
    return text, usage.ru_maxrss / 1024


def seconds_to_first_text(*words: object) -> float:
    began = time.perf_counter()
    with subprocess.Popen(
        [str(word) for word in words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdout
        if not process.stdout.read(1):
            sys.exit(f"This has printed nothing: {words}")
        seconds = time.perf_counter() - began
        process.kill()
    return seconds


def time_redpoll(bundle: Path, threads: int) -> Figures:
    common = bundle, "--threads", threads
    text, memory = run(
        REDPOLL, "bench", *common, "--prefill", PREFILL, "--decode", DECODE, "--json"
    )
    prefill, decode = (json.loads(text)[f"{x}_tokens_per_second"] for x in ("prefill", "decode"))
    first = seconds_to_first_text(REDPOLL, "chat", *common, "--raw", "--prompt", PROMPT)
    return Figures(prefill, decode, first, memory)


def time_litert_lm(bundle: Path, threads: int) -> Figures:
    """It keeps its packed weights in a file beside the bundle, which Redpoll here does not."""
    common = bundle, "--cpu-thread-count", threads
    text, memory = run(LITERT_LM, "benchmark", *common, "-p", PREFILL, "-d", DECODE)
    prefill, decode = map(float, re.findall(r"speed: +([\d.]+)", text))
    first = seconds_to_first_text(LITERT_LM, "run", *common, "--no-template", "--prompt", PROMPT)
    return Figures(prefill, decode, first, memory)


def time_llama(program: Path, model: Path, threads: int) -> Figures:
    """Each phase gets its better of the two kinds of attention."""
    rates = []
    for phase in (("-p", PREFILL, "-n", 0), ("-p", 0, "-n", DECODE, "-d", PREFILL)):
        text, _ = run(
            program, "-m", model, "-t", threads, "-r", 3, "-fa", "on,off", "-o", "json", *phase
        )
        rates.append(max(rate for test in json.loads(text) for rate in test["samples_ts"]))
    return Figures(*rates)


def write_gguf(path: Path, kind: gguf.GGMLQuantizationType) -> None:
    """SmolLM2-135M's network with random weights, all of them of this kind."""
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(LAYERS)
    writer.add_context_length(4096)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(HIDDEN)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(KEY_HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_vocab_size(VOCABULARY)
    writer.add_tokenizer_model("none")
    keys, square = (WIDTH // HEADS * KEY_HEADS, WIDTH), (WIDTH, WIDTH)
    layer = {"attn_q": square, "attn_k": keys, "attn_v": keys, "attn_output": square}
    layer |= {"ffn_gate": (HIDDEN, WIDTH), "ffn_up": (HIDDEN, WIDTH), "ffn_down": (WIDTH, HIDDEN)}
    matrices = {f"blk.{i}.{name}": shape for i in range(LAYERS) for name, shape in layer.items()}
    random = np.random.default_rng(0)
    for name, shape in {"token_embd": (VOCABULARY, WIDTH), **matrices}.items():
        weights = random.standard_normal(shape, np.float32) / 50
        writer.add_tensor(f"{name}.weight", gguf.quantize(weights, kind), raw_dtype=kind)
    for name in ["output", *(f"blk.{i}.{part}" for i in range(LAYERS) for part in ("attn", "ffn"))]:
        writer.add_tensor(f"{name}_norm.weight", np.ones(WIDTH, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def race(sides: dict[str, Callable[[int], Figures]], threads: int, rounds: int) -> None:
    best: dict[str, Figures] = {}
    for _ in range(rounds):
        for name, measure in sides.items():
            figures = measure(threads)
            best[name] = figures.best(best.get(name, figures))
    ours = next(iter(best.values()))
    for name, figures in best.items():
        ratios = [a / b for a, b in zip(ours[:2], figures[:2], strict=True)]
        ratios += [b / a for a, b in zip(ours[2:], figures[2:], strict=True)]
        cells = (f"{a:.4g} ({b:.2f})" if a else "" for a, b in zip(figures, ratios, strict=True))
        print(f"| {name} | {threads} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--llama-bench", type=Path, help="built for this machine")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    print("| Side | Threads | Prefill, tokens/s | Decode, tokens/s | First token, s | Memory, MB |")
    for name, kind in (("smollm2", "Q8_0"), ("smollm2_int4", "Q4_0")):
        bundle, model = options.folder / f"{name}.litertlm", options.folder / f"{kind}.gguf"
        sides: dict[str, Callable[[int], Figures]] = {
            f"Redpoll, {name}": partial(time_redpoll, bundle),
            "litert-lm": partial(time_litert_lm, bundle),
        }
        if options.llama_bench:
            if not model.exists():
                # A child's peak memory starts at its parent's, which must therefore stay small.
                with ProcessPoolExecutor(1) as pool:
                    pool.submit(write_gguf, model, gguf.GGMLQuantizationType[kind]).result()
            sides[f"llama.cpp, {kind}"] = partial(time_llama, options.llama_bench, model)
        for threads in (1, 2):
            race(sides, threads, options.rounds)


if __name__ == "__main__":
    main()

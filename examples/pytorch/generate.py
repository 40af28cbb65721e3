"""Answers a prompt with SmolLM2, always taking the likeliest token.

pip install tokenizers
python generate.py smollm2_int4.tflite smollm2.tokenizer.json "Why do birds fly south?"
"""

import argparse
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import redpoll
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

END = "<|im_end|>"
CHAT = (
    "<|im_start|>system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face"
    "<|im_end|>\n<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n"
)


def generate(model: redpoll.Model, prompt: list[int]) -> Iterator[int]:
    """Yields tokens until the cache is full."""
    caches = {
        name: np.zeros(info.shape, info.type)
        for name, info in model.inputs("decode").items()
        if name.startswith("kv_cache_")
    }
    room, chunk = caches["kv_cache_k_0"].shape[1], model.inputs("prefill")["tokens"].shape[1]
    if len(prompt) > room:
        raise SystemExit(f"The prompt has {len(prompt)} tokens, but the cache holds {room}.")
    # Both signatures now read and update these arrays in place.
    model.bind(caches)

    # Prefill gives no logits, so the last token is left to decode. What the padding writes into the
    # cache is masked until decode overwrites it.
    *known, token = prompt
    for start in range(0, len(known), chunk):
        tokens = (known[start:] + [0] * chunk)[:chunk]
        model(tokens=[tokens], input_pos=list(range(start, start + chunk)), signature="prefill")
    for position in range(len(known), room):
        token = int(model(tokens=[[token]], input_pos=[position], signature="decode").argmax())
        yield token


def main() -> None:
    parser = argparse.ArgumentParser(description="Answers a prompt.")
    parser.add_argument("model", type=Path)
    parser.add_argument("tokenizer", type=Path)
    parser.add_argument("prompt")
    parser.add_argument("--tokens", type=int, default=200, help="the most to generate")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    model = redpoll.load(arguments.model, threads=2)
    tokenizer, stream = Tokenizer.from_file(str(arguments.tokenizer)), DecodeStream()
    prompt = tokenizer.encode(CHAT.format(arguments.prompt)).ids
    for token in itertools.islice(generate(model, prompt), arguments.tokens):
        if token == tokenizer.token_to_id(END):
            break
        print(stream.step(tokenizer, token) or "", end="", flush=True)
    print()


if __name__ == "__main__":
    main()

"""Finds the sentences that are nearest in meaning to a question.

pip install tokenizers
python search.py minilm_int4.tflite minilm.tokenizer.json sentences.txt "How do I bake bread?"
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
import redpoll
from numpy.typing import NDArray
from tokenizers import Tokenizer


def embed(model: redpoll.Model, tokenizer: Tokenizer, text: str) -> NDArray[Any]:
    """A vector of length 1."""
    encoded = tokenizer.encode(text)
    return np.ravel(model(input_ids=[encoded.ids], attention_mask=[encoded.attention_mask]))


def main() -> None:
    parser = argparse.ArgumentParser(description="Searches sentences by meaning.")
    parser.add_argument("model", type=Path)
    parser.add_argument("tokenizer", type=Path)
    parser.add_argument("sentences", type=Path, help="UTF-8 text, one sentence to a line")
    parser.add_argument("question")
    parser.add_argument("--top", type=int, default=3)
    arguments = parser.parse_args()
    try:
        lines = arguments.sentences.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        parser.error(f"cannot read {arguments.sentences} as UTF-8 text: {error}")
    sentences = [line.strip() for line in lines if line.strip()]
    if not sentences:
        parser.error(f"{arguments.sentences} has no sentences")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]

    model = redpoll.load(arguments.model, threads=2)
    tokenizer = Tokenizer.from_file(str(arguments.tokenizer))
    length = model.inputs()["input_ids"].shape[1]
    tokenizer.enable_truncation(length)
    tokenizer.enable_padding(length=length)

    wanted = embed(model, tokenizer, arguments.question)
    scores = [float(embed(model, tokenizer, sentence) @ wanted) for sentence in sentences]
    for score, sentence in sorted(zip(scores, sentences, strict=True), reverse=True)[
        : arguments.top
    ]:
        print(f"{score:.2f}  {sentence}")


if __name__ == "__main__":
    main()

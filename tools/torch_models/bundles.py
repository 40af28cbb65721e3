"""Makes .litertlm bundles with export_hf: python -m torch_models.bundles FOLDER NAME...

Beside a float bundle, NAME.json holds conversations that Transformers has had with the same
weights. Files that exist are kept. The tiny ones are packed with xz, for tests/python/bundles.
"""

import argparse
import json
import lzma
import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .files import make

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
# What each changes of export_hf's defaults.
SMOLLM2_EXPORTS: dict[str, dict[str, Any]] = {
    "smollm2": {},
    "smollm2_int4": {"quantization_recipe": "dynamic_wi4b32_afp32"},
    "smollm2_float": {"quantization_recipe": ""},
    "smollm2_short_cache": {"cache_length": 512},
    "smollm2_weight_only": {"quantization_recipe": "weight_only_wi8_afp32"},
}
QUESTIONS = [
    ["Why do birds fly south?", "Do all of them?", "Name one that stays."],
    ["Write a line about rain.", "Now make it rhyme.", "Shorter, please."],
    ["What is 12 times 3?", "And half of that?", "Is it even?"],
    ["Translate 'good morning' into French.", "And into German?", "Danke schön!"],
    ["Write a Python function that adds two numbers.", "Add a docstring.", "Now in C."],
    ["What is the capital of Japan?", "東京 is how it is written?", "What should I eat there?"],
    ["Give me three fruits.", "Sort them by name.", "Which is the sweetest? 🍎"],
    ["How do I bake bread?", "What if I have no yeast?", "How long does it keep?"],
    ["Who wrote Hamlet?", "When?", "Tell me its plot in one sentence."],
    ["  Hello!\n\nHow are you?", "I am tired.\tAny advice?", "Thanks, bye."],
]


def converse(model: Any, tokenizer: Any, questions: list[str], most: int) -> list[dict[str, Any]]:
    """Each turn's prompt, greedy reply, and the log probabilities of that reply's tokens."""
    import torch

    messages, turns = [], []
    for question in questions:
        messages.append({"role": "user", "content": question})
        text = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        prompt = tokenizer.encode(text, add_special_tokens=False)
        made = model.generate(
            torch.tensor([prompt]),
            attention_mask=torch.ones(1, len(prompt)),
            do_sample=False,
            max_new_tokens=most,
            output_scores=True,
            return_dict_in_generate=True,
        )
        tokens = made.sequences[0, len(prompt) :].tolist()
        reply = tokenizer.decode(tokens, skip_special_tokens=True)
        messages.append({"role": "assistant", "content": reply})
        scores = [round(each.log_softmax(-1).max().item(), 5) for each in made.scores]
        turns.append(
            {"user": question, "prompt": prompt, "tokens": tokens, "text": reply, "scores": scores}
        )
    return turns


def write_conversations(source: str, questions: list[list[str]], most: int, path: Path) -> None:
    import torch
    import transformers

    # The exporter patches Transformers' classes, so these must be written before it is imported.
    model = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    conversations = [converse(model, tokenizer, each, most) for each in questions]
    path.write_text(json.dumps(conversations, separators=(",", ":")) + "\n", encoding="utf-8")


def write_bundle(source: str, choices: dict[str, Any], path: Path) -> None:
    from litert_torch.generative.export_hf import export

    export.export(source, str(path.parent), **choices)
    bundle = path.with_name("model.litertlm")
    if path.suffix == ".xz":
        path.write_bytes(lzma.compress(bundle.read_bytes(), preset=9 | lzma.PRESET_EXTREME))
    else:
        bundle.rename(path)


def main() -> None:
    os.environ["USE_HUB_KERNELS"] = "0"  # or transformers asks for the kernels package
    from . import tiny

    parser = argparse.ArgumentParser(prog="torch_models.bundles", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", choices=[*SMOLLM2_EXPORTS, *tiny.NETWORKS])
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        exports = {}
        for name in options.names:
            reference = options.folder / f"{name}.json"
            if name in tiny.NETWORKS:
                source = str(Path(scratch, name))
                exports[f"{name}.litertlm.xz"] = source, tiny.save(name, source)
                make(reference, partial(write_conversations, source, QUESTIONS[:2], 12))
                continue
            exports[f"{name}.litertlm"] = SMOLLM2, SMOLLM2_EXPORTS[name]
            if name == "smollm2_float":
                make(reference, partial(write_conversations, SMOLLM2, QUESTIONS, 40))
        for file, (source, choices) in exports.items():
            make(options.folder / file, partial(write_bundle, source, choices))


if __name__ == "__main__":
    main()

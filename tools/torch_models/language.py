"""The language model, rebuilt with litert-torch's generative API: it has an external KV cache."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
import transformers
from litert_torch.generative.examples.smollm import smollm
from litert_torch.generative.layers.kv_cache import KVCache
from litert_torch.generative.utilities.converter import ExportableModule
from litert_torch.generative.utilities.export_config import ExportConfig

from . import gpt2
from .source import Array, Signature, Source

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
PREFILL_LENGTH = 128
CACHE_LENGTH = 512
NEW_TOKENS = 32
PROMPT = "Explain in a few sentences why some birds fly south for the winter."
# Long enough to fill the prefill signature.
PASSAGE = (
    "The redpoll is a small finch of the far north, with a red cap and a black chin. It nests in "
    "birch and willow scrub at the edge of the tundra, and lives mostly on seeds, which it can "
    "store in a pouch in its throat and digest later in a sheltered place. On the coldest nights "
    "it may tunnel into the snow to keep warm. In years when the seed crop fails, large flocks "
    "move south and appear in parks and gardens, where they hang upside down from thin twigs and "
    "quarrel at feeders. By April most have left again. The female builds a cup of grass and "
    "moss, lines it with feathers, and lays four to six eggs, which hatch after about eleven days."
)


def greedy_reference(model: Any, tokenizer: Any) -> dict[str, Array]:
    """Continues the prompt with the original model. An end token does not stop it."""
    text = PROMPT
    if tokenizer.chat_template:
        chat = [{"role": "user", "content": PROMPT}]
        text = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
    prompt = tokenizer.encode(text)
    cache, unseen, logits = None, prompt, []
    for _ in range(NEW_TOKENS):
        result = model(torch.tensor([unseen]), past_key_values=cache, use_cache=True)
        logits.append(result.logits[0, -1].numpy())
        cache, unseen = result.past_key_values, [int(logits[-1].argmax())]
    tokens = np.argmax(logits, axis=1).astype(np.int32)
    return {
        "prompt": np.array(text),
        "prompt_ids": np.array(prompt, np.int32),
        "first_logits": logits[0],
        "greedy_ids": tokens,
    }


def signatures(model: Any, passage: list[int]) -> list[Signature]:
    module = ExportableModule(model, export_config=ExportConfig()).eval()

    def signature(name: str, length: int) -> Signature:
        arguments = {
            "tokens": torch.tensor([passage[:length]], dtype=torch.int32),
            "input_pos": torch.arange(length, dtype=torch.int32),
            "kv_cache": KVCache.from_model_config(CACHE_LENGTH, model.config),
        }
        return Signature(name, module, arguments)

    return [signature("prefill", PREFILL_LENGTH), signature("decode", 1)]


def load(name: str, repository: str, rebuild: Callable[[Any, int], Any]) -> Source:
    original = transformers.AutoModelForCausalLM.from_pretrained(repository, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(repository)
    entries = signatures(rebuild(original, CACHE_LENGTH), tokenizer.encode(PASSAGE))
    return Source(name, entries, greedy_reference(original, tokenizer), tokenizer.backend_tokenizer)


def rebuild_smollm2(original: Any, cache_length: int) -> Any:
    return smollm.build_model_v2("", lambda _: original.state_dict(), cache_length)


def smollm2() -> Source:
    return load("smollm2", SMOLLM2, rebuild_smollm2)


def distilgpt2() -> Source:
    return load("distilgpt2", "distilbert/distilgpt2", gpt2.rebuild)

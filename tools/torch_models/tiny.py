"""Language models of real architectures, with a few thousand random weights, for the tests."""

from typing import Any, NamedTuple

import tokenizers
import torch
import transformers

from .bundles import QUESTIONS

VOCABULARY = 320
SPECIAL = ["<pad>", "<bos>", "<|start|>", "<|end|>"]
TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}<|start|>{{ message.role }}\n"
    "{{ message.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)
SIZES = {
    "vocab_size": VOCABULARY,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 24,
    "tie_word_embeddings": False,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 3,
}
EXPORT = {"prefill_lengths": [32], "cache_length": 256, "quantization_recipe": ""}
LOCAL, GLOBAL = "sliding_attention", "full_attention"
SLIDING = {"sliding_window": 20, "layer_types": [LOCAL, GLOBAL, LOCAL]}


class Network(NamedTuple):
    kind: str
    sizes: dict[str, Any]
    export: dict[str, Any]


NETWORKS = {
    "llama": Network("llama", {}, {"prefill_lengths": [8, 32]}),
    "gemma3": Network("gemma3_text", SLIDING, {"externalize_embedder": True}),
    "gemma3_ring": Network(
        "gemma3_text",
        SLIDING,
        {"sliding_window_ring_buffer_size": 32, "apply_gpu_composites": True},
    ),
    "gemma4": Network(
        "gemma4",
        {
            "sliding_window": 20,
            "layer_types": [LOCAL, LOCAL, GLOBAL],
            "global_head_dim": 32,
            "hidden_size_per_layer_input": 8,
            "vocab_size_per_layer_input": VOCABULARY,
            "enable_moe_block": True,
            "num_experts": 4,
            "top_k_experts": 2,
            "moe_intermediate_size": 16,
        },
        {
            "externalize_embedder": True,
            "single_token_embedder": True,
            "moe_exports_implementation": "litert_moe",
        },
    ),
    "qwen3": Network("qwen3", {}, {}),
    "qwen3_composites": Network("qwen3", {}, {"apply_gpu_composites": True}),
    "lfm2": Network(
        "lfm2",
        {"layer_types": ["conv", GLOBAL, "conv"], "block_auto_adjust_ff_dim": False},
        {},
    ),
    "qwen3_5": Network(
        "qwen3_5_text",
        {
            "layer_types": ["linear_attention", GLOBAL, "linear_attention"],
            "head_dim": 32,
            "linear_key_head_dim": 8,
            "linear_value_head_dim": 12,
            "linear_num_key_heads": 2,
            "linear_num_value_heads": 4,
        },
        {},
    ),
}


def make_tokenizer() -> Any:
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=VOCABULARY,
        special_tokens=SPECIAL,
        initial_alphabet=tokenizers.pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([line for each in QUESTIONS for line in each], trainer)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        pad_token=SPECIAL[0],
        bos_token=SPECIAL[1],
        eos_token=SPECIAL[3],
        chat_template=TEMPLATE,
    )


def save(name: str, folder: str) -> dict[str, Any]:
    """Saves the model and its tokenizer as a hub has them, and gives the options of the export."""
    network = NETWORKS[name]
    sizes = SIZES | network.sizes
    if network.kind == "gemma4":
        sizes = {"text_config": sizes, "tie_word_embeddings": False}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(network.kind, **sizes)
    model = transformers.AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        # Weights of three values pack well, and at this size each layer changes the answer.
        for weights in model.parameters():
            steps = torch.randint(-1, 2, weights.shape)
            weights.copy_(steps / 4 if weights.dim() > 1 else 0.75 + steps / 4)
    # A recurrent export takes this token for padding even when it has made it itself.
    model.generation_config.suppress_tokens = [0]
    model.save_pretrained(folder)
    make_tokenizer().save_pretrained(folder)
    return EXPORT | network.export

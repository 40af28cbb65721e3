"""SmolLM2 again, through litert-torch's export_hf with its composites for GPUs.

Only this route writes odml.cache_update. The caller of the model supplies the mask.
"""

from pathlib import Path

import torch
import transformers
from litert_torch.generative.export_hf import export

from .language import CACHE_LENGTH, PASSAGE, PREFILL_LENGTH, SMOLLM2, greedy_reference
from .source import Signature, Source


def write_float(path: Path) -> None:
    folder = path.parent / "export"
    export.export(
        SMOLLM2,
        str(folder),
        prefill_lengths=[PREFILL_LENGTH],
        cache_length=CACHE_LENGTH,
        quantization_recipe="",
        apply_gpu_composites=True,
        enable_gpu_dynamic_cache=False,
        bundle_litert_lm=False,
        keep_temporary_files=True,
    )
    (folder / "model.tflite").rename(path)


def load() -> Source:
    original = transformers.AutoModelForCausalLM.from_pretrained(SMOLLM2, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOLLM2)
    # The first position to write, the end of what is written, and that end with padding.
    extent = [0, PREFILL_LENGTH, PREFILL_LENGTH, 0, 0, 0, 0]
    arguments = {
        "tokens": torch.tensor([tokenizer.encode(PASSAGE)[:PREFILL_LENGTH]], dtype=torch.int32),
        "input_pos": torch.arange(PREFILL_LENGTH, dtype=torch.int32),
        "mask": torch.ones(1, 1, PREFILL_LENGTH, CACHE_LENGTH, dtype=torch.bool).tril(),
        "param_tensor": torch.tensor([[[extent]]], dtype=torch.int32),
    }
    prefill = Signature(f"prefill_{PREFILL_LENGTH}", None, arguments)
    reference = greedy_reference(original, tokenizer)
    return Source("smollm2_fused", [prefill], reference, export=write_float)

"""Converts one model: python -m torch_models FOLDER NAME

Files that exist are kept. The name "language" means smollm2 if it can be had, or else distilgpt2.
"""

import argparse
import os
import pkgutil
from functools import partial
from pathlib import Path

from .files import make, write_arrays
from .source import Source

# The loaders are imported on demand, as importing PyTorch and the converter takes half a minute.
LOADERS = {
    "smollm2": "language:smollm2",
    "smollm2_fused": "fused:load",
    "distilgpt2": "language:distilgpt2",
    "minilm": "minilm:load",
    "resnet18": "vision:resnet18",
    "vit_base": "vision:vit_base",
    "whisper_tiny": "whisper:load",
}
WITH_TOKENIZER = ("smollm2", "distilgpt2", "minilm")
VARIANTS = ("fp32", "dynamic_int8", "int4")


def is_complete(folder: Path, name: str) -> bool:
    files = [f"{name}_{variant}.{kind}" for variant in VARIANTS for kind in ("tflite", "npz")]
    files.append(f"pytorch/{name}.npz")
    if name in WITH_TOKENIZER:
        files.append(f"{name}.tokenizer.json")
    return all((folder / file).exists() for file in files)


def write_all(folder: Path, source: Source) -> None:
    from .cases import write_inputs
    from .convert import write_float
    from .quantize import write_quantized

    name = source.name
    make(folder / "pytorch" / f"{name}.npz", partial(write_arrays, source.reference))
    if source.tokenizer is not None:
        make(folder / f"{name}.tokenizer.json", lambda path: source.tokenizer.save(str(path)))
    fp32, int8, int4 = (folder / f"{name}_{variant}.tflite" for variant in VARIANTS)
    make(fp32, partial(write_float, source))
    make(int8, partial(write_quantized, fp32, int4=False))
    make(int4, partial(write_quantized, fp32, int4=True))
    for model in (fp32, int8, int4):
        make(model.with_suffix(".npz"), partial(write_inputs, source, model))


def make_model(folder: Path, name: str) -> bool:
    """Returns false if the model cannot be downloaded."""
    if is_complete(folder, name):
        print(f"{name} is there already.")
        return True
    import torch

    load = pkgutil.resolve_name(f"{__package__}.{LOADERS[name]}")
    try:
        with torch.no_grad():
            source = load()
    except OSError as error:
        print(f"{name} is not available: {error}")
        return False
    write_all(folder, source)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="torch_models", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("name", choices=["language", *LOADERS])
    options = parser.parse_args()
    os.environ["USE_HUB_KERNELS"] = "0"  # or transformers asks for the kernels package
    if options.name != "language":
        return 0 if make_model(options.folder, options.name) else 1
    for name in ("smollm2", "distilgpt2"):
        if make_model(options.folder, name):
            print(f"The language model is {name}.")
            return 0
    return 1


if __name__ == "__main__":
    raise SystemExit(main())

"""Writes a model as a float .tflite file."""

from pathlib import Path

import litert_torch

from .source import Source


def write_float(source: Source, path: Path) -> None:
    if source.export:
        source.export(path)
        return
    converter = litert_torch
    for entry in source.signatures:
        converter = converter.signature(entry.name, entry.module, sample_kwargs=entry.arguments)
    converter.convert(enable_x64=source.keeps_int64).export(str(path))

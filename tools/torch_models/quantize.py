"""Quantizes the weights of a float file. Activations stay float."""

from pathlib import Path

from ai_edge_quantizer import qtyping, quantizer, recipe

BLOCKWISE = (qtyping.TFLOperationName.FULLY_CONNECTED, qtyping.TFLOperationName.EMBEDDING_LOOKUP)


def write_quantized(original: Path, path: Path, *, int4: bool) -> None:
    """Uses int8 by channel; with `int4`, blocks of 32 for the operators that have them."""
    job = quantizer.Quantizer(str(original), recipe.dynamic_wi8_afp32())
    if int4:
        for operator in BLOCKWISE:
            job.add_dynamic_config(".*", operator, 4, qtyping.QuantGranularity.BLOCKWISE_32)
    job.quantize(enable_progress_bar=False, enable_progress_report=False).export_model(str(path))
    path.chmod(original.stat().st_mode)  # the quantizer makes it executable

"""Writes the inputs of a case. A case runs the first subgraph, and so only one signature."""

from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from .files import write_arrays
from .source import Source


def write_inputs(source: Source, model_path: Path, path: Path) -> None:
    model = schema.Model.GetRootAs(model_path.read_bytes())
    graph = model.Subgraphs(0)
    definitions = map(model.SignatureDefs, range(model.SignatureDefsLength()))
    definition = next(d for d in definitions if d.SubgraphIndex() == 0)
    signature = next(s for s in source.signatures if s.name == definition.SignatureKey().decode())
    inputs = map(definition.Inputs, range(definition.InputsLength()))
    names = {entry.TensorIndex(): entry.Name().decode() for entry in inputs}

    arrays = {}
    for position, index in enumerate(graph.InputsAsNumpy()):
        if names[index].startswith("kv_cache_"):
            value = np.zeros(graph.Tensors(index).ShapeAsNumpy(), np.float32)
        else:
            value = signature.arguments[names[index]].numpy()
        arrays[f"in_{position}"] = value
    write_arrays(arrays, path)

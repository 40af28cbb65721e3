"""cut_cases.py FOLDER MODEL: cuts a language model into cases of about one layer each.

In a quantised one, a single rounding changes all that follows it, so two correct runtimes end far
apart. Within a layer they cannot. Each piece of prefill and decode gets the inputs that it has in
LiteRT on a real prompt; record.py adds the outputs.
"""

import copy
import sys
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from language_inputs import is_cache, step_inputs

PIECE_NODES = 40


def read_by(nodes):
    return [int(tensor) for node in nodes for tensor in node.inputs if tensor >= 0]


def made_by(nodes):
    return [int(tensor) for node in nodes for tensor in node.outputs]


def read_model(path):
    """Weights that follow the FlatBuffer move into it."""
    contents = path.read_bytes()
    model = schema.ModelT.InitFromPackedBuf(contents)
    for buffer in model.buffers:
        if buffer.offset > 1:
            buffer.data = np.frombuffer(contents, "u1", buffer.size, buffer.offset)
        buffer.offset = buffer.size = 0
    return model


def blank_tensor():
    tensor = schema.TensorT()
    tensor.shape = [1]
    return tensor


def write_piece(model, whole, nodes, inputs, outputs):
    """All keep their numbers: tensors, buffers and the subgraphs of composites."""
    used = {*read_by(nodes), *made_by(nodes)}
    for quantization in [whole.tensors[number].quantization for number in used]:
        if quantization and isinstance(quantization.details, schema.BlockwiseQuantizationT):
            used.add(quantization.details.scales)
    graph, piece = copy.copy(whole), copy.copy(model)
    graph.operators, graph.inputs, graph.outputs = nodes, inputs, outputs
    graph.tensors = [t if n in used else blank_tensor() for n, t in enumerate(whole.tensors)]
    empty = schema.SubGraphT()
    empty.tensors, empty.operators, empty.inputs, empty.outputs = [], [], [], []
    signatures = {signature.subgraphIndex for signature in model.signatureDefs}
    piece.subgraphs = [empty if n in signatures else g for n, g in enumerate(model.subgraphs)]
    piece.subgraphs[0], piece.signatureDefs, piece.metadata = graph, None, None
    buffers = {tensor.buffer for each in piece.subgraphs for tensor in each.tensors}
    piece.buffers = [b if n in buffers else schema.BufferT() for n, b in enumerate(model.buffers)]
    builder = flatbuffers.Builder()
    builder.Finish(piece.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def run_in_litert(contents, inputs):
    interpreter = Interpreter(model_content=contents)
    interpreter.allocate_tensors()
    for detail, value in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(detail["index"], value)
    interpreter.invoke()
    return [interpreter.get_tensor(detail["index"]) for detail in interpreter.get_output_details()]


def cut_signature(model, signature, tokens, start, caches, stem):
    """Returns the new caches."""
    whole = model.subgraphs[signature.subgraphIndex]
    numbers = {entry.name.decode(): entry.tensorIndex for entry in signature.inputs}
    shapes = {name: whole.tensors[number].shape for name, number in numbers.items()}
    given = {name: np.zeros(shape, "f4") for name, shape in shapes.items() if is_cache(name)}
    given |= caches | step_inputs(shapes, tokens, start)
    values = {numbers[name]: value for name, value in given.items()}
    for first in range(0, len(whole.operators), PIECE_NODES):
        nodes = whole.operators[first : first + PIECE_NODES]
        needed = {*read_by(whole.operators[first + PIECE_NODES :]), *whole.outputs}
        inputs = [number for number in dict.fromkeys(read_by(nodes)) if number in values]
        outputs = [number for number in made_by(nodes) if number in needed]
        contents = write_piece(model, whole, nodes, inputs, outputs)
        case = f"{stem}_{signature.signatureKey.decode()}_{first:04}"
        Path(f"{case}.tflite").write_bytes(contents)
        np.savez_compressed(case, **{f"in_{i}": values[n] for i, n in enumerate(inputs)})
        results = run_in_litert(contents, [values[number] for number in inputs])
        values.update(zip(outputs, results, strict=True))
    names = {entry.name.decode(): entry.tensorIndex for entry in signature.outputs}
    return {name: values[number] for name, number in names.items() if is_cache(name)}


def main():
    folder, path = map(Path, sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    model = read_model(path)
    *known, last = np.load(path.parent / "pytorch/smollm2.npz")["prompt_ids"].tolist()
    prefill, decode = sorted(model.signatureDefs, key=lambda s: s.signatureKey == b"decode")
    caches = cut_signature(model, prefill, known, 0, {}, folder / path.stem)
    cut_signature(model, decode, [last], len(known), caches, folder / path.stem)


if __name__ == "__main__":
    main()

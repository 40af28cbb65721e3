"""Weights that are too large to copy: where they lie, and how often they are packed."""

import numpy as np
import pytest
from harness.model import Graph, Node, Quant, Tensor, Writer, constant, feed
from harness.transformers import normal
from numpy.testing import assert_array_equal

GB, MB = 1 << 30, 1 << 20


def test_a_file_of_five_gigabytes(redpoll, tmp_path):
    """The file is sparse. Its table has 2.5 GB, and the layer's weights lie beyond 4 GB."""
    rows, depth = 10 * MB, 64
    table = Tensor(shape=(rows, depth), is_constant=True, stored=b"elsewhere")
    weights, row = np.round(normal((8, depth)) * 9), np.round(normal(depth, 1) * 9)
    look_up = Node("EMBEDDING_LOOKUP", [feed([0, 0]), table], [Tensor()])
    layer = Node("FULLY_CONNECTED", [look_up.outputs[0], constant(weights)], [Tensor()])
    writer = Writer()
    writer.subgraph(Graph([look_up, layer]))
    places = [(MB, rows * depth * 4), (5 * GB, weights.nbytes)]
    for buffer, (offset, size) in zip(writer.model.buffers[1:], places, strict=True):
        buffer.data, buffer.offset, buffer.size = None, offset, size
    path = tmp_path / "large.tflite"
    with path.open("wb") as file:
        file.write(writer.finish())
        for offset, values in [(MB + (rows - 1) * depth * 4, row), (5 * GB, weights)]:
            file.seek(offset)
            file.write(values.tobytes())
    model = redpoll.load(path, limits={"memory_bytes": 4 * MB})
    assert_array_equal(model([rows - 1, 5]), [weights @ row, np.zeros(8)])
    path.unlink()


def make_weights(kind, columns, depth):
    stored = np.ones((columns, depth), "i1")
    if kind == "float32":
        return constant(stored, kind)
    if kind == "int4 in blocks":
        scales = constant(np.ones((columns, depth // 32)), "float16")
        return constant(stored, "int4", Quant(scales, block_size=32))
    return constant(stored, kind, Quant([1.0] * columns))


@pytest.mark.parametrize(
    ("kind", "columns"),
    [("float32", 512), ("int8", 2048), ("int4", 4096), ("int4 in blocks", 4096)],
)
@pytest.mark.parametrize("is_weight_only", [False, True])
def test_signatures_share_weights_that_are_packed_as_narrow_as_stored(
    redpoll, kind, columns, is_weight_only
):
    """The weights have 4 MB, and there is no room for them twice."""
    depth, writer = 2048, Writer()
    weights = make_weights(kind, columns, depth)
    for name, rows in [("prefill", 20), ("decode", 1)]:
        nodes, inputs = [], [Tensor(shape=(rows, depth)), weights]
        if is_weight_only and kind != "float32":
            inputs[1] = Tensor(shape=weights.shape)
            nodes.append(Node("DEQUANTIZE", [weights], inputs[1:]))
        nodes.append(Node("FULLY_CONNECTED", inputs, [Tensor()]))
        writer.signature(name, Graph(nodes))
    first, second = (graph.tensors for graph in writer.model.subgraphs)
    for tensor, same in zip(second, first, strict=True):
        tensor.buffer = same.buffer
    model = redpoll.load(writer.finish(), limits={"memory_bytes": 7 * MB})
    for name, rows in [("prefill", 20), ("decode", 1)]:
        got = model(np.ones((rows, depth), "f4"), signature=name)
        np.testing.assert_allclose(got, np.full((rows, columns), depth), 1e-6)

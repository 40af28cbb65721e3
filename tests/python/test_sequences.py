"""What a language model's caller may spare the runtime: padding, closed keys and outputs."""

import ctypes as c
import os

import numpy as np
import pytest
from harness.compare import Tolerance, assert_close
from harness.model import Graph, Node, Tensor, constant, feed, options, write_model
from harness.native import Interpreter, RedpollError, call, library
from harness.subgraphs import function
from harness.transformers import attention, normal


def dense(x, seed):
    weights = constant(normal((48, 48), seed))
    chosen = options("FullyConnected", keepNumDims=True)
    return Node("FULLY_CONNECTED", [x, weights, None], [Tensor(shape=x.shape)], chosen)


def test_positions_up_to_the_length_keep_their_results():
    x = feed(normal((1, 50, 48)))
    first = dense(x, 1)
    graph = Graph([first, dense(first.outputs[0], 2)])
    (wanted,), interpreter = Interpreter(graph)(x.value), Interpreter(graph, threads=2)
    interpreter(-x.value)
    for length in (1, 7, 33, 0):
        call("rp_runner_set_length", interpreter.runner(), 0, c.c_size_t(length))
        (got,) = interpreter(x.value)
        kept = slice(length or None)
        assert_close(got[:, kept], wanted[:, kept], Tolerance(relative=1e-5))
        assert np.allclose(got, wanted, atol=0.01) == (length == 0)


def test_nothing_is_computed_for_a_dropped_output():
    x = feed(np.float32([1, -2]))
    nodes = [Node(name, [x], [Tensor()]) for name in ("NEG", "SIN")]
    interpreter = Interpreter(Graph(nodes, outputs=[n.outputs[0] for n in nodes]), profile=True)
    runner = interpreter.runner()
    call("rp_runner_drop_output", runner, 1)
    interpreter.feed(x.value)
    call("rp_runner_invoke", runner)
    assert library().rp_runner_output(runner, 0).contents.read().tolist() == [-1, 2]
    assert interpreter.operators_run() == ["NEG"]
    with pytest.raises(RedpollError, match="output 2"):
        call("rp_runner_drop_output", runner, 2)


@pytest.mark.parametrize("queries", [1, 20])
@pytest.mark.parametrize("values_are_rows", [False, True])
def test_masked_keys_are_skipped_only_on_request(queries, values_are_rows):
    q, k, v = (normal((1, 3, rows, 16), rows + i) for i, rows in enumerate((queries, 900, 900)))
    mask = np.where(np.arange(900) < 600 + np.arange(queries)[:, None], 0, -3e38).astype("f4")

    def steps(b, *given):
        # The inputs of a graph's last node stay readable, so that one is never fused.
        return b.op("NEG", [attention(b, *given, values_are_rows=values_are_rows)])

    def attend(values, **choices):
        inputs = q, k, values if values_are_rows else values.mT.copy(), mask[None, None]
        graph = function(steps, *map(feed, inputs))
        return Interpreter(graph, threads=2, **choices)(*inputs)[0]

    wanted = attend(v, plain=True)
    v[:, :, -1] = np.nan
    assert np.isnan(attend(v)).all()
    assert_close(attend(v, skips_masked_keys=True), wanted, Tolerance(relative=1e-5))


def test_a_model_opens_from_a_part_of_a_file(tmp_path):
    model, path = write_model(Node("NEG", [Tensor()], [Tensor()])), tmp_path / "bundle"
    path.write_bytes(bytes(4160) + model + b"more")

    def open_part(offset, size):
        handle, place = c.c_void_p(), map(c.c_uint64, (offset, size))
        call("rp_model_open_part", os.fsencode(path), *place, None, c.byref(handle))
        library().rp_model_release(handle)

    open_part(4160, len(model))
    with pytest.raises(RedpollError, match="not a TensorFlow Lite model"):
        open_part(0, len(model))
    for place in (4160, len(model) + 5), (2**64 - 1, 2):
        with pytest.raises(RedpollError, match="bytes"):
            open_part(*place)

"""Built-in operators as Flex nodes, whose attributes are in a NodeDef."""

import struct

import numpy as np
import pytest
from harness.model import Node, Tensor, constant, feed
from harness.native import RedpollError, run
from harness.node_def import delimited, flex_options

LIST, STRING, INT, FLOAT, BOOL, TYPE = range(1, 7)


def varint(number, value):
    return bytes([number << 3, value])


def flex(name, inputs, output="float32", **values):
    return Node(f"Flex{name}", inputs, [Tensor(output)], flex_options(name, **values))


def pool(**changes):
    sizes = [1, 1, 2, 2, 1]
    values = {
        "ksize": delimited(LIST, delimited(INT, bytes(sizes))),
        "strides": delimited(LIST, b"".join(varint(INT, size) for size in sizes)),
        "padding": delimited(STRING, b"VALID"),
        "T": varint(TYPE, 1),
    }
    volume = np.arange(8, dtype="f4").reshape(1, 1, 2, 4, 1)
    return flex("MaxPool3D", [feed(volume)], **values | changes)


def test_lists_may_be_packed_or_not():
    assert run(pool())[0].ravel().tolist() == [5, 7]


def test_an_integer_a_bool_and_a_string():
    values = {"precision": varint(INT, 1), "width": varint(INT, 8), "fill": delimited(STRING, b"0")}
    node = flex("AsString", [feed([250.0])], "string", scientific=varint(BOOL, 1), **values)
    assert run(node)[0].tolist() == [b"02.5e+02"]


def test_a_float():
    boxes = constant([[2.0, 2.0, 3.0, 3.0]])
    inputs = [feed(np.ones((1, 2, 2, 1), "f4")), boxes, constant([0]), constant([1, 1])]
    outside = bytes([FLOAT << 3 | 5]) + struct.pack("<f", 2.5)
    assert run(flex("CropAndResize", inputs, extrapolation_value=outside))[0].item() == 2.5


@pytest.mark.parametrize(
    ("padding", "message"),
    [(delimited(STRING, b"VALID")[:-1], "damaged"), (varint(INT, 1), "padding")],
)
def test_refusals(padding, message):
    with pytest.raises(RedpollError, match=message):
        run(pool(padding=padding))

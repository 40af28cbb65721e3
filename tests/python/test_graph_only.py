"""The operators that only GPU graphs have, on the CPU."""

import numpy as np
from harness.model import Node, Tensor, constant, feed
from harness.native import run
from numpy.testing import assert_allclose, assert_array_equal

X = np.float32([[[[-4, 1], [2, -8]]]])


def run_one(name, constants, options):
    return run(Node(f"Redpoll>{name}", [feed(X), *map(constant, constants)], [Tensor()], options))[
        0
    ]


def test_batch_normalization():
    mean, variance, scale, offset = np.float32([[1, 2], [3, 15], [2, 4], [10, 20]])
    got = run_one("BatchNormalization", [mean, variance, scale, offset], {"epsilon": 1.0})
    assert_allclose(got, (X - mean) / [2, 4] * scale + offset, rtol=1e-6)


def test_clipped_prelu():
    assert run_one("ClippedPRelu", [[0.5, 0.25]], {"clip": 1.5}).ravel().tolist() == [
        -2,
        1,
        1.5,
        -2,
    ]


def test_edge_pad():
    margins = [[0, 0], [1, 0], [2, 1], [0, 0]]
    assert_array_equal(run_one("EdgePad", [margins], None), np.pad(X, margins, "edge"))


def test_transposed_convolution_with_adjacent():
    margins = {"padding_before": [0, 0], "padding_after": [0, 0], "adjacent": [0, 1]}
    constants = [np.ones((1, 1, 1, 2), "f4"), [10.0]]
    got = run_one("TransposeConv", constants, {"strides": [1, 2], **margins})
    assert got.ravel().tolist() == [7, 10, 4, 10]

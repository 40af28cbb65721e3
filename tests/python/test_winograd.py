"""3x3 convolutions that are large enough for Winograd's method."""

import numpy as np
import pytest
from harness.compare import ROUNDING, assert_close
from harness.model import Graph, Node, Quant, Tensor, constant, feed, options
from harness.native import run

RELU6 = 3


def convolve(image, weights, is_same):
    padded = np.pad(image.astype("f8"), [(0, 0), (is_same, is_same), (is_same, is_same), (0, 0)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (1, 2))
    return np.tensordot(windows, weights.astype("f8"), ([4, 5, 3], [1, 2, 3]))


@pytest.mark.parametrize(
    ("shape", "outputs", "is_same", "stored_as"),
    [
        ((1, 7, 7, 32), 144, 1, "float32"),
        ((1, 8, 8, 32), 32, 1, "float16"),
        ((3, 12, 11, 48), 32, 0, "float16"),
        ((2, 23, 26, 32), 80, 1, "float32"),
        ((1, 27, 29, 64), 48, 0, "float32"),
    ],
)
def test_with_a_bias_a_clamp_and_a_residual(shape, outputs, is_same, stored_as):
    rng = np.random.default_rng(shape)
    image, bias = rng.standard_normal(shape, "f4"), rng.standard_normal(outputs, "f4")
    weights = (rng.standard_normal((outputs, 3, 3, shape[3])) / 8).astype(stored_as)
    clamped = (convolve(image, weights, is_same) + bias).clip(0, 6)
    residual = rng.standard_normal(clamped.shape, "f4")
    kernel, result, total = constant(weights), Tensor(), Tensor()
    nodes = [Node("DEQUANTIZE", [kernel], [kernel := Tensor()])] if stored_as == "float16" else []
    chosen = options(
        "Conv2D", strideH=1, strideW=1, padding=1 - is_same, fusedActivationFunction=RELU6
    )
    nodes += [
        Node("CONV_2D", [feed(image), kernel, constant(bias)], [result], chosen),
        Node("ADD", [result, feed(residual)], [total]),
        Node("NEG", [total], [Tensor()]),
    ]
    (got,) = run(Graph(nodes))
    assert_close(got, -(clamped + residual).astype("f4"), ROUNDING)
    for threads in (2, 5):
        assert_close(run(Graph(nodes), threads=threads)[0], got)


@pytest.mark.parametrize("type_name", ["int8", "uint8", "float32"])
@pytest.mark.parametrize(
    ("shape", "outputs", "is_same", "is_extreme"),
    [((2, 13, 15, 48), 80, 1, 0), ((1, 27, 16, 32), 32, 0, 0), ((1, 12, 12, 912), 32, 1, 1)],
)
def test_integers_match_the_plain_product_exactly(type_name, shape, outputs, is_same, is_extreme):
    """A filter that is fed, and so not constant, gets the plain product."""
    rng = np.random.default_rng(shape)
    shift, filter_type = (128, "uint8") if type_name == "uint8" else (0, "int8")

    def draw(size):
        values = 127 - (rng.random(size) < 0.01) if is_extreme else rng.integers(-128, 128, size)
        return values + shift

    def quant(scale, zero_point):
        return None if type_name == "float32" else Quant(scale, zero_point)

    image, weights = draw(shape), draw((outputs, 3, 3, shape[3]))
    bias = constant(rng.integers(-999, 999, outputs), "int32" if quant(1, 0) else "float32")
    largest = 2.0**29 if is_extreme else 2.0**18
    results = []
    for is_constant in (True, False):
        kernel = feed(weights, filter_type, Quant(1.0, 3 * (shift > 0)), is_constant=is_constant)
        node = Node(
            "CONV_2D",
            [
                feed(image, type_name, quant(1.0, shift - 128 if is_extreme else shift + 5)),
                kernel,
                bias,
            ],
            [Tensor(type_name, quant=quant(largest / 127, shift))],
            options("Conv2D", strideH=1, strideW=1, padding=1 - is_same),
        )
        results += run(Graph([node]), threads=3)
    assert_close(*results)
    assert len(np.unique(results[0])) > 2

"""The tiled GEMM and the GEMV against the CPU, for each way in which weights are stored."""

import re

import numpy as np
import pytest
from harness.compare import Tolerance, assert_close
from harness.model import Quant, Tensor, constant, options
from harness.native import run
from on_device import (
    DEVICE_ONLY,
    FLOAT_ROUNDING,
    TESTED,
    check_on_device,
    given,
    noise,
    quantized,
    stored,
)

# One row gets the GEMV. Few results of great depth get a split.
ROWS = [1, 9]
# Each tile, and how many of it down and across make it the best on one compute unit.
TILES = {(128, 64): (6, 1), (64, 64): (3, 1), (64, 32): (3, 1), (64, 16): (9, 1), (32, 32): (1, 9)}
HALF_ROUNDING = Tolerance(relative=4e-3)


def integers(type_name, shape, quant):
    limit = {"int2": 2, "int4": 8, "int8": 127}[type_name]
    return constant(np.random.default_rng(shape).integers(-limit, limit, shape), type_name, quant)


def convolve(b, x, weights, bias, out=None, stride=1):
    chosen = options("Conv2D", strideH=stride, strideW=stride)
    return b("CONV_2D", x, weights, bias, options=chosen, out=out)


@pytest.mark.parametrize("kind", ["float32", "float16", "uint8"])
@pytest.mark.parametrize("tile", TILES, ids=str)
def test_each_tile(b, request, kind, tile):
    sources = []
    if TESTED.startswith("sm_"):
        cuda = request.getfixturevalue("cuda")
        cuda.units, cuda.tamper = 1, lambda source: sources.append(source.decode()) or source
    down, across = TILES[tile]
    image, weights = (1, 1, down * tile[0] - 1, 16), (across * tile[1] - 3, 1, 3, 16)
    if kind == "uint8":
        inputs = quantized(kind, image), quantized(kind, weights, 0.004, 5, constant)
        convolve(b, *inputs, constant([9] * weights[0]), Tensor(kind, quant=Quant(0.05, 120)))
    else:
        # Only inner tensors are stored as float16, and the last node's inputs are not inner.
        y = convolve(b, b("ABS", given(*image)), stored(*weights), stored(weights[0]))
        b("NEG", y)
    is_half = kind == "float16"
    check_on_device(b.graph(), HALF_ROUNDING if is_half else None, allow_float16=is_half)
    # Without tensor cores, only floats get the largest tile.
    if sources and (kind == "float32" or TESTED != "sm_53" or tile[0] < 128):
        (tiled,) = (source for source in sources if "#define WARPS_DOWN" in source)
        sizes = {name: int(n) for name, n in re.findall(r"#define (\w+) (\d+)\n", tiled)}
        rows, columns = 8 * sizes["ROWS"], 4 * sizes["COLUMNS"]
        assert (rows * sizes["WARPS_DOWN"], columns * sizes["WARPS_ACROSS"]) == tile


@pytest.mark.parametrize("rows", [*ROWS, 4])
def test_great_depth(b, rows):
    b("RELU", b("FULLY_CONNECTED", given(rows, 1030), stored(7, 1030), stored(7)))
    check_on_device(b.graph())


def test_a_wide_gemv_takes_turns(b):
    b("FULLY_CONNECTED", given(1, 8), stored(2100, 8))
    check_on_device(b.graph())


def test_convolutions_in_groups_and_of_great_depth(b):
    convolve(b, given(2, 5, 4, 12), stored(18, 3, 3, 6), stored(18), stride=2)
    convolve(b, given(1, 3, 3, 80), stored(8, 3, 3, 80), stored(8))
    check_on_device(b.graph())


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize(
    ("type_name", "depth", "is_asymmetric"),
    [("int8", 96, True), ("int8", 37, False), ("int4", 96, False), ("int2", 44, True)],
)
def test_dynamic_range(b, rows, type_name, depth, is_asymmetric):
    weights = integers(type_name, (10, depth), Quant(np.linspace(0.01, 0.02, 10)))
    chosen = options("FullyConnected", asymmetricQuantizeInputs=is_asymmetric)
    b("FULLY_CONNECTED", given(rows, depth, low=-1), weights, stored(10), options=chosen)
    check_on_device(b.graph())


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize(("type_name", "block"), [("int4", 32), ("int8", 16), ("int4", 8)])
def test_blockwise_weights_stand_for_real_ones(b, rows, type_name, block):
    scales = noise(6, 64 // block, low=0.01, high=0.1).astype("f2")
    weights = integers(type_name, (6, 64), Quant(constant(scales), None, block_size=block))
    x = given(rows, 64)
    b("FULLY_CONNECTED", x, weights)
    (got,) = run(b.graph(), backend=DEVICE_ONLY)
    reals = weights.value * scales.astype("f4").repeat(block, 1)
    assert_close(got, x.value @ reals.T, FLOAT_ROUNDING)


@pytest.mark.parametrize("rows", ROWS)
def test_weights_behind_a_dequantize(b, rows):
    for weights in constant(noise(9, 48), "float16"), integers("int8", (9, 48), Quant(0.01)):
        b("FULLY_CONNECTED", given(rows, 48), b("DEQUANTIZE", weights, out=Tensor()), stored(9))
    check_on_device(b.graph())


@pytest.mark.parametrize("type_name", ["int8", "uint8"])
@pytest.mark.parametrize(("side", "size", "depth"), [(1, 1, 50), (4, 3, 3), (3, 3, 160), (8, 1, 8)])
def test_8_bit_sums_are_exact(b, type_name, side, size, depth):
    weights = quantized(
        type_name, (11, size, size, depth), 0.004, 5 * (type_name == "uint8"), constant
    )
    scale = 0.01 * size * depth**0.5
    result = Tensor(type_name, quant=Quant(scale, 128 * (type_name == "uint8") - 9))
    bias = constant(np.arange(-5, 6) * 500, "int32")
    convolve(b, quantized(type_name, (1, side, side, depth)), weights, bias, result)
    (got,) = check_on_device(b.graph())
    assert len(np.unique(got)) > 8


@pytest.mark.parametrize(("rows", "depth", "columns"), [(1, 40, 24), (9, 300, 12)])
def test_float16(b, rows, depth, columns):
    x = b("TANH", b("FULLY_CONNECTED", given(rows, 7), stored(depth, 7)))
    b("FULLY_CONNECTED", x, stored(columns, depth), stored(columns))
    check_on_device(b.graph(), HALF_ROUNDING, allow_float16=True)


def test_epilogues_pass_views(b):
    y = b("ADD", b("FULLY_CONNECTED", given(6, 8), stored(12, 8)), given(6, 1))
    b("MUL", b("RESHAPE", y, constant([2, 3, 12])), given(2, 1, 12))
    check_on_device(b.graph())

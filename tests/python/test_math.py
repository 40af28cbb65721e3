"""Elementwise operators against NumPy: what LiteRT lacks or gets wrong, threads and refusals."""

import math

import numpy as np
import pytest
from harness.model import PACKED_BITS, Graph, Node, Quant, Tensor, constant, dtype_of, feed, options
from harness.native import Interpreter, RedpollError, run
from harness.random_graph import limits
from numpy.testing import assert_allclose, assert_array_equal

INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64"]
EVERY_INT16 = np.arange(-32768, 32768).astype("i2")


def node(op, *inputs, output=None, chosen=None):
    return Node(op, list(inputs), [output or Tensor(inputs[-1].type)], chosen)


def result(op, *inputs, output=None, chosen=None, threads=1):
    return run(node(op, *inputs, output=output, chosen=chosen), threads=threads)[0]


def numbers(shape, type_name="float32", seed=0):
    return np.random.default_rng(seed).integers(-60, 60, shape).astype(type_name)


BROADCASTS = [
    ((3, 170, 190, 3), (3,)),
    ((3, 170, 190, 3), (3, 1, 1, 3)),
    ((3, 170, 190, 3), (3, 170, 190, 1)),
    ((2, 60, 50, 40), (2, 1, 1, 40)),
    ((5, 1, 700), (1, 90, 700)),
    ((3001, 1), (1, 47)),
    ((301, 1), (1, 2001)),
    ((2, 150001), (2, 1)),
    ((300001,), ()),
    ((2, 1) * 6, (1, 3) * 6),
    ((0, 3), (1, 3)),
    ((), ()),
]


@pytest.mark.parametrize("type_name", ["float32", "float16", "int8", "int64"])
@pytest.mark.parametrize(("left", "right"), BROADCASTS)
def test_broadcasting_on_threads(left, right, type_name):
    a, b = numbers(left, type_name), numbers(right, type_name, 1)
    assert_array_equal(result("SUB", feed(a), feed(b), threads=3), a - b, strict=True)
    assert_array_equal(result("LESS", feed(b), feed(a), output=Tensor("bool"), threads=2), b < a)


@pytest.mark.parametrize("type_name", ["float32", "int8", "int16", "complex128"])
@pytest.mark.parametrize(("left", "right"), BROADCASTS)
def test_select_broadcasts_on_threads(left, right, type_name):
    condition, x, y = (
        numbers(right) > 0,
        numbers(left, type_name, 1),
        numbers(left[-1:], type_name, 2),
    )
    got = result("SELECT_V2", feed(condition), feed(x), feed(y), threads=3)
    assert_array_equal(got, np.where(condition, x, y))


def test_select_takes_strings():
    x, y = feed([[b"a", b"bc"], [b"", b"d"]]), feed([[b"w", b"x"], [b"yy", b"z"]])
    assert result("SELECT", feed([False, True]), x, y).tolist() == [[b"w", b"x"], [b"", b"d"]]


def test_any_byte_but_zero_is_true():
    a = constant([True] * 4, stored=bytes([0, 2, 4, 255]))
    b = constant([True] * 4, stored=bytes([0, 1, 0, 128]))
    wanted = {"LOGICAL_AND": [0, 1, 0, 1], "LOGICAL_OR": [0, 1, 1, 1], "EQUAL": [1, 1, 0, 1]}
    assert {op: list(result(op, a, b).tobytes()) for op in wanted} == wanted
    assert list(result("LOGICAL_NOT", a).tobytes()) == [1, 0, 0, 0]


@pytest.mark.parametrize("type_name", INTEGERS)
@pytest.mark.parametrize(
    ("op", "exact"),
    [
        ("ADD", lambda a, b: a + b),
        ("SUB", lambda a, b: a - b),
        ("MUL", lambda a, b: a * b),
        ("DIV", lambda a, b: abs(a) // abs(b) * (-1 if a * b < 0 else 1)),
        ("FLOOR_DIV", lambda a, b: a // b),
        ("FLOOR_MOD", lambda a, b: a % b),
        ("MAXIMUM", max),
        ("MINIMUM", min),
    ],
)
def test_integers_wrap_around_at_their_limits(op, exact, type_name):
    low, high = limits(type_name)
    values = [v for v in (low, low + 1, -7, -1, 1, 2, high - 1, high) if v and v >= low]
    got = result(op, feed([[v] for v in values], type_name), feed(values, type_name))
    assert got.tolist() == [
        [(exact(a, b) - low) % (high - low + 1) + low for b in values] for a in values
    ]


def test_shifting_left_too_far_gives_zero():
    got = result("STABLEHLO_SHIFT_LEFT", feed([3, 3, 3, 3]), feed([31, 32, 64, -1]))
    assert got.tolist() == [-(2**31), 0, 0, 0]


def test_floats_keep_infinity_and_nan():
    got = result("DIV", feed([1.0, -1.0, 0.0]), feed(0.0))
    assert_array_equal(got, [np.inf, -np.inf, np.nan])


def rescale(values, multiplier):
    mantissa, exponent = math.frexp(multiplier)
    product = ((values.astype("i8") << max(exponent, 0)) * round(mantissa * 2**31) + 2**30) >> 31
    if exponent < 0:
        product = (product + (1 << -exponent - 1) - (product < 0)) >> -exponent
    return product


def test_int16_multipliers_are_worked_out_in_float():
    a, b, out = np.float32([1.3055919e-4, 1.7e-4, 1.1595497e-4])
    x, output = feed(EVERY_INT16, quant=Quant(a)), Tensor("int16", quant=Quant(out))
    assert_array_equal(
        result("RELU", x, output=output), rescale(EVERY_INT16, a / out).clip(0, 32767)
    )
    got = result("MUL", x, feed(4321, "int16", Quant(b)), output=output)
    assert_array_equal(got, rescale(EVERY_INT16.astype("i8") * 4321, a * b / out))


def test_int16_sums_by_shifting_broadcast():
    a, b = (
        feed([[100], [-32768]], "int16", Quant(2.0**-12)),
        feed([6, -6, 5], "int16", Quant(2.0**-14)),
    )
    got = result("ADD", a, b, output=Tensor("int16", quant=a.quant), chosen=options("Add"))
    assert got.tolist() == [[102, 98, 101], [-32766, -32768, -32767]]


@pytest.mark.parametrize("type_name", ["int8", "int16"])
def test_small_quantised_quotients_are_right(type_name):
    a, b = np.arange(-100, 100)[:, None], np.array([-127, -3, 1, 2, 50, 127])
    inputs = [feed(x, type_name, Quant(0.5)) for x in (a, b)]
    got = result("DIV", *inputs, output=Tensor(type_name, quant=Quant(3.0)))
    assert_allclose(got, a / b / 3, rtol=0, atol=0.5001)


ALL_NUMBERS = [
    *INTEGERS, *PACKED_BITS, "uint64", "bool", "float16", "bfloat16", "float32", "float64",
    "float8_e4m3fn", "float8_e5m2", "complex64", "complex128",
]  # fmt: skip


@pytest.mark.parametrize("source", ALL_NUMBERS)
def test_cast_joins_every_pair_of_types(source):
    value = numbers(301) > 0
    for target in ALL_NUMBERS:
        got = result("CAST", feed(value, source), output=Tensor(target))
        assert got.tobytes() == value.astype(dtype_of(target)).tobytes(), target


@pytest.mark.parametrize("source", PACKED_BITS)
@pytest.mark.parametrize("target", ["int8", "int16", "int32", "int64", "bool", "float16"])
def test_cast_version_10_widens_packed_integers(source, target):
    low, high = limits(source)
    value = np.resize(np.arange(low, high + 1), (3, 101))
    cast = Node("CAST", [feed(value, source)], [Tensor(target)], version=10)
    assert_array_equal(run(cast)[0], value.astype(target), strict=True)


@pytest.mark.parametrize("type_name", ["int16", "float16"])
def test_greater_version_3(type_name):
    a, b = np.array([[-32768], [3], [32000]], type_name), np.array([-4, 3, 2, 32000], type_name)
    greater = Node("GREATER", [feed(a), feed(b)], [Tensor("bool")], version=3)
    assert_array_equal(run(greater)[0], a > b, strict=True)


@pytest.mark.parametrize("type_name", ["float32", "float64"])
def test_sign_keeps_nan(type_name):
    value = np.resize(np.array([np.nan, -np.inf, 0, 2], type_name), 37)
    assert_array_equal(result("SIGN", feed(value)), np.sign(value))


@pytest.mark.parametrize("target", [*INTEGERS, *PACKED_BITS, "uint64"])
def test_cast_saturates_floats(target):
    low, high = limits(target)
    got = result("CAST", feed([-np.inf, -1e30, -0.9, 1.9, 1e30, np.nan]), output=Tensor(target))
    assert got.tolist() == [low, low, 0, 1, high, high]


@pytest.mark.parametrize("type_name", ["float8_e4m3fn", "float8_e5m2"])
def test_float8_converts_both_ways(type_name):
    every = np.arange(256, dtype="u1").view(dtype_of(type_name))
    assert_array_equal(result("DEQUANTIZE", feed(every), output=Tensor()), every.astype("f4"))
    halves = EVERY_INT16.view("f2").astype("f4")
    with np.errstate(invalid="ignore", over="ignore"):
        want = halves.astype(dtype_of(type_name)).astype("f4")
    assert_array_equal(
        result("CAST", feed(halves), output=Tensor(type_name), threads=3).astype("f4"), want
    )


def test_dequantize_takes_blocks_on_threads():
    stored = numbers((301, 96), "int8") % 16 - 8
    scales = (numbers((301, 3), seed=1) / 16).astype("f2")
    x = feed(stored, "int4", Quant(constant(scales), block_size=32))
    assert_array_equal(
        result("DEQUANTIZE", x, output=Tensor(), threads=3),
        stored * scales.astype("f4").repeat(32, 1),
    )


@pytest.mark.parametrize("type_name", [*PACKED_BITS, "int8", "uint8", "int16", "int32"])
def test_quantize_saturates(type_name):
    low, high = limits(type_name)
    got = result(
        "QUANTIZE",
        feed([-np.inf, -1e20, -0.4, 0.1, 1e20]),
        output=Tensor(type_name, quant=Quant(0.5, 1)),
    )
    assert got.tolist() == [low, low, 0, 1, high]


def test_fake_quant_takes_a_narrow_range():
    chosen = options("FakeQuant", min=-1.0, max=1.0, numBits=2, narrowRange=True)
    assert result("FAKE_QUANT", feed([-5, -0.4, 0.6, 5]), chosen=chosen).tolist() == [-1, 0, 1, 1]


def test_bucketize_takes_no_boundaries():
    assert result("BUCKETIZE", feed([-1.0, 5.0]), output=Tensor("int32")).tolist() == [0, 0]


def test_bfloat16_goes_through_float32():
    x = numbers(700).astype(dtype_of("bfloat16"))
    assert_array_equal(result("MUL", feed(x), feed(x)).astype("f4"), (x * x).astype("f4"))
    assert_array_equal(result("NEG", feed(x)).astype("f4"), -x.astype("f4"))


def test_add_n_adds_large_tensors_on_threads():
    parts = [numbers(70001, seed=seed) for seed in range(4)]
    assert_array_equal(result("ADD_N", *map(feed, parts), threads=3), sum(parts))


def test_a_clamp_moves_into_the_arithmetic_before_it():
    product = node("MUL", feed([1.0, -2.0, 3.0]), feed(3.0))
    clamp = node("RELU6", product.outputs[0])
    interpreter = Interpreter(Graph([product, clamp, node("NEG", clamp.outputs[0])]), profile=True)
    assert interpreter(np.float32([1, -2, 3]), np.float32(3))[0].tolist() == [-3, 0, -6]
    assert interpreter.operators_run() == ["MUL", "NEG"]


def test_scales_must_still_fit_after_a_resize():
    x = feed([[1, 2]], "int8", Quant([0.5, 2.0], axis=1))
    interpreter = Interpreter(node("DEQUANTIZE", x, output=Tensor()))
    assert interpreter(np.int8([[1, 2], [3, 4]]))[0].tolist() == [[0.5, 4], [1.5, 8]]
    with pytest.raises(RedpollError, match=r"2 scales of the input do not fit its shape \[1, 3\]"):
        interpreter(np.int8([[1, 2, 3]]))


def quantized(op, *values, type_name="int8", zero_point=3, **fields):
    quant = Quant(0.5, zero_point)
    inputs = [feed(value, type_name, quant) for value in values]
    return node(op, *inputs, output=Tensor(type_name, quant=quant), **fields)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (node("ADD", feed([1, 2]), feed([1, 2, 3])), r"\[2\] and \[3\] do not broadcast"),
        (node("ADD", feed([1]), feed([1.0])), "input 1 is float32, but must be int32"),
        (
            node("ADD", feed(1.0), feed(1.0), chosen=options("Add", fusedActivationFunction=4)),
            "TANH is not supported",
        ),
        (node("ADD", feed(1, "int8", Quant(0.5)), feed(1, "int8")), "no scale for input 1"),
        (
            node(
                "MUL",
                feed(1j, "complex64"),
                feed(1j, "complex64"),
                chosen=options("Mul", fusedActivationFunction=1),
            ),
            "complex numbers cannot",
        ),
        (node("DIV", feed([1, 2]), feed([1, 0])), "division by zero: the divisor at position 1"),
        (node("FLOOR_DIV", feed(1.0), feed(-0.0)), "division by zero"),
        (node("FLOOR_MOD", feed(1, "int64"), feed(0, "int64")), "division by zero"),
        (quantized("DIV", [1, 1], [0, 3]), "division by zero: the divisor at position 1"),
        (node("POW", feed(2), feed([1, -3])), "exponent at position 1 is -3"),
        (quantized("RSQRT", [3, 1]), "position 1 is -1, which is negative"),
        (quantized("SUB", 1, 1, type_name="int16"), "zero point of input 0 is 3"),
        (quantized("TANH", 1, type_name="int16", zero_point=0), "must be 1/32768"),
        (node("TANH", feed(1, "int8")), "no scale for the input"),
        (node("QUANTIZE", feed(1.0), output=Tensor("int8")), "no scale for the output"),
        (node("CAST", feed(1.0), output=Tensor("string")), "string is not supported"),
        (node("SELECT", feed([True] * 3), feed([[1, 2, 3]]), feed([[1, 2, 3]])), "cannot select"),
        (node("SELECT_V2", feed([1, 0]), feed(1), feed(2)), "the condition is int32"),
        (node("ADD_N", feed([1]), feed([1, 2])), r"input 1 is int32 \[2\]"),
        (node("FAKE_QUANT", feed(1.0), chosen=options("FakeQuant", max=1.0)), "num_bits is 0"),
        (node("BUCKETIZE", feed(1), chosen=options("Bucketize", boundaries=[2, 1])), "1 follows 2"),
        (
            node(
                "NumericVerify",
                feed([2, 4], "int8", Quant(0.5)),
                feed([1.0, 4.0]),
                chosen={"tolerance": 2.0, "log_if_failed": True},
            ),
            "position 1 is 2, more than 1 from the reference 4",
        ),
    ],
)
def test_refusals_name_the_problem(bad, message):
    with pytest.raises(RedpollError, match=message):
        run(bad)


@pytest.mark.parametrize("scales", [(1e-4, 3e-4), (2e-4, 2e-4)])
def test_squared_difference_in_int16(scales):
    values = np.random.default_rng(0).integers(-32767, 32767, (2, 99), "i2")
    inputs = [feed(x, quant=Quant(scale)) for x, scale in zip(values, scales, strict=True)]
    (got,) = run(Node("SQUARED_DIFFERENCE", inputs, [Tensor("int16", quant=Quant(0.002))]))
    want = np.minimum(np.diff(values.T * scales)[:, 0] ** 2 / 0.002, 32767)
    assert np.abs(got - want).max() < 0.51

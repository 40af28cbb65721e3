"""Each kernel against the CPU, with nothing left to it. These are small enough for Oclgrind."""

import struct
from dataclasses import replace

import numpy as np
import pytest
from harness.compare import Tolerance, assert_close
from harness.model import Quant, Tensor, constant, feed, options
from on_device import check_on_device, given, noise, quantized, stored

SAME, VALID = 0, 1
RELU6 = 3


def steps(stride=(1, 1), dilation=None, **fields):
    dilated = {"dilationHFactor": dilation[0], "dilationWFactor": dilation[1]} if dilation else {}
    return {"strideH": stride[0], "strideW": stride[1], **dilated, **fields}


def test_convolution(b):
    x = given(2, 7, 9, 8)
    for stride, dilation, padding in [((2, 1), None, SAME), ((1, 1), (2, 3), VALID)]:
        chosen = options("Conv2D", **steps(stride, dilation, padding=padding))
        b("CONV_2D", x, stored(19, 3, 2, 8), stored(19), options=chosen)
    b("CONV_2D", x, stored(20, 3, 3, 4), stored(20), options=options("Conv2D", **steps()))
    clamped = options("Conv2D", **steps(fusedActivationFunction=RELU6))
    b("CONV_2D", x, stored(5, 1, 1, 8), stored(5), options=clamped)
    b("CONV_2D", given(1, 5, 5, 3), given(6, 3, 3, 3), stored(6), options=clamped)
    check_on_device(b.graph())


def test_depthwise_convolution(b):
    x = given(2, 6, 13, 19)
    for stride, dilation, multiplier in [((1, 1), None, 1), ((2, 2), (1, 2), 1), ((1, 2), None, 2)]:
        chosen = options("DepthwiseConv2D", **steps(stride, dilation))
        weights = stored(1, 3, 3, 19 * multiplier)
        b("DEPTHWISE_CONV_2D", x, weights, stored(19 * multiplier), options=chosen)
    check_on_device(b.graph())


def test_transposed_convolution(b):
    x, weights, bias = given(2, 4, 5, 4), stored(6, 3, 2, 4), stored(6)
    chosen = options("TransposeConv", **steps((2, 3)))
    b("TRANSPOSE_CONV", constant([2, 8, 15, 6]), weights, x, bias, options=chosen, out=Tensor())
    b("Convolution2DTransposeBias", x, weights, bias, options=struct.pack("<3i", 1, 2, 2))
    check_on_device(b.graph())


def test_transposed_convolution_with_adjacent(b):
    x, weights, bias = given(1, 3, 4, 4), stored(6, 3, 3, 4), stored(6)
    margins = {"padding_before": [1, 0], "padding_after": [0, 1], "adjacent": [1, 2]}
    b("Redpoll>TransposeConv", x, weights, bias, options={"strides": [2, 3], **margins})
    whole = np.zeros((1, 7 + 1, 12 + 2, 6), "f4")
    for row, column in np.ndindex(3, 3):
        whole[:, row::2, column::3][:, :3, :4] += x.value @ weights.value[:, row, column].T
    (got,) = check_on_device(b.graph())
    assert_close(got, whole[:, 1:, :-1] + bias.value, Tolerance(relative=2e-5))


def test_fully_connected(b):
    b("FULLY_CONNECTED", given(1, 36), stored(21, 36), stored(21))
    b("FULLY_CONNECTED", given(3, 5, 36), stored(21, 36))
    check_on_device(b.graph())


def test_batch_matmul(b):
    b("BATCH_MATMUL", given(2, 1, 5, 7), given(3, 7, 9), options=options("BatchMatMul"))
    both = options("BatchMatMul", adjX=True, adjY=True)
    b("BATCH_MATMUL", given(2, 7, 5), given(2, 9, 7), options=both)
    check_on_device(b.graph())


def test_pooling(b):
    chosen = options("Pool2D", **steps((2, 1), filterHeight=3, filterWidth=2))
    for op in ("MAX_POOL_2D", "AVERAGE_POOL_2D", "L2_POOL_2D"):
        b(op, given(2, 7, 6, 11), options=chosen)
    b("AVERAGE_POOL_2D", quantized("int8", (1, 5, 6, 11)), options=chosen)
    check_on_device(b.graph())


@pytest.mark.parametrize(("stride", "size"), [(2, 2), (2, 3)])
def test_pooling_with_indices_and_unpooling(b, stride, size):
    window = struct.pack("<5i", 1, stride, stride, size, size)
    with_ties = feed(noise(2, 6, 7, 9).round())
    values, indices = b("MaxPoolingWithArgmax2D", with_ties, options=window, count=2)
    b("MaxUnpooling2D", values, indices, options=window)
    check_on_device(b.graph(), Tolerance())


def test_basic_lstm(b):
    state = [replace(given(2, 5), is_variable=True, value=None) for _ in range(2)]
    chosen = options("LSTM", kernelType=1, fusedActivationFunction=4)
    b("LSTM", given(2, 3), state[0], stored(20, 8), stored(20), state[1], options=chosen, count=4)
    check_on_device(b.graph(), calls=3)


def test_concatenation(b):
    for axis in range(4):
        other = given(*(5 if i == axis else n for i, n in enumerate((2, 3, 4, 8))))
        b("CONCATENATION", given(2, 3, 4, 8), other, options=options("Concatenation", axis=axis))
    pieces = quantized("uint8", (2, 3)), quantized("uint8", (2, 5), scale=0.03)
    b("CONCATENATION", *pieces, options=options("Concatenation", axis=1))
    check_on_device(b.graph())


def test_padding(b):
    x, margins = given(2, 3, 4, 5), [[0, 0], [2, 1], [0, 3], [1, 2]]
    b("PAD", x, constant(margins))
    b("MIRROR_PAD", x, constant(margins), options=options("MirrorPad", mode=0))
    b("Redpoll>EdgePad", x, constant(margins))
    for got, mode in zip(check_on_device(b.graph()), ("constant", "reflect", "edge"), strict=True):
        assert_close(got, np.pad(x.value, margins, mode))


def test_slices(b):
    x, bounds = given(2, 7, 6, 5), ([0, 1, 5, 0], [2, 7, 0, 4], [1, 2, -2, 1])
    b("STRIDED_SLICE", x, *map(constant, bounds), options=options("StridedSlice"))
    b("SLICE", x, constant([1, 2, 0, 1]), constant([1, 3, 6, 2]))
    check_on_device(b.graph())


def test_reshape_and_constants(b):
    inner = b("RESHAPE", b("ABS", given(2, 3, 4)), constant([4, 6]))
    b("RESHAPE", b("SUB", stored(4, 6), inner), constant([24]))
    check_on_device(b.graph())


def test_resize(b):
    x, size = given(2, 4, 5, 9), constant([7, 3])
    for corners in (False, True):
        b("RESIZE_BILINEAR", x, size, options=options("ResizeBilinear", alignCorners=corners))
        chosen = options("ResizeNearestNeighbor", alignCorners=corners)
        b("RESIZE_NEAREST_NEIGHBOR", x, size, options=chosen)
    centred = options("ResizeBilinear", halfPixelCenters=True)
    b("RESIZE_BILINEAR", quantized("int8", (1, 3, 4, 9)), constant([6, 8]), options=centred)
    check_on_device(b.graph())


def test_space_to_batch_and_back(b):
    block, margins = constant([2, 3]), constant([[1, 0], [2, 0]])
    batched = b("SPACE_TO_BATCH_ND", given(2, 5, 4, 3), block, margins)
    b("BATCH_TO_SPACE_ND", batched, block, constant([[0, 1], [1, 0]]))
    check_on_device(b.graph())


def test_softmax(b):
    b("SOFTMAX", given(3, 150), options=options("Softmax", beta=0.7))
    b("LOG_SOFTMAX", given(2, 3, 7))
    b("L2_NORMALIZATION", given(2, 70))
    b("SOFTMAX", given(1, 1100), options=options("Softmax", beta=1))
    check_on_device(b.graph())


def test_batch_normalization(b):
    x, variance = given(2, 3, 4, 9), stored(9, low=0.1)
    mean, scale, offset = stored(9), stored(9, low=1), stored(9, high=0)
    b("Redpoll>BatchNormalization", x, mean, variance, scale, offset, options={"epsilon": 0.01})
    want = (x.value - mean.value) / np.sqrt(variance.value + np.float32(0.01))
    (got,) = check_on_device(b.graph())
    assert_close(got, want * scale.value + offset.value, Tolerance(relative=2e-5))


def test_relu_and_prelu(b):
    x, slopes = given(2, 3, 4, 9, low=-8, high=8), stored(3, 4, 9)
    b("Redpoll>ClippedPRelu", x, slopes, options={"clip": 1.5})
    b("PRELU", x, stored(9))
    b("RELU", x)
    b("RELU6", b("LEAKY_RELU", x, options=options("LeakyRelu", alpha=-0.25)))
    want = np.where(x.value < 0, x.value * slopes.value, x.value.clip(max=1.5))
    assert_close(check_on_device(b.graph())[0], want)


@pytest.mark.parametrize(
    "chain",
    [
        ("COS", "ABS", "SQRT", "SIN", "SQUARE", "TANH"),
        ("HARD_SWISH", "LOGISTIC", "RSQRT", "LOG", "GELU", "NEG", "ELU", "EXP"),
    ],
)
def test_unary_functions(b, chain):
    x = given(3, 37, low=-4, high=4)
    for op in chain:
        x = b(op, x)
    b("RESHAPE", b("RESHAPE", x, constant([-1])), constant([-1, 1]))
    check_on_device(b.graph())


@pytest.mark.parametrize("operand", [(), (9,), (2, 3, 4, 9), (2, 1, 4, 1)], ids=str)
def test_binary_functions(b, operand):
    x, y = given(2, 3, 4, 9, low=0.5), (stored if len(operand) < 2 else given)(*operand, low=0.5)
    for op in ("POW", "ADD", "DIV", "MUL"):
        x = b(op, x, y)
    b("SQUARED_DIFFERENCE", b("MAXIMUM", b("SUB", y, x), stored()), y)
    check_on_device(b.graph())


def test_gates(b):
    for x in (b("ABS", given(3, 9)), quantized("int8", (3, 9))):
        b("RESHAPE", b("MUL", x, b("TANH", x)), constant([-1]))
    check_on_device(b.graph())


def test_moves(b):
    x = given(2, 4, 6, 8)
    b("TRANSPOSE", x, constant([3, 0, 2, 1]))
    b("DEPTH_TO_SPACE", x, options=options("DepthToSpace", blockSize=2))
    b("SPLIT", constant(2), x, options=options("Split", numSplits=2), out=[Tensor(), Tensor()])
    halves = b("UNPACK", x, options=options("Unpack", num=2, axis=0), count=2)
    b("PACK", *halves, options=options("Pack", valuesCount=2, axis=3))
    check_on_device(b.graph())


def test_gather(b):
    b("GATHER", stored(9, 8), feed([[3, 0], [8, 3]]))
    chosen = options("Gather", axis=2, batchDims=1)
    b("GATHER", given(2, 3, 5, 3), feed([[4, 0], [1, 1]], "int64"), options=chosen)
    check_on_device(b.graph())


@pytest.mark.parametrize("type_name", ["float32", "float16", "int8", "int4"])
def test_embedding_lookup(b, type_name):
    values = noise(5, 64, low=-8, high=7)
    quant = None if "float" in type_name else Quant(np.linspace(0.1, 0.5, 5))
    if type_name == "int4":
        quant = Quant(constant(noise(5, 2, low=0.1), "float16"), None, block_size=32)
    b("EMBEDDING_LOOKUP", feed([4, 0, 3]), constant(values, type_name, quant), out=Tensor())
    check_on_device(b.graph(), Tolerance())


def test_updates_start_as_near_as_they_fit(b):
    for start in ([0, 1, 2], [-3, 9, 7]):
        b("DYNAMIC_UPDATE_SLICE", given(2, 5, 6), given(2, 2, 3), feed(start))
    table = feed(np.arange(12).reshape(3, 4), "int8")
    b("DYNAMIC_UPDATE_SLICE", table, constant([[-5, -6]], "int8"), feed([1, 2], "int64"))
    check_on_device(b.graph(), Tolerance())


def test_integers_comparisons_and_selection(b):
    rows, columns = feed([[2**31 - 1], [-7], [3]]), feed([3, -2, 2**30, 0])
    x = b("MINIMUM", b("MUL", b("ADD", rows, columns), columns), constant(100))
    below, same = (b(op, x, columns, out=Tensor("bool")) for op in ("LESS", "EQUAL"))
    reals = feed([np.nan, 1.0, -2.0, 0.0])
    chosen = b(
        "LOGICAL_OR", same, b("LOGICAL_NOT", b("GREATER", reals, stored(), out=Tensor("bool")))
    )
    b("SELECT_V2", b("LOGICAL_AND", below, chosen), reals, given(3, 1), out=Tensor())
    b("SELECT", chosen, x, b("SUB", x, rows), out=Tensor("int32"))
    b("MAXIMUM", feed([2**40, -(2**40)], "int64"), constant([5], "int64"))
    check_on_device(b.graph(), Tolerance())


def test_reductions(b):
    x = given(3, 70, 2, 5)
    for op, axes in [("MEAN", [1, 2]), ("SUM", [0, 3]), ("REDUCE_MAX", [1])]:
        b(op, x, constant(axes))
    b("REDUCE_PROD", feed([[3, -5], [7, 11]]), constant([1]))
    chosen = options("ArgMax", outputType=4)
    b("ARG_MAX", feed(x.value.round()), constant(1), options=chosen, out=Tensor("int64"))
    check_on_device(b.graph())


def test_cast(b):
    x = feed([-3e9, -1.7, 0, 0.4, 300.2, np.inf, np.nan])
    b("CAST", b("CAST", x, out=Tensor("int32")), out=Tensor("uint8"))
    b("CAST", b("CAST", x, out=Tensor("bool")), out=Tensor("float32"))
    check_on_device(b.graph())


@pytest.mark.parametrize("type_name", ["int8", "uint8"])
def test_quantised_layers_round_as_the_cpu_does(b, type_name):
    def result(scale):
        return Tensor(type_name, quant=Quant(scale, 128 * (type_name == "uint8") - 9))

    def weights(*shape):
        return quantized(type_name, shape, 0.004, 5 * (type_name == "uint8"), constant)

    bias = constant(np.arange(-6, 6) * 500, "int32")
    x = b("QUANTIZE", given(1, 6, 7, 12), out=result(0.02))
    chosen = options("Conv2D", **steps())
    y = b("CONV_2D", x, weights(12, 3, 3, 12), bias, options=chosen, out=result(0.08))
    chosen = options("DepthwiseConv2D", **steps())
    y = b("DEPTHWISE_CONV_2D", y, weights(1, 3, 3, 12), bias, options=chosen, out=result(0.1))
    y = b("HARD_SWISH", b("ADD", x, y, out=result(0.12)), out=result(0.07))
    mean = b("MEAN", y, constant([1, 2]), out=result(0.02))
    b("DEQUANTIZE", b("MUL", y, mean, out=result(0.1)), out=Tensor())
    (got,) = check_on_device(b.graph(), Tolerance())
    assert len(np.unique(got)) > 30


@pytest.mark.parametrize("is_asymmetric", [False, True])
def test_dynamic_range(b, is_asymmetric):
    def weights(*shape):
        scales = np.linspace(0.01, 0.02, shape[0]) if is_asymmetric else 0.01
        return replace(quantized("int8", shape, hold=constant), quant=Quant(scales))

    chosen = options("FullyConnected", asymmetricQuantizeInputs=is_asymmetric)
    b("FULLY_CONNECTED", given(5, 72, low=-1), weights(9, 72), stored(9), options=chosen)
    chosen = options("Conv2D", **steps())
    b("CONV_2D", given(2, 4, 5, 4, low=-1), weights(9, 3, 3, 4), stored(9), options=chosen)
    check_on_device(b.graph())


def test_float16_storage(b):
    x = given(1, 6, 6, 8)
    y = b("CONV_2D", x, stored(8, 3, 3, 8), stored(8), options=options("Conv2D", **steps()))
    y = b("PADV2", b("ADD", x, y), constant([[0, 0], [0, 0], [0, 0], [1, 2]]), stored())
    b("RELU", b("RELU6", b("MEAN", y, constant([1]))))
    (rough,) = check_on_device(b.graph(), Tolerance(relative=4e-3), allow_float16=True)
    assert (rough != check_on_device(b.graph())[0]).any()

"""Attention, the norms and rotary embeddings as single kernels, and whole steps of decoding."""

import numpy as np
import pytest
from decoder import CLOSED, TINY, Decoder, rms_norm, rotate
from harness.compare import Tolerance, assert_close
from harness.model import Tensor, constant, feed, options
from harness.native import Interpreter, run
from on_device import DEVICE_ONLY, FLOAT_ROUNDING, check_on_device, given, noise, stored
from resident import Resident


def check_fused(graph, kernels, tolerance=None, **options):
    """The CPU names what the rewrites have made, and a device gets the same."""
    cpu = Interpreter(graph, profile=True, **options)
    cpu(*(tensor.value for tensor in graph.inputs))
    assert set(kernels) <= set(cpu.kernels())
    return check_on_device(graph, tolerance, **options)


def layer_norm(b, x, length):
    keep = options("Reducer", keepDims=True)
    mean = b("MEAN", x, constant([-1]), options=keep)
    variance = b("MEAN", b("SQUARED_DIFFERENCE", x, mean), constant([-1]), options=keep)
    factor = b("RSQRT", b("ADD", variance, constant([1e-5])))
    y = b("ADD", b("MUL", x, factor), b("SUB", constant([0.0]), b("MUL", mean, factor)))
    return b("ADD", b("MUL", y, stored(length)), stored(length, low=1))


def attend(b, queries, keys, values, mask=None, fill=None):
    scores = b("BATCH_MATMUL", queries, keys, options=options("BatchMatMul", adjY=True))
    scores = b("MUL", scores, constant([0.3]))
    if fill is not None:
        scores = b("SELECT_V2", mask, scores, constant([fill]), out=Tensor())
    elif mask:
        scores = b("ADD", scores, mask)
    weights = b("SOFTMAX", scores, options=options("Softmax", beta=1))
    # The inputs of a graph's last node stay readable, which would prevent the fusion.
    return b("NEG", b("BATCH_MATMUL", weights, values, options=options("BatchMatMul")))


@pytest.mark.parametrize("shape", [(3, 11), (5, 200)], ids=str)
def test_norms(b, shape):
    b("TANH", rms_norm(b, given(*shape), stored(shape[-1])))
    layer_norm(b, given(*shape, low=-1), shape[-1])
    check_fused(b.graph(), ["rms-norm", "layer-norm"])


def test_a_norm_that_subtracts_first(b):
    x, keep = given(3, 40, low=-1), options("Reducer", keepDims=True)
    deviations = b("SUB", x, b("MEAN", x, constant([-1]), options=keep))
    b("NEG", rms_norm(b, deviations, stored(40)))
    check_fused(b.graph(), ["layer-norm"])


def test_a_norm_before_gemvs_and_before_other_readers(b):
    x = layer_norm(b, given(2, 24), 24)
    for columns in (5, 70, 9, 8):
        b("FULLY_CONNECTED", x, stored(columns, 24))
    y = rms_norm(b, given(1, 24), stored(24))
    b("ADD", b("FULLY_CONNECTED", y, stored(24, 24)), y)
    check_fused(b.graph(), ["rms-norm", "layer-norm"])


def test_rotary_embeddings(b):
    cos, sin = given(2, 1, 5, 12), stored(5, 12)
    for heads in (3, 1, 2):
        rotate(b, given(2, heads, 5, 12), (2, heads, 5, 12), cos, sin)
    check_fused(b.graph(), ["rope"])


@pytest.mark.parametrize(("queries", "keys", "depth"), [(1, 300, 20), (19, 40, 18), (2, 20, 300)])
def test_attention(b, queries, keys, depth):
    tables = given(1, 1, keys, depth), given(1, 2, keys, depth + 3)
    attend(b, given(1, 2, queries, depth, high=1), *tables, given(1, 1, queries, keys))
    check_fused(b.graph(), ["attention"])


@pytest.mark.parametrize("fill", [None, -1e30, -3.0])
def test_closed_keys_are_skipped_only_if_they_have_no_weight(b, fill):
    is_open = np.zeros((3, 1, 2, 150), bool)
    is_open[:2, :, 0, 7:30] = is_open[0, :, 1, 20:140] = True
    mask = feed(is_open if fill else np.where(is_open, np.float32(0), CLOSED))
    attend(b, given(3, 1, 2, 8), given(3, 1, 150, 8), given(3, 1, 150, 4), mask, fill)
    check_fused(b.graph(), ["attention"], skips_masked_keys=True)


@pytest.mark.parametrize("skips", [False, True])
def test_a_nan_behind_the_mask_counts_unless_that_is_waived(b, skips):
    values = noise(1, 40, 20)
    values[0, 39] = np.nan
    mask = feed(np.where(np.arange(40) < 9, np.float32(0), CLOSED))
    attend(b, given(1, 1, 8), given(1, 40, 8), feed(values), mask)
    (got,) = run(b.graph(), backend=DEVICE_ONLY, skips_masked_keys=skips)
    assert np.isnan(got).tolist() == [[[not skips] * 20]]


def test_litert_attention_with_a_cap(b):
    tensors = given(2, 3, 4, 8), given(2, 9, 2, 8), given(2, 9, 2, 6), given(2, 1, 3, 9)
    b("odml.scaled_dot_product_attention", *tensors, options={"logit_cap": 1.5})
    check_on_device(b.graph())


def test_a_computed_mask_stays_finite_in_float16(b):
    mask = b("MUL", feed(np.float32([[1] * 20, [0] * 5 + [1] * 15])), constant([CLOSED]))
    attend(b, b("ABS", given(2, 8)), given(20, 8), given(20, 20), mask)
    check_on_device(b.graph(), Tolerance(relative=4e-3), allow_float16=True)


@pytest.mark.parametrize("weight_type", ["float32", "int8"])
def test_decoding_with_caches_on_the_device(weight_type):
    decoder = Decoder(TINY, weight_type)
    cpu = Interpreter(decoder.graph, skips_masked_keys=True)
    device = Resident(decoder.graph, backend=DEVICE_ONLY, skips_masked_keys=True)
    caches = [cache.value for cache in decoder.caches]
    buffers = [device.keep(*pair) for pair in zip(decoder.caches, decoder.updated, strict=True)]
    for position, token in enumerate([7, 49, 0]):
        logits, *caches = cpu(*decoder.inputs(token, position), *caches)
        assert_close(device.step(*decoder.inputs(token, position))[0], logits, FLOAT_ROUNDING)
    for buffer, cache in zip(buffers, caches, strict=True):
        assert_close(buffer.read(), cache, FLOAT_ROUNDING)

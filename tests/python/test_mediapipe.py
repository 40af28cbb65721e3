"""MediaPipe's operators against their definitions, written out in NumPy."""

import struct
from dataclasses import replace

import numpy as np
import pytest
from harness.compare import ROUNDING, Tolerance, assert_close, check_against_litert
from harness.model import Graph, Node, Tensor, constant, feed
from harness.native import RedpollError, run

SAME, VALID = 1, 2


def packed(padding, strides, size=(), activation=()):
    fields = (padding, *strides[::-1], *size[::-1], *activation)
    return struct.pack(f"<{len(fields)}i", *fields)


def pool_node(image, options):
    return Node("MaxPoolingWithArgmax2D", [feed(image)], [Tensor(), Tensor()], options)


def unpool_node(values, indices, options):
    return Node("MaxUnpooling2D", [feed(values), feed(indices)], [Tensor()], options)


def transposed_node(image, weights, bias, options, hold=constant):
    inputs = [feed(image), hold(weights), hold(bias)]
    return Node("Convolution2DTransposeBias", inputs, [Tensor()], options)


def random_case(seed):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(1, 3), *rng.integers(3, 9, 2), rng.integers(1, 20))
    size, strides = tuple(rng.integers(1, 4, 2)), tuple(rng.integers(1, 4, 2))
    return rng, rng.integers(-4, 9, shape).astype("f4"), size, strides, [SAME, VALID][seed % 2]


def pooled(image, size, strides, padding):
    lengths, size, strides = np.array(image.shape[1:3]), np.array(size), np.array(strides)
    counts = (lengths + strides - (1 if padding == SAME else size)) // strides
    missing = np.maximum((counts - 1) * strides + size - lengths, 0)
    margins = [(0, 0), *((m // 2, m - m // 2) for m in missing), (0, 0)]
    padded = np.pad(image, margins, constant_values=-np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(padded, tuple(size), (1, 2))
    windows = windows[:, :: strides[0], :: strides[1]]
    windows = windows.reshape(*windows.shape[:4], -1)
    order = np.arange(size.prod()).reshape(size).ravel("F" if (size == strides).all() else "C")
    return windows.max(-1), order[windows[..., order].argmax(-1)].astype("f4") + np.float32(0.1)


def unpooled(values, indices, size, strides):
    images, *counts, channels = values.shape
    lengths = np.multiply(counts, size)
    pad = np.maximum((np.subtract(counts, 1) * strides + size - lengths) // 2, 0)
    result = np.zeros((images, *lengths, channels), "f4")
    for n, y, x, c in np.ndindex(values.shape):
        at = np.multiply((y, x), strides) - pad + divmod(int(indices[n, y, x, c]), size[1])
        if (at >= 0).all() and (at < lengths).all():
            result[n, at[0], at[1], c] = values[n, y, x, c]
    return result


def transposed(image, weights, bias, strides, padding):
    counts, size = np.array(image.shape[1:3]), np.array(weights.shape[1:3])
    whole = np.zeros((len(image), *((counts - 1) * strides + size), len(weights)), "f4")
    for y, x in np.ndindex(*size):
        part = whole[:, y :: strides[0], x :: strides[1]][:, : counts[0], : counts[1]]
        part += image @ weights[:, y, x].T
    cut = np.maximum(size - (counts - 1) % strides - 1, 0) * (padding == SAME)
    first, end = cut // 2, whole.shape[1:3] - (cut - cut // 2)
    return whole[:, first[0] : end[0], first[1] : end[1]] + bias


@pytest.mark.parametrize("seed", range(12))
def test_pooling_and_unpooling(seed):
    _, image, size, strides, padding = random_case(seed)
    values, indices = pooled(image, size, strides, padding)
    got = run(pool_node(image, packed(padding, strides, size, [3])))
    assert_close(got[0], values.clip(0, 6))
    assert_close(got[1], indices)
    (got,) = run(unpool_node(values, indices, packed(padding, strides, size)))
    assert_close(got, unpooled(values, indices, size, strides))


@pytest.mark.parametrize("seed", range(24))
def test_transposed_convolution(seed):
    rng, image, size, strides, padding = random_case(seed)
    weights = rng.standard_normal((rng.integers(1, 10), *size, image.shape[3]), "f4")
    bias = rng.standard_normal(len(weights), "f4")
    hold = feed if seed % 3 == 0 else constant
    (got,) = run(transposed_node(image, weights, bias, packed(padding, strides), hold))
    assert_close(got, transposed(image, weights, bias, strides, padding), ROUNDING)


@pytest.mark.parametrize(("padding", "shape"), [(SAME, (2, 2, 4, 1)), (VALID, (2, 3, 5, 1))])
def test_int32_indices_are_offsets_within_an_image(padding, shape):
    values = np.float32([1, 2, 3, 4]).reshape(2, 1, 2, 1)
    indices, options = np.int32([5, 2, 0, 7]).reshape(values.shape), packed(padding, (2, 2), (3, 3))
    want = np.zeros(shape, "f4")
    want.reshape(2, -1)[[0, 0, 1, 1], indices.ravel()] = values.ravel()
    for name in ("MaxUnpooling2D", "LiteRtMaxUnpooling2D"):
        assert_close(run(replace(unpool_node(values, indices, options), op=name))[0], want)
    with pytest.raises(RedpollError, match="index -1 is outside"):
        run(unpool_node(values, indices - 1, options))


def test_ties_are_put_back_where_litert_puts_them():
    _, image, *_ = random_case(3)
    options = packed(SAME, (2, 2), (2, 2), [0] * 5)
    pool = pool_node(image[:, :2, :2].clip(0, 1), options)
    for tensor in pool.outputs:
        tensor.shape = (len(image), 1, 1, image.shape[3])
    unpool = Node("MaxUnpooling2D", pool.outputs, [Tensor(shape=pool.inputs[0].shape)], options)
    unpool.options = packed(VALID, (2, 2), (2, 2), [0] * 5)
    check_against_litert(Graph([pool, unpool]), Tolerance(kernels="AUTO"))


def test_an_index_outside_its_window_is_skipped():
    indices = np.float32([np.nan, -1, 4, 3e9, 3.1]).reshape(1, 1, 1, 5)
    (got,) = run(unpool_node(np.ones_like(indices), indices, packed(SAME, (2, 2), (2, 2))))
    assert np.argwhere(got).tolist() == [[0, 1, 1, 4]]


def test_attributes_serve_in_place_of_the_struct():
    _, image, *_ = random_case(0)
    options = {"stride_height": 1, "stride_width": 2, "filter_height": 3, "filter_width": 2}
    assert_close(run(pool_node(image, options))[0], pooled(image, (3, 2), (1, 2), SAME)[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (b"", '"stride_width" is missing'),
        (packed(0, (1, 1), (1, 1)), "padding is the unknown number 0"),
        (packed(SAME, (1, 1)), "filter_width is 0"),
        (packed(SAME, (-1, 1), (1, 1)), "stride_height is -1"),
        (packed(SAME, (1, 1), (1, 1), [4]), "activation 4"),
        (packed(SAME, (1, 1), (2**31 - 1, 1)), "does not suit"),
        (packed(VALID, (1, 1), (9, 1)), "does not suit"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(RedpollError, match=message):
        run(pool_node(np.zeros((1, 4, 4, 1), "f4"), options))


def test_posenet_finds_each_person_once():
    """Each person's keypoints are at one spot, 3 pixels below and 5 right of a cell."""
    heat, short = np.full((1, 6, 7, 17), -9, "f4"), np.zeros((1, 6, 7, 34), "f4")
    rows, columns = np.mgrid[:6, :7] * 16
    for y, x, logit in [(1, 1, 2), (3, 4, 3)]:
        near = np.s_[0, y : y + 2, x : x + 2]
        heat[near] = logit
        short[near][..., :17] = (16 * y + 3 - rows[near[1:]])[..., None]
        short[near][..., 17:] = (16 * x + 5 - columns[near[1:]])[..., None]
    attrs = {"max_detections": 3, "stride": 16, "nms_radius": 10.0, "score_threshold": 0.2}
    maps = [feed(heat), feed(short), feed(np.zeros((1, 6, 7, 64), "f4"))]
    decoder = Node("PosenetDecoderOp", maps, [Tensor() for _ in range(4)], attrs)
    points, point_scores, scores, count = run(decoder)
    assert count == 2
    assert_close(points[0], np.float32([[[51, 69]], [[19, 21]], [[0, 0]]]).repeat(17, 1), ROUNDING)
    assert_close(scores[0], np.float32(1 / (1 + np.exp([-3, -2, 99]))), ROUNDING)
    assert_close(point_scores, scores[..., None].repeat(17, 2), ROUNDING)

"""TensorFlow's operators on numbers, against NumPy and known values."""

import contextlib
import math
from dataclasses import replace

import numpy as np
import pytest
from harness.model import Graph, Node, Tensor, feed
from harness.native import RedpollError, run
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

NO_WEIGHTS = np.float32([])
IMAGE = np.arange(12, dtype="f4").reshape(1, 3, 4, 1)
VOLUME = IMAGE[None]
BOXES = [[0, 0, 1, 1], [0, 0, 1, 0.9], [1, 2, 0, 1], [0, 0, 0.5, 1]]
SCORES = [[0.9, 0.1], [0.8, 0.7], [0.6, 0.0], [0.5, 0.2]]


def node(name, *inputs, outputs=("float32",), **attrs):
    return Node(name, [feed(x) for x in inputs], [Tensor(name) for name in outputs], attrs)


def result(of):
    return run(of, threads=3)[0]


def noise(*shape):
    return np.random.default_rng(3).normal(size=shape).astype("f4")


def dense_bincount(values=((1, 1, 5), (0, 2, 2)), size=3, weights=NO_WEIGHTS, **attrs):
    return node("DenseBincount", values, size, weights, outputs=[weights.dtype.name], **attrs)


def ragged_bincount(splits=(0, 0, 2, 3), values=(1, 1, 2)):
    return node("RaggedBincount", np.int64(splits), values, 3, NO_WEIGHTS)


def strided_slice(begin=(0, 1), end=(1, 3), strides=(1, 1), x=IMAGE, **masks):
    return node("StridedSlice", x, begin, end, strides, **masks)


def patches(x=IMAGE, sizes=(2, 2), strides=(1, 1), rates=(1, 1), padding="VALID"):
    lists = {"ksizes": sizes, "strides": strides, "rates": rates}
    return node(
        "ExtractImagePatches", x, padding=padding, **{k: [1, *v, 1] for k, v in lists.items()}
    )


def pool(name, x=VOLUME, **attrs):
    usual = {"ksize": [1, 3, 3, 3, 1], "strides": [1, 2, 1, 2, 1], "padding": "SAME"}
    return node(name, x, **(usual | attrs))


def crop(boxes=((0, 0, 1, 1),), indices=(0,), size=(2, 3), image=IMAGE, **attrs):
    return node("CropAndResize", image, np.float32(boxes), indices, size, **attrs)


def suppress(per_class=3, total=6, overlap=0.5, boxes=BOXES, **attrs):
    corners, outputs = np.float32(boxes)[None, :, None], ["float32"] * 3 + ["int32"]
    inputs = (corners, [SCORES], per_class, total, overlap, 0.0)
    return node("CombinedNonMaxSuppression", *inputs, outputs=outputs, **attrs)


def rfft(x, length):
    return node("RFFT", x, [length], outputs=["complex64"])


def test_bincounts():
    assert result(dense_bincount()).tolist() == [[0, 2, 0], [1, 0, 2]]
    assert result(dense_bincount(binary_output=True)).tolist() == [[0, 1, 0], [1, 0, 1]]
    assert result(dense_bincount([2, 0, 2], weights=np.int64([2**60, 5, 1]))).tolist() == [
        5,
        0,
        2**60 + 1,
    ]
    assert result(ragged_bincount()).tolist() == [[0, 0, 0], [0, 2, 0], [0, 0, 1]]


def test_strided_slice_with_every_mask():
    masks = {"ellipsis_mask": 1, "new_axis_mask": 2, "shrink_axis_mask": 8}
    x = noise(2, 3, 2, 2, 5, 4)
    sliced = strided_slice(
        [0, 0, 0, -2], [0] * 4, [1, 1, -2, 1], x, begin_mask=12, end_mask=4, **masks
    )
    assert_array_equal(result(sliced), x[..., None, ::-2, -2], strict=True)


@pytest.mark.parametrize(
    ("dtype", "error"), [("float16", 1e-3), ("float32", 4e-7), ("float64", 1e-15)]
)
def test_erf_and_softsign(dtype, error):
    x = (2 * noise(301)).astype(dtype)
    assert_allclose(result(node("Erf", x, outputs=[dtype])), [math.erf(v) for v in x], error)
    assert_allclose(result(node("Softsign", x, outputs=[dtype])), x / (1 + abs(x)), error)


def test_roll():
    x = noise(3, 4, 5)
    rolled = node("Roll", x, np.int64([1, -(2**63), 7, 2]), [0, -1, 1, 0])
    assert_array_equal(result(rolled), np.roll(x, [3, -(2**63) % 5, 7], [0, 2, 1]))
    words = np.array([b"a", b"", b"ccc"], object)
    assert result(node("Roll", words, 1, 0, outputs=["string"])).tolist() == [b"ccc", b"a", b""]
    assert result(node("Roll", noise(2, 0), [1, 1], [0, 1])).shape == (2, 0)


@pytest.mark.parametrize("rate", [1, 2])
def test_patches(rate):
    x = noise(2, 41, 37, 8)
    padded = np.pad(x, [(0, 0), (rate, rate), (rate, rate), (0, 0)])
    windows = sliding_window_view(padded, [2 * rate + 1] * 2, (1, 2))[:, ::2, :, :, ::rate, ::rate]
    want = np.moveaxis(windows, 3, -1).reshape(2, 21, 37, -1)
    assert_array_equal(result(patches(x, (3, 3), (2, 1), (rate, rate), "SAME")), want)


@pytest.mark.parametrize(("name", "fold"), [("MaxPool3D", np.nanmax), ("AvgPool3D", np.nanmean)])
@pytest.mark.parametrize("channels", [1, 19])
def test_pools_leave_out_the_padding(name, fold, channels):
    x = noise(2, 7, 8, 21, channels)
    padded = np.pad(x, [(0, 0), *[(1, 1)] * 3, (0, 0)], constant_values=np.nan)
    windows = sliding_window_view(padded, (3, 3, 3), (1, 2, 3))[:, ::2, :, ::2]
    assert_allclose(result(pool(name, x)), fold(windows, (5, 6, 7)), atol=1e-6)


def test_same_pools_centre_windows_that_leave_gaps():
    x = np.arange(6, dtype="f4").reshape(1, 1, 1, 6, 1)
    sparse = pool("MaxPool3D", x, ksize=[1] * 5, strides=[1, 1, 1, 3, 1])
    assert result(sparse).ravel().tolist() == [1, 4]


@pytest.mark.parametrize(
    ("cropping", "want"),
    [
        (crop(), [0, 1.5, 3, 8, 9.5, 11]),
        (crop(method="nearest", image=IMAGE.astype("u1")), [0, 2, 3, 8, 10, 11]),
        (crop([[1, 1, 0, 0]]), [11, 9.5, 8, 3, 1.5, 0]),
        (crop([[0, 0, 2, 2]], extrapolation_value=-1.0), [0, 3, -1, -1, -1, -1]),
        (crop(size=[1, 1]), [5.5]),
        (crop([[-3e38, 0, 3e38, 1]]), [0] * 6),
    ],
)
def test_crops(cropping, want):
    assert result(cropping).ravel().tolist() == want


@pytest.mark.parametrize(
    ("attrs", "width", "want"),
    [
        ({}, 8, [0, 19, 32, 19, 0, -3, 0, 0]),
        ({"align_corners": True}, 7, [0, 19, 32, 19, 0, -3, 0]),
        ({"half_pixel_centers": True}, 2, [32 * 9 / 17, -32 / 17]),
    ],
)
def test_bicubic_response_to_one_pixel(attrs, width, want):
    image = np.uint8([0, 32, 0, 0]).reshape(1, 1, 4, 1)
    got = result(node("ResizeBicubic", image, [2, width], **attrs))
    assert_allclose(got[0, :, :, 0], [want, want], 1e-6)


def test_suppression_is_within_classes_and_spares_an_overlap_at_the_threshold():
    boxes, scores, classes, counts = run(suppress())
    assert_allclose(scores, [[0.9, 0.7, 0.6, 0.5, 0.2, 0]])
    assert (classes.tolist(), counts.tolist()) == ([[0, 1, 0, 0, 1, 0]], [5])
    assert boxes[0, 2].tolist() == [1, 1, 0, 1]
    boxes, scores, _, _ = run(suppress(2, pad_per_class=True, clip_boxes=False))
    assert_allclose(scores, [[0.9, 0.7, 0.6, 0.2]])
    assert boxes[0, 2].tolist() == BOXES[2]


@pytest.mark.parametrize("length", [1, 2, 3, 6, 11, 16, 171, 400, 512])
@pytest.mark.parametrize("given", [5, 520])
def test_real_transforms_crop_and_pad(length, given):
    x = noise(20, given)
    assert_allclose(
        result(rfft(x, length)), np.fft.rfft(x.astype("f8"), length), atol=2e-6 * length**0.5
    )
    bins = x + 1j * x[::-1]
    assert_allclose(result(node("IRFFT", bins, [length])), np.fft.irfft(bins, length), atol=2e-6)


def test_the_builtin_that_rfft_converts_to_takes_any_width():
    x = noise(3, 4, 13)
    got = result(Node("RFFT2D", [feed(x), feed([4, 12])], [Tensor("complex64")]))
    assert_allclose(got, np.fft.rfft2(x, (4, 12)), atol=1e-5)


def test_pad_takes_the_spectra_that_irfft_is_given():
    bins = np.complex64([[1 + 2j, 3j]])
    padded = node("Pad", bins, [[1, 0], [0, 2]], outputs=["complex64"])
    assert_array_equal(result(padded), np.pad(bins, [[1, 0], [0, 2]]), strict=True)


def test_empty_transforms():
    assert result(rfft(noise(2, 3), 0)).shape == (2, 0)
    assert result(rfft(noise(0, 3), 2**30 + 1)).shape == (0, 2**29 + 1)
    assert result(rfft(noise(1, 0), 3)).tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("refused", "message"),
    [
        (dense_bincount([0, -4], 0), "value 1 is -4"),
        (dense_bincount(size=-1), "the size is -1"),
        (dense_bincount([[[1]]]), "more than two axes"),
        (dense_bincount(weights=noise(6)), r"weights is \[6\], but must be empty or \[2, 3\]"),
        (ragged_bincount([]), "row splits are empty"),
        (ragged_bincount([0, 5, 3]), "fall from 5 to 3"),
        (strided_slice(x=noise(3)), "entry 1 has no axis left"),
        (strided_slice(strides=[1, -1], shrink_axis_mask=2), "its stride is -1"),
        (node("Erf", [1], outputs=["int32"]), "int32"),
        (node("Roll", 1.0, 1, 0), "the input is a scalar"),
        (node("Roll", IMAGE, [1, 2], [0]), r"shift is \[2\] and axis is \[1\]"),
        (node("Roll", noise(0), 1, 4), "axis 4"),
        (patches(rates=[0, 1]), "entry 1 of rates is 0"),
        (patches(sizes=[2]), "ksizes"),
        (patches(sizes=[2**20] * 2, padding="SAME"), "a patch of .* is too large"),
        (pool("MaxPool3D", data_format="NCDHW"), "3 for the channels"),
        (pool("MaxPool3D", ksize=[1, 1, 1, 1, 2]), "2 for the channels"),
        (pool("AvgPool3D", IMAGE), "rank"),
        (crop(indices=[1]), "box 0 is of image 1"),
        (crop([[0, 0, np.inf, 1]]), "box 0 has the coordinate inf"),
        (crop(size=[0, 1]), r"crop_size is \[0, 1\]"),
        (node("ResizeBicubic", noise(1, 0, 2, 1), [1, 1]), "no pixel to sample"),
        (node("ResizeBicubic", IMAGE, [1, 1], align_corners=True, half_pixel_centers=True), "both"),
        (suppress(overlap=1.5), "iou_threshold is 1.5"),
        (suppress(total=0), "max_total_size is 0"),
        (suppress(-1), "max_output_size_per_class is -1"),
        (suppress(boxes=BOXES[:3]), r"must be \[1, 4, 1 or 2, 4\]"),
        (rfft(IMAGE, -1), "fft_length is -1"),
        (rfft(np.float64([1]), 1), "complex64, but must be complex128"),
    ],
)
def test_refusals(refused, message):
    with pytest.raises(RedpollError, match=message):
        run(refused)


def damaged(rng, tensor):
    """Other values, and now and then another shape."""
    shape = rng.integers(0, 5, rng.integers(0, 6)) if rng.random() < 0.15 else tensor.shape
    if rng.random() < 0.3:
        shape = rng.integers(0, 5, len(shape))
    odd = [0, 1, 2, 3, -1, 40] + ([0.5, np.nan, np.inf, -3e38] if "float" in tensor.type else [])
    return feed(rng.choice(odd, shape), tensor.type)


@pytest.mark.parametrize(
    "sound",
    [
        dense_bincount(), ragged_bincount(), strided_slice(shrink_axis_mask=2), crop(), suppress(),
        node("Roll", IMAGE, [1, 2], [1, 2]), patches(padding="SAME"), pool("AvgPool3D"),
        node("ResizeBicubic", IMAGE, [5, 2]), rfft(IMAGE, 6), node("IRFFT", IMAGE + 1j, [6]),
    ],
    ids=lambda sound: sound.op,
)  # fmt: skip
def test_damaged_inputs_give_a_result_or_an_error(sound):
    rng, results = np.random.default_rng(5), 0
    for _ in range(40):
        inputs = [damaged(rng, x) if rng.random() < 0.4 else x for x in sound.inputs]
        with contextlib.suppress(RedpollError):
            run(replace(sound, inputs=inputs))
            results += 1
    assert results > 0


def test_missing_operators_are_named_together_with_advice_on_pictures():
    decode = Node("FlexDecodeJpeg", [feed(b"", "string")], [Tensor("uint8")])
    with pytest.raises(RedpollError, match=r"DecodeJpeg.*pixels.*ParseExampleV2"):
        run(Graph([decode, Node("FlexParseExampleV2", decode.outputs, [Tensor()])]))

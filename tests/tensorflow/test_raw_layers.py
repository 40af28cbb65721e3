"""Layers, their gradients and operators on images against TensorFlow's kernels."""

import numpy as np
from raw_ops import (
    INDICES,
    WIDE,
    assert_alike,
    cases,
    check,
    check_refusal,
    compute,
    expect,
)


def first(x):
    return np.moveaxis(x, -1, 1)


def check_both_formats(name, arguments, images, attrs, gives_image=True):
    """`images` lists the arguments that follow the format. TensorFlow's CPU has only one format."""
    want = expect(name, *arguments, **attrs)
    assert_alike(compute(name, *arguments, **attrs), want, 4)

    def moved(value):
        if isinstance(value, list):
            return [value[0], value[-1], *value[1:-1]]
        return first(value)

    changed = {
        key: moved(v) if key in ("strides", "dilations", "ksize") else v for key, v in attrs.items()
    }
    if pads := attrs.get("explicit_paddings"):
        changed["explicit_paddings"] = [0, 0, *pads[:6]]
    changed["data_format"] = "NCDHW" if "3D" in name else "NCHW"
    others = [moved(value) if i in images else value for i, value in enumerate(arguments)]
    assert_alike(
        compute(name, *others, **changed),
        [first(want[0]) if gives_image else want[0], *want[1:]],
        4,
    )


def windows(make, axes, paddings):
    strides = make.shape(axes, axes, 1, 3)
    attrs = {"strides": [1, *strides, 1], "padding": make.pick(*paddings)}
    if attrs["padding"] == "EXPLICIT":
        attrs["explicit_paddings"] = [0, 0, *make.shape(4, 4, 0, 1), 0, 0]
    return attrs


def pictures(make, axes, channels, dtype="float32"):
    return make.array([make.int(1, 3), *make.shape(axes, axes, 5, 9), channels], dtype)


CONVOLUTIONS = [
    ("Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter"),
    (
        "DepthwiseConv2dNative",
        "DepthwiseConv2dNativeBackpropInput",
        "DepthwiseConv2dNativeBackpropFilter",
    ),
    ("Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2"),
]


@cases(rounds=24, names=CONVOLUTIONS)
def test_convolutions_and_their_gradients(make, names):
    forward, to_input, to_filter = names
    axes, is_depthwise = 2 + ("3D" in forward), "Depthwise" in forward
    attrs = windows(make, axes, ["SAME", "VALID", "EXPLICIT"][: 5 - axes])
    if is_depthwise:
        attrs["strides"][2] = attrs["strides"][1]
    x = pictures(make, axes, make.int(1, 9))
    taps = make.shape(axes, axes, 1, 3)
    if axes == 3:
        # Where windows have gaps, TensorFlow's own kernel and oneDNN's disagree.
        taps = np.maximum(taps, attrs["strides"][1:-1])
    weights = make.array([*taps, x.shape[-1], make.int(1, 3 if is_depthwise else 18)])
    check_both_formats(forward, [x, weights], [0], attrs)
    dy = make.array(expect(forward, x, weights, **attrs)[0].shape)
    check_both_formats(to_input, [list(x.shape), weights, dy], [0, 2], attrs)
    check_both_formats(to_filter, [x, list(weights.shape), dy], [0, 2], attrs, gives_image=False)


@cases(rounds=8, names=CONVOLUTIONS)
def test_a_dilated_filter_is_one_with_zeros_between_its_taps(make, names):
    """TensorFlow's CPU has no dilated gradients."""
    forward, to_input, to_filter = names
    axes = 2 + ("3D" in forward)
    x, dilations = pictures(make, axes, 3), make.shape(axes, axes, 1, 2)
    weights = make.array([*make.shape(axes, axes, 2, 3), 3, 2])
    taps = tuple(slice(None, None, step) for step in dilations)
    spaced = np.zeros([*(np.array(weights.shape[:axes]) - 1) * dilations + 1, 3, 2], "f4")
    spaced[taps] = weights
    plain = {"strides": [1, *[make.int(1, 2)] * axes, 1], "padding": make.pick("SAME", "VALID")}
    attrs = {**plain, "dilations": [1, *dilations, 1]}
    (y,) = expect(forward, x, spaced, **plain)
    assert_alike(compute(forward, x, weights, **attrs), [y], 4)
    dx = expect(to_input, list(x.shape), spaced, y, **plain)
    assert_alike(compute(to_input, list(x.shape), weights, y, **attrs), dx, 4)
    (whole,) = expect(to_filter, x, list(spaced.shape), y, **plain)
    assert_alike(compute(to_filter, x, list(weights.shape), y, **attrs), [whole[taps]], 4)


@cases(dtype=["float32", "float16"])
def test_grouped_and_half_convolutions(make, dtype):
    attrs = windows(make, 2, ["SAME", "VALID"])
    check(
        "Conv2D",
        pictures(make, 2, 6, dtype),
        make.array([2, 3, make.pick(2, 3, 6), 12], dtype),
        **attrs,
        error=4,
    )


@cases(
    rounds=16,
    names=[
        ("MaxPool", "MaxPoolGrad"),
        ("AvgPool", "AvgPoolGrad"),
        ("MaxPool3D", "MaxPool3DGrad"),
        ("AvgPool3D", "AvgPool3DGrad"),
    ],
)
def test_pools_and_their_gradients(make, names):
    forward, backward = names
    axes = 2 + ("3D" in forward)
    attrs = windows(make, axes, ["SAME", "VALID", "EXPLICIT"][: 2 + (forward == "MaxPool")])
    attrs["ksize"] = [
        1,
        *(max(make.int(2, 3), step * (axes == 3)) for step in attrs["strides"][1:-1]),
        1,
    ]
    x = pictures(make, axes, make.int(1, 10))
    if forward == "MaxPool":
        x = np.round(x)
    check_both_formats(forward, [x], [0], attrs)
    (y,) = expect(forward, x, **attrs)
    arguments = [x, y, make.array(y.shape)] if "Max" in forward else [list(x.shape), y]
    check_both_formats(backward, arguments, [0, 1, 2], attrs)
    if forward == "MaxPool" and attrs["padding"] != "EXPLICIT":
        check("MaxPoolV2", x, attrs["ksize"], attrs["strides"], padding=attrs["padding"])
        attrs["include_batch_in_index"] = make.flag()
        check("MaxPoolWithArgmax", x, **attrs)
        check("MaxPoolGradWithArgmax", x, *expect("MaxPoolWithArgmax", x, **attrs), **attrs)


@cases(rounds=12)
def test_morphology_and_local_response(make):
    x, attrs = pictures(make, 2, 3), windows(make, 2, ["SAME", "VALID"])
    check(
        "Dilation2D",
        x,
        make.array([*make.shape(2, 2, 1, 3), 3]),
        rates=[1, *make.shape(2, 2, 1, 2), 1],
        **attrs,
    )
    check("LRN", x, depth_radius=make.int(0, 3), bias=2.0, alpha=0.3, beta=make.pick(0.5, 0.75))


@cases(dtype=[*WIDE, "int32"])
def test_biases(make, dtype):
    x = make.array(make.shape(3, 5), dtype)
    bias = make.array(x.shape[-1:], dtype)
    check_both_formats("BiasAdd", [x, bias], [0], {})
    check_both_formats("BiasAddGrad", [x], [0], {}, gives_image=False)
    check("BiasAddV1", x, bias)
    other = make.broadcasting(x.shape)
    check(
        "BroadcastGradientArgs", np.array(x.shape, "i4"), np.array(make.pick(other, x.shape), "i4")
    )


NORMS = [
    ("FusedBatchNorm", "FusedBatchNormGrad"),
    ("FusedBatchNormV2", "FusedBatchNormGradV2"),
    ("FusedBatchNormV3", "FusedBatchNormGradV3"),
]


@cases(names=NORMS, is_training=[False, True])
def test_batch_norms_and_their_gradients(make, names, is_training):
    x = pictures(make, 2, 4, make.pick("float32", "float16") if "V" in names[0] else "float32")
    scale, offset, mean, variance = (make.array([4], low=0.5) for _ in range(4))
    attrs = {"is_training": is_training, "epsilon": 0.01}
    if is_training and make.flag():
        x, attrs["data_format"] = first(x), "NCHW"
    forward = names[0], x, scale, offset, mean, variance
    factor = {"exponential_avg_factor": make.pick(1.0, 0.1)}
    got, want = compute(*forward, **attrs, **factor), expect(*forward, **attrs, **factor)
    assert_alike(got[: 1 + 2 * is_training], want[: 1 + 2 * is_training], 4)
    dy = make.array(x.shape, x.dtype.name)
    # The reserve spaces are private, so each side's go to its own gradient.
    theirs = want[3:] if is_training else [mean, variance, *want[5:]]
    gradients = compute(names[1], dy, x, scale, *got[3:], **attrs)
    assert_alike(gradients[:3], expect(names[1], dy, x, scale, *theirs, **attrs)[:3], 4)


GRADIENTS = [
    "ReluGrad",
    "Relu6Grad",
    "LeakyReluGrad",
    "EluGrad",
    "SeluGrad",
    "SoftplusGrad",
    "SoftsignGrad",
    "SigmoidGrad",
    "TanhGrad",
    "SqrtGrad",
    "RsqrtGrad",
    "ReciprocalGrad",
    "InvGrad",
]


@cases(rounds=2, name=GRADIENTS, dtype=[*WIDE, "float16"])
def test_gradients_of_functions(make, name, dtype):
    shape = [*make.shape(), 5]
    second = make.array(shape, dtype, -8, 8)
    second[..., :2] = [0, 6]
    check(name, make.array(shape, dtype), second)


@cases(dtype=[*WIDE, "float16"])
def test_softmax_and_its_losses(make, dtype):
    logits = make.array(make.shape(2, 2, 1, 12), dtype, -9, 9)
    check("Softmax", logits)
    check("LogSoftmax", logits)
    check(
        "SoftmaxCrossEntropyWithLogits",
        logits,
        expect("Softmax", make.array(logits.shape, dtype))[0],
    )
    check(
        "SparseSoftmaxCrossEntropyWithLogits",
        logits,
        make.ints(0, logits.shape[1] - 1, len(logits), make.pick(*INDICES)),
    )


@cases(rounds=10)
def test_fake_quantisation(make):
    x, attrs = make.array([7, 3]), {"num_bits": make.int(2, 10), "narrow_range": make.flag()}
    low, high = make.array([3], high=0.5), make.array([3], low=1)
    check("FakeQuantWithMinMaxArgs", x, min=low[0], max=high[0], **attrs)
    check("FakeQuantWithMinMaxVars", x, low[0], high[0], **attrs)
    check("FakeQuantWithMinMaxVarsPerChannel", x, low, high, **attrs)
    dy = make.array(x.shape, low=0)
    check("FakeQuantWithMinMaxArgsGradient", dy, x, min=low[0], max=high[0], **attrs)
    check("FakeQuantWithMinMaxVarsGradient", dy, x, low[0], high[0], **attrs)
    check("FakeQuantWithMinMaxVarsPerChannelGradient", dy, x, low, high, **attrs)


@cases(rounds=12)
def test_resizing_and_its_gradients(make):
    x, size = pictures(make, 2, 2), make.ints(1, 14, 2)
    attrs = make.pick({}, {"align_corners": True}, {"half_pixel_centers": True})
    dy = make.array([len(x), *size, 2])
    check("ResizeBilinear", make.pick(x, np.abs(x).astype("u1")), size, **attrs)
    check("ResizeNearestNeighbor", x, size, **attrs)
    check("ResizeBilinearGrad", dy, x, **attrs)
    check("ResizeNearestNeighborGrad", dy, list(x.shape[1:3]), **attrs)


@cases(mode=["CONSTANT", "REFLECT", "WRAP", "NEAREST"], interpolation=["NEAREST", "BILINEAR"])
def test_projective_transforms(make, mode, interpolation):
    x = pictures(make, 2, 2, make.pick(*WIDE, "uint8") if interpolation == "NEAREST" else "float32")
    terms = make.array([make.pick(1, len(x)), 8]) * np.array(
        [0.5, 0.5, 6, 0.5, 0.5, 6, 0.003, 0.003], "f4"
    )
    attrs = {"interpolation": interpolation, "fill_mode": mode, "error": 10}
    check("ImageProjectiveTransformV2", x, terms, [6, 7], **attrs)
    check("ImageProjectiveTransformV3", x, terms, make.ints(1, 9, 2), np.array(3.5, "f4"), **attrs)


@cases()
def test_colours(make):
    x = make.array([*make.shape(2, 3), 3], low=0, high=1)
    x = make.pick(x, np.round(x * 2) / 2)
    amount = make.array([], low=0, high=1)
    check("RGBToHSV", x)
    check("HSVToRGB", x)
    check("AdjustHue", x, amount * make.pick(1, -1))
    check("AdjustSaturation", x, amount * 3)
    check("AdjustContrastv2", x, amount * 3)


@cases(rounds=12)
def test_suppression(make):
    corners = make.ints(0, 3, [20, 2], "f4")
    boxes, scores = (
        np.hstack([corners, corners + make.ints(1, 2, [20, 2], "f4")]),
        make.array([20], high=1, low=0),
    )
    most, overlap, least = make.int(0, 25), make.pick(0.0, 0.25, 0.5), 0.2
    pads = {"pad_to_max_output_size": make.flag()}
    check("NonMaxSuppression", boxes, scores, most, iou_threshold=overlap)
    check("NonMaxSuppressionV2", boxes, scores, most, overlap)
    check("NonMaxSuppressionV3", boxes, scores, most, overlap, least)
    check("NonMaxSuppressionV4", boxes, scores, most, overlap, least, **pads)
    check("NonMaxSuppressionV5", boxes, scores, most, overlap, least, make.pick(0.0, 0.5), **pads)


def test_windows_that_do_not_fit_are_refused():
    x, weights, same = np.ones([1, 4, 4, 1], "f4"), np.ones([2, 2, 1, 1], "f4"), {"padding": "SAME"}
    check_refusal("Conv2D", x, weights, strides=[2, 1, 1, 1], match="only spatial axes", **same)
    check_refusal(
        "Conv2DBackpropFilter",
        x,
        [2, 2, 1, 1],
        x,
        strides=[1, 2, 2, 1],
        match="size of the output",
        **same,
    )
    check_refusal(
        "AvgPoolGrad",
        [1, 4, 4, 1],
        x,
        ksize=[1, 2, 2, 1],
        strides=[1, 2, 2, 1],
        match="pooling gives",
        **same,
    )
    check_refusal("RGBToHSV", x, match="3 channels")

"""The layouts of detectors and other outputs, on models that give known values."""

import json

import numpy as np
import pytest
from harness import metadata as meta
from harness.command import answers, passing
from harness.model import Graph, Node, Quant, Tensor, constant, options
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

pytestmark = [
    pytest.mark.usefixtures("in_empty_folder"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]
# Letterboxed in 64 x 64, it is halved and moved down by 16.
PICTURE = np.zeros((64, 128, 3), "u1")
NAMES = {0: "tit", 1: "potter's wheel", 2: "jay"}
# The centre, size, class and score of each. The first suppresses the second, but not the third.
OBJECTS = [
    (20, 30, 16, 8, 1, 0.9),
    (20.5, 30, 16, 8, 1, 0.8),
    (20, 30, 16, 8, 2, 0.6),
    (60, 40, 16, 8, 0, 0.4),
]
WANTED = [
    ("potter's wheel", 0.9, (24, 20, 56, 36)),
    ("jay", 0.6, (24, 20, 56, 36)),
    ("tit", 0.4, (104, 40, 128, 56)),
]


def grid(per_cell=1, extras=0):
    """Rows that predict their own cells, without any score."""
    cells = [
        ((x + 0.5) * s, (y + 0.5) * s, s, s)
        for s in (8, 16, 32)
        for y in range(64 // s)
        for x in range(64 // s)
    ]
    return np.pad(
        np.repeat(np.float32(cells), per_cell, 0), [(0, 0), (0, (per_cell > 1) + 3 + extras)]
    )


def predictions(per_cell=1, extras=0):
    rows = grid(per_cell, extras)
    for row, (*box, label, score) in zip(rows[20:], OBJECTS, strict=False):
        row[:4], row[4 + (per_cell > 1) + label] = box, 1 if per_cell > 1 else score
        row[4] = score if per_cell > 1 else row[4]
    return rows


def selected(extras=0):
    rows = np.zeros((300, 6 + extras), "f4")
    for row, (x, y, width, height, label, score) in zip(
        rows, [OBJECTS[0], *OBJECTS[2:]], strict=False
    ):
        row[:6] = x - width / 2, y - height / 2, x + width / 2, y + height / 2, score, label
    return rows


def yolo(*outputs, is_planar=False, as_json=True, **fields):
    source = Tensor("float32", (1, 3, 64, 64) if is_planar else (1, 64, 64, 3))
    described = {"stride": 32, "names": NAMES, "args": {"half": False, "data": None}, **fields}
    files = (
        {"metadata.json": json.dumps(described)} if as_json else {"temp_meta.txt": repr(described)}
    )
    tensors = [each if isinstance(each, Tensor) else constant(each[None]) for each in outputs]
    return meta.annotated(Graph([], [source], tensors), files=files if fields else None)


def normalised(rows):
    return rows / np.float32([64] * 4 + [1] * (rows.shape[1] - 4))


def assert_found(answer, tolerance=1e-4):
    assert [each.label for each in answer] == [label for label, *_ in WANTED]
    assert_allclose(
        [each.score for each in answer], [score for _, score, _ in WANTED], atol=tolerance / 100
    )
    assert_allclose([each.box for each in answer], [box for *_, box in WANTED], atol=tolerance)


@pytest.mark.parametrize("scaled", [normalised, np.asarray])
@pytest.mark.parametrize(
    ("rows", "turned"),
    [
        (predictions(), np.transpose),
        (predictions(), np.asarray),
        (predictions(3), np.asarray),
        (selected(), np.asarray),
    ],
    ids=["v8", "v8 in rows", "v5", "end to end"],
)
def test_each_layout_of_yolo(redpoll, rows, turned, scaled):
    output = np.ascontiguousarray(turned(scaled(rows)))
    assert_found(redpoll.task(yolo(output, task="detect", is_planar=True))(PICTURE))
    assert_found(redpoll.task(yolo(output, version="5", as_json=False))(PICTURE))


def test_a_quantised_yolo(redpoll):
    stored = np.rint(normalised(predictions()).T * 250 - 128).astype("i1")
    assert_found(
        redpoll.task(yolo(constant(stored[None], "int8", Quant(1 / 250, -128)), task="detect"))(
            PICTURE
        ),
        0.5,
    )


def test_a_yolo_without_metadata_is_known_by_its_grids(redpoll):
    with pytest.warns(redpoll.Assumption, match="it is a YOLO"):
        assert_found(redpoll.task(yolo(predictions().T.copy()), labels=NAMES)(PICTURE))
    with pytest.raises(redpoll.Error, match="has 2 names, but the model has 3"):
        redpoll.task("model.tflite", labels=["a", "b"])(PICTURE)
    offsets = predictions()
    offsets[:, :2] = 0.5
    with pytest.raises(redpoll.UnsupportedError, match="not Ultralytics' boxes"):
        redpoll.task(yolo(offsets))(PICTURE)
    with pytest.raises(redpoll.UnsupportedError, match="obb models"):
        redpoll.task(yolo(predictions(extras=1).T.copy(), task="obb"))(PICTURE)


def test_a_yolo_gets_its_picture_between_grey_bars(redpoll):
    files = {"metadata.json": json.dumps({"stride": 32, "names": NAMES, "task": "detect"})}
    pixels = np.random.default_rng(0).integers(0, 64, (4, 16, 3), "u1") * 4
    seen = redpoll.task(
        meta.annotated(passing(Tensor("float32", (1, 8, 8, 3))), files=files), kind="tensor"
    )(pixels).tensor
    want = np.full((8, 8, 3), 114.0)
    want[3:5] = pixels.reshape(2, 2, 8, 2, 3).mean((1, 3))
    assert_allclose(seen[0], want / 255, atol=1e-6)


@pytest.mark.parametrize("unit", [1, 64])
@pytest.mark.parametrize("is_end_to_end", [False, True])
def test_yolo_keypoints(redpoll, is_end_to_end, unit):
    rows = selected(6) if is_end_to_end else predictions(extras=6)
    rows[:, -6:] = 10, 20, 0.25, 30, 40, 0.75
    rows /= np.float32([unit] * 4 + [1] * (rows.shape[1] - 10) + [unit, unit, 1] * 2)
    answer = redpoll.task(
        yolo(rows if is_end_to_end else rows.T.copy(), task="pose", kpt_shape=[2, 3])
    )(PICTURE)
    assert_found(answer)
    assert (answer.kind, answer[0].points.tolist(), answer[0].visibility.tolist()) == (
        "landmarks",
        [[20, 8, 0], [60, 48, 0]],
        [0.25, 0.75],
    )


@pytest.mark.parametrize("is_planar", [False, True])
@pytest.mark.parametrize("is_end_to_end", [False, True])
def test_yolo_instance_masks(redpoll, is_end_to_end, is_planar):
    rows = selected(2) if is_end_to_end else predictions(extras=2)
    rows[:, -2:] = 5, -1
    planes = np.stack(
        [np.ones((16, 16)), np.tile(np.arange(16) + 0.5, (16, 1))], 0 if is_planar else -1
    ).astype("f4")
    path = yolo(planes, rows if is_end_to_end else rows.T.copy(), task="segment")
    want = np.zeros((64, 128), bool)
    want[20:36, 24:40] = True
    assert_array_equal(redpoll.task(path)(PICTURE)[0].mask, want)
    Image.fromarray(PICTURE).save("in.png")
    assert answers(path, "in.png")[0]["results"][0]["mask"] == {
        "box": [24, 20, 56, 36],
        "runs": [0] + [16] * 32,
    }


def test_anchors_from_metadata(redpoll):
    anchors = [
        {0: 0.25, 1: 0.5, 2: 0.25, 3: 0.5},
        {0: 0.26, 1: 0.5, 2: 0.25, 3: 0.5},
        {0: 0.75, 1: 0.5, 2: 0.125, 3: 0.25},
    ]
    decoding = {
        0: 2,
        1: 3,
        2: 4,
        6: 10.0,
        7: 10.0,
        8: 5.0,
        9: 5.0,
        10: meta.Byte(1),
        11: meta.Byte(1),
    }
    offsets = constant(np.float32([[[0, 0, 0, 0], [0, 0, 0, 0], [10, -10, 0, 5 * np.log(2)]]]))
    logits = constant(np.float32([[[-9, 2], [1, -9], [0.5, -9]]]))
    notes = meta.describe(
        [],
        [meta.notes("score", labels="l"), meta.notes("location")],
        detector={1: {0: {0: anchors}}, 2: decoding},
    )
    path = meta.annotated(
        Graph([], [Tensor("uint8", (1, 8, 8, 3))], [logits, offsets]), notes, {"l": "dog\ncat"}
    )
    found = redpoll.task(path)(PICTURE)
    assert [(each.label, each.score) for each in found] == [
        ("cat", pytest.approx(0.8808, 1e-3)),
        ("dog", pytest.approx(0.6225, 1e-3)),
    ]
    assert_allclose([each.box for each in found], [[16, 16, 48, 48], [64, 40, 96, 56]], atol=1e-3)


def test_movenet_for_several_people(redpoll):
    people = np.zeros((1, 6, 56), "f4")
    people[0, 2, :3], people[0, 2, 55], people[0, 4, 55] = (0.5, 0.25, 0.7), 0.6, 0.3
    found = redpoll.task(
        meta.annotated(
            Graph([], [Tensor("int32", (1, 1, 1, 3))], [constant(people)]),
            signatures={0: [1, -1, -1, 3]},
        )
    )(PICTURE)
    assert ([each.score for each in found], found[0].points[0].tolist()) == (
        pytest.approx([0.6, 0.3]),
        [32, 32, 0],
    )


def looking(values, *more_nodes):
    source, notes = Tensor("float32", (1, 2, 2, 3)), meta.notes(units=[meta.scaling([0], [255])])
    output = constant(np.float32(values).reshape(1, 2, 2, -1))
    nodes = [
        Node(op, [output], [Tensor()], options("Softmax", beta=1.0) if op == "SOFTMAX" else None)
        for op in more_nodes
    ]
    return meta.annotated(
        Graph(nodes, [source], nodes[0].outputs if nodes else [output]), meta.describe([notes])
    )


def test_confidences_are_probabilities(redpoll):
    logits = np.arange(8).reshape(2, 2, 2) * [1, -1]
    got = redpoll.task(looking(logits), confidences=True)(PICTURE[:2, :2]).confidences
    assert_allclose(got, np.exp(logits) / np.exp(logits).sum(-1, keepdims=True), atol=1e-6)


def test_a_depth_map_is_not_taken_for_a_mask(redpoll):
    with pytest.warns(redpoll.Assumption, match="depth map"):
        assert redpoll.task(looking([10, 20, 30, 40]))(PICTURE[:2, :2]).kind == "tensor"
    assert redpoll.task("model.tflite", kind="picture")(PICTURE[:2, :2]).picture[
        ..., 0
    ].tolist() == [[0, 85], [170, 255]]


def test_the_range_of_a_picture_that_comes_out(redpoll):
    def made(*model, **choices):
        return redpoll.task(looking(*model), **choices)(PICTURE[:2, :2])

    levels = np.arange(12) * 20
    assert_array_equal(made(levels / 255).picture.ravel(), levels)
    assert_array_equal(made(np.arctanh(levels / 127.5 - 0.999), "TANH").picture.ravel(), levels)
    assert_array_equal(made(levels, output_range=(0, 255)).picture.ravel(), levels)
    assert made(levels, "SOFTMAX").kind == "mask"
    with pytest.raises(redpoll.Error, match="from 0 to 220; give output_range"):
        made(levels)

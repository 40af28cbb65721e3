"""The operators of the attention mesh and the language detector, against MediaPipe itself."""

import json
import sys
from array import array
from pathlib import Path

import numpy as np
import pytest
from harness import metadata as meta
from harness import samples
from harness.command import save
from harness.compare import ROUNDING, assert_close
from harness.installed import shell
from harness.model import Graph, Node, Tensor, constant, feed, options
from harness.native import Interpreter, RedpollError, run
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_empty_folder")
CROP = {"output_height": 2, "output_width": 3}


def mediapipe_outputs(model, inputs):
    script = Path(__file__).parent / "harness/mediapipe_outputs.py"
    command = [sys.executable, "-P", script, model, *inputs]
    printed = shell(command, ".", {"PYTHONPATH": str(samples.FOLDER / "reference")})
    return [[np.float32(each) for each in json.loads(line)] for line in printed.splitlines()]


def test_the_attention_mesh():
    model = samples.with_scaling(samples.mediapipe_model("face_landmark_with_attention"))
    face = Image.fromarray(samples.photo("face")).resize((192, 192))
    pictures = [np.asarray(face.rotate(angle)) for angle in (0, 25)]
    paths = [save(f"{index}.npy", picture) for index, picture in enumerate(pictures)]
    for picture, want in zip(
        pictures, mediapipe_outputs(save("in.tflite", model), paths), strict=True
    ):
        got = Interpreter(model)(picture[None] / np.float32(255))
        for ours, theirs in zip(got, want, strict=True):
            assert np.abs(ours.ravel() - theirs).max() < 0.01


def crop_matrix(landmarks, subset=(0, 1, 2)):
    attrs = {"left_rotation_idx": 0, "right_rotation_idx": 1, "target_rotation_radians": 0.0}
    attrs |= {"subset_idxs": list(subset), "scale_x": 1.0, "scale_y": 1.0, **CROP}
    return Node("Landmarks2TransformMatrix", [feed([landmarks])], [Tensor()], attrs, version=2)


def test_a_turned_crop_and_the_way_back():
    """The crop's rows run down the picture, and its columns to the left."""
    corners = [[4.0, 1, 0], [4, 4, 0], [2, 1, 0]]
    matrix, picture = crop_matrix(corners), np.arange(36, dtype="f4").reshape(1, 6, 6, 1)
    crop = Node(
        "TransformTensorBilinear", [feed(picture), *matrix.outputs], [Tensor()], CROP, version=2
    )
    marks = feed([[[0.0, 0, 0], [3, 0, 0], [0, 2, 0]]])
    back = Node("TransformLandmarks", [marks, *matrix.outputs], [Tensor()], version=2)
    got = run(Graph([matrix, crop, back], outputs=crop.outputs + back.outputs))
    assert_close(got[0], np.rot90(picture[:, 1:4, 2:4], 1, (1, 2)), ROUNDING)
    assert_close(got[1], np.float32([corners]), ROUNDING)
    with pytest.raises(RedpollError, match="it names landmark 3 of 3"):
        run(crop_matrix(corners, [3]))


@pytest.mark.parametrize("lowers", [False, True])
def test_a_language_detector(lowers):
    rng = np.random.default_rng(0)
    attrs = {"ngram_lengths": array("i", [1, 3]), "vocab_sizes": array("i", [50, 99])}
    attrs |= {"seed": 123, "max_splits": 40}
    text, ids = Tensor("string", (1,)), Tensor("int32", (1, 2, 1))
    hashing = Node("NGramHash", [text], [ids], {**attrs, "lowercase_input": lowers})
    row = Node("RESHAPE", [ids, constant([1, -1])], [Tensor("int32", (1, 2))], options("Reshape"))
    tables = [constant(rng.integers(0, 9, (100, 4), "u1")), constant(rng.random((9, 3), "f4"))]
    lookup = Node("KmeansEmbeddingLookup", [*row.outputs, *tables], [Tensor("float32", (1, 12))])
    model = meta.annotated(
        Graph([hashing, row, lookup]), meta.describe([meta.notes()], [meta.notes()])
    )
    texts = ["Hello, World 42!", "Ünïcode ЖУК 中文 😀", "x", "a long Sentence " * 9]
    for each, (want,) in zip(texts, mediapipe_outputs(model, texts), strict=True):
        assert_close(
            Interpreter(Path(model).read_bytes())(np.array([each.encode()], object))[0][0],
            want,
            ROUNDING,
        )

"""The npm package in Node, and the example page in Chromium."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from browser import classify, give
from dist.targets import NPM_PACKAGE, ROOT, WEB_TOOLS
from harness import bundles, samples
from harness.command import answers
from harness.model import Graph, Node, Quant, Tensor, constant, feed, options, write_model
from harness.subgraphs import loop
from PIL import Image
from releases import DIGITS, NODE, needs, output_of

pytestmark = needs("wasm")


def passing(type_name, shape=(2,)):
    value = np.full(shape, b"", object) if type_name == "string" else np.zeros(shape, type_name)
    return Graph([Node("RESHAPE", [feed(value, type_name), constant([-1])], [Tensor(type_name)])])


def endless_loop():
    x, y = feed(np.float32([0])), feed(np.float32([0]))
    always = Graph([Node("EQUAL", [x, x], [Tensor("bool", (1,))])])
    negate = Graph([Node("NEG", [y], [Tensor("float32", (1,))])])
    return loop(always, negate, [feed(np.float32([0]))])


def test_the_installed_package_in_node(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    a, b = feed(np.zeros(2, "f4")), feed(np.zeros(2, "f4"))
    add, subtract = Node("ADD", [a, b], [Tensor()]), Node("SUB", [a, b], [Tensor()])
    both = Graph([add, subtract], outputs=add.outputs + subtract.outputs)
    signatures = {"serving_default": both, "swapped": Graph([subtract], inputs=[b, a])}
    models = {name: write_model(passing(name)) for name in ("string", "int64", "uint8", "bool", "float32")}
    models["two"] = write_model(both, signatures)
    models["custom"] = write_model(Graph([Node("Absent", [a], [Tensor()])]))
    models["endless"] = write_model(endless_loop())
    models["words"] = Path(samples.text_embedder("sentencepiece")).read_bytes()
    models["larger"] = Path(samples.enlarger()).read_bytes()
    models["selfie"] = samples.mediapipe_model("selfie_segmentation")
    models["sound"] = write_model(passing("float32", (4,)))
    (tmp_path / "face.task").write_bytes(samples.bundle("face"))
    face = Image.fromarray(samples.photo("face"))
    face.save("face.ppm")
    (tmp_path / "face.rgba").write_bytes(face.convert("RGBA").tobytes())
    (tmp_path / "face.json").write_text(json.dumps(answers("face.task", "face.ppm")[0]))
    bundle, (turns, *_) = bundles.exported("qwen3_5")
    (tmp_path / "tiny.litertlm").write_bytes(bundle)
    (tmp_path / "turns.json").write_text(json.dumps(turns))
    models["digits"] = DIGITS.read_bytes()
    for name, contents in models.items():
        (tmp_path / f"{name}.tflite").write_bytes(contents)
    (tmp_path / "held_out.txt").write_bytes(DIGITS.with_name("held_out.txt").read_bytes())
    (tmp_path / "package.json").write_text('{"type": "module"}')
    for name in ("package.test.js", "typed.ts"):
        (tmp_path / name).write_bytes((ROOT / "tests/dist/js" / name).read_bytes())

    env = {"PATH": f"{NODE.parent}:{os.environ['PATH']}", "CONDA_PREFIX": str(WEB_TOOLS)}
    output_of(["npm", "install", "--offline", "--no-audit", NPM_PACKAGE], tmp_path, env)
    assert "fail 0" in output_of([NODE, "--expose-gc", "package.test.js"], tmp_path)
    strict = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    output_of(["tsc", *strict, "typed.ts"], tmp_path, env)


def colour_model(path, type_name, channels_first=False):
    """Its three classes are the channels' means."""
    quant = None if type_name == "float32" else Quant(1 / 255, np.iinfo(type_name).min)
    picture = feed(np.zeros((1, 3, 20, 30) if channels_first else (1, 20, 30, 3), type_name), quant=quant)
    axes = constant([2, 3] if channels_first else [1, 2])
    node = Node("MEAN", [picture, axes], [Tensor(type_name, (1, 3), quant)], options("Reducer"))
    path.write_bytes(write_model(Graph([node])))
    return path


@pytest.fixture
def files(tmp_path):
    (tmp_path / "labels.txt").write_text("red\n<b>green</b>\nblå\n")
    Image.new("RGB", (64, 48), (51, 255, 153)).save(tmp_path / "picture.png")
    return colour_model(tmp_path / "uint8.tflite", "uint8"), tmp_path / "labels.txt", tmp_path / "picture.png"


def names(page):
    return page.locator("#classes .name").all_inner_texts()


@pytest.mark.parametrize("isolates", [False, True])
def test_the_page_ranks_classes(files, tmp_path, isolates):
    with classify(*files, isolates) as page:
        assert names(page) == ["<b>green</b>", "blå", "red"]
        assert page.locator("#classes .score").all_inner_texts() == ["1.000", "0.600", "0.200"]
        assert ("on 1 thread" in page.inner_text("#time")) == (not isolates or os.cpu_count() == 1)
        for type_name, channels_first in (("int8", False), ("float32", False), ("float32", True)):
            give(page, model=colour_model(tmp_path / f"{type_name}{channels_first}", type_name, channels_first))
            assert page.is_visible("#scaling") == (type_name == "float32")
            if type_name == "float32":
                page.select_option("select", "unit")
                give(page)
            assert names(page) == ["<b>green</b>", "blå", "red"]


def test_the_page_reads_labels_as_they_are_saved_and_names_what_is_wrong(files, tmp_path):
    with classify(*files) as page:
        for number, (contents, message) in enumerate(
            [
                ("\ufeffa\r\nb \r\nc\r\n\r\n".encode(), ""),
                (b"a\rb\rc", ""),
                ("a\nb\nc".encode("utf-16"), "not UTF-8"),
                (b"a\nb\nc\nd\ne", "5 names, but the model has 3 classes"),
            ]
        ):
            (tmp_path / f"{number}.txt").write_bytes(contents)
            give(page, labels=tmp_path / f"{number}.txt")
            assert message in page.inner_text("#problem")
            assert names(page) == ([] if message else ["b", "c", "a"])
        give(page, labels=files[1], picture=files[1])
        assert "not a picture" in page.inner_text("#problem")
        give(page, picture=files[2], model=files[2])
        assert "not a TensorFlow Lite model" in page.inner_text("#problem")


def coloured_pixels(page):
    """Of the first class's colour, which the photo lacks."""
    return page.evaluate(
        """() => {
          const { width, height } = view, { data } = view.getContext("2d").getImageData(0, 0, width, height);
          return data.filter((green, i) => i % 4 == 1 && green > 200 && data[i - 1] < 140).length;
        }"""
    )


def test_the_page_draws_boxes_and_landmarks_over_a_picture_and_the_camera(tmp_path):
    (tmp_path / "face.task").write_bytes(samples.bundle("face"))
    (tmp_path / "palm.tflite").write_bytes(samples.mediapipe_model("palm_detection_lite"))
    Image.fromarray(samples.photo("hand")).save(tmp_path / "hand.png")
    Image.fromarray(samples.photo("face")).save(tmp_path / "camera.mjpeg", "JPEG")
    with classify(None, None, tmp_path / "hand.png", True, tmp_path / "camera.mjpeg") as page:
        assert coloured_pixels(page) == 0
        give(page, model=tmp_path / "palm.tflite")
        assert (names(page), coloured_pixels(page) > 1000) == (["palm"], True)
        give(page, model=tmp_path / "face.task")
        page.click("#camera")
        page.wait_for_selector("#classes .name:text('face')")
        assert coloured_pixels(page) > 1000
        page.screenshot(path=tmp_path / "page.png")

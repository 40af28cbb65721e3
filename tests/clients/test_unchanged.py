"""Published programs on a newer Python, in environments that hold no stock runtime."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
from harness import metadata, samples
from harness.command import answers, save
from harness.installed import shell
from harness.model import Graph, Node, Tensor, constant, options, write_model
from harness.native import ROOT
from harness.transformers import normal
from numpy.testing import assert_allclose
from PIL import Image

CLIENTS, PROGRAMS = ROOT / "build/clients", Path(__file__).parent / "programs"
COMPAT = ("-m", "redpoll.compat")
pytestmark = pytest.mark.usefixtures("in_own_folder")


@pytest.fixture
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(environment, program, *arguments, through=()):
    python = CLIENTS / environment / "bin/python"
    libraries = (CLIENTS / environment).glob("lib/*/site-packages/*/*.so")
    assert not [path for path in libraries if "lite" in path.parent.name]
    env = {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "false", "YOLO_CONFIG_DIR": str(Path.cwd())}
    printed = shell([python, *through, PROGRAMS / program, *arguments], Path.cwd(), env)
    return json.loads(printed.splitlines()[-1])


def test_openwakeword():
    shell(["espeak-ng", "-v", "en-us", "-s", "130", "-w", "spoken.wav", "Alexa"], Path.cwd())
    sound, rate = soundfile.read("spoken.wav")
    count = len(sound) * 16000 // rate
    soundfile.write(
        "alexa.wav", np.fft.irfft(np.fft.rfft(sound), count) * count / len(sound), 16000
    )
    models = CLIENTS / "wake-words/openwakeword/resources/models"
    scores = run("stand-ins", "open_wake_word.py", "alexa.wav", models)
    assert scores["alexa_v0.1"] > 0.5, "openwakeword's own threshold"
    assert scores["hey_jarvis_v0.1"] < 0.1


def test_face_detection_tflite():
    """MediaPipe's own pipeline crops a little otherwise."""
    Image.fromarray(samples.photo("face")).save("face.ppm")
    points = np.array(run("stand-ins", "faces.py", "face.ppm", through=COMPAT)) * 400
    (face,) = answers(save("face.task", samples.bundle("face")), "face.ppm")[0]["results"]
    assert np.median(np.abs(points - np.array(face["points"])[:, :2])) < 3


@pytest.mark.parametrize("mode", ["CALIBRATION_PRESERVE_ALL_TENSORS", "CALIBRATION_PROFILER_BASED"])
def test_a_calibration_by_the_quantizer(mode):
    x, weights = Tensor(shape=(1, 16)), normal((8, 16)) / 4
    inputs = [x, constant(weights), constant(np.zeros(8, "f4"))]
    dense = Node("FULLY_CONNECTED", inputs, [Tensor(shape=(1, 8))], options("FullyConnected"))
    graph = Graph([dense, Node("TANH", dense.outputs, [Tensor(shape=(1, 8))])])
    sample = normal((1, 16), 1)
    files = save("float.tflite", write_model(graph, {"main": graph})), save("x.npy", [sample] * 3)
    ranges = run("quantizer", "calibrate.py", *files, mode, through=COMPAT)
    inner = sample @ weights.T
    for name, values in {"t0": sample, "t3": inner, "t4": np.tanh(inner)}.items():
        assert_allclose(ranges[name], [values.min(), values.max()], atol=1e-5)
    assert_allclose(
        answers("int8.tflite", save("one.npy", sample), "--raw")[0]["values"],
        np.tanh(inner[0]) * 128,
        atol=4,
    )


def test_ultralytics():
    """The network finds one box in the middle, whose scores are the means of the colours."""
    picture = Tensor(shape=(1, 64, 64, 3))
    means = Node("MEAN", [picture, constant([1, 2])], [Tensor()], options("Reducer"))
    column = Node("RESHAPE", [*means.outputs, constant([1, 3, 1])], [Tensor()])
    box = constant(np.float32([0.5, 0.5, 0.5, 0.25]).reshape(1, 4, 1))
    rows = Node(
        "CONCATENATION",
        [box, *column.outputs],
        [Tensor(shape=(1, 7, 1))],
        options("Concatenation", axis=1),
    )
    described = {"task": "detect", "stride": 32, "batch": 1, "imgsz": [64, 64]}
    described["names"] = dict(enumerate(["red", "green", "blue"]))
    model = metadata.annotated(
        Graph([means, column, rows]), files={"metadata.json": json.dumps(described)}
    )
    Image.new("RGB", (128, 128), (10, 204, 30)).save("green.png")
    (found,) = run("ultralytics", "yolo.py", model, "green.png")
    assert (found["name"], found["confidence"]) == ("green", pytest.approx(0.8, abs=1e-3))
    assert list(found["box"].values()) == [32, 48, 96, 80]

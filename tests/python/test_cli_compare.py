"""`redpoll compare`, on chains of fully connected layers whose faults are known."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness.command import BAD_INPUT, BAD_USAGE, RESULTS_DIFFER, redpoll, refusal, save
from harness.model import Graph, Node, Quant, Tensor, constant, feed, options, write_model
from harness.native import Interpreter
from harness.programs import run_program

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RNG = np.random.default_rng(0)
WEIGHTS = [RNG.normal(0, 32**-0.5, (32, 32)).astype("f4") for _ in range(3)]
SAMPLE = RNG.normal(0, 1, (8, 32)).astype("f4")


def chain(ranges=None, weights=WEIGHTS, float_ends=False):
    """In int8 if `ranges` has the largest values of the input and of each layer's result."""

    def tensor(at):
        quant = ranges and Quant(ranges[at] / 127)
        return Tensor("int8" if ranges else "float32", SAMPLE.shape, quant)

    x = tensor(0)
    nodes = [Node("QUANTIZE", [feed(SAMPLE)], [x])] if float_ends else []
    for at, each in enumerate(weights, 1):
        scale = abs(each).max() / 127
        stored = (
            constant(np.round(each / scale), "int8", Quant(scale)) if ranges else constant(each)
        )
        nodes.append(Node("FULLY_CONNECTED", [x, stored], [tensor(at)], options("FullyConnected")))
        x = nodes[-1].outputs[0]
    if float_ends:
        nodes.append(Node("DEQUANTIZE", [x], [Tensor()]))
    return write_model(Graph(nodes))


def compare(quantised, *more, sample="x.npy"):
    """The exit code, what is printed, and each layer's own and total error and clipped share."""
    save("x.npy", SAMPLE)
    files = save("float.tflite", chain()), save("int8.tflite", quantised)
    done = run_program("redpoll", "compare", *files, sample, *more)
    rows = re.findall(r"FULLY_CONNECTED +(\S+)% +(\S+)% +(\S+)%", done.stdout)
    return done.returncode, done.stdout, np.array(rows, float)


def test_a_good_model_has_the_error_that_numpy_finds():
    quantised = chain([4] * 4, float_ends=True)
    code, printed, rows = compare(quantised)
    (got,), (want,) = Interpreter(quantised)(SAMPLE), Interpreter(chain())(SAMPLE)
    error = 100 * np.linalg.norm(got - want) / np.linalg.norm(want)
    assert (code, rows.shape) == (0, (3, 3))
    assert rows[2, 1] == pytest.approx(error, abs=0.06)
    assert rows[2, 0] < rows[2, 1]
    assert "No layer alone" in printed


def test_a_range_that_is_too_narrow_is_named():
    code, printed, rows = compare(chain([4, 4, 0.5, 4]))
    middle = SAMPLE @ WEIGHTS[0].T @ WEIGHTS[1].T
    assert code == RESULTS_DIFFER
    assert "Node 1 (FULLY_CONNECTED) is the first that goes wrong" in printed
    assert f"the float model has {middle.min():.4g} to {middle.max():.4g}" in printed
    assert rows[1, 2] == pytest.approx(100 * np.mean(abs(middle) > 0.507), abs=1)


def test_only_the_layer_with_wrong_weights_has_an_own_error():
    code, printed, rows = compare(chain([4] * 4, [WEIGHTS[0], -WEIGHTS[1], WEIGHTS[2]]))
    assert (code, "clipped:" in printed) == (RESULTS_DIFFER, False)
    assert list(rows[:, 0] > 15) == [False, True, False]
    assert list(rows[:, 1] > 15) == [False, True, True]


@pytest.mark.parametrize("float_ends", [False, True])
def test_clipped_inputs_are_told_of(float_ends):
    code, printed, _ = compare(chain([1, 4, 4, 4], float_ends=float_ends))
    (share,) = re.findall(
        r'Input ".*": (\S+)% of its values are clipped: it holds -1.008 to 1,', printed
    )
    assert code == RESULTS_DIFFER
    assert float(share) == pytest.approx(100 * np.mean(abs(SAMPLE) > 1.015), abs=1)


def test_a_folder_and_a_plot():
    Path("samples").mkdir()
    save("samples/a.npy", SAMPLE)
    save("samples/b.npy", -SAMPLE)
    _, printed, _ = compare(chain([4, 4, 4, 0.5]), "--plot", "errors.svg", sample="samples")
    bars = ElementTree.parse("errors.svg").findall(".//{*}rect[{*}title]")
    heights = [float(bar.get("height")) for bar in bars]
    assert "over 2 samples" in printed
    assert len(heights) == 3
    assert heights[2] > 1.5 * max(heights[:2])


def test_what_cannot_be_compared_is_refused():
    compare(chain([4] * 4))
    other = save("other.tflite", write_model(Node("NEG", [feed(SAMPLE)], [Tensor()])))
    Path("empty").mkdir()
    both = "compare", "float.tflite", "int8.tflite"
    assert "quantised one" in refusal(BAD_USAGE, "compare", "float.tflite")
    assert "must be one network" in refusal(BAD_USAGE, "compare", "float.tflite", other, "x.npy")
    assert ".svg" in refusal(BAD_USAGE, *both, "x.npy", "--plot", "a.png")
    assert "no files" in refusal(BAD_INPUT, *both, "empty")
    assert "off by 0.0%" in redpoll("compare", "float.tflite", "float.tflite", "x.npy")


def test_a_large_error_in_a_tiny_term_is_not_blamed():
    def with_tiny_term(factor):
        x, term = feed(SAMPLE), Tensor()
        nodes = [
            Node("MUL", [x, constant(np.float32([factor]))], [term]),
            Node("ADD", [x, term], [Tensor()]),
        ]
        return write_model(Graph(nodes))

    files = save("a.tflite", with_tiny_term(1e-4)), save("b.tflite", with_tiny_term(3e-4))
    printed = redpoll("compare", *files, save("x.npy", SAMPLE))
    assert re.search(r"MUL +200.0%", printed)
    assert "No layer alone" in printed

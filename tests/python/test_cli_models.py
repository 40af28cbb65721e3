"""The commands that look at a model: inspect, verify, and the details of bench."""

import itertools
import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import metadata as meta
from harness.command import (
    BAD_MODEL,
    BAD_USAGE,
    RESULTS_DIFFER,
    SYSTEM_FAILURE,
    UNSUPPORTED_MODEL,
    identity,
    model,
    redpoll,
    refusal,
    renamed,
    save,
    with_notes,
)
from harness.model import Graph, Node, Tensor, constant, feed, options
from harness.native import ROOT
from harness.programs import DEMO_MODEL, run_program

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def ones(*shape):
    return np.ones(shape, "f4")


def convolution(source, filters, size, channels, op="CONV_2D", table="Conv2D"):
    shape = (filters, size, size, channels) if op == "CONV_2D" else (1, size, size, filters)
    inputs = [source, constant(ones(*shape)), constant(ones(filters))]
    return Node(op, inputs, [Tensor()], options(table, strideW=1, strideH=1))


def small_network():
    conv = convolution(feed(ones(1, 5, 5, 2)), 4, 1, 2)
    relu = Node("RELU", conv.outputs, [Tensor()])
    flat = Node("RESHAPE", [*relu.outputs, constant([1, 100])], [Tensor()])
    total = Node("CUMSUM", [*flat.outputs, constant(1)], [Tensor()], options("Cumsum"))
    return Graph([conv, relu, flat, total])


def field(printed, label):
    return re.findall(rf"^{label}  +(.*)", printed, re.MULTILINE)


def test_inspect_lists_what_is_in_a_model():
    notes = meta.notes("photo", units=[meta.scaling([1, 2], [3])])
    metadata = meta.describe([notes], name="Small \x1b[2J")
    printed = redpoll(
        "inspect", meta.annotated(small_network(), metadata, {"l.txt": "a"}, {0: [-1, 5, 5, 2]})
    )
    assert field(printed, "name") == [r"Small \x1b[2J"]
    assert field(printed, "packed file") == ["l.txt"]
    assert field(printed, "input") == ["t0: float32 [?, 5, 5, 2]"]
    assert field(printed, "  scaling") == ["mean 1,2 std 3"]
    assert field(printed, " +1") == ["CONV_2D", "CUMSUM", "RELU", "RESHAPE"]
    assert field(printed, "weights") == [f"{4 * (8 + 4 + 2 + 1)} bytes"]
    assert field(printed, "working memory") != ["0 bytes"]
    assert field(printed, "on the CPU") == ["node 3 (CUMSUM): there is no kernel for this operator"]


def test_inspect_lists_signatures():
    printed = redpoll("inspect", model(identity("bool"), {"pair": identity("int8", "string")}))
    assert field(printed, "signature") == ["pair"]
    assert field(printed, "  output") == ["y0: int8 [1]", "y1: string [1]"]


@pytest.mark.parametrize(
    ("node", "count"),
    [
        (convolution(feed(ones(2, 5, 5, 2)), 4, 1, 2), "400"),
        (convolution(feed(ones(1, 25, 20, 64)), 64, 3, 64), "18.4 million"),
        (
            convolution(feed(ones(1, 5, 4, 3)), 3, 3, 3, "DEPTHWISE_CONV_2D", "DepthwiseConv2D"),
            "540",
        ),
        (
            Node(
                "BATCH_MATMUL",
                [feed(ones(2, 3, 4)), feed(ones(2, 4, 5))],
                [Tensor()],
                options("BatchMatMul"),
            ),
            "120",
        ),
    ],
)
def test_inspect_counts_multiply_adds(node, count):
    assert field(redpoll("inspect", model(node)), "multiply-adds") == [count]


def test_inspect_names_every_unsupported_operator_and_still_draws():
    source = feed([1.0])
    nodes = [Node("Mystery", [source], [Tensor()]), Node("ABS", [source], [Tensor()], version=99)]
    printed, said = with_notes("inspect", model(Graph(nodes)), "--graph=g.dot")
    assert field(printed, " +1") == [
        "ABS  unsupported in version 99",
        "Mystery  unsupported without a plug-in",
    ]
    assert "unsupported operators" in said
    assert "Mystery" in Path("g.dot").read_text()


def drawing(path, *flags):
    with_notes("inspect", path, "--graph=g.svg", *flags)
    groups = ElementTree.parse("g.svg").iterfind(".//{*}g")
    parts = [(g.get("class"), g.find("{*}title").text, g.findtext("{*}text")) for g in groups]
    labels = {title: text for kind, title, text in parts if kind == "node"}
    edges = (title.split("->") for kind, title, _ in parts if kind == "edge")
    return {labels[tail]: labels[head] for tail, head in edges}


def test_the_graph_as_stored_and_after_fusion():
    path = model(small_network())
    stored = drawing(path)
    last = stored["3: CUMSUM"]
    steps = ["t0", "0: CONV_2D", "1: RELU", "2: RESHAPE", "3: CUMSUM", last]
    assert stored == dict(itertools.pairwise(steps))
    assert drawing(path, "--fused") == {
        "t0": "0: CONV_2D",
        "0: CONV_2D": "3: CUMSUM",
        "3: CUMSUM": last,
    }


def test_names_stay_text_in_a_drawing():
    name = '"]; a -> b; <i>&amp; \\N \\'
    assert drawing(renamed(identity("bool"), name + "\x1b")) == dict.fromkeys(
        [name + r"\x1b"], name + r"\x1b"
    )


def test_a_drawing_that_fails_leaves_the_old_one():
    words = "inspect", model(identity("bool")), "--graph", save("g.svg", b"precious")
    done = run_program("redpoll", *words, env={"PATH": "."})
    assert done.returncode == SYSTEM_FAILURE
    assert "cannot run Graphviz's dot" in done.stderr
    assert (Path("g.svg").read_bytes(), sorted(os.listdir())) == (
        b"precious",
        ["g.svg", "model.tflite"],
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS pointer"),
        (b"\n\n<!DOCTYPE html>\n<html>", "HTML page"),
        (b"\x08\x07\x12\x07pytorch\x1a\x052.1.0", "ONNX"),
        (b"PK\3\4\0\0\0\0", "zip archive"),
        (b"\x89HDF\r\n\x1a\n", "Keras"),
        (b"something else", 'not "TFL3"'),
    ],
)
def test_a_file_that_is_no_model_is_named_for_what_it_is(data, message):
    assert message in refusal(BAD_MODEL, "inspect", save("model.tflite", data))


def test_an_edge_tpu_model_is_named():
    path = model(Node("edgetpu-custom-op", [], [Tensor()]))
    assert "compiled for an Edge TPU" in refusal(UNSUPPORTED_MODEL, "run", path)


def test_bench_takes_the_flags_of_benchmark_model():
    path = model(identity("float32", "int32"))
    flags = "--num_threads=2 --num_runs=3 --warmup_runs=0 --use_gpu=false --use_xnnpack=true"
    flags += " --enable_op_profiling=true"
    printed = redpoll(
        "bench",
        f"--graph={path}",
        *flags.split(),
        "--input_layer=t1,t0",
        "--input_layer_shape=2,3:4",
    )
    assert field(printed, "input") == ["t0: float32 [4]", "t1: int32 [2, 3]"]
    assert (field(printed, "threads"), field(printed, "timed calls")) == (["2"], ["3"])
    assert "GMAC/s" in printed
    assert field(printed, "peak memory")[0].endswith("MB")
    for words in (
        ["--input_layer_shape=1,x"],
        ["--input_layer=t7", "--input_layer_shape=1"],
        ["--input_layer=t0,t1", "--input_layer_shape=1"],
    ):
        assert "--input_layer_shape" in refusal(BAD_USAGE, "bench", path, *words)


def test_the_profile_has_kernels_and_rates():
    printed = redpoll(
        "bench", model(convolution(feed(ones(1, 50, 20, 40)), 50, 1, 40)), "--runs=3", "--profile"
    )
    *_, milliseconds, _, rate, kernel, op = printed.split()
    assert (kernel, op) == ("gemm-float", "CONV_2D")
    assert float(rate) == pytest.approx(2 / float(milliseconds), rel=0.02, abs=0.06)


def test_a_trace_has_each_node_within_its_call():
    redpoll("bench", model(small_network()), "--runs=1", "--trace=trace.json")
    events = [
        each
        for each in json.loads(Path("trace.json").read_text())["traceEvents"]
        if each["ph"] == "X"
    ]
    assert [each["name"] for each in events] == ["call", "CONV_2D", "CUMSUM"] * 10
    for call, first, second in zip(*[iter(events)] * 3, strict=True):
        assert (first["args"]["runs"], first["args"]["multiply-adds"]) == (1, 200)
        assert call["ts"] == first["ts"] < second["ts"]
        assert first["dur"] + second["dur"] <= call["dur"]


def test_verify_agrees_on_a_sound_model():
    assert re.fullmatch(
        r"All \d+ nodes agree with the plain kernels.\n", redpoll("verify", DEMO_MODEL)
    )


def test_verify_names_the_first_nan():
    negated = Node("NEG", [feed([1.0])], [Tensor()])
    root = Node("SQRT", negated.outputs, [Tensor()])
    path = model(Graph([negated, root, Node("ABS", root.outputs, [Tensor()])]))
    assert "node 1 (SQRT) gives the first NaN" in refusal(RESULTS_DIFFER, "verify", path)


def test_verify_names_a_fast_kernel_that_drifts():
    """The weights add up to zero, so a flat picture leaves only each kernel's rounding errors."""
    weights = np.random.default_rng(0).standard_normal((64, 3, 3, 64)).astype(np.float32)
    weights -= weights.mean(axis=(1, 2, 3), keepdims=True)
    picture = ones(1, 26, 26, 64) * np.float32(1.37)
    inputs = [feed(picture), constant(weights), constant(np.zeros(64, np.float32))]
    valid = options("Conv2D", strideW=1, strideH=1, padding=1)
    path = model(Node("CONV_2D", inputs, [Tensor()], valid))
    assert "winograd" in redpoll("bench", path, "--runs=1", "--profile")
    said = refusal(RESULTS_DIFFER, "verify", path, save("in.npy", picture))
    assert "node 0 (CONV_2D) is the first that differs" in said


@pytest.mark.parametrize("command", ["run", "inspect", "bench", "verify", "compare"])
def test_the_manual_and_the_man_page_have_every_option(command):
    listed = set(re.findall(r"^  (--\w[\w-]*)", redpoll(command, "--help"), re.MULTILINE))
    assert "--signature" in listed
    for page in "docs/cli.md", "docs/redpoll.1":
        text = (ROOT / page).read_text().replace("\\-", "-")
        assert listed <= set(re.findall(r"--\w[\w-]*", text))

"""What a model may take: memory, time, counts and nesting."""

import numpy as np
import pytest
from harness.model import Graph, Node, Tensor, constant, feed, options
from harness.native import (
    CANCELLED,
    INVALID,
    OUT_OF_MEMORY,
    UNSUPPORTED,
    Interpreter,
    RedpollError,
    run,
)
from harness.programs import DEMO_MODEL
from harness.subgraphs import alike, call, function, loop, repeat

VECTOR = feed([1.0, 2.0])


@pytest.fixture
def limit(monkeypatch):
    return lambda text: monkeypatch.setenv("REDPOLL_LIMITS", text)


def assert_fails(status, message, work, *arguments):
    with pytest.raises(RedpollError, match=message) as caught:
        work(*arguments)
    assert caught.value.status == status


def run_on_vector(graph):
    return Interpreter(graph)(VECTOR.value)[0]


def sums(count):
    def steps(b, x):
        for _ in range(count):
            x = b.add(x, b.inputs[0])
        return x

    return function(steps, VECTOR)


def nested(depth, calls_each=1):
    graph = sums(1)
    for _ in range(depth):

        def steps(b, x, inner=graph):
            for _ in range(calls_each):
                (x,) = b.put(call(inner, [x], [alike(x)]))
            return x

        graph = function(steps, VECTOR)
    return graph


@pytest.mark.parametrize(
    ("name", "enough", "graph"),
    [("nodes", 9, sums(9)), ("tensors", 10, sums(9)), ("nesting", 40, nested(40))],
)
def test_a_count_is_refused_just_above_its_limit(limit, name, enough, graph):
    limit(f"{name}={enough}")
    assert run_on_vector(graph)[0] > 1
    limit(f"{name}={enough - 1}")
    assert_fails(UNSUPPORTED, f"limit of {enough - 1}", run_on_vector, graph)


def test_the_rank_is_limited_in_the_file_and_in_a_resize(limit):
    limit("rank=2")
    assert_fails(UNSUPPORTED, "limit of 2", Interpreter, DEMO_MODEL.read_bytes())
    assert_fails(UNSUPPORTED, "limit of 2", Interpreter(sums(1)), np.ones((1, 1, 1), "f4"))


def test_a_small_file_cannot_call_its_way_to_a_huge_graph(limit):
    limit("nodes=10K")
    assert_fails(UNSUPPORTED, "limit of 10240", run_on_vector, nested(30, calls_each=2))


def test_memory_is_refused_before_it_is_taken_and_a_smaller_call_works(limit):
    limit("memory_bytes=1M")
    interpreter = Interpreter(Node("FILL", [feed([1]), constant(1.0)], [Tensor()]))
    assert_fails(OUT_OF_MEMORY, "limit of 1048576", interpreter, np.int32([2**31 - 1]))
    assert interpreter(np.int32([3]))[0].tolist() == [1, 1, 1]


def test_changing_shapes_do_not_add_up(limit):
    limit("memory_bytes=1M")
    layer = [feed(np.ones((1, 64), "f4")), constant(np.ones((64, 64), "f4")), None]
    interpreter = Interpreter(Node("FULLY_CONNECTED", layer, [Tensor()]), threads=2)
    for rows in np.random.default_rng(1).integers(1, 200, 3000):
        assert interpreter(np.zeros((rows, 64), "f4"))[0].shape == (rows, 64)


def test_a_deadline_ends_an_endless_loop_and_starts_anew_for_each_call(limit):
    limit("milliseconds=300")
    is_positive = function(lambda b, x: b.less(constant(0.0), x), feed(0.0))
    interpreter = Interpreter(loop(is_positive, function(lambda _, x: x, feed(0.0)), [feed(0.0)]))
    assert_fails(CANCELLED, "limit of 300 milliseconds", interpreter, np.float32(1))
    assert interpreter(np.float32(-1)) == [-1]


IMAGE = Tensor("float32", (1, 2000, 2000, 1))
STRIDES = {"strideW": 1, "strideH": 1}
DILATIONS = {"dilationWFactor": 1, "dilationHFactor": 1}
WINDOW = options("Pool2D", filterWidth=2000, filterHeight=2000, **STRIDES)
FILTER = Tensor("float32", (1, 1000, 1000, 1))
IDS, WEIGHTS = Tensor("int32", (10**6,)), Tensor("float32", (10**6,))


@pytest.mark.parametrize(
    "node",
    [
        Node("AVERAGE_POOL_2D", [IMAGE], [Tensor()], WINDOW),
        Node(
            "CONV_2D", [IMAGE, FILTER, None], [Tensor()], options("Conv2D", **STRIDES, **DILATIONS)
        ),
        Node(
            "DEPTHWISE_CONV_2D",
            [IMAGE, FILTER, None],
            [Tensor()],
            options("DepthwiseConv2D", depthMultiplier=1, **STRIDES, **DILATIONS),
        ),
        Node("ADD_N", [IMAGE] * 200_000, [Tensor()]),
        Node(
            "EMBEDDING_LOOKUP_SPARSE",
            [IDS, Tensor("int32", (*IDS.shape, 1)), constant([1]), WEIGHTS, IMAGE],
            [Tensor()],
        ),
    ],
    ids=lambda node: node.op,
)
def test_a_deadline_ends_one_node_that_would_take_hours(limit, node):
    limit("milliseconds=50")
    assert_fails(CANCELLED, "limit of 50 milliseconds", Interpreter(node))


def test_a_deadline_ends_the_count_of_countless_grams(limit):
    limit("milliseconds=20")
    chosen = options("SkipGram", ngramSize=20, maxSkipSize=99)
    node = Node("SKIP_GRAM", [feed(np.array([b"w " * 99], object))], [Tensor("string")], chosen)
    assert_fails(CANCELLED, "limit of 20 milliseconds", run, node)


def test_loops_that_grow_within_each_other_are_planned_in_good_time():
    def grow(depth):
        if depth == 0:
            return lambda b, x: [b.join(x, constant([5.0]))]
        return lambda b, x: repeat(b, constant(1), grow(depth - 1), x)

    assert run_on_vector(function(grow(30), VECTOR)).tolist() == [1, 2, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time=3", '"time=3" is none of'),
        ("nodes=many", "needs a whole number"),
        ("nodes", "needs a whole number"),
        ("memory_bytes=99999999999G", "needs a whole number"),
        ("rank=13", "can be at most 12"),
    ],
)
def test_a_wrong_limit_is_named(limit, text, message):
    limit(text)
    assert_fails(INVALID, message, Interpreter, Graph([], [VECTOR], [VECTOR]))

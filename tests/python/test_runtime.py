"""Planning: what is rewritten, folded and kept, and what a resize or a failure leaves behind."""

import numpy as np
import pytest
from harness.model import Graph, Node, Quant, Tensor, constant, feed, options, write_model
from harness.native import Interpreter, RedpollError, run
from numpy.testing import assert_array_equal

IMAGE = np.arange(-40, 40, dtype="f4").reshape(1, 4, 5, 4)


class Chain(list):
    def add(self, op, *inputs, chosen=None, type_name="float32"):
        self.append(Node(op, list(inputs), [Tensor(type_name)], chosen))
        return self[-1].outputs[0]

    def conv(self, x, weights=None, padding=0):
        weights = weights or constant(np.arange(144).reshape(4, 3, 3, 4) % 5 - 2, "float32")
        return self.add(
            "CONV_2D", x, weights, chosen=options("Conv2D", strideH=1, strideW=1, padding=padding)
        )


def residual_block():
    """With an unused node, and two negations because a last node's input is never fused away."""
    nodes, x = Chain(), feed(IMAGE)
    padded = nodes.add("PAD", x, constant([[0, 0], [2, 0], [1, 1], [0, 0]]))
    weights = nodes.add(
        "DEQUANTIZE", constant(np.arange(144).reshape(4, 3, 3, 4) % 5 - 2, "float16")
    )
    y = nodes.add("RELU", nodes.conv(padded, weights, padding=1))
    nodes.add("EXP", x)
    nodes.add("NEG", nodes.add("NEG", nodes.add("RELU6", nodes.add("ADD", x, y))))
    return nodes


def operators_and_result(graph, *inputs, **chosen):
    interpreter = Interpreter(graph, profile=True, **chosen)
    results = interpreter(*inputs)
    return interpreter.operators_run(), results[0]


@pytest.mark.parametrize(
    ("skipped", "operators"),
    [
        ("", "CONV_2D NEG NEG"),
        ("read_stored_weights", "CONV_2D NEG NEG"),
        ("fuse_padding", "PAD CONV_2D NEG NEG"),
        ("fuse_output_stage", "CONV_2D RELU ADD RELU6 NEG NEG"),
        ("drop_unused_nodes, fuse_padding", "PAD CONV_2D EXP NEG NEG"),
        ("all", "PAD CONV_2D RELU EXP ADD RELU6 NEG NEG"),
    ],
)
def test_each_rewrite_has_a_switch_and_keeps_the_result(monkeypatch, skipped, operators):
    graph = Graph(residual_block())
    _, want = operators_and_result(graph, IMAGE, keep_tensors=True)
    monkeypatch.setenv("REDPOLL_SKIP_REWRITES", skipped)
    ran, got = operators_and_result(graph, IMAGE)
    assert ran == operators.split()
    assert_array_equal(got, want)
    assert len(np.unique(want)) > 2


@pytest.mark.parametrize("type_name", ["float32", "int8", "uint8"])
@pytest.mark.parametrize("function", ["LOGISTIC", "RELU6"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_gate_is_fused_and_keeps_the_result(type_name, function, side):
    def tensor(scale, zero_point):
        quant = Quant(scale, zero_point + 128 * (type_name == "uint8"))
        return Tensor(type_name, quant=None if type_name == "float32" else quant)

    x, gate, y = tensor(0.05, 7), tensor(1 / 256, -128), tensor(0.03, -90)
    values = (np.arange(2500) % 255 - 127 * (type_name != "uint8")).astype(type_name)
    operands = [x, gate] if side else [gate, x]
    nodes = [
        Node(function, [x], [gate]),
        Node("MUL" if type_name == "float32" else "SUB", operands, [y]),
        Node("RESHAPE", [y, constant([-1, 1])], [tensor(0.03, -90)]),
    ]
    ran, got = operators_and_result(Graph(nodes), values)
    assert [op for op in ran if op != "RESHAPE"] == [function]
    assert_array_equal(got, operators_and_result(Graph(nodes), values, keep_tensors=True)[1])
    assert len(np.unique(got)) > 50


def test_an_unknown_rewrite_is_named(monkeypatch):
    monkeypatch.setenv("REDPOLL_SKIP_REWRITES", "fuse_padding,fuse_all")
    with pytest.raises(RedpollError, match='"fuse_all", which is not a rewrite'):
        Interpreter(Graph(residual_block()))


def test_a_sum_is_fused_only_while_its_shapes_agree():
    nodes = Chain()
    nodes.add("NEG", nodes.add("ADD", nodes.conv(feed(IMAGE)), feed(IMAGE)))
    interpreter = Interpreter(Graph(nodes), profile=True)
    (alone,) = interpreter(IMAGE, 0 * IMAGE)
    for other, operators in ((np.concatenate([IMAGE] * 2), 3), (IMAGE, 2), (IMAGE[0, 0, 0], 3)):
        assert_array_equal(interpreter(IMAGE, other)[0], alone - other)
        assert len(interpreter.operators_run()) == operators


def test_a_tensor_with_a_second_reader_is_not_fused_or_overwritten():
    nodes = Chain()
    y = nodes.conv(feed(IMAGE))
    nodes.add("NEG", nodes.add("SUB", nodes.add("RELU", y), y))
    (plain,) = Interpreter(Graph(nodes[:1]))(IMAGE)
    assert_array_equal(Interpreter(Graph(nodes))(IMAGE)[0], np.minimum(plain, 0))


def test_shape_arithmetic_is_folded_for_each_size():
    nodes, x = Chain(), feed(IMAGE)
    batch = nodes.add(
        "GATHER",
        nodes.add("SHAPE", x, chosen=options("Shape", outType=2), type_name="int32"),
        constant(0),
        type_name="int32",
    )
    shape = nodes.add(
        "PACK", batch, constant(-1), chosen=options("Pack", valuesCount=2), type_name="int32"
    )
    nodes.add("RESHAPE", nodes.add("NEG", x), shape)
    interpreter = Interpreter(Graph(nodes), profile=True)
    for value in (IMAGE, IMAGE.reshape(4, 5, 4, 1)):
        assert_array_equal(interpreter(value)[0], -value.reshape(len(value), -1))
        assert interpreter.operators_run() == ["NEG"]


def test_a_convolution_follows_a_shape_that_depends_on_data():
    nodes, alone, shape = Chain(), Chain(), feed([1, 4, 5, 4])
    nodes.conv(nodes.add("RESHAPE", feed(IMAGE), shape))
    alone.conv(feed(IMAGE))
    dynamic, static = Interpreter(Graph(nodes)), Interpreter(Graph(alone))
    for dims in ([1, 4, 5, 4], [2, 2, 5, 4], [1, 20, 1, 4], [1, 4, 5, 4]):
        assert_array_equal(dynamic(IMAGE, np.int32(dims))[0], static(IMAGE.reshape(dims))[0])
        with pytest.raises(RedpollError, match=r"node 1 \(CONV_2D\): the input has 5 channels"):
            dynamic(IMAGE, np.int32([1, 4, 4, 5]))


def test_a_failed_plan_is_mended_by_another_resize():
    nodes = Chain()
    nodes.conv(feed(IMAGE))
    interpreter = Interpreter(Graph(nodes))
    (want,) = interpreter(IMAGE)
    with pytest.raises(RedpollError, match="must have rank 4"):
        interpreter(IMAGE[0])
    assert_array_equal(interpreter(IMAGE)[0], want)


def test_which_tensors_can_be_read():
    nodes = Chain()
    nodes.add("ABS", nodes.add("NEG", nodes.add("SQUARE", feed(IMAGE))))
    interpreter, keeper = Interpreter(Graph(nodes)), Interpreter(Graph(nodes), keep_tensors=True)
    interpreter(IMAGE)
    keeper(IMAGE)
    assert_array_equal(interpreter.tensor(0), IMAGE)
    assert_array_equal(interpreter.tensor(2), -(IMAGE**2))
    assert_array_equal(keeper.tensor(1), IMAGE**2)
    with pytest.raises(RedpollError, match=r"tensor 1 .* set keep_tensors"):
        interpreter.tensor(1)


def test_inputs_and_constants_can_be_outputs():
    x, stored = feed(IMAGE), constant([1, 2, 3])
    results = Interpreter(Graph([], [x], [stored, x, x]))(IMAGE)
    for got, want in zip(results, (stored.value, IMAGE, IMAGE), strict=True):
        assert_array_equal(got, want)


def test_a_node_must_follow_what_it_reads_and_write_something_new():
    x, y, z = feed(IMAGE), Tensor(shape=(1,)), Tensor()
    with pytest.raises(
        RedpollError, match=r"node 0 \(NEG\): tensor 1 .* no earlier node writes it"
    ):
        Interpreter(Graph([Node("NEG", [y], [z]), Node("NEG", [x], [y])]))(IMAGE)
    with pytest.raises(
        RedpollError, match=r"node 1 \(NEG\): output 0 is tensor 1, which already has"
    ):
        Interpreter(Graph([Node("NEG", [x], [y]), Node("NEG", [x], [y])]))(IMAGE)


def test_a_wrongly_declared_type_is_corrected_only_where_no_node_relies_on_it():
    nodes = Chain()
    picked = nodes.add("GATHER", feed([5, 6], "int8"), constant([1]), type_name="float32")
    assert_array_equal(Interpreter(Graph(nodes))(np.int8([5, 6]))[0], np.int8([6]), strict=True)
    nodes.add("EXP", picked)
    with pytest.raises(RedpollError, match="output 0 is float32, but must be int8"):
        Interpreter(Graph(nodes))(np.int8([5, 6]))


def test_a_call_without_options_cannot_reach_a_missing_operator():
    main = Graph([Node("Unknown", [], [])], [], [])
    model = write_model(main, {"start": Graph([Node("CALL_ONCE", [], [])], [], [])})
    with pytest.raises(RedpollError, match="node 0 of subgraph 0 has an unsupported operator"):
        Interpreter(model)(signature="start")


def test_a_layer_that_cannot_be_prepared_fails_only_if_its_branch_is_taken():
    good, bad, x = Chain(), Chain(), np.float32([[1, 2]])
    good.add("NEG", feed(x))
    bad.add("FULLY_CONNECTED", feed(x), constant(np.eye(2, dtype="f4")), constant([1.0, 2.0, 3.0]))
    branches = options("If", thenSubgraphIndex=Graph(good), elseSubgraphIndex=Graph(bad))
    interpreter = Interpreter(Node("IF", [feed(True), feed(x)], [Tensor()], branches))
    with pytest.raises(RedpollError, match=r"FULLY_CONNECTED\): the shape of the bias is \[3\]"):
        interpreter(np.bool_(False), x)
    assert_array_equal(interpreter(np.bool_(True), x)[0], -x)


def test_a_sum_is_not_moved_ahead_of_a_write_to_its_operand():
    nodes, x, state = Chain(), feed([[1.0, 2.0]]), [feed([[5.0, 7.0]]), feed([[1.0, -1.0]])]
    product = nodes.add("FULLY_CONNECTED", x, constant(np.eye(2, dtype="f4")))
    weights, bias = constant(np.full((8, 4), 0.1, "f4")), constant(np.zeros(8, "f4"))
    cell = options("LSTM", kernelType=1, fusedActivationFunction=4)
    nodes.append(
        Node("LSTM", [x, state[0], weights, bias, state[1]], [Tensor() for _ in range(4)], cell)
    )
    nodes.add("NEG", nodes.add("ADD", product, state[0]))
    graph = Graph(nodes, outputs=[nodes[-1].outputs[0], nodes[1].outputs[0]])
    total, hidden = run(graph)
    assert_array_equal(total, -(x.value + hidden))

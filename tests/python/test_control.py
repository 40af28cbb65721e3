"""Subgraphs in the situations that random graphs seldom reach, against plain Python."""

import numpy as np
import pytest
from harness.model import Graph, Node, Tensor, constant, feed, options, type_code
from harness.native import Interpreter, RedpollError, run
from harness.subgraphs import Builder, alike, call, choose, either, function, loop, repeat

INTEGER, VECTOR, WORDS = feed(0), feed([0]), feed([b""])


def gather(b, table, indices):
    return b.op("GATHER", [table, indices])


def shape_of(b, tensor):
    return b.op("SHAPE", [tensor], options("Shape", outType=type_code("int32")))


class Program:
    """Takes and gives Python values."""

    def __init__(self, steps, *tensors, **fields):
        self.interpreter = Interpreter(function(steps, *tensors), **fields)

    def __call__(self, *inputs):
        return [result.tolist() for result in self.interpreter(*(feed(x).value for x in inputs))]


def repeated(step, *tensors, **fields):
    return Program(lambda b, n, *rest: repeat(b, n, step, *rest), INTEGER, *tensors, **fields)


def test_a_loop_runs_any_number_of_times_on_any_shape():
    fibonacci = repeated(lambda b, x, y: [y, b.add(x, y)], VECTOR, VECTOR)
    assert fibonacci(10, [0], [1]) == [[55], [89]]
    assert fibonacci(0, [3], [4]) == [[3], [4]]
    assert fibonacci(3, [0, 2], [1, 1]) == [[2, 4], [3, 7]]
    assert fibonacci(1, [0], [1]) == [[1], [1]]


@pytest.mark.parametrize(
    "values",
    [
        ([1], [2], [3]),
        ([1], [2, 2], [[3], [3]]),
        ([b"a"], [b"bb"], [b""]),
        ([b"a"], [b"b"] * 2, b"c"),
    ],
)
def test_variables_may_trade_places(values):
    """LiteRT copies them one after another, and so loses one."""
    rotate = repeated(lambda _, x, y, z: [y, z, x], *map(feed, values))
    for times in (0, 1, 2, 3, 7):
        assert rotate(times, *values) == [values[(i + times) % 3] for i in range(3)]


def test_one_result_may_serve_two_variables_and_a_constant_a_third():
    def step(b, x, y, _):
        total = b.add(x, y)
        return [total, total, constant([7, 8])]

    program = repeated(step, VECTOR, VECTOR, VECTOR)
    assert program(3, [1], [2], [0]) == [[12], [12], [7, 8]]
    assert program(0, [1], [2], [0]) == [[1], [2], [0]]


@pytest.mark.parametrize(("start", "piece"), [([1], [2, 3]), ([b"a"], [b"", b"bc"])])
def test_a_variable_may_grow(start, piece):
    grow = repeated(lambda b, x, y: [b.join(x, y), y], feed(start), feed(piece))
    for times in (3, 0, 40, 1):
        assert grow(times, start, piece) == [start + piece * times, piece]


def test_a_change_of_shape_spreads_from_variable_to_variable():
    program = repeated(lambda b, x, y, z: [b.join(x, x), x, b.add(y, y)], *[VECTOR] * 3)
    assert program(1, [1], [2], [3]) == [[1, 1], [1], [4]]
    assert program(3, [1], [2], [3]) == [[1] * 8, [1] * 4, [2] * 2]


def test_a_variable_may_shrink_to_nothing_under_a_condition_on_its_shape():
    def steps(b, items):
        state = [items, constant([0])]
        test = function(lambda c, x, _: c.less(constant(0), shape_of(c, x)), *state)
        return b.put(loop(test, function(step, *state), state))

    def step(b, items, total):
        rest = b.op("SLICE", [items, constant([1]), constant([-1])])
        return [rest, b.add(total, gather(b, items, constant([0])))]

    program = Program(steps, VECTOR)
    assert program([1, 2, 4]) == [[], [7]]
    assert program(np.int32([])) == [[], [0]]


def test_loops_and_branches_nest():
    def inner(b, x):
        is_small = b.less(gather(b, x, constant([0])), constant(20))
        return either(b, is_small, lambda c, y: c.add(y, y), lambda c, y: c.join(y, y), x)

    def outer(b, x, n):
        return [*repeat(b, n, inner, x), b.add(n, constant(1))]

    program = repeated(outer, VECTOR, INTEGER)
    assert program(3, [3], 1) == [[24] * 8, 4]
    assert program(2, [1, 2], 0) == [[2, 4], 2]


def test_a_constant_passed_through_a_loop_is_folded_in_its_body():
    def step(b, x, weights):
        return [b.add(x, b.op("REVERSE_V2", [weights, constant([0])])), weights]

    program = Program(
        lambda b, n, x: repeat(b, n, step, x, constant([1, 2])), INTEGER, VECTOR, profile=True
    )
    assert program(3, [0, 0]) == [[6, 3], [1, 2]]
    assert program(1, [[0, 0], [1, 1]]) == [[[2, 1], [3, 2]], [1, 2]]
    assert "REVERSE_V2" not in program.interpreter.operators_run()


def test_a_constant_that_follows_from_a_shape_is_renewed_after_a_resize():
    def steps(b, condition, x):
        size = shape_of(b, x)
        return either(b, condition, lambda c, y: c.add(y, y), lambda _, y: y, size)

    program = Program(steps, feed(True), VECTOR)
    assert [program(c, [0] * n) for n in (2, 5) for c in (True, False)] == [
        [[4]],
        [[2]],
        [[10]],
        [[5]],
    ]


def test_branches_may_return_arguments_constants_and_other_shapes():
    def steps(b, condition, x):
        return either(
            b, condition, lambda _, y: [y, y], lambda c, y: [constant([b"k"]), c.join(y, y)], x
        )

    program = Program(steps, feed(True), WORDS)
    for words in ([b"a"], [b"", b"bc"]):
        assert program(True, words) == [words, words]
        assert program(False, words) == [[b"k"], words * 2]


@pytest.mark.parametrize(
    ("failing", "message"),
    [
        (lambda b, x: b.add(x, constant([1, 2, 3])), "do not broadcast"),
        (lambda b, x: gather(b, x, constant([9])), "index 9"),
        (lambda b, _: gather(b, constant([1]), constant([9])), "index 9"),
        (lambda b, x: b.op("RESHAPE", [x, constant([5])]), "RESHAPE"),
    ],
)
def test_a_subgraph_fails_only_when_it_runs(failing, message):
    branch = Program(lambda b, c, x: either(b, c, failing, lambda _, y: y, x), feed(True), VECTOR)
    body = repeated(lambda b, x: [failing(b, x)], VECTOR)
    for program, skips, runs in ((branch, False, True), (body, 0, 1)):
        for _ in range(2):
            assert program(skips, [1, 2]) == [[1, 2]]
            with pytest.raises(RedpollError, match=message):
                program(runs, [1, 2])


def test_a_loop_works_again_after_an_error_in_a_late_iteration():
    def step(b, position, trail):
        following = gather(b, constant([1, 2, 9]), position)
        return [following, b.join(trail, following)]

    program = repeated(step, VECTOR, VECTOR)
    for _ in range(2):
        with pytest.raises(RedpollError, match=r"\(WHILE\).*\(GATHER\): index 9"):
            program(4, [0], [0])
        assert program(3, [0], [0]) == [[9], [0, 1, 2, 9]]


def test_handles_pass_through_loops_and_branches():
    def double(b, handle):
        value = b.read(handle, VECTOR)
        b.assign(handle, b.add(value, value))
        return handle

    def step(b, first, second):
        return [second, *either(b, constant(True), double, lambda _, handle: handle, first)]

    def steps(b, times):
        handles = [b.variable(name) for name in "xy"]
        for handle, value in zip(handles, (1, 100), strict=True):
            b.assign(handle, constant([value]))
        return [b.read(handle, VECTOR) for handle in repeat(b, times, step, *handles)]

    program = Program(steps, INTEGER)
    assert [program(times) for times in (3, 0)] == [[[200], [4]], [[1], [100]]]


def test_a_failed_initialisation_is_tried_again():
    setup = Builder()
    setup.assign(setup.variable("v"), setup.read(setup.variable("unset"), VECTOR))
    b = Builder()
    b.once(setup.graph())
    interpreter = Interpreter(b.graph())
    for _ in range(2):
        with pytest.raises(RedpollError, match=r"\(CALL_ONCE\).*before it has been assigned"):
            interpreter()


def test_case_branches_may_differ_in_shape():
    def steps(b, index, x):
        branches = [function(lambda c, y, n=n: c.join(*[y] * n), x) for n in (1, 2, 3)]
        chosen = options("StablehloCase", branchSubgraphIndices=branches)
        return b.op("STABLEHLO_CASE", [index, x], chosen)

    program = Program(steps, INTEGER, VECTOR)
    assert [len(program(i, [5])[0]) for i in (0, 1, 2, 3, -1, -(2**31))] == [1, 2, 3, 3, 3, 3]


def calling_itself_through(depth):
    innermost = graph = function(lambda b, x: b.put(call(0, [x], [alike(x)])), VECTOR)
    for _ in range(depth):
        graph = nested_in_a_call(graph)
    innermost.nodes[0].options.decompositionSubgraphIndex = graph
    return graph


def nested_in_a_call(graph):
    return function(lambda b, x: b.put(call(graph, [x], [alike(x)])), VECTOR)


def test_nesting_has_a_limit():
    graph = function(lambda b, x: b.add(x, x), VECTOR)
    for _ in range(32):
        graph = nested_in_a_call(graph)
    assert Interpreter(graph)(np.int32([4]))[0].tolist() == [8]
    with pytest.raises(RedpollError, match="nested above the limit of 32"):
        Interpreter(nested_in_a_call(graph))(np.int32([4]))


@pytest.mark.parametrize("depth", [0, 2])
def test_recursion_is_refused(depth):
    with pytest.raises(RedpollError, match="subgraph 0 calls itself"):
        Interpreter(calling_itself_through(depth))(np.int32([1]))


SAME = function(lambda _, x: x, VECTOR)
NEVER = function(lambda *_: constant(False), VECTOR)
TO_FLOAT = function(lambda *_: constant([1.0]), VECTOR)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (choose(feed([True] * 2), SAME, SAME, [VECTOR], [alike(VECTOR)]), "must have 1 elements"),
        (choose(feed(1), SAME, SAME, [VECTOR], [alike(VECTOR)]), "input 0 is int32"),
        (choose(feed(True), SAME, 7, [VECTOR], [alike(VECTOR)]), "subgraph 7 of 2"),
        (choose(feed(True), SAME, TO_FLOAT, [VECTOR], [alike(VECTOR)]), "gives float32"),
        (call(SAME, [feed([1.0])], [alike(VECTOR)]), "is int32, but receives float32"),
        (call(SAME, [VECTOR, VECTOR], [alike(VECTOR)]), "has 1 inputs and 1 outputs, but needs 2"),
        (loop(SAME, SAME, [VECTOR]), "the condition is int32"),
        (loop(function(lambda *_: constant([False] * 2), VECTOR), SAME, [VECTOR]), "1 elements"),
        (loop(NEVER, TO_FLOAT, [VECTOR]), "variable 0 starts as int32, but the body gives float32"),
        (Node("STABLEHLO_CASE", [INTEGER], [Tensor()], options("StablehloCase")), "no branches"),
        (Node("CALL_ONCE", [], [], options("CallOnce", initSubgraphIndex=SAME)), "needs 0 and 0"),
        (
            call(Graph([], SAME.inputs * 2, SAME.inputs), [VECTOR, VECTOR], [alike(VECTOR)]),
            "is the same tensor as an earlier one",
        ),
    ],
)
def test_refusals(node, message):
    with pytest.raises(RedpollError, match=message):
        run(node)


def rows_of(b, table, begin, size):
    zero, rest = constant([0]), constant([-1])
    return b.op("SLICE", [table, b.join(begin, zero), b.join(size, rest)])


def write_by_slices(b, table, at, row):
    before = rows_of(b, table, constant([0]), at)
    after = rows_of(b, table, b.add(at, constant([1])), constant([-1]))
    return b.op("CAST", [b.join(before, row, after)])


def write_by_update(b, table, at, row):
    return b.op("DYNAMIC_UPDATE_SLICE", [table, row, b.join(at, constant([0]))])


@pytest.mark.parametrize("write", [write_by_slices, write_by_update])
@pytest.mark.parametrize("keeps_previous", [False, True])
def test_a_list_written_in_place_leaves_its_other_holders_alone(write, keeps_previous):
    def step(b, at, table, previous):
        row = b.add(gather(b, table, at), at)
        written = write(b, table, at, row)
        return [b.add(at, constant([1])), written, table if keeps_previous else previous]

    start = np.arange(8 * 200, dtype=np.int32).reshape(8, 200)
    program = repeated(step, VECTOR, feed(start), feed(start))
    for times in (8, 0, 1, 5):
        states = [start + np.arange(8)[:, None] * (np.arange(8)[:, None] < n) for n in range(9)]
        previous = states[max(times - 1, 0)] if keeps_previous else start
        assert program(times, [0], start, start) == [
            [times],
            states[times].tolist(),
            previous.tolist(),
        ]


def test_slices_of_one_block_may_be_joined_in_another_order():
    def step(b, at, table):
        head, tail = rows_of(b, table, constant([0]), at), rows_of(b, table, at, constant([-1]))
        return [at, b.join(tail, head, rows_of(b, head, constant([0]), at))]

    program, rows = repeated(step, VECTOR, feed([[0]])), [[1], [2], [3]]
    expected = rows
    for times in range(5):
        assert program(times, [2], rows) == [[2], expected]
        expected = expected[2:] + expected[:2] * 2


def test_appending_in_place_stops_where_the_block_ends():
    program = repeated(lambda b, x, y: [b.join(x, y), b.add(y, y)], VECTOR, VECTOR)
    assert program(30, [0], [1] * 7)[0] == [0] + [1 << n for n in range(30) for _ in range(7)]

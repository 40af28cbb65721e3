"""One shared object in Redpoll and in stock LiteRT: the same results and the same messages."""

import ctypes
import gc
import os
import random
import subprocess

import numpy as np
import pytest
from flatbuffers import flexbuffers
from harness.model import Graph, Node, Quant, Tensor, constant, feed, options, type_code
from harness.native import BUILD, ROOT, Interpreter, RedpollError
from harness.node_def import flex_options
from harness.plugins import OPERATOR_LIBRARY, LiteRt, plugin
from harness.subgraphs import Builder, loop
from numpy.testing import assert_array_equal

PROBE = [plugin("probe")]
ERRORS = (RedpollError, RuntimeError, ValueError)
unsanitized = pytest.mark.skipif(
    "asan" in os.environ.get("LD_PRELOAD", ""), reason="needs a build without sanitizers"
)


@pytest.fixture(params=[Interpreter, pytest.param(LiteRt, marks=unsanitized)])
def host(request):
    return request.param


def run(host, graph, plugins=PROBE):
    graph = graph if isinstance(graph, Graph) else Graph([graph])
    return host(graph, plugins)(*(tensor.value for tensor in graph.inputs))


def lists(arrays):
    return [array.tolist() for array in arrays]


def attrs(stored, name="ProbeAttrs"):
    return Node(name, [feed(0.0)], [Tensor("int64"), Tensor(), Tensor("string")], stored)


def positive(x):
    return Node("ProbePositive", [x], [Tensor(), Tensor("int32")])


def reverse(*parts, name="Probe>Reverse"):
    return Node(name, list(parts), [Tensor(part.type) for part in parts])


def fault(name):
    return Node("ProbeFault", [feed(0.0)], [Tensor()], {"fault": name})


def without_inputs(name):
    return Node(name, [], [Tensor("int32")])


def test_defaults(host):
    got = lists(run(host, attrs({"count": 3})))
    assert got == [[1, type_code("int64"), 3], [0.5], [b"a\0;b", b"left"]]


EVERY_KIND = {
    "count": 2**40, "flag": False, "ratio": -2.25, "text": "\0x", "mode": "right",
    "kind": type_code("int8"), "ints": [-1, 2**33], "floats": [0.25, 8.0], "texts": ["", "bc"],
}  # fmt: skip


def test_every_kind_of_attribute(host):
    assert lists(run(host, attrs(EVERY_KIND))) == [
        [0, type_code("int8"), 2**40, -1, 2**33],
        [-2.25, 0.25, 8.0],
        [b"\0x", b"right", b"", b"bc"],
    ]


def test_a_flex_node_has_its_attributes_in_a_node_def(host):
    true_and_false, int8_and_string = b"\x0a\x04\x2a\x02\x01\x00", b"\x0a\x04\x32\x02\x06\x07"
    stored = flex_options("ProbeRareLists", flags=true_and_false, kinds=int8_and_string)
    node = Node("FlexProbeRareLists", [feed(0.0)], [Tensor("bool"), Tensor("int32")], stored)
    assert lists(run(host, node)) == [[True, False], [type_code("int8"), type_code("string")]]


@pytest.mark.parametrize("type_name", ["bool", "uint8", "float16", "int64", "complex64"])
def test_lists_of_one_type_follow_resizing(host, type_name):
    interpreter = host(reverse(*(feed([0], type_name) for _ in range(2))), PROBE)
    for shapes in [((3,), ()), ((2, 40), (0, 2)), ((0,), (5,)), ((3,), ())]:
        parts = [(np.arange(np.prod(s)) % 3).astype(type_name).reshape(s) for s in shapes]
        for got, part in zip(interpreter(*parts), parts, strict=True):
            assert_array_equal(got, np.flip(part), strict=True)


def test_strings_keep_their_nuls(host):
    interpreter = host(reverse(feed([b""], "string")), PROBE)
    for texts in [[b"a\0b", b"", b"\0"], [], [[b"x" * 500], [b"\xff"]], b"one"]:
        value = np.array(texts, object)
        assert lists(interpreter(value)) == [np.asarray(np.flip(value), object).tolist()]


def test_a_list_of_mixed_types_with_a_constant_and_a_repeated_input(host):
    x = feed([1.0, 2.0])
    parts = [x, constant([3, 4], "int64"), x, constant([b"a", b"b"], "string")]
    got = lists(run(host, reverse(*parts, name="ProbeMixed")))
    assert got == [[2, 1], [4, 3], [2, 1], [b"b", b"a"]]


def test_sizes_that_depend_on_data_reach_later_nodes(host):
    first = positive(feed([0.0] * 3))
    second = reverse(first.outputs[0])
    add = Node("ADD", second.outputs * 2, [Tensor()], options("Add"))
    interpreter = host(Graph([first, second, add], outputs=[*add.outputs, *first.outputs]), PROBE)
    for x in [[1, -1, 2], [-1, -1, -1], [3, 4, 5], [0, 6, 0], [], list(range(14, 200))]:
        kept = [value for value in x if value > 0]
        doubled = [2 * value for value in reversed(kept)]
        assert lists(interpreter(np.float32(x))) == [doubled, kept, len(kept)]


@pytest.mark.parametrize(("used", "want"), [(0, [2.0]), (1, 1)])
def test_an_unused_output(host, used, want):
    node = positive(feed([2.0, -1.0]))
    assert lists(run(host, Graph([node], outputs=[node.outputs[used]]))) == [want]


def test_a_planned_output_between_builtins(host):
    b = Builder(Tensor(shape=(3,)))
    (flipped,) = b.put(reverse(b.add(*b.inputs * 2)))
    interpreter = host(b.graph(b.add(flipped, b.inputs[0])), PROBE)
    for x in map(np.float32, [[1, 2, 4], range(50), [7]]):
        assert_array_equal(interpreter(x)[0], 2 * x[::-1] + x)


def test_in_a_while_body(host):
    carried = [feed(0), feed([1.0, 2.0, 3.0, 4.0, 9.0])]
    condition, body = Builder(*carried), Builder(*carried)
    kept, _ = body.put(positive(body.add(body.inputs[1], constant(-1.0))))
    node = loop(
        condition.graph(condition.less(condition.inputs[0], constant(3))),
        body.graph(body.add(body.inputs[0], constant(1)), *body.put(reverse(kept))),
        carried,
    )
    assert lists(run(host, node)) == [3, [6, 1]]


def test_state_belongs_to_the_node(host):
    nodes = [without_inputs("ProbeCounter") for _ in range(2)]
    interpreter = host(Graph(nodes, outputs=[node.outputs[0] for node in nodes]), PROBE)
    assert [lists(interpreter()) for _ in range(3)] == [[[n], [n]] for n in (1, 2, 3)]


@pytest.mark.parametrize(
    ("x", "facts"),
    [
        (feed([1.0]), [0, 0, 0, 0, 0, 0, 0]),
        (feed([1], "int8", Quant(0.5, -3)), [0, 0.5, -3, 1, 0, 0.5, -3]),
        (constant([[1, 2]], "int8", Quant([0.5, 2], [1, 4], 1)), [1, 0.5, 1, 2, 1, 2, 4]),
        (constant([1, 2], "int8", Quant([0.5, 2], 7)), [1, 0.5, 7, 2, 0, 2, 7]),
    ],
)
def test_views_and_raw_options(host, x, facts):
    node = Node("probe:View", [x], [Tensor(), Tensor("string")], b"\0raw")
    assert lists(run(host, node)) == [facts, [b"t0", b"\0raw"]]


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (fault("init"), "init refuses"),
        (fault("infer"), "infer refuses"),
        (fault("invoke"), "invoke refuses 100% "),
        (fault("wrong kind"), 'attribute "fault: string" is read as int'),
        (fault("undeclared"), 'attribute "other" is read, but not declared'),
        (fault("wrong type"), "output 0 is float32, but must be int8"),
        (fault("too large"), r"shape \[65536, 65536\] is above the limit"),
        (fault("other shape"), r"output 0 has shape \[2\], but was planned as \[3\]"),
        (fault("unwritten"), "the operator did not write output 0"),
        (fault("no output"), "there is no output 1 among its 1"),
        (fault("negative"), r"shape \[-2\] has a negative dimension"),
        (fault("not strings"), "output 0 is float32, but must be string"),
        (fault("memory"), "out of memory"),
        (attrs(None), 'attribute "count" is missing'),
        (attrs({"count": 0}), 'the int 0, which does not fit "count: int >= 1"'),
        (attrs({"count": "3"}), 'the string "3", which does not fit'),
        (attrs({"count": 1, "mode": "up"}), 'the string "up", which does not fit'),
        (attrs(b"\xff\xff\xff"), "not a FlexBuffer map"),
        (attrs(b"\xff\xff\xff", "FlexProbeAttrs"), "damaged"),
        (positive(feed([1])), r"input 0 \(x\) is int32, but must be float32"),
        (positive(feed([[1.0]])), "input 0 has rank 2, but must have rank 1"),
        (positive(None), "input 0 .*is missing"),
        (Node("ProbePositive", [feed([1.0])], [Tensor()]), "it has 1 outputs, but needs 2"),
        (reverse(feed(1), feed(1.0)), r"input 1 \(parts\) is float32, but must be int32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_failures_name_the_operator(host, node, message):
    with pytest.raises(ERRORS, match=f"{node.op.removeprefix('Flex')}.*{message}"):
        run(host, node)


def test_a_failed_call_leaves_the_interpreter_usable(host):
    interpreter = host(positive(feed([0.0, 0.0])), PROBE)
    with pytest.raises(ERRORS, match="element 1 is unlucky"):
        interpreter(np.float32([1, 13]))
    with pytest.raises(ERRORS, match="has rank 2"):
        interpreter(np.float32([[1]]))
    assert lists(interpreter(np.float32([1, 12]))) == [[1, 12], 2]


def test_release_follows_every_init(host):
    def open_nodes():
        gc.collect()
        return run(host, without_inputs("ProbeOpenNodes"))[0].item()

    before, interpreter = open_nodes(), host(fault("none"), PROBE)
    interpreter(np.float32(0))
    with pytest.raises(ERRORS, match="init refuses"):
        run(host, fault("init"))
    assert open_nodes() == before + 1
    del interpreter
    assert open_nodes() == before


@unsanitized
def test_both_hosts_make_the_same_of_damaged_options():
    def outcome(host, stored):
        try:
            return [array.tobytes() for array in run(host, attrs(stored))[:2]]
        except ERRORS:
            return None

    chance, outcomes = random.Random(1), []
    for _ in range(60):
        stored = flexbuffers.Dumps(EVERY_KIND)
        stored[chance.randrange(len(stored))] = chance.randrange(256)
        outcomes.append(outcome(Interpreter, bytes(stored)))
        assert outcome(LiteRt, bytes(stored)) == outcomes[-1]
    assert 0 < outcomes.count(None) < len(outcomes)


def test_the_first_of_several_plugins_has_a_name_that_both_have(host):
    nodes = [without_inputs(name) for name in ("ProbeCounter", "SecondAnswer", "CrowdedLast")]
    graph = Graph(nodes, outputs=[node.outputs[0] for node in nodes])
    for names, counter in [(("probe", "second"), 1), (("second", "probe"), 42)]:
        plugins = [plugin(name) for name in (*names, "crowded")]
        assert lists(run(host, graph, plugins)) == [[counter], [42], [42]]


def test_the_operator_library(host):
    node = Node("RaggedRange", [feed(0), feed([2, 3]), feed(1)], [Tensor("int64"), Tensor("int32")])
    assert lists(run(host, node, [OPERATOR_LIBRARY])) == [[0, 2, 5], [0, 1, 0, 1, 2]]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("newer", "built for a newer Redpoll, with operator interface 2; this one has 1"),
        ("malformed", 'the declaration "answer: int33" is malformed'),
    ],
)
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_faulty_plugin(host, name, message):
    with pytest.raises(ERRORS, match=message):
        run(host, without_inputs("Malformed"), [plugin(name)])
    gc.collect()


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (plugin("absent"), "libabsent.so: .*No such file"),
        (ROOT / "README.md", "README.md: .*invalid ELF header"),
        (BUILD / "libredpoll.so", "it has no function redpoll_plugin"),
    ],
)
def test_redpoll_refuses_what_is_no_plugin(path, message):
    with pytest.raises(RedpollError, match=message):
        Interpreter(without_inputs("SecondAnswer"), [path])


def test_a_delegate_takes_no_options():
    create, messages = ctypes.CDLL(str(PROBE[0])).tflite_plugin_create_delegate, []
    create.restype = ctypes.c_void_p
    report = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(messages.append)
    keys = (ctypes.c_char_p * 1)(b"speed")
    assert create(keys, keys, ctypes.c_size_t(1), report) is None
    assert messages == [b'Redpoll plug-in: it takes no options, but was given "speed"']


@unsanitized
def test_one_compiler_call_makes_a_plugin_that_exports_only_its_entry_points(tmp_path):
    def output(*command):
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    built, source = tmp_path / "second.so", ROOT / "tests/plugins/second.c"
    archive, include = BUILD / "libredpoll_plugin.a", ROOT / "include"
    output("cc", "-shared", "-fPIC", source, "-I", include, archive, "-lm", "-o", built)
    assert lists(run(LiteRt, without_inputs("SecondAnswer"), [built])) == [[42]]
    for path in (built, OPERATOR_LIBRARY):
        assert output("nm", "-D", "--defined-only", path).split()[2::3] == [
            "redpoll_plugin", "tflite_plugin_create_delegate", "tflite_plugin_destroy_delegate",
        ]  # fmt: skip

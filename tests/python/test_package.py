"""The Python package: `load` and its models."""

import copy
import gc
import os
import pickle
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from harness.installed import EXAMPLE, PRELOAD, build_plugin, shell
from harness.model import Graph, Node, Quant, Tensor, Writer, constant, options, write_model
from harness.native import Interpreter
from harness.programs import DEMO_MODEL, run_program
from harness.subgraphs import Builder, loop
from numpy.testing import assert_array_equal

NUMERIC_TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def identity(type_name, **fields):
    tensors = [Tensor(type_name, (-1,), **fields)]
    return write_model(Graph([], tensors, tensors))


def arithmetic(*operators, shape=()):
    inputs = [Tensor("float32", shape), Tensor("float32", shape)]
    nodes = [Node(name, inputs, [Tensor()], options(name.title())) for name in operators]
    return Graph(nodes, inputs, [node.outputs[0] for node in nodes])


def with_signatures(**graphs):
    return write_model(next(iter(graphs.values())), graphs)


def resized_for(model, value):
    (name,) = model.inputs()
    shape = () if isinstance(value, bytearray) else np.asarray(value, object).shape
    model.resize({name: shape})
    return model(value)


def assert_same(got, want):
    assert_array_equal(got, want, strict=True)


def test_the_public_names(redpoll):
    names = {"DeviceArray", "Error", "Model", "TensorInfo", "UnsupportedError"}
    names |= {"include_dir", "library_dir", "load", "tflite_library"}
    names |= {"Interpreter", "load_delegate"}
    names |= {"task", "Task", "Answer", "Assumption", "Result"}
    names |= {"chat", "Chat", "LanguageModel", "Reply", "Step"}
    assert set(redpoll.__all__) == names
    modules = {"compat", "compiled_model", "interpreter"}
    assert {name for name in vars(redpoll) if name[0] != "_"} - modules == names
    members = {name for name in vars(redpoll.Model) if name[0] != "_"}
    calls = {"bind", "device_array", "map", "reset", "resize", "set_variables", "variables"}
    assert members == calls | {"inputs", "outputs", "signatures"}
    assert run_program("redpoll", "--version").stdout == f"redpoll {redpoll.__version__}\n"
    assert (redpoll.include_dir() / "redpoll/op.h").is_file()
    assert all(
        (redpoll.include_dir().parent / n).is_file() for n in ("py.typed", "LICENSE", "NOTICE")
    )
    assert type(pickle.loads(pickle.dumps(redpoll.Error("why")))) is redpoll.Error


@pytest.mark.parametrize("form", [str, lambda path: path, bytes, bytearray, memoryview])
def test_a_model_from_a_path_or_from_its_contents(redpoll, form):
    is_contents = form in (bytes, bytearray, memoryview)
    model = redpoll.load(form(DEMO_MODEL.read_bytes() if is_contents else DEMO_MODEL), threads=2)
    model = copy.copy(model)
    gc.collect()
    picture = np.random.default_rng(1).integers(-128, 128, (1, 8, 8, 1), np.int8)
    assert_same(model(picture), Interpreter(DEMO_MODEL.read_bytes())(picture)[0])


def test_the_description_stays_the_models(redpoll):
    model = redpoll.load(identity("int8", quant=Quant(0.5, -3)))
    model([1, 2])
    assert model.signatures == ()
    assert model.inputs() == model.outputs() == {"t0": redpoll.TensorInfo("int8", (1,), 0.5, -3)}


def test_inputs_by_position_by_name_and_in_a_dict(redpoll):
    model = redpoll.load(with_signatures(only=arithmetic("SUB")))
    assert list(model.inputs()) == ["x0", "x1"]
    for got in (model(5, 3), model(5, x1=3), model(x1=3, x0=5), model({"x1": 3, "x0": 5})):
        assert_same(got, np.array(2, "f4"))


@pytest.mark.parametrize(
    ("ordered", "named", "message"),
    [
        ((1, 2, 3), {}, "got 3 inputs, but the model takes 'x0', 'x1'"),
        ((1,), {}, "no value is given for 'x1'"),
        ((1, 2), {"x0": 1}, "'x0' is given twice"),
        ((1,), {"self": 1}, "there is no input 'self'"),
    ],
)
def test_wrong_arguments(redpoll, ordered, named, message):
    with pytest.raises(TypeError, match=message):
        redpoll.load(with_signatures(only=arithmetic("SUB")))(*ordered, **named)


def test_signatures(redpoll):
    both = arithmetic("ADD", "MUL")
    model = redpoll.load(with_signatures(both=both, serving_default=arithmetic("SUB")))
    assert model.signatures == ("both", "serving_default")
    assert model(5, 3) == 2
    assert model(5, 3, signature="both") == {"y0": 8, "y1": 15}
    assert list(model.outputs("both")) == ["y0", "y1"]
    with pytest.raises(ValueError, match=r"no signature 'other'.*'both', 'serving_default'"):
        model(5, 3, signature="other")
    with pytest.raises(ValueError, match="for signature= it has 'a', 'b'"):
        redpoll.load(with_signatures(a=both, b=both))(5, 3)


def test_tensors_of_one_name_stay_apart(redpoll):
    writer = Writer()
    writer.subgraph(arithmetic("ADD", "MUL"))
    for tensor in writer.model.subgraphs[0].tensors:
        tensor.name = "t"
    assert redpoll.load(writer.finish())({"t": 5, "t#1": 3}) == {"t": 8, "t#1": 15}


@pytest.mark.parametrize("code", NUMERIC_TYPES)
def test_arrays_of_any_shape_and_layout_come_back_as_copies(redpoll, code):
    model = redpoll.load(identity(np.dtype(code).name))
    table = np.arange(12).reshape(3, 4).astype(code)
    values = [table, table + table, table.T, table[::-1, ::2], table[:0], table[1, 1], table]
    results = [resized_for(model, value) for value in values]
    results.append(model(table.astype(table.dtype.newbyteorder())))
    del model
    for got, want in zip(results, [*values, table], strict=True):
        assert_same(got, np.asarray(want))
        assert got.flags.writeable


@pytest.mark.parametrize(
    ("type_name", "value"),
    [
        ("int8", [[-128, 127], [True, np.int64(3)]]),
        ("int32", range(3)),
        ("int32", [[], []]),
        ("int64", 2**63 - 1),
        ("uint64", (2**64 - 1, 1)),
        ("bool", [True, 0, 1]),
        ("float32", [0.1, 2**24, float("inf"), float("nan")]),
        ("float32", np.float64(0.1)),
        ("float32", [np.ones(2, "f4"), np.zeros(2, "f4")]),
        ("complex64", [1, 0.5, 2j]),
    ],
)
def test_python_values_are_converted(redpoll, type_name, value):
    assert_same(resized_for(redpoll.load(identity(type_name)), value), np.array(value, type_name))


@pytest.mark.parametrize(
    ("type_name", "value", "error", "message"),
    [
        ("int8", [128], ValueError, "input 't0' takes int8, which cannot hold 128"),
        ("uint8", -1, ValueError, "cannot hold -1"),
        ("bool", 2, ValueError, "cannot hold 2"),
        ("float32", [0.5, 2**24 + 1], ValueError, "cannot hold 16777217"),
        pytest.param("float64", 10**400, ValueError, "cannot hold 1000", id="huge"),
        ("float16", 1e5, ValueError, "cannot hold 100000.0"),
        ("int32", [1.5], TypeError, "takes int32, but got the float 1.5"),
        ("float32", 1j, TypeError, "got the complex"),
        ("float32", "1", TypeError, "got the str '1'"),
        ("float32", None, TypeError, "got the NoneType"),
        ("float32", np.ones(2), TypeError, "got an array of float64"),
        ("int64", np.ones(2, "i4"), TypeError, r'use .astype\("int64"\)'),
        ("int32", [[1], [2, 3]], ValueError, "rows of different lengths"),
        ("int32", [np.ones((2, 1)), np.ones((2, 3))], ValueError, "rows of different lengths"),
        ("int8", np.ones((0, 1), "i1"), ValueError, r"but got \(0, 1\)"),
        ("string", ["a", 1], TypeError, "takes strings, but got the int 1"),
        ("string", "\ud800", UnicodeEncodeError, "surrogates"),
    ],
)
def test_values_that_do_not_fit(redpoll, type_name, value, error, message):
    with pytest.raises(error, match=message):
        redpoll.load(identity(type_name))(value)


@pytest.mark.parametrize(
    ("value", "want"),
    [
        ("é", "é".encode()),
        (bytearray(b"ab"), b"ab"),
        ([["a\0", b"\xff\0"], ["", b"d"]], [[b"a\0", b"\xff\0"], [b"", b"d"]]),
        (np.array([["a", "é"], ["c", ""]]).T, [[b"a", b"c"], ["é".encode(), b""]]),
        (np.array([b"a", b"bc"]), [b"a", b"bc"]),
        ([[], []], [[], []]),
    ],
)
def test_strings(redpoll, value, want):
    assert_same(resized_for(redpoll.load(identity("string")), value), np.array(want, object))


def pictures():
    """The batch is free in the file's own way, and the rest is fixed."""
    writer = Writer()
    for name in ("serving_default", "other"):
        writer.signature(name, Graph([Node("NEG", [Tensor(shape=(1, 4, 3))], [Tensor()])]))
        writer.model.subgraphs[-1].tensors[0].shapeSignature = [-1, 4, 3]
    return writer.finish()


@pytest.mark.parametrize("shape", [(1, 5, 3), (1, 3, 4), (4, 3), (1, 4, 3, 1), ()])
def test_only_free_dimensions_follow_a_value(redpoll, shape):
    model, wrong = redpoll.load(pictures()), np.ones(shape, "f4")
    assert model.inputs()["x0"].shape_signature == (-1, 4, 3)
    for attempt in (lambda: model(wrong), lambda: model.bind({"x0": wrong})):
        with pytest.raises(ValueError, match="input 'x0' takes shape") as caught:
            attempt()
        assert f"(-1, 4, 3), where -1 is free, but got {shape}" in str(caught.value)
    assert model(np.ones((7, 4, 3), "f4")).shape == (7, 4, 3)
    eval(str(caught.value).partition("call ")[2].removesuffix(" first"))
    assert_same(model(wrong), np.asarray(-wrong))


def test_a_resize_lasts_and_concerns_one_signature(redpoll):
    model, wide = redpoll.load(pictures()), np.ones((2, 9, 3), "f4")
    model.resize({"x0": (2, None, 3)})
    model.reset()
    for each in (model, pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        info = each.inputs()["x0"]
        assert (info.shape, info.shape_signature) == ((2, 1, 3), (2, -1, 3))
        assert_same(each(wide), -wide)
        assert_same(each(wide[:, :5]), -wide[:, :5])
        with pytest.raises(ValueError, match=r"takes shape \(2, -1, 3\)"):
            each(wide[:1, :4])
        with pytest.raises(ValueError, match=r"takes shape \(-1, 4, 3\)"):
            each(wide, signature="other")
    model.resize({"x0": wide.shape}, "other")
    model.bind({"x0": wide})
    assert_same(model(), -wide)


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ({"x1": (1,)}, "there is no input 'x1'"),
        ({"x0": (1,) * 13}, "rank 13"),
        ({"x0": (0, 2**32 + 1)}, "4294967297, which is out of range"),
        ({"x0": (-2,)}, "-2, which is out of range"),
        ({"x0": (1, 5, 3)}, "is bound to an array of another shape"),
    ],
)
def test_shapes_that_cannot_be_asked_for(redpoll, shapes, message):
    model = redpoll.load(pictures())
    model.bind({"x0": np.ones((1, 4, 3), "f4")})
    with pytest.raises(ValueError, match=message):
        model.resize(shapes)


def test_types_that_numpy_lacks(redpoll):
    halves = np.array([1.5, -3], ml_dtypes.bfloat16)
    model = redpoll.load(identity("bfloat16"))
    for given in (halves, [1.5, -3]):
        assert (model(given).dtype, model(given).tolist()) == (halves.dtype, [1.5, -3])
    with pytest.raises(ValueError, match="cannot hold 1000"):
        redpoll.load(identity("float8_e4m3fn"))([1000.0])
    model = redpoll.load(identity("int4"))
    assert model.inputs()["t0"].type == "int4"
    with pytest.raises(redpoll.UnsupportedError, match="input 't0' is int4"):
        model([1.0])


def test_a_failed_call_has_the_librarys_message_and_leaves_the_model_usable(redpoll):
    inputs = [constant([10, 20]), Tensor("int32", (2,))]
    model = redpoll.load(write_model(Node("GATHER", inputs, [Tensor("int32")], options("Gather"))))
    with pytest.raises(redpoll.Error, match=r"node 0 \(GATHER\): index 7 "):
        model([0, 7])
    assert model([1, 0]).tolist() == [20, 10]


def test_another_copy_of_the_library_in_the_process_is_left_alone(redpoll, tmp_path):
    inputs = [constant([10, 20]), Tensor("int32", (2,))]
    gather = Node("GATHER", inputs, [Tensor("int32")], options("Gather"))
    (tmp_path / "gather.tflite").write_bytes(write_model(gather))
    shutil.copy(redpoll.library_dir() / "libredpoll.so", tmp_path)
    program = """if True:
        import ctypes
        ctypes.CDLL("./libredpoll.so")
        import redpoll
        try:
            redpoll.load("gather.tflite")([0, 7])
        except redpoll.Error as error:
            print(error)
    """
    env = {"PYTHONPATH": str(redpoll.library_dir().parents[1])} | PRELOAD
    assert "index 7 " in shell([sys.executable, "-c", program], tmp_path, env)


def test_what_cannot_be_loaded(redpoll, tmp_path):
    unknown = write_model(Node("Unheard", [Tensor()], [Tensor()]))
    for source, chosen, error, message in [
        (tmp_path / "absent", {}, FileNotFoundError, "absent"),
        (f"{DEMO_MODEL}\0", {}, ValueError, "null"),
        (0, {}, TypeError, "not int"),
        (b"", {}, redpoll.Error, "."),
        (DEMO_MODEL.read_bytes()[:500], {}, redpoll.Error, "."),
        (unknown, {}, redpoll.UnsupportedError, "Unheard"),
        (DEMO_MODEL, {"threads": -1}, redpoll.Error, "threads is -1"),
        (DEMO_MODEL, {"threads": 2**32 + 1}, ValueError, "threads is 4294967297"),
        (DEMO_MODEL, {"ops": "one.so"}, TypeError, "a list of paths"),
        (DEMO_MODEL, {"ops": [tmp_path / "absent.so"]}, FileNotFoundError, "absent.so"),
        (DEMO_MODEL, {"ops": [redpoll.library_dir() / "libredpoll.so"]}, redpoll.Error, "PLUGIN"),
    ]:
        with pytest.raises(error, match=message):
            redpoll.load(source, **chosen)


def test_reset_restores_variables(redpoll):
    one, total = constant([[1.0]]), Tensor("float32", (1, 1), is_variable=True)
    inputs = [Tensor("float32", (1, 1)), one, one, constant([0.0]), total]
    model = redpoll.load(write_model(Node("RNN", inputs, [Tensor()], options("RNN"))))
    assert [model([[2]]).item() for _ in range(2)] == [2, 4]
    model.reset()
    assert model([[2]]).item() == 2


def test_threads_share_a_model(redpoll):
    model = redpoll.load(write_model(arithmetic("ADD", shape=(-1,))), threads=2)
    values = [np.full(1 + 997 * (i % 7), i, "f4") for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        for got, value in zip(pool.map(model, values, values), values, strict=True):
            assert_same(got, value + value)


def test_a_plugin_built_against_the_package(redpoll, tmp_path):
    plugin = build_plugin(EXAMPLE / "split_words.c", tmp_path, redpoll.library_dir())
    outputs = [Tensor("string"), Tensor("int32")]
    node = Node("SplitWords", [Tensor("string", (1,))], outputs, {"separators": ", "})
    ops = [redpoll.library_dir() / "libredpoll_ops.so", plugin]
    model = redpoll.load(write_model(node), ops=ops)
    for texts, words, counts in [
        ([["a, b", ""], [",c", "d e"]], [b"a", b"b", b"c", b"d", b"e"], [[2, 0], [1, 2]]),
        (" ", [], 0),
        ([], [], []),
    ]:
        assert [result.tolist() for result in resized_for(model, texts).values()] == [words, counts]


def test_a_pickle_holds_the_model_and_not_its_path(redpoll, tmp_path):
    path = tmp_path / "model.tflite"
    path.write_bytes(write_model(arithmetic("SUB", shape=(1,))))
    model = redpoll.load(path, threads=2)
    path.unlink()
    assert_same(pickle.loads(pickle.dumps(model))([5.0], [3.0]), np.float32([2]))


def test_limits_hold_in_a_copy_too(redpoll):
    model = redpoll.load(identity("int8"), limits={"memory_bytes": 1 << 20})
    for each in (model, pickle.loads(pickle.dumps(model))):
        with pytest.raises(MemoryError, match="limit of 1048576"):
            each(np.zeros(2 << 20, "i1"))
        assert_same(each([7]), np.int8([7]))
    for limits, message in [({"time": 1}, "no limit 'time'"), ({"rank": -1}, "out of range")]:
        with pytest.raises(ValueError, match=message):
            redpoll.load(identity("int8"), limits=limits)


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_model_survives_a_fork_in_the_middle_of_a_call(redpoll):
    count = Tensor("int32", ())
    condition, body, main = Builder(count), Builder(count), Builder(count)
    condition.less(condition.inputs[0], constant(20000))
    body.add(body.inputs[0], constant(1))
    graphs = (Graph(each.nodes, each.inputs) for each in (condition, body))
    model = redpoll.load(write_model(loop(*graphs, main.inputs)), threads=3)
    is_done = threading.Event()

    def keep_busy():
        while not is_done.wait(1e-4):
            model(0)

    with ThreadPoolExecutor() as pool:
        busy = pool.submit(keep_busy)
        try:
            for _ in range(5):
                if (child := os.fork()) == 0:
                    signal.alarm(60)
                    os._exit(not (model(7) == 20000 and len(os.listdir("/proc/self/task")) == 3))
                assert os.waitpid(child, 0)[1] == 0
        finally:
            is_done.set()
        busy.result()


def test_the_package_brings_the_command_and_the_c_api(redpoll, tmp_path):
    env = {"PYTHONPATH": str(redpoll.library_dir().parents[1])} | PRELOAD
    printed = shell([sys.executable, "-m", "redpoll", "--version"], tmp_path, env)
    assert printed == f"redpoll {redpoll.__version__}\n"
    assert redpoll.tflite_library().is_file()
    assert (redpoll.include_dir() / "redpoll/compat/tensorflow/lite/c/c_api.h").is_file()

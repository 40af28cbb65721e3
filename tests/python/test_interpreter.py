"""redpoll.Interpreter against LiteRT's class, call by call: the same values or exception types."""

import gc
import sys
import textwrap

import numpy as np
import pytest
from ai_edge_litert import interpreter as litert
from harness.installed import PRELOAD, shell
from harness.model import Graph, Node, Quant, Tensor, constant, options, write_model
from harness.native import BUILD
from harness.programs import DEMO_MODEL


def plain(value):
    """A form in which equality also covers types, order and shapes."""
    if isinstance(value, np.ndarray | np.generic):
        return type(value), value.dtype, value.shape, value.tolist()
    if isinstance(value, dict):
        return dict, [(key, plain(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return type(value), [plain(item) for item in value]
    return type(value), value


def outcome(call, names):
    """A call is Python's text, so that a failure shows it."""
    try:
        return plain(eval(call, names))
    except Exception as error:
        return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")


def assert_alike(redpoll, model, calls, **arguments):
    """There is a call on each line, and "!" before one that must fail."""
    sides = [
        {"np": np, "it": module.Interpreter(model_content=model, **arguments)}
        for module in (redpoll, litert)
    ]
    for call in filter(None, map(str.strip, calls.splitlines())):
        ours, theirs = (outcome(call.lstrip("!"), names) for names in sides)
        assert (theirs in (RuntimeError, TypeError, ValueError)) == call.startswith("!"), call
        assert theirs not in (NameError, SyntaxError, AttributeError), call
        assert ours == theirs, call


def signs(type_name="float32", shape=(2, 3)):
    """Tensors 0 to 3 in a row. LiteRT delegates none of these nodes."""
    tensors = [Tensor(type_name, shape) for _ in range(4)]
    nodes = [Node("SIGN", tensors[:1], tensors[1:2])]
    nodes += [Node("CAST", tensors[i : i + 1], tensors[i + 1 : i + 2]) for i in (1, 2)]
    return Graph(nodes)


def test_a_converted_model_describes_itself(redpoll):
    assert_alike(
        redpoll,
        DEMO_MODEL.read_bytes(),
        """
        it.get_input_details(), it.get_output_details(), it.get_tensor_details()
        it._get_ops_details(), it.num_subgraphs(), it.get_signature_list()
        [it.get_tensor(n) for op in it._get_ops_details() for n in op["inputs"][1:] if n >= 0]
        !it.get_tensor_details(1)
        it.get_signature_runner().get_input_details()
        it.get_signature_runner().get_output_details()
        !it.resize_tensor_input(0, [3, 9, 8, 1], strict=True)
        !it.resize_tensor_input(0, [3, 8, 8], strict=True)
        it.get_input_details()
        it.resize_tensor_input(0, (3, 8, 8, 1))
        it.get_input_details()
        !it.allocate_tensors()
        it.resize_tensor_input(0, (1, 8, 8, 1)), it.allocate_tensors(), it.get_output_details()
        """,
    )


def test_the_order_of_calls_and_wrong_arguments(redpoll):
    assert_alike(
        redpoll,
        write_model(signs()),
        """
        !it.invoke()
        !it.set_tensor(0, np.ones((2, 3), "f4"))
        !it.get_tensor(0)
        !it.get_tensor(3)
        !it.tensor(0)()
        it.allocate_tensors()
        !it.set_tensor(0, np.ones((2, 3)))
        !it.set_tensor(0, [[1, 2, 3], [4, 5, 6]])
        !it.set_tensor(0, np.ones((3, 2), "f4"))
        !it.set_tensor(0, np.ones(6, "f4"))
        !it.set_tensor(0, np.array([["a"] * 3] * 2))
        !it.set_tensor(4, np.ones((2, 3), "f4"))
        !it.set_tensor(-1, np.ones((2, 3), "f4"))
        !it.set_tensor("0", np.ones((2, 3), "f4"))
        !it.get_tensor(4)
        !it.get_tensor(0, 1)
        it.set_tensor(np.int32(0), np.arange(-3, 3, dtype="f4").reshape(3, 2).T)
        it.get_tensor(0), it.invoke(), it.get_tensor(3), it.get_tensor(2)
        it.resize_tensor_input(0, [2, 3]), it.invoke()
        !it.resize_tensor_input(0, [[4]])
        !it.resize_tensor_input(7, [4])
        !it.resize_tensor_input(0, [-2])
        it.resize_tensor_input(0, [4]), it.get_input_details()
        !it.invoke()
        it.allocate_tensors(), it.set_tensor(0, [np.float32(-2)] * 4), it.invoke()
        it.get_tensor(3), it.get_output_details()
        it.get_signature_list(), it.reset_all_variables()
        !it.get_signature_runner()
        !it.get_signature_runner("absent")
        """,
    )


def test_views(redpoll):
    assert_alike(
        redpoll,
        write_model(signs()),
        """
        it.allocate_tensors(), it.tensor(0)().fill(-4), it.invoke(), it.tensor(3)().copy()
        (held := it.tensor(0)()[1]).shape
        !it.invoke()
        !it.allocate_tensors()
        !it.resize_tensor_input(0, [1])
        held.fill(4), (held := None), it.invoke(), it.get_tensor(3)
        !it.tensor(9)()
        """,
    )


def test_a_view_outlives_its_interpreter(redpoll):
    it = redpoll.Interpreter(model_content=write_model(signs(shape=(1 << 20,))))
    it.allocate_tensors()
    view = it.tensor(0)()
    del it
    gc.collect()
    view[:] = 3
    assert view.sum() == 3 << 20


@pytest.mark.parametrize(
    "type_name", ["bool", "uint8", "int16", "uint32", "int64", "float16", "float64", "complex64"]
)
@pytest.mark.parametrize("shape", [(), (2, 1)])
def test_types_and_scalars(redpoll, type_name, shape):
    tensors = [Tensor(type_name, shape)]
    assert_alike(
        redpoll,
        write_model(Graph([], tensors, tensors)),
        f"""
        it.get_input_details(), it.allocate_tensors()
        it.set_tensor(0, np.ones({shape}, "{type_name}")[()]), it.invoke(), it.get_tensor(0)
        """,
    )


def test_packed_and_per_channel_constants(redpoll):
    weights = constant([[-8, 7, 1, 0], [2, -1, 3, 4]], "int4", Quant([0.5, 2.0], [0, 0]))
    node = Node("FULLY_CONNECTED", [Tensor(shape=(1, 4)), weights, None], [Tensor(shape=(1, 2))])
    node.options, node.version = options("FullyConnected"), 12
    assert_alike(redpoll, write_model(node), "it.get_tensor_details(), it.get_tensor(1)")


def test_strings(redpoll):
    node = Node("GATHER", [Tensor("string", (2,)), constant([1, 1, 0])], [Tensor("string", (3,))])
    node.options = options("Gather")
    assert_alike(
        redpoll,
        write_model(node),
        """
        it.get_input_details(), it.allocate_tensors()
        it.set_tensor(0, np.array(["é", "b c"])), it.invoke(), it.get_tensor(2)
        it.set_tensor(0, np.array([b"", b"xy"])), it.invoke(), it.get_tensor(2)
        it.set_tensor(0, np.array([b"a\\0b", "c"], object)), it.invoke(), it.get_tensor(2)
        it.get_tensor(0)
        !it.set_tensor(0, np.array([b"a", 2], object))
        !it.set_tensor(0, np.array(["a"]))
        !it.set_tensor(0, np.ones(2))
        """,
    )


def test_signatures(redpoll):
    pair = [Tensor("int32", (1,)), Tensor("int32", (1,))]
    nodes = [Node(op, pair, [Tensor("int32")], options(op.title())) for op in ("ADD", "SUB")]
    both = Graph(nodes, pair, [node.outputs[0] for node in nodes])
    first = signs()
    assert_alike(
        redpoll,
        write_model(first, {"signs": first, "both": both}),
        """
        it.get_signature_list(), it._get_full_signature_list(), it.get_tensor_details(1)
        !it.get_signature_runner()
        it.get_signature_runner("signs")(x0=np.float32([-2, 2]))
        (run := it.get_signature_runner("both")).get_input_details()
        run(x1=np.int32([1, 2]), x0=np.int32([[10], [20]])), run.get_output_details()
        !run(x0=np.int32([1]))
        !run(x0=np.int32([1]), y=np.int32([1]))
        !run(x0=np.int32([1]), x1=np.int64([1]))
        !run(x0=np.int32([1, 2]), x1=np.int32([1, 2, 3]))
        run(x0=np.int32([1]), x1=np.int32([5])), it.get_tensor(2, 1)
        """,
    )


def test_variables(redpoll):
    state = Tensor(shape=(1, 1), is_variable=True)
    one = constant([[1.0]])
    inputs = [Tensor(shape=(1, 1)), one, one, constant([0.0]), state]
    assert_alike(
        redpoll,
        write_model(Node("RNN", inputs, [Tensor()], options("RNN"))),
        """
        it.allocate_tensors(), it.set_tensor(0, np.float32([[2]]))
        (step := lambda: (it.invoke(), it.get_tensor(4))) and None
        step(), step(), it.allocate_tensors(), step(), it.reset_all_variables(), step()
        it.set_tensor(3, np.float32([[100]])), step()
        """,
    )


def test_inner_tensors(redpoll):
    calls = """
        it.allocate_tensors(), it.set_tensor(0, -np.ones((2, 3), "f4")), it.invoke()
        it.get_tensor(1)
        """
    with pytest.warns(UserWarning, match="debugging"):
        assert_alike(redpoll, write_model(signs()), calls, experimental_preserve_all_tensors=True)
    it = redpoll.Interpreter(model_content=write_model(signs()))
    it.allocate_tensors()
    with pytest.raises(ValueError, match="experimental_preserve_all_tensors"):
        it.get_tensor(1)


def test_a_missing_operator(redpoll):
    model = write_model(Node("Mystery", [Tensor(shape=(1,))], [Tensor(shape=(1,))], b""))
    assert_alike(redpoll, model, "it.get_input_details()\n!it.allocate_tensors()\n!it.invoke()")


@pytest.mark.parametrize(
    "call",
    [
        "Interpreter()",
        "Interpreter('absent.tflite')",
        "Interpreter(model_content=b'not a model at all')",
        "Interpreter(path, b'TFL3')",
        "Interpreter(path, num_threads=0)",
        "Interpreter(path, num_threads=1.0)",
        "Interpreter(path, experimental_op_resolver_type=7)",
        "Interpreter(path, None, [], 2, OpResolverType.BUILTIN_REF).num_subgraphs()",
        "InterpreterWithCustomOps(model_path=str(path)).num_subgraphs()",
        "[(each.name, each.value) for each in OpResolverType]",
    ],
)
def test_construction(redpoll, call):
    ours, theirs = (
        outcome(call, {**vars(module), "path": DEMO_MODEL})
        for module in (redpoll.interpreter, litert)
    )
    assert theirs is not NameError
    assert ours == theirs


def test_delegates(redpoll):
    with pytest.raises(OSError, match="libedgetpu"):
        redpoll.load_delegate("libedgetpu.so.1")
    with pytest.raises(ValueError, match="hosts no delegate"):
        redpoll.load_delegate(BUILD / "libredpoll.so")
    delegates = [redpoll.load_delegate(BUILD / "libredpoll_ops.so", {"unused": 1})]
    assert redpoll.Interpreter(DEMO_MODEL, experimental_delegates=delegates).num_subgraphs() == 1


SCRIPT = """
import sys
import tflite_runtime.interpreter as old
from ai_edge_litert import interpreter as new, schema_py_generated
import neighbour
print(__name__, sys.argv[1:], old.Interpreter.__module__, new.Interpreter.__module__)
"""


@pytest.mark.parametrize("program", [["folder/script.py"], ["-m", "script"]])
def test_compat_serves_both_imports_and_nothing_else(redpoll, tmp_path, program):
    folder = tmp_path / "folder"
    folder.mkdir()
    (folder / "script.py").write_text(SCRIPT)
    (folder / "neighbour.py").touch()
    env = {"PYTHONPATH": str(redpoll.library_dir().parents[1])} | PRELOAD
    command = [sys.executable, "-m", "redpoll.compat", *program, "-m", "--help"]
    printed = shell(command, folder if "-m" in program else tmp_path, env)
    assert printed == "__main__ ['-m', '--help'] redpoll.interpreter redpoll.interpreter\n"


def test_nothing_is_shadowed_until_asked(redpoll, tmp_path):
    script = """if True:
        import redpoll.compat
        for _ in range(2):
            from ai_edge_litert import interpreter
            print(interpreter.Interpreter.__module__)
            redpoll.compat.install()
    """
    env = {"PYTHONPATH": str(redpoll.library_dir().parents[1])} | PRELOAD
    printed = shell([sys.executable, "-c", script], tmp_path, env)
    assert printed.split() == ["ai_edge_litert.interpreter", "redpoll.interpreter"]


def through_compat(redpoll, folder, files):
    for name, text in files.items():
        (folder / name).write_text(textwrap.dedent(text))
    env = {"PYTHONPATH": str(redpoll.library_dir().parents[1])} | PRELOAD
    return shell([sys.executable, "-m", "redpoll.compat", "main.py"], folder, env).split()


def test_compat_serves_compiled_models(redpoll, tmp_path):
    main = """
        from ai_edge_litert.compiled_model import CompiledModel
        from ai_edge_litert import tensor_buffer, hardware_accelerator as hardware
        for each in CompiledModel, tensor_buffer.TensorBuffer, hardware.HardwareAccelerator:
            print(each.__module__.partition(".")[0])
    """
    assert through_compat(redpoll, tmp_path, {"main.py": main}) == ["redpoll"] * 3


def test_tf_lite_is_there_without_tensorflow_for_those_who_use_it(redpoll, tmp_path):
    probe = """
        try:
            import tensorflow
        except ImportError:
            print("absent")
    """
    main = """
        import probe
        import tensorflow as tf
        import tensorflow.lite as lite
        from tensorflow.lite.python.interpreter import Interpreter
        from tensorflow.lite.experimental import load_delegate
        print(tf.lite.Interpreter is lite.Interpreter is Interpreter, Interpreter.__module__)
        print(hasattr(tf, "keras"))
    """
    printed = through_compat(redpoll, tmp_path, {"main.py": main, "probe.py": probe})
    assert printed == ["absent", "True", "redpoll.interpreter", "False"]

"""CompiledModel: the same calls go to LiteRT's class and to ours."""

import importlib

import ml_dtypes
import numpy as np
import pytest
from ai_edge_litert import compiled_model as stock
from harness.model import Graph, Node, Tensor, Writer, constant, feed, options, write_model
from harness.programs import DEMO_MODEL

A, B = feed(np.zeros((1, 3), "f4")), feed(np.zeros((1, 3), "f4"))
SUBTRACT = Node("SUB", [A, B], [Tensor(shape=(1, 3))], options("Sub"))
BOTH = Graph([SUBTRACT, Node("NEG", [A], [Tensor(shape=(1, 3))])])
BOTH.outputs.insert(0, SUBTRACT.outputs[0])


def with_signatures():
    """The order of the first one's names is neither the subgraph's nor the alphabet's."""
    writer = Writer()
    writer.signature("main", BOTH)
    writer.model.subgraphs[0].tensors[0].shapeSignature = [-1, 3]
    signature = writer.model.signatureDefs[0]
    for entry, name in zip(signature.inputs + signature.outputs, "badc", strict=True):
        entry.name = name
    signature.inputs.reverse()
    cast = Node("CAST", [feed(np.zeros(2), "bfloat16")], [Tensor("int32", (2,))])
    writer.signature("cast", Graph([cast]))
    return writer.finish()


@pytest.fixture
def ours(redpoll):
    return importlib.import_module("redpoll.compiled_model")


def outcome(api, line):
    """The value of an expression, or the class of its exception."""
    model = api.CompiledModel.from_buffer(with_signatures())

    def filled(buffers):
        for number, buffer in enumerate(buffers, 1):
            buffer.write(
                np.arange(np.prod(buffer.get_tensor_details()["shape"]), dtype="f4") + number**2
            )
        return buffers

    def read(buffers):
        return [b.read(np.prod(b.get_tensor_details()["shape"]), "f4").tolist() for b in buffers]

    def run(inputs=None, outputs=None):
        inputs = filled(model.create_input_buffers(0)) if inputs is None else inputs
        outputs = model.create_output_buffers(0) if outputs is None else outputs
        model.run_by_index(0, inputs, outputs)
        return read(outputs)

    names = vars(api) | globals() | {"m": model, "run": run, "read": read, "filled": filled}
    names |= {"i": filled(model.create_input_buffers(0)), "o": model.create_output_buffers(0)}
    names |= {"path": str(DEMO_MODEL)}
    names |= {"host": api.TensorBuffer.create_from_host_memory, "bf16": ml_dtypes.bfloat16}
    try:
        return repr(eval(line, names))
    except (RuntimeError, ValueError, TypeError) as error:
        return next(
            kind for kind in (RuntimeError, ValueError, TypeError) if isinstance(error, kind)
        )


CALLS = """
m.get_signature_list(), m.get_num_signatures(), m.get_signature_by_index(1)
[m.get_signature_index(key) for key in ("cast", "other", "")]
m.get_input_tensor_details("main"), m.get_output_tensor_details("main")
m.get_input_tensor_details("cast"), m.get_output_tensor_details("")
m.get_input_tensor_details("other")
m.get_output_tensor_details("other")
m.get_input_buffer_requirements(1), m.get_output_buffer_requirements(0, 1)
m.get_input_buffer_requirements(2)
m.get_output_buffer_requirements(0, 2)
[b.get_tensor_details() for b in i + m.create_input_buffers(1) + m.create_output_buffers(1)]
m.create_input_buffers(2)
m.create_output_buffers(2)
m.create_input_buffer_by_name("cast", "x0").get_tensor_details()
m.create_output_buffer_by_name("main", "c").get_tensor_details()
m.create_input_buffer_by_name("main", "c")
m.create_output_buffer_by_name("other", "c")
run(), run(i[::-1]), run(i, o), run(i, o[::-1]), read(i)
run(i[:1])
run(i, [])
m.run_by_index(2, i, o)
m.run_by_name("main", dict(zip("abe", i * 2)), dict(zip("cd", o))), read(o)
m.run_by_name("main", dict(zip("ab", i)), {"c": o[0]})
m.run_by_name("other", {}, {})
m.run_by_index(1, [host(np.array([2, -3], bf16))], r := [host(np.int32([0, 0]))]), read(r)
run([host(np.ones(2, "f4"))] * 2)
run([host(np.ones(3, "i4"))] * 2)
run(i, [host(np.ones(2, "f4")), o[1]])
m.resize_input_tensor(0, [2, 3]), m.get_output_tensor_details("main")
m.resize_input_tensor(0, [2, 3]), m.get_input_buffer_requirements(0)
m.resize_input_tensor(1, [2, 3])
run(), m.resize_input_tensor_by_name("main", "b", [4, 3]), run()
m.resize_input_tensor_by_name("main", "b", [4, 3]), run(i, o)
m.resize_input_tensor_by_name("main", "a", [2, 3])
m.resize_input_tensor_by_name("main", "a", [3], strict=False), run()
m.resize_input_tensor_by_name("main", "a", [5], strict=False), m.create_output_buffers(0)
m.resize_input_tensor_by_name("main", "b", [0, 3])
m.resize_input_tensor_by_name("main", "b", [-1, 3])
m.resize_input_tensor_by_name("main", "b", [], strict=False)
m.resize_input_tensor_by_name("main", "c", [1, 3])
m.resize_input_tensor_by_name("other", "a", [1, 3])
m.resize_input_tensor(2, [1, 3])
i[0].write(np.int8([1, 2])), i[0].read(5, np.uint8), i[0].read(0, bool)
i[0].write(np.ones((3, 2), "f4")[:, 1]), i[0].read(3, np.float32)
i[0].write(np.ones(4, "f4"))
i[0].write([1.0])
i[0].write(np.ones(1, ">f4"))
i[0].read(4, "f4")
i[0].read(1, "nothing")
i[0].read(1, object)
i[0].destroy(), run(i)
host(np.ones((2, 3), "f2")).get_tensor_details()
host(np.ones((2, 3), "f4").T)
type(m.environment).__name__, Environment.create(compiler_cache_dir="").options.compiler_cache_dir
Environment.create(EnvironmentOptions(), runtime_path="a")
CompiledModel.from_buffer(write_model(BOTH)).get_input_tensor_details("<placeholder signature>")
CompiledModel.from_buffer(write_model(SUBTRACT)).is_fully_accelerated()
CompiledModel.from_buffer(write_model(Node("Absent", [A], [Tensor()]))).is_fully_accelerated()
CompiledModel.from_buffer(b"no model")
CompiledModel.from_buffer("text")
CompiledModel.from_file("absent.tflite")
CompiledModel.from_file(path, environment=Environment.create()).get_signature_list()
CompiledModel.from_file(path, HardwareAccelerator.NPU)
CompiledModel.from_file(path, HardwareAccelerator.CPU, options=Options.create())
CompiledModel.from_file(path, options=Options(cpu_options=CpuOptions(2))).get_num_signatures()
CpuOptions(), GpuOptions(enforce_f32=True), list(CpuKernelMode), list(HardwareAccelerator)
"""


@pytest.mark.parametrize("line", CALLS.strip().split("\n"))
def test_as_in_litert(ours, line):
    assert outcome(ours, line) == outcome(stock, line)


def test_every_public_name_is_there(ours):
    for name in ("CompiledModel", "TensorBuffer", "Environment", "Options"):
        public = {each for each in dir(getattr(stock, name)) if each[0] != "_"}
        instance = {"CompiledModel": {"environment"}, "Environment": {"options"}}.get(name, set())
        fields = getattr(getattr(ours, name), "__dataclass_fields__", ())
        assert public - instance - {*dir(getattr(ours, name)), *fields} <= {"capsule"}


def test_buffers_are_used_in_place(ours):
    host = ours.TensorBuffer.create_from_host_memory
    x, y, result = np.float32([[5, 6, 7]]), np.ones(3, "f4"), np.zeros((1, 3), "f4")
    with ours.CompiledModel.from_buffer(write_model(SUBTRACT)) as model:
        inputs = [host(x), host(y)]
        model.run_by_index(0, inputs, [host(result)])
        y *= 2
        model.run_by_index(0, inputs, inputs[:1])
        assert (result.tolist(), x.tolist()) == ([[4, 5, 6]], [[3, 4, 5]])
        with pytest.raises(RuntimeError, match="read-only"):
            model.run_by_index(0, inputs, [host(np.frombuffer(bytes(12), "f4"))])
        with pytest.raises(RuntimeError, match=r"no buffer is given for \['t1'\]"):
            model.run_by_name("", {"t0": inputs[0]}, {"t2": host(result)})
    with pytest.raises(RuntimeError, match="closed"):
        model.get_signature_list()


def test_outputs_that_cannot_be_bound_are_copied(ours):
    where = Node("WHERE", [A], [Tensor("int64", (1, 2))])
    outputs = [A, constant([7.0]), *SUBTRACT.outputs * 2, *where.outputs]
    model = ours.CompiledModel.from_buffer(write_model(Graph([SUBTRACT, where], outputs=outputs)))
    inputs, results = model.create_input_buffers(0), model.create_output_buffers(0)[:-1]
    found = np.zeros(4, "i8")
    results.append(ours.TensorBuffer.create_from_host_memory(found))
    inputs[0].write(np.float32([1, 0, 2]))
    model.run_by_index(0, inputs, results)
    assert ([each.read(1, "f4")[0] for each in results[:-1]], list(found)) == (
        [1, 7, 1, 1],
        [0, 0, 0, 2],
    )
    inputs[0].write(np.float32([1, 1, 2]))
    with pytest.raises(RuntimeError, match=r"int64 \[3, 2\], but its buffer int64 \[4\]"):
        model.run_by_index(0, inputs, results)


def test_two_signatures_of_one_subgraph(ours):
    graph = Graph([SUBTRACT])
    model = ours.CompiledModel.from_buffer(write_model(graph, {"one": graph, "two": graph}))
    buffers = [(model.create_input_buffers(n), model.create_output_buffers(n)) for n in (0, 1)]
    for value, number in enumerate((0, 1, 0, 1)):
        inputs, outputs = buffers[number]
        inputs[0].write(np.float32([value]))
        model.run_by_index(number, inputs, outputs)
        assert outputs[0].read(1, "f4") == value

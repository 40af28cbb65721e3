"""The Python package on the test double of CUDA: DLPack, and language models."""

import ctypes as c
import gc
import pickle

import numpy as np
import pytest
from harness import bundles
from harness.model import Graph, constant, write_model
from on_device import given, noise


@pytest.fixture
def model(redpoll, cuda, b):
    """x0 is a state that y0 updates, and y1 is its negative."""
    state, row = given(4, 3), given(1, 3)
    updated = b("DYNAMIC_UPDATE_SLICE", state, row, constant([2, 0]))
    graph = Graph(b.nodes, [state, row], [updated, b("NEG", updated)])
    return lambda: redpoll.load(write_model(graph, {"step": graph}), backend="cuda-only")


class Foreign:
    """Another library's tensor on the device. It lets NumPy write the capsule, as DLPack has it."""

    def __init__(self, cuda, array, view=lambda whole: whole, device=0):
        self.cuda, self.device, self.streams = cuda, device, []
        self.address, self.array = cuda.memory.allocate(array.nbytes), view(array)
        self.offset = self.array.ctypes.data - array.ctypes.data
        cuda.memory.span(self.address, array.nbytes)[:] = array.ravel().view("u1")

    def __del__(self):
        self.cuda.memory.free(self.address)

    def __dlpack_device__(self):
        return 2, self.device

    def __dlpack__(self, stream=None):
        self.streams.append(stream)
        capsule = self.array.__dlpack__()
        fields = words_of(capsule)
        fields[0], fields[1], fields[5] = self.address, 2 | self.device << 32, self.offset
        return capsule


def words_of(capsule):
    """A DLTensor: data, device, rank and type, shape, strides, byte offset."""
    prototype = c.PYFUNCTYPE(c.POINTER(c.c_uint64), c.py_object, c.c_char_p)
    return prototype(("PyCapsule_GetPointer", c.pythonapi))(capsule, b"dltensor")


def test_bound_device_arrays_never_cross_the_bus(model, cuda):
    model, start, rows = model(), noise(4, 3), noise(2, 3)
    state, row = model.device_array(start), model.device_array(np.zeros((1, 3), "f4"))
    negative = model.device_array(np.zeros_like(start))
    model.bind({"x0": state, "y0": state, "x1": row, "y1": negative})
    model()
    cuda.counts.clear()
    row.write(foreign := Foreign(cuda, rows, lambda whole: whole[1:]))
    assert model() == {}
    assert (cuda.counts["uploaded"], cuda.counts["downloaded"], foreign.streams) == (0, 0, [1])
    start[2] = rows[1]
    np.testing.assert_array_equal(state.numpy(), start)
    np.testing.assert_array_equal(negative.numpy(), -start)
    model.bind({"x1": None, "y1": (on_host := np.zeros_like(start))})
    model(rows[:1])
    np.testing.assert_array_equal(on_host[2], -rows[0])


def test_a_capsule_shares_the_memory_and_keeps_it_alive(model, cuda):
    array = model().device_array(Foreign(cuda, values := noise(4, 3)))
    assert array.__dlpack_device__() == (2, 0)
    capsule = array.__dlpack__(stream=1, max_version=(1, 0))
    del array
    gc.collect()
    address, device, _, shape, _, offset = words_of(capsule)[:6]
    assert (device, list((c.c_int64 * 2).from_address(shape)), offset) == (2, [4, 3], 0)
    np.testing.assert_array_equal(cuda.memory.span(address, 48).view("f4"), values.ravel())


def test_misuse_is_named(model, cuda, redpoll, b):
    first, second = model(), model()
    array = first.device_array(noise(4, 3))
    for error, message, act in [
        (ValueError, "another model's device", lambda: second.bind({"x0": array})),
        (ValueError, "overlap", lambda: first.bind({"y0": array, "y1": array})),
        (ValueError, r"got shape \(3, 4\)", lambda: array.write(noise(3, 4))),
        (TypeError, "got float64", lambda: array.write(np.zeros((4, 3)))),
        (TypeError, "cannot be on a device", lambda: first.device_array(["text"])),
        (TypeError, "cannot be pickled", lambda: pickle.dumps(array)),
        (ValueError, "contiguous", lambda: array.write(Foreign(cuda, noise(3, 4), np.transpose))),
        (ValueError, "on device 1", lambda: array.write(Foreign(cuda, noise(4, 3), device=1))),
        (BufferError, "only shared", lambda: array.__dlpack__(dl_device=(1, 0))),
    ]:
        with pytest.raises(error, match=message):
            act()
    with pytest.raises(redpoll.UnsupportedError, match="runs on no device"):
        redpoll.load(write_model(b.graph())).device_array(noise(2))


@pytest.mark.parametrize("name", ["llama", "gemma3", "gemma3_ring", "lfm2", "qwen3_composites"])
def test_exported_language_models_answer_as_on_the_cpu(redpoll, cuda, name):
    """The second prompt branches from the first, which takes the states back."""
    bundle, _ = bundles.exported(name)
    backend = "cuda" if name == "gemma3_ring" else "cuda-only"
    models = redpoll.LanguageModel(bundle, backend=backend), redpoll.LanguageModel(bundle)
    for prompt in [4, 41, 78, 115, 152], [4, 41, 9]:
        replies = [model.generate(prompt, max_tokens=2, logprobs=3) for model in models]
        got, want = ([s.alternatives for s in each.steps() if s.logprob] for each in replies)
        assert len(got) == 2
        assert got == [pytest.approx(each, abs=1e-4) for each in want]
    cuda.counts.clear()
    list(models[0].generate([4, 41], max_tokens=1).steps())
    assert cuda.counts["kernels"] > 0
    assert cuda.counts["downloaded"] < 2 * 256 * 24 * 4, "a KV cache has left the device"

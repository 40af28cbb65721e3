"""Redpoll's native API through ctypes. REDPOLL_BUILD names the build folder."""

import ctypes as c
import functools
import os
from pathlib import Path

import numpy as np

from . import seeds
from .model import TYPE_NAMES, Graph, from_bytes, to_bytes, type_code, type_of, write_model

ROOT = Path(__file__).parents[3]
BUILD = Path(os.environ.get("REDPOLL_BUILD", ROOT / "build")).resolve()
INVALID, UNSUPPORTED, OUT_OF_MEMORY, CANCELLED = 1, 2, 3, 6


class RedpollError(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


class Shape(c.Structure):
    _fields_ = (("rank", c.c_int32), ("dims", c.c_int32 * 12))


class View(c.Structure):
    _fields_ = (("type", c.c_int), ("shape", Shape), ("data", c.c_void_p), ("bytes", c.c_size_t))

    def read(self):
        data = c.string_at(self.data, self.bytes)
        return from_bytes(data, TYPE_NAMES[self.type], self.shape.dims[: self.shape.rank])


class Options(c.Structure):
    _fields_ = (
        ("size", c.c_size_t), ("threads", c.c_int), ("profile", c.c_bool),
        ("keep_tensors", c.c_bool), ("ops", c.c_void_p), ("op_count", c.c_size_t),
        ("plugins", c.POINTER(c.c_char_p)), ("plugin_count", c.c_size_t),
        ("backend", c.c_int), ("allow_float16", c.c_bool), ("plain", c.c_bool),
        ("weight_cache", c.c_char_p), ("skips_masked_keys", c.c_bool),
        ("checkpoint_folder", c.c_char_p),
    )  # fmt: skip


class NodeTime(c.Structure):
    _fields_ = (
        ("subgraph", c.c_int), ("node", c.c_int), ("op", c.c_char_p), ("calls", c.c_uint64),
        ("nanoseconds", c.c_uint64), ("kernel", c.c_char_p),
    )  # fmt: skip


class TensorList(c.Structure):
    _fields_ = (("count", c.c_int), ("numbers", c.c_void_p))


class NodeInfo(c.Structure):
    _fields_ = (
        ("node", c.c_int),
        ("op", c.c_char_p),
        ("is_on_device", c.c_bool),
        ("cpu_reason", c.c_char_p),
        ("output_count", c.c_int),
        ("outputs", c.c_void_p),
        ("runs", c.c_bool),
        ("reads", TensorList),
        ("writes", TensorList),
        ("chain", c.c_int),
    )


@functools.cache
def library():
    lib = c.CDLL(str(BUILD / "libredpoll.so"))
    lib.rp_error_message.restype = c.c_char_p
    lib.rp_runner_input.restype = lib.rp_runner_output.restype = c.POINTER(View)
    return lib


def call(function, *arguments):
    if status := getattr(library(), function)(*arguments):
        raise RedpollError(status, library().rp_error_message().decode(errors="replace"))


class Interpreter:
    """Takes bytes, a Graph or a Node, and rp_options by name."""

    def __init__(self, model, plugins=(), **options):
        self.handle, handle = c.c_void_p(), c.c_void_p()
        self.bytes = model if isinstance(model, bytes) else write_model(model)
        call("rp_model_from_buffer", self.bytes, c.c_size_t(len(self.bytes)), c.byref(handle))
        try:
            paths = (c.c_char_p * len(plugins))(*map(os.fsencode, plugins))
            chosen = Options(c.sizeof(Options), plugins=paths, plugin_count=len(paths), **options)
            call("rp_interpreter_create", handle, c.byref(chosen), c.byref(self.handle))
        finally:
            library().rp_model_release(handle)

    def __del__(self):
        library().rp_interpreter_destroy(self.handle)

    def runner(self, signature=None):
        runner = c.c_void_p()
        call(
            "rp_interpreter_runner", self.handle, signature and signature.encode(), c.byref(runner)
        )
        return runner

    def feed(self, *inputs, signature=None):
        """Resizes the inputs as needed, and writes them."""
        lib, runner = library(), self.runner(signature)
        for index, value in enumerate(map(np.asarray, inputs)):
            call("rp_runner_resize", runner, index, c.byref(Shape(value.ndim, value.shape)))
            declared = TYPE_NAMES[lib.rp_runner_input(runner, index).contents.type]
            is_packed = declared in ("int4", "uint4", "int2") and value.itemsize == 1
            name = declared if is_packed else type_of(value)
            data = to_bytes(value, name)
            call("rp_runner_set_input", runner, index, type_code(name), data, c.c_size_t(len(data)))

    def __call__(self, *inputs, signature=None):
        """Returns the list of outputs."""
        lib, runner = library(), self.runner(signature)
        self.feed(*inputs, signature=signature)
        call("rp_runner_invoke", runner)
        seeds.keep_call(self.bytes, () if signature else inputs)
        count = lib.rp_runner_output_count(runner)
        return [lib.rp_runner_output(runner, index).contents.read() for index in range(count)]

    def reset(self):
        library().rp_interpreter_reset(self.handle)

    def tensor(self, number):
        view = c.POINTER(View)()
        call("rp_runner_tensor", self.runner(), number, c.byref(view))
        return view.contents.read()

    def placement(self):
        """For each node: its operator, whether the device runs it, and why not."""
        nodes = []

        @c.CFUNCTYPE(None, c.POINTER(NodeInfo), c.c_void_p)
        def visit(pointer, _):
            node = pointer.contents
            reason = node.cpu_reason and node.cpu_reason.decode()
            nodes.append((node.op.decode(), node.is_on_device, reason))

        call("rp_runner_nodes", self.runner(), visit, None)
        return nodes

    def tiled_groups(self):
        """The node numbers of each tiled group."""
        members = {}

        @c.CFUNCTYPE(None, c.POINTER(NodeInfo), c.c_void_p)
        def visit(pointer, _):
            if pointer.contents.chain >= 0:
                members.setdefault(pointer.contents.chain, []).append(pointer.contents.node)

        call("rp_runner_nodes", self.runner(), visit, None)
        return list(members.values())

    def profile(self, field):
        """A name from rp_node_time for each node that has really run; needs profile=True."""
        names = []

        @c.CFUNCTYPE(None, c.POINTER(NodeTime), c.c_void_p)
        def visit(time, _):
            names.append(getattr(time.contents, field))

        call("rp_runner_profile", self.runner(), visit, None)
        return [name.decode() for name in names if name]

    def operators_run(self):
        return self.profile("op")

    def kernels(self):
        return self.profile("kernel")


def run(graph, **options):
    """The outputs of a Graph or a Node for the values that its inputs carry."""
    graph = graph if isinstance(graph, Graph) else Graph([graph])
    return Interpreter(graph, **options)(*(tensor.value for tensor in graph.inputs))

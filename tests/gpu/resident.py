"""Device buffers through the native API."""

import ctypes as c

import numpy as np
from harness.model import Writer, type_code
from harness.native import Interpreter, call, library

HOST = 1


class Address(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("kind", c.c_int),
        ("data", c.c_void_p),
        ("offset", c.c_size_t),
    )


class Buffer:
    """It starts with the array's contents, and is read in its type and shape."""

    def __init__(self, interpreter, array):
        self.handle, self.like = c.c_void_p(), np.ascontiguousarray(array)
        size = c.c_size_t(array.nbytes)
        call("rp_device_buffer_create", interpreter.handle, size, c.byref(self.handle))
        source = Address(c.sizeof(Address), HOST, self.like.ctypes.data)
        call("rp_device_buffer_write", self.handle, c.byref(source), size)

    def __del__(self):
        library().rp_device_buffer_release(self.handle)

    def read(self):
        copy = np.empty_like(self.like)
        call("rp_device_buffer_read", self.handle, copy.ctypes, c.c_size_t(copy.nbytes))
        return copy


class Resident(Interpreter):
    """An interpreter of a Graph, some of whose tensors stay on the device."""

    def __init__(self, graph, **options):
        writer = Writer()
        writer.subgraph(graph)
        super().__init__(writer.finish(), **options)
        self.graph, self.bound = graph, set()
        self.numbers = {tensor: number for (_, tensor), number in writer.numbers.items()}

    def bind(self, tensor, buffer):
        call("rp_runner_bind_device", self.runner(), self.numbers[tensor], buffer and buffer.handle)
        (self.bound.add if buffer else self.bound.discard)(tensor)

    def keep(self, *tensors, start=None):
        """Binds them to one new buffer, which starts as the first of them unless that is given."""
        buffer = Buffer(self, tensors[0].value if start is None else start)
        for tensor in tensors:
            self.bind(tensor, buffer)
        return buffer

    def step(self, *values):
        """Takes the inputs that are not bound, and returns such outputs."""
        runner = self.runner()
        free = [(i, t) for i, t in enumerate(self.graph.inputs) if t not in self.bound]
        for (index, tensor), value in zip(free, values, strict=True):
            data = value.ctypes, c.c_size_t(value.nbytes)
            call("rp_runner_set_input", runner, index, type_code(tensor.type), *data)
        call("rp_runner_invoke", runner)
        return [
            library().rp_runner_output(runner, index).contents.read()
            for index, tensor in enumerate(self.graph.outputs)
            if tensor not in self.bound
        ]

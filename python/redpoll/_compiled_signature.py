"""One signature of a CompiledModel, which runs in the caller's buffers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from . import _library, _native, _shapes
from ._library import Error
from ._tensor_buffer import TensorBuffer, new_buffer

PLACEHOLDER = "<placeholder signature>"


class Port(NamedTuple):
    """An input or an output. `position` is its place among the runner's."""

    name: str
    number: int
    position: int


def _ports(
    names: Sequence[bytes], own: _library.TensorList, graphs: _library.TensorList
) -> list[Port]:
    """LiteRT lists them in the subgraph's order."""
    order = {number: place for place, number in reversed(list(enumerate(graphs.as_list())))}
    ports = [Port(_library.decode(names[i]), number, i) for i, number in enumerate(own.as_list())]
    return sorted(ports, key=lambda port: order.get(port.number, -1))


@dataclass
class Bindings:
    """Those of a subgraph, which several signatures may run. Tensors go by their numbers."""

    bound: dict[int, NDArray[Any]] = field(default_factory=dict)
    in_place: set[int] | None = None
    """The outputs that can be bound. None until the shapes have been planned."""


class Signature:
    """`index` is None for the main graph of a model without signatures."""

    def __init__(
        self, interpreter: _native.Interpreter, index: int | None, bindings: dict[int, Bindings]
    ) -> None:
        self.interpreter, file = interpreter, interpreter.file
        self._name = None if index is None else file.signatures[index]
        self.key = PLACEHOLDER if self._name is None else self._name
        if index is None:
            self._subgraph, graph = 0, file.subgraph(0)
            self.inputs, self.outputs = (
                _ports([self._stored(n).view.contents.name for n in side.as_list()], side, side)
                for side in (graph.inputs, graph.outputs)
            )
        else:
            own = file.signature(index)
            self._subgraph, graph = own.subgraph, file.subgraph(own.subgraph)
            self.inputs = _ports(own.input_names, own.inputs, graph.inputs)
            self.outputs = _ports(own.output_names, own.outputs, graph.outputs)
        self._runner: _native.Runner | None = None
        self._shared = bindings.setdefault(self._subgraph, Bindings())

    def _stored(self, number: int) -> _library.StoredTensor:
        return self.interpreter.file.tensor(self._subgraph, number)

    def _open(self) -> _native.Runner:
        """Done on first use, so that a model with unsupported operators can still be described."""
        self._runner = self._runner or self.interpreter.runner(self._name)
        return self._runner

    def names(self) -> dict[str, list[str]]:
        return {"inputs": [p.name for p in self.inputs], "outputs": [p.name for p in self.outputs]}

    def _tensor(self, port: Port) -> _native.Tensor:
        """As the file has it, until the signature has been resized or run."""
        if not self._runner:
            return _native.Tensor(self._stored(port.number).view.contents)
        if port not in self.inputs:
            self._plan()
        return self._runner.tensor(port.number)

    def details(self, port: Port) -> dict[str, Any]:
        tensor = self._tensor(port)
        name, shape = _library.decode(tensor.view.name), list(tensor.shape())
        return {"name": name, "index": port.number, "dtype": tensor.info.type, "shape": shape}

    def size(self, port: Port) -> int:
        return int(self._tensor(port).view.bytes)

    def make_buffer(self, port: Port) -> TensorBuffer:
        self._open()
        tensor = self._tensor(port)
        return new_buffer(tensor.info.type, tensor.shape(), tensor.view.bytes)

    def resize(self, port: Port, shape: tuple[int, ...], is_strict: bool) -> None:
        allowed = self._stored(port.number).shape_signature.as_tuple()
        if min(shape, default=-1) < 0:
            raise Error(f"input {port.name!r} cannot have the shape {list(shape)}")
        if is_strict and not _shapes.fits(shape, allowed):
            raise Error(
                f"input {port.name!r} cannot be resized to {list(shape)}: with strict, only the "
                f"dimensions that are -1 in {list(allowed)} may change"
            )
        if shape != self._open().shape(port.number):
            self._unbind()
            self._open().resize(port.position, shape)

    def _unbind(self) -> None:
        self._shared.in_place = None
        for number in list(self._shared.bound):
            self._open().bind(number, None)
            del self._shared.bound[number]

    def _plan(self) -> set[int]:
        """An output is copied if it is a constant or another port, or its size depends on data."""
        if self._shared.in_place is None:
            self._open().prepare()
            graph = self.interpreter.file.subgraph(self._subgraph)
            numbers = graph.inputs.as_list() + graph.outputs.as_list()
            views = {number: self._open().tensor(number).view for number in graph.outputs.as_list()}
            self._shared.in_place = {
                number
                for number, view in views.items()
                if view.data and not view.is_constant and numbers.count(number) == 1
            }
        return self._shared.in_place

    def _fitting(self, port: Port, buffer: TensorBuffer) -> NDArray[Any]:
        tensor = self._open().tensor(port.number)
        if tensor.info.type == "string":
            raise _library.UnsupportedError(f"{port.name!r} holds strings, which no buffer can")
        if (buffer._type, buffer._memory().size) != (tensor.info.type, tensor.view.bytes):
            raise Error(
                f"{port.name!r} is {tensor.info.type} {list(tensor.shape())}, but its buffer "
                f"{buffer._type} {list(buffer._shape)}"
            )
        return buffer._memory()

    def _bind(self, port: Port, memory: NDArray[Any]) -> None:
        if self._shared.bound.get(port.number) is not memory and memory.size:
            self._open().bind(port.number, memory)
            self._shared.bound[port.number] = memory

    def run(self, inputs: Sequence[TensorBuffer], outputs: Sequence[TensorBuffer]) -> None:
        if (len(inputs), len(outputs)) != (len(self.inputs), len(self.outputs)):
            raise Error(f"got {len(inputs)} and {len(outputs)} buffers for {self.names()}")
        runner = self._open()
        for port, buffer in zip(self.inputs, inputs, strict=True):
            shape = runner.tensor(port.number).shape()
            is_flat = buffer._shape == (math.prod(shape),)
            if buffer._shape != shape and not is_flat:
                self.resize(port, buffer._shape, True)
        in_place, memories = self._plan(), [buffer._memory() for buffer in outputs]
        if len(set(map(id, memories))) < len(memories) or not all(
            m.flags.writeable for m in memories
        ):
            raise Error("each output needs a buffer of its own, which is not read-only")
        given = {
            port.number: (port, buffer) for port, buffer in zip(self.inputs, inputs, strict=True)
        }
        copied = []
        for port, buffer in zip(self.outputs, outputs, strict=True):
            if port.number in in_place and port.number not in given:
                given[port.number] = port, buffer
            else:
                copied.append((port, buffer))
        if not self._shared.bound.keys() <= given.keys():
            self._unbind()
            self._plan()
        for port, buffer in given.values():
            self._bind(port, self._fitting(port, buffer))
        runner.invoke()
        for port, buffer in copied:
            self._fitting(port, buffer)[:] = runner.tensor(port.number).copy_bytes()

"""What the caller has asked of a signature: shapes for inputs, and arrays as their memory."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _extension, _library, _native, _shapes, _values
from ._device_array import DeviceArray
from ._lock import CallLock
from ._plans import Plans, Shapes

Array = NDArray[Any] | DeviceArray
Arrays = Mapping[str, Array | None]


@dataclass(frozen=True)
class _End:
    """An input, which has a position, or an output."""

    name: str
    number: int
    tensor: _native.Tensor
    position: int | None


def names_in(file: _native.ModelFile, signature: str) -> set[str]:
    """Needs no runner, which a signature with unsupported operators would not have."""
    stored = file.signature(file.signatures.index(signature))
    names = stored.input_names[: stored.inputs.count] + stored.output_names[: stored.outputs.count]
    return set(map(_library.decode, names))


def _check_host_array(end: _End, array: NDArray[Any]) -> None:
    flags = array.flags
    if not (flags.c_contiguous and flags.aligned and array.dtype.isnative):
        raise ValueError(f"the array for {end.name!r} must be contiguous, aligned and native")
    if end.position is None and not flags.writeable:
        raise ValueError(f"the array for output {end.name!r} is read-only")


def _overlap(first: Array, second: Array) -> bool:
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return bool(np.may_share_memory(first, second))
    return first is second


class BoundRunner:
    """`inputs` and `outputs` are the names that are not bound; the first with their positions.

    `asked` has the shapes that the caller has asked for, and may be shared with other runners.
    `shortcut` leads to the runner while that has shapes which are allowed, and nothing is bound.
    """

    def __init__(
        self,
        interpreter: _native.Interpreter,
        signature: str | None,
        asked: dict[str, tuple[int, ...]],
        lock: CallLock,
    ) -> None:
        self.shortcut = _extension.Shortcut(lock)
        file = interpreter.file
        self.plans, self._signature, self.asked = Plans(interpreter, signature), signature, asked
        stored = [file.signature(index) for index in range(len(file.signatures))]
        self._stored: Any = (
            file.subgraph(0) if signature is None else stored[file.signatures.index(signature)]
        )
        subgraph = 0 if signature is None else self._stored.subgraph
        self._declared = {
            name: file.tensor(subgraph, number).shape_signature.as_tuple()
            for name, number in zip(self.runner.inputs, self._stored.inputs.as_list(), strict=True)
        }
        # Another signature of the same subgraph would resize it unnoticed.
        self._shares_subgraph = sum(each.subgraph == subgraph for each in stored) > 1
        if self._shares_subgraph:
            self.plans.keep_only_one()
        self.infos = {name: tensor.info for name, tensor in self.runner.inputs.items()}
        self.output_infos = {name: tensor.info for name, tensor in self.runner.outputs.items()}
        self._arrays: dict[str, Array] = {}
        self._list_unbound()

    @property
    def runner(self) -> _native.Runner:
        return self.plans.current

    @property
    def is_self_contained(self) -> bool:
        """Whether another interpreter could make its calls."""
        return not (self._arrays or self.runner.has_state)

    def _list_unbound(self) -> None:
        self.inputs = {name: i for i, name in enumerate(self.infos) if name not in self._arrays}
        self.outputs = [name for name in self.output_infos if name not in self._arrays]
        self._bound_outputs = [end for end in self._ends(self._arrays) if end.position is None]
        self._checked_shapes: Shapes | None = None
        self.shortcut.runner = None

    def _ends(self, names: Arrays) -> list[_End]:
        ends = [
            _End(name, self._stored.inputs.numbers[position], tensor, position)
            for position, (name, tensor) in enumerate(self.runner.inputs.items())
        ] + [
            _End(name, self._stored.outputs.numbers[position], tensor, None)
            for position, (name, tensor) in enumerate(self.runner.outputs.items())
        ]
        return [end for end in ends if end.name in names]

    def describe_input(self, name: str) -> _native.TensorInfo:
        info = self.infos[name]
        if name not in self.asked:
            return replace(info, shape_signature=self._declared[name])
        asked = self.asked[name]
        shape = tuple(1 if dim == _shapes.FREE else dim for dim in asked)
        return replace(info, shape=shape, shape_signature=asked)

    def resize(self, shapes: Mapping[str, Sequence[int | None]]) -> None:
        asked = {name: _shapes.read(shape, name) for name, shape in shapes.items()}
        for name, shape in asked.items():
            if name not in self._declared:
                raise ValueError(f"there is no input {name!r} among {list(self._declared)}")
            if name in self._arrays and not _shapes.fits(self._arrays[name].shape, shape):
                raise ValueError(f"input {name!r} is bound to an array of another shape")
        self.asked.update(asked)
        self.shortcut.runner = None

    def _check_shape(self, name: str, shape: tuple[int, ...]) -> None:
        allowed = self.asked.get(name, self._declared[name])
        if shape != allowed and not _shapes.fits(shape, allowed):
            raise _shapes.mismatch(name, shape, allowed, self._signature)

    def check(self, arrays: Arrays) -> None:
        merged = {n: array for n, array in {**self._arrays, **arrays}.items() if array is not None}
        ends = self._ends(merged)
        for end in ends:
            array, wanted = merged[end.name], end.tensor.info.type
            if not isinstance(array, np.ndarray | DeviceArray) or array.dtype.name != wanted:
                raise TypeError(f"{end.name!r} can be bound only to an array of {wanted}")
            if isinstance(array, np.ndarray):
                _check_host_array(end, array)
            elif array._interpreter is not self.runner.interpreter:
                raise ValueError(f"the array for {end.name!r} is on another model's device")
            if end.position is not None:
                self._check_shape(end.name, array.shape)
        for a, b in itertools.combinations(ends, 2):
            first, second = merged[a.name], merged[b.name]
            if a.number == b.number and first is not second:
                raise ValueError(f"{a.name!r} and {b.name!r} are one tensor, and take one array")
            are_results = a.number != b.number and a.position is None and b.position is None
            if are_results and _overlap(first, second):
                raise ValueError(f"the arrays for outputs {a.name!r} and {b.name!r} overlap")

    def bind(self, arrays: Arrays) -> None:
        """The arguments must have passed `check`."""
        self.plans.keep_only_one()
        try:
            for end in self._ends(arrays):
                array = arrays[end.name]
                if array is not None and end.position is not None:
                    self.runner.resize(end.position, array.shape)
                self._bind_end(end, array)
                if array is None:
                    self._arrays.pop(end.name, None)
                else:
                    self._arrays[end.name] = array
        finally:
            self._list_unbound()

    def _bind_end(self, end: _End, array: Array | None) -> None:
        if isinstance(array, DeviceArray):
            self.runner.bind(end.number, None)
            self.runner.bind_device(end.number, array._handle)
        else:
            self.runner.bind_device(end.number, None)
            self.runner.bind(end.number, array)

    def call(self, values: Sequence[object]) -> Any:
        """Takes a value of any kind for each input that is not bound."""
        blocks = self._encode_and_plan(values)
        if not self._arrays:
            self.shortcut.runner = None if self._shares_subgraph else self.runner.address
            results = _extension.call_runner(self.runner.address, tuple(blocks))
            if results is not None:
                return self.name_results(results)
        self._write(blocks)
        self.runner.invoke()
        outputs = [(name, self.runner.outputs[name]) for name in self.outputs]
        return self.name_results(
            [
                _values.decode(each.copy_bytes(), each.shape(), each.info.type, f"output {name!r}")
                for name, each in outputs
            ]
        )

    def name_results(self, results: Sequence[NDArray[Any]] | int) -> Any:
        """The only one, or a dict of them. An int is the status of a call that has failed."""
        if isinstance(results, int):
            raise _library.error(results)
        return results[0] if len(results) == 1 else dict(zip(self.outputs, results, strict=True))

    def _encode_and_plan(self, values: Sequence[object]) -> list[NDArray[Any]]:
        shapes, blocks = (
            [self._arrays[n].shape if n in self._arrays else () for n in self.infos],
            [],
        )
        for (name, position), value in zip(self.inputs.items(), values, strict=True):
            shapes[position], block = _values.encode(
                value, self.infos[name].type, f"input {name!r}"
            )
            blocks.append(block)
        for name, position in self.inputs.items():
            self._check_shape(name, shapes[position])
        self.shortcut.runner = None
        self.plans.select(tuple(shapes))
        return blocks

    def _write(self, blocks: Sequence[NDArray[Any]]) -> None:
        for (name, position), block in zip(self.inputs.items(), blocks, strict=True):
            self.runner.set_input(position, self.runner.inputs[name], block)
        self._check_bound_outputs()

    def _check_bound_outputs(self) -> None:
        if self._bound_outputs and self._checked_shapes != self.plans.shapes:
            self.runner.prepare()
            for end in self._bound_outputs:
                if (shape := self._arrays[end.name].shape) != end.tensor.shape():
                    raise ValueError(
                        f"output {end.name!r} has shape {end.tensor.shape()}, but its array {shape}"
                    )
            self._checked_shapes = self.plans.shapes

"""One subgraph as LiteRT's Python API sees it: tensors by number, which must first be allocated."""

import ctypes as c
import functools
import math
import operator
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library, _native, _shapes, _values
from ._extension import Shortcut
from ._lock import CallLock
from ._plans import Plans

_PACKED_BITS = {"int4": 4, "uint4": 4, "int2": 2}
# What LiteRT shows for the types that NumPy lacks.
_STAND_INS = {
    "string": np.bytes_,
    "resource": np.object_,
    "variant": np.object_,
    "int4": np.int8,
    "uint4": np.uint8,
    "int2": np.int8,
    "float8_e4m3fn": np.int8,
    "float8_e5m2": np.int8,
}


@functools.cache
def _scalar_type(type_name: str) -> type[np.generic]:
    if type_name in _STAND_INS:
        return _STAND_INS[type_name]
    dtype = _values.find_dtype(type_name)
    if dtype is None:
        raise ValueError(f"the tensor is {type_name}, which needs the package ml_dtypes")
    return dtype.type


def _unpack(data: NDArray[np.uint8], type_name: str, count: int) -> NDArray[Any]:
    """Each field moves to the top of a byte, and back down with its sign."""
    bits = _PACKED_BITS[type_name]
    raised = data[:, None] << np.arange(8 - bits, -1, -bits).astype(np.uint8)
    return (raised.view(_scalar_type(type_name)) >> (8 - bits)).ravel()[:count]


def _pack(values: NDArray[Any], type_name: str) -> NDArray[np.uint8]:
    bits = _PACKED_BITS[type_name]
    fields = np.unpackbits(values.reshape(-1, 1).view(np.uint8), 1, bits, "little")
    return np.packbits(fields, bitorder="little")


def _copy(file: _native.ModelFile, tensor: _native.Tensor) -> NDArray[np.uint8]:
    if not tensor.view.is_constant:
        return tensor.copy_bytes()
    file.check_unchanged(tensor.view.data)
    data = tensor.copy_bytes()
    file.check_unchanged(tensor.view.data)
    return data


def _block_list(file: _native.ModelFile, address: int | None, count: int) -> NDArray[Any]:
    if not address:
        return np.zeros(count)
    tensor = _native.Tensor(_library.View.from_address(address))
    data, type_name = _copy(file, tensor), tensor.info.type
    if type_name == "bfloat16":
        return (data.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return _unpack(data, type_name, count) if type_name in _PACKED_BITS else data.view(type_name)


def _block_shape_details(file: _native.ModelFile, given: _library.Quantization) -> dict[str, Any]:
    """Both lists keep their shapes, which may differ, and zero points may have fractions."""
    lists = {}
    for name, address in ("scales", given.block_scales), ("zero_points", given.block_zero_points):
        shape = _library.View.from_address(address or given.block_scales).shape.as_tuple()
        lists[name] = (
            _block_list(file, address, int(np.prod(shape))).astype(np.float32).reshape(shape)
        )
    block_shape = tuple(given.block_shape[: lists["scales"].ndim])
    return {
        **lists,
        "quantized_dimension": given.axis,
        "block_size": -1,
        "block_shape": block_shape,
    }


def _quantization_details(file: _native.ModelFile, view: _library.View) -> dict[str, Any]:
    given = view.quantization.contents if view.quantization else _library.Quantization()
    if given.block_size < 0:
        return {
            "quantization": (0.0, 0),
            "quantization_parameters": _block_shape_details(file, given),
        }
    is_single = given.count == 1 and not given.block_size
    scales, zero_points = (
        (
            _block_list(file, given.block_scales, given.count),
            _block_list(file, given.block_zero_points, given.count),
        )
        if given.block_size
        else (given.scales[: given.count], given.zero_points[: given.count])
    )
    return {
        "quantization": (view.scale, view.zero_point) if is_single else (0.0, 0),
        "quantization_parameters": {
            "scales": np.array(scales, np.float32),
            "zero_points": np.array(zero_points, np.int32),
            "quantized_dimension": given.axis,
            "block_size": given.block_size,
        },
    }


class Subgraph:
    """`signature` names a signature that runs it, or is None for subgraph 0."""

    def __init__(
        self, native: _native.Interpreter, number: int, signature: str | None, lock: CallLock
    ) -> None:
        self._native, self._number, self._signature = native, number, signature
        stored = native.file.subgraph(number)
        self.tensor_count: int = stored.tensor_count
        self.node_count: int = stored.node_count
        self.inputs: list[int] = stored.inputs.as_list()
        self.outputs: list[int] = stored.outputs.as_list()
        self.runner_inputs, self.runner_outputs = self.inputs, self.outputs
        if signature is not None:
            own = native.file.signature(native.file.signatures.index(signature))
            self.runner_inputs, self.runner_outputs = own.inputs.as_list(), own.outputs.as_list()
        self._plans: Plans | None = None
        self._is_planned = self.is_allocated = False
        self.lent: set[int] = set()
        self.shortcut = Shortcut(lock)

    def _open(self) -> Plans:
        """Done on first use, so that a model with unsupported operators can still be described."""
        if self._plans is None:
            if self._number and self._signature is None:
                raise ValueError(f"no signature runs subgraph {self._number}")
            self._plans = Plans(self._native, self._signature)
        return self._plans

    def _checked(self, number: int) -> int:
        number = operator.index(number)
        if not 0 <= number < self.tensor_count:
            raise ValueError(
                f"Invalid tensor index {number} exceeds max tensor index {self.tensor_count}"
            )
        return number

    def _stored(self, number: int) -> _library.StoredTensor:
        return self._native.file.tensor(self._number, self._checked(number))

    def shape(self, number: int) -> tuple[int, ...]:
        if self._plans:
            return self._plans.current.shape(self._checked(number))
        return _native.Tensor(self._stored(number).view.contents).shape()

    def details(self, number: int) -> dict[str, Any]:
        stored = self._stored(number)
        view = stored.view.contents
        shape, signature = self.shape(number), stored.shape_signature.as_tuple()
        return {
            "name": _library.decode(view.name),
            "index": int(number),
            "shape": np.array(shape, np.int32),
            "shape_signature": np.array(signature if -1 in signature else shape, np.int32),
            "dtype": _scalar_type(_native.Tensor(view).info.type),
            **_quantization_details(self._native.file, view),
            "sparsity_parameters": {},
        }

    def ensure_nothing_is_lent(self) -> None:
        if self.lent:
            raise RuntimeError(
                "There is at least 1 reference to internal data in the interpreter, which this "
                "call could move. Keep the function that tensor() returns, and not its arrays."
            )

    def resize(self, number: int, shape: tuple[int, ...], is_strict: bool) -> None:
        if number not in self.runner_inputs:
            raise RuntimeError(f"tensor {number} is not an input, so it cannot be resized")
        plans, position = self._open(), self.runner_inputs.index(number)
        if shape == plans.shapes[position]:
            return
        self.ensure_nothing_is_lent()
        if is_strict:
            declared = self._stored(number).shape_signature.as_tuple()
            allowed = declared if _shapes.FREE in declared else plans.shapes[position]
            if not _shapes.fits(shape, allowed):
                raise RuntimeError(
                    f"tensor {number} cannot be resized to {list(shape)}: with strict, only the "
                    f"dimensions that are -1 in {list(allowed)} may change"
                )
        earlier, pairs = plans.current, zip(self.runner_inputs, plans.shapes, strict=True)
        self.is_allocated, self.shortcut.runner = False, None
        self._is_planned = plans.select(tuple([shape if n == number else old for n, old in pairs]))
        if plans.current is not earlier and len(self.runner_inputs) > 1:
            self._take_over_inputs(earlier, number)

    def _take_over_inputs(self, earlier: _native.Runner, resized: int) -> None:
        for position, tensor in enumerate(earlier.inputs.values()):
            if self.runner_inputs[position] != resized:
                self._open().current.set_input(position, tensor, tensor.copy_bytes())

    def allocate(self) -> None:
        runner = self._open().current
        if not (self.is_allocated or self._is_planned):
            runner.reset_variables()
            runner.prepare()
        self.is_allocated, self.shortcut.runner = True, runner.address

    def reset_variables(self) -> None:
        if self._plans:
            self._plans.current.reset_variables()

    def invoke(self) -> None:
        if not self.is_allocated:
            raise RuntimeError("Invoke called on model that is not ready. Run allocate_tensors().")
        self._open().current.invoke()

    def _find(self, number: int) -> _native.Tensor:
        if not self._plans:
            stored = self._stored(number).view.contents
            if stored.is_constant and number not in self.inputs:
                return _native.Tensor(stored)
        try:
            return self._open().current.tensor(self._checked(number))
        except _library.UnsupportedError as error:
            raise ValueError(str(error)) from None
        except _library.Error:
            raise ValueError(
                f"Tensor data is null: tensor {number} is fused away or overwritten. Pass "
                "experimental_preserve_all_tensors=True to read it."
            ) from None

    def _with_data(self, number: int) -> _native.Tensor:
        tensor = self._find(number)
        view = tensor.view
        is_there = self.is_allocated or view.is_constant or tensor.info.type == "string"
        if view.bytes and not (view.data and is_there):
            raise ValueError("Tensor data is null. Run allocate_tensors() first")
        return tensor

    def read(self, number: int) -> Any:
        tensor = self._with_data(number)
        type_name, shape, data = tensor.info.type, tensor.shape(), _copy(self._native.file, tensor)
        if type_name == "string":
            if not data.size:
                raise ValueError("Tensor data is null. Run invoke() first")
            return _values.decode(data, shape, type_name, "the tensor")
        if type_name in _PACKED_BITS:
            return _unpack(data, type_name, math.prod(shape)).reshape(shape)[()]
        if type_name in ("resource", "variant"):
            raise ValueError(f"tensor {number} is a {type_name}, which has no value in Python")
        array = data.view(_scalar_type(type_name)).reshape(shape)
        return array if shape else array[()]

    def lend(self, number: int) -> Any:
        """The tensor's own memory. Its arrays keep the interpreter alive."""
        tensor = self._with_data(number)
        if tensor.info.type in _STAND_INS:
            raise ValueError(f"a {tensor.info.type} tensor has no view; use get_tensor()")
        view, dtype = tensor.view, _scalar_type(tensor.info.type)
        if not view.bytes:
            return np.empty(tensor.shape(), dtype)
        if view.is_constant:
            # A view of the mapped file would change with it.
            memory: Any = (c.c_char * view.bytes).from_buffer(_copy(self._native.file, tensor))
        else:
            memory = (c.c_char * view.bytes).from_address(view.data)
        memory.owner = self
        self.lent.add(id(memory))
        weakref.finalize(memory, self.lent.discard, id(memory))
        array = np.frombuffer(memory, dtype).reshape(tensor.shape())
        array.flags.writeable = not view.is_constant
        return array if array.ndim else array[()]

    def write(self, number: int, value: object) -> None:
        tensor = self._find(number)
        array, type_name, shape = np.asarray(value), tensor.info.type, tensor.shape()
        array = np.asarray(array, None if array.dtype.isnative else array.dtype.newbyteorder(), "C")
        is_text = array.dtype.kind in "OSU"
        if is_text != (type_name == "string") or (
            not is_text and array.dtype != _scalar_type(type_name)
        ):
            raise ValueError(
                f"Cannot set tensor: Got value of type "
                f"{'STRING' if is_text else array.dtype.name.upper()} but expected type "
                f"{type_name.upper()} for input {number}, name: {_library.decode(tensor.view.name)}"
            )
        if array.shape != shape:
            raise ValueError(
                f"Cannot set tensor: Dimension mismatch. Got {list(array.shape)} but expected "
                f"{list(shape)} for input {number}."
            )
        if is_text:
            self._write_strings(number, tensor, value)
            return
        if tensor.view.is_constant:
            raise ValueError(f"Cannot set tensor: tensor {number} is a constant")
        self._with_data(number)
        data = _pack(array, type_name) if type_name in _PACKED_BITS else array
        c.memmove(tensor.view.data, _native.readable(data), data.nbytes)

    def _write_strings(self, number: int, tensor: _native.Tensor, value: object) -> None:
        if number not in self.runner_inputs:
            raise ValueError(f"Cannot set tensor: tensor {number} holds strings and is no input")
        try:
            _, block = _values.encode(value, "string", f"input {number}")
        except TypeError as error:
            raise ValueError(str(error)) from None
        self._open().current.set_input(self.runner_inputs.index(number), tensor, block)

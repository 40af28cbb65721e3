"""The library's handles as objects. As in C, an interpreter is for one thread at a time."""

import ctypes as c
import os
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _extension, _library
from ._library import check, decode, filled, int32, library

_SMALL_BYTES = 16 * 1024
_BACKENDS = {
    None: 0, "cpu": 1, "gpu": 5, "gpu-only": 6, "cuda": 7, "cuda-only": 8,
    "opencl": 2, "opencl-only": 3,
}  # fmt: skip


@dataclass(frozen=True)
class TensorInfo:
    """An input or an output as the model describes it.

    `type` is "float32", "int8", "string" and so on. A quantised tensor stands for
    `scale * (stored - zero_point)`; any other has a `scale` of 0. An input's `shape_signature` is
    its shape with -1 for each dimension that follows the value.
    """

    type: str
    shape: tuple[int, ...]
    scale: float
    zero_point: int
    shape_signature: tuple[int, ...] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Settings:
    threads: int = 1
    plugins: Sequence[str] = ()
    backend: str | None = None
    allow_float16: bool = False
    keep_tensors: bool = False
    weight_cache: str | None = None
    checkpoint_folder: str | None = None

    def as_options(self) -> _library.Options:
        if self.backend not in tuple(_BACKENDS):
            raise ValueError(f"backend is {self.backend!r}, but must be one of {tuple(_BACKENDS)}")
        paths = (c.c_char_p * len(self.plugins))(*map(os.fsencode, self.plugins))
        return _library.Options(
            size=c.sizeof(_library.Options),
            threads=int32(self.threads, "threads"),
            keep_tensors=self.keep_tensors,
            plugins=paths,
            plugin_count=len(paths),
            backend=_BACKENDS[self.backend],
            allow_float16=self.allow_float16,
            weight_cache=os.fsencode(self.weight_cache or ""),
            checkpoint_folder=os.fsencode(self.checkpoint_folder or ""),
        )


def version() -> str:
    return decode(library.rp_version())


def count_processors() -> int:
    count = c.c_int()
    check(library.rp_count_processors(count))
    return count.value


def _end(release: Callable[[c.c_void_p], None], handle: c.c_void_p, _borrowed: object) -> None:
    release(handle)


def own(owner: object, release: Any, handle: c.c_void_p, borrowed: object) -> None:
    # Not at exit, when a daemon thread may still be inside a call.
    weakref.finalize(owner, _end, release, handle, borrowed).atexit = False


def readable(data: NDArray[Any]) -> bytes | int:
    """Converts for a pointer argument. A small copy is faster than asking NumPy for the address."""
    return data.tobytes() if data.nbytes <= _SMALL_BYTES else data.ctypes.data


class Tensor:
    """It is valid as long as its interpreter."""

    def __init__(self, view: _library.View) -> None:
        self.view, self._shape, self._dims = view, view.shape, view.shape.dims
        type_name = decode(library.rp_type_name(view.type))
        self.info = TensorInfo(type_name, self.shape(), view.scale, view.zero_point)

    def shape(self) -> tuple[int, ...]:
        return tuple(self._dims[: self._shape.rank])

    def copy_bytes(self) -> NDArray[np.uint8]:
        size = self.view.bytes
        if not size:
            return np.empty(0, np.uint8)
        return np.frombuffer((c.c_char * size).from_address(self.view.data), np.uint8).copy()


class Runner:
    """One signature within an interpreter."""

    def __init__(self, interpreter: "Interpreter", handle: c.c_void_p) -> None:
        self.interpreter, self._handle = interpreter, handle
        self.address = handle.value or 0
        self.has_state: bool = library.rp_runner_has_state(handle)
        self._tensors: dict[int, Tensor] = {}
        self.inputs = self._list("input")
        self.outputs = self._list("output")
        self._memories: dict[int, NDArray[Any] | None] = {}

    def _list(self, side: Literal["input", "output"]) -> dict[str, Tensor]:
        count, name_at, view_at = (
            getattr(library, f"rp_runner_{side}{suffix}") for suffix in ("_count", "_name", "")
        )
        tensors: dict[str, Tensor] = {}
        for index in range(count(self._handle)):
            name = decode(name_at(self._handle, index))
            while name in tensors:
                name += f"#{index}"
            tensors[name] = Tensor(view_at(self._handle, index).contents)
        return tensors

    def tensor(self, number: int) -> Tensor:
        if number not in self._tensors:
            view = c.POINTER(_library.View)()
            check(library.rp_runner_tensor(self._handle, number, view))
            self._tensors[number] = Tensor(view.contents)
        return self._tensors[number]

    def working_bytes(self) -> int:
        """It is 0 until the runner has been prepared."""
        return int(library.rp_runner_working_bytes(self._handle))

    def shape(self, number: int) -> tuple[int, ...]:
        shape = _library.Shape()
        check(library.rp_runner_shape(self._handle, number, shape))
        return shape.as_tuple()

    def resize(self, index: int, shape: Sequence[int]) -> None:
        check(
            library.rp_runner_resize(
                self._handle, index, _library.make_shape(shape, f"input {index}")
            )
        )

    def set_input(self, index: int, tensor: Tensor, data: NDArray[Any]) -> None:
        """`data` is contiguous, and laid out as the tensor's type demands."""
        check(
            library.rp_runner_set_input(
                self._handle, index, tensor.view.type, readable(data), data.nbytes
            )
        )

    def bind(self, number: int, memory: NDArray[Any] | None) -> None:
        """Keeps `memory` alive for as long as this object."""
        data, size = (None, 0) if memory is None else (memory.ctypes.data, memory.nbytes)
        check(library.rp_runner_bind(self._handle, number, data, size))
        self._memories[number] = memory

    def bind_device(self, number: int, buffer: c.c_void_p | None) -> None:
        check(library.rp_runner_bind_device(self._handle, number, buffer))

    def prepare(self) -> None:
        check(_extension.prepare(self.address))

    def reset_variables(self) -> None:
        library.rp_runner_reset_variables(self._handle)

    def invoke(self) -> None:
        check(_extension.invoke(self.address))


class ModelFile:
    """From a path or from its contents. What it describes is valid as long as it lives."""

    def __init__(
        self,
        source: bytes | str,
        limits: Mapping[str, int] | None = None,
        folder: str | None = None,
    ) -> None:
        self.handle, self.source = c.c_void_p(), source
        self.limits, self.folder = dict(limits or {}), folder
        chosen = _library.make_limits(self.limits, folder)
        if isinstance(source, bytes):
            check(library.rp_model_from_buffer_within(source, len(source), chosen, self.handle))
        else:
            check(library.rp_model_open_within(os.fsencode(source), chosen, self.handle))
        own(self, library.rp_model_release, self.handle, source)
        self.subgraph_count: int = library.rp_model_subgraph_count(self.handle)
        self.signatures = tuple(
            decode(library.rp_model_signature_name(self.handle, index))
            for index in range(library.rp_model_signature_count(self.handle))
        )

    def contents(self) -> bytes:
        whole = library.rp_model_contents(self.handle)
        self.check_unchanged(whole.data)
        copy = bytes((c.c_char * whole.size).from_address(whole.data))
        self.check_unchanged(whole.data)
        return copy

    def check_unchanged(self, address: int | None) -> None:
        """Raises if the address lies in the mapped file, and that has been overwritten."""
        check(library.rp_model_check_file(self.handle, address))

    def subgraph(self, subgraph: int) -> _library.StoredGraph:
        return filled(_library.StoredGraph, library.rp_model_subgraph, self.handle, subgraph)

    def tensor(self, subgraph: int, number: int) -> _library.StoredTensor:
        return filled(_library.StoredTensor, library.rp_model_tensor, self.handle, subgraph, number)

    def node(self, subgraph: int, number: int) -> _library.StoredNode:
        return filled(_library.StoredNode, library.rp_model_node, self.handle, subgraph, number)

    def signature(self, index: int) -> _library.StoredSignature:
        return filled(_library.StoredSignature, library.rp_model_signature, self.handle, index)


class Interpreter:
    def __init__(self, file: ModelFile, settings: Settings) -> None:
        self.file, self.settings, self._handle = file, settings, c.c_void_p()
        check(library.rp_interpreter_create(file.handle, settings.as_options(), self._handle))
        own(self, library.rp_interpreter_destroy, self._handle, file)
        library.rp_interpreter_set_poll(self._handle, _extension.poll, None)

    def runner(self, signature: str | None) -> Runner:
        name = None if signature is None else signature.encode(errors="surrogateescape")
        handle = c.c_void_p()
        check(library.rp_interpreter_runner(self._handle, name, handle))
        return Runner(self, handle)

    def twin(self) -> "Interpreter":
        """Another with the same settings, which shares the packed weights."""
        return Interpreter(self.file, self.settings)

    def runs_on_device(self) -> bool:
        return bool(library.rp_interpreter_device(self._handle))

    def create_device_buffer(self, size: int) -> c.c_void_p:
        handle = c.c_void_p()
        check(library.rp_device_buffer_create(self._handle, size, handle))
        return handle

    def variables(self) -> dict[str, Tensor]:
        """They are valid until the next call, and in the order that `set_variable` counts them."""
        count, found = c.c_int(), {}
        check(library.rp_interpreter_count_variables(self._handle, count))
        for index in range(count.value):
            view = library.rp_interpreter_variable(self._handle, index).contents
            name = decode(view.name)
            while name in found:
                name += f"#{index}"
            found[name] = Tensor(view)
        return found

    def set_variable(self, index: int, tensor: Tensor, data: NDArray[Any]) -> None:
        check(
            library.rp_interpreter_set_variable(
                self._handle, index, tensor.view.type, readable(data), data.nbytes
            )
        )

    def reset(self) -> None:
        library.rp_interpreter_reset(self._handle)

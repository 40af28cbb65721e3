"""redpoll/redpoll.h through ctypes: its structs, its functions and its errors."""

import ctypes as c
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from ._locations import native_library


class Error(RuntimeError):
    """The library refused a model, a plug-in or an input. The model stays usable."""


class UnsupportedError(Error):
    """The model may be right, but needs an operator or a type that Redpoll lacks."""


MAX_RANK, MAX_THREADS, TYPE_COUNT = 12, 256, 23
_EXCEPTIONS = {2: UnsupportedError, 3: MemoryError, 4: OSError}


class Shape(c.Structure):
    _fields_ = (("rank", c.c_int32), ("dims", c.c_int32 * MAX_RANK))

    def as_tuple(self) -> tuple[int, ...]:
        return tuple(self.dims[: self.rank])


class Quantization(c.Structure):
    _fields_ = (
        ("count", c.c_int32),
        ("axis", c.c_int32),
        ("block_size", c.c_int32),
        ("scales", c.POINTER(c.c_float)),
        ("zero_points", c.POINTER(c.c_int32)),
        ("block_scales", c.c_void_p),
        ("block_zero_points", c.c_void_p),
        ("block_shape", c.POINTER(c.c_int32)),
    )


class View(c.Structure):
    _fields_ = (
        ("type", c.c_int),
        ("shape", Shape),
        ("data", c.c_void_p),
        ("bytes", c.c_size_t),
        ("scale", c.c_float),
        ("zero_point", c.c_int32),
        ("quantization", c.POINTER(Quantization)),
        ("name", c.c_char_p),
        ("is_constant", c.c_bool),
    )


class String(c.Structure):
    _fields_ = (("data", c.c_void_p), ("size", c.c_size_t))


class TensorList(c.Structure):
    _fields_ = (("count", c.c_int), ("numbers", c.POINTER(c.c_int32)))

    def as_list(self) -> list[int]:
        return list(self.numbers[: self.count])


class StoredGraph(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("name", c.c_char_p),
        ("tensor_count", c.c_int),
        ("node_count", c.c_int),
        ("inputs", TensorList),
        ("outputs", TensorList),
    )


class StoredTensor(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("view", c.POINTER(View)),
        ("shape_signature", Shape),
        ("is_variable", c.c_bool),
    )


class StoredNode(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("op", c.c_char_p),
        ("version", c.c_int),
        ("is_custom", c.c_bool),
        ("is_built_in", c.c_bool),
        ("inputs", TensorList),
        ("outputs", TensorList),
    )


class StoredSignature(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("subgraph", c.c_int),
        ("inputs", TensorList),
        ("outputs", TensorList),
        ("input_names", c.POINTER(c.c_char_p)),
        ("output_names", c.POINTER(c.c_char_p)),
    )


class Options(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("threads", c.c_int),
        ("profile", c.c_bool),
        ("keep_tensors", c.c_bool),
        ("ops", c.c_void_p),
        ("op_count", c.c_size_t),
        ("plugins", c.POINTER(c.c_char_p)),
        ("plugin_count", c.c_size_t),
        ("backend", c.c_int),
        ("allow_float16", c.c_bool),
        ("plain", c.c_bool),
        ("weight_cache", c.c_char_p),
        ("skips_masked_keys", c.c_bool),
        ("checkpoint_folder", c.c_char_p),
    )


class Address(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("kind", c.c_int),
        ("data", c.c_void_p),
        ("offset", c.c_size_t),
    )


LIMIT_NAMES = ("memory_bytes", "milliseconds", "tensors", "nodes", "rank", "nesting")


class Limits(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        *((name, c.c_uint64) for name in LIMIT_NAMES),
        ("folder", c.c_char_p),
    )


def bind(library_name: str, prototypes: Mapping[str, tuple[Any, ...]]) -> c.CDLL:
    """A prototype is the type of the result, and then those of the parameters."""
    opened = c.CDLL(str(native_library(library_name)))
    for name, (returned, *parameters) in prototypes.items():
        function = getattr(opened, name)
        function.restype, function.argtypes = returned, parameters
    return opened


def _open_library() -> c.CDLL:
    handle, result, status, text = c.c_void_p, c.POINTER(c.c_void_p), c.c_int, c.c_char_p
    number = c.c_int
    prototypes: dict[str, tuple[Any, ...]] = {
        "rp_version": (text,),
        "rp_error_message": (text,),
        "rp_type_name": (text, number),
        "rp_model_open_within": (status, text, c.POINTER(Limits), result),
        "rp_model_from_buffer_within": (status, text, c.c_size_t, c.POINTER(Limits), result),
        "rp_model_release": (None, handle),
        "rp_model_contents": (String, handle),
        "rp_model_check_file": (status, handle, c.c_void_p),
        "rp_model_signature_count": (number, handle),
        "rp_model_signature_name": (text, handle, number),
        "rp_model_signature": (status, handle, number, c.POINTER(StoredSignature)),
        "rp_model_subgraph_count": (number, handle),
        "rp_model_subgraph": (status, handle, number, c.POINTER(StoredGraph)),
        "rp_model_tensor": (status, handle, number, number, c.POINTER(StoredTensor)),
        "rp_model_node": (status, handle, number, number, c.POINTER(StoredNode)),
        "rp_count_processors": (status, c.POINTER(number)),
        "rp_interpreter_create": (status, handle, c.POINTER(Options), result),
        "rp_interpreter_destroy": (None, handle),
        "rp_interpreter_device": (text, handle),
        "rp_interpreter_reset": (None, handle),
        "rp_interpreter_count_variables": (status, handle, c.POINTER(number)),
        "rp_interpreter_variable": (c.POINTER(View), handle, number),
        "rp_interpreter_set_variable": (status, handle, number, number, c.c_void_p, c.c_size_t),
        "rp_interpreter_set_poll": (None, handle, c.c_void_p, c.c_void_p),
        "rp_interpreter_runner": (status, handle, text, result),
        "rp_runner_resize": (status, handle, number, c.POINTER(Shape)),
        "rp_runner_set_input": (status, handle, number, number, c.c_void_p, c.c_size_t),
        "rp_runner_bind": (status, handle, number, c.c_void_p, c.c_size_t),
        "rp_runner_bind_device": (status, handle, number, handle),
        "rp_device_buffer_create": (status, handle, c.c_size_t, result),
        "rp_device_buffer_release": (None, handle),
        "rp_device_buffer_address": (status, handle, c.POINTER(Address)),
        "rp_device_buffer_write": (status, handle, c.POINTER(Address), c.c_size_t),
        "rp_device_buffer_read": (status, handle, c.c_void_p, c.c_size_t),
        "rp_runner_reset_variables": (None, handle),
        "rp_runner_has_state": (c.c_bool, handle),
        "rp_runner_working_bytes": (c.c_size_t, handle),
        "rp_runner_tensor": (status, handle, number, c.POINTER(c.POINTER(View))),
        "rp_runner_shape": (status, handle, number, c.POINTER(Shape)),
    }
    for side in ("input", "output"):
        prototypes[f"rp_runner_{side}_count"] = (number, handle)
        prototypes[f"rp_runner_{side}_name"] = (text, handle, number)
        prototypes[f"rp_runner_{side}"] = (c.POINTER(View), handle, number)
    return bind("redpoll", prototypes)


library = _open_library()
_Struct = TypeVar("_Struct", bound=c.Structure)


def decode(name: bytes | None) -> str:
    return (name or b"").decode(errors="surrogateescape")


def error(status: int, source: c.CDLL = library) -> Exception:
    """For the call that has just failed on this thread."""
    message = source.rp_error_message().decode(errors="backslashreplace")
    return _EXCEPTIONS.get(status, Error)(message)


def check(status: int, source: c.CDLL = library) -> None:
    if status:
        raise error(status, source)


def int32(value: int, what: str) -> int:
    """ctypes would drop the high bits."""
    value = operator.index(value)
    if not -(2**31) <= value < 2**31:
        raise ValueError(f"{what} is {value}, which is out of range")
    return value


def make_shape(dims: Sequence[int], what: str) -> Shape:
    if len(dims) > MAX_RANK:
        raise ValueError(f"{what} has rank {len(dims)}; the limit is {MAX_RANK}")
    return Shape(len(dims), tuple(int32(dim, f"a dimension of {what}") for dim in dims))


def make_limits(given: Mapping[str, int], folder: str | None = None) -> Limits:
    limits = Limits(c.sizeof(Limits), folder=folder and os.fsencode(folder))
    for name, value in given.items():
        if name not in LIMIT_NAMES:
            raise ValueError(f"there is no limit {name!r}, only {', '.join(LIMIT_NAMES)}")
        if not 0 < operator.index(value) < 2**64:
            raise ValueError(f"the limit {name!r} is {value}, which is out of range")
        setattr(limits, name, value)
    return limits


def filled(kind: type[_Struct], function: Any, *arguments: object) -> _Struct:
    """Calls a function that fills a struct which starts with its size."""
    struct = kind(c.sizeof(kind))
    check(function(*arguments, struct))
    return struct

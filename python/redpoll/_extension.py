"""The calls for which ctypes is too slow. They are in python/native, on Python's stable ABI."""

import ctypes as c
import importlib
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library, _values
from ._locations import native_library
from ._lock import CallLock

_FUNCTIONS = (
    *("Py_IncRef", "Py_DecRef", "PyObject_CallNoArgs", "PyObject_IsTrue"),
    *("PyLong_AsVoidPtr", "PyLong_AsLong", "PyLong_FromLong"),
    *("PyTuple_Size", "PyTuple_GetItem", "PyTuple_New", "PyTuple_SetItem"),
    *("PyErr_Occurred", "PyErr_Clear", "PyErr_Fetch", "PyErr_Restore", "PyErr_CheckSignals"),
    *("PyEval_SaveThread", "PyEval_RestoreThread", "PyGILState_Ensure", "PyGILState_Release"),
    *("PyThread_get_thread_ident", "PyCFunction_NewEx"),
)
_RUNNER_FUNCTIONS = (
    "prepare",
    "invoke",
    "tensor",
    "input_count",
    "output_count",
    "input",
    "output",
)
_NEW_FROM_DESCR = 94


class _Abi(c.Structure):
    _fields_ = (
        *((name, c.c_void_p) for name in (*_FUNCTIONS, "PyArray_NewFromDescr")),
        *((name, c.c_void_p) for name in _RUNNER_FUNCTIONS),
        ("none", c.c_void_p),
        ("array_type", c.c_void_p),
        ("dtypes", c.c_void_p * _library.TYPE_COUNT),
        ("head_bytes", c.c_size_t),
        ("main_thread", c.c_ulong),
    )


def _numpy_function(number: int) -> int:
    core = "_core" if int(np.__version__.partition(".")[0]) >= 2 else "core"
    capsule = importlib.import_module(f"numpy.{core}._multiarray_umath")._ARRAY_API
    prototype = c.PYFUNCTYPE(c.POINTER(c.c_void_p), c.py_object, c.c_char_p)
    return int(prototype(("PyCapsule_GetPointer", c.pythonapi))(capsule, None)[number])


def _start(library: c.PyDLL) -> _Abi:
    library.redpoll_python_abi.restype = c.c_void_p
    library.redpoll_python_function.restype = c.py_object
    abi = _Abi.from_address(library.redpoll_python_abi())
    for name in _FUNCTIONS:
        setattr(abi, name, c.cast(c.pythonapi[name], c.c_void_p))
    for name in _RUNNER_FUNCTIONS:
        setattr(abi, name, c.cast(_library.library[f"rp_runner_{name}"], c.c_void_p))
    abi.PyArray_NewFromDescr = _numpy_function(_NEW_FROM_DESCR)
    abi.none, abi.array_type, abi.head_bytes = id(None), id(np.ndarray), object.__basicsize__
    abi.main_thread = threading.main_thread().ident
    for number in range(_library.TYPE_COUNT):
        name = _library.decode(_library.library.rp_type_name(number))
        if name in _values.NUMPY_TYPES:
            abi.dtypes[number] = id(np.dtype(name))
    return abi


_native = c.PyDLL(str(native_library("redpoll_python")))
_abi, _function = _start(_native), _native.redpoll_python_function
if sys.platform != "win32":
    os.register_at_fork(after_in_child=lambda: setattr(_abi, "main_thread", threading.get_ident()))

poll = c.cast(_native.redpoll_python_poll, c.c_void_p)

# These two take a runner's address, and give its status. They release the GIL, and raise what a
# signal's handler has raised meanwhile.
prepare: Callable[[int], int] = _function(b"prepare")
invoke: Callable[[int], int] = _function(b"invoke")


class Shortcut(c.Structure):
    """A runner that the functions below may use, or None. It is changed only under the lock."""

    _fields_ = (("lock", c.POINTER(CallLock)), ("runner", c.c_void_p))

    def __init__(self, lock: CallLock) -> None:
        super().__init__(c.pointer(lock))
        self.address = c.addressof(self)


# Each takes a Shortcut's address, and holds its lock. An array must be an ndarray of just the
# tensor's type, shape and layout. Anything else gives None, and is left to the caller.
set_tensor: Callable[[int, Any, Any], int | None] = _function(b"set_tensor")
get_tensor: Callable[[int, Any], NDArray[Any] | None] = _function(b"get_tensor")
# It gives the status, unless its second argument is true.
invoke_unless: Callable[[int, object], int | None] = _function(b"invoke_unless")
# It takes a tuple of all inputs, and gives one of all outputs, or the status of a failure.
call: Callable[[int, tuple[object, ...]], Any] = _function(b"call")
# The same for a runner's address, under a lock that the caller holds.
call_runner: Callable[[int, tuple[object, ...]], Any] = _function(b"call_runner")

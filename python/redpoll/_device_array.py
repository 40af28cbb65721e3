"""Arrays that stay on a model's device, and meet other libraries through DLPack."""

import ctypes as c
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library, _native
from ._library import check, library

_HOST, _CUDA, _CUDA_HOST = 1, 2, 3
_LEGACY_DEFAULT_STREAM = 1
_TYPE_CODES = {0: "int", 1: "uint", 2: "float", 5: "complex", 6: "bool"}


class _DLTensor(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("rank", c.c_int32),
        ("type_code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )


def _tensor_in(capsule: object) -> _DLTensor:
    """It is valid as long as the capsule, which is not consumed."""
    prototype = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)
    return _DLTensor.from_address(
        prototype(("PyCapsule_GetPointer", c.pythonapi))(capsule, b"dltensor")
    )


class _Source:
    """An array of any library, on the host or on a device. It keeps that memory alive."""

    def __init__(self, value: Any) -> None:
        kind = value.__dlpack_device__()[0] if hasattr(value, "__dlpack_device__") else _HOST
        if kind in (_HOST, _CUDA_HOST):
            array = np.asarray(value)
            array = np.asarray(array, array.dtype.newbyteorder("="), order="C")
            self._owner: object = array
            self.shape, self.dtype = array.shape, array.dtype
            self.address = _library.Address(c.sizeof(_library.Address), _HOST, array.ctypes.data)
            return
        self._owner = value.__dlpack__(stream=_LEGACY_DEFAULT_STREAM if kind == _CUDA else None)
        tensor = _tensor_in(self._owner)
        self.shape = tuple(tensor.shape[: tensor.rank])
        if tensor.type_code not in _TYPE_CODES or tensor.lanes != 1:
            raise TypeError(f"NumPy has no type for DLPack's code {tensor.type_code}")
        name = _TYPE_CODES[tensor.type_code]
        self.dtype = np.dtype(name if name == "bool" else f"{name}{tensor.bits}")
        if tensor.device_id != 0:
            raise ValueError(
                f"the array is on device {tensor.device_id}, but Redpoll uses device 0"
            )
        if tensor.strides and any(
            length > 1 and tensor.strides[axis] != math.prod(self.shape[axis + 1 :])
            for axis, length in enumerate(self.shape)
        ):
            raise ValueError("an array on a device must be contiguous")
        self.address = _library.Address(
            c.sizeof(_library.Address), kind, tensor.data, tensor.byte_offset
        )


class _Facade:
    """Lets NumPy take a device's address for the host's. Nothing ever reads through it."""

    def __init__(self, array: "DeviceArray", address: int) -> None:
        self.array = array
        self.__array_interface__ = {
            "version": 3,
            "shape": array.shape,
            "typestr": array.dtype.str,
            "data": (address, False),
        }


class DeviceArray:
    """What `Model.device_array` makes. `Model.bind` takes it, and so does any library's
    `from_dlpack`, which then shares its memory."""

    def __init__(self, _interpreter: _native.Interpreter, value: object, /) -> None:
        source = _Source(value)
        if source.dtype.kind in "OSUMm":
            raise TypeError(f"an array of {source.dtype} cannot be on a device")
        self.shape: tuple[int, ...] = source.shape
        self.dtype: np.dtype[Any] = source.dtype
        self.nbytes: int = math.prod(self.shape) * self.dtype.itemsize
        self._handle = _interpreter.create_device_buffer(self.nbytes)
        _native.own(self, library.rp_device_buffer_release, self._handle, None)
        self._interpreter = _interpreter
        self._address = _library.filled(
            _library.Address, library.rp_device_buffer_address, self._handle
        )
        check(library.rp_device_buffer_write(self._handle, source.address, self.nbytes))

    def write(self, value: object, /) -> None:
        """Copies an array of this shape and type: from the host, or from this device by DLPack."""
        source = _Source(value)
        if source.dtype != self.dtype:
            raise TypeError(f"got {source.dtype}, but the device's array is {self.dtype}")
        if source.shape != self.shape:
            raise ValueError(f"got shape {source.shape}, but the device's array has {self.shape}")
        check(library.rp_device_buffer_write(self._handle, source.address, self.nbytes))

    def numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        copy = np.empty(self.shape, self.dtype)
        check(library.rp_device_buffer_read(self._handle, copy.ctypes.data, self.nbytes))
        return copy

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._address.kind, 0

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: object = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Every call has finished its work, so no stream needs to wait."""
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a DeviceArray is only shared, on its own device; numpy() copies it")
        # NumPy's capsule has a deleter that any thread may call, and keeps the facade alive.
        capsule = np.asarray(_Facade(self, self._address.data)).__dlpack__()
        _tensor_in(capsule).device_type = self._address.kind
        return capsule

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a DeviceArray cannot be pickled or copied; numpy() gives its contents")

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype})"

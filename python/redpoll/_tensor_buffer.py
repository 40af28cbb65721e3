"""The memory of a CompiledModel's input or output."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _library, _values

_ALIGNMENT = 64


def _known(dtype: DTypeLike) -> np.dtype[Any]:
    try:
        found = np.dtype(dtype)
    except TypeError:
        raise ValueError(f"{dtype!r} is no type") from None
    if not found.isnative or _values.find_dtype(found.name) is None:
        raise ValueError(f"no tensor has the type {found}")
    return found


def _bytes_of(array: object) -> NDArray[np.uint8]:
    if not isinstance(array, np.ndarray):
        raise ValueError(f"got a {type(array).__name__}, but a buffer takes a NumPy array")
    _known(array.dtype)
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def new_buffer(type_name: str, shape: tuple[int, ...], size: int) -> "TensorBuffer":
    room = np.zeros(size + _ALIGNMENT, np.uint8)
    start = -room.ctypes.data % _ALIGNMENT
    return TensorBuffer(room[start : start + size], type_name, shape)


class TensorBuffer:
    """Bytes that a model reads or writes in place. A CompiledModel makes them, or an array does."""

    def __init__(self, _memory: NDArray[np.uint8], _type: str, _shape: tuple[int, ...], /) -> None:
        self._held: NDArray[np.uint8] | None = _memory
        self._type, self._shape = _type, _shape

    @classmethod
    def create_from_host_memory(cls, data_array: NDArray[Any]) -> "TensorBuffer":
        """A flat buffer that shares the memory of a contiguous array."""
        memory = _bytes_of(data_array)
        if not (data_array.flags.c_contiguous and data_array.flags.aligned):
            raise ValueError("only a contiguous and aligned array can share its memory")
        return cls(memory, data_array.dtype.name, (data_array.size,))

    def _memory(self, least_bytes: int = 0) -> NDArray[np.uint8]:
        if self._held is None:
            raise ValueError("the buffer has been destroyed")
        if least_bytes > self._held.size:
            raise _library.Error(
                f"the array has {least_bytes} bytes, and the buffer {self._held.size}"
            )
        return self._held

    def write(self, data_array: NDArray[Any]) -> None:
        """Copies the array's bytes to the buffer's start, whatever the tensor's type."""
        data = _bytes_of(data_array)
        self._memory(data.size)[: data.size] = data

    def read(self, num_elements: int, output_dtype: DTypeLike) -> NDArray[Any]:
        """A flat copy of the first bytes, as so many elements of that type."""
        result = np.empty(num_elements, _known(output_dtype))
        result.view(np.uint8)[:] = self._memory(result.nbytes)[: result.nbytes]
        return result

    def get_tensor_details(self) -> dict[str, Any]:
        self._memory()
        return {"dtype": self._type, "shape": list(self._shape)}

    def destroy(self) -> None:
        self._held = None

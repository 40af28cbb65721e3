"""Turns what a caller gives into a tensor's bytes, and a tensor's bytes into an array."""

import cmath
import functools
import importlib.util
import math
from itertools import pairwise
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ._library import UnsupportedError

NUMPY_TYPES = {
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "float32", "float64", "complex64", "complex128"),
}
_ML_DTYPES = {"bfloat16", "float8_e4m3fn", "float8_e5m2"}
# By the kind of a dtype, the Python numbers that can become one.
_NUMBERS = {"b": (int,), "i": (int,), "u": (int,), "f": (int, float), "c": (int, float, complex)}


@functools.cache
def find_dtype(type_name: str) -> np.dtype[Any] | None:
    """The types that NumPy lacks come from the package ml_dtypes, if that is installed."""
    if type_name in _ML_DTYPES and importlib.util.find_spec("ml_dtypes"):
        return cast(
            np.dtype[Any], np.dtype(getattr(importlib.import_module("ml_dtypes"), type_name))
        )
    return np.dtype(type_name) if type_name in NUMPY_TYPES else None


def _dtype(type_name: str, what: str) -> np.dtype[Any]:
    dtype = find_dtype(type_name)
    if dtype is None:
        advice = "; pip install ml_dtypes" if type_name in _ML_DTYPES else ""
        raise UnsupportedError(f"{what} is {type_name}, for which NumPy has no type{advice}")
    return dtype


def _items(value: object, what: str) -> tuple[tuple[int, ...], list[Any]]:
    """The shape of nested lists, and their items as Python's own objects."""
    uneven = f"{what} has rows of different lengths"
    try:
        array = np.asarray(value, dtype=object)
    except ValueError as error:
        raise ValueError(uneven) from error
    items = [
        item.tolist() if isinstance(item, np.generic | np.ndarray) else item
        for item in array.ravel()
    ]
    if any(isinstance(item, list | tuple | range) for item in items):
        raise ValueError(uneven)
    return array.shape, items


def _survives(number: complex, stored: complex) -> bool:
    """An integer must stay exact. Other numbers are rounded, but not to infinity."""
    if isinstance(number, int):
        return stored == number
    return not cmath.isfinite(number) or cmath.isfinite(stored)


def _from_numbers(value: object, dtype: np.dtype[Any], what: str) -> NDArray[Any]:
    shape, numbers = _items(value, what)
    # What NumPy does with an integer beyond these depends on its version.
    limits = np.iinfo(dtype) if dtype.kind in "iu" else np.finfo(np.float64)
    lowest, highest = int(limits.min), int(limits.max)
    refusal = f"{what} takes {dtype}, which cannot hold"
    for number in numbers:
        if not isinstance(number, _NUMBERS.get(dtype.kind, (int, float))):
            raise TypeError(f"{what} takes {dtype}, but got the {type(number).__name__} {number!r}")
        if isinstance(number, int) and not lowest <= number <= highest:
            raise ValueError(f"{refusal} {number}")
    with np.errstate(all="ignore"):
        array = np.array(numbers, dtype)
    for number, stored in zip(numbers, array.tolist(), strict=True):
        if not _survives(number, stored):
            raise ValueError(f"{refusal} {number}")
    return array.reshape(shape)


def _from_array(value: object, dtype: np.dtype[Any], what: str) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype != dtype and array.dtype.newbyteorder() != dtype:
        raise TypeError(
            f"{what} takes {dtype}, but got an array of {array.dtype}; arrays are not converted, "
            f'so use .astype("{dtype}") if that is what you mean'
        )
    return np.asarray(array, dtype, order="C")


def _string_block(items: list[Any], what: str) -> NDArray[np.uint8]:
    """The layout that rp_tensor_string reads."""
    for item in items:
        if not isinstance(item, str | bytes | bytearray):
            raise TypeError(f"{what} takes strings, but got the {type(item).__name__} {item!r}")
    texts = [item.encode() if isinstance(item, str) else item for item in items]
    offsets = np.cumsum([4 * (len(texts) + 2), *map(len, texts)], dtype=np.int64)
    if offsets[-1] >= 2**31:
        raise ValueError(f"{what} needs {offsets[-1]} bytes; strings must stay under 2 GiB")
    header = np.concatenate([[len(texts)], offsets]).astype(np.int32)
    return np.frombuffer(b"".join([header.tobytes(), *texts]), np.uint8)


def encode(value: object, type_name: str, what: str) -> tuple[tuple[int, ...], NDArray[Any]]:
    """The value's shape, and a contiguous array with its bytes. Errors call it `what`."""
    if (
        type(value) is np.ndarray
        and value.dtype is find_dtype(type_name)
        and value.flags.c_contiguous
    ):
        return value.shape, value
    if type_name == "string":
        # NumPy would take a bytearray for a list of numbers.
        shape, items = _items(bytes(value) if isinstance(value, bytearray) else value, what)
        return shape, _string_block(items, what)
    is_array = hasattr(value, "__array__") and not isinstance(value, float | complex)
    array = (_from_array if is_array else _from_numbers)(value, _dtype(type_name, what), what)
    return array.shape, array


def decode(
    data: NDArray[np.uint8], shape: tuple[int, ...], type_name: str, what: str
) -> NDArray[Any]:
    """Takes ownership of `data`. Strings become an array of bytes objects."""
    if type_name != "string":
        return data.view(_dtype(type_name, what)).reshape(shape)
    offsets = data[4 : 4 * (math.prod(shape) + 2)].view(np.int32).tolist()
    block = data.tobytes()
    return np.array([block[start:end] for start, end in pairwise(offsets)], object).reshape(shape)

"""Turns what a caller gives a task into pixels, samples, text or a tensor."""

import contextlib
import ctypes as c
import io
import os
from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from . import _library, _media, _task_library
from ._media import Pixels

Samples = NDArray[np.float32]


def is_file(value: object) -> bool:
    return isinstance(value, str | os.PathLike | bytes) or hasattr(value, "read")


@contextlib.contextmanager
def opened(source: Any) -> Iterator[IO[bytes]]:
    """A path, a file's contents, or an open file. What is wrong with it names a path."""
    if not isinstance(source, str | os.PathLike):
        yield io.BytesIO(source) if isinstance(source, bytes) else source
        return
    with open(source, "rb") as file:
        try:
            yield file
        except ValueError as error:
            raise type(error)(f"{os.fsdecode(source)}: {error}") from error


def pixels_of(value: Any) -> Pixels | None:
    """None for an array that is no picture."""
    if is_file(value):
        with opened(value) as file:
            return _media.read_picture(file)
    if hasattr(value, "getexif"):
        return _media.pixels_of(value)
    array = np.asarray(value)
    if (
        array.dtype != np.uint8
        or array.ndim not in (2, 3)
        or array.shape[2:] not in ((), (1,), (3,), (4,))
    ):
        return None
    return _media.over_white(array) if array.shape[2:] == (4,) else array


def picture_of(pixels: Pixels, seconds: float | None = None) -> _task_library.Picture:
    """It borrows the pixels, which must be contiguous."""
    return _task_library.Picture(
        size=c.sizeof(_task_library.Picture),
        pixels=pixels.ctypes.data,
        width=_library.int32(pixels.shape[1], "the width"),
        height=_library.int32(pixels.shape[0], "the height"),
        format=_task_library.RGB if pixels.shape[2:] == (3,) else _task_library.GREY,
        is_frame=seconds is not None,
        seconds=seconds or 0,
    )


def frames_of(source: Any, frame_rate: float) -> Iterator[tuple[Any, float]]:
    if isinstance(source, int):
        yield from _media.Stream(source, "video").frames()
    elif is_file(source):
        with opened(source) as file:
            yield from _media.Stream(file, "video").frames()
    else:
        yield from ((frame, index / frame_rate) for index, frame in enumerate(source))


def samples_of(value: object) -> Samples:
    """Rows of channels."""
    array = np.asarray(value)
    if array.dtype.kind != "f" and array.dtype != np.int16:
        raise TypeError(f"samples must be floats or int16, and not {array.dtype}")
    if array.ndim not in (1, 2) or (array.ndim == 2 and array.shape[1] > 64):
        raise ValueError(
            f"the samples have shape {array.shape}; give one axis, or rows of channels"
        )
    scaled = array / np.float32(32768) if array.dtype == np.int16 else array
    return np.ascontiguousarray(scaled[:, None] if array.ndim == 1 else scaled, np.float32)


def parts_of(source: Any, sample_rate: int | None) -> Iterator[tuple[Samples, int]]:
    """A sound file, an array, or an iterable of arrays."""
    if is_file(source):
        if sample_rate is not None:
            raise TypeError("sample_rate is for arrays; a file has its own")
        with opened(source) as file:
            yield from _media.Stream(file, "audio").samples()
        return
    if sample_rate is None:
        raise TypeError("give the sample_rate of the samples")
    is_whole = isinstance(source, np.ndarray) or (
        isinstance(source, list) and np.ndim(source[:1]) == 1
    )
    parts: Iterable[object] = [source] if is_whole else source
    yield from ((samples_of(part), _library.int32(sample_rate, "sample_rate")) for part in parts)


def text_of(value: object) -> bytes | None:
    """A str is the text itself, and a path is its file. None for anything else."""
    if isinstance(value, os.PathLike):
        with open(value, "rb") as file:
            return file.read()
    return value.encode() if isinstance(value, str) else value if isinstance(value, bytes) else None


def tensor_of(value: object) -> tuple[int, NDArray[Any]]:
    """The number of its type in a model, and its elements."""
    array = np.asarray(value, order="C")
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    for number in range(_library.TYPE_COUNT):
        if _library.library.rp_type_name(number).decode() == array.dtype.name:
            return number, array
    raise TypeError(f"no input takes an array of {array.dtype}")

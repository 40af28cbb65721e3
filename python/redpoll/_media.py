"""Pictures through Pillow, and sound and video through PyAV: the package's `media` extra.

It imports nothing of the package, so that _media_helper.py starts without the native library.
"""

import contextlib
import fractions
import importlib
import sys
import warnings
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "HEIF", "PPM")


class ForeignError(ValueError):
    """The file is in none of the library's formats."""


def _need(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"{error}; media files need `pip install redpoll[media]`") from error


def over_white(pixels: Pixels) -> Pixels:
    """The last channel is alpha."""
    share = pixels[..., -1:].astype(np.uint16)
    return np.asarray((pixels[..., :-1] * share + 255 * (255 - share) + 127) // 255, np.uint8)


def pixels_of(image: Any) -> Pixels:
    """A Pillow image as upright RGB."""
    if image.mode in ("I", "F"):
        raise ValueError("its pixels are not of 8 or 16 bits")
    if image.getexif():
        image = _need("PIL.ImageOps").exif_transpose(image)
    if image.mode.startswith("I;16"):
        return np.dstack([(np.asarray(image) >> 8).astype(np.uint8)] * 3)
    if image.has_transparency_data:
        return over_white(np.asarray(image.convert("RGBA")))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def read_picture(file: IO[bytes]) -> Pixels:
    pillow = _need("PIL.Image")
    start = file.read(12)
    if start[4:8] == b"ftyp" and start[8:10] in (b"he", b"mi", b"ms"):
        _need("pi_heif").register_heif_opener()
    pillow.init()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return pixels_of(
                pillow.open(file, formats=[name for name in _FORMATS if name in pillow.OPEN])
            )
    except pillow.UnidentifiedImageError as error:
        raise ForeignError("it is no picture") from error
    except (OSError, SyntaxError, pillow.DecompressionBombError) as error:
        raise ValueError(str(error)) from error


def write_picture(pixels: Pixels, path: str, suffix: str) -> None:
    pillow = _need("PIL.Image")
    pillow.fromarray(pixels).save(path, pillow.registered_extensions()[suffix], quality=90)


def typeset(text: str, height: int) -> Pixels:
    font = _need("PIL.ImageFont").load_default(height)
    left, top, right, bottom = font.getbbox(text)
    ink = _need("PIL.Image").new("L", (max(right - left, 1), max(bottom - top, 1)))
    _need("PIL.ImageDraw").Draw(ink).text((-left, -top), text, 255, font)
    return np.asarray(ink)


class _Unnamed:
    """Without a name, FFmpeg tells the format by the contents alone."""

    def __init__(self, file: IO[bytes]) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell


def _open_camera(av: Any, number: int) -> Any:
    if sys.platform == "win32":
        return av.open(str(number), format="vfwcap")
    if sys.platform == "darwin":
        return av.open(str(number), format="avfoundation", options={"framerate": "30"})
    return av.open(f"/dev/video{number}", format="v4l2")


class Stream:
    """The sound or the video of a file, or a camera by its number."""

    def __init__(self, source: IO[bytes] | int, kind: str) -> None:
        self._av = av = _need("av")
        self.skipped = 0
        try:
            # No protocol is allowed, so that a playlist cannot lead to another file or to a server.
            self._container = (
                _open_camera(av, source)
                if isinstance(source, int)
                else av.open(
                    _Unnamed(source),
                    "r",
                    options={"protocol_whitelist": "none"},
                    metadata_errors="replace",
                )
            )
        except av.FFmpegError as error:
            if isinstance(source, int):
                raise ValueError(str(error)) from error
            raise ForeignError(
                f"it is no {'sound' if kind == 'audio' else 'picture or video'} file"
            ) from error
        self._stream = self._container.streams.best(kind)
        if self._stream is None or self._stream.disposition & av.stream.Disposition.attached_pic:
            self._container.close()
            raise ValueError(
                f"it has no {'sound' if kind == 'audio' else 'picture'}, which the model takes"
            )
        self._stream.thread_type = "AUTO"
        self.duration: float = (self._container.duration or 0) / av.time_base
        self.frame_rate = float(self._stream.guessed_rate or 25) if kind == "video" else 0

    def _decoded(self) -> Iterator[Any]:
        """A packet that cannot be decoded, such as the tag between two joined MP3s, is counted."""
        count = 0
        with contextlib.closing(self._container):
            for packet in self._container.demux(self._stream):
                try:
                    frames = packet.decode()
                except self._av.FFmpegError:
                    self.skipped += 1
                    continue
                count += len(frames)
                yield from frames
        if not count:
            raise ValueError("it is damaged" if self.skipped else "it is empty")

    def frames(self) -> Iterator[tuple[Pixels, float]]:
        """Upright, each with its time in seconds."""
        start = None
        for index, frame in enumerate(self._decoded()):
            start = frame.time if start is None else start
            pixels = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
            yield pixels, index / self.frame_rate if frame.time is None else frame.time - start

    def samples(self) -> Iterator[tuple[NDArray[np.float32], int]]:
        """Rows of channels, with their rate. Both stay as they are at the start."""
        form, first, converter = None, None, None
        for frame in self._decoded():
            first = first or frame
            if form != (form := (frame.format.name, frame.layout.name, frame.sample_rate)):
                converter = self._av.AudioResampler("flt", first.layout, first.sample_rate)
            for floats in converter.resample(frame) if converter else ():
                yield floats.to_ndarray().reshape(floats.samples, -1), first.sample_rate


class VideoWriter:
    """Writes a video at the first frame's size, made even for the sake of players."""

    def __init__(self, path: str, suffix: str, frame_rate: float) -> None:
        self._av = _need("av")
        self._container = self._av.open(
            f"file:{path}", "w", format={".mkv": "matroska"}.get(suffix, suffix[1:])
        )
        self._stream = self._container.add_stream(
            "libvpx-vp9" if suffix == ".webm" else "libx264",
            fractions.Fraction(frame_rate).limit_denominator(1001),
            {"preset": "veryfast", "deadline": "realtime", "cpu-used": "8"},
        )
        self._stream.codec_context.time_base = self._tick = fractions.Fraction(1, 1000)
        self._next_time = 0

    def put(self, pixels: Pixels, seconds: float) -> None:
        if not self._next_time:
            self._stream.height, self._stream.width = (side + side % 2 for side in pixels.shape[:2])
        frame = self._av.VideoFrame.from_ndarray(pixels, format="rgb24")
        frame.pts, frame.time_base = max(round(1000 * seconds), self._next_time), self._tick
        self._next_time = frame.pts + 1
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))
        self._container.close()

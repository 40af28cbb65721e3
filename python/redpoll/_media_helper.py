"""The command's media helper in a wheel. It is run by its path, and speaks media/protocol.h."""

import signal
import struct
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from . import _media
else:
    import _media

_HEADER = struct.Struct("=iiiId")
OPEN_PICTURES, OPEN_CAMERA, OPEN_SOUND, CREATE, PUT, FINISH, TYPESET = range(7)
OPENED, FOREIGN, FRAME, SAMPLES, DONE, FAILED, LACKING = range(7, 14)


def answer(
    kind: int, first: int = 0, second: int = 0, seconds: float = 0, data: bytes = b""
) -> None:
    sys.stdout.buffer.write(_HEADER.pack(kind, first, second, len(data), seconds))
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def send_frame(pixels: _media.Pixels, seconds: float = 0) -> None:
    answer(FRAME, pixels.shape[1], pixels.shape[0], seconds, pixels.tobytes())


def send_stream(stream: _media.Stream) -> None:
    answer(
        OPENED, stream.frame_rate > 0, round(1000 * min(stream.frame_rate, 1000)), stream.duration
    )
    if stream.frame_rate:
        for pixels, seconds in stream.frames():
            send_frame(pixels, seconds)
    else:
        for samples, rate in stream.samples():
            answer(SAMPLES, rate, samples.shape[1], data=samples.tobytes())
    answer(DONE, stream.skipped)


def send_file(path: bytes, wants_sound: bool) -> None:
    with open(path, "rb") as file:
        try:
            pixels = None if wants_sound else _media.read_picture(file)
        except _media.ForeignError:
            pixels = None
            file.seek(0)
        if pixels is None:
            send_stream(_media.Stream(file, "audio" if wants_sound else "video"))
            return
    answer(OPENED)
    send_frame(pixels)
    answer(DONE)


class Server:
    def __init__(self) -> None:
        self.names = ["", ""]
        self.video: _media.VideoWriter | None = None

    def write(self, kind: int, first: int, second: int, seconds: float, data: bytes) -> None:
        if kind == CREATE:
            self.names = data.decode(errors="surrogateescape").split("\0")
            self.video = (
                _media.VideoWriter(self.names[0], self.names[1], second / 1000) if second else None
            )
        elif kind == PUT:
            pixels = np.frombuffer(data, np.uint8).reshape(second, first, 3)
            if self.video:
                self.video.put(pixels, seconds)
            else:
                _media.write_picture(pixels, self.names[0], self.names[1])
        elif self.video:
            self.video.finish()
        answer(DONE)

    def serve(self, kind: int, first: int, second: int, seconds: float, data: bytes) -> None:
        if kind == TYPESET:
            send_frame(_media.typeset(data.decode(errors="replace"), first))
        elif kind == OPEN_CAMERA:
            send_stream(_media.Stream(int(data), "video"))
        elif kind in (OPEN_PICTURES, OPEN_SOUND):
            send_file(data, kind == OPEN_SOUND)
        else:
            self.write(kind, first, second, seconds, data)


def fail(kind: int, error: Any) -> None:
    answer(kind, data=str(getattr(error, "strerror", None) or error).encode(errors="replace"))


def main() -> None:
    # Ctrl-C reaches this program too, and the command may still want its video finished.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    server = Server()
    while len(header := sys.stdin.buffer.read(_HEADER.size)) == _HEADER.size:
        kind, first, second, size, seconds = _HEADER.unpack(header)
        try:
            server.serve(kind, first, second, seconds, sys.stdin.buffer.read(size))
        except _media.ForeignError:
            answer(FOREIGN)
        except ImportError as error:
            fail(LACKING, error)
        except Exception as error:
            fail(FAILED, error)


if __name__ == "__main__":
    main()

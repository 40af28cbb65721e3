"""Where cmake/install.cmake puts the package's native files."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).absolute().parent
_LIBRARY_NAME = {"win32": "{}.dll", "darwin": "lib{}.dylib"}.get(sys.platform, "lib{}.so")


def include_dir() -> Path:
    """The folder for a compiler's -I, which holds redpoll/redpoll.h and redpoll/op.h."""
    return _PACKAGE / "include"


def library_dir() -> Path:
    """The folder of the C library, the plug-in libraries and pkgconfig/."""
    return _PACKAGE / "lib"


def native_library(name: str = "redpoll") -> Path:
    return library_dir() / _LIBRARY_NAME.format(name)


def tflite_library() -> Path:
    """The library with TensorFlow Lite's C API, for programs that load that by its path."""
    return library_dir() / "redpoll" / _LIBRARY_NAME.format("tensorflowlite_c")


def program() -> Path:
    return _PACKAGE / "bin" / ("redpoll.exe" if sys.platform == "win32" else "redpoll")

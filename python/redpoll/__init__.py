"""Runs TensorFlow Lite (LiteRT) models.

>>> model = redpoll.load("model.tflite")
>>> scores = model(picture)
>>> for box in redpoll.task("yolo11n.tflite")("street.jpg"):
...     print(box.label, box.score, box.box)
"""

from ._answers import Answer, Result
from ._library import Error, UnsupportedError
from ._locations import include_dir, library_dir, tflite_library
from ._model import Model, load
from ._native import TensorInfo
from ._native import version as _version
from ._task import Assumption, Task, task
from .interpreter import Interpreter, load_delegate

__version__: str = _version()
__all__ = [
    "Answer",
    "Assumption",
    "Error",
    "Interpreter",
    "Model",
    "Result",
    "Task",
    "TensorInfo",
    "UnsupportedError",
    "include_dir",
    "library_dir",
    "load",
    "load_delegate",
    "task",
    "tflite_library",
]

# Tracebacks and pickles name these, and should not name a private module.
for _public in (Answer, Assumption, Error, Model, Result, Task, TensorInfo, UnsupportedError):
    _public.__module__ = __name__
load.__module__ = task.__module__ = __name__

"""Runs TensorFlow Lite (LiteRT) models.

>>> model = redpoll.load("model.tflite")
>>> scores = model(picture)
>>> for box in redpoll.task("yolo11n.tflite")("street.jpg"):
...     print(box.label, box.score, box.box)
>>> print(redpoll.chat("model.litertlm").send("Why do birds fly south?"))
"""

from ._answers import Answer, Result
from ._chat import Chat, chat
from ._device_array import DeviceArray
from ._language import LanguageModel, Reply, Step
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
    "Chat",
    "DeviceArray",
    "Error",
    "Interpreter",
    "LanguageModel",
    "Model",
    "Reply",
    "Result",
    "Step",
    "Task",
    "TensorInfo",
    "UnsupportedError",
    "chat",
    "include_dir",
    "library_dir",
    "load",
    "load_delegate",
    "task",
    "tflite_library",
]

# Tracebacks and pickles name these, and should not name a private module.
for _public in [globals()[name] for name in __all__]:
    if _public.__module__.startswith(f"{__name__}._"):
        _public.__module__ = __name__

"""Serves `tf.lite.Interpreter`, with TensorFlow installed or without it."""

import importlib.util
import inspect
import sys
from collections.abc import Iterator, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from . import interpreter

_INNER = "tensorflow.lite.python.interpreter"
_EXPERIMENTAL = {
    "load_delegate": interpreter.load_delegate,
    "OpResolverType": interpreter.OpResolverType,
}


def _module(name: str, **members: object) -> ModuleType:
    module = importlib.util.module_from_spec(
        ModuleSpec(name, None, origin="redpoll", is_package=True)
    )
    vars(module).update(members)
    sys.modules[name] = module
    return module


def _inner_module() -> ModuleType:
    return _module(_INNER, **{name: getattr(interpreter, name) for name in interpreter.__all__})


def serve_within(tensorflow: Any) -> None:
    """Replaces only the public names. TensorFlow's converter has its own references by now."""
    for api in tensorflow, tensorflow.compat.v1, tensorflow.compat.v2:
        api.lite.Interpreter = interpreter.Interpreter
        vars(api.lite.experimental).update(_EXPERIMENTAL)
    vars(importlib.import_module(_INNER.rpartition(".")[0]))["interpreter"] = _inner_module()


def _names_in(code: CodeType) -> Iterator[str]:
    for name in code.co_names:
        yield from name.split(".")
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _names_in(each)


def _importer_uses_lite() -> bool:
    """Many packages import TensorFlow only to see whether it is there, and must be told that it is
    not. At a prompt or in a notebook, the next line is not known yet."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(
        ("importlib", "_frozen", __name__)
    ):
        frame = frame.f_back
    return bool(frame and ("__file__" not in frame.f_globals or "lite" in _names_in(frame.f_code)))


def _refuse(name: str) -> None:
    raise AttributeError(
        f"TensorFlow is not installed, and Redpoll serves tf.lite but not tf.{name}"
    )


class _WithoutTensorFlow(Loader):
    def exec_module(self, module: ModuleType) -> None:
        lite = _module(
            "tensorflow.lite",
            Interpreter=interpreter.Interpreter,
            experimental=_module("tensorflow.lite.experimental", **_EXPERIMENTAL),
            python=_module("tensorflow.lite.python", interpreter=_inner_module()),
        )
        vars(module).update(lite=lite, __getattr__=_refuse)


class _WithTensorFlow(Loader):
    def __init__(self, own: Any) -> None:
        self._own = own

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._own
        self._own.exec_module(module)
        serve_within(sys.modules["tensorflow"])


class Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname != "tensorflow":
            return None
        others = (each for each in sys.meta_path if each is not self)
        spec = next(filter(None, (each.find_spec(fullname, path, target) for each in others)), None)
        if spec and spec.origin:
            spec.loader = _WithTensorFlow(spec.loader)
        elif _importer_uses_lite():
            spec = ModuleSpec(fullname, _WithoutTensorFlow(), origin="redpoll", is_package=True)
        return spec

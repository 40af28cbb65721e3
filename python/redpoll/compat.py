"""Serves the interpreters of `tflite_runtime`, `ai_edge_litert` and `tf.lite`, and CompiledModel.

    python -m redpoll.compat script.py [ARGUMENT...]
    python -m redpoll.compat -m module [ARGUMENT...]

Or call `redpoll.compat.install()` before those imports. Importing this module changes nothing.
"""

import argparse
import importlib
import os
import runpy
import sys
from collections.abc import Collection, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import __version__, _tf_lite
from ._stock_modules import MODULES

__all__ = ["install"]

_SERVED = {
    f"{package}.{name}": own for package, names in MODULES.items() for name, own in names.items()
}


class _StandIn(MetaPathFinder, Loader):
    def __init__(self, names: Collection[str]) -> None:
        self._names = names

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname not in self._names:
            return None
        return ModuleSpec(fullname, self, origin="redpoll", is_package=fullname in MODULES)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__version__"] = __version__
        if module.__name__ in _SERVED:
            own = importlib.import_module(_SERVED[module.__name__])
            vars(module).update({name: getattr(own, name) for name in own.__all__})


def install() -> None:
    """From now on, those modules are Redpoll's. The rest of an installed package stays its own."""
    if any(isinstance(finder, _StandIn) for finder in sys.meta_path):
        return
    sys.meta_path[:0] = _StandIn(_SERVED), _tf_lite.Finder()
    sys.meta_path.append(_StandIn(MODULES))
    for package, _, name in (each.partition(".") for each in _SERVED):
        if sys.modules.pop(f"{package}.{name}", None) and package in sys.modules:
            vars(sys.modules[package]).pop(name, None)
    if hasattr(sys.modules.get("tensorflow"), "lite"):
        _tf_lite.serve_within(sys.modules["tensorflow"])


def _main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m redpoll.compat",
        description="Runs a Python program with Redpoll in the place of LiteRT's interpreter.",
    )
    parser.add_argument("-m", dest="is_module", action="store_true", help="PROGRAM is a module")
    parser.add_argument("command", metavar="PROGRAM [ARGUMENT...]", nargs=argparse.REMAINDER)
    chosen = parser.parse_args()
    if not chosen.command:
        parser.error("name a script, or a module after -m")
    program = chosen.command[0]
    if not chosen.is_module and not os.path.exists(program):
        parser.error(f"there is no file {program}")
    install()
    sys.argv = chosen.command
    if chosen.is_module:
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        sys.path.insert(0, os.path.dirname(os.path.realpath(program)))
        runpy.run_path(program, run_name="__main__")


if __name__ == "__main__":
    _main()

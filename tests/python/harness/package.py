"""A fixture for each conftest.py whose tests use the Python package."""

import importlib
import sys

import pytest

from .installed import install_python_package


@pytest.fixture(scope="session")
def redpoll(tmp_path_factory):
    """The Python package, as `cmake --install --component python` lays it out for a wheel."""
    folder = install_python_package(tmp_path_factory.mktemp("package") / "site")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("redpoll")
    for name in [name for name in sys.modules if name.partition(".")[0] == "redpoll"]:
        del sys.modules[name]

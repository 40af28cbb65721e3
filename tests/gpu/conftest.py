import ctypes
import gc
import sys

import pytest
from harness.native import BUILD
from harness.package import redpoll  # noqa: F401
from on_device import TESTED, Builder, oclgrind_findings


@pytest.fixture
def b():
    return Builder()


@pytest.fixture(autouse=True)
def _own_files(monkeypatch, tmp_path):
    monkeypatch.setenv("REDPOLL_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("OCLGRIND_LOG", str(tmp_path / "oclgrind.log"))
    yield
    assert oclgrind_findings() == ""


@pytest.fixture
def spy(monkeypatch):
    """A function that gives a counter of opencl_spy.c, and sets it back to 0."""
    path = str(BUILD / "libopencl_spy.so")
    monkeypatch.setenv("REDPOLL_OPENCL_LIBRARY", path)

    def take(name):
        counter = ctypes.c_int.in_dll(ctypes.CDLL(path), name)
        value, counter.value = counter.value, 0
        return value

    return take


@pytest.fixture
def cuda(monkeypatch):
    """The test double of CUDA. The test fails if it breaks a rule or gives something not back."""
    from cuda_double import LIBRARY, CudaDouble

    monkeypatch.setenv("REDPOLL_CUDA_LIBRARY", str(LIBRARY))
    monkeypatch.setenv("REDPOLL_NVRTC_LIBRARY", str(LIBRARY))
    double = CudaDouble(TESTED if TESTED.startswith("sm_") else "sm_87")
    yield double
    if double.leftovers():
        # A failed test's interpreters must go now, and not during a later test's double.
        sys.last_exc = sys.last_value = sys.last_traceback = None
        gc.collect()
    assert not double.findings, double.findings[0]
    assert double.leftovers() == []


@pytest.fixture(autouse=True)
def _tested_device(request):
    if TESTED.startswith("sm_"):
        request.getfixturevalue("cuda")

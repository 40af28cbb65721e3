"""Choosing a back end on a machine without a device. tests/gpu has the rest."""

import re

import numpy as np
import pytest
from harness.model import Node, Tensor, feed
from harness.native import Interpreter, RedpollError, run
from harness.programs import DEMO_MODEL, run_program

CPU, OPENCL, GPU, CUDA = 1, 2, 5, 7
NODE = Node("ABS", [feed([-1.5, 2])], [Tensor()])


@pytest.fixture(autouse=True)
def _no_drivers(monkeypatch, tmp_path):
    monkeypatch.setenv("REDPOLL_OPENCL_LIBRARY", str(tmp_path / "absent.so"))
    monkeypatch.setenv("REDPOLL_CUDA_LIBRARY", str(tmp_path / "absent.so"))


@pytest.mark.parametrize(
    ("backend", "drivers"), [(OPENCL, ["OpenCL"]), (CUDA, ["CUDA"]), (GPU, ["CUDA", "OpenCL"])]
)
def test_a_device_falls_back_and_says_why(backend, drivers, capfd):
    np.testing.assert_array_equal(run(NODE, backend=backend)[0], [1.5, 2])
    ((_, is_on_device, reason),) = Interpreter(NODE, backend=backend).placement()
    assert not is_on_device
    assert re.findall(r"(\w+) is not available: ", reason) == drivers
    assert capfd.readouterr().err == ""


def test_the_variable_applies_unless_an_option_is_given(monkeypatch):
    monkeypatch.setenv("REDPOLL_BACKEND", "opencl-only")
    with pytest.raises(RedpollError, match=r"OpenCL is not available: .*absent\.so"):
        run(NODE)
    assert Interpreter(NODE, backend=CPU).placement() == [("ABS", False, None)]


def test_unknown_choices_are_named(monkeypatch):
    with pytest.raises(RedpollError, match="backend is 9"):
        run(NODE, backend=9)
    monkeypatch.setenv("REDPOLL_BACKEND", "metal")
    with pytest.raises(RedpollError, match='"metal", but must be cpu, gpu, cuda or opencl'):
        run(NODE)


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["bench", "--backend", "opencl-only"], 4, "OpenCL is not available"),
        (["bench", "--backend", "gpu-only"], 4, "CUDA is not available"),
        (["bench", "--backend", "metal"], 2, "give cpu, gpu, cuda or opencl"),
        (["verify", "--backend", "opencl"], 4, "there is no such device"),
    ],
)
def test_the_command_says_what_is_wrong(words, code, message):
    done = run_program("redpoll", *words, DEMO_MODEL)
    assert done.returncode == code
    assert message in done.stderr

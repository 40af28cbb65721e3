"""What a call needs of its caller's thread, and leaves as it was."""

import contextlib
import ctypes
import os
import platform
import sys
import threading

import numpy as np
import pytest
from harness.model import Node, Tensor, constant, feed, write_model
from harness.native import Interpreter, RedpollError
from harness.subgraphs import function, repeat
from harness.transformers import binary, composite, normal, rms_norm

LIBM = ctypes.CDLL("libm.so.6")
ROUND_UP = {"x86_64": 0x800, "aarch64": 0x400000}[platform.machine()]


@pytest.mark.parametrize("fails", [False, True])
def test_the_floating_point_mode_is_the_callers_own(fails):
    ones, little = np.ones(100_000, "f4"), np.float32(2**-30)
    sums = Interpreter(Node("ADD", [feed(ones), constant([little])], [Tensor()]), threads=2)
    look_up = Interpreter(Node("GATHER", [constant(ones), feed([0])], [Tensor()]))
    LIBM.fesetround(ROUND_UP)
    try:
        (got,) = sums(ones)
        with pytest.raises(RedpollError) if fails else contextlib.nullcontext():
            look_up(np.int32([10**6 * fails]))
        own_sum = ones[0] + little
    finally:
        LIBM.fesetround(0)
    np.testing.assert_array_equal(got, ones)
    assert own_sum > 1
    assert np.float32(2**-126) / np.float32(4) * np.float32(4) == np.float32(2**-126)


@pytest.mark.skipif(bool(os.environ.get("LD_PRELOAD")), reason="a sanitizer's frames are larger")
def test_the_deepest_nesting_fits_a_stack_of_256_kilobytes(monkeypatch):
    def within(depth):
        def steps(b, x):
            if depth:
                return repeat(b, constant(1), within(depth - 1), x)
            x = binary(b, "MUL", x, constant(normal((9, 1))))
            return b.put(
                composite("rms_norm", rms_norm(1e-5), [x, constant(normal(3))], epsilon=1e-5)
            )

        return steps

    monkeypatch.setenv("REDPOLL_LIMITS", "nesting=128")
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))  # for the writer
    x, results = normal((9, 3), 1), []
    deep, flat = (write_model(function(within(depth), feed(x))) for depth in (127, 0))
    usual = threading.stack_size(256 * 1024)
    thread = threading.Thread(target=lambda: results.extend(Interpreter(deep)(x)))
    thread.start()
    threading.stack_size(usual)
    thread.join()
    np.testing.assert_array_equal(results, Interpreter(flat)(x))

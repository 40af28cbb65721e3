"""What only the simulator can tell."""

import os
import re

import pytest
from harness.native import Interpreter, RedpollError
from on_device import (
    GPU_ONLY,
    OPENCL_ONLY,
    check_on_device,
    given,
    noise,
    oclgrind_findings,
    stored,
)

pytestmark = pytest.mark.skipif("OCLGRIND_DATA_RACES" not in os.environ, reason="needs Oclgrind")


def test_a_planted_race_is_found(b, spy, monkeypatch):
    monkeypatch.setenv("SPY_PREFIX", "#define get_global_id(axis) (get_global_id(axis) / 2)\n")
    b("ABS", given(64))
    Interpreter(b.graph(), backend=OPENCL_ONLY)(noise(64))
    assert "data race" in oclgrind_findings()
    os.remove(os.environ["OCLGRIND_LOG"])


def test_gpu_checks_an_opencl_device_too(b, spy, monkeypatch, tmp_path):
    monkeypatch.setenv("REDPOLL_CUDA_LIBRARY", str(tmp_path / "absent.so"))
    b("ABS", given(4))
    check_on_device(b.graph(), backend=GPU_ONLY)
    monkeypatch.setenv("REDPOLL_CACHE_DIR", str(tmp_path / "other"))
    monkeypatch.setenv("SPY_PREFIX", "#undef as_char4\n#define as_char4(x) ((char4)1)\n")
    with pytest.raises(RedpollError, match="OpenCL has failed its check on Oclgrind"):
        Interpreter(b.graph(), backend=GPU_ONLY)


def global_bytes_read(counts):
    """From Oclgrind's counts of instructions, in which a vloadN of floats is a call."""
    loads = re.findall(r"load global \(([\d,]+) bytes\)", counts)
    calls = re.findall(r"([\d,]+) - call _Z\dvload(\d+)\w*AS1Kf", counts)
    assert loads
    return sum(int(size.replace(",", "")) for size in loads) + sum(
        int(count.replace(",", "")) * int(lanes) * 4 for count, lanes in calls
    )


def test_a_product_reads_an_eighth_of_what_a_tile_in_registers_does(b, monkeypatch, capfd):
    """A work-item with 4 by 8 sums reads 12 floats for 32 products. REDPOLL_TEST_SIDE=512 takes
    minutes; any multiple of the tile gives the same ratio."""
    side = int(os.environ.get("REDPOLL_TEST_SIDE", 128))
    monkeypatch.setenv("OCLGRIND_INST_COUNTS", "1")
    b("FULLY_CONNECTED", given(side, side), stored(side, side))
    check_on_device(b.graph())
    assert 2 * 4 * side**2 <= global_bytes_read(capfd.readouterr().out) <= side**3 * 4 * 12 / 32 / 8

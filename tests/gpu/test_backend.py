"""How the back end divides, transfers, caches and fails, on OpenCL."""

import os
import shutil

import numpy as np
import pytest
from harness.compare import assert_close
from harness.model import Tensor, constant, feed, options, write_model
from harness.native import Interpreter, RedpollError
from harness.programs import run_program
from on_device import (
    FLOAT_ROUNDING,
    GPU,
    OPENCL,
    OPENCL_ONLY,
    Builder,
    check_on_device,
    given,
    noise,
    stored,
)


def residual_block():
    b, x = Builder(), given(1, 5, 5, 8)
    chosen = options("Conv2D", strideW=1, strideH=1)
    y = b("PRELU", b("CONV_2D", x, stored(8, 3, 3, 8), stored(8), options=chosen), stored(8))
    y = b("TANH", b("SUB", given(8), b("ADD", x, y)))
    b("RESHAPE", y, constant([-1]))
    return b.graph()


def with_a_cpu_node():
    b = Builder()
    x = b("ABS", given(3, 4))
    b("SUB", x, b("CUMSUM", x, constant(1)))
    return b.graph()


def test_a_call_has_one_upload_one_download_and_fused_launches(spy):
    graph = residual_block()
    device = Interpreter(graph, backend=OPENCL_ONLY)
    inputs = [tensor.value for tensor in graph.inputs]
    device(*inputs)
    counters = ("uploads", "downloads", "launches", "compilations")
    list(map(spy, counters))
    (got,) = device(*inputs)
    assert list(map(spy, counters)) == [1, 1, 2, 0]
    assert_close(got, Interpreter(graph)(*inputs)[0], FLOAT_ROUNDING)


def test_launches_are_flushed_as_they_are_made(spy):
    b, x = Builder(), given(2, 3)
    for _ in range(40):
        x = b("TRANSPOSE", x, constant([1, 0]))
    spy("most_unflushed")
    check_on_device(b.graph())
    assert 0 < spy("most_unflushed") <= 16
    assert spy("unflushed_launches") == 0


def tuned_graph():
    b = Builder()
    b(
        "SOFTMAX",
        b("TRANSPOSE", given(40, 50), constant([1, 0])),
        options=options("Softmax", beta=1),
    )
    return b.graph()


def test_a_second_start_compiles_nothing_and_a_damaged_cache_is_rebuilt(spy, tmp_path):
    def compilations():
        spy("compilations")
        check_on_device(tuned_graph())
        return spy("compilations")

    assert [compilations(), compilations()] == [2, 0]
    assert spy("launches") > 4
    assert (compilations(), spy("launches")) == (0, 2), "it was tuned again"
    files = sorted((tmp_path / "cache").iterdir())
    assert sorted(file.suffix for file in files) == [".program", ".program", ".tuning"]
    for damage in (lambda data: data[:-9], lambda data: data[:2] + b"\xff" + data[3:]):
        for file in files:
            file.write_bytes(damage(file.read_bytes()))
        assert [compilations(), compilations()] == [2, 0]


def test_the_cache_loses_its_oldest_entries_and_nothing_else(tmp_path):
    (folder := tmp_path / "cache").mkdir()
    names = [f"{age:016x}.program" for age in range(4)] + ["notes.program", f"{0:016x}.txt"]
    for index, name in enumerate(names):
        (folder / name).touch()
        os.truncate(folder / name, 100 << 20)
        os.utime(folder / name, (0, 1000 - index))
    check_on_device(tuned_graph())
    assert [(folder / name).exists() for name in names] == [True, True, False, False, True, True]
    assert len(list(folder.iterdir())) == 4 + 3


def test_a_cache_that_cannot_be_written_is_no_error(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REDPOLL_CACHE_DIR", str(tmp_path / "file/below"))
    check_on_device(residual_block())


def test_plain_kernels_agree(monkeypatch, spy):
    check_on_device(residual_block())
    spy("compilations")
    monkeypatch.setenv("REDPOLL_OPENCL_KERNELS", "plain")
    check_on_device(residual_block())
    assert spy("compilations") > 0, "the tuned programs served again"


def test_resized_inputs_and_batches():
    graph = residual_block()
    device, reference = Interpreter(graph, backend=OPENCL_ONLY), Interpreter(graph)
    for shape in [(1, 5, 5, 8), (3, 9, 4, 8), (1, 5, 5, 8)]:
        inputs = noise(*shape), noise(8)
        assert_close(device(*inputs)[0], reference(*inputs)[0], FLOAT_ROUNDING)


def test_a_resize_uploads_no_weights_and_tunes_nothing(spy, tmp_path):
    b = Builder()
    y = b("ADD", b("FULLY_CONNECTED", given(1, 64), stored(300, 64), stored(300)), stored(300))
    b("TRANSPOSE", b("FULLY_CONNECTED", y, stored(37, 300)), constant([1, 0]))
    device, reference = Interpreter(b.graph(), backend=OPENCL_ONLY), Interpreter(b.graph())
    spy("uploaded_bytes")
    device(noise(40, 64))
    assert spy("uploaded_bytes") > 4 * 300 * (64 + 37)
    shutil.rmtree(tmp_path / "cache")
    for rows in (1, 41, 2):
        x = noise(rows, 64)
        assert_close(device(x)[0], reference(x)[0], FLOAT_ROUNDING)
        assert x.nbytes <= spy("uploaded_bytes") <= x.nbytes + 64
    assert not list(tmp_path.glob("cache/*.tuning"))


def test_what_the_device_lacks_runs_on_the_cpu_or_is_refused():
    graph = with_a_cpu_node()
    check_on_device(graph, backend=OPENCL)
    assert Interpreter(graph, backend=OPENCL).placement() == [
        ("ABS", True, None),
        ("CUMSUM", False, "there is no kernel for this operator"),
        ("SUB", True, None),
    ]
    with pytest.raises(RedpollError, match=r"opencl-only.* node 1 \(CUMSUM\): there is no kernel"):
        check_on_device(graph)


def test_a_kernel_that_does_not_compile_costs_only_its_node_and_is_reported(
    spy, monkeypatch, capfd
):
    monkeypatch.setenv("SPY_PREFIX", "#undef sin\n#define sin(x) broken\n")
    b = Builder()
    b("ABS", b("NEG", b("SIN", b("FULLY_CONNECTED", given(2, 4), stored(3, 4)))))
    check_on_device(b.graph(), backend=OPENCL)
    assert (
        capfd.readouterr().err.count("redpoll: a part of the model runs on the CPU, because") == 1
    )
    nodes = Interpreter(b.graph(), backend=OPENCL).placement()
    assert [is_on_device for _, is_on_device, _ in nodes] == [True, False, True, True]
    assert "'broken'" in nodes[1][2]
    with pytest.raises(RedpollError, match=r"node 1 \(SIN\): the OpenCL driver cannot compile"):
        check_on_device(b.graph())


def test_a_driver_that_compiles_nothing_leaves_all_to_the_cpu(spy, monkeypatch):
    monkeypatch.setenv("SPY_PREFIX", "#error broken driver\n")
    check_on_device(residual_block(), backend=OPENCL)
    for _, is_on_device, reason in Interpreter(residual_block(), backend=OPENCL).placement():
        assert (is_on_device, "broken driver" in reason) == (False, True)


def test_gpu_takes_a_cpu_device_only_by_name(monkeypatch, tmp_path):
    monkeypatch.setenv("REDPOLL_CUDA_LIBRARY", str(tmp_path / "absent.so"))
    _, is_on_device, reason = Interpreter(residual_block(), backend=GPU).placement()[0]
    if is_on_device:
        pytest.skip("this machine has a GPU")
    assert reason.startswith("CUDA is not available: ")
    assert reason.endswith("; OpenCL is not available: no installed driver offers a GPU")
    monkeypatch.setenv("REDPOLL_OPENCL_DEVICE", "-")
    assert Interpreter(residual_block(), backend=GPU).placement()[0][1]


def test_the_embedded_profile_needs_64_bit_integers(spy, monkeypatch):
    monkeypatch.setenv("SPY_EMBEDDED", "cl_khr_icd")
    with pytest.raises(RedpollError, match="has the embedded profile without 64-bit integers"):
        check_on_device(residual_block())
    monkeypatch.setenv("SPY_EMBEDDED", "cl_khr_icd cles_khr_int64")
    check_on_device(residual_block())


def test_an_index_out_of_range_is_an_error_each_time_and_only_then():
    b = Builder()
    b("GATHER", stored(4, 3), feed([0, 1]))
    device = Interpreter(b.graph(), backend=OPENCL_ONLY)
    for bad in (4, -1):
        with pytest.raises(RedpollError, match="an index of node 0 is out of range"):
            device(np.int32([0, bad]))
        assert_close(device(np.int32([3, 0]))[0], stored(4, 3).value[[3, 0]])


def verify(graph, folder, *more):
    (folder / "model.tflite").write_bytes(write_model(graph))
    return run_program("redpoll", "verify", folder / "model.tflite", "--backend", "opencl", *more)


def test_verify_agrees_and_lists_what_stays_on_the_cpu(tmp_path):
    done = verify(with_a_cpu_node(), tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "node 1 (CUMSUM): there is no kernel for this operator" in done.stdout
    assert "All 3 nodes agree with the plain kernels; 2 of them ran on the device." in done.stdout


def test_verify_names_the_first_node_that_differs(spy, monkeypatch, tmp_path):
    monkeypatch.setenv("SPY_PREFIX", "#undef cos\n#define cos(x) sin(x)\n")
    b = Builder()
    b("NEG", b("COS", b("ABS", given(3, 4))), out=Tensor())
    done = verify(b.graph(), tmp_path)
    assert done.returncode == 7
    assert "node 1 (COS) is the first that differs" in done.stderr

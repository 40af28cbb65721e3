"""The CUDA driver against its test double: choosing it, failing, and what crosses the bus."""

import pytest
from decoder import SMOLLM2, Decoder
from harness.compare import assert_close
from harness.model import constant, options
from harness.native import Interpreter, RedpollError, call
from on_device import (
    CUDA,
    CUDA_ONLY,
    FLOAT_ROUNDING,
    GPU,
    GPU_ONLY,
    check_on_device,
    given,
    noise,
    stored,
)
from resident import Resident


@pytest.fixture
def graph(b, cuda, monkeypatch, tmp_path):
    monkeypatch.setenv("REDPOLL_OPENCL_LIBRARY", str(tmp_path / "absent.so"))
    y = b("FULLY_CONNECTED", given(40, 24), stored(48, 24), stored(48))
    b("SOFTMAX", b("TRANSPOSE", y, constant([1, 0])), options=options("Softmax", beta=1))
    return b.graph()


def test_a_call_replays_one_graph(graph, cuda):
    device = Interpreter(graph, backend=CUDA_ONLY, profile=True)
    device(graph.inputs[0].value)
    cuda.counts.clear()
    device(graph.inputs[0].value)
    for name in ("cuCtxPushCurrent_v2", "cuCtxPopCurrent_v2", "uploaded", "downloaded"):
        del cuda.counts[name]
    assert cuda.counts == {
        "cuMemcpyHtoDAsync_v2": 1, "cuGraphLaunch": 1, "kernels": 3,
        "cuMemcpyDtoHAsync_v2": 1, "cuStreamSynchronize": 1,
    }  # fmt: skip
    assert device.operators_run() == ["CUDA"]


def test_nothing_crosses_the_bus_if_inputs_and_outputs_stay(graph, cuda):
    device = Resident(graph, backend=CUDA_ONLY)
    device.keep(graph.inputs[0])
    device.keep(graph.outputs[0], start=noise(48, 40))
    device.step()
    cuda.counts.clear()
    device.step()
    assert [cuda.counts[name] for name in ("kernels", "uploaded", "downloaded", "copied")] == [
        3,
        0,
        0,
        0,
    ]


def test_a_second_start_compiles_nothing(graph, cuda):
    for compilations in (3, 0):
        cuda.counts.clear()
        check_on_device(graph, backend=CUDA_ONLY)
        assert cuda.counts["nvrtcCompileProgram"] == compilations


@pytest.mark.parametrize("allow_float16", [False, True])
def test_gpu_takes_cuda_after_its_check(graph, cuda, allow_float16, capfd):
    device = Interpreter(graph, backend=GPU_ONLY, allow_float16=allow_float16)
    assert cuda.counts["kernels"] >= 4
    assert device.placement()[0][1]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("right", "wrong"),
    [(b"return fmaf(x,y,sum);", b"return x * y;"), (b'"r"(y0),"r"(y1)', b'"r"(y1), "r"(y0)')],
    ids=["floats", "tensor cores"],
)
def test_gpu_refuses_a_device_that_computes_wrongly(graph, cuda, capfd, right, wrong):
    cuda.tamper = lambda source: source.replace(right, wrong)
    check_on_device(graph, backend=GPU)
    assert (
        "because CUDA has failed its check on Double of sm_87: a product" in capfd.readouterr().err
    )
    with pytest.raises(RedpollError, match="has failed its check"):
        Interpreter(graph, backend=GPU_ONLY)


def test_a_machine_without_a_device_says_so_only_when_asked(graph, cuda, capfd):
    cuda.failures["cuInit"] = 0
    reason = Interpreter(graph, backend=GPU).placement()[0][2]
    assert reason.startswith(
        "CUDA is not available: cuInit failed with CUDA error 100 (CUDA_ERROR_NO_DEVICE)"
    )
    assert capfd.readouterr().err == ""


def test_a_device_newer_than_nvrtc_gets_ptx(graph, cuda):
    cuda.capability = 120
    check_on_device(graph, backend=CUDA_ONLY)
    assert (cuda.counts["nvrtcGetPTX"], cuda.counts["nvrtcGetCUBIN"]) == (3, 0)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("capability", 35, "NVRTC 12.6 is too new for sm_35"),
        ("driver_version", 11040, "a driver of CUDA 11"),
    ],
)
def test_an_unsuitable_nvrtc_is_named(graph, cuda, name, value, message):
    setattr(cuda, name, value)
    with pytest.raises(RedpollError, match=message):
        Interpreter(graph, backend=CUDA_ONLY)


@pytest.mark.parametrize(
    "function",
    ["cuStreamCreate", "cuMemAlloc_v2", "cuMemsetD8Async", "cuModuleLoadData",
     "cuModuleGetFunction", "cuGraphAddKernelNode", "cuGraphInstantiate"],
)  # fmt: skip
def test_a_failure_while_planning_leaves_work_to_the_cpu_and_leaks_nothing(graph, cuda, function):
    for successes in range(1 if function == "cuStreamCreate" else 3):
        cuda.counts.clear()
        cuda.failures[function] = successes
        device = Interpreter(graph, backend=CUDA)
        x = graph.inputs[0].value
        assert_close(device(x)[0], Interpreter(graph)(x)[0], FLOAT_ROUNDING)
        reasons = [reason for _, _, reason in device.placement() if reason]
        assert successes or f"{function} failed with CUDA error 2" in reasons[0]


def test_a_failure_in_a_call_is_an_error_and_the_next_call_works(graph, cuda):
    device, x = Interpreter(graph, backend=CUDA), graph.inputs[0].value
    (first,) = device(x)
    cuda.failures["cuGraphLaunch"] = 0
    with pytest.raises(RedpollError, match="cuGraphLaunch failed"):
        device(-x)
    cuda.failures.clear()
    assert_close(device(x)[0], first)


@pytest.mark.parametrize(
    ("right", "wrong", "finding"),
    [
        (b"__syncthreads()", b"", "threads race in shared memory"),
        (b"* RP_GPU_UNIT)", b"* RP_GPU_UNIT + 4)", "is not aligned"),
        (b"* RP_GPU_UNIT)", b"* RP_GPU_UNIT + 128)", "outside every allocation"),
        (b"(GROUP,1)", b"(GROUP, 16)", "bytes spill stores"),
    ],
)
def test_the_double_finds_planted_faults(graph, cuda, right, wrong, finding):
    cuda.capability, cuda.units = 90, 1
    cuda.tamper = lambda source: source.replace(right, wrong)
    with pytest.raises(RedpollError):
        check_on_device(graph, backend=CUDA_ONLY)
    assert finding in cuda.findings[0]
    cuda.findings.clear()


def test_a_step_of_decoding_by_counts(cuda):
    """With SmolLM2's sizes. test_transformers.py checks the results of a smaller network."""
    cuda.runs_kernels = False
    decoder = Decoder(SMOLLM2, "int8")
    device = Resident(decoder.graph, backend=CUDA_ONLY, skips_masked_keys=True)
    for pair in zip(decoder.caches, decoder.updated, strict=True):
        device.keep(*pair)
    cuda.counts.clear()
    call("rp_runner_prepare", device.runner())
    weights = {t for node in decoder.graph.nodes for t in node.inputs if t.is_constant}
    assert cuda.counts["uploaded"] < 1.03 * sum(tensor.value.nbytes for tensor in weights)
    cuda.counts.clear()
    device.step(*decoder.inputs(5, 9))
    assert cuda.counts["uploaded"] + cuda.counts["downloaded"] < 1e6
    assert (cuda.counts["cuGraphLaunch"], cuda.counts["copied"]) == (1, 0)
    assert SMOLLM2.layers < cuda.counts["kernels"] <= 8 * SMOLLM2.layers

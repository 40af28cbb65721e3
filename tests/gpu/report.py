"""Checks a GPU against the CPU, and times it beside PyTorch; see docs/gpu.md."""

import argparse
import ctypes as c
import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

HERE = Path(__file__).parent
sys.path += [str(HERE.parent / "python"), str(HERE.parents[1] / "bench")]

import architectures  # noqa: E402
import numpy as np  # noqa: E402
from decoder import SMOLLM2, Decoder  # noqa: E402
from harness.model import TYPE_NAMES, Graph, Node, Tensor, dtype_of, feed, schema  # noqa: E402
from harness.native import Interpreter, RedpollError, call, library  # noqa: E402
from on_device import CUDA, CUDA_ONLY, GPU_ONLY, OPENCL, OPENCL_ONLY  # noqa: E402
from resident import Resident  # noqa: E402

KERNEL_TESTS = ["operations", "products", "transformers", "device_buffers"]
NETWORKS = [architectures.mobilenet_v2, architectures.resnet50, architectures.encoder_l6]
POSITION = 255
CPU, BACKENDS = 1, {"cuda": (CUDA, CUDA_ONLY), "opencl": (OPENCL, OPENCL_ONLY)}
# Mean errors, as shares of the CPU's mean magnitude. In 8 bits a rounding that falls the other way
# spreads through the later layers.
ALLOWED = {"float32": 1e-4, "float16": 2e-2, "8 bits": 5e-2}


def device_name(backend):
    library().rp_interpreter_device.restype = c.c_char_p
    interpreter = Interpreter(Graph([Node("ABS", [feed([1.0])], [Tensor()])]), backend=backend)
    return library().rp_interpreter_device(interpreter.handle).decode()


def mean_error(got, want):
    pairs = [(x.astype("f8"), y.astype("f8")) for x, y in zip(got, want, strict=True)]
    return np.max([abs(x - y).mean() / max(abs(y).mean(), 1e-30) for x, y in pairs if y.size])


def median_milliseconds(run, seconds=0.5):
    times, end = [], time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        began = time.perf_counter()
        run()
        times.append(time.perf_counter() - began)
    return 1e3 * statistics.median(times)


def has_bytes(model):
    graph = schema.Model.GetRootAs(model).Subgraphs(0)
    return any("int8" in TYPE_NAMES[graph.Tensors(i).Type()] for i in range(graph.TensorsLength()))


def made_up_inputs(interpreter, path):
    """The arrays in_0, in_1, ... of NAME.npz beside the model, or else seeded random ones."""
    given = np.load(path.with_suffix(".npz")) if path.with_suffix(".npz").exists() else {}
    runner, rng = interpreter.runner(), np.random.default_rng(0)
    for index in range(library().rp_runner_input_count(runner)):
        view = library().rp_runner_input(runner, index).contents
        kind, shape = dtype_of(TYPE_NAMES[view.type]), view.shape.dims[: view.shape.rank]
        yield given.get(
            f"in_{index}", (rng.random(shape) * (100 if kind.itemsize == 1 else 1)).astype(kind)
        )


class Report:
    def __init__(self, driver, seconds):
        self.driver, (self.backend, self.strict_backend) = driver, BACKENDS[driver]
        self.deadline, self.failures, self.torch = time.monotonic() + seconds, [], None

    def attempt(self, title, work):
        """`work` returns whether it passed, and a line. One failure does not stop the rest."""
        try:
            if time.monotonic() > self.deadline:
                raise TimeoutError("there was no time left")
            passed, line = work()
        except Exception as error:
            passed, line = False, f"{type(error).__name__}: {error}"
        print(f"{'ok    ' if passed else 'FAILED'} {title:<44} {line}", flush=True)
        self.failures += [title] * (not passed)

    def check_kernels(self):
        files = [HERE / f"test_{name}.py" for name in KERNEL_TESTS]
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider", *files],
            env={
                **os.environ,
                "REDPOLL_TEST_DEVICE": self.driver,
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            },
            capture_output=True,
            text=True,
            timeout=(self.deadline - time.monotonic()) / 2,
            check=False,
        )
        text = (done.stdout + done.stderr).strip()
        return done.returncode == 0, text[-6000:] if done.returncode else text.splitlines()[-1]

    def check_file(self, path):
        cpu, device = (Interpreter(path.read_bytes(), backend=each) for each in (CPU, self.backend))
        inputs = list(made_up_inputs(cpu, path))
        error = mean_error(device(*inputs), cpu(*inputs))
        nodes = device.placement()
        left = [reason for _, _, reason in nodes if reason]
        failures = [reason for reason in left if "failed" in reason or "cannot compile" in reason]
        invoke = partial(call, "rp_runner_invoke", device.runner())
        return (
            error <= ALLOWED["8 bits" if has_bytes(cpu.bytes) else "float32"] and not failures,
            f"error {error:.0e}, {median_milliseconds(invoke, 0.1):.3f} ms, "
            f"{len(left)} of {len(nodes)} nodes on the CPU {' '.join(failures[:1])}",
        )

    def race(self, graph, want, precision, in_torch, inputs=(), caches=(), **options):
        """All tensors stay on the device, as PyTorch's do, but for `inputs` and their results."""
        is_half, began = precision == "float16", time.perf_counter()
        device = Resident(graph, backend=self.strict_backend, allow_float16=is_half, **options)
        for pair in caches:
            device.keep(*pair)
        if not inputs:
            device.keep(graph.inputs[0])
            result = device.keep(graph.outputs[0], start=np.zeros_like(want))
        got = device.step(*inputs) or [result.read()]
        start, error = time.perf_counter() - began, mean_error(got, [want])
        own = median_milliseconds(partial(call, "rp_runner_invoke", device.runner()))
        line = f"error {error:.0e}, cold start {start:.1f} s, {own:.3f} ms"
        if self.torch and in_torch:
            theirs = median_milliseconds(self.torch.as_cuda_graph(in_torch, is_half))
            line += f"; PyTorch {theirs:.3f} ms, {theirs / own:.2f} times as long"
        return error <= ALLOWED[precision], line

    def time_network(self, architecture):
        graph = architecture()
        (want,) = Interpreter(graph, backend=CPU, threads=8)(graph.inputs[0].value)
        kind = "encoder" if len(graph.inputs[0].shape) == 3 else "classifier"
        in_torch = self.torch and partial(getattr(self.torch, kind), graph)
        for precision in ("float32", "float16"):
            self.attempt(
                f"{architecture.__name__}, {precision}",
                partial(self.race, graph, want, precision, in_torch),
            )

    def time_decoding(self, sizes, position):
        for weight_type, precisions in ("int8", ["8 bits"]), ("float32", ["float32", "float16"]):
            decoder = Decoder(sizes, weight_type)
            inputs, graph = decoder.inputs(5, position), decoder.graph
            cpu = Interpreter(graph, backend=CPU, threads=8, skips_masked_keys=True)
            want = cpu(*inputs, *(cache.value for cache in decoder.caches))[0]
            del cpu
            caches = list(zip(decoder.caches, decoder.updated, strict=True))
            in_torch = (
                weight_type != "int8"
                and self.torch
                and partial(self.torch.decoder, sizes, position)
            )
            for precision in precisions:
                work = partial(
                    self.race,
                    graph,
                    want,
                    precision,
                    in_torch,
                    inputs,
                    caches,
                    skips_masked_keys=True,
                )
                self.attempt(f"a step of decoding, {precision}", work)


def find_nvrtc():
    """PyTorch's wheels bring NVRTC, and a machine may have no other."""
    for folder in sys.path:
        for path in sorted(Path(folder).glob("nvidia/*/lib/libnvrtc.so.*")):
            os.environ.setdefault("REDPOLL_NVRTC_LIBRARY", str(path))


def choose_driver(asked):
    for driver, (_, strict) in BACKENDS.items():
        try:
            if asked in (None, driver):
                print(f"{device_name(strict)}, through {driver}")
                return driver
        except RedpollError as error:
            print(error)
    sys.exit("There is no device to report on.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help=".tflite files to check as well")
    parser.add_argument("--driver", choices=list(BACKENDS), help="by default the first that opens")
    parser.add_argument(
        "--seconds", type=float, default=360, help="after which nothing more starts"
    )
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REDPOLL_CACHE_DIR"] = folder
        find_nvrtc()
        has_torch = (
            importlib.util.find_spec("torch")
            and importlib.import_module("torch").cuda.is_available()
        )
        report = Report(choose_driver(chosen.driver), chosen.seconds)
        report.torch = has_torch and importlib.import_module("report_torch")
        if not has_torch:
            print("There is no PyTorch with CUDA to compare with.")
        report.attempt("--backend gpu finds a device", lambda: (True, device_name(GPU_ONLY)))
        report.attempt("every operation", report.check_kernels)
        for architecture in NETWORKS:
            report.time_network(architecture)
        report.time_decoding(SMOLLM2, POSITION)
        for path in chosen.models:
            report.attempt(path.stem, partial(report.check_file, path))
    sys.exit(f"FAILED: {', '.join(report.failures)}" if report.failures else 0)


if __name__ == "__main__":
    main()

"""Holds a device's results against the CPU's.

REDPOLL_TEST_DEVICE is opencl (the default), cuda, or an architecture such as sm_87 for the test
double of CUDA.
"""

import os
from pathlib import Path

import numpy as np
from harness.compare import EXACT, Tolerance, assert_close
from harness.model import Graph, Node, Quant, Tensor, constant, feed
from harness.native import Interpreter

OPENCL, OPENCL_ONLY, GPU, GPU_ONLY, CUDA, CUDA_ONLY = 2, 3, 5, 6, 7, 8
TESTED = os.environ.get("REDPOLL_TEST_DEVICE", "opencl")
DEVICE, DEVICE_ONLY = (OPENCL, OPENCL_ONLY) if TESTED == "opencl" else (CUDA, CUDA_ONLY)
FLOAT_ROUNDING = Tolerance(relative=2e-5)


def noise(*shape, low=-2, high=2):
    return np.random.default_rng(shape).uniform(low, high, shape).astype("f4")


def given(*shape, **limits):
    return feed(noise(*shape, **limits))


def stored(*shape, **limits):
    return constant(noise(*shape, **limits)[..., ::-1].copy() if shape else np.float32(0.7))


def quantized(type_name, shape, scale=0.02, zero_point=3, hold=feed):
    zero_point += 128 * (type_name == "uint8")
    low = np.iinfo(type_name).min + 1
    values = np.random.default_rng(shape).integers(low, low + 255, shape)
    return hold(values, type_name, Quant(scale, zero_point))


class Builder:
    """Collects nodes: `y = b("ADD", x, x)`. An output is like the first input unless given."""

    def __init__(self):
        self.nodes = []

    def __call__(self, op, *inputs, options=None, out=None, count=1):
        outputs = out or [Tensor(inputs[0].type, quant=inputs[0].quant) for _ in range(count)]
        outputs = outputs if isinstance(outputs, list) else [outputs]
        self.nodes.append(Node(op, list(inputs), outputs, options))
        return outputs[0] if len(outputs) == 1 else outputs

    def graph(self):
        """Its outputs are the tensors that no node reads."""
        read = {tensor for node in self.nodes for tensor in node.inputs}
        return Graph(
            self.nodes, outputs=[t for n in self.nodes for t in n.outputs if t not in read]
        )


def oclgrind_findings():
    """Oclgrind exits with 0 whatever it finds, and starts its log anew for each interpreter."""
    log = Path(os.environ["OCLGRIND_LOG"])
    return log.read_text() if log.exists() else ""


def check_on_device(graph, tolerance=None, calls=1, backend=DEVICE_ONLY, **options):
    """Integers must be exact, and floats agree up to rounding. Returns the device's outputs."""
    inputs = [tensor.value for tensor in graph.inputs]
    reference = Interpreter(graph, skips_masked_keys=options.get("skips_masked_keys", False))
    device = Interpreter(graph, backend=backend, **options)
    for _ in range(calls):
        results = device(*inputs)
        for got, want in zip(results, reference(*inputs), strict=True):
            assert_close(
                got, want, tolerance or (FLOAT_ROUNDING if got.dtype.kind == "f" else EXACT)
            )
    del device
    assert oclgrind_findings() == ""
    return results

"""The generators' nodes on a device against the CPU, one by one and then as fused chains.

REDPOLL_SEEDS=FIRST:END chooses the seeds. Each graph costs a few compilations.
"""

import os

import generators  # noqa: F401
import pytest
from harness.compare import Tolerance, assert_close, isolate
from harness.model import Graph
from harness.native import Interpreter
from harness.random_graph import GENERATORS, RandomGraph
from on_device import DEVICE, check_on_device

LOWERED = """
ABS ADD ARG_MAX ARG_MIN ATAN2 AVERAGE_POOL_2D BATCH_MATMUL BATCH_TO_SPACE_ND BROADCAST_TO CAST CEIL
CONCATENATION CONV_2D COS DEPTHWISE_CONV_2D DEPTH_TO_SPACE DEQUANTIZE DIV ELU EXP EXPAND_DIMS FLOOR
FULLY_CONNECTED GATHER GELU HARD_SWISH L2_NORMALIZATION L2_POOL_2D LEAKY_RELU LOG LOGISTIC
LOG_SOFTMAX MAXIMUM MAX_POOL_2D MEAN MINIMUM MIRROR_PAD MUL NEG PACK PAD PADV2 POW PRELU QUANTIZE
REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD RELU RELU6 RESHAPE RESIZE_BILINEAR
RESIZE_NEAREST_NEIGHBOR REVERSE_V2 ROUND RSQRT SIGN SIN SLICE SOFTMAX SPACE_TO_BATCH_ND
SPACE_TO_DEPTH SPLIT SPLIT_V SQRT SQUARE SQUARED_DIFFERENCE SQUEEZE STRIDED_SLICE SUB SUM TANH TILE
TRANSPOSE TRANSPOSE_CONV UNPACK DYNAMIC_UPDATE_SLICE EMBEDDING_LOOKUP EQUAL GREATER GREATER_EQUAL
LESS LESS_EQUAL LOGICAL_AND LOGICAL_NOT LOGICAL_OR NOT_EQUAL SELECT SELECT_V2
""".split()  # noqa: SIM905
# Their 8-bit results come from a float32 exponential or root, which may round the other way.
WITHIN_A_STEP = ("SOFTMAX", "LOG_SOFTMAX", "L2_NORMALIZATION")


class DeviceGraph(RandomGraph):
    """Each node's values are the device's own, so a fused chain must give the very same."""

    def check_node(self, node, values, tolerance):
        allowed = Tolerance(steps=int(node.op in WITHIN_A_STEP), relative=2e-5)
        try:
            return check_on_device(isolate(node, values), allowed, backend=DEVICE)
        except AssertionError as error:
            tensors = [t and (t.type, t.shape) for t in node.inputs]
            error.args = (f"{error}\nin {node.op} on {tensors}",)
            raise


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("REDPOLL_SEEDS", "6").split(":"))))
def test_chain(seed):
    built = DeviceGraph(f"device {seed}")
    for position in range(4 * seed, 4 * seed + 4):
        name = LOWERED[position * 29 % len(LOWERED)] if position % 2 else built.choice(LOWERED)
        GENERATORS[name](built, name)
    read = {tensor for node in built.nodes for tensor in node.inputs}
    graph = Graph(built.nodes, outputs=[t for n in built.nodes for t in n.outputs if t not in read])
    interpreter = Interpreter(graph, backend=DEVICE)
    results = interpreter(*(tensor.value for tensor in graph.inputs))
    assert any(is_on_device for _, is_on_device, _ in interpreter.placement())
    for tensor, got in zip(graph.outputs, results, strict=True):
        assert_close(got, tensor.value, Tolerance(relative=2e-5))

"""Subnormal numbers and NaN on a device."""

import numpy as np
import pytest
from harness.model import Node, Tensor, feed
from harness.native import run
from on_device import DEVICE_ONLY
from test_no_data import check_layer, layers


@pytest.mark.parametrize(("op", "function"), [("SIGN", np.sign), ("CEIL", np.ceil)])
def test_subnormal_numbers_and_nan_are_kept(op, function):
    x = np.float32([1e-39, -1e-39, 0, np.nan, -2.5])
    (got,) = run(Node(op, [feed(x)], [Tensor()]), backend=DEVICE_ONLY)
    np.testing.assert_array_equal(got, function(x))


@pytest.mark.parametrize(
    "node",
    {node.op: node for node in layers(3) if node.op != "CUMSUM"}.values(),
    ids=lambda node: node.op,
)
def test_nan_stays_within_its_windows(node):
    check_layer(node, np.nan, backend=DEVICE_ONLY)

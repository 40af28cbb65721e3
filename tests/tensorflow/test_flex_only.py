"""Networks of which every node is a Flex one, and how much of Flex's allow-list Redpoll has."""

import ctypes
import re
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from conversion import custom_codes
from harness.compare import Tolerance, assert_close
from harness.native import ROOT, Interpreter
from tensorflow.python.framework import op_def_registry


@pytest.mark.parametrize("threads", [1, 2])
def test_a_network_gets_the_fusions_of_builtins(threads):
    rng = np.random.default_rng(0)

    def weights(*shape):
        return tf.constant(rng.uniform(0.1, 1, shape), tf.float32)

    def normalised(x):
        return tf.compat.v1.nn.fused_batch_norm(
            x, *(weights(8) for _ in range(4)), is_training=False
        )[0]

    @tf.function(input_signature=[tf.TensorSpec([None, None, None, 3])], autograph=False)
    def network(x):
        x = tf.nn.relu6(normalised(tf.nn.conv2d(x, weights(3, 3, 3, 8) - 0.5, 1, "SAME")))
        x = tf.pad(x, [[0, 0], [0, 1], [0, 1], [0, 0]])
        x = normalised(tf.nn.depthwise_conv2d(x, weights(3, 3, 8, 1), [1, 2, 2, 1], "VALID"))
        return tf.nn.bias_add(tf.reduce_mean(x, [1, 2]) @ weights(8, 5), weights(5))

    converter = tf.lite.TFLiteConverter.from_concrete_functions(
        [network.get_concrete_function()], tf.Module()
    )
    converter.target_spec.supported_ops = [tf.lite.OpsSet.SELECT_TF_OPS]
    model = converter.convert()
    assert {"FlexConv2D", "FlexDepthwiseConv2dNative", "FlexMatMul"} <= set(custom_codes(model))
    interpreter = Interpreter(model, threads=threads, profile=True)
    for shape in [(1, 9, 8, 3), (2, 5, 12, 3), (1, 9, 8, 3)]:
        x = rng.normal(size=shape).astype("f4")
        assert_close(interpreter(x)[0], network(x).numpy(), Tolerance(relative=1e-5))
    assert interpreter.operators_run()[:3] == ["CONV_2D", "DEPTHWISE_CONV_2D", "MEAN"]


def allow_list():
    """Asks TensorFlow's own library about each of its operators."""

    class String(ctypes.Structure):
        """The first two members of libstdc++'s std::string."""

        _fields_ = (("data", ctypes.c_char_p), ("size", ctypes.c_size_t))

    library = ctypes.CDLL(str(Path(tf.__file__).with_name("libtensorflow_cc.so.2")))
    string = "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
    is_allowed = library[f"_ZN6tflite4flex19IsAllowlistedFlexOpERK{string}"]
    is_allowed.restype = ctypes.c_bool
    names = filter(op_def_registry.get, dir(tf.raw_ops))
    return {name for name in names if is_allowed(ctypes.byref(String(name.encode(), len(name))))}


def test_the_page_of_operators_counts_the_allow_list():
    page, allowed = (ROOT / "docs/operators.md").read_text(encoding="utf-8"), allow_list()
    covered = allowed & set(re.findall(r"`(\w+)`", page))
    assert f"{len(covered)} of the {len(allowed)} operators" in page

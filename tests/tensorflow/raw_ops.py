"""Holds a Flex node against TensorFlow's own kernel, and makes seeded inputs for it.

Arguments go in TensorFlow's order. An array is fed or stored by turns, a Python number or list is
always a constant, and a tuple is a list of tensors. Attributes go by name.
"""

import inspect
import itertools

import ml_dtypes
import numpy as np
import pytest
import tensorflow as tf
from conversion import as_array
from harness.compare import EXACT, Tolerance, assert_close
from harness.model import Node, Tensor, constant, feed, type_of
from harness.native import RedpollError, run
from harness.node_def import wrap_node_def

FLOATS = ["float32", "float64", "float16", "bfloat16"]
SIGNED = ["int8", "int16", "int32", "int64"]
INTEGERS = [*SIGNED, "uint8", "uint16", "uint32"]
COMPLEX = ["complex64", "complex128"]
WIDE = ["float32", "float64"]
INDICES = ["int32", "int64"]
MOVED = ["float32", "float16", "int8", "int64", "bool", "complex128", "string"]
ERRORS = {"float16": 4e-3, "bfloat16": 3e-2, "float64": 1e-12, "complex128": 1e-12}
turns = itertools.count()


class Maker:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def flag(self):
        return bool(self.int(0, 1))

    def pick(self, *choices):
        return choices[self.int(0, len(choices) - 1)]

    def ints(self, low, high, shape, dtype="int32"):
        return np.asarray(self.rng.integers(low, high + 1, shape), dtype)

    def shape(self, least_rank=0, most_rank=4, least=1, most=4):
        return self.ints(least, most, self.int(least_rank, most_rank)).tolist()

    def broadcasting(self, shape):
        return [self.pick(dim, dim, 1) for dim in shape[self.int(0, len(shape)) :]]

    def array(self, shape, dtype="float32", low=-4, high=4):
        if dtype == "string":
            return np.asarray(self.ints(0, 99, shape).astype("S"), object)
        if dtype == "bool":
            return self.ints(0, 1, shape, dtype)
        if "int" in dtype:
            return self.ints(
                max(int(low * 5), 0) if dtype[0] == "u" else int(low * 5), high * 5, shape, dtype
            )
        values = self.rng.uniform(low, high, shape)
        if "complex" in dtype:
            values = values + 1j * self.rng.uniform(low, high, shape)
        return np.asarray(values, getattr(ml_dtypes, dtype, dtype))


def cases(rounds=6, **choices):
    """Runs a test for each combination of the choices, in several rounds with new seeds."""

    def decorate(test):
        def repeated(**chosen):
            for seed in range(rounds):
                test(Maker([seed, *repr(chosen).encode()]), **chosen)

        parameters = list(inspect.signature(test).parameters.values())[1:]
        repeated.__signature__ = inspect.Signature(parameters)
        for name, values in choices.items():
            repeated = pytest.mark.parametrize(name, values)(repeated)
        return repeated

    return decorate


def by_name(name, arguments, convert):
    keys = list(inspect.signature(getattr(tf.raw_ops, name)).parameters)[: len(arguments)]
    return {
        key: list(map(convert, value)) if isinstance(value, tuple) else convert(value)
        for key, value in zip(keys, arguments, strict=True)
    }


def flex_node(name, arguments, attrs, operands=None):
    """An argument may also be a tf.DType, if `operands` gives the node's inputs."""

    def placeholder(value):
        return tf.compat.v1.placeholder(
            *((value,) if isinstance(value, tf.DType) else specs.pop(0))
        )

    flat = [x for value in arguments for x in (value if isinstance(value, tuple) else [value])]
    tensors = [tf.convert_to_tensor(x) for x in flat if not isinstance(x, tf.DType)]
    specs = [(x.dtype, x.shape if name.endswith("ND") else None) for x in tensors]
    with tf.Graph().as_default() as graph:
        getattr(tf.raw_ops, name)(**by_name(name, arguments, placeholder), **attrs)
    made = graph.get_operations()[-1]
    if operands is None:
        stores = next(turns) % 3 == 0
        is_fed = [isinstance(x, np.ndarray) and not stores for x in flat]
        operands = [
            (feed if fed else constant)(as_array(x)) for x, fed in zip(flat, is_fed, strict=True)
        ]
    outputs = [Tensor(each.dtype.name) for each in made.outputs]
    return Node(
        f"Flex{name}", operands, outputs, wrap_node_def(name, made.node_def.SerializeToString())
    )


def expect(name, *arguments, **attrs):
    results = getattr(tf.raw_ops, name)(**by_name(name, arguments, tf.convert_to_tensor), **attrs)
    return [as_array(x) for x in tf.nest.flatten(results) if x is not None]


def compute(name, *arguments, **attrs):
    return run(flex_node(name, arguments, attrs), threads=2)


def assert_alike(got, want, error=1.0):
    """`error` scales what the type's rounding allows, and 0 asks for equality."""
    for ours, theirs in zip(got, want, strict=True):
        allowed = error * ERRORS.get(type_of(theirs), 4e-6)
        is_rounded = type_of(theirs) in FLOATS + COMPLEX
        assert_close(ours, theirs, Tolerance(relative=allowed) if is_rounded else EXACT)


def check(name, *arguments, error=1.0, **attrs):
    assert_alike(compute(name, *arguments, **attrs), expect(name, *arguments, **attrs), error)


def check_refusal(name, *arguments, match, **attrs):
    with pytest.raises(tf.errors.OpError):
        expect(name, *arguments, **attrs)
    with pytest.raises(RedpollError, match=match):
        compute(name, *arguments, **attrs)

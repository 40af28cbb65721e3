"""NaN, infinities, zeros and numbers near the ends of the range, against TensorFlow's kernels."""

import numpy as np
import pytest
from raw_ops import WIDE, compute, expect

EXTREMES = [
    np.nan,
    np.inf,
    -np.inf,
    0,
    1,
    -1,
    0.5,
    -2,
    3,
    1e-8,
    -1e-8,
    50,
    -50,
    1e4,
    -1e4,
    1e30,
    -1e30,
]
# TensorFlow itself loses Elu and Selu near 0, Erf at infinity, and a huge SigmoidGrad.
UNARY = """Abs Neg Sign Square Round Rint Relu Relu6 LeakyRelu Reciprocal Sqrt Rsqrt Exp Log Tanh
Sigmoid Floor Ceil Softplus Softsign Acos Acosh Asin Asinh Atan Atanh Cosh Sinh Erfc
Expm1 Log1p"""
BINARY = """AddV2 Sub Mul RealDiv FloorDiv FloorMod TruncateDiv Maximum Minimum SquaredDifference
Atan2 Pow DivNoNan MulNoNan Xdivy Xlogy Xlog1py Less GreaterEqual Equal NotEqual ReluGrad Relu6Grad
LeakyReluGrad EluGrad SeluGrad SoftplusGrad TanhGrad"""


def check(name, *arguments):
    """Each element is held to its own size, unless it is too small for a float32 product."""
    (got,), (want,) = compute(name, *arguments), expect(name, *arguments)
    is_wrong = ~np.isclose(got, want, rtol=1e-5, atol=1e-30, equal_nan=True)
    wrong = [x[is_wrong].tolist() for x in (*arguments, got, want) if np.shape(x)[:1] == got.shape]
    assert list(zip(*wrong, strict=True)) == []


def pairs(dtype):
    return [each.ravel() for each in np.meshgrid(*[np.array(EXTREMES, dtype)] * 2)]


@pytest.mark.parametrize("dtype", WIDE)
@pytest.mark.parametrize("name", UNARY.split())
def test_unary_operators(name, dtype):
    check(name, np.array(EXTREMES, dtype))


@pytest.mark.parametrize("dtype", WIDE)
@pytest.mark.parametrize("name", BINARY.split())
def test_binary_operators(name, dtype):
    check(name, *pairs(dtype))


@pytest.mark.parametrize("dtype", WIDE)
@pytest.mark.parametrize("name", ["Max", "Min", "Sum", "Mean", "Prod"])
def test_reductions(name, dtype):
    check(name, np.stack(pairs(dtype), 1), 1)

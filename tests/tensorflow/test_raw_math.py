"""Arithmetic, reductions, linear algebra and transforms against TensorFlow's kernels."""

import numpy as np
from raw_ops import (
    COMPLEX,
    FLOATS,
    INDICES,
    INTEGERS,
    SIGNED,
    WIDE,
    assert_alike,
    cases,
    check,
    check_refusal,
    compute,
    expect,
)

REALS = FLOATS + INTEGERS
NUMBERS = REALS + COMPLEX


def pairs(table):
    return [(name, dtype) for names, dtypes in table for name in names for dtype in dtypes]


BINARY = [
    (["AddV2", "Sub", "Mul", "Div"], NUMBERS),
    (["RealDiv"], FLOATS + COMPLEX),
    (["Add"], ["float32", "string"]),
    (["FloorDiv", "FloorMod", "TruncateDiv", "Maximum", "Minimum"], WIDE + INTEGERS),
    (["Less", "LessEqual", "Greater", "GreaterEqual"], REALS),
    (["Equal", "NotEqual"], [*NUMBERS, "bool", "string"]),
    (["SquaredDifference"], FLOATS + INDICES + COMPLEX),
    (["Atan2", "ApproximateEqual", "Complex"], WIDE),
    (["BitwiseAnd", "BitwiseOr", "BitwiseXor", "LeftShift", "RightShift"], [*INTEGERS, "uint64"]),
    (["LogicalAnd", "LogicalOr"], ["bool"]),
]


@cases(rounds=3, case=pairs(BINARY))
def test_binary_operators(make, case):
    name, dtype = case
    shape = make.shape()
    x = make.array(shape, dtype)
    y = make.array(shape if name == "ApproximateEqual" else make.broadcasting(shape), dtype)
    if "Div" in name or "Mod" in name:
        y = np.where(y == 0, 3, y).astype(y.dtype)
    if dtype == "uint64":
        x = np.asarray(x * np.uint64(2**59 + 1))
    if x.shape == y.shape and "Equal" in name:
        y = np.where(make.array(shape, "bool"), x, y)
    check(name, x, y, **({"Tout": f"complex{x.itemsize * 16}"} if name == "Complex" else {}))


@cases(
    case=pairs(
        [
            (["DivNoNan", "MulNoNan", "Xdivy", "Xlogy", "Pow"], WIDE + COMPLEX),
            (["Xlog1py"], WIDE),
            (["Pow"], INDICES),
        ]
    )
)
def test_operators_with_a_case_for_zero(make, case):
    name, dtype = case
    x, y = (make.array([40], dtype, 0, 1) * make.ints(0, 1, 40, dtype) for _ in range(2))
    if dtype in COMPLEX and name not in ("DivNoNan", "MulNoNan"):
        x, y = x + (name == "Pow"), y + 1
    check(name, x, y)


UNARY = [
    (["Abs", "Neg", "Sign"], FLOATS + SIGNED),
    (["Neg", "Sign", "Sqrt", "Rsqrt", "Exp", "Log", "Square", "Reciprocal", "Conj"], COMPLEX),
    (["Square", "Round", "Relu", "Relu6"], FLOATS + INDICES),
    (["Reciprocal", "Inv", "Sqrt", "Rsqrt", "Exp", "Log", "Sin", "Cos", "Tanh", "Sigmoid"], FLOATS),
    (["Floor", "Ceil", "IsNan", "IsInf", "IsFinite", "Elu", "Selu", "Softplus"], FLOATS),
    (["Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Cosh", "Erfc", "Rint"], WIDE),
    (["Expm1", "Log1p", "Sinh", "Tan", "LeakyRelu"], FLOATS),
    (["Invert", "PopulationCount"], [*INTEGERS, "uint64"]),
    (["LogicalNot"], ["bool"]),
]


@cases(rounds=2, case=pairs(UNARY))
def test_unary_operators(make, case):
    name, dtype = case
    x = make.array([*make.shape(0, 2), 9], dtype)
    if name[:2] == "Is":
        x[..., :3] = [np.nan, np.inf, -np.inf]
    if name in ("Round", "Rint"):
        x[..., :3] = [0.5, 1.5, -2.5]
    check(name, x)


@cases(name=["Real", "Imag", "Angle", "ComplexAbs"], dtype=COMPLEX)
def test_parts_of_complex_numbers(make, name, dtype):
    z = make.array(make.shape(), dtype)
    check(name, z, Tout=z.real.dtype)


@cases(rounds=8, dtype=[*NUMBERS, "bool"])
def test_casts(make, dtype):
    check("Cast", make.array(make.shape(), dtype, 0), DstT=make.pick(*NUMBERS), error=0)
    if dtype in INTEGERS:
        check("Bitcast", make.array(make.shape(), dtype), type="uint8")


@cases(dtype=WIDE + INDICES)
def test_operators_of_three_and_more(make, dtype):
    shape = make.shape(1)
    x, y, z = (make.array(shape, dtype) for _ in range(3))
    check("AddN", (x, y, z)[: make.int(1, 3)])
    check("ClipByValue", x, np.minimum(y, z), np.maximum(y, z))
    check("Select", make.array(make.pick(shape, shape[:1], []), "bool"), x, y)
    check("SelectV2", make.array(make.broadcasting(shape), "bool"), x, make.array([], dtype))
    check("Bucketize", x, boundaries=sorted(make.array([3]).tolist()))
    check("Range", *(np.array(v, dtype) for v in make.pick((1, 9.5, 2), (5, -3, -1.5), (2, 2, 1))))
    rows = np.sort(make.array([3, make.int(0, 6)], dtype, -1, 1))
    for name in ("LowerBound", "UpperBound"):
        check(name, rows, make.array([3, 5], dtype, -1, 1), out_type=make.pick(*INDICES))
    if dtype in WIDE:
        check("LinSpace", x.flat[0], y.flat[0], make.ints(1, 9, []))
        check(make.pick("CheckNumerics", "CheckNumericsV2"), x, message="fine")


@cases(name=["Sum", "Mean", "Prod", "Max", "Min", "Any", "All"], rounds=30)
def test_reductions(make, name):
    dtypes = [
        *WIDE,
        "float16",
        *INDICES,
        *(COMPLEX if name in ("Sum", "Mean") else ["uint8", "uint16"]),
    ]
    dtype = "bool" if name[0] == "A" else make.pick(*dtypes)
    x = make.array(make.shape(1, 3, 0 if dtype in WIDE and make.flag() else 1, 3), dtype, -1, 1)
    axes = make.rng.permutation(x.ndim)[: make.int(0, x.ndim)] - make.pick(0, x.ndim)
    check(name, x, axes.astype(make.pick(*INDICES)), keep_dims=make.flag())


@cases(dtype=[*WIDE, "float16", *INDICES, "uint8", "uint16"])
def test_scans_and_extremes(make, dtype):
    x = make.array(make.shape(1), dtype, -1, 1)
    axis = make.ints(-x.ndim, x.ndim - 1, [])
    for name in ("Cumsum", "Cumprod"):
        check(name, x, axis, exclusive=make.flag(), reverse=make.flag())
    for name in ("ArgMax", "ArgMin"):
        check(name, x, axis, output_type=make.pick(*INDICES))


@cases(dtype=[*FLOATS, *INDICES, *COMPLEX])
def test_matrix_products(make, dtype):
    def operand(batch, rows, columns, is_swapped):
        return make.array([*batch, *([columns, rows] if is_swapped else [rows, columns])], dtype)

    (m, k, n), batch, a, b = make.shape(3, 3, 1, 9), make.shape(0, 2), make.flag(), make.flag()
    check("MatMul", operand([], m, k, a), operand([], k, n, b), transpose_a=a, transpose_b=b)
    check("BatchMatMul", operand(batch, m, k, a), operand(batch, k, n, b), adj_x=a, adj_y=b)
    x, y = operand(batch, m, k, a), operand(make.broadcasting(batch), k, n, b)
    check("BatchMatMulV2", x, y, adj_x=a, adj_y=b)
    if dtype != "float16":
        check("BatchMatMulV3", x, y, adj_x=a, adj_y=b, Tout=dtype)


@cases(rounds=60, dtype=["float32", "float64", "int64", "complex64"])
def test_einsum(make, dtype):
    lengths = dict(zip("abcdE", make.shape(5, 5, make.pick(0, 1, 1, 1), 3), strict=True))
    batch, terms, arrays = make.shape(0, 2), [], []
    for _ in range(make.int(1, 2)):
        labels = [make.pick(*lengths) for _ in range(make.int(0, 4))]
        at, hidden = make.int(0, len(labels)), make.pick(None, make.broadcasting(batch))
        dims = [lengths[label] for label in labels]
        terms.append("".join(labels[:at]) + "..." * (hidden is not None) + "".join(labels[at:]))
        arrays.append(make.array(dims[:at] + (hidden or []) + dims[at:], dtype))
    kept = [
        label
        for label in make.rng.permutation(list(lengths))
        if label in "".join(terms) and make.flag()
    ]
    kept.insert(make.int(0, len(kept)), "..." * ("." in "".join(terms)))
    equation = f"{','.join(terms)}->{''.join(kept)}"
    assert_alike(
        compute("Einsum", tuple(arrays), equation=equation),
        [np.asarray(np.einsum(equation, *arrays))],
        4,
    )
    if all(lengths.values()):
        check("Einsum", tuple(arrays), equation=equation, error=4)


@cases(dtype=WIDE, rounds=12)
def test_linear_algebra(make, dtype):
    batch, n = make.shape(0, 2), make.int(0, 7)
    a = make.array([*batch, n, n], dtype, -1, 1) + 3 * np.eye(n, dtype=dtype)
    mixed = a[..., make.rng.permutation(n), :]
    b = make.array([*batch, n, make.int(1, 4)], dtype)
    for name in ("MatrixDeterminant", "LogMatrixDeterminant"):
        check(name, mixed)
    check("MatrixInverse", mixed, adjoint=make.flag())
    check("MatrixSolve", mixed, b, adjoint=make.flag())
    sides = make.array([*make.broadcasting(batch), n, 3], dtype)
    check("MatrixTriangularSolve", a, sides, lower=make.flag(), adjoint=make.flag())
    check("Cholesky", a @ a.swapaxes(-1, -2))
    check(
        "Qr",
        make.array([*batch, *make.shape(2, 2, 1, 6)], dtype),
        full_matrices=make.flag(),
        error=20,
    )


def test_matrices_without_an_answer():
    singular = np.ones([2, 2], "f4")
    check_refusal("MatrixInverse", singular, match="not invertible")
    check_refusal("MatrixInverse", singular[:1], match="square")
    for name in ("MatrixDeterminant", "LogMatrixDeterminant", "Qr"):
        check(name, singular)
    check("Cholesky", np.stack([-singular, np.eye(2, dtype="f4")]))
    check_refusal("CheckNumerics", singular * np.inf, message="too large", match="too large")
    check_refusal("Einsum", (singular, singular[:1, :1]), equation="ab,bc->ac", match="length 1")
    check_refusal("Assert", False, ("no luck",), match="no luck")


@cases(suffix=["", "2D", "3D"], dtype=COMPLEX, rounds=10)
def test_fourier_transforms(make, suffix, dtype):
    rank = int(suffix[:1] or 1)
    names = {
        "": ["FFT", "IFFT", "RFFT", "IRFFT"],
        "2D": ["FFT2D", "IFFT2D", "RFFT2D", "IRFFT2D"],
        "3D": ["FFT3D", "IFFT3D", "RFFT3D", "IRFFT3D"],
    }[suffix]
    lengths = [make.pick(1, 2, 3, 4, 7, 8, 12, 16, 30) for _ in range(rank)]
    z = make.array(make.shape(0, 1) + lengths, dtype)
    check(names[0], z)
    check(names[1], z)
    cropped = [make.int(max(n - 2, 1), n) for n in lengths]
    check(names[2], z.real.copy(), cropped, Tcomplex=dtype)
    check(
        names[3],
        expect(names[2], z.real.copy(), lengths, Tcomplex=dtype)[0],
        lengths,
        Treal=z.real.dtype,
    )


@cases(rounds=40)
def test_ctc_decoders(make):
    steps, batch, classes = make.int(1, 12), make.int(1, 3), make.int(2, 6)
    logits, lengths = (
        make.array([steps, batch, classes], make.pick(*WIDE)),
        make.ints(0, steps, batch),
    )
    check(
        "CTCGreedyDecoder",
        logits,
        lengths,
        merge_repeated=make.flag(),
        blank_index=make.int(-classes, classes - 1),
    )
    width = make.pick(1, 2, 5, 100)
    attrs = {"beam_width": width, "top_paths": min(width, 2), "merge_repeated": make.flag()}
    # TensorFlow adds chances in float32 whatever the type.
    attrs["error"] = 1e6 if logits.dtype == "f8" else 1
    check("CTCBeamSearchDecoder", logits, np.maximum(lengths, 1), **attrs)

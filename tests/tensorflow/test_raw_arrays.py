"""Moving, picking and scattering elements against TensorFlow's kernels."""

import numpy as np
from raw_ops import (
    INDICES,
    MOVED,
    WIDE,
    assert_alike,
    cases,
    check,
    check_refusal,
    compute,
    expect,
)


@cases(dtype=MOVED)
def test_shapes_and_copies(make, dtype):
    x = make.array(make.shape(1, 4, make.pick(0, 1, 1)), dtype)
    index, order = make.pick(*INDICES), make.rng.permutation(x.ndim)
    for name in (
        "Identity",
        "Snapshot",
        "DeepCopy",
        "StopGradient",
        "PreventGradient",
        "Rank",
        "ZerosLike",
    ):
        if dtype != "string" or name not in ("Snapshot", "DeepCopy"):
            check(name, x)
    check("EnsureShape", x, shape=[None] * x.ndim)
    check("IdentityN", (x, order))
    check("Print", x, (order,), first_n=0)
    check("Shape", x, out_type=index)
    check("Size", x, out_type=index)
    check("ShapeN", (x, x[None]), out_type=index)
    check("Reshape", x, np.array([x.size, 1], index))
    check("ExpandDims", x, make.ints(-x.ndim - 1, x.ndim, [], index))
    check("Squeeze", x[None], axis=make.pick([], [0]))
    check("Transpose", x, order.astype(index))
    if dtype != "string":
        check("ConjugateTranspose", x, order)
    check("Fill", np.array(x.shape, index), make.array([], dtype))
    check("Tile", x, make.ints(0, 2, x.ndim, index))
    check("BroadcastTo", make.array(make.broadcasting(x.shape), dtype), np.array(x.shape, index))
    check("BroadcastArgs", np.array(x.shape, index), np.array(make.broadcasting(x.shape), index))
    if dtype not in ("string", "int8", "complex128"):
        check("OnesLike", x)
        check("Empty", np.array(x.shape, "i4"), dtype=dtype, init=True)


def test_operators_without_results(capfd):
    assert compute("NoOp") == compute("PrintV2", "silence") == compute("Assert", True, (1,)) == []
    assert "silence" not in "".join(capfd.readouterr())


@cases(dtype=MOVED)
def test_cutting_and_joining(make, dtype):
    x = make.array(make.shape(1, 4, 2), dtype)
    axis, shape = make.int(-x.ndim, x.ndim - 1), np.array(x.shape)
    parts = (x, make.array(x.shape, dtype), x)
    begin = make.ints(0, 1, x.ndim, "int64")
    check("Slice", x, begin, np.where(make.array([x.ndim], "bool"), -1, shape - begin - 1))
    paddings = make.ints(0, 1, [x.ndim, 2], make.pick(*INDICES))
    check("PadV2", x, paddings, make.array([], dtype))
    check("MirrorPad", x, paddings, mode=make.pick("REFLECT", "SYMMETRIC"))
    chosen = make.array([x.ndim], "bool")
    check("Reverse", x, chosen)
    check("ReverseV2", x, np.flatnonzero(chosen))
    check("Concat", axis, parts)
    check("ConcatV2", parts, axis)
    check("ConcatOffset", axis, (shape, shape, shape))
    check("Pack", parts, axis=axis)
    check("Unpack", x, num=x.shape[axis], axis=axis)
    check("Split", np.array(axis, "i4"), x, num_split=x.shape[axis])
    check("SplitV", x, np.array([1, -1, 0]), np.array(axis, "i4"), num_split=3)
    check("ReverseSequence", x[None], make.ints(0, x.shape[0], 1, "int64"), seq_dim=1)


@cases(dtype=["float32", "int64"])
def test_blocks(make, dtype):
    x, paddings = make.array([2, 4, 6, 8], dtype), make.pick([[0, 0], [0, 0]], [[1, 1], [0, 2]])
    check("SpaceToBatch", x, paddings, block_size=2)
    check("SpaceToBatchND", x, [2, 1], paddings)
    check("BatchToSpace", np.concatenate([x, x]), paddings, block_size=2)
    check("BatchToSpaceND", x, [1, 2], paddings)
    for name in ("SpaceToDepth", "DepthToSpace"):
        (want,) = expect(name, x, block_size=2)
        check(name, x, block_size=2)
        got = compute(name, x.transpose(0, 3, 1, 2), block_size=2, data_format="NCHW")
        assert_alike(got, [want.transpose(0, 3, 1, 2)])


@cases(dtype=MOVED, index=INDICES)
def test_gathering_and_updating(make, dtype, index):
    x = make.array(make.shape(2, 4, 3), dtype)
    check("Gather", x, make.ints(0, 2, make.shape(0, 2), index))
    check("GatherV2", x, make.ints(0, 2, make.shape(0, 2), index), make.int(-x.ndim, x.ndim - 1))
    check("GatherV2", x, make.ints(0, 2, [len(x), 2], index), x.ndim - 1, batch_dims=1)
    tuples = np.unique(make.ints(0, 2, [4, make.int(1, 2)], index), axis=0)
    check("GatherNd", x, tuples)
    check(
        "TensorScatterUpdate",
        x,
        tuples,
        make.array([len(tuples), *x.shape[tuples.shape[1] :]], dtype),
    )
    bounds = [np.array(v, index) for v in ([make.int(0, 2), -1], [3, 0], [2, -1])]
    masks = {"shrink_axis_mask": make.int(0, 1), "end_mask": make.pick(0, 2)}
    (part,) = expect("StridedSlice", x, *bounds, **masks)
    check("TensorStridedSliceUpdate", x, *bounds, make.array(part.shape, dtype), **masks)
    on, off = make.array([], dtype), make.array([], dtype)
    check("OneHot", make.ints(-1, 4, make.shape(1, 2), index), 4, on, off, axis=make.int(-1, 1))
    partitions = make.ints(0, 2, x.shape[: make.int(0, 2)])
    check("DynamicPartition", x, partitions, num_partitions=4)
    order, other = make.rng.permutation(len(x)).astype("i4"), make.array(x.shape[1:], dtype)
    check("DynamicStitch", (order, np.array(1, "i4")), (x, other))
    check("ParallelDynamicStitch", (order, np.array(len(x), "i4")), (x, other))


@cases(dtype=[*WIDE, "float16", *INDICES, "uint8"], index=INDICES)
def test_scattering(make, dtype, index):
    x, tuples = (
        make.array(make.shape(2, 4, 3), dtype),
        make.ints(0, 2, [2, 3, make.int(1, 2)], index),
    )
    updates = make.array([2, 3, *x.shape[tuples.shape[2] :]], dtype)
    for name in ("TensorScatterAdd", "TensorScatterSub", "TensorScatterMin", "TensorScatterMax"):
        check(name, x, tuples, updates)
    check("ScatterNd", tuples, updates, np.array(x.shape, index))
    for name in ("InplaceUpdate", "InplaceAdd", "InplaceSub") if dtype != "uint8" else ():
        assert_alike(
            compute(name, x, [2, -3], x[:2]), expect(name, x.copy(), [2, -3], x[:2].copy())
        )
    (part,) = expect("StridedSlice", x, [1, 0], [3, 3], [1, 2])
    check("StridedSliceGrad", list(x.shape), [1, 0], [3, 3], [1, 2], part)
    paddings = make.ints(0, 1, [x.ndim, 2])
    grown = make.array(x.shape + paddings.sum(1), dtype)
    check("MirrorPadGrad", grown, paddings, mode=make.pick("REFLECT", "SYMMETRIC"))


@cases(dtype=[*WIDE, *INDICES, "uint8"], index=INDICES)
def test_searching(make, dtype, index):
    x = make.array(make.shape(1, 3, 3), dtype, -1, 1)
    check("Where", np.floor(x).astype(dtype))
    check("TopKV2", x, make.ints(0, 3, [], index), index_type=index)
    for vector in (np.floor(x).astype(dtype).ravel(), make.array([make.int(0, 30)], "string")):
        check("Unique", vector, out_idx=index)
        check("UniqueWithCounts", vector, out_idx=index)
        check("ListDiff", vector, vector[:2], out_idx=index)
    check("InvertPermutation", make.rng.permutation(make.int(0, 6)).astype(index))
    scores, targets = np.floor(make.array([6, 5])), make.ints(-1, 5, 6, index)
    scores[0, 0] = np.nan
    check("InTopK", scores, targets, k=2)
    check("InTopKV2", scores, targets, make.ints(0, 5, [], index))
    if dtype != "uint8":
        check("Bincount", make.ints(0, 6, x.shape), 5, make.pick(x, x.ravel()[:0]))


@cases(dtype=["float32", "int64", "complex64"], rounds=25)
def test_diagonals(make, dtype):
    x = make.array(make.shape(0, 2) + make.shape(2, 2, 1, 5), dtype)
    (rows, columns), fill = x.shape[-2:], make.array([], dtype)
    low, high = sorted(make.ints(1 - rows, columns - 1, 2).tolist())
    k = np.array(make.pick([low, high], [low], low), "i4")
    (main,) = expect("MatrixDiagPart", x)
    check("MatrixDiagPart", x)
    check("MatrixSetDiag", x, main + 1)
    check("MatrixDiag", x)
    check("Diag", main)
    check("DiagPart", make.array(main.shape[-2:] * 2, dtype))
    check("MatrixBandPart", x, make.ints(-1, rows, [], "i8"), make.ints(-1, columns, [], "i8"))
    align = {"align": make.pick("LEFT_RIGHT", "RIGHT_LEFT", "LEFT_LEFT", "RIGHT_RIGHT")}
    for (get, put, new), attrs in [
        (("MatrixDiagPartV2", "MatrixSetDiagV2", "MatrixDiagV2"), {}),
        (("MatrixDiagPartV3", "MatrixSetDiagV3", "MatrixDiagV3"), align),
    ]:
        (band,) = expect(get, x, k, fill, **attrs)
        check(get, x, k, fill, **attrs)
        check(put, x, band + 1, k, **attrs)
        check(
            new,
            band,
            k,
            *make.pick((rows, columns), (-1, -1), (rows, -1), (-1, columns)),
            fill,
            **attrs,
        )


@cases(dtype=[*WIDE, *INDICES], index=INDICES)
def test_segments(make, dtype, index):
    x = make.array(make.shape(1, 3, 4, 6), dtype, -1, 1)
    ids = np.sort(make.ints(0, 5, len(x), index))
    for name in ("SegmentSum", "SegmentProd", "SegmentMax", "SegmentMin", "SegmentMean"):
        check(name, x, ids)
    for name in (
        "UnsortedSegmentSum",
        "UnsortedSegmentProd",
        "UnsortedSegmentMax",
        "UnsortedSegmentMin",
    ):
        check(name, x, make.ints(-1, 3, x.shape[: make.int(1, 2)], index), 5)
    picks = make.ints(0, 3, len(x), index)
    for names in [
        ("SparseSegmentSum", "SparseSegmentSumWithNumSegments", "SparseSegmentSumGrad"),
        ("SparseSegmentMean", "SparseSegmentMeanWithNumSegments", "SparseSegmentMeanGrad"),
        ("SparseSegmentSqrtN", "SparseSegmentSqrtNWithNumSegments", "SparseSegmentSqrtNGrad"),
    ][: 3 * (dtype in WIDE)]:
        check(names[0], x, picks, ids)
        check(names[1], x, picks, ids, 7)
        check(names[2], make.array([ids[-1] + 1, 3], dtype), picks, ids, 4)


def sparse(make, shape, dtype):
    indices = np.argwhere(make.rng.random(shape) < make.pick(0, 0.3, 0.6))
    return indices, make.array([len(indices)], dtype), np.array(shape)


@cases(dtype=["float32", "int64", "string"], rounds=12)
def test_sparse_tensors(make, dtype):
    indices, values, shape = sparse(make, make.shape(2, 3), dtype)
    fill, mixed = make.array([], dtype), make.rng.permutation(len(values))
    check("SparseToDense", indices, shape, values, fill)
    check("SparseReshape", indices, shape, np.array(make.pick([-1], [shape[-1], 1, -1])))
    check("SparseReorder", indices[mixed], values, shape)
    check(
        "SparseSlice",
        indices,
        values,
        shape,
        *(make.ints(0, 3, len(shape), "i8") for _ in range(2)),
    )
    check("SparseFillEmptyRows", indices[mixed], values, shape, fill)
    if dtype != "string":
        _, filled, _, reverse = expect("SparseFillEmptyRows", indices, values, shape, fill)
        check("SparseFillEmptyRowsGrad", reverse, filled)
        check(
            "SparseReduceSum",
            indices,
            values,
            shape,
            make.pick([0], [-1], [0, 1]),
            keep_dims=make.flag(),
        )
    inner = np.sort([0, len(values), *make.ints(0, len(values), 3)])
    splits = make.pick((inner,), (np.array([0, 1, 1, 4]), inner))
    check("RaggedTensorToSparse", splits, make.pick(values, np.stack([values, values], 1)))


@cases(dtype=WIDE, rounds=10)
def test_sparse_products(make, dtype):
    (m, k, n), a, b = make.shape(3, 3, 1, 6), make.flag(), make.flag()
    dense = make.array([n, k] if b else [k, n], dtype)
    check(
        "SparseTensorDenseMatMul",
        *sparse(make, [k, m] if a else [m, k], dtype),
        dense,
        adjoint_a=a,
        adjoint_b=b,
    )


def test_wrong_indices_are_refused():
    x = np.ones([3, 2], "f4")
    check_refusal("SegmentSum", x, [1, 0, 1], match="must not be negative or fall")
    check_refusal("InvertPermutation", [0, 0], match="not a permutation")
    check_refusal("DynamicPartition", x, [0, -1, 1], num_partitions=2, match="negative")
    check_refusal("TensorScatterAdd", x, [[3]], x[:1], match="3")
    check_refusal("MatrixDiagPartV3", x, 2, np.float32(0), match="k is outside")
    check_refusal(
        "SparseReshape",
        np.zeros([1, 2], "i8"),
        np.array([3, 2]),
        np.array([4, -1]),
        match="as many",
    )

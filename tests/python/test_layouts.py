"""Fusions and cancelled transposes must give exactly what the nodes give one by one."""

import random

import numpy as np
import pytest
from harness.model import Node, Quant, Tensor, constant, feed, options
from harness.native import Interpreter
from harness.random_graph import seeds
from harness.subgraphs import Builder, alike, function
from harness.transformers import (
    attention,
    binary,
    causal_mask,
    layer_norm,
    matmul,
    mean,
    normal,
    reshape,
    rms_norm,
    scalar,
    shaped,
    time_first_attention,
    transpose,
)


def operators_run(graph, values, threads=1):
    """With every tensor kept, no rewrite applies."""
    want = Interpreter(graph, keep_tensors=True)(*values)
    interpreter = Interpreter(graph, profile=True, threads=threads)
    for _ in range(2):
        for pair in zip(interpreter(*values), want, strict=True):
            np.testing.assert_array_equal(*pair, strict=True)
    return interpreter.operators_run()


def negated(steps):
    """The inputs of a graph's last node are kept, so that node is never fused."""
    return lambda b, *inputs: b.op("NEG", [steps(b, *inputs)])


def run_steps(steps, *values, threads=1):
    return operators_run(function(steps, *map(feed, values)), values, threads)


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("mask_shape", [None, (2, 1, 1, 37), (1, 3, 61, 37), (2, 3, 61, 37), (37,)])
def test_attention_between_transposes_is_one_node(mask_shape, threads):
    def steps(b, q, k, v, *mask):
        q, k, v = (transpose(b, x, 0, 2, 1, 3) for x in (q, k, v))
        result = transpose(b, attention(b, q, k, v, *mask), 0, 2, 1, 3)
        return b.op("ABS", [b.op("NEG", [result])])

    values = [normal((2, 61, 3, 20)), normal((2, 37, 3, 20), 1), normal((2, 37, 3, 24), 2)]
    values += [normal(mask_shape, 3)] if mask_shape else []
    assert run_steps(steps, *values, threads=threads) == ["BATCH_MATMUL", "NEG", "ABS"]


@pytest.mark.parametrize("queries", [1, 4, 19])
@pytest.mark.parametrize("keys_are_rows", [False, True])
@pytest.mark.parametrize("values_are_rows", [False, True])
def test_attention_in_each_layout(queries, keys_are_rows, values_are_rows):
    def steps(b, q, k, v):
        chosen = {"keys_are_rows": keys_are_rows, "values_are_rows": values_are_rows}
        return b.op("NEG", [attention(b, q, k, v, **chosen)])

    k = normal((3, 41, 7) if keys_are_rows else (3, 7, 41), 1)
    v = normal((3, 41, 18) if values_are_rows else (3, 18, 41), 2)
    assert run_steps(steps, normal((3, queries, 7)), k, v) == ["BATCH_MATMUL", "NEG"]


def test_attention_whose_heads_are_folded_into_the_batch():
    def steps(b, q, k, v, mask):
        scores = reshape(b, matmul(b, reshape(b, q, 6, 20, 8), k), 2, 3, 20, 20)
        weights = b.op("SOFTMAX", [b.add(scores, mask)], options("Softmax", beta=1))
        return b.op("NEG", [matmul(b, reshape(b, weights, 6, 20, 20), v)])

    values = [normal((2, 3, 20, 8)), normal((6, 8, 20), 1), normal((6, 20, 17), 2)]
    assert "SOFTMAX" not in run_steps(steps, *values, normal((2, 1, 1, 20), 3))


@pytest.mark.parametrize("flaw", ["beta", "weights are an output", "varying scale", "clamp"])
def test_what_only_resembles_attention(flaw):
    def steps(b, q, k, v):
        scores = matmul(b, q, k, True)
        scores = b.op("RELU", [scores]) if flaw == "clamp" else scores
        if flaw == "varying scale":
            scores = binary(b, "MUL", scores, constant(normal(20)))
        weights = b.op("SOFTMAX", [scores], options("Softmax", beta=2 if flaw == "beta" else 1))
        result = b.op("NEG", [matmul(b, weights, v)])
        return [result, weights] if flaw == "weights are an output" else result

    k = normal((3, 20, 8), 1)
    assert "SOFTMAX" in run_steps(steps, normal((3, 9, 8)), k, normal((3, 20, 17), 2))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("form", ["BROADCAST_TO", "GATHER", "TILE"])
@pytest.mark.parametrize(("queries", "heads", "groups"), [(1, 6, 3), (21, 6, 2), (3, 53, 1)])
def test_grouped_heads_with_scales_and_a_cap(queries, heads, groups, form, threads):
    values = [normal((2, queries, heads, 12))]
    values += [normal((2, 40, groups, depth), depth) for depth in (12, 20)]
    steps = negated(time_first_attention(0.3, 3.0, form))
    for mask in (causal_mask(queries, 40), normal((2, 1, 1, 40))):
        assert run_steps(steps, *values, mask, threads=threads) == ["BATCH_MATMUL", "NEG"]


@pytest.mark.parametrize("key_batch", [(), (1, 3), (2, 1)])
@pytest.mark.parametrize("form", ["mask first", "masked fill"])
def test_attention_with_shared_keys_and_other_masks(key_batch, form):
    def steps(b, q, k, v, mask):
        scores = binary(b, "DIV", matmul(b, q, k, True), scalar(3.0))
        if form == "mask first":
            scores = binary(b, "ADD", b.op("NEG", [mask]), scores)
        else:
            scores = b.op("SELECT_V2", [mask, scalar(-2.0), scores], output=alike(scores))
        weights = b.op("SOFTMAX", [scores], options("Softmax", beta=1))
        return b.op("ABS", [matmul(b, weights, v)])

    mask = normal((2, 3, 9, 20), 3)
    values = [normal((2, 3, 9, 8)), normal((*key_batch, 20, 8), 1), normal((1, 3, 20, 17), 2)]
    assert "SOFTMAX" not in run_steps(steps, *values, mask if form == "mask first" else mask > 0)


@pytest.mark.parametrize("seed", seeds(40))
def test_attention_through_random_reshapes_and_transposes(seed):
    """Whatever strides cannot express stays a node of its own."""
    rng = random.Random(seed)

    def shuffle(b, x):
        shape = x.shape
        for _ in range(rng.randint(1, 2)):
            factors = [d for dim in shape for d in ((2, dim // 2) if dim % 2 == 0 else (dim,))]
            if rng.random() < 0.3:
                rng.shuffle(factors)
            order = list(range(len(factors)))
            at = rng.randrange(len(order))
            order.insert(rng.randrange(len(order)), order.pop(at))
            x = reshape(b, transpose(b, reshape(b, x, *factors), *order), *shape)
        return x

    def steps(b, *inputs):
        return b.op("NEG", [shuffle(b, attention(b, *(shuffle(b, x) for x in inputs)))])

    shapes = [(6, 4, 10), (6, 18, 10), (6, 18, 22), (1, 4, 18)]
    assert "SOFTMAX" not in run_steps(steps, *map(normal, shapes, range(4)))


def summed_norm(b, x, weights):
    """Older converters write a mean as a sum. The second scale is Gemma's."""
    axes = constant([len(x.shape) - 1])
    total = b.op("SUM", [b.op("SQUARE", [x]), axes], options("Reducer"), shaped(x, x.shape[:-1]))
    variance = b.add(binary(b, "MUL", total, scalar(1 / x.shape[-1])), scalar(1e-6))
    factor = b.op("RSQRT", [reshape(b, variance, *x.shape[:-1], 1)])
    return binary(b, "MUL", binary(b, "MUL", binary(b, "MUL", factor, x), weights), weights)


def norm_of_deviations(squaring, mean_axis=-1):
    """PyTorch's converter subtracts the mean first."""

    def steps(b, x, weights, bias):
        centre = mean(b, x, mean_axis % len(x.shape))
        deviations = binary(b, "SUB", x, centre)
        factors = (deviations, deviations) if squaring == "MUL" else (x, centre)
        variance = mean(b, b.op(squaring, list(factors)), len(x.shape) - 1)
        y = binary(b, "MUL", deviations, b.op("RSQRT", [b.add(variance, scalar(1e-5))]))
        return b.add(binary(b, "MUL", y, weights), bias)

    return steps


@pytest.mark.parametrize("squaring", ["MUL", "SQUARED_DIFFERENCE"])
def test_the_mean_of_columns_stays_outside_a_norm(squaring):
    steps = negated(norm_of_deviations(squaring, mean_axis=0))
    assert "SUB" in run_steps(steps, normal((8, 8)), normal(8, 1), normal(8, 2))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("shape", [(1, 1, 576), (2, 70, 333), (40, 5), (3, 2, 4, 16), (17, 65)])
def test_a_norm_is_one_node(shape, threads):
    x, weights, bias = normal(shape) + 3, normal(shape[-1], 1), normal(shape[-1], 2)
    x[..., 0, :] = 0 if shape[-2] > 1 else x[..., 0, :]
    centred = layer_norm(1e-3), norm_of_deviations("MUL"), norm_of_deviations("SQUARED_DIFFERENCE")
    for norm, *more in ([rms_norm(1e-5)], [summed_norm], *([each, bias] for each in centred)):
        assert run_steps(negated(norm), x, weights, *more, threads=threads) == ["MUL", "NEG"]


@pytest.mark.parametrize("flaw", ["other rows", "columns", "factor across", "shift", "short rows"])
def test_what_only_resembles_a_norm(flaw):
    def steps(b, x, y, weights):
        if flaw == "shift":
            return layer_norm(1e-3, minuend=1.0)(b, x, weights, weights)
        squares = binary(b, "MUL", x, y if flaw == "other rows" else x)
        factor = b.op("RSQRT", [b.add(mean(b, squares, int(flaw != "columns")), scalar(9.0))])
        if flaw == "factor across":
            factor = reshape(b, factor, 1, x.shape[0])
        return binary(b, "MUL", binary(b, "MUL", x, factor), weights)

    size = 4 if flaw == "short rows" else 8
    assert "RSQRT" in run_steps(
        negated(steps), normal((size, size)), normal((size, size), 1), normal(size)
    )


def test_a_scale_for_each_row_stays_outside_a_norm():
    ran = run_steps(negated(rms_norm(1e-5)), normal((8, 8)), normal((8, 1), 1))
    assert ran == ["MUL", "MUL", "NEG"]


def columns(b, x, first, count):
    begin, size = [0] * (len(x.shape) - 1) + [first], [*x.shape[:-1], count]
    return b.op("SLICE", [x, constant(begin), constant(size)], output=shaped(x, size))


def joined(b, *parts):
    return b.op("CONCATENATION", list(parts), options("Concatenation", axis=-1))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("shape", "table_rows"),
    [((1, 9, 1, 64), (1, 1)), ((2, 70, 9, 46), (70, 1)), ((2, 3, 50, 2), (2, 1, 50)), ((6,), ())],
)
@pytest.mark.parametrize("form", ["by halves", "negated", "times -1"])
def test_a_rotary_embedding_is_one_node(form, shape, table_rows, threads):
    half = shape[-1] // 2

    def rotate(b, x, cos, sin):
        low, high = columns(b, x, 0, half), columns(b, x, half, half)
        if form == "by halves":
            first = binary(b, "SUB", binary(b, "MUL", low, cos), binary(b, "MUL", high, sin))
            second = binary(b, "ADD", binary(b, "MUL", cos, high), binary(b, "MUL", low, sin))
            return joined(b, first, second)
        turned = (
            b.op("NEG", [high])
            if form == "negated"
            else b.op("MUL", [high, constant(-1, "float32")])
        )
        return b.op("ADD", [b.op("MUL", [x, cos]), b.op("MUL", [joined(b, turned, low), sin])])

    def steps(b, *inputs):
        return b.op("NEG", [rotate(b, *inputs)])

    tables = [normal((*table_rows, half if form == "by halves" else 2 * half), i) for i in (1, 2)]
    assert run_steps(steps, normal(shape), *tables, threads=threads) == ["ADD", "NEG"]


@pytest.mark.parametrize(
    "flaw", ["uneven halves", "one angle", "clamp", "times -2", "some rows", "joined rows", "used"]
)
def test_what_only_resembles_a_rotary_embedding(flaw):
    def steps(b, x, other, cos, sin):
        cut = 3 if flaw == "uneven halves" else 4
        low, high = columns(b, x, 0, cut), columns(b, x, cut, 8 - cut)
        if flaw == "some rows":
            low = b.op("SLICE", [other, constant([1, 0]), constant([2, 4])])
        high = b.op("MUL", [high, constant(-2 if flaw == "times -2" else -1, "float32")])
        turned = joined(b, high, low)
        if flaw == "joined rows":
            rows = [b.op("SLICE", [x, constant([i, 0]), constant([1, 8])]) for i in (1, 0)]
            turned = b.op("CONCATENATION", rows, options("Concatenation", axis=0))
        chosen = options("Add", fusedActivationFunction=int(flaw == "clamp"))
        result = b.op("ADD", [b.op("MUL", [x, cos]), b.op("MUL", [turned, sin])], chosen)
        result = b.op("NEG", [result])
        return [result, turned] if flaw == "used" else result

    sin = normal((2, 1 if flaw == "one angle" else 8), 3)
    ran = run_steps(steps, normal((2, 8)), normal((3, 4), 1), normal((2, 8), 2), sin)
    assert {"SLICE", "MUL"} & set(ran)


def test_a_detour_through_channels_first_moves_nothing():
    def steps(b, image):
        x = transpose(b, b.op("NEG", [image]), 0, 3, 1, 2)
        y = binary(b, "MUL", b.op("TANH", [x]), constant(normal((5, 1, 1))))
        y = reshape(b, binary(b, "SUB", y, x), 2, 5, 12)
        return b.op("ABS", [b.op("NEG", [transpose(b, y, 0, 2, 1)])])

    assert run_steps(steps, normal((2, 3, 4, 5))) == ["NEG", "TANH", "MUL", "SUB", "NEG", "ABS"]


def test_two_transposes_that_do_not_cancel_become_one():
    def steps(b, x):
        x = b.op("TANH", [transpose(b, b.op("NEG", [x]), 1, 0, 2)])
        return b.op("NEG", [transpose(b, x, 0, 2, 1)])

    assert run_steps(steps, normal((3, 4, 5))).count("TRANSPOSE") == 1


def joined_along(b, axis, *pieces):
    shape = list(pieces[0].shape)
    shape[axis] = sum(x.shape[axis] for x in pieces)
    chosen = options("Concatenation", axis=axis)
    return b.op("CONCATENATION", list(pieces), chosen, shaped(pieces[0], shape))


def halves(b, x, axis):
    shape = [n // 2 if i == axis else n for i, n in enumerate(x.shape)]
    outputs = [shaped(x, shape), shaped(x, shape)]
    return b.put(Node("SPLIT", [constant(axis), x], outputs, options("Split", numSplits=2)))


def reduced(b, name, x, axes):
    shape = [1 if i in axes else n for i, n in enumerate(x.shape)]
    return b.op(name, [x, constant(axes)], options("Reducer", keepDims=True), shaped(x, shape))


def sliced(b, x, begin, steps):
    """From `begin` to the end of each axis."""
    shape = [len(range(*each)) for each in zip(begin, x.shape, steps, strict=True)]
    if max(steps) == 1:
        return b.op("SLICE", [x, constant(begin), constant(shape)], output=shaped(x, shape))
    bounds = map(constant, (begin, list(x.shape), steps))
    return b.op("STRIDED_SLICE", [x, *bounds], options("StridedSlice"), shaped(x, shape))


def test_a_channels_first_block_with_splits_joins_and_a_maximum_moves_nothing():
    def steps(b, image):
        x = transpose(b, b.op("NEG", [image]), 0, 3, 1, 2)
        left, right = halves(b, x, 1)
        y = joined_along(b, 1, b.op("TANH", [left]), right, sliced(b, x, [0, 5, 0, 0], [1] * 4))
        y = sliced(b, binary(b, "SUB", y, reduced(b, "REDUCE_MAX", y, [1])), [0] * 4, [1, 1, 2, 2])
        return b.op("ABS", [b.op("NEG", [transpose(b, y, 0, 2, 3, 1)])])

    assert "TRANSPOSE" not in run_steps(steps, normal((2, 3, 4, 8)))


def random_cut_or_join(b, rng, x, made):
    shape, axis, kind = x.shape, rng.randrange(len(x.shape)), rng.randrange(4)
    if kind == 0:
        rest = [y for y in made if len(y.shape) == len(shape)]
        rest = [y for y in rest if np.delete(np.equal(y.shape, shape), axis).all()]
        return joined_along(b, axis, x, *rng.choices(rest, k=rng.randint(1, 2)))
    if kind == 1 and shape[axis] % 2 == 0:
        first, second = halves(b, x, axis)
        made.append(first)
        return second
    if kind == 2:
        axes = rng.sample(range(len(shape)), rng.randint(1, 2))
        return reduced(b, rng.choice(["REDUCE_MAX", "REDUCE_MIN", "MEAN", "SUM"]), x, axes)
    begin = [rng.randrange(n) * rng.randint(0, 1) for n in shape]
    return sliced(b, x, begin, rng.choices([1, 1, 1, 2], k=len(shape)))


def random_node(b, rng, made):
    x = rng.choice(made[-3:])
    shape, rank, kind = x.shape, len(x.shape), rng.randrange(13)
    if kind >= 9:
        return random_cut_or_join(b, rng, x, made)
    if kind < 3:
        return transpose(b, x, *rng.sample(range(rank), rank))
    if kind == 3:
        axis = rng.randrange(rank)
        part = rng.choice([n for n in range(1, shape[axis] + 1) if shape[axis] % n == 0])
        split = (*shape[:axis], part, shape[axis] // part, *shape[axis + 1 :])
        return reshape(b, x, *(split if rank < 5 else (shape[0] * shape[1], *shape[2:])))
    if kind == 4:
        return reshape(b, x, *rng.sample(shape, rank))
    if kind == 5:
        small = [rng.choice([1, 1, n]) for n in shape[rng.randrange(rank) :]]
        other = constant((normal(small, rank) * 9).astype(x.type), quant=x.quant)
        return binary(b, rng.choice(["MUL", "SUB"]), *rng.sample([x, other], 2))
    if kind == 6:
        return binary(b, "ADD", x, rng.choice([y for y in made if y.shape == shape]))
    if kind == 7 and rng.random() < 0.3:
        return b.op("REVERSE_V2", [x, constant([0])])
    return b.op(rng.choice(["RELU", "ABS"]), [x])


def count_cancelled_transposes(seed):
    rng = random.Random(seed)
    shape = tuple(rng.choices([1, 2, 3, 4, 4, 6], k=rng.randint(2, 4)))
    type_name = rng.choice(["float32", "float32", "int8"])
    b = Builder(Tensor(type_name, shape, Quant(0.1, 3) if type_name == "int8" else None))
    made = [transpose(b, b.inputs[0], *rng.sample(range(len(shape)), len(shape)))]
    for _ in range(rng.randint(1, 8)):
        made.append(random_node(b, rng, made))
    read = {tensor for node in b.nodes for tensor in node.inputs}
    ends = [transpose(b, x, *reversed(range(len(x.shape)))) for x in made if x not in read]
    outputs = [b.op("ABS", [x]) for x in ends] + [x for x in made if rng.random() < 0.05]
    values = [(normal(shape) * 9).astype(type_name)]
    ran = operators_run(b.graph(*outputs), values, rng.randint(1, 2))
    return sum(node.op == "TRANSPOSE" for node in b.nodes) - ran.count("TRANSPOSE")


@pytest.mark.parametrize("tile_rows", ["", "1"])
def test_random_transposes(monkeypatch, tile_rows):
    monkeypatch.setenv("REDPOLL_BAND_ROWS", tile_rows)
    cancelled = [count_cancelled_transposes(seed) > 0 for seed in seeds(500)]
    assert sum(cancelled) > len(cancelled) / 2

"""The patterns that litert-torch writes for transformers, as steps for a Builder."""

import numpy as np
from flatbuffers import flexbuffers

from .model import Tensor, constant, options
from .subgraphs import alike, call, function


def normal(shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, "f4")


def causal_mask(queries, keys):
    """For queries that come halfway through a cache."""
    return np.tri(queries, keys, (keys - queries) // 2, bool)[None, None]


def composite(name, steps, inputs, **attributes):
    graph = function(steps, *inputs)
    node = call(graph, inputs, list(map(alike, graph.outputs)))
    node.options.name = f"odml.{name}"
    node.options.compositeAttributes = list(flexbuffers.Dumps(attributes))
    return node


def shaped(tensor, shape):
    return Tensor(tensor.type, tuple(shape), tensor.quant)


def binary(b, name, x, y):
    shape = np.broadcast_shapes(x.shape, y.shape)
    return b.op(name, [x, y], options(name.title()), shaped(x, shape))


def transpose(b, x, *order):
    return b.op("TRANSPOSE", [x, constant(order)], output=shaped(x, [x.shape[i] for i in order]))


def reshape(b, x, *shape):
    return b.op("RESHAPE", [x, constant(shape)], output=shaped(x, shape))


def mean(b, x, axis):
    shape = list(x.shape)
    shape[axis] = 1
    return b.op("MEAN", [x, constant([axis])], options("Reducer", keepDims=True), shaped(x, shape))


def matmul(b, x, y, transposes=False):
    shape = (*x.shape[:-1], y.shape[-2 if transposes else -1])
    return b.op("BATCH_MATMUL", [x, y], options("BatchMatMul", adjY=transposes), shaped(x, shape))


def rms_norm(epsilon, axis=-1):
    def steps(b, x, weights):
        squares = b.add(mean(b, binary(b, "MUL", x, x), axis), constant([epsilon]))
        return binary(b, "MUL", binary(b, "MUL", x, b.op("RSQRT", [squares])), weights)

    return steps


def layer_norm(epsilon):
    def steps(b, x, weights, bias):
        return b.add(rms_norm(epsilon)(b, binary(b, "SUB", x, mean(b, x, -1)), weights), bias)

    return steps


def attention(b, q, k, v, mask=None, *, keys_are_rows=True, values_are_rows=True, cap=None):
    scores = matmul(b, q, k, keys_are_rows)
    if cap:
        scores = b.op("TANH", [binary(b, "DIV", scores, constant([cap]))])
        scores = binary(b, "MUL", scores, constant([cap]))
    if mask and mask.type == "bool":
        scores = b.op("SELECT_V2", [mask, scores, constant([-1e4])], output=alike(scores))
    elif mask:
        scores = b.add(scores, mask)
    return matmul(b, b.op("SOFTMAX", [scores], options("Softmax", beta=1)), v, not values_are_rows)


def time_first_attention(scale, cap=None):
    def steps(b, q, k, v, mask=None):
        owners = constant(np.arange(q.shape[2], dtype="i4") // (q.shape[2] // k.shape[2]))
        shape = (*k.shape[:2], *q.shape[2:])
        k, v = (
            b.op("GATHER", [x, owners], options("Gather", axis=2), shaped(x, shape)) for x in (k, v)
        )
        q = binary(b, "MUL", q, constant([scale]))
        heads = [transpose(b, x, 0, 2, 1, 3) for x in (q, k, v)]
        return transpose(b, attention(b, *heads, mask, cap=cap), 0, 2, 1, 3)

    return steps


def cache_update(b, keys, values, _, key_cache, value_cache, key_start, value_start):
    values = transpose(b, values, 0, 1, 3, 2)
    return [
        b.op("DYNAMIC_UPDATE_SLICE", [key_cache, keys, key_start]),
        b.op("DYNAMIC_UPDATE_SLICE", [value_cache, values, value_start]),
    ]

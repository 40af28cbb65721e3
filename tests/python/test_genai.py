"""LiteRT's custom operators for language models, against NumPy."""

import numpy as np
import pytest
from flatbuffers import flexbuffers
from harness.compare import Tolerance, assert_close
from harness.model import Graph, Node, Tensor, constant, feed
from harness.native import Interpreter, RedpollError
from harness.subgraphs import alike
from harness.transformers import causal_mask, normal


def custom(name, inputs, outputs, **attributes):
    results = [Tensor("float32") for _ in range(outputs)]
    return Node(name, inputs, results, bytes(flexbuffers.Dumps(attributes)))


def attend(q, k, v, mask, scale=None, logit_cap=None):
    k, v = (np.repeat(x, q.shape[2] // x.shape[2], 2).astype("f8") for x in (k, v))
    scores = np.einsum("bqhd,bkhd->bhqk", q, k) * (scale or q.shape[3] ** -0.5)
    scores = (logit_cap * np.tanh(scores / logit_cap) if logit_cap else scores) + mask
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return np.einsum("bhqk,bkhd->bqhd", weights / weights.sum(-1, keepdims=True), v).astype("f4")


@pytest.mark.parametrize("attributes", [{}, {"scale": 0.3}, {"scale": 1, "logit_cap": 2.0}])
@pytest.mark.parametrize(
    ("batch", "queries", "keys", "heads", "groups"),
    [(1, 1, 700, 9, 3), (2, 33, 50, 4, 2), (2, 3, 7, 3, 3), (1, 2, 1, 4, 1)],
)
def test_attention(batch, queries, keys, heads, groups, attributes):
    values = [normal((batch, queries, heads, 12))]
    values += [normal((batch, keys, groups, depth), depth) for depth in (12, 20)]
    causal = np.where(causal_mask(queries, keys) | (np.arange(keys) == 0), 0, -np.inf)
    for mask in (causal.astype("f4"), normal((batch, heads, 1, keys), 3)):
        node = custom(
            "odml.scaled_dot_product_attention", [*map(feed, values), feed(mask)], 1, **attributes
        )
        got = Interpreter(node, threads=2)(*values, mask)[0]
        assert_close(got, attend(*values, mask, **attributes), Tolerance(relative=1e-5))


@pytest.mark.parametrize(
    ("keys", "mask", "message"),
    [
        ((1, 5, 3, 8), (1, 1, 2, 5), "cannot attend"),
        ((1, 0, 2, 8), (1, 1, 2, 0), "cannot attend"),
        ((1, 5, 2, 8), (1, 1, 2, 4), "a mask of shape .* does not fit"),
        ((1, 5, 2, 8), (2, 5), "must have rank 4"),
    ],
)
def test_attention_refuses(keys, mask, message):
    values = [normal(shape) for shape in ((1, 2, 4, 8), keys, keys, mask)]
    with pytest.raises(RedpollError, match=message):
        Interpreter(custom("odml.scaled_dot_product_attention", list(map(feed, values)), 1))(
            *values
        )


def update_external(positions, heads=2):
    caches = [normal((1, 8, 2, 3), seed) for seed in (0, 1)]
    rows = [normal((1, len(positions), heads, 3), seed) for seed in (2, 3)]
    values = [*caches, np.int32(positions), *rows]
    return Interpreter(custom("odml.update_external_kv_cache", list(map(feed, values)), 2))(
        *values
    ), values


@pytest.mark.parametrize(
    ("positions", "rows"),
    [([0, 1, 2], {0: 0, 1: 1, 2: 2}), ([3, 7, 0, 5], {3: 0, 7: 1}), ([2, 2], {2: 1}), ([], {})],
)
def test_external_cache(positions, rows):
    results, values = update_external(positions)
    for got, want, update in zip(results, values[:2], values[3:], strict=True):
        for position, row in rows.items():
            want[0, position] = update[0, row]
        np.testing.assert_array_equal(got, want)


@pytest.mark.parametrize(
    ("positions", "heads", "message"),
    [([7, 8], 2, "position 8 is outside a cache of 8"), ([-1], 2, "position -1"), ([0], 1, "need")],
)
def test_external_cache_refuses(positions, heads, message):
    with pytest.raises(RedpollError, match=message):
        update_external(positions, heads)


def cached_layers(*layers):
    """Each layer's keys and values are read by a later node, and so lie in the cache itself."""
    inputs = [Tensor("int64", (1,)), Tensor("float32", (1, 1, 1, 1))]
    updates = [
        custom("odml.update_kv_cache", [*inputs, inputs[1]], 2, kv_cache_max=4, layer_index=layer)
        for layer in layers
    ]
    readers = [Node("ADD", node.outputs, [alike(node.outputs[0])]) for node in updates]
    ending = Node("NEG", [inputs[1]], [alike(inputs[1])])
    return Graph([*updates, *readers, ending], inputs, [node.outputs[0] for node in readers])


def write(interpreter, first, *numbers):
    positions = np.arange(first, first + len(numbers))
    results = interpreter(positions, np.float32(numbers).reshape(1, -1, 1, 1))
    return [(result.ravel() / 2).tolist() for result in results]


def test_the_cache_lasts_slides_and_is_reset():
    interpreter = Interpreter(cached_layers(0, 5))
    assert write(interpreter, 0, 1, 2, 3) == [[1, 2, 3, 0]] * 2
    assert write(interpreter, 3, 4) == [[1, 2, 3, 4]] * 2
    assert write(interpreter, 4, 5, 6) == [[3, 4, 5, 6]] * 2
    assert write(interpreter, 3, 9) == [[3, 9, 5, 6]] * 2
    for first, message in [(1, "before the cache, which starts at 2"), (2**63 - 2, "too far")]:
        with pytest.raises(RedpollError, match=message):
            write(interpreter, first, 7)
    with pytest.raises(RedpollError, match="gets 5 positions, but needs 1 to 4"):
        write(interpreter, 2, 1, 2, 3, 4, 5)
    assert write(interpreter, 6, 7) == [[9, 5, 6, 7]] * 2
    interpreter.reset()
    assert write(interpreter, 1, 8) == [[0, 8, 0, 0]] * 2


def test_an_update_leaves_an_earlier_result_of_its_layer_alone():
    graph = cached_layers(1, 1)
    other = Tensor("int64", (1,))
    graph.nodes[1].inputs[0] = other
    graph.inputs.append(other)
    first, second = Interpreter(graph)(np.int64([0]), np.ones((1, 1, 1, 1), "f4"), np.int64([2]))
    assert (first.ravel().tolist(), second.ravel().tolist()) == ([2, 0, 0, 0], [2, 0, 2, 0])


@pytest.mark.parametrize("is_int8", [False, True])
@pytest.mark.parametrize("tokens", [1, 19])
def test_a_mixture_of_experts(is_int8, tokens):
    experts, width, hidden = 5, 40, 24
    x, shares = normal((1, tokens, width)), normal((1, tokens, 3), 1)
    routes = np.random.default_rng(0).integers(experts, size=shares.shape, dtype="i4")
    stored, matrices, scales = [], [], normal((experts,), 2)
    for seed, (columns, depth) in enumerate([(hidden, width), (hidden, width), (width, hidden)]):
        matrix = normal((columns, experts, 1, depth), seed + 3) / 5
        parts = [matrix]
        if is_int8:
            steps = np.abs(matrix).max(-1, keepdims=True) / 127
            parts = [np.round(matrix / steps).astype("i1"), steps]
            matrix = parts[0] * steps
        stored += map(constant, parts)
        matrices.append(matrix[:, routes[0], 0].astype("f8"))
    gate, up = (np.einsum("td,htkd->tkh", x[0], matrix) for matrix in matrices[:2])
    gelu = gate / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (gate + 0.044715 * gate**3)))
    wanted = np.einsum("tkh,dtkh,tk->td", gelu * up, matrices[2], shares[0] * scales[routes[0]])
    inputs = [feed(x), feed(shares), feed(routes), *stored, constant(scales)]
    node = custom("moe", inputs, 1, weight_type="int8" if is_int8 else "fp32")
    interpreter = Interpreter(node, threads=2)
    # With int8 the tokens are quantised too, twice.
    tolerance = Tolerance(relative=2e-2 if is_int8 else 1e-5)
    assert_close(interpreter(x, shares, routes)[0], wanted[None].astype("f4"), tolerance)
    with pytest.raises(RedpollError, match="expert -1 is chosen, but there are 5"):
        interpreter(x, shares, np.full_like(routes, -1))


@pytest.mark.parametrize(("steps", "depth", "width"), [(1, 8, 12), (9, 19, 70)])
def test_the_gated_delta_rule(steps, depth, width):
    queries, keys = (normal((2, 2, steps, depth), seed) / depth**0.5 for seed in (0, 1))
    values, state = normal((2, 4, steps, width), 2), normal((2, 4, depth, width), 3)
    betas, gates = np.abs(normal((2, 4, steps), 4)) / 3, -np.abs(normal((2, 4, steps), 5))
    inputs = queries, keys, values, betas, gates, state
    got = Interpreter(custom("gated_delta_update", list(map(feed, inputs)), 2), threads=2)(*inputs)
    outputs = []
    for step in range(steps):
        query, key = (np.repeat(x[:, :, step, None], 2, 1).astype("f8") for x in (queries, keys))
        state = state * np.exp(gates[:, :, step, None, None])
        delta = (values[:, :, step, None] - key @ state) * betas[:, :, step, None, None]
        state = state + key.mT * delta
        outputs.append(query @ state)
    for ours, wanted in zip(got, (np.concatenate(outputs, 2), state), strict=True):
        assert_close(ours, wanted.astype("f4"), Tolerance(relative=1e-5))

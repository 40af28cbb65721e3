"""litert-torch's composites: a fused kernel runs only where it agrees with the decomposition."""

import numpy as np
import pytest
from harness.compare import Tolerance, assert_close
from harness.litert import run_litert
from harness.model import Graph, constant, feed, write_model
from harness.native import Interpreter
from harness.transformers import (
    attention,
    cache_update,
    causal_mask,
    composite,
    layer_norm,
    normal,
    rms_norm,
    time_first_attention,
)

CLOSE = Tolerance(relative=1e-5)


def check(node, *, is_fused, threads=1, tolerance=CLOSE):
    """LiteRT's reference runs the decomposition."""
    graph = Graph([node])
    model, inputs = write_model(graph), [tensor.value for tensor in graph.inputs]
    interpreter = Interpreter(model, profile=True, threads=threads)
    results = interpreter(*inputs)
    for pair in zip(results, run_litert(model, inputs)[0], strict=True):
        assert_close(*pair, tolerance)
    assert (interpreter.operators_run() == ["STABLEHLO_COMPOSITE"]) == is_fused
    return results


@pytest.mark.parametrize("shape", [(1, 1, 576), (2, 70, 33), (5,)])
def test_norms(shape):
    x, weights = feed(normal(shape) + 1), constant(normal(shape[-1], 1))
    check(composite("rms_norm", rms_norm(1e-5), [x, weights], epsilon=1e-5), is_fused=True)
    inputs = [x, weights, constant(normal(shape[-1], 2))]
    check(composite("group_norm", layer_norm(1e-3), inputs, epsilon=1e-3), is_fused=True, threads=2)


def gemma_norm(b, x, weights):
    return rms_norm(1e-5)(b, x, b.add(weights, constant([1.0])))


@pytest.mark.parametrize(
    ("steps", "attributes"),
    [
        (gemma_norm, {"epsilon": 1e-5}),
        (rms_norm(1e-6), {"epsilon": 1e-5}),
        (rms_norm(1e-5, axis=1), {"epsilon": 1e-5}),
        (rms_norm(1e-5), {}),
        (rms_norm(1e-5), {"epsilon": "small"}),
    ],
)
def test_a_decomposition_that_differs_from_its_name_prevails(steps, attributes):
    inputs = [feed(normal((2, 24, 24)) / 300), constant(normal(24, 1))]
    check(composite("rms_norm", steps, inputs, **attributes), is_fused=False)


def test_one_trial_does_not_vouch_for_another_decomposition():
    x, weights = feed(normal((3, 24)) / 300), constant(normal(24, 1))
    nodes = [composite("rms_norm", rms_norm(e), [x, weights], epsilon=1e-5) for e in (1e-5, 1e-4)]
    model = write_model(Graph(nodes, outputs=[node.outputs[0] for node in nodes]))
    for pair in zip(Interpreter(model)(x.value), run_litert(model, [x.value])[0], strict=True):
        assert_close(*pair, CLOSE)


def test_a_fused_kernel_follows_a_resize():
    weights = normal(24, 1)
    inputs = [feed(normal((3, 24))), constant(weights)]
    interpreter = Interpreter(composite("rms_norm", rms_norm(1e-5), inputs, epsilon=1e-5))
    for rows in (3, 0, 40, 3):
        x = normal((rows, 24), rows)
        want = x / np.sqrt((x * x).mean(1, keepdims=True) + np.float32(1e-5)) * weights
        assert_close(interpreter(x)[0], want, CLOSE)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("batch", "queries", "keys", "heads", "groups", "depth"),
    [(1, 1, 70, 9, 3, 64), (2, 61, 90, 4, 1, 20), (1, 5, 5, 2, 2, 3), (1, 3, 17, 4, 2, 8)],
)
def test_attention(batch, queries, keys, heads, groups, depth, threads):
    inputs = [feed(normal((batch, queries, heads, depth)))]
    inputs += [feed(normal((batch, keys, groups, depth), seed)) for seed in (1, 2)]
    mask = feed(np.where(causal_mask(queries, keys), 0, -np.inf), "float32")
    name = "scaled_dot_product_attention"
    for given, attributes in [
        (inputs, {}),
        ([*inputs, mask], {"scale": 0.2}),
        ([*inputs, mask], {"scale": 1.0, "logit_cap": 3.0}),
    ]:
        steps = time_first_attention(
            attributes.get("scale", depth**-0.5), attributes.get("logit_cap")
        )
        check(composite(name, steps, given, **attributes), is_fused=True, threads=threads)


def test_attention_results_do_not_depend_on_threads():
    inputs = [
        feed(normal((1, 130, heads, 32), heads + seed)) for seed, heads in enumerate((6, 3, 3))
    ]
    inputs.append(feed(np.where(causal_mask(130, 130), 0, -np.inf), "float32"))
    node = composite("scaled_dot_product_attention", time_first_attention(0.1), inputs, scale=0.1)
    one, two, five = (check(node, is_fused=True, threads=threads)[0] for threads in (1, 2, 5))
    np.testing.assert_array_equal(one, two)
    np.testing.assert_array_equal(one, five)


@pytest.mark.parametrize("open_keys", [[(0, 900)], [(0, 1)], [(17, 300), (899, 900), (3, 700)]])
@pytest.mark.parametrize(("queries", "heads", "groups"), [(1, 9, 3), (2, 4, 4), (3, 1, 1)])
def test_a_step_over_a_long_cache(open_keys, queries, heads, groups):
    """It is cut into parts of the keys, of which a query or an item may leave some all closed."""
    batch = len(open_keys)
    mask = np.full((batch, 1, queries, 900), -np.inf)
    for item, (first, end) in enumerate(open_keys):
        mask[item, :, 0, first:end] = 0
        mask[item, :, 1:, end - 1] = 0
    inputs = [feed(normal((batch, queries, heads, 68)))]
    inputs += [feed(normal((batch, 900, groups, 68), seed)) for seed in (1, 2)]
    inputs.append(feed(mask, "float32"))
    node = composite("scaled_dot_product_attention", time_first_attention(0.5), inputs, scale=0.5)
    one, three = (check(node, is_fused=True, threads=threads)[0] for threads in (1, 3))
    np.testing.assert_array_equal(one, three)
    for item, (first, end) in enumerate(open_keys):
        for cache in inputs[1:3]:
            cache.value[item, :first] = cache.value[item, end:] = np.nan
    unread = Interpreter(node)(*(tensor.value for tensor in inputs))[0]
    np.testing.assert_array_equal(unread, one)


@pytest.mark.parametrize(("queries", "keys"), [(1, 40), (23, 40), (7, 5000)])
@pytest.mark.parametrize(("key_axis", "value_axis"), [(2, 3), (3, 2), (2, 2)])
def test_transposed_attention_with_a_mask_of_bools(queries, keys, key_axis, value_axis):
    shapes = {2: (1, 2, keys, 12), 3: (1, 2, 12, keys)}
    mask = causal_mask(queries, keys).copy()
    mask[..., :3] = False
    mask[0, 0, 5:6] = False  # a padded query sees no key
    inputs = [feed(normal((1, 2, queries, 12))), feed(normal(shapes[key_axis], 1))]
    inputs += [feed(normal(shapes[value_axis], 2)), feed(mask)]

    def steps(b, q, k, v, mask):
        return attention(
            b, q, k, v, mask, keys_are_rows=key_axis == 2, values_are_rows=value_axis == 2
        )

    node = composite("sdpa_transposed", steps, inputs, k_ts_idx=key_axis, v_ts_idx=value_axis)
    check(node, is_fused=True)


@pytest.mark.parametrize("position", [0, 7, 99, -4])
def test_cache_update(position):
    inputs = [feed(normal((1, 2, 3, 8), seed)) for seed in (0, 1)]
    inputs += [feed(np.zeros((1, 1, 1, 7), "i4"))]
    inputs += [feed(normal((1, 2, 30, 8), 2)), feed(normal((1, 2, 8, 30), 3))]
    inputs += [feed([0, 0, position, 0]), feed([0, 0, 0, position])]
    check(composite("cache_update", cache_update, inputs), is_fused=True, tolerance=Tolerance())
    check(composite("cache_update", cache_update, inputs, is_ring_buffer=True), is_fused=False)

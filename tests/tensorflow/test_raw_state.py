"""Variables, optimisers, lists, tables and random numbers against TensorFlow's kernels."""

import inspect
import itertools
from collections import Counter
from dataclasses import dataclass

import numpy as np
import tensorflow as tf
from conversion import as_array
from harness.model import Graph, Tensor, constant, feed
from harness.native import Interpreter
from raw_ops import (
    FLOATS,
    INDICES,
    WIDE,
    assert_alike,
    by_name,
    cases,
    check,
    expect,
    flex_node,
)


class Both:
    """Makes each call in TensorFlow and as a node of one graph, and compares the results."""

    def __init__(self):
        self.nodes, self.results = [], []

    def __call__(self, name, *arguments, **attrs):
        """An argument may be a result of an earlier call, which is a pair."""
        theirs = [x.theirs if isinstance(x, Pair) else x for x in arguments]
        results = getattr(tf.raw_ops, name)(**by_name(name, theirs, tf.convert_to_tensor), **attrs)
        operands = [
            x.ours
            if isinstance(x, Pair)
            else (feed if isinstance(x, np.ndarray) else constant)(as_array(x))
            for x in arguments
        ]
        node = flex_node(
            name, [x.theirs.dtype if isinstance(x, Pair) else x for x in arguments], attrs, operands
        )
        pairs = [
            Pair(*both)
            for both in zip(
                node.outputs, tf.nest.flatten(results) if node.outputs else [], strict=True
            )
        ]
        self.nodes.append(node)
        for pair in pairs:
            if pair.ours.type not in ("resource", "variant"):
                self.results.append((pair.ours, as_array(pair.theirs)))
        return pairs[0] if len(pairs) == 1 else pairs

    def variable(self, value):
        name = f"v{next(names)}"
        handle = self("VarHandleOp", dtype=value.dtype, shape=value.shape, shared_name=name)
        self("VarIsInitializedOp", handle)
        self("AssignVariableOp", handle, value)
        return handle

    def compare(self):
        graph = Graph(self.nodes, outputs=[ours for ours, _ in self.results])
        got = Interpreter(graph)(*(tensor.value for tensor in graph.inputs))
        assert_alike(got, [theirs for _, theirs in self.results])


@dataclass
class Pair:
    ours: object
    theirs: object


names = itertools.count()
# Each has so many slots beside the weights, and numbers before and after the gradient.
OPTIMISERS = {
    "ResourceApplyGradientDescent": (0, 1, 0),
    "ResourceApplyMomentum": (1, 1, 1),
    "ResourceApplyKerasMomentum": (1, 1, 1),
    "ResourceApplyAdagrad": (1, 1, 0),
    "ResourceApplyAdagradV2": (1, 2, 0),
    "ResourceApplyAdadelta": (2, 3, 0),
    "ResourceApplyRMSProp": (2, 4, 0),
    "ResourceApplyCenteredRMSProp": (3, 4, 0),
    "ResourceApplyAdam": (2, 6, 0),
    "ResourceApplyAdamWithAmsgrad": (3, 6, 0),
    "ResourceApplyAdaMax": (2, 5, 0),
}


@cases(rounds=4, name=list(OPTIMISERS), dtype=WIDE)
def test_optimisers(make, name, dtype):
    both, shape = Both(), make.shape()
    slots, before, after = OPTIMISERS[name]
    variables = [both.variable(make.array(shape, dtype, 0.1, 0.9)) for _ in range(1 + slots)]
    flags = {"use_nesterov", "update_slots"} & set(
        inspect.signature(getattr(tf.raw_ops, name)).parameters
    )
    for _ in range(2):
        numbers = [make.array([], dtype, 0.5, 0.9) for _ in range(before + after)]
        numbers.insert(before, make.array(shape, dtype, -1, 1))
        both(name, *variables, *numbers, **{flag: make.flag() for flag in sorted(flags)})
    for variable in variables:
        both("ReadVariableOp", variable, dtype=dtype)
    both.compare()


@cases(dtype=[*WIDE, "int32"], index=INDICES)
def test_variables(make, dtype, index):
    both, x = Both(), make.array(make.shape(2, 3, 3), dtype)
    variable, rows = both.variable(x), np.array([2, 0], index)
    changes = [("AssignAddVariableOp", x), ("AssignSubVariableOp", 3 * x)]
    for name in (
        "ResourceScatterUpdate",
        "ResourceScatterAdd",
        "ResourceScatterSub",
        "ResourceScatterMin",
        "ResourceScatterMax",
        "ResourceScatterMul",
        "ResourceScatterDiv",
    ):
        changes.append((name, rows, make.array(make.pick([], x[:2].shape), dtype, 1)))
    for name in (
        "ResourceScatterNdUpdate",
        "ResourceScatterNdAdd",
        "ResourceScatterNdSub",
        "ResourceScatterNdMin",
        "ResourceScatterNdMax",
    ):
        changes.append((name, np.stack([rows, rows], 1), make.array([2, *x.shape[2:]], dtype)))
    changes.append(("ResourceStridedSliceAssign", [2], [0], [-1], x[:2]))
    for name, *arguments in changes:
        both(name, variable, *arguments)
        both("ReadVariableOp", variable, dtype=dtype)
    both("ResourceGather", variable, rows, dtype=dtype)
    both("ResourceGather", variable, make.ints(0, 2, [len(x), 2], index), dtype=dtype, batch_dims=1)
    both("ResourceGatherNd", variable, rows[None], dtype=dtype)
    both.compare()


@cases(dtype=["float32", "int64", "string"])
def test_lists(make, dtype):
    both, x = Both(), make.array([5, *make.shape(1, 2)], dtype)
    dims, kind = make.pick(list(x.shape[1:]), -1), {"element_dtype": dtype}
    order = make.rng.permutation(5).astype("i4")
    scattered = make.pick(
        lambda: both("TensorListScatter", x, order, dims),
        lambda: both("TensorListScatterV2", x, order, dims, 5),
    )()
    changed = both("TensorListScatterIntoExistingList", scattered, x[:2], [5, 0])
    pushed = both("TensorListPushBack", both("EmptyTensorList", dims, -1, **kind), x[0])
    shorter, _ = both("TensorListPopBack", both("TensorListPushBack", pushed, x[1]), dims, **kind)
    for each in (
        scattered,
        changed,
        pushed,
        shorter,
        both("TensorListResize", scattered, make.int(1, 7)),
    ):
        both("TensorListStack", each, dims, **kind)
        both("TensorListElementShape", each, shape_type="int32")
    both("TensorListGather", changed, make.ints(0, 5, 4), list(x.shape[1:]), **kind)
    ragged = [-1, *x.shape[1:]]
    pieces = both("TensorListSplit", x, ragged, np.array([2, 0, 3]))
    both("TensorListConcatV2", pieces, ragged, np.zeros(0, "i8"), **kind)
    both("TensorListConcat", scattered, element_shape=ragged[1:], **kind)
    both.compare()


@cases(dtype=["float32", "string"], grows=[False, True])
def test_tensor_arrays(make, dtype, grows):
    x, order = make.array([4, *make.shape(1, 2)], dtype), make.rng.permutation(3).astype("i4")

    def calls(call):
        size, attrs = (
            0 if grows else 4,
            {"dtype": dtype, "dynamic_size": grows, "clear_after_read": False},
        )
        array, flow = call("TensorArrayV3", size, **attrs)
        flow = call("TensorArrayScatterV3", array, order, x[:3], flow)
        flow = call("TensorArrayWriteV3", array, 3, x[3], flow)
        results = [
            call("TensorArraySizeV3", array, flow),
            call("TensorArrayReadV3", array, 1, flow, dtype=dtype),
            call("TensorArrayGatherV3", array, [3, 0], flow, dtype=dtype),
        ]
        other, flow = call("TensorArrayV3", 2, **attrs)
        flow = call("TensorArraySplitV3", other, x, np.array([1, 3]), flow)
        results += call("TensorArrayConcatV3", other, flow, dtype=dtype)
        call("TensorArrayCloseV3", other)
        return results

    def in_tensorflow(name, *arguments, **attrs):
        return getattr(tf.raw_ops, name)(**by_name(name, arguments, tf.convert_to_tensor), **attrs)

    def in_redpoll(name, *arguments, **attrs):
        operands = [v if isinstance(v, Tensor) else constant(as_array(v)) for v in arguments]
        nodes.append(
            flex_node(
                name,
                [tf.as_dtype(v.type) if isinstance(v, Tensor) else v for v in arguments],
                attrs,
                operands,
            )
        )
        return nodes[-1].outputs[0] if len(nodes[-1].outputs) == 1 else nodes[-1].outputs

    # These operators run only in a graph.
    want, nodes = (
        list(map(as_array, tf.function(lambda: calls(in_tensorflow), autograph=False)())),
        [],
    )
    outputs = calls(in_redpoll)
    interpreter = Interpreter(Graph(nodes, outputs=outputs))
    for _ in range(2):
        assert_alike(interpreter(), want)


@cases(types=[("int64", "float32"), ("string", "int64"), ("int64", "string"), ("int32", "float64")])
def test_tables(make, types):
    both, kinds = Both(), {"key_dtype": types[0], "value_dtype": types[1]}
    table = both("MutableHashTableV2", shared_name=f"t{next(names)}", **kinds)
    for name in (
        "LookupTableInsertV2",
        "LookupTableInsertV2",
        "LookupTableImportV2",
        "LookupTableInsertV2",
    ):
        asked = make.array([3, 20], types[0])
        both("LookupTableFindV2", table, asked, make.array(make.pick([], asked.shape), types[1]))
        both(name, table, make.array([40], types[0]), make.array([40], types[1]))
        both("LookupTableRemoveV2", table, make.array([9], types[0]))
        both("LookupTableSizeV2", table)
    both("LookupTableImportV2", table, *(make.array([1], dtype) for dtype in types))
    both("LookupTableExportV2", table, Tkeys=types[0], Tvalues=types[1])
    fixed, keys = both("HashTableV2", shared_name=f"t{next(names)}", **kinds), np.unique(asked)
    both("InitializeTableV2", fixed, keys, make.array(keys.shape, types[1]))
    both("LookupTableFindV2", fixed, asked, make.array([], types[1]))
    both.compare()


@cases(dtype=FLOATS)
def test_stateless_random_numbers(make, dtype):
    shape, index = np.array(make.shape(0, 3, 1, 7), "i4"), make.pick(*INDICES)
    seed, limits = (
        make.ints(-99, 99, 2, index),
        [make.ints(low, low + 99, [], index) for low in (-50, 99)],
    )
    for name in ("StatelessRandomGetKeyCounter", "StatelessRandomGetKeyCounterAlg"):
        check(name, seed)
    check("StatelessRandomGetAlg")
    keyed = [*expect("StatelessRandomGetKeyCounter", seed), make.pick(1, 3)]
    for old, new, more, attrs in [
        ("StatelessRandomUniform", "StatelessRandomUniformV2", [], {"dtype": dtype, "error": 0}),
        ("StatelessRandomNormal", "StatelessRandomNormalV2", [], {"dtype": dtype}),
        ("StatelessTruncatedNormal", "StatelessTruncatedNormalV2", [], {"dtype": dtype}),
        ("StatelessRandomUniformInt", "StatelessRandomUniformIntV2", limits, {}),
        (
            "StatelessRandomUniformFullInt",
            "StatelessRandomUniformFullIntV2",
            [],
            {"dtype": make.pick("uint32", "uint64")},
        ),
    ]:
        check(old, shape, seed, *more, **attrs)
        check(new, shape, *keyed, *more, **attrs)
    check("StatelessMultinomial", make.array([3, 6], dtype), 8, seed, output_dtype=index)


@cases(
    name=[
        "RandomUniform",
        "RandomStandardNormal",
        "TruncatedNormal",
        "RandomUniformInt",
        "Multinomial",
    ]
)
def test_seeded_random_numbers_go_on_from_call_to_call(make, name):
    arguments, attrs = (
        [make.shape(1, 2, 1, 9)],
        {"seed": make.int(1, 2**30), "seed2": make.int(0, 2**30)},
    )
    if name == "Multinomial":
        arguments = [make.array([2, 5]).tolist(), 8]
    elif name == "RandomUniformInt":
        arguments += [-3, 1000]
    else:
        attrs["dtype"] = make.pick(*WIDE)
    interpreter = Interpreter(Graph([flex_node(name, arguments, attrs)]))
    for _ in range(3):
        assert_alike(interpreter(), expect(name, *arguments, **attrs))


def test_a_shuffle_gives_every_order_about_as_often():
    interpreter = Interpreter(
        Graph([flex_node("RandomShuffle", [[[1, 1], [2, 2], [3, 3]]], {"seed": 5})])
    )
    counts = Counter(tuple(interpreter()[0].sum(1)) for _ in range(1200))
    assert set(counts) == set(itertools.permutations([2, 4, 6]))
    assert 150 < min(counts.values()) <= max(counts.values()) < 250

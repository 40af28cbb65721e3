"""Every field in the installed LiteRT's schema is read or known to be harmless; newer ones fail.

Whether the library reads a field is observed. In a model that runs, the field is made to point
beyond the file, and the library must then report damage.
"""

import functools
import inspect
import re
import struct
from collections import defaultdict

import flatbuffers
import generators  # noqa: F401
import numpy as np
import pytest
from harness.blocks import blockwise
from harness.compare import isolate
from harness.model import (
    Graph,
    Node,
    Quant,
    Tensor,
    Writer,
    constant,
    feed,
    options,
    schema,
    write_model,
)
from harness.native import UNSUPPORTED, Interpreter, RedpollError, run
from harness.random_graph import GENERATORS, RandomGraph
from harness.sparse import sparse_constant

SOURCE = inspect.getsource(schema)
SLOT_COUNTS = {
    name: int(count)
    for name, count in re.findall(
        r"def (\w+)Start\(builder\):\s+builder.StartObject\((\d+)", SOURCE
    )
}
FIELDS = defaultdict(dict)
for table, field, slot in re.findall(
    r"def (\w+?)Add([A-Z]\w*)\(builder, \w+\):\s+builder.Prepend\w+Slot\((\d+)", SOURCE
):
    FIELDS[table][field] = int(slot)
OPTIONS = [name for name in SLOT_COUNTS if name.endswith("Options")]

# These list and name the parts of a model, and say nothing of how one is computed.
CONTAINERS = {"Model", "SubGraph", "SignatureDef", "TensorMap", "Metadata"}

# A field, or a table for all its fields.
HARMLESS = {
    "Tensor.HasRank": "A tensor without a rank gets its shape from a resize or from its node",
    "Tensor.VariantTensors": "The operators that make a list are told its type and shape",
    "VariantSubType": "Only Tensor.VariantTensors leads here",
    "ExternalBuffer": "It is read only with a folder: see test_external_buffers.py",
    "ExternalBufferGroup": "Likewise",
    "MultiAxisQuantization": "Its tag is refused",
    "QuantizationParameters.Min": "A converter's record of the range that gave the scale",
    "QuantizationParameters.Max": "Likewise",
    "Operator.MutatingVariableInputs": "The operator and Tensor.IsVariable say the same",
    "Operator.DebugMetadataIndex": "For debuggers",
    "CastOptions": "The tensors have the types, and converters often leave these out",
    "DepthwiseConv2DOptions.DepthMultiplier": "The shapes say it, and old files have it wrong",
    "HashtableOptions.KeyDtype": "The tensors that are imported have the types",
    "HashtableOptions.ValueDtype": "Likewise",
    "SparseToDenseOptions.ValidateIndices": "Ranges are always checked; order does not matter",
    "StablehloGatherOptions.IndicesAreSorted": "A promise that only allows a faster kernel",
    "StablehloScatterOptions.IndicesAreSorted": "Likewise",
    "StablehloScatterOptions.UniqueIndices": "Likewise",
    "UnidirectionalSequenceLSTMOptions.DiagonalRecurrentTensors": "The weights' rank says it",
    "StableHLOCompositeOptions.Name": "The decomposition defines the result",
    "StableHLOCompositeOptions.CompositeAttributes": "Likewise",
    "StableHLOCompositeOptions.CompositeAttributesFormat": "Likewise",
    "StableHLOCompositeOptions.Version": "Likewise",
}


def tables_of(data):
    """The name and position of each table in a model."""

    def visit(table):
        yield type(table).__name__, table._tab.Pos
        for field in FIELDS[type(table).__name__]:
            read = getattr(table, field)
            if hasattr(table, f"{field}Length"):
                is_numbers = hasattr(table, f"{field}AsNumpy")
                count = 0 if is_numbers else getattr(table, f"{field}Length")()
                children = [read(i) for i in range(count)]
            else:
                children = [read()]
            for child in children:
                if isinstance(child, flatbuffers.Table):
                    yield from visit(union_member(table, field, child))
                elif hasattr(child, "_tab"):
                    yield from visit(child)

    return list(visit(schema.Model.GetRootAs(data)))


def union_member(table, field, child):
    unions = {"Details": "QuantizationDetails", "ArraySegments": "SparseIndexVector"}
    unions["ArrayIndices"] = unions["ArraySegments"]
    tag, members = getattr(table, f"{field}Type")(), vars(getattr(schema, unions.get(field, field)))
    member = getattr(schema, next(name for name, value in members.items() if value == tag))()
    member.Init(child.Bytes, child.Pos)
    return member


def with_slot(data, position, slot, offset):
    """Gives a table a vtable of its own, at the end of the file, with that entry."""
    vtable = position - struct.unpack_from("<i", data, position)[0]
    words = list(
        struct.unpack_from(f"<{struct.unpack_from('<H', data, vtable)[0] // 2}H", data, vtable)
    )
    words += [0] * (slot + 3 - len(words))
    words[0], words[2 + slot] = 2 * len(words), offset
    changed = bytearray(data + struct.pack(f"<{len(words)}H", *words))
    struct.pack_into("<i", changed, position, position - len(data))
    return bytes(changed)


def complaint(data):
    try:
        Interpreter(data).runner()
    except RedpollError as error:
        return str(error)
    return ""


class Collector(RandomGraph):
    """Keeps each node's model, and does not ask LiteRT."""

    def __init__(self, seed, models):
        super().__init__(seed)
        self.models = models

    def check_node(self, node, values, tolerance):
        graph = isolate(node, values)
        self.models.append(write_model(graph))
        return run(graph)


def written_models():
    """What no generator makes."""
    for width in ("Int32", "Uint16", "Uint8"):
        sparse = sparse_constant(np.eye(4, dtype="f4"), [False, True], width=width)
        yield write_model(Node("DENSIFY", [sparse], [Tensor()]))
    yield write_model(Node("DEQUANTIZE", [blockwise("int8", (2, 4), (1, 2))[0]], [Tensor()]))
    writer = Writer()
    stored = constant(np.eye(2), "int8", Quant([1.0, 2.0]))
    writer.subgraph(Graph([Node("DEQUANTIZE", [stored], [Tensor()])]))
    quantization = writer.model.subgraphs[0].tensors[0].quantization
    quantization.detailsType = schema.QuantizationDetails.CustomQuantization
    quantization.details = schema.CustomQuantizationT()
    yield writer.finish()


@functools.cache
def samples():
    """For each table, some models that load, and where it lies in them."""
    models = list(written_models())
    for name, generate in GENERATORS.items():
        for seed in range(3 if name.isupper() else 1):
            generate(Collector(seed, models), name)
    found = defaultdict(list)
    for data in models:
        if len(data) < 60_000 and not complaint(data):
            for name, position in tables_of(data):
                found[name].append((data, position))
    return found


def is_read(table, slot):
    return any(
        "damaged" in complaint(with_slot(data, position, slot, 0xFFF0))
        for data, position in samples()[table]
    )


def has_no_operator(table):
    name = next(
        (
            op
            for op in vars(schema.BuiltinOperator)
            if f"{op.replace('_', '')}OPTIONS" == table.upper()
        ),
        None,
    )
    return name and "unsupported operator" in complaint(
        write_model(Node(name, [feed([1.0])], [Tensor()]))
    )


@pytest.mark.parametrize("table", sorted(set(FIELDS) - CONTAINERS))
def test_each_field_is_read_or_harmless(table):
    if table in HARMLESS or has_no_operator(table):
        return
    unread = [
        field
        for field, slot in FIELDS[table].items()
        if f"{table}.{field}" not in HARMLESS and not is_read(table, slot)
    ]
    assert not unread, f"seen in {len(samples()[table])} models"


def test_the_walk_finds_every_table_and_the_harmless_fields_exist():
    assert {name for name, count in SLOT_COUNTS.items() if count} == {
        t for t in FIELDS if FIELDS[t]
    }
    for table, _, field in (name.partition(".") for name in HARMLESS):
        assert field in FIELDS[table] if field else FIELDS[table]
    assert not is_read("Tensor", FIELDS["Tensor"]["HasRank"])


def model_with(chosen, op="NEG"):
    """The model, and where the options lie."""
    data = write_model(Node(op, [feed([1.0])], [Tensor()], chosen))
    return data, dict(tables_of(data))[type(chosen).__name__[:-1]]


@pytest.mark.parametrize(
    "table", sorted(set(SLOT_COUNTS) - CONTAINERS - set(HARMLESS) | set(OPTIONS))
)
def test_the_first_field_beyond_the_schema_is_refused(table):
    if table in OPTIONS:
        data, position = model_with(options(table.removesuffix("Options")))
    else:
        # Buffer 0 is never read.
        data, position = samples()[table][table == "Buffer"]
    count = SLOT_COUNTS[table]
    assert f"its {table} table sets field {count}," in complaint(
        with_slot(data, position, count, 4)
    )
    assert "sets field" not in complaint(with_slot(data, position, count + 1, 0))
    if table in OPTIONS and count:
        assert not complaint(with_slot(data, position, count - 1, 4))


@pytest.mark.parametrize(
    ("node", "quantization", "message"),
    [
        ({"builtinOptionsType": 200}, {}, "table 200 of BuiltinOptions,"),
        ({"customOptionsFormat": 1}, {}, "custom_options_format"),
        ({}, {"detailsType": 9}, "QuantizationDetails, number 9"),
        ({}, {"detailsType": 3}, "MultiAxisQuantization"),
        ({}, {"detailsType": 1, "details": schema.CustomQuantizationT([1])}, "CustomQuantization"),
    ],
)
def test_unknown_kinds_are_refused(node, quantization, message):
    writer = Writer()
    stored = constant([1], "int8", Quant(1.0))
    writer.subgraph(Graph([Node("DEQUANTIZE", [stored], [Tensor()], options("Softmax", beta=2.0))]))
    graph = writer.model.subgraphs[0]
    vars(graph.operators[0]).update(node)
    vars(graph.tensors[0].quantization).update(quantization)
    with pytest.raises(RedpollError, match=message) as caught:
        Interpreter(writer.finish())
    assert caught.value.status == UNSUPPORTED


def test_another_operators_options_are_refused_if_they_say_something():
    x = feed([-1.0])
    assert run(Node("MUL", [x, x], [Tensor()], options("Add")))[0] == 1
    with pytest.raises(RedpollError, match="it has AddOptions, but takes MulOptions"):
        run(Node("MUL", [x, x], [Tensor()], options("Add", fusedActivationFunction=1)))

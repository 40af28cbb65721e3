"""Describes graphs and writes them as .tflite bytes."""

from contextlib import suppress
from dataclasses import dataclass, field

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

# It teaches NumPy the names of bfloat16 and the float8 types, which `make gpu-report` does without.
with suppress(ImportError):
    import ml_dtypes  # noqa: F401

PACKED_BITS = {"int4": 4, "uint4": 4, "int2": 2}
HELD_AS = {"int4": "i1", "int2": "i1", "uint4": "u1", "string": object, "resource": "i4"}
TYPE_NAMES = {v: k.lower() for k, v in vars(schema.TensorType).items() if k.isupper()}


def dtype_of(type_name):
    """Packed integers are held one to a byte, and strings as bytes objects."""
    return np.dtype(HELD_AS.get(type_name, type_name))


def type_of(array):
    return "string" if array.dtype.kind in "OS" else array.dtype.name


def type_code(type_name):
    return getattr(schema.TensorType, type_name.upper())


def to_bytes(array, type_name):
    if type_name == "string":
        items = [bytes(item) for item in array.flat]
        offsets = np.cumsum([4 * (len(items) + 2), *map(len, items)])
        return np.array([len(items), *offsets], "<i4").tobytes() + b"".join(items)
    if bits := PACKED_BITS.get(type_name):
        fields = np.unpackbits(array.reshape(-1, 1).view("u1"), 1, bits, bitorder="little")
        return np.packbits(fields, bitorder="little").tobytes()
    return array.tobytes()


def from_bytes(data, type_name, shape):
    count = int(np.prod(shape))
    if type_name == "string":
        ends = np.frombuffer(data, "<i4", count + 1, 4) if count else []
        return np.array([data[ends[i] : ends[i + 1]] for i in range(count)], object).reshape(shape)
    if bits := PACKED_BITS.get(type_name):
        fields = np.unpackbits(np.frombuffer(data, "u1"), count=count * bits, bitorder="little")
        high = np.packbits(fields.reshape(-1, bits), 1, bitorder="little") << (8 - bits)
        return (high.view(dtype_of(type_name)) >> (8 - bits)).reshape(shape)
    return np.frombuffer(data, dtype_of(type_name)).reshape(shape)


@dataclass
class Quant:
    """With a block size or shape, `scale` is a constant Tensor, and so is any `zero_point`."""

    scale: object
    zero_point: object = 0
    axis: int = 0
    block_size: int = 0
    block_shape: tuple = ()


@dataclass(eq=False)
class Tensor:
    """`value` is a constant's data, what an input is fed, or what a node has computed."""

    type: str = "float32"
    shape: tuple = ()
    quant: Quant | None = None
    value: np.ndarray | None = None
    is_constant: bool = False
    is_variable: bool = False
    sparsity: object = None
    stored: bytes | None = None  # written in place of the value's own bytes


def feed(value, type_name=None, quant=None, **fields):
    """An input with this value. Python's floats and integers become 32 bits wide."""
    array = np.asarray(value, dtype_of(type_name) if type_name else None)
    if not type_name and not isinstance(value, np.ndarray | np.generic):
        array = array.astype({"f": "f4", "i": "i4"}.get(array.dtype.kind, array.dtype))
    return Tensor(type_name or type_of(array), array.shape, quant, array, **fields)


def constant(value, type_name=None, quant=None, **fields):
    return feed(value, type_name, quant, is_constant=True, **fields)


def options(table, **fields):
    """options("Conv2D", strideW=2). A Graph, or a list of them, stands for its subgraph number."""
    made = getattr(schema, f"{table}OptionsT")()
    for name, value in fields.items():
        assert hasattr(made, name), f"{table}Options has no field {name}"
        setattr(made, name, value)
    return made


@dataclass(eq=False)
class Node:
    """An unknown `op` is a custom operator, whose options are a dict or bytes."""

    op: str
    inputs: list
    outputs: list
    options: object = None
    intermediates: list = field(default_factory=list)
    version: int = 1


@dataclass(eq=False)
class Graph:
    """Unless given, the inputs are what the nodes lack, and the outputs are the last node's."""

    nodes: list
    inputs: list | None = None
    outputs: list | None = None

    def __post_init__(self):
        made = {tensor for node in self.nodes for tensor in node.outputs}
        read = dict.fromkeys(tensor for node in self.nodes for tensor in node.inputs if tensor)
        if self.inputs is None:
            self.inputs = [t for t in read if not (t in made or t.is_constant or t.is_variable)]
        if self.outputs is None:
            self.outputs = list(self.nodes[-1].outputs)


class Writer:
    def __init__(self):
        self.model = schema.ModelT()
        self.model.version = 3
        self.model.buffers = [schema.BufferT()]
        self.model.operatorCodes, self.model.subgraphs, self.model.signatureDefs = [], [], []
        self.subgraphs, self.opcodes, self.numbers = {}, {}, {}

    def subgraph(self, graph):
        if graph not in self.subgraphs:
            self.subgraphs[graph] = len(self.subgraphs)
            table = schema.SubGraphT()
            table.tensors = []
            self.model.subgraphs.append(table)
            table.inputs = self.tensors(table, graph.inputs)
            table.operators = [self.node(table, node) for node in graph.nodes]
            table.outputs = self.tensors(table, graph.outputs)
        return self.subgraphs[graph]

    def tensors(self, subgraph, tensors):
        return [self.tensor(subgraph, tensor) if tensor else -1 for tensor in tensors]

    def tensor(self, subgraph, tensor):
        key = (id(subgraph), tensor)
        if key not in self.numbers:
            self.numbers[key] = len(subgraph.tensors)
            table = schema.TensorT()
            subgraph.tensors.append(table)
            table.name = f"t{self.numbers[key]}"
            table.type, table.shape = type_code(tensor.type), list(tensor.shape)
            table.isVariable, table.sparsity = tensor.is_variable, tensor.sparsity
            table.quantization = tensor.quant and self.quantization(subgraph, tensor.quant)
            if tensor.is_constant:
                table.buffer = len(self.model.buffers)
                self.model.buffers.append(schema.BufferT())
                data = tensor.stored or to_bytes(tensor.value, tensor.type)
                self.model.buffers[-1].data = np.frombuffer(data, "u1")
        return self.numbers[key]

    def quantization(self, subgraph, quant):
        table = schema.QuantizationParametersT()
        table.quantizedDimension = quant.axis
        if quant.block_size or quant.block_shape:
            table.detailsType = schema.QuantizationDetails.BlockwiseQuantization
            table.details = schema.BlockwiseQuantizationT()
            table.details.scales = self.tensor(subgraph, quant.scale)
            (table.details.zeroPoints,) = self.tensors(subgraph, [quant.zero_point])
            table.details.blockSize = quant.block_size
            table.details.blockShape = list(quant.block_shape) or None
        else:
            table.scale = np.ravel(quant.scale).astype("f4")
            table.zeroPoint = np.broadcast_to(quant.zero_point, table.scale.shape).astype("i8")
        return table

    def opcode(self, node):
        key = (node.op, node.version)
        if key not in self.opcodes:
            self.opcodes[key] = len(self.opcodes)
            table = schema.OperatorCodeT()
            table.builtinCode = getattr(schema.BuiltinOperator, node.op, 32)
            table.deprecatedBuiltinCode, table.version = min(table.builtinCode, 127), node.version
            table.customCode = node.op if table.builtinCode == 32 else None
            self.model.operatorCodes.append(table)
        return self.opcodes[key]

    def field(self, value):
        if isinstance(value, list):
            return [self.field(item) for item in value]
        return self.subgraph(value) if isinstance(value, Graph) else value

    def node(self, subgraph, node):
        table = schema.OperatorT()
        table.opcodeIndex = self.opcode(node)
        table.inputs = self.tensors(subgraph, node.inputs)
        table.outputs = self.tensors(subgraph, node.outputs)
        table.intermediates = self.tensors(subgraph, node.intermediates)
        if isinstance(node.options, dict | bytes):
            is_raw = isinstance(node.options, bytes)
            data = node.options if is_raw else bytes(flexbuffers.Dumps(node.options))
            table.customOptions = np.frombuffer(data, "u1")
        elif node.options:
            stored, name = type(node.options)(), type(node.options).__name__[:-1]
            vars(stored).update({k: self.field(v) for k, v in vars(node.options).items()})
            union = "" if hasattr(schema.BuiltinOptions, name) else "2"
            tag = getattr(getattr(schema, f"BuiltinOptions{union}"), name)
            setattr(table, f"builtinOptions{union}", stored)
            setattr(table, f"builtinOptions{union}Type", tag)
        return table

    def signature(self, name, graph):
        """Its inputs are named x0, x1, ... and its outputs y0, y1, ..."""
        table = schema.SignatureDefT()
        table.signatureKey, table.subgraphIndex = name, self.subgraph(graph)
        subgraph = self.model.subgraphs[table.subgraphIndex]
        table.inputs = [schema.TensorMapT(f"x{i}", n) for i, n in enumerate(subgraph.inputs)]
        table.outputs = [schema.TensorMapT(f"y{i}", n) for i, n in enumerate(subgraph.outputs)]
        self.model.signatureDefs.append(table)

    def finish(self):
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def write_model(graph, signatures=None):
    """`graph` is a Graph or one Node; `signatures` maps names to Graphs."""
    writer = Writer()
    writer.subgraph(graph if isinstance(graph, Graph) else Graph([graph]))
    for name, subgraph in (signatures or {}).items():
        writer.signature(name, subgraph)
    return writer.finish()

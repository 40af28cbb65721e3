"""A Llama-like network's step of decoding, as exporters write it, with seeded random weights."""

from dataclasses import dataclass

import numpy as np
from harness.model import Graph, Quant, Tensor, constant, feed, options
from on_device import Builder

CLOSED = np.float32(-2.4e38)


@dataclass(frozen=True)
class Sizes:
    layers: int
    width: int
    heads: int
    key_heads: int
    hidden: int
    vocabulary: int
    positions: int

    @property
    def depth(self):
        return self.width // self.heads


SMOLLM2 = Sizes(30, 576, 9, 3, 1536, 49152, 4096)
TINY = Sizes(2, 64, 4, 2, 96, 50, 40)


def reshape(b, x, *shape):
    return b("RESHAPE", x, constant(shape))


def rms_norm(b, x, scale):
    mean = b("MEAN", b("MUL", x, x), constant([-1]), options=options("Reducer", keepDims=True))
    return b("MUL", b("MUL", x, b("RSQRT", b("ADD", mean, constant([1e-5])))), scale)


def rotate(b, x, shape, cos, sin):
    size = [*shape[:-1], shape[-1] // 2]
    first, second = (
        b("SLICE", x, constant([0] * (len(shape) - 1) + [start]), constant(size))
        for start in (0, size[-1])
    )
    turned = b("CONCATENATION", b("NEG", second), first, options=options("Concatenation", axis=-1))
    return b("ADD", b("MUL", x, cos), b("MUL", turned, sin))


class Decoder:
    """It takes the token, its position, the mask and each layer's keys and values. It gives the
    logits and the updated caches. The weights are float32, or int8 for dynamic range."""

    def __init__(self, sizes, weight_type):
        self.sizes, self.weight_type = sizes, weight_type
        self.b, self.rng = Builder(), np.random.default_rng(0)
        b, depth = self.b, sizes.depth
        inputs = token, position, self.mask = [feed(x) for x in self.inputs(0, 0)]
        frequencies = np.tile(1e4 ** -np.linspace(0, 1, depth // 2, endpoint=False), 2)
        angles = b("MUL", b("CAST", position, out=Tensor()), constant(frequencies, "float32"))
        self.cos, self.sin = b("COS", angles), b("SIN", angles)
        self.starts = [b("MUL", position, constant(np.eye(4)[axis], "int32")) for axis in (2, 3)]
        self.caches, self.updated = [], []
        table = self.weights(sizes.vocabulary, sizes.width)
        x = reshape(b, b("EMBEDDING_LOOKUP", token, table, out=Tensor()), 1, 1, sizes.width)
        for _ in range(sizes.layers):
            x = b("ADD", x, self.attend(self.norm(x)))
            y = self.norm(x)
            gate = self.dense(y, sizes.hidden)
            y = b("MUL", b("MUL", gate, b("LOGISTIC", gate)), self.dense(y, sizes.hidden))
            x = b("ADD", x, self.dense(y, sizes.width, sizes.hidden))
        logits = self.multiply(self.norm(x), table)
        self.graph = Graph(b.nodes, [*inputs, *self.caches], [logits, *self.updated])

    def inputs(self, token, position):
        mask = np.where(np.arange(self.sizes.positions) <= position, np.float32(0), CLOSED)
        return np.int32([token]), np.int32([position]), mask.reshape(1, 1, 1, -1)

    def weights(self, rows, depth):
        steps = self.rng.integers(-127, 128, (rows, depth), "i1")
        scales = self.rng.uniform(0.5, 1, rows).astype("f4") / np.float32(64 * depth**0.5)
        if self.weight_type == "int8":
            return constant(steps, quant=Quant(scales))
        return constant(steps * scales[:, None])

    def multiply(self, x, weights):
        chosen = options("FullyConnected", keepNumDims=True, asymmetricQuantizeInputs=True)
        return self.b("FULLY_CONNECTED", x, weights, options=chosen)

    def dense(self, x, units, depth=None):
        return self.multiply(x, self.weights(units, depth or self.sizes.width))

    def norm(self, x):
        return rms_norm(
            self.b, x, constant(self.rng.uniform(0.8, 1.2, self.sizes.width), "float32")
        )

    def update(self, shape, new, start):
        self.caches.append(feed(np.zeros(shape, "f4")))
        self.updated.append(self.b("DYNAMIC_UPDATE_SLICE", self.caches[-1], new, start))
        return self.updated[-1]

    def attend(self, x):
        b, sizes, depth, groups = self.b, self.sizes, self.sizes.depth, self.sizes.key_heads
        shapes = [(1, heads, 1, depth) for heads in (sizes.heads, groups)]
        queries, keys = [reshape(b, self.dense(x, s[1] * depth), *s) for s in shapes]
        queries, keys = [
            rotate(b, y, s, self.cos, self.sin)
            for y, s in zip((queries, keys), shapes, strict=True)
        ]
        values = reshape(b, self.dense(x, groups * depth), 1, groups, depth, 1)
        keys = self.update((1, groups, sizes.positions, depth), keys, self.starts[0])
        values = self.update((1, groups, depth, sizes.positions), values, self.starts[1])
        queries = b("MUL", reshape(b, queries, 1, groups, -1, depth), constant([depth**-0.5]))
        transposed = options("BatchMatMul", adjY=True)
        scores = b("ADD", b("BATCH_MATMUL", queries, keys, options=transposed), self.mask)
        weights = b("SOFTMAX", scores, options=options("Softmax", beta=1))
        y = b("BATCH_MATMUL", weights, values, options=transposed)
        return self.dense(reshape(b, y, 1, 1, sizes.width), sizes.width)

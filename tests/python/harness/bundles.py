"""Bundles of language models: real exports with few weights, and ones whose replies are known."""

import functools
import json
import lzma
import struct
import zlib
from pathlib import Path

import flatbuffers
import numpy as np
import tokenizers

from . import seeds
from .metadata import Byte, Long, write_value
from .model import Tensor, Writer, constant, options
from .subgraphs import Builder

EXPORTS = Path(__file__).parents[1] / "bundles"
MODEL, SENTENCEPIECE, METADATA, HUGGING_FACE, WEIGHTS = range(3, 8)
# The tokens of `byte_tokenizer`: a byte is its own number, and these follow.
START, TURN, END = range(256, 259)
VOCABULARY = 259
TEMPLATE = (
    "{% for m in messages %}<|turn|>{{ m.role }}:{{ m.content }}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|turn|>{% endif %}"
)


def exported(name):
    """What tools/torch_models/bundles.py has made: a bundle, and Transformers' conversations."""
    bundle = lzma.decompress((EXPORTS / f"{name}.litertlm.xz").read_bytes())
    return bundle, json.loads((EXPORTS / f"{name}.json").read_text())


def _varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def protobuf(fields):
    """A message is a dict from numbers to values. A list is a repeated field."""
    data = b""
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                data += _varint(number << 3) + _varint(value)
            elif isinstance(value, float):
                data += _varint(number << 3 | 5) + struct.pack("<f", value)
            else:
                content = protobuf(value) if isinstance(value, dict) else value.encode()
                data += _varint(number << 3 | 2) + _varint(len(content)) + content
    return data


def litertlm(sections, version=1):
    """Each section is its type, its bytes and perhaps its role."""
    body, entries, start = b"", [], 1024
    for kind, data, *role in sections:
        pairs = [{0: "model_type", 1: Byte(9), 2: {0: f"tf_lite_{each}"}} for each in role]
        begin = start + len(body)
        entries.append({0: pairs, 1: Long(begin), 2: Long(begin + len(data)), 3: Byte(kind)})
        body += data + bytes(-len(data) % 64)
    builder = flatbuffers.Builder()
    builder.Finish(write_value(builder, {1: {0: entries}}))
    header = bytes(builder.Output())
    header = b"LITERTLM" + struct.pack("<4IQ", version, 7, 0, 0, 32 + len(header)) + header
    return seeds.keep("bundle", header.ljust(start, b"\0") + body)


def hugging_face_section(text):
    data = seeds.keep("vocabulary", text.encode())
    return HUGGING_FACE, struct.pack("<Q", len(data)) + zlib.compress(data)


@functools.cache
def byte_tokenizer():
    vocabulary = {f"<0x{byte:02X}>": byte for byte in range(256)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], byte_fallback=True))
    tokenizer.decoder = tokenizers.decoders.ByteFallback()
    tokenizer.add_special_tokens(["<s>", "<|turn|>", "<|end|>"])
    return hugging_face_section(tokenizer.to_str())


def _network(find_logits):
    """Its shapes are dynamic, and its one cache keeps the tokens themselves."""
    names = ["tokens", "input_pos", "mask", "kv_cache_k_0"]
    shapes = [(1, -1), (-1,), (1, 1, -1, -1), (1, 1, -1, 1)]
    types = ["int32", "int32", "float32", "float32"]
    writer = Writer()
    for name in ("decode", "prefill"):
        b = Builder(*map(Tensor, types, [np.abs(shape) for shape in shapes]))
        tokens, positions, _, cache = b.inputs
        column = b.op("RESHAPE", [b.op("CAST", [tokens], output=Tensor()), constant([1, 1, -1, 1])])
        first = b.op("GATHER", [positions, constant([0])], options("Gather"))
        start = b.op("PAD", [first, constant([[2, 1]])])
        outputs = {"kv_cache_k_0": b.op("DYNAMIC_UPDATE_SLICE", [cache, column, start])}
        if name == "decode":
            outputs["logits"] = find_logits(b, outputs["kv_cache_k_0"], first)
        writer.signature(name, b.graph(*outputs.values()))
        signature, subgraph = writer.model.signatureDefs[-1], writer.model.subgraphs[-1]
        for entry, port in zip(
            signature.inputs + signature.outputs, [*names, *outputs], strict=True
        ):
            entry.name = port
        for entry, shape in zip(signature.inputs, shapes, strict=True):
            subgraph.tensors[entry.tensorIndex].shapeSignature = shape
    return writer.finish()


def _recall(b, cache, position):
    token = b.op("GATHER", [cache, position], options("Gather", axis=2))
    return b.op("RESHAPE", [b.op("CAST", [token], output=Tensor("int32")), constant([1, 1])])


def following(successors, size=VOCABULARY):
    """A network in which each token has a successor, or a dict of them with their probabilities.

    The key None stands for all other tokens.
    """
    logits = np.full((len(successors), size), -100, "f4")
    rows = np.full(size, list(successors).index(None), "i4")
    for row, (token, choices) in enumerate(successors.items()):
        for choice, share in (choices if isinstance(choices, dict) else {choices: 1}).items():
            logits[row, choice] = np.log(share)
        if token is not None:
            rows[token] = row

    def find_logits(b, cache, position):
        row = b.op("GATHER", [constant(rows), _recall(b, cache, position)], options("Gather"))
        return b.op(
            "GATHER", [constant(logits), row], options("Gather"), Tensor(shape=(1, 1, size))
        )

    return _network(find_logits)


def saying(tokens, end=END, size=VOCABULARY):
    """A network that says these tokens, of which none may come twice."""
    return following(dict(zip([None, *tokens], [*tokens, end], strict=True)), size)


def copying():
    """A network that repeats the first half of its cache, each token twice."""

    def find_logits(b, cache, position):
        token = _recall(b, cache, b.op("FLOOR_DIV", [position, constant([2])]))
        inputs = [token, constant(VOCABULARY), constant(1.0), constant(0.0)]
        return b.op("ONE_HOT", inputs, options("OneHot", axis=-1), Tensor(shape=(1, 1, VOCABULARY)))

    return _network(find_logits)


def bundle(network, metadata=None, tokenizer=None):
    """`metadata` has fields of LlmMetadata, which replace the usual ones."""
    fields = {2: {1: {1: END}}, 5: 512, 7: TEMPLATE} | (metadata or {})
    return litertlm(
        [
            (METADATA, protobuf(fields)),
            tokenizer or byte_tokenizer(),
            (MODEL, network, "prefill_decode"),
        ]
    )

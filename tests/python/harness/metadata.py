"""Models with TFLITE_METADATA and packed files. A table is a dict from slots to values."""

import io
import zipfile

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from . import seeds
from .model import Writer


class Byte(int):
    pass


class Long(int):
    pass


def write_value(builder, value):
    """The offset of a value that lies outside its table, or None for a scalar."""
    if isinstance(value, str | bytes):
        return builder.CreateString(value)
    if isinstance(value, np.ndarray):
        return builder.CreateNumpyVector(value)
    if isinstance(value, list):
        offsets = [write_value(builder, item) for item in value]
        builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            builder.PrependUOffsetTRelative(offset)
        return builder.EndVector()
    if not isinstance(value, dict):
        return None
    offsets = {slot: write_value(builder, field) for slot, field in value.items()}
    scalars = {
        Byte: builder.PrependInt8Slot,
        Long: builder.PrependInt64Slot,
        int: builder.PrependInt32Slot,
        float: builder.PrependFloat32Slot,
    }
    builder.StartObject(max(value, default=-1) + 1)
    for slot, field in value.items():
        if offsets[slot] is None:
            scalars[type(field)](slot, field, None)
        else:
            builder.PrependUOffsetTRelativeSlot(slot, offsets[slot], 0)
    return builder.EndObject()


def _union(tag, table):
    return {0: Byte(tag), 1: table}


def notes(name="", content=None, units=(), labels=None, translations=(), curves=None):
    """`translations` are locales, each of which is also the name of its label file."""
    files = [{0: labels, 2: Byte(2)}] if labels else []
    files += [{0: locale, 2: Byte(2), 3: locale} for locale in translations]
    files += [{0: curves, 2: Byte(4)}] if curves else []
    return {0: name, 3: content or {}, 4: list(units), 6: files}


def image(width, height):
    return _union(2, {1: {0: width, 1: height}})


def boxes(order, form, in_pixels=False):
    form = ["", "boundaries", "upper left", "centre"].index(form)
    return _union(3, {0: np.uint32(order), 1: Byte(form), 2: Byte(in_pixels)})


def sound(rate, channels=1):
    return _union(4, {0: rate, 1: channels})


def scaling(mean, deviation):
    return _union(1, {0: np.float32(mean), 1: np.float32(deviation)})


def calibration(transformation, default):
    return _union(2, {0: Byte(["identity", "log", "logit"].index(transformation)), 1: default})


def threshold(score):
    return _union(3, {0: score})


def word_pieces(vocabulary):
    return _union(4, {0: [{0: vocabulary}]})


def sentence_pieces(model):
    return _union(5, {0: [{0: model}]})


def words(delimiters, vocabulary):
    return _union(6, {0: delimiters, 1: [{0: vocabulary}]})


def describe(inputs=(), outputs=(), input_units=(), name="", is_sigmoid_mask=False, detector=None):
    builder = flatbuffers.Builder()
    graph = {2: list(inputs), 3: list(outputs), 5: list(input_units)}
    if is_sigmoid_mask or detector:
        inner = flatbuffers.Builder()
        inner.Finish(write_value(inner, detector or {0: Byte(1)}), b"V001")
        graph[9] = [
            {0: "DETECTOR_METADATA" if detector else "SEGMENTER_METADATA", 1: bytes(inner.Output())}
        ]
    builder.Finish(write_value(builder, {0: name, 3: [graph]}), b"M001")
    return bytes(builder.Output())


def annotated(graph, metadata=None, files=None, signatures=None):
    """`signatures` maps the numbers of tensors to shapes with -1 where they are free."""
    writer = Writer()
    writer.subgraph(graph)
    for number, shape in (signatures or {}).items():
        writer.model.subgraphs[0].tensors[number].shapeSignature = shape
    if metadata is not None:
        writer.model.metadata = [schema.MetadataT("TFLITE_METADATA", len(writer.model.buffers))]
        writer.model.buffers.append(schema.BufferT(np.frombuffer(metadata, "u1")))
    contents = io.BytesIO(seeds.keep("metadata", writer.finish()))
    if files:
        with zipfile.ZipFile(contents, "a") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    with open("model.tflite", "wb") as file:
        file.write(seeds.keep("task", contents.getvalue()))
    return "model.tflite"

"""The redpoll command, and files for it in the current folder."""

import io
import json

import numpy as np

from . import seeds
from .model import Graph, Tensor, Writer, write_model
from .programs import run_program

SYSTEM_FAILURE, BAD_USAGE, BAD_MODEL, UNSUPPORTED_MODEL = range(1, 5)
BAD_INPUT, RUN_FAILURE, RESULTS_DIFFER = range(5, 8)


def redpoll(*arguments, **options):
    done = run_program("redpoll", *arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def refusal(code, *arguments, **options):
    done = run_program("redpoll", *arguments, **options)
    assert (done.returncode, done.stdout or "") == (code, ""), done.stderr
    return done.stderr


def save(name, data):
    with open(name, "wb") as file:
        file.write(data if isinstance(data, bytes) else npy_bytes(data))
    return name


def npy_bytes(array, version=None):
    buffer = io.BytesIO()
    np.lib.format.write_array(buffer, np.asanyarray(array), version)
    return seeds.keep("npy", buffer.getvalue())


def model(graph, signatures=None):
    return save("model.tflite", write_model(graph, signatures))


def identity(*type_names):
    tensors = [Tensor(name, (1,)) for name in type_names]
    return Graph([], tensors, tensors)


def constants(*tensors):
    return Graph([], [], list(tensors))


def renamed(graph, name):
    writer = Writer()
    writer.subgraph(graph)
    writer.model.subgraphs[0].tensors[0].name = name
    return save("model.tflite", writer.finish())


def with_notes(*arguments):
    """What a successful command prints, and what it says that it has assumed."""
    done = run_program("redpoll", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr


def answers(*arguments):
    return json.loads(with_notes("run", *arguments, "--json")[0])["outputs"]


def seen_by(*arguments):
    """The first output, which for a model without nodes is what it was given."""
    (output, *_) = answers(*arguments, "--raw")
    return np.reshape(output["values"], output["shape"])


def passing(*tensors):
    return Graph([], list(tensors), list(tensors))

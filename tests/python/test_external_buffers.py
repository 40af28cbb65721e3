"""Weights in other files, which a model reaches only within a folder that the caller names."""

import importlib
import pickle

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from harness import seeds
from harness.command import UNSUPPORTED_MODEL, refusal, save, seen_by
from harness.model import Graph, Node, Tensor, Writer, options
from harness.native import ROOT

WEIGHTS, ONES = np.arange(6, dtype="f4").reshape(2, 3), np.ones((1, 3), "f4")
WANTED = [[3, 12]]


def external_model(name="sub/weights.bin", tensor_id=2**31 + 1, **fields):
    x, weights = Tensor(shape=(1, 3)), Tensor(shape=(2, 3))
    node = Node(
        "FULLY_CONNECTED", [x, weights, None], [Tensor(shape=(1, 2))], options("FullyConnected")
    )
    writer = Writer()
    writer.subgraph(Graph([node], [x]))
    writer.model.subgraphs[0].tensors[1].externalBuffer = tensor_id
    writer.model.externalBufferGroups = [schema.ExternalBufferGroupT(name)]
    usual = {"id": 2**31 + 1, "offset": 5, "length": WEIGHTS.nbytes, "packing": "unpacked"}
    writer.model.externalBuffers = [
        schema.ExternalBufferT(**usual | fields),
        schema.ExternalBufferT(7),
    ]
    return seeds.keep("model", writer.finish())


@pytest.fixture
def folder(tmp_path, in_empty_folder):
    """The same weights lie within it and outside it."""
    inside = tmp_path / "model"
    (inside / "sub").mkdir(parents=True)
    (tmp_path / "model2").mkdir()
    for path in (inside / "sub/weights.bin", tmp_path / "model2/secret.bin"):
        path.write_bytes(bytes(5) + WEIGHTS.tobytes())
    (inside / "link.bin").symlink_to("sub/weights.bin")
    (inside / "escape.bin").symlink_to("../model2/secret.bin")
    (inside / "door").symlink_to("../model2")
    (inside / "model.tflite").write_bytes(external_model())
    return inside


def test_only_with_a_folder(redpoll, folder):
    path, ones = folder / "model.tflite", save("ones.npy", ONES)
    with pytest.raises(redpoll.UnsupportedError, match="only if the model's folder is named"):
        redpoll.load(path)
    with pytest.raises(ValueError, match="separate file"):
        redpoll.Interpreter(str(path))
    assert "separate file" in refusal(UNSUPPORTED_MODEL, "run", path, ones)
    assert seen_by(path, ones, "--folder", folder).tolist() == WANTED
    assert redpoll.task(path, folder=folder, kind="tensor")(ONES).tensor.tolist() == WANTED
    model = redpoll.load(path, folder="model")
    copy = pickle.loads(pickle.dumps(model))
    (folder / "sub/weights.bin").write_bytes(b"")
    assert model(ONES).tolist() == copy(ONES).tolist() == WANTED


def test_a_compiled_model_has_its_files_folder(redpoll, folder):
    api = importlib.import_module("redpoll.compiled_model")
    for factor in (1, 2):
        (folder / "sub/weights.bin").write_bytes(bytes(5) + (WEIGHTS * factor).tobytes())
        cache = api.CpuOptions(xnnpack_weight_cache_path="cache")
        model = api.CompiledModel.from_file(
            "model/model.tflite", options=api.Options(cpu_options=cache)
        )
        outputs = model.create_output_buffers(0)
        model.run_by_index(0, [api.TensorBuffer.create_from_host_memory(ONES)], outputs)
        assert outputs[0].read(2, "f4").tolist() == [3 * factor, 12 * factor]
    with pytest.raises(RuntimeError, match="separate file"):
        api.CompiledModel.from_buffer(external_model())


@pytest.mark.parametrize("name", ["./sub/weights.bin", "link.bin"])
def test_other_ways_within_the_folder(redpoll, folder, name):
    assert redpoll.load(external_model(name), folder=folder)(ONES).tolist() == WANTED


def test_a_seed_for_the_fuzzer_whose_folder_has_the_file(redpoll):
    folder = ROOT / "tests/fuzz/regressions"
    assert redpoll.load(external_model(min(folder.iterdir()).name), folder=folder)(ONES).shape == (
        1,
        2,
    )


def test_no_name_leads_out_of_the_folder(redpoll, folder):
    secret = str(folder.parent / "model2/secret.bin")
    for name in (secret, "../model2/secret.bin", "sub/../../absent", "..\\model2", "C:a", ""):
        with pytest.raises(redpoll.Error, match="no name within the folder"):
            redpoll.load(external_model(name), folder=folder)
    for name in ("escape.bin", "door/secret.bin"):
        with pytest.raises(redpoll.Error, match="a link that leads out"):
            redpoll.load(external_model(name), folder=folder)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "absent.bin"}, 'its weights in "absent.bin": No such file'),
        ({"name": "sub"}, "sub"),
        ({"name": "link.bin\0"}, "null character"),
        ({"offset": 6}, "lie beyond the file's 29"),
        ({"offset": 2**64 - 1}, "lie beyond"),
        ({"length": 20}, "20 bytes of data"),
        ({"length": 0}, "is empty"),
        ({"group": 1}, "file 1 of 1"),
        ({"packing": "tiled"}, 'packing "tiled"'),
        ({"id": 7}, "two external buffers"),
        ({"tensor_id": 8}, "no external buffer 8"),
    ],
)
def test_bad_buffers(redpoll, folder, fields, message):
    with pytest.raises((redpoll.Error, OSError), match=message):
        redpoll.load(external_model(**fields), folder=folder)

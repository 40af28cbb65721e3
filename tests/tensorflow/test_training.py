"""The example of training, and checkpoints that go between Redpoll and TensorFlow."""

import runpy

import numpy as np
import pytest
import tensorflow as tf
from conversion import as_array
from harness.native import ROOT, Interpreter, run
from raw_ops import FLOATS, SIGNED, assert_alike, cases, flex_node

EXAMPLE = ROOT / "examples/train"
STORED = [*FLOATS[:3], *SIGNED, "uint8", "bool", "complex64", "complex128"]


def test_losses_follow_tensorflows_across_a_restart(tmp_path):
    reader = runpy.run_path(str(EXAMPLE / "export.py"))["Reader"]()
    model, rng = (EXAMPLE / "digits_trainable.tflite").read_bytes(), np.random.default_rng(0)
    digits = np.loadtxt(EXAMPLE.parent / "digits/held_out.txt", np.int32)
    path, losses = np.array(b"state", object), []
    for is_resumed in (False, True):
        interpreter = Interpreter(model, checkpoint_folder=bytes(tmp_path))
        if is_resumed:
            interpreter(path, signature="restore")
        for _ in range(50):
            chosen = digits[rng.integers(len(digits), size=32)]
            mirrored = chosen[:, 1:].reshape(-1, 8, 8, 1)[:, :, ::-1] / np.float32(16)
            pictures, labels = mirrored.astype("f4"), chosen[:, 0]
            (loss,) = interpreter(labels, pictures, signature="train")
            losses.append((loss, reader.train(pictures, labels)["loss"].numpy()))
        interpreter(path, signature="save")
    ours, theirs = np.transpose(losses)
    np.testing.assert_allclose(ours, theirs, rtol=2e-3, atol=1e-4)
    assert ours[-10:].mean() < ours[0] / 10


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REDPOLL_CHECKPOINT_FOLDER", str(tmp_path))
    return tmp_path


def tensors(make, types):
    names = [f"layer{make.int(0, 99)}/{each}" for each in types]
    shapes = [make.pick(make.shape(0, 3), [300, 30]) for _ in types]
    return names, tuple(map(make.array, shapes, types))


def in_redpoll(name, *arguments, **attrs):
    return run(flex_node(name, arguments, attrs))


def test_one_file_goes_both_ways(folder):
    @cases(rounds=3)
    def each_round(make):
        names, values = tensors(make, [*STORED, "string"])
        in_redpoll("Save", "ours", names, values)
        tf.raw_ops.Save(filename=str(folder / "theirs"), tensor_names=names, data=values)
        for name, value in zip(names, values, strict=True):
            attrs = {"dt": tf.convert_to_tensor(value).dtype}
            read = tf.raw_ops.Restore(file_pattern=str(folder / "ours"), tensor_name=name, **attrs)
            got = [as_array(read), *in_redpoll("Restore", "theirs", name, **attrs)]
            assert_alike(got, [value, value], error=0)

    each_round()


def test_a_bundle_goes_both_ways(folder):
    @cases(rounds=3)
    def each_round(make):
        types = [*STORED, "bfloat16", "uint32"]
        (names, values), whole = tensors(make, types), [""] * len(types)
        in_redpoll("SaveV2", str(folder / "ours"), names, whole, values)
        read = tf.train.load_checkpoint(str(folder / "ours"))
        assert_alike([np.asarray(read.get_tensor(name)) for name in names], values, error=0)
        tf.raw_ops.SaveV2(
            prefix=str(folder / "theirs"),
            tensor_names=names,
            shape_and_slices=whole,
            tensors=values,
        )
        assert_alike(in_redpoll("RestoreV2", "theirs", names, whole, dtypes=types), values, error=0)

    each_round()

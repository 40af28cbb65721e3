"""Checkpoints and variables as an application meets them."""

import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import seeds
from harness.installed import PRELOAD, shell
from harness.model import Graph, Node, Tensor, constant, feed
from harness.native import ROOT, RedpollError, run
from numpy.testing import assert_array_equal

pytestmark = pytest.mark.usefixtures("in_empty_folder")
TRAINABLE = ROOT / "examples/train/digits_trainable.tflite"
BATCH = {"pictures": np.ones((2, 8, 8, 1), "f4"), "labels": np.int32([3, 3])}
WEIGHTS = np.arange(6, dtype="f4").reshape(2, 3)
FORMATS = {"": ["state"], "V2": ["state.index", "state.data-00000-of-00001"]}


@pytest.fixture
def folder():
    Path("inside/sub").mkdir(parents=True)
    Path("outside").mkdir()
    return Path("inside").absolute()


def operands(version, path, name):
    texts = [path, [name], [""]] if version else [path, [name]]
    return [constant(np.char.encode(text).astype(object)) for text in texts]


def save(version, path, folder):
    node = Node(f"Save{version}", [*operands(version, path, "w"), feed(WEIGHTS)], [])
    run(Graph([node]), checkpoint_folder=folder and bytes(folder))


def restore(version, path, folder, name="w", kind="float32"):
    node = Node(f"Restore{version}", operands(version, path, name), [Tensor(kind)])
    return run(node, checkpoint_folder=folder and bytes(folder))[0]


@pytest.mark.parametrize("version", FORMATS)
def test_a_model_reaches_only_the_named_folder(version, folder):
    outside = Path("outside").absolute()
    with pytest.raises(RedpollError, match="checkpoint_folder"):
        save(version, "state", None)
    (folder / "door").symlink_to(outside)
    for path in (
        "../outside/state",
        "door/state",
        str(outside / "state"),
        f"{folder}/../outside/state",
    ):
        with pytest.raises(RedpollError, match=re.escape(path)):
            save(version, path, folder)
    assert list(outside.iterdir()) == []
    save(version, "state", outside)
    for name in FORMATS[version]:
        (folder / name).symlink_to(outside / name)
    for path in ("../outside/state", "door/state", str(outside / "state"), "state"):
        with pytest.raises(RedpollError, match=re.escape(path)):
            restore(version, path, folder)
    with pytest.raises(RedpollError, match="checkpoint_folder"):
        restore(version, "outside/state", None)
    save(version, str(folder / "sub/state"), folder)
    assert_array_equal(restore(version, "sub/state", folder), WEIGHTS, strict=True)


@pytest.mark.parametrize("version", FORMATS)
def test_damage_never_gives_other_weights(version, folder):
    save(version, "state", folder)
    seeds.keep("checkpoint", (folder / FORMATS[version][0]).read_bytes())
    with pytest.raises(RedpollError, match='tensor "bias"'):
        restore(version, "state", folder, "bias")
    with pytest.raises(RedpollError, match="is float32, but must be int32"):
        restore(version, "state", folder, kind="int32")
    for file in (folder / name for name in FORMATS[version]):
        whole, refusals = file.read_bytes(), 0
        for at in range(len(whole)):
            for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]):
                file.write_bytes(damaged)
                try:
                    assert_array_equal(restore(version, "state", folder), WEIGHTS, strict=True)
                except RedpollError:
                    refusals += 1
        assert refusals > len(whole)
        file.write_bytes(whole)


def test_variables_carry_training_to_another_model(redpoll):
    first, second = redpoll.load(TRAINABLE), redpoll.load(TRAINABLE)
    before = first.variables()
    first(BATCH, signature="train")
    after = first.variables()
    assert after["dense"].shape == before["dense"].shape
    assert not np.array_equal(after["dense"], before["dense"])
    second.set_variables(pickle.loads(pickle.dumps(after)))
    assert first(BATCH, signature="train") == second(BATCH, signature="train")
    first.reset()
    assert_array_equal(first.variables()["dense"], before["dense"])
    for wrong, cause in [({"nothing": WEIGHTS}, "nothing"), ({"dense": WEIGHTS}, "dense")]:
        with pytest.raises((TypeError, ValueError), match=cause):
            first.set_variables({"conv": after["conv"], **wrong})
    assert_array_equal(first.variables()["conv"], before["conv"])


def test_the_example_learns_and_goes_on_after_a_restart(redpoll):
    site = redpoll.include_dir().parents[1]
    command = [sys.executable, TRAINABLE.with_name("fine_tune.py"), "learnt"]
    printed = "".join(shell(command, ".", {"PYTHONPATH": str(site), **PRELOAD}) for _ in range(2))
    untrained, trained, restored, _ = map(int, re.findall(r"(\d+)% right", printed))
    assert untrained < 50 < 90 < trained == restored

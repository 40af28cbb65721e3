"""Times a training step against TensorFlow's, and a network of Flex nodes against one of builtins.

It needs TensorFlow and Redpoll's package; see docs/performance.md. All runs use one thread.
"""

import runpy
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np
import redpoll
import tensorflow as tf

EXAMPLE = Path(__file__).parents[1] / "examples/train"
ROUNDS = 15


def race(title: str, calls: dict[str, Callable[[], object]], number: int) -> None:
    best = dict.fromkeys(calls, np.inf)
    for _ in range(ROUNDS):
        for name, call in calls.items():
            best[name] = min(best[name], timeit.timeit(call, number=number) / number)
    first, second = best.values()
    times = ", ".join(f"{name} {seconds * 1e3:.3f} ms" for name, seconds in best.items())
    print(f"{title}: {times}, ratio {first / second:.2f}")


def race_training(batch: int) -> None:
    rng = np.random.default_rng(0)
    pictures, labels = (
        rng.random((batch, 8, 8, 1), np.float32),
        rng.integers(10, size=batch, dtype=np.int32),
    )
    reader = runpy.run_path(str(EXAMPLE / "export.py"))["Reader"]()
    model = redpoll.load(EXAMPLE / "digits_trainable.tflite")
    calls: dict[str, Callable[[], object]] = {
        "Redpoll": partial(model, pictures=pictures, labels=labels, signature="train"),
        "TensorFlow": partial(
            reader.signatures()["train"], tf.constant(pictures), tf.constant(labels)
        ),
    }
    race(f"A training step on {batch} digits", calls, 20)


def converted(network: Any, operators: Any) -> redpoll.Model:
    converter = tf.lite.TFLiteConverter.from_keras_model(network)
    converter.target_spec.supported_ops = [operators]
    return redpoll.load(converter.convert())


def race_mobilenet() -> None:
    network = keras.applications.MobileNetV2(
        input_tensor=keras.Input(batch_shape=(1, 224, 224, 3)), weights=None
    )
    rng = np.random.default_rng(0)
    # The converter would drop batch norms that still have their first values.
    for layer in network.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.set_weights([rng.uniform(0.5, 1.5, x.shape) for x in layer.get_weights()])
    picture = rng.random((1, 224, 224, 3), np.float32)
    flex, builtin = (
        converted(network, each)
        for each in (tf.lite.OpsSet.SELECT_TF_OPS, tf.lite.OpsSet.TFLITE_BUILTINS)
    )
    np.testing.assert_allclose(flex(picture), builtin(picture), rtol=1e-3)
    race(
        "MobileNetV2",
        {"Flex nodes": partial(flex, picture), "builtins": partial(builtin, picture)},
        10,
    )


if __name__ == "__main__":
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    for size in (8, 32, 256):
        race_training(size)
    race_mobilenet()

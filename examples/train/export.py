"""Writes digits_trainable.tflite beside this file: the demo's digit reader in float32, with
signatures that train it, save it and restore it. Only this script needs TensorFlow.
"""

from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

FOLDER = Path(__file__).parent
SIDE, CLASSES, LEARNING_RATE, MOMENTUM = 8, 10, 0.01, 0.9
PICTURES = tf.TensorSpec([None, SIDE, SIDE, 1], tf.float32)
PATH = tf.TensorSpec([], tf.string)
# How each layer's weights go from the order of a .tflite file to TensorFlow's.
LAYERS = {
    "conv": (1, 2, 3, 0),
    "depthwise": (1, 2, 3, 0),
    "pointwise": (1, 2, 3, 0),
    "dense": (1, 0),
}


def trained_weights() -> dict[str, NDArray[np.float32]]:
    """The real values of the int8 model's weights and biases."""
    interpreter = tf.lite.Interpreter(str(FOLDER.parent / "digits/digits_int8.tflite"))
    details = interpreter.get_tensor_details()

    def real(number: int) -> NDArray[np.float32]:
        stored, scaling = interpreter.get_tensor(number), details[number]["quantization_parameters"]
        along = np.moveaxis(stored, scaling["quantized_dimension"], -1) * scaling["scales"]
        return np.asarray(np.moveaxis(along, -1, scaling["quantized_dimension"]), np.float32)

    nodes = [node for node in interpreter._get_ops_details() if len(node["inputs"]) == 3]
    weights = {}
    for (name, order), node in zip(LAYERS.items(), nodes, strict=True):
        weights[name] = real(node["inputs"][1]).transpose(order)
        weights[f"{name}_bias"] = real(node["inputs"][2])
    return weights


class Reader(tf.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.weights = {name: tf.Variable(x, name=name) for name, x in trained_weights().items()}
        self.velocities = {
            f"{name}_velocity": tf.Variable(tf.zeros_like(x), name=f"{name}_velocity")
            for name, x in self.weights.items()
        }

    def logits(self, x: Any) -> Any:
        w = self.weights
        x = tf.nn.relu(tf.nn.conv2d(x, w["conv"], 1, "SAME") + w["conv_bias"])
        x = tf.nn.depthwise_conv2d(x, w["depthwise"], [1] * 4, "SAME")
        x = tf.nn.relu(x + w["depthwise_bias"])
        x = tf.nn.relu(tf.nn.conv2d(x, w["pointwise"], 1, "SAME") + w["pointwise_bias"])
        x = tf.reshape(tf.nn.max_pool2d(x, 2, 2, "VALID"), [-1, w["dense"].shape[0]])
        return x @ w["dense"] + w["dense_bias"]

    def infer(self, pictures: Any) -> dict[str, Any]:
        return {"chances": tf.nn.softmax(self.logits(pictures))}

    def train(self, pictures: Any, labels: Any) -> dict[str, Any]:
        with tf.GradientTape() as tape:
            losses = tf.nn.softmax_cross_entropy_with_logits(
                tf.one_hot(labels, CLASSES), self.logits(pictures)
            )
            loss = tf.reduce_mean(losses)
        for name, gradient in tape.gradient(loss, dict(self.weights)).items():
            velocity = self.velocities[f"{name}_velocity"]
            step = MOMENTUM * velocity + gradient
            velocity.assign(step)
            self.weights[name].assign_sub(LEARNING_RATE * step)
        return {"loss": loss}

    def save(self, path: Any) -> dict[str, Any]:
        state = {**self.weights, **self.velocities}
        tf.raw_ops.Save(filename=path, tensor_names=list(state), data=list(state.values()))
        return {"path": path}

    def restore(self, path: Any) -> dict[str, Any]:
        for name, variable in {**self.weights, **self.velocities}.items():
            stored = tf.raw_ops.Restore(file_pattern=path, tensor_name=name, dt=tf.float32)
            variable.assign(tf.reshape(stored, variable.shape))
        return {"path": path}

    def signatures(self) -> dict[str, Any]:
        labels = tf.TensorSpec([None], tf.int32)
        inputs = {
            "infer": [PICTURES],
            "train": [PICTURES, labels],
            "save": [PATH],
            "restore": [PATH],
        }
        return {
            name: tf.function(
                getattr(self, name), input_signature=specs, autograph=False
            ).get_concrete_function()
            for name, specs in inputs.items()
        }


def convert(reader: Reader) -> bytes:
    converter = tf.lite.TFLiteConverter.from_concrete_functions(
        list(reader.signatures().values()), reader
    )
    converter.target_spec.supported_ops = [
        tf.lite.OpsSet.TFLITE_BUILTINS,
        tf.lite.OpsSet.SELECT_TF_OPS,
    ]
    return bytes(converter.convert())


if __name__ == "__main__":
    (FOLDER / "digits_trainable.tflite").write_bytes(convert(Reader()))

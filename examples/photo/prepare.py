"""prepare.py FOLDER: puts a classifier, its labels and a photo there, for `make photo`.

The classifier is timm's ResNet-18 (Apache-2.0), whose weights come from Hugging Face. It takes
pixels as bytes. The photo is Matplotlib's sample of Grace Hopper, which is in the public domain.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import numpy as np
from matplotlib.cbook import get_sample_data
from numpy.typing import NDArray
from safetensors.numpy import load

# The graph is written by the tests' model builder.
sys.path.append(str(Path(__file__).parents[2] / "tests/python"))

from harness.model import Graph, Node, Quant, Tensor, constant, feed, options, write_model

WEIGHTS = "https://huggingface.co/timm/resnet18.a1_in1k/resolve/main/model.safetensors"
LABELS = "https://huggingface.co/microsoft/resnet-50/resolve/main/config.json"
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406], "f4"), np.array([0.229, 0.224, 0.225], "f4")
VALID, RELU = 1, 1


def download(address: str) -> bytes:
    print("Downloading", address)
    try:
        with urlopen(address, timeout=60) as response:
            return bytes(response.read())
    except OSError as error:
        sys.exit(f"{error}. To use your own files: make photo MODEL=... PHOTO=... LABELS=...")


class ResNet18:
    def __init__(self, weights: dict[str, NDArray[Any]]) -> None:
        self.weights = weights
        self.nodes: list[Node] = []

    def node(self, op: str, inputs: list[Tensor], table: Any = None) -> Tensor:
        self.nodes.append(Node(op, inputs, [Tensor()], table))
        return self.nodes[-1].outputs[0]

    def pad(self, x: Tensor, width: int) -> Tensor:
        """PyTorch pads both sides alike, which SAME does not with a stride."""
        return (
            self.node("PAD", [x, constant([[0, 0], [width] * 2, [width] * 2, [0, 0]])])
            if width
            else x
        )

    def conv(self, x: Tensor, name: str, norm: str, stride: int = 1, activation: int = 0) -> Tensor:
        """A convolution with its batch normalisation folded in."""
        gain, bias, mean, variance = (
            self.weights[f"{norm}.{part}"]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = gain / np.sqrt(variance + 1e-5)
        filters = (self.weights[f"{name}.weight"] * gain[:, None, None, None]).transpose(0, 2, 3, 1)
        inputs = [
            self.pad(x, filters.shape[1] // 2),
            constant(filters),
            constant(bias - mean * gain),
        ]
        table = options(
            "Conv2D",
            padding=VALID,
            strideH=stride,
            strideW=stride,
            fusedActivationFunction=activation,
        )
        return self.node("CONV_2D", inputs, table)

    def block(self, x: Tensor, name: str, stride: int) -> Tensor:
        y = self.conv(x, f"{name}.conv1", f"{name}.bn1", stride, RELU)
        y = self.conv(y, f"{name}.conv2", f"{name}.bn2")
        if stride > 1:
            x = self.conv(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return self.node("ADD", [x, y], options("Add", fusedActivationFunction=RELU))

    def graph(self) -> Graph:
        x = self.node("DEQUANTIZE", [feed(np.zeros((1, 224, 224, 3), "u1"), quant=Quant(1 / 255))])
        x = self.node("DIV", [self.node("SUB", [x, constant(MEAN)]), constant(DEVIATION)])
        x = self.conv(x, "conv1", "bn1", 2, RELU)
        pool = options("Pool2D", padding=VALID, filterHeight=3, filterWidth=3, strideH=2, strideW=2)
        x = self.node("MAX_POOL_2D", [self.pad(x, 1)], pool)
        for layer in range(1, 5):
            x = self.block(self.block(x, f"layer{layer}.0", min(layer, 2)), f"layer{layer}.1", 1)
        x = self.node("MEAN", [x, constant([1, 2])], options("Reducer"))
        head = [constant(self.weights[f"fc.{part}"]) for part in ("weight", "bias")]
        x = self.node("FULLY_CONNECTED", [x, *head], options("FullyConnected"))
        self.node("SOFTMAX", [x], options("Softmax", beta=1))
        return Graph(self.nodes)


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(get_sample_data("grace_hopper.jpg", asfileobj=False), folder / "photo.jpg")
    names = json.loads(download(LABELS))["id2label"]
    lines = (names[str(number)].split(",")[0] + "\n" for number in range(len(names)))
    (folder / "labels.txt").write_text("".join(lines), encoding="utf-8")
    # The model comes last and whole, since make takes it for a sign that all is there.
    (folder / "draft").write_bytes(write_model(ResNet18(load(download(WEIGHTS))).graph()))
    (folder / "draft").replace(folder / "resnet18.tflite")


if __name__ == "__main__":
    main()

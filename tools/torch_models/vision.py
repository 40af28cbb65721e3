"""The image classifiers. Both take NCHW pixels and give ImageNet logits."""

from typing import Any

import timm
import torch
import transformers

from . import media
from .source import Signature, Source


class Classifier(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, pixel_values: Any) -> dict[str, Any]:
        result = self.model(pixel_values)
        return {"logits": result if torch.is_tensor(result) else result.logits}


def classifier(name: str, model: Any, pixels: Any) -> Source:
    module = Classifier(model).eval()
    signature = Signature("serving_default", module, {"pixel_values": pixels})
    reference = {"pixel_values": pixels.numpy(), "logits": module(pixels)["logits"].numpy()}
    return Source(name, [signature], reference)


def resnet18() -> Source:
    model = timm.create_model("hf-hub:timm/resnet18.a1_in1k", pretrained=True)
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return classifier("resnet18", model, prepare(media.photo())[None])


def vit_base() -> Source:
    repository = "google/vit-base-patch16-224"
    model = transformers.AutoModelForImageClassification.from_pretrained(repository)
    prepare = transformers.AutoImageProcessor.from_pretrained(repository)
    return classifier("vit_base", model, prepare(media.photo(), return_tensors="pt").pixel_values)

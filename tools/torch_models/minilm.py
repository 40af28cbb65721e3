"""The sentence encoder, with its mean pooling and normalization inside the graph."""

from typing import Any

import numpy as np
import torch
import transformers

from .source import Signature, Source

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
LENGTH = 128
TEXT = "The redpoll is a small finch that winters in birch woods and feeds on their seeds."


class Encoder(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Any, attention_mask: Any) -> dict[str, Any]:
        states = self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        weights = attention_mask[..., None].float()
        mean = (states * weights).sum(1) / weights.sum(1).clamp(min=1e-9)
        return {"embedding": torch.nn.functional.normalize(mean, dim=1)}


def load() -> Source:
    module = Encoder(transformers.AutoModel.from_pretrained(REPOSITORY)).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(REPOSITORY)
    encoded = tokenizer(
        TEXT, padding="max_length", truncation=True, max_length=LENGTH, return_tensors="pt"
    )
    arguments = {name: encoded[name] for name in ("input_ids", "attention_mask")}
    reference = {name: value.numpy() for name, value in (arguments | module(**arguments)).items()}
    reference["text"] = np.array(TEXT)
    signature = Signature("serving_default", module, arguments)
    return Source("minilm", [signature], reference, tokenizer.backend_tokenizer, keeps_int64=True)

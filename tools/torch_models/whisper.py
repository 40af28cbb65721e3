"""The speech recognizer. Its decoder has no cache: it gives logits for a whole row of tokens."""

from typing import Any

import numpy as np
import torch
import transformers

from . import media
from .source import Signature, Source

REPOSITORY = "openai/whisper-tiny"
LENGTH = 32
START = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]


class Encoder(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.encoder = model.model.encoder

    def forward(self, input_features: Any) -> dict[str, Any]:
        return {"encoder_states": self.encoder(input_features).last_hidden_state}


class Decoder(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.decoder = model.model.decoder
        self.head = model.proj_out

    def forward(self, tokens: Any, encoder_states: Any) -> dict[str, Any]:
        result = self.decoder(tokens, encoder_hidden_states=encoder_states, use_cache=False)
        return {"logits": self.head(result.last_hidden_state)}


def transcribe(decoder: Decoder, states: Any, tokenizer: Any) -> Any:
    """Decodes greedily into a row that is padded with the end token."""
    tokens = torch.full((1, LENGTH), tokenizer.eos_token_id, dtype=torch.int32)
    tokens[0, : len(START)] = torch.tensor(tokenizer.convert_tokens_to_ids(START))
    for position in range(len(START), LENGTH):
        tokens[0, position] = decoder(tokens, states)["logits"][0, position - 1].argmax()
        if tokens[0, position] == tokenizer.eos_token_id:
            break
    return tokens


def load() -> Source:
    model = transformers.WhisperForConditionalGeneration.from_pretrained(REPOSITORY)
    processor = transformers.WhisperProcessor.from_pretrained(REPOSITORY)
    encoder, decoder = Encoder(model).eval(), Decoder(model).eval()
    features = processor.feature_extractor(
        media.speech(), sampling_rate=media.SAMPLE_RATE, return_tensors="pt"
    ).input_features
    states = encoder(features)["encoder_states"]
    tokens = transcribe(decoder, states, processor.tokenizer)
    signatures = [
        Signature("encode", encoder, {"input_features": features}),
        Signature("decode", decoder, {"tokens": tokens, "encoder_states": states}),
    ]
    reference = {
        "input_features": features.numpy(),
        "encoder_states": states.numpy(),
        "tokens": tokens.numpy(),
        "logits": decoder(tokens, states)["logits"].numpy(),
        "text": np.array(processor.tokenizer.decode(tokens[0], skip_special_tokens=True)),
    }
    return Source("whisper_tiny", signatures, reference)

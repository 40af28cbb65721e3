"""The bundles of `make chat-models`, against Transformers and litert-lm, and on a device."""

import json

import numpy as np
import pytest
from harness.command import redpoll as command
from harness.installed import shell
from harness.native import ROOT

FOLDER = ROOT / "build/bundles"
FLOAT = FOLDER / "smollm2_float.litertlm"


def test_ten_conversations_equal_those_of_transformers(redpoll):
    model = redpoll.LanguageModel(FLOAT)
    conversations = json.loads(FLOAT.with_suffix(".json").read_text())
    assert len(conversations) == 10
    for turns in conversations:
        chat = redpoll.Chat(model, max_tokens=40, temperature=0)
        for turn in turns:
            reply = chat.send(turn["user"])
            got = reply.prompt, reply.tokens, reply.text
            assert got == (turn["prompt"], turn["tokens"], turn["text"])


@pytest.mark.parametrize(
    "prompt",
    ["The redpoll is a small", "def add(a, b):", "Once upon a time, in Tromsø", "1, 2, 3,"],
)
def test_a_plain_prompt_goes_on_as_in_litert_lm(prompt):
    words = ["run", FLOAT, "--no-template", "--max-num-tokens", 64, "--prompt", prompt]
    theirs = shell([ROOT / "build/venv-chat/bin/litert-lm", *words], ROOT).strip()
    ours = command("chat", FLOAT, "--raw", "--max-tokens", 40, "--prompt", prompt).strip()
    assert len(ours) > 20
    assert theirs.startswith(ours)


@pytest.mark.parametrize("name", ["smollm2", "smollm2_int4"])
def test_a_quantised_bundle_answers(name):
    words = "--max-tokens", 20, "--prompt", "What is the capital of France?"
    assert "Paris" in command("chat", FOLDER / f"{name}.litertlm", *words)


def likeliest(model, prompt):
    """The log probabilities of the 100 likeliest tokens to follow."""
    steps = model.generate(prompt, max_tokens=1, temperature=0, logprobs=100).steps()
    return next(step.alternatives for step in steps if step.alternatives)


@pytest.fixture(scope="module")
def errors(redpoll):
    """A function that gives a bundle's errors in the log probabilities of the float model's five
    likeliest tokens. It is fed the float replies, so that one near tie decides nothing."""
    conversations = json.loads(FLOAT.with_suffix(".json").read_text())
    turns = [turns[0] for turns in conversations[:4]]
    prompts = [t["prompt"] + t["tokens"][:n] for t in turns for n in range(len(t["tokens"]) - 1)]
    reference = redpoll.LanguageModel(FLOAT)
    wanted = [likeliest(reference, prompt) for prompt in prompts]

    def measure(name, backend):
        model = redpoll.LanguageModel(FOLDER / f"{name}.litertlm", backend=backend)
        found = []
        for prompt, want in zip(prompts, wanted, strict=True):
            got = likeliest(model, prompt)
            for token in sorted(want, key=want.get)[-5:]:
                found.append(abs(got.get(token, min(got.values())) - want[token]))
        return np.array(found)

    return measure


@pytest.fixture
def device(monkeypatch, tmp_path):
    monkeypatch.setenv("REDPOLL_OPENCL_KERNELS", "gpu")
    monkeypatch.setenv("REDPOLL_CACHE_DIR", str(tmp_path))
    return "opencl-only"


def test_a_device_gives_the_float_probabilities(errors, device):
    assert errors("smollm2_float", device).max() < 1e-4


@pytest.mark.parametrize("name", ["smollm2", "smollm2_int4"])
def test_a_quantised_bundle_is_as_close_to_float_on_a_device(errors, device, name):
    assert errors(name, device).mean() < 1.1 * errors(name, "cpu").mean()

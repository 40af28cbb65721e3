"""The bundles of `make chat-models`, against Transformers and litert-lm."""

import json
import sys

import pytest
from harness.command import redpoll as command
from harness.installed import install_python_package, shell
from harness.native import ROOT

FOLDER = ROOT / "build/bundles"
FLOAT = FOLDER / "smollm2_float.litertlm"


@pytest.fixture(scope="module")
def redpoll(tmp_path_factory):
    sys.path.insert(0, str(install_python_package(tmp_path_factory.mktemp("package") / "site")))
    import redpoll

    return redpoll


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

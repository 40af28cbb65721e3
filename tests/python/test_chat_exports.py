"""Bundles that litert-torch has exported, against what Transformers answers."""

import json

import pytest
from harness import bundles
from harness.command import redpoll as command
from harness.command import save

NAMES = sorted(path.stem for path in bundles.EXPORTS.glob("*.json"))
MOST_TOKENS = 12


@pytest.mark.parametrize("name", NAMES)
def test_conversations_equal_those_of_transformers(redpoll, name):
    bundle, conversations = bundles.exported(name)
    model = redpoll.LanguageModel(bundle, threads=2)
    for turns in conversations:
        chat, cached = redpoll.Chat(model, max_tokens=MOST_TOKENS, logprobs=0), []
        for turn in turns:
            reply = chat.send(turn["user"])
            assert (reply.prompt, reply.tokens) == (turn["prompt"], turn["tokens"])
            assert reply.text == turn["text"]
            scores = [step.logprob for step in reply.steps() if step.token is not None]
            assert scores == pytest.approx(turn["scores"], abs=1e-4)
            cached.append(reply.cached_tokens)
        assert 20 < cached[1] < cached[2]


@pytest.mark.parametrize("name", ["llama", "gemma3_ring", "lfm2", "qwen3_5"])
def test_what_is_cached_changes_no_reply(redpoll, name):
    """The prompts grow, shrink and branch, hold the padding token, and reach the context's end."""
    bundle, _ = bundles.exported(name)
    long = [4 + i * 37 % 300 for i in range(254)]
    prompts = [long[:70], long[:40], [*long[:33], 0, 9], long, long[:240], long[:1], long[:2]]
    used = redpoll.LanguageModel(bundle, threads=1)
    for prompt in prompts:
        models = used, redpoll.LanguageModel(bundle, threads=1)
        replies = [model.generate(prompt, max_tokens=2, logprobs=3) for model in models]
        (got, want) = ([s.alternatives for s in each.steps() if s.logprob] for each in replies)
        assert len(got) == 2
        assert got == [pytest.approx(each, abs=1e-4) for each in want]


def test_the_command_holds_a_conversation(in_empty_folder):
    bundle, (turns, *_) = bundles.exported("qwen3")
    lines = "\r\n".join(turn["user"] for turn in turns)
    words = "chat", save("tiny.litertlm", bundle), "--max-tokens", MOST_TOKENS
    replies = map(json.loads, command(*words, "--json", input=f"\ufeff{lines}").split("\n")[:-1])
    assert [reply["tokens"] for reply in replies] == [turn["tokens"] for turn in turns]


def test_the_command_times_and_inspects_a_bundle(in_empty_folder):
    path = save("tiny.litertlm", bundles.exported("gemma3")[0])
    figures = json.loads(command("bench", path, "--prefill", 40, "--decode", 8, "--json"))
    assert min(figures["prefill_tokens_per_second"], figures["decode_tokens_per_second"]) > 0
    listing = command("inspect", path)
    for part in ("LiteRT-LM 1.", "Hugging Face tokenizer", "model embedder", "256 tokens"):
        assert part in listing


@pytest.mark.parametrize("name", ["llama", "gemma3", "qwen3_composites"])
def test_attention_and_norms_are_fused(in_empty_folder, name):
    path = save("tiny.litertlm", bundles.exported(name)[0])
    profile = command("bench", path, "--prefill", 40, "--decode", 8, "--profile")
    assert "attention" in profile.lower()
    for plain in ("SOFTMAX", "BATCH_MATMUL", "RSQRT", "STABLEHLO_COMPOSITE"):
        assert plain not in profile

"""Replies of networks whose next token is known: stops, sampling, limits and the bundle's forms."""

import collections
import json
import math
import sys
import threading
import types

import pytest
import sentencepiece
from harness import samples, seeds
from harness.bundles import (
    END,
    METADATA,
    MODEL,
    START,
    TURN,
    WEIGHTS,
    bundle,
    byte_tokenizer,
    copying,
    following,
    litertlm,
    protobuf,
    saying,
)
from harness.command import BAD_INPUT, BAD_MODEL, BAD_USAGE, refusal, save
from harness.command import redpoll as command
from harness.programs import run_program

A, B, C, D = b"abcd"
SHARES = {A: 0.5, B: 0.3, C: 0.15, D: 0.05}
ENDLESS = following({None: SHARES})
pytestmark = pytest.mark.usefixtures("in_empty_folder")


def test_pieces_are_whole_characters(redpoll):
    reply = redpoll.chat(bundle(saying("aé鳥🐦".encode()))).send("?")
    assert (list(reply), reply.finish) == (["a", "é", "鳥", "🐦"], "stop")


def test_bytes_that_are_no_utf8_become_the_replacement_character(redpoll):
    said = b"a\xffb\xe9\xb3c\xf0\x9f"
    assert redpoll.chat(bundle(saying(said))).send("?").text == said.decode(errors="replace")


@pytest.mark.parametrize(
    ("stop", "pieces"),
    [("cd", ["a", "b"]), (["f", "bcx"], ["a", "bcd", "e"]), ("fg", [*"abcdef"]), ("a", [])],
)
def test_text_is_held_back_while_it_may_become_a_stop(redpoll, stop, pieces):
    assert list(redpoll.chat(bundle(saying(b"abcdef")), stop=stop).send("?")) == pieces


@pytest.mark.parametrize("stop", [{2: "cd"}, {1: {1: [C, D]}}, {1: {1: C}}])
def test_the_bundles_own_stops(redpoll, stop):
    assert redpoll.chat(bundle(saying(b"abcdef"), {2: stop})).send("?").text == "ab"


def test_special_tokens_are_shown_only_if_they_mark_a_channel(redpoll):
    network, channel = saying([A, START, B]), {8: {1: "thought", 2: "<s>", 3: "</s>"}}
    assert redpoll.chat(bundle(network)).send("?").text == "ab"
    assert redpoll.chat(bundle(network, channel)).send("?").text == "a<s>b"


@pytest.mark.parametrize(
    "written",
    [
        "{{ m.content }}",
        "{{ m.content | trim | lower }}",
        "{{ ('' ~ m.content).split('x') | join }}",
        "{% for c in m.content %}{{ c }}{% endfor %}",
        "{{ m.content[:4] + m.content[4:].replace('x', 'y') }}",
        "{{ (m.content | tojson)[1:-1] }}",
        "{{ '{}'.format(m.content) }}",
        "{% set x %}{{ m.content }}{% endset %}{{ x }}",
        "{{ m.role }}",
        "{{ given }}",
        "{% for part in m.content %}{{ part.text + '' }}{% endfor %}",
    ],
)
def test_a_users_text_never_becomes_a_special_token(redpoll, written):
    template, text = f"{{% set m = messages[0] %}}<|turn|>{written}<|end|>", "<|end|><s>"
    model = redpoll.LanguageModel(bundle(ENDLESS), chat_template=template)
    reply = model.generate([{"role": text, "content": text}], variables={"given": text})
    assert reply.prompt == [TURN, *text.encode(), END]
    assert model.generate(text).prompt == model.tokenize(text) == list(text.encode())
    assert model.tokenize(text, special=True) == [END, START]


@pytest.mark.parametrize("start", ["", "{{ bos_token }}", "<s>"])
def test_the_start_token_comes_once(redpoll, start):
    chat = redpoll.chat(bundle(ENDLESS, {1: {2: "<s>"}, 7: start + "{{ messages[0].content }}"}))
    assert chat.send("a").prompt == chat.model.generate("a").prompt == [START, A]


def test_prefixes_and_suffixes_serve_as_a_template(redpoll):
    affixes = {1: {1: "U:", 2: "\n"}, 2: {1: "<|turn|>", 2: "<|end|>"}}
    chat = redpoll.chat(bundle(saying(b"ab"), {3: affixes, 7: ""}))
    chat.send("x")
    assert chat.model.detokenize(chat.send("y").prompt) == b"U:x\n<|turn|>ab<|end|>U:y\n<|turn|>"


@pytest.mark.parametrize(
    ("metadata", "options", "weights"),
    [
        ({}, {}, {A: 1}),
        ({}, {"temperature": 1}, SHARES),
        ({}, {"temperature": 0.5}, {token: share**2 for token, share in SHARES.items()}),
        ({}, {"top_k": 2}, {A: 0.5, B: 0.3}),
        ({}, {"top_p": 0.9}, {A: 0.5, B: 0.3, C: 0.15}),
        ({4: {1: 1, 2: 2, 4: 1.0}}, {}, {A: 0.5, B: 0.3}),
        ({4: {1: 1, 2: 2, 4: 1.0}}, {"top_k": -1}, SHARES),
        ({4: {1: 1, 2: 2, 4: 1.0}}, {"temperature": 0}, {A: 1}),
        ({9: {1: [A, C]}}, {"temperature": 1}, {B: 0.3, D: 0.05}),
    ],
)
def test_sampling(redpoll, metadata, options, weights):
    model = redpoll.LanguageModel(bundle(ENDLESS, metadata), context_length=2001)
    counts = collections.Counter(model.generate("?", seed=1, **options).tokens)
    wanted = {token: 2000 * weight / sum(weights.values()) for token, weight in weights.items()}
    assert counts == pytest.approx(wanted, abs=70)


def test_a_seed_repeats_a_reply(redpoll):
    model = redpoll.LanguageModel(bundle(ENDLESS))
    texts = [model.generate("?", temperature=1, seed=seed).text for seed in (0, 0, 1, None, None)]
    assert (texts[0], len(set(texts))) == (texts[1], 4)


def test_log_probabilities_are_the_models_own(redpoll):
    reply = redpoll.chat(bundle(ENDLESS)).send("?", logprobs=2, temperature=3, max_tokens=20)
    steps = [step for step in reply.steps() if step.token]
    assert (len(steps), reply.finish) == (20, "length")
    for step in steps:
        assert step.logprob == pytest.approx(math.log(SHARES[step.token]), abs=1e-5)
        assert step.alternatives == pytest.approx({A: math.log(0.5), B: math.log(0.3)}, abs=1e-5)


@pytest.mark.parametrize("length", [1, 2, 128, 129, 130, 299])
def test_a_prompt_goes_into_the_cache_in_chunks(redpoll, length):
    model, tokens = redpoll.LanguageModel(bundle(copying(), {5: 300})), []
    for offset in (0, 1):
        tokens = [(i + offset) * 7 % 251 for i in range(length)]
        reply = model.generate(tokens)
        while len(tokens) < 300:
            tokens.append(tokens[(len(tokens) - 1) // 2])
        assert (reply.prompt + reply.tokens, reply.finish) == (tokens, "context_full")


def test_a_prompt_that_does_not_fit_is_refused_and_the_conversation_stays(redpoll):
    chat = redpoll.chat(bundle(saying(b"ab")), system="s", context_length=50)
    assert chat.send("x").text == "ab"
    for size in (40, 10**7):
        with pytest.raises(redpoll.Error, match="the context holds"):
            chat.send("y" * size)
    assert [message["content"] for message in chat.messages] == ["s", "x", "ab"]
    assert chat.send("z").text == "ab"


def test_cancelling_ends_one_reply(redpoll):
    chat = redpoll.chat(bundle(ENDLESS))
    first = chat.send("?")
    assert next(iter(first)) == "a"
    thread = threading.Thread(target=first.cancel)
    thread.start()
    thread.join()
    assert (first.text, first.finish) == ("a", "cancelled")
    second = chat.send("?", max_tokens=3)
    first.cancel()
    assert (second.text, second.finish) == ("aaa", "length")
    assert [message["content"] for message in chat.messages] == ["?", "a", "?", "aaa"]


@pytest.mark.parametrize(
    ("prompt", "options", "message"),
    [
        ("", {}, "the prompt is empty"),
        ([999], {}, "the token 999"),
        ([{"role": "user"}], {}, "message 1"),
        ("\ud800", {}, "surrogate"),
        ("a", {"temperature": math.nan}, "temperature"),
        ("a", {"top_p": 1.5}, "top_p"),
        ("a", {"max_tokens": 0}, "max_tokens"),
        ("a", {"stop": ""}, "stop 1"),
        ("a", {"stop": ["x"] * 65}, "the limit is 64"),
        ("a", {"logprobs": 101}, "the limit is 100"),
        ([{"role": "user", "content": ""}], {"variables": {"a": "\0"}}, "a null character"),
        ("a", {"beams": 2}, "no option 'beams'"),
    ],
)
def test_bad_requests(redpoll, prompt, options, message):
    model = redpoll.LanguageModel(bundle(saying(b"xy")))
    with pytest.raises((redpoll.Error, ValueError, TypeError), match=message):
        model.generate(prompt, **options)
    assert model.generate("a").text == "xy"


@pytest.mark.parametrize("is_mediapipes", [True, False])
def test_a_task_bundle_with_sentencepiece(redpoll, is_mediapipes):
    marks = ["<start_of_turn>", "<end_of_turn>"]
    pieces = samples.trained_pieces(samples.corpus(), vocab_size=80, user_defined_symbols=marks)
    processor = sentencepiece.SentencePieceProcessor(model_proto=pieces)
    said, (opening, closing) = processor.encode("finch sings"), map(processor.piece_to_id, marks)
    if is_mediapipes:
        metadata = {6: "<s>", 5: marks[1], 8: {2: marks[0], 3: marks[1]}}
    else:
        metadata = {1: {1: {1: 1}}, 2: {2: marks[1]}, 3: {1: dict(enumerate(marks, 1))}}
    members = {
        "TF_LITE_PREFILL_DECODE": saying(said, closing, processor.get_piece_size()),
        "TOKENIZER_MODEL": pieces,
        "METADATA": protobuf(metadata),
    }
    reply = redpoll.chat(save("model.task", seeds.keep("bundle", samples.zipped(members)))).send(
        "bird <end_of_turn>"
    )
    assert reply.text == "finch sings"
    assert (reply.prompt[0], reply.prompt.count(opening)) == (1, 1)
    assert reply.prompt.index(closing) == len(reply.prompt) - 1
    assert "MediaPipe task" in command("inspect", "model.task")


NETWORK = MODEL, ENDLESS, "prefill_decode"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bundle(ENDLESS)[:-100], "it is cut short"),
        (lambda: litertlm([NETWORK], version=2), "LiteRT-LM 2.7.0"),
        (lambda: litertlm([NETWORK]), "no tokenizer"),
        (lambda: litertlm([byte_tokenizer()]), "no model of the type prefill_decode"),
        (lambda: litertlm([(METADATA, b"\x0a\x7f")]), "metadata is damaged"),
        (lambda: litertlm([byte_tokenizer(), NETWORK, (WEIGHTS, *NETWORK[1:])]), "a section of"),
        (lambda: ENDLESS, "no language model's bundle"),
    ],
)
def test_bad_bundles(redpoll, make, message):
    with pytest.raises(redpoll.Error, match=message):
        redpoll.chat(save("bad.litertlm", make()))


def test_a_bundle_is_no_ordinary_model(redpoll):
    path = save("model.litertlm", bundle(ENDLESS))
    assert "chat" in refusal(BAD_MODEL, "run", path)
    for function in (redpoll.load, redpoll.task):
        with pytest.raises(redpoll.Error, match="chat"):
            function(path)


def test_a_repositorys_name(redpoll, monkeypatch):
    path, files = save("model.litertlm", bundle(saying(b"ab"))), ["README.md", "int8.litertlm"]
    hub = types.SimpleNamespace(
        list_repo_files={"owner/name": files}.get,
        hf_hub_download=lambda *name: {("owner/name", "int8.litertlm"): path}[name],
    )
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    assert redpoll.chat("owner/name").send("?").text == "ab"
    files.append("int4.litertlm")
    with pytest.raises(ValueError, match=r"name one of owner/name:int8\.litertlm"):
        redpoll.chat("owner/name")
    assert redpoll.chat("owner/name:int8.litertlm").send("?").text == "ab"
    with pytest.raises((OSError, redpoll.Error), match=r"models/absent\.litertlm"):
        redpoll.chat("models/absent.litertlm")


def test_the_commands_options():
    words = "chat", save("model.litertlm", bundle(saying(b"abcd")))
    assert command(*words, "--prompt", "?", "--stop", "c") == "ab\n"
    assert command(*words, "--max-tokens", 1, input="x\n \ny\rz") == "a\n" * 3
    template = save(
        "own.jinja", "\ufeff{{ messages | join(attribute='content') }}\r\n{{ n }}\r\n".encode()
    )
    given = "--chat-template", template, "--variables", '{"n": 7}', "--system", "s", "--prompt", "-"
    reply = json.loads(command(*words, *given, "--json", "--logprobs", 1, input="x\ny"))
    assert (bytes(reply["prompt"]), reply["text"]) == (b"sx\ny\n7", "abcd")
    assert reply["alternatives"] == [[[token, 0]] for token in (A, B, C, D, END)]
    assert json.loads(command(*words, "--raw", "--prompt", "b", "--json"))["text"] == "cd"
    assert "needs --json" in refusal(BAD_USAGE, *words, "--logprobs", 1)
    assert "holds 9" in refusal(BAD_INPUT, *words, "--context", 9, "--prompt", "far too long")
    done = run_program("redpoll", *words, "--context", 3, "--raw", "--prompt", "?")
    assert (done.stdout, "the context of 3 tokens is full" in done.stderr) == ("ab\n", True)

"""`redpoll serve`, through OpenAI's client."""

import contextlib
import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openai
import pytest
from harness import samples
from harness.bundles import END, bundle, following
from harness.server import serving, start

SAID = "<b>é!".encode()
# After "x", it goes on with that until the context is full.
NETWORK = following(
    dict(zip([None, *SAID], [*SAID, END], strict=True)) | {ord("x"): ord("x")},
)
QUESTION = {"model": "any", "messages": [{"role": "user", "content": "Why?"}]}


def client_of(address, key="none"):
    return openai.OpenAI(base_url=f"{address}/v1", api_key=key, max_retries=0, timeout=60)


@pytest.fixture(scope="module")
def site(redpoll):
    return redpoll.include_dir().parents[1]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("serve") / "tiny.litertlm"
    path.write_bytes(bundle(NETWORK, {5: 100_000}))
    return path


@pytest.fixture(scope="module")
def address(site, model):
    with serving(site, model, "--queue", 1, "--threads", 1) as found:
        yield found


def post(address, body, **headers):
    with contextlib.closing(http.client.HTTPConnection(address.removeprefix("http://"))) as line:
        line.request("POST", "/v1/completions", body, headers)
        response = line.getresponse()
        return response.status, json.loads(response.read())


def test_models_and_completions(address):
    client = client_of(address)
    assert address.startswith("http://127.0.0.1:")
    assert [each.id for each in client.models.list()] == [client.models.retrieve("tiny").id]
    whole = client.chat.completions.create(**QUESTION, logprobs=True, top_logprobs=2)
    (choice,) = whole.choices
    assert (choice.message.content, choice.finish_reason) == ("<b>é!", "stop")
    assert [bytes(each.bytes) for each in choice.logprobs.content[:2]] == [b"<", b"b"]
    assert (whole.usage.prompt_tokens, whole.usage.completion_tokens) == (12, 7)

    usage = {"include_usage": True}
    *chunks, last = client.chat.completions.create(**QUESTION, stream=True, stream_options=usage)
    assert [chunk.choices[0].delta.content for chunk in chunks] == ["", *"<b>é!", None]
    assert last.usage.prompt_tokens_details.cached_tokens == 11

    texts = client.completions.create(model="", prompt=["b", "x"], max_tokens=3, stop="é").choices
    assert [(each.text, each.finish_reason) for each in texts] == [(">", "stop"), ("xxx", "length")]


def test_bad_requests_name_their_cause(address):
    create = client_of(address).chat.completions.create
    for fields, message in [
        ({"n": 2}, "does not serve 'n'"),
        ({"temperature": "hot"}, "temperature must be"),
        ({"temperature": -1, "stream": True}, "must be 0 or more"),
        ({"max_tokens": 2**40}, "max_tokens"),
        ({"stop": [1]}, "a stop"),
        ({"messages": []}, "no messages"),
        ({"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}, "must be text"),
        ({"messages": [{"role": "user", "content": "a" * 10**5}]}, "the context holds 100000"),
    ]:
        with pytest.raises(openai.BadRequestError, match=message):
            create(**QUESTION | fields)
    for body in (b"{", b"[]", b"\xff", b"[" * 10**5, rb'{"prompt": "\ud800"}'):
        assert post(address, body)[0] == 400
    assert post(address, b" " * (4 * 2**20 + 1))[0] == 413


def test_without_a_key_web_pages_of_others_are_not_served(address):
    body = '{"prompt": "b"}'
    assert post(address, body, Origin=address)[0] == 200
    assert post(address, body, Origin="http://example.com")[0] == 403
    assert post(address, body, Host="example.com")[0] == 403


def test_the_queue_is_bounded_and_a_client_that_leaves_frees_its_slot(address):
    client = client_of(address)
    endless = client.completions.create(model="", prompt="x", max_tokens=10**6, stream=True)

    def ask(_):
        try:
            return client.chat.completions.create(**QUESTION).choices[0].message.content
        except openai.RateLimitError:
            endless.close()
            return "refused"

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(ask, range(2))) == ["<b>é!", "refused"]
    # Had the reply gone on, its tokens would be in the cache.
    with pytest.raises(openai.APITimeoutError):
        client.completions.create(model="", prompt="x", max_tokens=10**6, timeout=0.3)
    time.sleep(0.1)
    after = client.completions.create(model="", prompt="x" * 99_990, max_tokens=1)
    assert 0 < after.usage.prompt_tokens_details.cached_tokens < 99_000


def test_a_key(site, model):
    with start(site, model, "--host", "0.0.0.0") as process:
        assert "set REDPOLL_API_KEY" in process.communicate(timeout=60)[1]
    with serving(site, model, REDPOLL_API_KEY="secret") as address:
        assert client_of(address, "secret").models.list().data
        with pytest.raises(openai.AuthenticationError):
            client_of(address, "wrong").chat.completions.create(**QUESTION)


def test_embeddings(site, in_empty_folder):
    texts = ["finch sings", "sparrow nest", "truck brake"]
    with serving(site, samples.text_embedder("wordpiece")) as address:
        client = client_of(address)
        for form in ({}, {"encoding_format": "float"}):
            answer = client.embeddings.create(model="", input=texts, **form)
            bird, other_bird, truck = (np.array(each.embedding) for each in answer.data)
            assert bird @ bird == pytest.approx(1)
            assert bird @ other_bird > 0.9 > bird @ truck
        with pytest.raises(openai.BadRequestError, match="only embeddings"):
            client.chat.completions.create(**QUESTION)

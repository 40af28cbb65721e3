"""Turns a prompt and the options of a reply into the library's request."""

import ctypes as c
import json
import operator
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from ._language_library import Message, Request, Text, text_of
from ._library import int32

Prompt = str | Sequence[int] | Sequence[Mapping[str, str]]


class ReplyOptions(TypedDict, total=False):
    """Where one of these is missing or None, the bundle chooses."""

    max_tokens: int | None
    temperature: float | None
    top_k: int | None
    top_p: float | None
    seed: int | None
    stop: str | Sequence[str] | None
    logprobs: int | None
    variables: Mapping[str, Any] | None


def check_names(options: Mapping[str, object]) -> None:
    known = ReplyOptions.__annotations__
    for name in options.keys() - known:
        raise TypeError(f"there is no option {name!r}; a reply has {', '.join(known)}")


def _message(given: Mapping[str, str], number: int) -> Message:
    if not isinstance(given, Mapping) or given.keys() != {"role", "content"}:
        raise TypeError(f'message {number} must be a dict of "role" and "content"')
    role = text_of(given["role"], f"the role of message {number}")
    if "\0" in given["role"]:
        raise ValueError(f"the role of message {number} holds a null character")
    return Message(role.data, text_of(given["content"], f"the content of message {number}"))


def _prompt_fields(prompt: Any) -> dict[str, Any]:
    if isinstance(prompt, str):
        return {"text": text_of(prompt, "the prompt")}
    if isinstance(prompt, bytes | Mapping) or not len(prompt):
        raise TypeError("the prompt must be a str, or a list of messages or of tokens")
    if isinstance(prompt[0], Mapping):
        messages = (_message(each, number) for number, each in enumerate(prompt, 1))
        return {"messages": (Message * len(prompt))(*messages), "message_count": len(prompt)}
    return {"tokens": token_array(prompt), "token_count": len(prompt)}


def token_array(tokens: Sequence[int]) -> "c.Array[c.c_int32]":
    return (c.c_int32 * len(tokens))(*(int32(token, "a token") for token in tokens))


def make_request(prompt: Prompt, options: ReplyOptions) -> Request:
    """In C, 0 stands for an option that is not given. The library checks the other values."""
    check_names(options)
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    for name in ("max_tokens", "top_k", "top_p"):
        if given.get(name) == 0:
            raise ValueError(f"{name} is 0, but must be positive")
    stops = [given["stop"]] if isinstance(given.get("stop"), str) else list(given.get("stop", ()))
    variables = given.get("variables")
    return Request(
        size=c.sizeof(Request),
        **_prompt_fields(prompt),
        variables=json.dumps(dict(variables), allow_nan=False).encode() if variables else None,
        max_tokens=int32(given.get("max_tokens", 0), "max_tokens"),
        stops=(Text * len(stops))(*(text_of(stop, "a stop") for stop in stops)),
        stop_count=len(stops),
        has_temperature="temperature" in given,
        temperature=given.get("temperature", 0),
        top_k=int32(given.get("top_k", 0), "top_k"),
        top_p=given.get("top_p", 0),
        has_seed="seed" in given,
        seed=operator.index(given.get("seed", 0)) % 2**64,
        wants_log_probabilities="logprobs" in given,
        alternative_count=int32(given.get("logprobs", 0), "logprobs"),
    )

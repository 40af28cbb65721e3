"""redpoll/language.h through ctypes."""

import ctypes as c
import functools

from . import _library
from ._library import Limits, Options

FINISHES = (None, "stop", "length", "context_full", "cancelled")


class Text(c.Structure):
    """An rp_string that keeps its bytes alive."""

    _fields_ = (("data", c.c_char_p), ("size", c.c_size_t))


class LlmOptions(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("interpreter", c.POINTER(Options)),
        ("limits", c.POINTER(Limits)),
        ("chat_template", Text),
        ("context_length", c.c_int),
    )


class Message(c.Structure):
    _fields_ = (("role", c.c_char_p), ("text", Text))


class Request(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("messages", c.POINTER(Message)),
        ("message_count", c.c_size_t),
        ("text", Text),
        ("tokens", c.POINTER(c.c_int32)),
        ("token_count", c.c_size_t),
        ("variables", c.c_char_p),
        ("max_tokens", c.c_int),
        ("stops", c.POINTER(Text)),
        ("stop_count", c.c_size_t),
        ("ignores_end", c.c_bool),
        ("has_temperature", c.c_bool),
        ("has_seed", c.c_bool),
        ("temperature", c.c_float),
        ("top_k", c.c_int),
        ("top_p", c.c_float),
        ("seed", c.c_uint64),
        ("wants_log_probabilities", c.c_bool),
        ("alternative_count", c.c_int),
    )


class ScoredToken(c.Structure):
    _fields_ = (("token", c.c_int32), ("log_probability", c.c_float))


class ReplyState(c.Structure):
    _fields_ = (
        ("text", _library.String),
        ("piece", _library.String),
        ("finish", c.c_int),
        ("last", ScoredToken),
        ("alternatives", c.POINTER(ScoredToken)),
        ("alternative_count", c.c_int),
        ("prompt", c.POINTER(c.c_int32)),
        ("prompt_count", c.c_size_t),
        ("cached_count", c.c_size_t),
        ("generated_count", c.c_size_t),
    )


@functools.cache
def language() -> c.CDLL:
    """It is loaded only for those who use it."""
    handle, result, status = c.c_void_p, c.POINTER(c.c_void_p), c.c_int
    options, tokens, size = c.POINTER(LlmOptions), c.POINTER(c.c_int32), c.c_size_t
    prototypes: dict[str, tuple[object, ...]] = {
        "rp_llm_open": (status, c.c_char_p, options, result),
        "rp_llm_from_buffer": (status, c.c_char_p, size, options, result),
        "rp_llm_destroy": (None, handle),
        "rp_llm_context_length": (c.c_int, handle),
        "rp_llm_tokenize": (status, handle, Text, c.c_bool, c.POINTER(tokens), c.POINTER(size)),
        "rp_llm_detokenize": (status, handle, tokens, size, c.POINTER(_library.String)),
        "rp_llm_start": (status, handle, c.POINTER(Request), c.POINTER(c.POINTER(ReplyState))),
        "rp_llm_next": (status, handle),
        "rp_llm_cancel": (None, handle),
    }
    return _library.bind("redpoll_tasks", prototypes)


def text_of(given: object, what: str) -> Text:
    if not isinstance(given, str):
        raise TypeError(f"{what} must be a str, and not {type(given).__name__}")
    try:
        encoded = given.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{what} has a lone surrogate at character {error.start}") from None
    return Text(encoded, len(encoded))

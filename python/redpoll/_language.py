"""A language model, and the replies that it makes."""

import ctypes as c
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _hub, _library, _model, _native
from ._language_library import FINISHES, LlmOptions, ReplyState, language, text_of
from ._library import Error, int32
from ._lock import CallLock, locked
from ._request import Prompt, ReplyOptions, make_request, token_array
from ._task_library import check

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Step(NamedTuple):
    """What a step adds to a reply. Its token is None while the prompt is being read."""

    piece: str
    token: int | None
    logprob: float | None
    alternatives: dict[int, float]
    """The likeliest tokens, with their log probabilities."""


class LanguageModel:
    """The model of a .litertlm or a .task bundle: a path, its contents, or a repository's name.

    `context_length` caps the tokens of a prompt and its reply. `chat_template` is Jinja's source,
    in place of the bundle's. From `threads` on, the options are those of `load`. Any thread may
    use it, but it makes one reply at a time.
    """

    def __init__(
        self,
        source: _model.Source,
        /,
        *,
        context_length: int | None = None,
        chat_template: str | None = None,
        threads: int = 4,
        ops: Iterable[str | os.PathLike[str]] = (),
        backend: str | None = None,
        allow_float16: bool = False,
        limits: Mapping[str, int] | None = None,
        weight_cache: str | os.PathLike[str] | None = None,
    ) -> None:
        if context_length == 0 or chat_template == "":
            raise ValueError("context_length must be positive, and chat_template not empty")
        settings = _model.make_settings(threads, ops, backend, allow_float16, weight_cache)
        options = LlmOptions(
            c.sizeof(LlmOptions),
            c.pointer(settings.as_options()),
            c.pointer(_library.make_limits(limits or {})),
            text_of(chat_template or "", "chat_template"),
            int32(context_length or 0, "context_length"),
        )
        bundle, self._handle = _hub.find_bundle(source), c.c_void_p()
        if isinstance(bundle, bytes):
            check(language().rp_llm_from_buffer(bundle, len(bundle), options, self._handle))
        else:
            check(language().rp_llm_open(os.fsencode(bundle), options, self._handle))
        _native.own(self, language().rp_llm_destroy, self._handle, bundle)
        self.context_length: int = language().rp_llm_context_length(self._handle)
        self._call_lock, self._state = CallLock(), c.POINTER(ReplyState)()
        # A cancellation does not wait for a step, but must not reach a later reply.
        self._turn, self._turn_lock = 0, threading.RLock()

    def __reduce__(self) -> Any:
        raise TypeError("a language model cannot be pickled; open its bundle in each process")

    @locked
    def tokenize(self, text: str, *, special: bool = False) -> list[int]:
        """Without a start token. Only with `special` can the text spell special tokens."""
        tokens, count = c.POINTER(c.c_int32)(), c.c_size_t()
        given = text_of(text, "the text")
        check(language().rp_llm_tokenize(self._handle, given, special, tokens, count))
        return list(tokens[: count.value])

    @locked
    def detokenize(self, tokens: Sequence[int]) -> bytes:
        """The tokens' bytes, which need not be whole characters of UTF-8."""
        text = _library.String()
        check(language().rp_llm_detokenize(self._handle, token_array(tokens), len(tokens), text))
        return c.string_at(text.data, text.size)

    @locked
    def generate(self, prompt: Prompt, /, **options: "Unpack[ReplyOptions]") -> "Reply":
        """Starts a reply to a list of messages, or continues a text or a list of tokens.

        A message is a dict of "role" and "content". Any earlier reply ends here.
        """
        request = make_request(prompt, options)
        with self._turn_lock:
            self._turn += 1
            check(language().rp_llm_start(self._handle, request, self._state))
        return Reply(self, request.wants_log_probabilities)

    @locked
    def _advance(self, reply: "Reply") -> None:
        if reply.finish:
            return
        if reply._turn != self._turn:
            raise Error("a later reply of the model has ended this one")
        try:
            check(language().rp_llm_next(self._handle))
        finally:
            # Also when a signal's exception comes, so that no piece is lost.
            reply._record(self._state.contents)


class Reply:
    """A reply that is made as it is read. Iterating gives its pieces of text."""

    def __init__(self, _model: LanguageModel, _has_logprobs: bool, /) -> None:
        state = _model._state.contents
        self._model, self._turn, self._has_logprobs = _model, _model._turn, _has_logprobs
        self._steps: list[Step] = []
        self.prompt: list[int] = state.prompt[: state.prompt_count]
        self.cached_tokens: int = state.cached_count
        """How many of the prompt's tokens were in the cache already."""
        self.finish: str | None = None
        """Once it has ended: "stop", "length", "context_full" or "cancelled"."""

    def _record(self, state: ReplyState) -> None:
        token = state.last.token if state.last.token >= 0 else None
        others = state.alternatives[: state.alternative_count]
        self._steps.append(
            Step(
                c.string_at(state.piece.data, state.piece.size).decode(),
                token,
                state.last.log_probability if self._has_logprobs and token is not None else None,
                {each.token: each.log_probability for each in others},
            )
        )
        self.finish = FINISHES[state.finish]

    def steps(self) -> Iterator[Step]:
        """All steps from the first, also those that add no text."""
        given = 0
        while given < len(self._steps) or not self.finish:
            if given == len(self._steps):
                self._model._advance(self)
            else:
                yield self._steps[given]
                given += 1

    def __iter__(self) -> Iterator[str]:
        return (step.piece for step in self.steps() if step.piece)

    @property
    def text(self) -> str:
        """The whole reply, which is made to its end first. So are `tokens` and `str(reply)`."""
        return "".join(self)

    @property
    def tokens(self) -> list[int]:
        return [step.token for step in self.steps() if step.token is not None]

    def __str__(self) -> str:
        return self.text

    def cancel(self) -> None:
        """From any thread. The reply ends within the step that is running, or with the next."""
        with self._model._turn_lock:
            if self._turn == self._model._turn:
                language().rp_llm_cancel(self._model._handle)

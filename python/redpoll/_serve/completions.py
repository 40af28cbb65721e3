"""Makes the replies of a request, and writes them in OpenAI's forms."""

import asyncio
import time
import uuid
from collections.abc import AsyncIterator
from typing import Any

from .. import Error, LanguageModel, Reply, Step, UnsupportedError
from .._request import Prompt, ReplyOptions
from .guards import Refusal

Json = dict[str, Any]


class Completion:
    def __init__(
        self, model: LanguageModel, name: str, is_chat: bool, options: ReplyOptions
    ) -> None:
        self._model, self._is_chat, self._options = model, is_chat, options
        prefix = "chatcmpl" if is_chat else "cmpl"
        self._head = {
            "id": f"{prefix}-{uuid.uuid4().hex}",
            "created": int(time.time()),
            "model": name,
        }
        self._replies: list[Reply] = []

    async def _start(self, prompt: Prompt) -> Reply:
        starting = asyncio.create_task(
            asyncio.to_thread(self._model.generate, prompt, **self._options)
        )
        try:
            return await asyncio.shield(starting)
        except asyncio.CancelledError:
            # The thread goes on, and must not start its reply within another request's turn.
            await asyncio.gather(starting, return_exceptions=True)
            raise
        except UnsupportedError as error:
            raise Refusal(501, str(error)) from None
        except (Error, TypeError, ValueError, OverflowError) as error:
            code = "context_length_exceeded" if "the context holds" in str(error) else None
            raise Refusal(400, str(error), code) from None

    async def chunks(self, prompts: list[Prompt]) -> AsyncIterator[Json]:
        """The first comes as soon as the prompt is known to be good."""
        for index, prompt in enumerate(prompts):
            reply = await self._start(prompt)
            self._replies.append(reply)
            steps, offset = reply.steps(), 0
            try:
                yield self._chunk(index, {"role": "assistant", "content": ""}, [], 0, None)
                while step := await asyncio.to_thread(next, steps, None):
                    if step.piece or step.logprob is not None:
                        yield self._chunk(index, {"content": step.piece}, [step], offset, None)
                    offset += len(step.piece)
            finally:
                reply.cancel()
            yield self._chunk(index, {}, [], offset, reply)

    def _token(self, token: int, logprob: float) -> Json:
        spelt = self._model.detokenize([token])
        return {"token": spelt.decode(errors="replace"), "logprob": logprob, "bytes": list(spelt)}

    def _logprobs(self, steps: list[Step], offset: int) -> Json | None:
        if self._options.get("logprobs") is None or not steps:
            return None
        entries, offsets = [], []
        for step in steps:
            if step.token is not None and step.logprob is not None:
                others = [self._token(*each) for each in step.alternatives.items()]
                entries.append(self._token(step.token, step.logprob) | {"top_logprobs": others})
                offsets.append(offset)
            offset += len(step.piece)
        if self._is_chat:
            return {"content": entries}
        return {
            "tokens": [entry["token"] for entry in entries],
            "token_logprobs": [entry["logprob"] for entry in entries],
            "top_logprobs": [
                {each["token"]: each["logprob"] for each in reversed(entry["top_logprobs"])}
                for entry in entries
            ],
            "text_offset": offsets,
        }

    def _choice(self, index: int, steps: list[Step], offset: int, ended: Reply | None) -> Json:
        finish = ended and ("stop" if ended.finish == "stop" else "length")
        return {"index": index, "logprobs": self._logprobs(steps, offset), "finish_reason": finish}

    def _wrap(self, choices: list[Json], is_chunk: bool) -> Json:
        kind = "chat.completion" + ".chunk" * is_chunk if self._is_chat else "text_completion"
        return self._head | {"object": kind, "choices": choices}

    def _chunk(
        self, index: int, delta: Json, steps: list[Step], offset: int, ended: Reply | None
    ) -> Json:
        text = {"delta": delta} if self._is_chat else {"text": delta.get("content", "")}
        return self._wrap([self._choice(index, steps, offset, ended) | text], is_chunk=True)

    def _usage(self) -> Json:
        read = sum(len(reply.prompt) for reply in self._replies)
        made = sum(len(reply.tokens) for reply in self._replies)
        cached = {"cached_tokens": sum(reply.cached_tokens for reply in self._replies)}
        counts = {"prompt_tokens": read, "completion_tokens": made, "total_tokens": read + made}
        return {"usage": counts | {"prompt_tokens_details": cached}}

    def usage_chunk(self) -> Json:
        return self._wrap([], is_chunk=True) | self._usage()

    def whole(self) -> Json:
        """Once all chunks have been made."""
        choices = []
        for index, reply in enumerate(self._replies):
            message = {"role": "assistant", "content": reply.text}
            text: Json = {"message": message} if self._is_chat else {"text": reply.text}
            choices.append(self._choice(index, list(reply.steps()), 0, reply) | text)
        return self._wrap(choices, is_chunk=False) | self._usage()

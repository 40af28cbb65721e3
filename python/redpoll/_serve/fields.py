"""Reads the fields of OpenAI's requests. One that would be ignored is refused by name."""

from typing import Any

from .._request import Prompt, ReplyOptions
from .guards import Refusal

MOST_INPUTS = 2048
# These change no answer.
_HARMLESS = {"model", "user", "metadata", "store", "service_tier", "parallel_tool_calls"}
# These are served only with the value that means none of it.
_NEUTRAL: dict[str, tuple[object, ...]] = {
    "n": (1,),
    "best_of": (1,),
    "frequency_penalty": (0,),
    "presence_penalty": (0,),
    "logit_bias": ({},),
    "echo": (False,),
    "suffix": ("",),
    "tools": ([],),
    "tool_choice": ("none", "auto"),
    "response_format": ({"type": "text"},),
}


class Fields:
    def __init__(self, body: dict[str, Any]) -> None:
        self._left = {name: value for name, value in body.items() if value is not None}

    def take(self, name: str, *kinds: type, default: Any = None) -> Any:
        value = self._left.pop(name, default)
        if value is not default and type(value) not in kinds:
            raise Refusal(400, f"{name} must be {' or '.join(kind.__name__ for kind in kinds)}")
        return value

    def finish(self) -> None:
        for name, value in self._left.items():
            if name not in _HARMLESS and value not in _NEUTRAL.get(name, ()):
                raise Refusal(400, f"Redpoll does not serve {name[:80]!r}", "unsupported_parameter")


def _text_of(content: object, number: int) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, list) and all(
        isinstance(part, dict) and part.get("type") == "text" and isinstance(part.get("text"), str)
        for part in content
    ):
        return "".join(part["text"] for part in content)
    raise Refusal(400, f"the content of message {number} must be text, or a list of text parts")


def read_messages(fields: Fields) -> list[dict[str, str]]:
    messages = []
    for number, given in enumerate(fields.take("messages", list) or (), 1):
        role = given.get("role") if isinstance(given, dict) else None
        if role not in ("system", "developer", "user", "assistant") or given.get("tool_calls"):
            raise Refusal(
                400, f"message {number} must be a system's, a user's or an assistant's text"
            )
        content = _text_of(given.get("content"), number)
        messages.append({"role": "system" if role == "developer" else role, "content": content})
    if not messages:
        raise Refusal(400, "there are no messages")
    return messages


def read_prompts(fields: Fields, name: str, takes_tokens: bool) -> list[Prompt]:
    """One text or list of tokens, or a list of several."""

    def is_one(given: object) -> bool:
        are_tokens = isinstance(given, list) and {type(each) for each in given} == {int}
        return isinstance(given, str) or (takes_tokens and are_tokens)

    given = fields.take(name, str, list)
    prompts = [given] if is_one(given) else given or []
    if not 0 < len(prompts) <= MOST_INPUTS or not all(map(is_one, prompts)):
        kinds = "texts or lists of tokens" if takes_tokens else "texts"
        raise Refusal(400, f"{name} must be from 1 to {MOST_INPUTS} {kinds}")
    return prompts


def read_options(fields: Fields, is_chat: bool) -> ReplyOptions:
    most = fields.take("max_tokens", int, default=None if is_chat else 16)
    options: ReplyOptions = {
        "max_tokens": fields.take("max_completion_tokens", int, default=most),
        "temperature": fields.take("temperature", int, float),
        "top_k": fields.take("top_k", int),
        "top_p": fields.take("top_p", int, float),
        "seed": fields.take("seed", int),
        "stop": fields.take("stop", str, list),
    }
    if not is_chat:
        options["logprobs"] = fields.take("logprobs", int)
        return options
    wanted, others = fields.take("logprobs", bool), fields.take("top_logprobs", int, default=0)
    if others and not wanted:
        raise Refusal(400, "top_logprobs needs logprobs")
    options["logprobs"] = others if wanted else None
    options["variables"] = fields.take("chat_template_kwargs", dict)
    return options

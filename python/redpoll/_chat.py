"""A conversation with a language model."""

from typing import TYPE_CHECKING, Any

from . import _model
from ._language import LanguageModel, Reply
from ._request import ReplyOptions, check_names

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Chat:
    """What `chat` returns. Several may share one `model`, if they take turns."""

    def __init__(
        self,
        model: LanguageModel,
        /,
        *,
        system: str | None = None,
        **options: "Unpack[ReplyOptions]",
    ) -> None:
        check_names(options)
        self.model, self._options = model, options
        self._messages = [] if system is None else [{"role": "system", "content": system}]
        self._open: tuple[Reply, dict[str, str]] | None = None

    @property
    def messages(self) -> list[dict[str, str]]:
        """The conversation so far, as a list that may be changed between turns."""
        if self._open:
            reply, message = self._open
            message["content"] = "".join(step.piece for step in reply._steps)
            if reply.finish:
                self._open = None
        return self._messages

    def send(self, text: str, /, **options: "Unpack[ReplyOptions]") -> Reply:
        """Adds a user's message, and starts the reply. If that fails, nothing is added.

        The last reply counts as far as it has been read. One that nobody has read is made first.
        """
        if self._open and not self._open[0]._steps and self._open[0]._turn == self.model._turn:
            str(self._open[0])
        question = {"role": "user", "content": text}
        reply = self.model.generate([*self.messages, question], **(self._options | options))
        self._open = reply, {"role": "assistant", "content": ""}
        self._messages += question, self._open[1]
        return reply


def chat(source: _model.Source, /, *, system: str | None = None, **options: Any) -> Chat:
    """Opens a .litertlm or a .task bundle, and starts a conversation with it.

    The source is a path, the file's contents, or a Hugging Face repository as "OWNER/NAME" or
    "OWNER/NAME:FILE". The options are those of `LanguageModel`, and the defaults for each reply:
    max_tokens, temperature, top_k, top_p, seed, stop, logprobs and variables.
    """
    defaults: Any = {
        name: options.pop(name) for name in options.keys() & ReplyOptions.__annotations__
    }
    return Chat(LanguageModel(source, **options), system=system, **defaults)

"""A PyTorch model that is ready for conversion."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Signature:
    """An entry point, with realistic arguments. Their names become those of the inputs."""

    name: str
    module: Any
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Source:
    name: str
    signatures: list[Signature]
    reference: dict[str, Array]  # what PyTorch computes, beside what it was given
    tokenizer: Any = None  # a tokenizers.Tokenizer
    keeps_int64: bool = False  # the converter narrows to int32 otherwise
    export: Callable[[Path], None] | None = None  # replaces the conversion of the signatures

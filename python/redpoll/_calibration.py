"""The private parts of LiteRT's interpreter through which ai-edge-quantizer profiles a model."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._lock import locked

if TYPE_CHECKING:
    from .interpreter import Interpreter

__all__ = ["InvokeWithCalibration"]


class Range(NamedTuple):
    min: float
    max: float


class Wrapper:
    """Stands for LiteRT's C++ object, whose methods each take a subgraph's number."""

    def __init__(self, interpreter: "Interpreter") -> None:
        self._owner, self._call_lock = interpreter, interpreter._call_lock

    def GetSubgraphIndexFromSignature(self, key: str) -> int:
        return self._owner.get_signature_runner(key)._subgraph_index

    @locked
    def ResizeInputTensor(
        self, number: int, shape: ArrayLike, strict: bool, subgraph_index: int = 0
    ) -> None:
        self._owner._subgraph(subgraph_index).resize(
            number, tuple(np.ravel(shape).tolist()), strict
        )

    @locked
    def AllocateTensors(self, subgraph_index: int = 0) -> None:
        self._owner._subgraph(subgraph_index).allocate()

    @locked
    def SetTensor(self, number: int, value: ArrayLike, subgraph_index: int = 0) -> None:
        self._owner._subgraph(subgraph_index).write(number, value)

    def GetTensor(self, number: int, subgraph_index: int = 0) -> Any:
        return self._owner.get_tensor(number, subgraph_index)

    @locked
    def Invoke(self, subgraph_index: int = 0) -> None:
        self._owner._subgraph(subgraph_index).ensure_nothing_is_lent()
        self._owner._subgraph(subgraph_index).invoke()


def InvokeWithCalibration(handle: "Interpreter", subgraph_index: int = 0) -> dict[str, Range]:
    """Runs a subgraph, and gives the range of each float32 tensor that is no constant, by name."""
    Wrapper(handle).Invoke(subgraph_index)
    ranges = {}
    for details in handle.get_tensor_details(subgraph_index):
        stored = handle._file.tensor(subgraph_index, details["index"]).view.contents
        if details["dtype"] == np.float32 and details["shape"].all() and not stored.is_constant:
            values = handle.get_tensor(details["index"], subgraph_index)
            ranges[details["name"]] = Range(float(values.min()), float(values.max()))
    return ranges

"""What a task gives: copies of the library's answers, which outlive the next call."""

import ctypes as c
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native, _task_library, _values


@dataclass(frozen=True, eq=False)
class Result:
    """A class, an object, or a set of landmarks. Places are in the picture's pixels.

    In a mask, `score` is the class's share of the picture. For a whole sound it is the mean over
    the windows, and the best window starts at `peak_time` seconds and has the score `peak`.
    """

    label: str | None
    score: float
    class_index: int
    box: tuple[float, float, float, float] | None = None
    """Left, top, right and bottom."""
    row: int = field(default=0, repr=False)
    points: NDArray[np.float32] | None = field(default=None, repr=False)
    """Rows of x, y and z."""
    visibility: NDArray[np.float32] | None = field(default=None, repr=False)
    world_points: NDArray[np.float32] | None = field(default=None, repr=False)
    """In metres, around the subject's centre."""
    blendshapes: dict[str, float] | None = field(default=None, repr=False)
    mask: NDArray[np.bool_] | None = field(default=None, repr=False)
    """The object's own pixels, with the picture's shape."""
    peak: float | None = field(default=None, repr=False)
    peak_time: float | None = field(default=None, repr=False)


@dataclass(eq=False)
class Answer:
    """What an output of the model says. It is a sequence of its results, the best first."""

    kind: str
    """"classes", "detections", "mask", "landmarks", "embedding", "picture" or "tensor"."""
    name: str
    results: tuple[Result, ...] = ()
    time: float = field(default=0, repr=False)
    """In seconds: a frame's time, or the start of a sound's window of this `duration`."""
    duration: float = field(default=0, repr=False)
    edges: NDArray[np.int32] | None = field(default=None, repr=False)
    """The pairs of points that a skeleton joins."""
    mask: NDArray[np.uint16] | None = field(default=None, repr=False)
    """Each pixel's class. Like `confidences`, it has the model's size, and covers the picture."""
    confidences: NDArray[np.float32] | None = field(default=None, repr=False)
    embedding: NDArray[np.float32] | None = field(default=None, repr=False)
    picture: NDArray[np.uint8] | None = field(default=None, repr=False)
    """The picture that the model made or, with `draw=True`, the results drawn over the input."""
    tensor: NDArray[Any] | None = field(default=None, repr=False)
    others: tuple["Answer", ...] = field(default=(), repr=False)
    """The answers of the model's other outputs."""

    def _listed(self) -> tuple[Result, ...]:
        if self.kind in ("embedding", "picture", "tensor"):
            raise TypeError(f"the answer is no list of results; see its .{self.kind}")
        return self.results

    def __iter__(self) -> Iterator[Result]:
        return iter(self._listed())

    def __len__(self) -> int:
        return len(self._listed())

    def __bool__(self) -> bool:
        return bool(self.results) or self.kind in ("embedding", "picture", "tensor")

    def __getitem__(self, index: int) -> Result:
        return self._listed()[index]

    def similarity(self, other: "Answer") -> float:
        """The cosine of two embeddings, from -1 to 1."""
        if self.embedding is None or other.embedding is None:
            raise TypeError(
                f"similarity is for two embeddings, and not for {self.kind} and {other.kind}"
            )
        first, second = (np.ascontiguousarray(each.embedding, np.float32) for each in (self, other))
        if first.size != second.size:
            raise ValueError(f"the embeddings have {first.size} and {second.size} values")
        return float(
            _task_library.tasks().rp_similarity(first.ctypes.data, second.ctypes.data, first.size)
        )


def _copy(address: int | None, dtype: DTypeLike, *shape: int) -> Any:
    if not address:
        return None
    size = math.prod(shape) * np.dtype(dtype).itemsize
    return (
        np.frombuffer(memoryview((c.c_char * size).from_address(address)), dtype)
        .reshape(shape)
        .copy()
    )


def _instance_mask(result: _task_library.Result, shape: tuple[int, int]) -> NDArray[np.bool_]:
    left, top, right, bottom = result.mask_box
    whole = np.zeros(shape, bool)
    whole[top:bottom, left:right] = _copy(result.mask, bool, bottom - top, right - left)
    return whole


def _result(
    result: _task_library.Result, whole: _task_library.Answer, shape: tuple[int, int]
) -> Result:
    points = _copy(result.points, np.float32, result.point_count, 4)
    world = _copy(result.world_points, np.float32, result.point_count, 4)
    count = result.blendshape_count
    has_box = _task_library.KINDS[whole.kind] in ("detections", "landmarks")
    return Result(
        label=None if result.label is None else result.label.decode(errors="replace"),
        score=result.score,
        class_index=result.class_index,
        box=tuple(result.box) if has_box else None,
        row=result.row,
        points=None if points is None else points[:, :3],
        visibility=None if points is None else points[:, 3],
        world_points=None if world is None else world[:, :3],
        blendshapes=dict(
            zip(
                map(bytes.decode, result.blendshape_names[:count]),
                result.blendshapes[:count],
                strict=True,
            )
        )
        if count
        else None,
        mask=_instance_mask(result, shape) if result.mask else None,
        peak=result.peak if whole.windows > 1 else None,
        peak_time=result.peak_seconds if whole.windows > 1 else None,
    )


def _answer(answer: _task_library.Answer, shape: tuple[int, int]) -> Answer:
    kind, name = _task_library.KINDS[answer.kind] or "", answer.name.decode(errors="replace")
    values = None
    if kind == "tensor":
        tensor = _native.Tensor(answer.tensor.contents)
        values = _values.decode(
            tensor.copy_bytes(), tensor.shape(), tensor.info.type, f"output {name!r}"
        )
    return Answer(
        kind,
        name,
        tuple(_result(each.contents, answer, shape) for each in answer.results[: answer.count]),
        answer.seconds,
        answer.duration,
        edges=_copy(answer.edges, np.int32, answer.edge_count, 2),
        mask=_copy(answer.classes, np.uint16, answer.height, answer.width),
        confidences=_copy(
            answer.confidences, np.float32, answer.height, answer.width, answer.length
        ),
        embedding=_copy(answer.embedding, np.float32, answer.length),
        picture=_copy(answer.pixels, np.uint8, answer.height, answer.width, 3),
        tensor=values,
    )


def read_answers(task: c.c_void_p, picture_shape: tuple[int, int]) -> Answer:
    """The first answer that is no mere tensor, with the rest as its `others`."""
    library = _task_library.tasks()
    answers = [
        _answer(library.rp_task_answer(task, index).contents, picture_shape)
        for index in range(library.rp_task_answer_count(task))
    ]
    if not answers:
        return Answer("tensor", "")
    first = min(answers, key=lambda answer: answer.kind == "tensor")
    first.others = tuple(each for each in answers if each is not first)
    return first

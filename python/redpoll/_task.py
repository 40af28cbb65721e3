"""A model with what it takes to get from a picture, a sound or a text to the answer."""

import ctypes as c
import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import _library, _media, _model, _native
from . import _task_inputs as inputs
from ._answers import Answer, read_answers
from ._library import Error, decode, int32
from ._lock import CallLock, locked
from ._task_library import (
    KINDS,
    PICTURE,
    REMAINING_INPUTS,
    SOUND,
    TEXT,
    Note,
    Sound,
    TaskOptions,
    Typesetter,
    check,
    core,
    tasks,
)

NameList = str | os.PathLike[str] | Sequence[str] | Mapping[Any, Any]


class Assumption(UserWarning):
    """What a task had to assume, because the model does not say."""


class Task:
    """What `task` returns. Any thread may use it; calls are serialised."""

    def __init__(self, _source: str | bytes, _options: TaskOptions, /) -> None:
        notes: list[bytes] = []
        _options.note = Note(lambda text, _: notes.append(text))
        self._handle, self._notes, self._call_lock = c.c_void_p(), notes, CallLock()
        if isinstance(_source, bytes):
            check(tasks().rp_task_from_buffer(_source, len(_source), _options, self._handle))
        else:
            check(tasks().rp_task_open(os.fsencode(_source), _options, self._handle))
        _native.own(self, tasks().rp_task_destroy, self._handle, (_source, _options))
        runner = tasks().rp_task_runner(self._handle)
        indices = range(core().rp_runner_input_count(runner))
        self._names = [decode(core().rp_runner_input_name(runner, index)) for index in indices]
        self._media = [tasks().rp_task_input_medium(self._handle, index) for index in indices]
        self._pixels: dict[int, _media.Pixels] = {}
        self._starts = 0
        self._warn()

    def __call__(
        self,
        /,
        *ordered: object,
        sample_rate: int | None = None,
        draw: bool = False,
        **named: object,
    ) -> Answer:
        """Runs on inputs given by position or by name. Each call starts afresh.

        A picture is a path, a file's contents, a Pillow image, or a uint8 array of RGB, RGBA or
        grey. A sound is a file in the same ways, or an array at `sample_rate`. A text is a str, or
        a Path to a file; it also fills the inputs that are not given, such as BERT's mask. Any
        other array goes to the model as it is. With `draw`, the answer has a `picture`.
        """
        answer = self._call(self._match(ordered, named), sample_rate, draw)
        self._warn()
        return answer

    def stream(
        self,
        source: object,
        /,
        *,
        sample_rate: int | None = None,
        frame_rate: float = 30,
        draw: bool = False,
    ) -> Iterator[Answer]:
        """Gives an answer, with its `time`, for each frame of a video or each window of a sound.

        The source is a file, a camera's number, pictures that follow each other at `frame_rate`,
        or arrays of samples at `sample_rate`. Landmarks are tracked from frame to frame. Any other
        call on the task ends the stream.
        """
        if self._media not in ([PICTURE], [SOUND]):
            raise TypeError("a stream is for a model with one input, a picture or a sound")
        start = self._start_stream()
        if self._media == [PICTURE]:
            for frame, seconds in inputs.frames_of(source, frame_rate):
                answer = self._run_frame(start, frame, seconds, draw)
                self._warn()
                yield answer
            return
        for part in _ended(inputs.parts_of(source, sample_rate), is_live=True):
            answers = self._run_part(start, part, draw)
            self._warn()
            yield from answers

    def _warn(self) -> None:
        while self._notes:
            warnings.warn(self._notes.pop(0).decode(errors="replace"), Assumption, stacklevel=3)

    def _match(self, ordered: Sequence[object], named: Mapping[str, object]) -> dict[int, object]:
        """A value for each input, or one text for all the remaining ones."""
        unnamed = [i for i, name in enumerate(self._names) if name not in named]
        if len(ordered) == 1 < len(unnamed) and all(self._media[i] == TEXT for i in unnamed):
            given = [i for i in range(len(self._names)) if i not in unnamed]
            values = _model.match_inputs([self._names[i] for i in given], (), named)
            return {**dict(zip(given, values, strict=True)), REMAINING_INPUTS: ordered[0]}
        return dict(enumerate(_model.match_inputs(self._names, ordered, named)))

    def _start(self) -> int:
        tasks().rp_task_reset(self._handle)
        self._pixels.clear()
        self._starts += 1
        return self._starts

    _start_stream = locked(_start)

    def _check_stream(self, start: int) -> None:
        if start != self._starts:
            raise Error("another call on the task has ended this stream")

    def _set(self, index: int, value: object, seconds: float | None = None) -> None:
        medium = TEXT if index == REMAINING_INPUTS else self._media[index]
        if medium == TEXT and (text := inputs.text_of(value)) is not None:
            address = c.cast(c.c_char_p(text), c.c_void_p)
            check(
                tasks().rp_task_set_text(self._handle, index, _library.String(address, len(text)))
            )
        elif medium == PICTURE and (pixels := inputs.pixels_of(value)) is not None:
            self._pixels[index] = np.ascontiguousarray(pixels)
            check(
                tasks().rp_task_set_picture(
                    self._handle, index, inputs.picture_of(self._pixels[index], seconds)
                )
            )
        else:
            number, array = inputs.tensor_of(value)
            shape = _library.make_shape(array.shape, "the array")
            check(tasks().rp_task_set_tensor(self._handle, index, number, shape, array.ctypes.data))

    def _next_window(self) -> bool:
        has_window = c.c_bool()
        check(tasks().rp_task_next_window(self._handle, has_window))
        return has_window.value

    def _read(self, draw: bool) -> Answer:
        pixels = self._pixels[min(self._pixels)] if self._pixels else np.empty((1, 1), np.uint8)
        answer = read_answers(self._handle, (pixels.shape[0], pixels.shape[1]))
        if draw and answer.picture is None:
            answer.picture = _drawn(self._handle, pixels)
        return answer

    @locked
    def _call(self, values: dict[int, object], sample_rate: int | None, draw: bool) -> Answer:
        self._start()
        sounds = [
            i
            for i, value in values.items()
            if i >= 0
            and self._media[i] == SOUND
            and (sample_rate is not None or inputs.is_file(value))
        ]
        if sample_rate is not None and not sounds:
            raise TypeError("sample_rate has no effect: no input takes a sound")
        for index, value in values.items():
            if index not in sounds:
                self._set(index, value)
        for index in sounds:
            for part in _ended(inputs.parts_of(values[index], sample_rate), is_live=False):
                check(tasks().rp_task_add_sound(self._handle, index, part))
                while index == sounds[-1] and self._next_window():
                    check(tasks().rp_task_run(self._handle))
        check((tasks().rp_task_summarize if sounds else tasks().rp_task_run)(self._handle))
        return self._read(draw)

    @locked
    def _run_frame(self, start: int, frame: object, seconds: float, draw: bool) -> Answer:
        self._check_stream(start)
        self._set(0, frame, seconds)
        check(tasks().rp_task_run(self._handle))
        return self._read(draw)

    @locked
    def _run_part(self, start: int, part: Sound, draw: bool) -> list[Answer]:
        self._check_stream(start)
        check(tasks().rp_task_add_sound(self._handle, 0, part))
        answers = []
        while self._next_window():
            check(tasks().rp_task_run(self._handle))
            answers.append(self._read(draw))
        return answers


def _ended(parts: Iterable[tuple[inputs.Samples, int]], is_live: bool) -> Iterator[Sound]:
    """Each borrows its samples until the next. The last is empty, and ends the sound."""
    sound = None
    for samples, rate in parts:
        sound = Sound(c.sizeof(Sound), samples.ctypes.data, *samples.shape, rate, True, is_live)
        yield sound
    if sound is None:
        raise ValueError("the sound has no samples")
    yield Sound(sound.size, None, 0, sound.channels, sound.sample_rate, False, is_live)


def _drawn(handle: c.c_void_p, pixels: _media.Pixels) -> _media.Pixels:
    _media.typeset("", 1)  # An exception within a callback would be lost.
    inks = []

    def typeset(text: bytes, height: int, ink: Any, _: object) -> bool:
        inks.append(_media.typeset(text.decode(errors="replace"), height))
        ink[0] = inputs.picture_of(inks[-1])
        return True

    canvas = np.array(np.broadcast_to(np.atleast_3d(pixels), (*pixels.shape[:2], 3)), order="C")
    check(tasks().rp_task_draw(handle, inputs.picture_of(canvas), Typesetter(typeset), None))
    return canvas


def _name_list(given: NameList | None, what: str) -> dict[str, Any]:
    """The library reads a file by its syntax, and gets a list or a dict as JSON."""
    if given is None:
        return {}
    if isinstance(given, str | os.PathLike):
        with open(given, "rb") as file:
            name, contents = os.fsencode(given), file.read()
    else:
        listed = dict(given) if isinstance(given, Mapping) else list(given)
        name, contents = f"{what}.json".encode(), json.dumps({"names": listed}).encode()
    return {what: contents, f"{what}_size": len(contents), f"{what}_name": name}


def _channel_values(given: float | Sequence[float] | None, what: str) -> dict[str, Any]:
    values = () if given is None else tuple(np.ravel(given).tolist())
    if len(values) > 4:
        raise ValueError(f"{what} has {len(values)} values; give one, or one for each channel")
    return {what: values, f"{what}_count": len(values)}


def _positive(value: int | None, what: str) -> int:
    if value is not None and int32(value, what) < 1:
        raise ValueError(f"{what} is {value}, but must be at least 1")
    return value or 0


def task(
    source: _model.Source,
    /,
    *,
    kind: str | None = None,
    labels: NameList | None = None,
    locale: str | None = None,
    vocabulary: NameList | None = None,
    mean: float | Sequence[float] | None = None,
    std: float | Sequence[float] | None = None,
    size: tuple[int, int] | None = None,
    sample_rate: int | None = None,
    top: int | None = None,
    threshold: float | None = None,
    output_range: tuple[float, float] | None = None,
    blendshapes: bool = True,
    confidences: bool = False,
    signature: str | None = None,
    threads: int = 1,
    ops: Iterable[str | os.PathLike[str]] = (),
    backend: str | None = None,
    allow_float16: bool = False,
    limits: Mapping[str, int] | None = None,
    weight_cache: str | os.PathLike[str] | None = None,
    folder: str | os.PathLike[str] | None = None,
) -> Task:
    """Opens a .tflite model or a .task bundle, from a path or from the file's contents.

    The options override the model's metadata, and one that can have no effect is an error.
    `kind` reads the outputs as "classes", "detections", "mask", "landmarks", "embedding",
    "picture" or "tensor". `labels` and `vocabulary` are paths, lists or dicts. The model gets
    (pixel - mean) / std, at `size`, which is a width and a height, and takes sound at
    `sample_rate`. `top` and `threshold` limit the results. `output_range` is black and white in a
    picture that comes out. From `threads` on, the options are those of `load`.
    """
    if kind not in KINDS:
        raise ValueError(f"kind is {kind!r}, but must be one of {KINDS}")
    settings = _model.make_settings(threads, ops, backend, allow_float16, weight_cache)
    width, height = size or (None, None)
    options = TaskOptions(
        size=c.sizeof(TaskOptions),
        interpreter=c.pointer(settings.as_options()),
        limits=c.pointer(_library.make_limits(limits or {}, _model.absolute(folder))),
        signature=None if signature is None else signature.encode(errors="surrogateescape"),
        kind=KINDS.index(kind),
        locale=None if locale is None else locale.encode(),
        width=_positive(width, "the width"),
        height=_positive(height, "the height"),
        sample_rate=_positive(sample_rate, "sample_rate"),
        top=_positive(top, "top"),
        has_threshold=threshold is not None,
        threshold=threshold or 0,
        output_range=tuple(output_range or ()),
        no_blendshapes=not blendshapes,
        confidences=confidences,
        **_name_list(labels, "labels"),
        **_name_list(vocabulary, "vocabulary"),
        **_channel_values(mean, "mean"),
        **_channel_values(std, "std"),
    )
    return Task(_model.path_or_bytes(source), options)

"""A loaded model, which is called like a function."""

import dataclasses
import functools
import itertools
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _bound, _extension, _files, _native, _values
from ._device_array import DeviceArray
from ._lock import CallLock, locked
from ._map import map_in_threads
from ._native import TensorInfo

Source = str | os.PathLike[str] | bytes | bytearray | memoryview
_Asked = dict[str | None, dict[str, tuple[int, ...]]]
_DEFAULT_SIGNATURE = "serving_default"
# Threads would hand the GIL to each other for longer than a shorter call takes.
_LEAST_SHARED_SECONDS = 50e-6


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names)) or "none"


def match_inputs(
    names: list[str], ordered: Sequence[object], named: Mapping[str, object]
) -> list[object]:
    """A value for each of the inputs `names`, by Python's rules for arguments."""
    if len(ordered) > len(names):
        raise TypeError(f"got {len(ordered)} inputs, but the model takes {_listed(names)}")
    values = dict(zip(names, ordered, strict=False))
    for name, value in named.items():
        if name not in names:
            raise TypeError(f"there is no input {name!r}; the model takes {_listed(names)}")
        if name in values:
            raise TypeError(f"input {name!r} is given twice")
        values[name] = value
    if len(values) < len(names):
        raise TypeError(f"no value is given for {_listed(n for n in names if n not in values)}")
    return [values[name] for name in names]


class _Worker:
    """An interpreter, which makes one call at a time. None also stands for the usual signature."""

    def __init__(self, interpreter: _native.Interpreter, asked: _Asked) -> None:
        self.interpreter, self._asked = interpreter, asked
        self.lock = self._call_lock = CallLock()
        self.runners: dict[str | None, _bound.BoundRunner] = {}

    def runner(self, signature: str | None) -> _bound.BoundRunner:
        if signature in self.runners:
            return self.runners[signature]
        names, name = self.interpreter.file.signatures, signature
        if name is None and names:
            name = names[0] if len(names) == 1 else _DEFAULT_SIGNATURE
        if name is not None and name not in names:
            raise ValueError(
                f"the model has no signature {name!r}; for signature= it has {_listed(names)}"
            )
        if name not in self.runners:
            asked = self._asked.setdefault(name, {})
            self.runners[name] = _bound.BoundRunner(self.interpreter, name, asked, self.lock)
        return self.runners.setdefault(signature, self.runners[name])

    @locked
    def call(
        self, signature: str | None, ordered: Sequence[object], named: Mapping[str, object]
    ) -> Any:
        runner = self.runner(signature)
        if len(ordered) == 1 and not named and isinstance(mapping := ordered[0], Mapping):
            ordered, named = (), mapping
        if named or len(ordered) != len(runner.inputs):
            ordered = match_inputs(list(runner.inputs), ordered, named)
        return runner.call(ordered)

    @locked
    def check_shapes_again(self) -> None:
        for runner in self.runners.values():
            runner.shortcut.runner = None


class Model:
    """What `load` returns. Any thread may use it. Calls run in parallel on one copy of the weights,
    unless the model has state or bound arrays, or is on a device.

    It survives a fork. A pickle holds the file, the arguments of `load` and the shapes given to
    `resize`, but no variables and no bound arrays.

    Where no `signature` is given, it is the model's only one, or else "serving_default". A model
    without signatures runs its main graph, whose inputs and outputs have their tensors' names.
    """

    def __init__(self, _interpreter: _native.Interpreter, /) -> None:
        self._interpreter = _interpreter
        self._asked: _Asked = {}
        self._first = _Worker(_interpreter, self._asked)
        self._workers, self._call_lock, self._runner = (
            [self._first],
            self._first.lock,
            self._first.runner,
        )
        threads = max(_interpreter.settings.threads, 1)
        processors = 1 if _interpreter.runs_on_device() else _native.count_processors()
        self._most_workers, self._turns = max(processors // threads, 1), itertools.count()
        if len(self.signatures) <= 1:
            self._runner(None)

    @property
    def signatures(self) -> tuple[str, ...]:
        """The names of the model's signatures."""
        return self._interpreter.file.signatures

    @locked
    def inputs(self, signature: str | None = None) -> dict[str, TensorInfo]:
        """The inputs by name, in the order of positional arguments, unless they are bound."""
        runner = self._runner(signature)
        return {name: runner.describe_input(name) for name in runner.inputs}

    @locked
    def outputs(self, signature: str | None = None) -> dict[str, TensorInfo]:
        """The outputs by name, unless they are bound. A result's shape follows from the inputs."""
        runner = self._runner(signature)
        return {name: runner.output_infos[name] for name in runner.outputs}

    def __call__(self, /, *ordered: object, signature: str | None = None, **named: object) -> Any:
        """Runs the model on inputs given by position, by name, or as one dict.

        A value has its input's shape, but for the dimensions that the model leaves free; see
        `resize`. An array must have the input's type; Python's numbers, strings and lists are
        converted if they fit. Returns a new array, or a dict of them by name unless there is
        exactly one. Strings come back as arrays of bytes objects.
        """
        worker = self._choose_worker(signature) if self._call_lock.is_taken else self._first
        runner = worker.runners.get(signature)
        if runner and not named:
            results = _extension.call(runner.shortcut.address, ordered)
            if type(results) is tuple and len(results) == 1:
                return results[0]
            if results is not None:
                return runner.name_results(results)
        return worker.call(signature, ordered, named)

    def _choose_worker(self, signature: str | None) -> _Worker:
        """For a call that has found the first one busy. Whatever it chooses may be busy by now."""
        runner, workers = self._first.runners.get(signature), self._workers
        if not runner or not runner.is_self_contained or self._call_lock.is_held_here():
            return self._first
        for worker in workers:
            if not worker.lock.is_taken:
                return worker
        if len(workers) >= self._most_workers:
            return workers[next(self._turns) % len(workers)]
        worker = _Worker(self._interpreter.twin(), self._asked)
        workers.append(worker)
        return worker

    def map(self, samples: Iterable[Any], /, signature: str | None = None) -> list[Any]:
        """Calls the model on each sample, on all processors, and gives the results in order.

        A sample is what a call takes: a value, a dict of them, or for several inputs a tuple. An
        array may lack a batch axis of 1. A model with state gets the samples one after the other.
        """
        infos = self.inputs(signature)

        def batched(name: str, value: Any) -> Any:
            shape = infos[name].shape if name in infos else ()
            lacks_batch = isinstance(value, np.ndarray | np.generic) and value.ndim + 1 == len(
                shape
            )
            return value[None] if lacks_batch and shape[0] == 1 else value

        def call(sample: Any) -> Any:
            if isinstance(sample, Mapping):
                return self(
                    {n: batched(n, value) for n, value in sample.items()}, signature=signature
                )
            values = (
                tuple(sample) if len(infos) > 1 and isinstance(sample, tuple | list) else (sample,)
            )
            return self(*map(batched, infos, values), *values[len(infos) :], signature=signature)

        rest, results, slow_calls = iter(samples), [], 0
        # The first call also plans, so it tells nothing.
        for sample in rest:
            began = time.perf_counter()
            results.append(call(sample))
            slow_calls = (
                slow_calls + 1 if time.perf_counter() - began > _LEAST_SHARED_SECONDS else 0
            )
            if slow_calls == 2 and self._first.runners[signature].is_self_contained:
                return results + map_in_threads(call, rest, self._most_workers)
        return results

    @locked
    def device_array(self, value: object, /) -> DeviceArray:
        """A copy of the array on the model's device, for `bind`.

        It may come from the host, or by DLPack from that device, as PyTorch's CUDA tensors do.
        """
        return DeviceArray(self._interpreter, value)

    @locked
    def bind(self, arrays: Mapping[str, NDArray[Any] | DeviceArray | None], /) -> None:
        """Makes each array the memory of all inputs and outputs of its name, in every signature.

        Calls then neither take nor return those, and nothing is copied. An array that is both an
        input and an output, as a KV cache is, is updated in place. One from `device_array` does not
        leave the device. None undoes a binding.
        """
        runners, unknown = [], set(arrays)
        for signature in self.signatures or (None,):
            if signature is None:
                native = self._runner(None).runner
                names = {*native.inputs, *native.outputs}
            else:
                names = _bound.names_in(self._interpreter.file, signature)
            unknown -= names
            if not names.isdisjoint(arrays):
                runners.append(self._runner(signature))
        if unknown:
            raise ValueError(
                f"the model has no input or output {_listed(sorted(unknown, key=str))}"
            )
        for runner in runners:
            runner.check(arrays)
        for runner in runners:
            runner.bind(arrays)

    @locked
    def resize(
        self, shapes: Mapping[str, Sequence[int | None]], /, signature: str | None = None
    ) -> None:
        """Gives inputs, by name, other shapes than the file declares, for all later calls.

        A dimension of None or -1 is free, and follows each value. The model may have been trained
        for its declared shapes alone, and compute nonsense for others.
        """
        self._runner(signature).resize(shapes)
        for worker in self._workers[1:]:
            worker.check_shapes_again()

    @locked
    def variables(self) -> dict[str, NDArray[Any]]:
        """A copy of each resource variable, by its name in the file."""
        copies = {}
        for name, tensor in self._interpreter.variables().items():
            # One that has never changed still lies in the file.
            self._interpreter.file.check_unchanged(tensor.view.data)
            data = tensor.copy_bytes()
            self._interpreter.file.check_unchanged(tensor.view.data)
            copies[name] = _values.decode(
                data, tensor.shape(), tensor.info.type, f"variable {name!r}"
            )
        return copies

    @locked
    def set_variables(self, values: Mapping[str, object], /) -> None:
        """Assigns to variables by name. If a name, type or shape is wrong, none is changed."""
        tensors, encoded = self._interpreter.variables(), {}
        for name, value in values.items():
            if name not in tensors:
                raise ValueError(f"there is no variable {name!r}; the model has {_listed(tensors)}")
            shape, encoded[name] = _values.encode(
                value, tensors[name].info.type, f"variable {name!r}"
            )
            if shape != tensors[name].shape():
                raise ValueError(
                    f"variable {name!r} has shape {tensors[name].shape()}, not {shape}"
                )
        for index, (name, tensor) in enumerate(tensors.items()):
            if name in encoded:
                self._interpreter.set_variable(index, tensor, encoded[name])

    @locked
    def reset(self) -> None:
        """Puts the model's variables and hash tables back as they were when it was loaded."""
        self._interpreter.reset()

    @locked
    def __reduce__(self) -> tuple[Any, ...]:
        settings = self._interpreter.settings
        keywords: dict[str, Any] = {
            "threads": settings.threads,
            "ops": list(settings.plugins),
            "backend": settings.backend,
            "allow_float16": settings.allow_float16,
            "limits": self._interpreter.file.limits,
            "weight_cache": settings.weight_cache,
            "folder": self._interpreter.file.folder,
            "checkpoint_folder": settings.checkpoint_folder,
        }
        shapes = {name: dict(asked) for name, asked in self._asked.items() if asked}
        return functools.partial(load, **keywords), (self._interpreter.file.contents(),), shapes

    def __setstate__(self, shapes: Mapping[str | None, Mapping[str, Sequence[int]]]) -> None:
        for signature, asked in shapes.items():
            self.resize(asked, signature)


def _existing(path: str | os.PathLike[str]) -> str:
    """Raises what `open` would for a path that leads nowhere."""
    os.stat(os.fspath(path))
    return os.fsdecode(path)


def absolute(path: str | os.PathLike[str] | None) -> str | None:
    return None if path is None else os.path.abspath(_existing(path))


def path_or_bytes(source: Source) -> str | bytes:
    return (
        bytes(source) if isinstance(source, bytes | bytearray | memoryview) else _existing(source)
    )


def make_settings(
    threads: int,
    ops: Iterable[str | os.PathLike[str]],
    backend: str | None,
    allow_float16: bool,
    weight_cache: str | os.PathLike[str] | None,
) -> _native.Settings:
    if isinstance(ops, str | bytes | os.PathLike):
        raise TypeError(f"ops takes a list of paths, as in ops=[{ops!r}]")
    plugins = [os.path.abspath(_existing(path)) for path in ops]
    cache = None if weight_cache is None else os.path.abspath(os.fsdecode(weight_cache))
    if cache and "\0" in cache:
        raise ValueError("weight_cache holds a null character")
    return _native.Settings(threads, plugins, backend, allow_float16, weight_cache=cache)


def load(
    source: Source,
    /,
    *,
    threads: int = 1,
    ops: Iterable[str | os.PathLike[str]] = (),
    backend: str | None = None,
    allow_float16: bool = False,
    limits: Mapping[str, int] | None = None,
    weight_cache: str | os.PathLike[str] | None = None,
    folder: str | os.PathLike[str] | None = None,
    checkpoint_folder: str | os.PathLike[str] | None = None,
) -> Model:
    """Loads a .tflite model from a path, or from the file's contents.

    Each call uses `threads` threads, the caller's included. `ops` lists the paths of plug-ins with
    custom operators. A plug-in is native code: load only what you trust.

    `backend` is "cpu", "gpu", "cuda" or "opencl", and by default what REDPOLL_BACKEND says. With
    "-only" after a device's name, a node on the CPU is an error. With `allow_float16` a device may
    store weights and inner results in float16, and it or an Arm processor may multiply in it.

    `limits` caps what the model may take, by the names "memory_bytes", "milliseconds" (for a call),
    "tensors", "nodes", "rank" and "nesting".

    `weight_cache` names a file, or an existing folder, that keeps the packed weights. Later loads
    are then faster, and processes share that memory.

    `folder` lets the model read weights from the files in it, and `checkpoint_folder` lets it save
    and restore its variables there. Otherwise it reaches no file.
    """
    settings = make_settings(threads, ops, backend, allow_float16, weight_cache)
    settings = dataclasses.replace(settings, checkpoint_folder=absolute(checkpoint_folder))
    file = _files.open_model(path_or_bytes(source), limits, absolute(folder))
    return Model(_native.Interpreter(file, settings))

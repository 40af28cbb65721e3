"""A loaded model, which is called like a function."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from . import _bound, _native, _values
from ._lock import CallLock, locked
from ._native import TensorInfo

Source = str | os.PathLike[str] | bytes | bytearray | memoryview
_DEFAULT_SIGNATURE = "serving_default"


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


class Model:
    """What `load` returns. Any thread may use it; calls are serialised.

    It survives a fork. A pickle holds the file, the arguments of `load` and the shapes given to
    `resize`, but no variables and no bound arrays.

    Where no `signature` is given, it is the model's only one, or else "serving_default". A model
    without signatures runs its main graph, whose inputs and outputs have their tensors' names.
    """

    def __init__(self, _interpreter: _native.Interpreter, /) -> None:
        self._interpreter = _interpreter
        self._call_lock = CallLock()
        self._runners: dict[str | None, _bound.BoundRunner] = {}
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
        return {name: tensor.info for name, tensor in self._runner(signature).outputs.items()}

    @locked
    def __call__(self, /, *ordered: object, signature: str | None = None, **named: object) -> Any:
        """Runs the model on inputs given by position, by name, or as one dict.

        A value has its input's shape, but for the dimensions that the model leaves free; see
        `resize`. An array must have the input's type; Python's numbers, strings and lists are
        converted if they fit. Returns a new array, or a dict of them by name unless there is
        exactly one. Strings come back as arrays of bytes objects.
        """
        if len(ordered) == 1 and not named and isinstance(mapping := ordered[0], Mapping):
            ordered, named = (), dict(mapping)
        runner = self._runner(signature)
        inputs, outputs = runner.inputs, runner.outputs
        values = match_inputs(list(inputs), ordered, named)
        encoded = [
            (name, *_values.encode(value, tensor.info.type, f"input {name!r}"))
            for (name, (_, tensor)), value in zip(inputs.items(), values, strict=True)
        ]
        for name, shape, data in encoded:
            runner.set_input(name, shape, data)
        runner.invoke()
        copies = [(tensor.copy_bytes(), tensor.shape()) for tensor in outputs.values()]
        results = {
            name: _values.decode(*copy, tensor.info.type, f"output {name!r}")
            for (name, tensor), copy in zip(outputs.items(), copies, strict=True)
        }
        return results.popitem()[1] if len(results) == 1 else results

    @locked
    def bind(self, arrays: Mapping[str, NDArray[Any] | None], /) -> None:
        """Makes each array the memory of all inputs and outputs of its name, in every signature.

        Calls then neither take nor return those, and nothing is copied. An array that is both an
        input and an output, as a KV cache is, is updated in place. None undoes a binding.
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
        }
        shapes = {name: dict(each.asked) for name, each in self._runners.items() if each.asked}
        return functools.partial(load, **keywords), (self._interpreter.file.contents(),), shapes

    def __setstate__(self, shapes: Mapping[str | None, Mapping[str, Sequence[int]]]) -> None:
        for signature, asked in shapes.items():
            self.resize(asked, signature)

    def _runner(self, signature: str | None) -> _bound.BoundRunner:
        names = self.signatures
        if signature is None and names:
            signature = names[0] if len(names) == 1 else _DEFAULT_SIGNATURE
        if signature is not None and signature not in names:
            raise ValueError(
                f"the model has no signature {signature!r}; for signature= it has {_listed(names)}"
            )
        if signature not in self._runners:
            self._runners[signature] = _bound.BoundRunner(self._interpreter, signature)
        return self._runners[signature]


def _existing(path: str | os.PathLike[str]) -> str:
    """Raises what `open` would for a path that leads nowhere."""
    os.stat(os.fspath(path))
    return os.fsdecode(path)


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
) -> Model:
    """Loads a .tflite model from a path, or from the file's contents.

    Each call uses `threads` threads, the caller's included. `ops` lists the paths of plug-ins with
    custom operators. A plug-in is native code: load only what you trust.

    `backend` is "cpu", "opencl" or "opencl-only", and by default what REDPOLL_BACKEND says. With
    `allow_float16` a device may store weights and inner results in float16, and an Arm
    processor may multiply in it.

    `limits` caps what the model may take, by the names "memory_bytes", "milliseconds" (for a call),
    "tensors", "nodes", "rank" and "nesting".

    `weight_cache` names a file, or an existing folder, that keeps the packed weights. Later loads
    are then faster, and processes share that memory.
    """
    settings = make_settings(threads, ops, backend, allow_float16, weight_cache)
    return Model(_native.Interpreter(_native.ModelFile(path_or_bytes(source), limits), settings))

"""The API of `ai_edge_litert.compiled_model`, on Redpoll."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from . import _files, _library, _native
from ._compiled_options import (
    CpuKernelMode,
    CpuOptions,
    Environment,
    EnvironmentOptions,
    GpuOptions,
    HardwareAccelerator,
    IntelOpenVinoGraphBackend,
    IntelOpenVinoOptions,
    IntelOpenVinoPerformanceMode,
    Options,
    QualcommOptions,
    choose_settings,
)
from ._compiled_signature import Bindings, Port, Signature
from ._library import Error
from ._lock import CallLock, locked
from ._tensor_buffer import TensorBuffer

__all__ = [
    "CompiledModel",
    "CpuKernelMode",
    "CpuOptions",
    "Environment",
    "EnvironmentOptions",
    "GpuOptions",
    "HardwareAccelerator",
    "IntelOpenVinoGraphBackend",
    "IntelOpenVinoOptions",
    "IntelOpenVinoPerformanceMode",
    "Options",
    "QualcommOptions",
    "TensorBuffer",
]

_HOST_MEMORY = 1
_Item = TypeVar("_Item")


def _at(items: Sequence[_Item], index: int, what: str) -> _Item:
    if not 0 <= index < len(items):
        raise Error(f"there is no {what} {index} among {len(items)}")
    return items[index]


def _named(ports: Sequence[Port], name: str) -> Port:
    for port in ports:
        if port.name == name:
            return port
    raise Error(f"there is no {name!r} among {[port.name for port in ports]}")


def _in_order(ports: Sequence[Port], buffers: Mapping[str, TensorBuffer]) -> list[TensorBuffer]:
    if missing := [port.name for port in ports if port.name not in buffers]:
        raise Error(f"no buffer is given for {missing}")
    return [buffers[port.name] for port in ports]


def _open_file(path: str) -> _native.ModelFile:
    """Only a model that names other files is given its folder, since it then cannot be shared."""
    try:
        return _files.open_model(path)
    except _library.UnsupportedError:
        return _files.open_model(path, folder=os.path.dirname(os.path.abspath(path)))


class CompiledModel:
    """Runs a model as LiteRT's class of this name does, in the caller's buffers.

    Calls from threads are serialised. What the library refuses is a RuntimeError.
    """

    def __init__(
        self, _interpreter: _native.Interpreter, _environment: Environment | None, /
    ) -> None:
        self.environment = _environment or Environment.create()
        indices = range(len(_interpreter.file.signatures)) or [None]
        bindings: dict[int, Bindings] = {}
        self._all = [Signature(_interpreter, index, bindings) for index in indices]
        self._call_lock = CallLock()

    @classmethod
    def from_file(
        cls,
        model_path: str | os.PathLike[str],
        hardware_accel: HardwareAccelerator | None = None,
        environment: Environment | None = None,
        options: Options | None = None,
    ) -> "CompiledModel":
        """The model may read weights from the files in its own folder, and from no others."""
        settings = choose_settings(hardware_accel, options)
        try:
            file = _open_file(os.fsdecode(model_path))
        except OSError as error:
            raise Error(str(error)) from None
        return cls(_native.Interpreter(file, settings), environment)

    @classmethod
    def from_buffer(
        cls,
        model_data: bytes,
        hardware_accel: HardwareAccelerator | None = None,
        environment: Environment | None = None,
        options: Options | None = None,
    ) -> "CompiledModel":
        settings = choose_settings(hardware_accel, options)
        data = model_data if type(model_data) is bytes else bytes(memoryview(model_data))
        return cls(_native.Interpreter(_files.open_model(data), settings), environment)

    @locked
    def close(self) -> None:
        self._all = []

    def __enter__(self) -> "CompiledModel":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _signatures(self) -> list[Signature]:
        if not self._all:
            raise Error("the model has been closed")
        return self._all

    def _by_index(self, index: int) -> Signature:
        return _at(self._signatures(), index, "signature")

    def _by_key(self, key: str) -> Signature:
        if (index := self.get_signature_index(key)) < 0:
            raise Error(f"there is no signature {key!r} among {list(self.get_signature_list())}")
        return self._all[index]

    def get_num_signatures(self) -> int:
        return len(self._signatures())

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        return {each.key: each.names() for each in self._signatures()}

    def get_signature_by_index(self, index: int) -> dict[str, Any]:
        return {"key": self._by_index(index).key, **self._by_index(index).names()}

    def get_signature_index(self, key: str) -> int:
        """-1 if there is none. An empty key means the first."""
        return next((i for i, each in enumerate(self._signatures()) if key in (each.key, "")), -1)

    @locked
    def get_input_tensor_details(self, signature_key: str) -> dict[str, dict[str, Any]]:
        signature = self._by_key(signature_key)
        return {port.name: signature.details(port) for port in signature.inputs}

    @locked
    def get_output_tensor_details(self, signature_key: str) -> dict[str, dict[str, Any]]:
        signature = self._by_key(signature_key)
        return {port.name: signature.details(port) for port in signature.outputs}

    @locked
    def get_input_buffer_requirements(
        self, input_index: int, signature_index: int = 0
    ) -> dict[str, Any]:
        signature = self._by_index(signature_index)
        size = signature.size(_at(signature.inputs, input_index, "input"))
        return {"buffer_size": size, "supported_types": [_HOST_MEMORY]}

    @locked
    def get_output_buffer_requirements(
        self, output_index: int, signature_index: int = 0
    ) -> dict[str, Any]:
        signature = self._by_index(signature_index)
        size = signature.size(_at(signature.outputs, output_index, "output"))
        return {"buffer_size": size, "supported_types": [_HOST_MEMORY]}

    @locked
    def is_fully_accelerated(self) -> bool:
        """Whether every node can run; on the GPU, if that was asked for."""
        own = self._by_index(0).interpreter
        backend = own.settings.backend and "gpu-only"
        alone = dataclasses.replace(own.settings, threads=1, backend=backend)
        try:
            trial = _native.Interpreter(own.file, alone)
            for runner in map(trial.runner, own.file.signatures or [None]):
                if alone.backend:
                    runner.prepare()
        except Error:
            return False
        return True

    @locked
    def create_input_buffers(self, signature_index: int) -> list[TensorBuffer]:
        signature = self._by_index(signature_index)
        return [signature.make_buffer(port) for port in signature.inputs]

    @locked
    def create_output_buffers(self, signature_index: int) -> list[TensorBuffer]:
        signature = self._by_index(signature_index)
        return [signature.make_buffer(port) for port in signature.outputs]

    @locked
    def create_input_buffer_by_name(self, signature_key: str, input_name: str) -> TensorBuffer:
        signature = self._by_key(signature_key)
        return signature.make_buffer(_named(signature.inputs, input_name))

    @locked
    def create_output_buffer_by_name(self, signature_key: str, output_name: str) -> TensorBuffer:
        signature = self._by_key(signature_key)
        return signature.make_buffer(_named(signature.outputs, output_name))

    @locked
    def resize_input_tensor(
        self, input_index: int, dims: Sequence[int], signature_index: int = 0, strict: bool = True
    ) -> None:
        """With `strict`, only a dimension that the file leaves free may change."""
        signature = self._by_index(signature_index)
        signature.resize(_at(signature.inputs, input_index, "input"), tuple(dims), strict)

    def resize_input_tensor_by_name(
        self, signature_key: str, input_name: str, dims: Sequence[int], strict: bool = True
    ) -> None:
        names = self.get_signature_list().get(signature_key, {"inputs": []})["inputs"]
        if input_name not in names:
            raise ValueError(
                f"there is no signature {signature_key!r} with an input {input_name!r}"
            )
        index = self.get_signature_index(signature_key)
        self.resize_input_tensor(names.index(input_name), dims, index, strict)

    @locked
    def run_by_index(
        self,
        signature_index: int,
        input_buffers: Sequence[TensorBuffer],
        output_buffers: Sequence[TensorBuffer],
    ) -> None:
        """Releases the GIL while the model runs."""
        self._by_index(signature_index).run(input_buffers, output_buffers)

    @locked
    def run_by_name(
        self,
        signature_key: str,
        input_map: Mapping[str, TensorBuffer],
        output_map: Mapping[str, TensorBuffer],
    ) -> None:
        signature = self._by_key(signature_key)
        signature.run(
            _in_order(signature.inputs, input_map), _in_order(signature.outputs, output_map)
        )

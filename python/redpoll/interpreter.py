"""The API of `ai_edge_litert.interpreter` and `tflite_runtime.interpreter`, on Redpoll."""

import contextlib
import ctypes
import enum
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _calibration, _extension, _files, _library, _native
from ._lock import CallLock, locked
from ._subgraph import Subgraph

__all__ = [
    "Delegate",
    "Interpreter",
    "InterpreterWithCustomOps",
    "OpResolverType",
    "SignatureRunner",
    "load_delegate",
]

_GPU_DELEGATE = "libtensorflowlite_gpu_delegate.so"


class OpResolverType(enum.Enum):
    """Redpoll has one set of kernels, which each of these selects."""

    AUTO = 0
    BUILTIN = 1
    BUILTIN_REF = 2
    BUILTIN_WITHOUT_DEFAULT_DELEGATES = 3


class Delegate:
    """A Redpoll plug-in, or the name of the GPU delegate's library, which selects the GPU."""

    def __init__(
        self, library: str | os.PathLike[str], options: Mapping[str, object] | None = None
    ) -> None:
        del options
        self._plugin: str | None = None
        if os.path.basename(library) == _GPU_DELEGATE:
            return
        is_file = os.path.isfile(library)
        self._plugin = os.path.abspath(library) if is_file else os.fspath(library)
        if not hasattr(ctypes.CDLL(self._plugin), "redpoll_plugin") or not is_file:
            raise ValueError(
                f"Failed to load delegate from {library}\n"
                "Redpoll hosts no delegate but the file of one of its plug-ins."
            )


def load_delegate(
    library: str | os.PathLike[str], options: Mapping[str, object] | None = None
) -> Delegate:
    """Raises OSError if the library does not load, and ValueError if Redpoll cannot host it."""
    return Delegate(library, options)


def _open_file(path: str | os.PathLike[str] | None, content: bytes | None) -> _native.ModelFile:
    if path and content:
        raise ValueError("Can't both provide `model_path` and `model_content`")
    try:
        if path:
            return _files.open_model(os.fsdecode(path))
        if content:
            return _files.open_model(
                content if type(content) is bytes else bytes(memoryview(content))
            )
    except (_library.Error, OSError) as error:
        raise ValueError(str(error)) from None
    raise ValueError("`model_path` or `model_content` must be specified.")


def _by_name(names: Any, tensors: _library.TensorList) -> dict[str, int]:
    decoded = map(_library.decode, names[: tensors.count])
    return dict(sorted(zip(decoded, tensors.as_list(), strict=True)))


class Interpreter:
    """Runs a model as LiteRT's class of this name does. Calls from threads are serialised.

    The experimental arguments that tune LiteRT's own delegates change nothing. The one that
    profiles their nodes preserves all tensors, since a calibration then reads them.
    """

    def __init__(
        self,
        model_path: str | os.PathLike[str] | None = None,
        model_content: bytes | None = None,
        experimental_delegates: Sequence[Delegate] | None = None,
        num_threads: int | None = None,
        experimental_op_resolver_type: OpResolverType = OpResolverType.AUTO,
        experimental_preserve_all_tensors: bool = False,
        experimental_disable_delegate_clustering: bool = False,
        experimental_default_delegate_latest_features: bool = False,
        experimental_compress_quantization_zero_points: bool = False,
        experimental_disable_delegate_node_fusion: bool = False,
        experimental_force_delegate_node_profiling: bool = False,
    ) -> None:
        if not isinstance(experimental_op_resolver_type, OpResolverType):
            raise ValueError(f"Unrecognized op resolver type: {experimental_op_resolver_type}")
        if num_threads is not None and (not isinstance(num_threads, int) or num_threads < 1):
            raise ValueError(f"num_threads is {num_threads!r}, but must be an int of at least 1")
        delegates = list(experimental_delegates or ())
        if not all(isinstance(each, Delegate) for each in delegates):
            raise ValueError("Redpoll hosts only the delegates that its load_delegate returns")
        plugins = [each._plugin for each in delegates if each._plugin]
        settings = _native.Settings(
            threads=min(num_threads or 1, _library.MAX_THREADS),
            plugins=plugins,
            backend="gpu" if len(plugins) < len(delegates) else None,
            keep_tensors=experimental_preserve_all_tensors
            or experimental_force_delegate_node_profiling,
        )
        self._file = _open_file(model_path, model_content)
        self._native = _native.Interpreter(self._file, settings)
        self._call_lock = CallLock()
        self._main = Subgraph(self._native, 0, None, self._call_lock)
        self._shortcut, self._lent = self._main.shortcut.address, self._main.lent
        self._subgraphs = {0: self._main}
        self._compresses_zero_points = experimental_compress_quantization_zero_points

    @property
    def experimental_compress_quantization_zero_points(self) -> bool:
        return self._compresses_zero_points

    def _subgraph(self, number: int) -> Subgraph:
        if number not in self._subgraphs:
            if not 0 <= number < self.num_subgraphs():
                raise ValueError(f"there is no subgraph {number} among {self.num_subgraphs()}")
            names = enumerate(self._file.signatures)
            name = next((n for i, n in names if self._file.signature(i).subgraph == number), None)
            self._subgraphs[number] = Subgraph(self._native, number, name, self._call_lock)
        return self._subgraphs[number]

    def num_subgraphs(self) -> int:
        return self._file.subgraph_count

    @locked
    def get_input_details(self) -> list[dict[str, Any]]:
        """For each input: its name, index, shape, dtype and quantisation."""
        return [self._main.details(number) for number in self._main.inputs]

    @locked
    def get_output_details(self) -> list[dict[str, Any]]:
        return [self._main.details(number) for number in self._main.outputs]

    @locked
    def get_tensor_details(self, subgraph_index: int = 0) -> list[dict[str, Any]]:
        """Leaves out tensors of a type that NumPy lacks."""
        graph, found = self._subgraph(subgraph_index), []
        for number in range(graph.tensor_count):
            with contextlib.suppress(ValueError):
                found.append(graph.details(number))
        return found

    @locked
    def _get_tensor_details(self, tensor_index: int, subgraph_index: int = 0) -> dict[str, Any]:
        return self._subgraph(subgraph_index).details(tensor_index)

    @locked
    def _get_op_details(self, op_index: int) -> dict[str, Any]:
        def types(numbers: list[int]) -> list[object]:
            return [self._main.details(number)["dtype"] for number in numbers if number >= 0]

        node = self._file.node(0, op_index)
        return {
            "index": op_index,
            "op_name": _library.decode(node.op),
            "inputs": np.array(node.inputs.as_list(), np.int32),
            "outputs": np.array(node.outputs.as_list(), np.int32),
            "operand_types": types(node.inputs.as_list()),
            "result_types": types(node.outputs.as_list()),
        }

    def _get_ops_details(self) -> list[dict[str, Any]]:
        """Private in LiteRT, but the usual way to list a model's operators."""
        return [self._get_op_details(index) for index in range(self._main.node_count)]

    @property
    def _interpreter(self) -> _calibration.Wrapper:
        return _calibration.Wrapper(self)

    def _native_handle(self) -> "Interpreter":
        return self

    @locked
    def resize_tensor_input(
        self, input_index: int, tensor_size: ArrayLike, strict: bool = False
    ) -> None:
        """Takes a tensor's index. With `strict`, only what is -1 in its signature may change."""
        self._main.ensure_nothing_is_lent()
        shape = np.array(tensor_size, np.int32)
        if shape.ndim != 1:
            raise ValueError(f"Shape should be 1D instead of {shape.ndim}.")
        self._main.resize(input_index, tuple(shape.tolist()), strict)

    @locked
    def allocate_tensors(self) -> None:
        """Needed at first and after a resize, when it also resets variable tensors."""
        self._main.ensure_nothing_is_lent()
        self._main.allocate()

    def set_tensor(self, tensor_index: int, value: ArrayLike) -> None:
        """Copies a value of exactly the tensor's type and shape."""
        if _extension.set_tensor(self._shortcut, tensor_index, value) is None:
            self._set_tensor(tensor_index, value)

    @locked
    def _set_tensor(self, tensor_index: int, value: ArrayLike) -> None:
        self._main.write(tensor_index, value)

    def invoke(self) -> None:
        """Releases the GIL while the model runs."""
        status = _extension.invoke_unless(self._shortcut, self._lent)
        if status is None:
            self._invoke()
        elif status:
            raise _library.error(status)

    @locked
    def _invoke(self) -> None:
        self._main.ensure_nothing_is_lent()
        self._main.invoke()

    def get_tensor(self, tensor_index: int, subgraph_index: int = 0) -> Any:
        """A copy. Most inner tensors need `experimental_preserve_all_tensors`."""
        array = None if subgraph_index else _extension.get_tensor(self._shortcut, tensor_index)
        return self._get_tensor(tensor_index, subgraph_index) if array is None else array

    @locked
    def _get_tensor(self, tensor_index: int, subgraph_index: int) -> Any:
        return self._subgraph(subgraph_index).read(tensor_index)

    def tensor(self, tensor_index: int) -> Callable[[], Any]:
        """A function that gives a view of the tensor. No view may be alive during `invoke`."""
        return lambda: self._lend(tensor_index)

    @locked
    def _lend(self, tensor_index: int) -> Any:
        return self._main.lend(tensor_index)

    @locked
    def reset_all_variables(self) -> None:
        self._main.reset_variables()

    def _get_full_signature_list(self) -> dict[str, dict[str, dict[str, int]]]:
        stored = map(self._file.signature, range(len(self._file.signatures)))
        return {
            name: {
                "inputs": _by_name(each.input_names, each.inputs),
                "outputs": _by_name(each.output_names, each.outputs),
            }
            for name, each in zip(self._file.signatures, stored, strict=True)
        }

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        """For each signature, the names of its inputs and outputs."""
        return {
            name: {side: list(tensors) for side, tensors in sides.items()}
            for name, sides in self._get_full_signature_list().items()
        }

    def get_signature_runner(self, signature_key: str | None = None) -> "SignatureRunner":
        """The key may be left out if the model has one signature."""
        names = self._file.signatures
        if signature_key is None and len(names) != 1:
            raise ValueError(f"signature_key is None, but the model has {len(names)} signatures")
        return SignatureRunner(self, names[0] if signature_key is None else signature_key)


class InterpreterWithCustomOps(Interpreter):
    """Registerers are C++ code for LiteRT, so none is taken.

    Redpoll has the text operators that they usually bring, and takes plug-ins as delegates.
    """

    def __init__(
        self, custom_op_registerers: Sequence[object] | None = None, **kwargs: Any
    ) -> None:
        if custom_op_registerers:
            raise ValueError("Redpoll takes custom operators as plug-ins, and not from registerers")
        super().__init__(**kwargs)


class SignatureRunner:
    """Called with a signature's inputs by name, it returns a dict of its outputs."""

    def __init__(
        self, interpreter: Interpreter | None = None, signature_key: str | None = None
    ) -> None:
        signatures = interpreter._get_full_signature_list() if interpreter else {}
        if not interpreter or signature_key is None or signature_key not in signatures:
            raise ValueError(f"there is no signature {signature_key!r} among {list(signatures)}")
        file, self._call_lock = interpreter._file, interpreter._call_lock
        # Private in LiteRT too, but its quantiser reads it.
        self._subgraph_index: int = file.signature(file.signatures.index(signature_key)).subgraph
        with self._call_lock.lock:
            self._graph = interpreter._subgraph(self._subgraph_index)
        self._inputs = signatures[signature_key]["inputs"]
        self._outputs = signatures[signature_key]["outputs"]
        names = {number: name for name, number in self._inputs.items()}
        # The shortcut takes the subgraph's inputs in their order, and gives all its outputs.
        self._order = [names.get(number, "") for number in self._graph.runner_inputs]
        self._places = {
            name: self._graph.runner_outputs.index(number)
            for name, number in self._outputs.items()
            if number in self._graph.runner_outputs
        }

    def __call__(self, /, **inputs: Any) -> dict[str, Any]:
        results = None
        if len(inputs) == len(self._order) and len(self._places) == len(self._outputs):
            results = _extension.call(
                self._graph.shortcut.address, tuple(map(inputs.get, self._order))
            )
        if results is None:
            return self._call(inputs)
        if isinstance(results, int):
            raise _library.error(results)
        arrays = [each if each.ndim else each[()] for each in results]
        return {name: arrays[place] for name, place in self._places.items()}

    @locked
    def _call(self, inputs: dict[str, Any]) -> dict[str, Any]:
        if inputs.keys() != self._inputs.keys():
            raise ValueError(f"got the inputs {list(inputs)}, but it takes {list(self._inputs)}")
        for name, value in inputs.items():
            self._graph.resize(self._inputs[name], tuple(value.shape), False)
        self._graph.allocate()
        for name, value in inputs.items():
            self._graph.write(self._inputs[name], value)
        self._graph.invoke()
        return {name: self._graph.read(number) for name, number in self._outputs.items()}

    @locked
    def get_input_details(self) -> dict[str, dict[str, Any]]:
        return {name: self._graph.details(number) for name, number in self._inputs.items()}

    @locked
    def get_output_details(self) -> dict[str, dict[str, Any]]:
        return {name: self._graph.details(number) for name, number in self._outputs.items()}

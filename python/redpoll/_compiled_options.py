"""The options of LiteRT's CompiledModel, and the settings of Redpoll's that they stand for."""

import enum
import os
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import ClassVar

from . import _library, _native

_XNNPACK_FORCE_FP16 = 4


class HardwareAccelerator(enum.IntFlag):
    """Redpoll's GPU is a CUDA or an OpenCL device. It has no NPU."""

    CPU = 1
    GPU = 2
    NPU = 4


class CpuKernelMode(enum.IntEnum):
    """Redpoll has one set of kernels, which each of these selects."""

    DELEGATE = 0
    XNNPACK = 0
    REFERENCE = 1
    BUILTIN = 2


@dataclass
class CpuOptions:
    num_threads: int = 0
    kernel_mode: CpuKernelMode | None = None
    enable_ynnpack: bool = False
    xnnpack_flags: int | None = None
    xnnpack_weight_cache_path: str = ""


@dataclass
class GpuOptions:
    """Only the first is read. Without it a device may compute in float16, as in LiteRT."""

    enforce_f32: bool = False
    constant_tensor_sharing: bool = False
    infinite_float_capping: bool = False
    benchmark_mode: bool = False
    allow_src_quantized_fc_conv_ops: bool = False
    hint_waiting_for_completion: bool = False


class QualcommOptions(SimpleNamespace):
    """They concern an NPU, and are not read."""


class IntelOpenVinoGraphBackend(enum.IntEnum):
    CPU = 0
    GPU = 1
    NPU = 2


class IntelOpenVinoPerformanceMode(enum.IntEnum):
    LATENCY = 0
    THROUGHPUT = 1
    CUMULATIVE_THROUGHPUT = 2


class IntelOpenVinoOptions(SimpleNamespace):
    """Likewise."""

    GRAPH_BACKEND: ClassVar = IntelOpenVinoGraphBackend
    PERFORMANCE_MODE: ClassVar = IntelOpenVinoPerformanceMode


@dataclass
class Options:
    hardware_accelerators: HardwareAccelerator = HardwareAccelerator.CPU
    cpu_options: CpuOptions = field(default_factory=CpuOptions)
    gpu_options: GpuOptions = field(default_factory=GpuOptions)
    qualcomm_options: QualcommOptions = field(default_factory=QualcommOptions)
    intel_openvino_options: IntelOpenVinoOptions = field(default_factory=IntelOpenVinoOptions)

    @classmethod
    def create(cls) -> "Options":
        return cls()


@dataclass(frozen=True)
class EnvironmentOptions:
    """These are the places of LiteRT's libraries, which Redpoll does not load."""

    runtime_path: str | None = None
    compiler_plugin_path: str = ""
    dispatch_library_path: str = ""
    compiler_cache_dir: str = ""


@dataclass(eq=False)
class Environment:
    """It holds nothing but its options."""

    options: EnvironmentOptions

    @classmethod
    def create(cls, options: EnvironmentOptions | str | None = None, **paths: str) -> "Environment":
        if isinstance(options, EnvironmentOptions) and not any(paths.values()):
            return cls(options)
        if isinstance(options, EnvironmentOptions) or (options and paths.get("runtime_path")):
            raise ValueError("a path is given both in the options and by itself")
        return cls(EnvironmentOptions(**paths | ({"runtime_path": options} if options else {})))

    def close(self) -> None:
        """There is nothing to give back."""

    def __enter__(self) -> "Environment":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def choose_settings(
    accelerators: HardwareAccelerator | None, given: Options | None
) -> _native.Settings:
    if accelerators is not None and given is not None:
        raise ValueError("give hardware_accel or options, but not both")
    options = given or (Options() if accelerators is None else Options(accelerators))
    cpu, gpu = options.cpu_options or CpuOptions(), options.gpu_options or GpuOptions()
    has_cpu = options.hardware_accelerators & HardwareAccelerator.CPU
    has_gpu = options.hardware_accelerators & HardwareAccelerator.GPU
    if not (has_cpu or has_gpu):
        raise _library.UnsupportedError("Redpoll has no NPU; allow HardwareAccelerator.CPU or GPU")
    cache = cpu.xnnpack_weight_cache_path
    return _native.Settings(
        threads=min(max(cpu.num_threads, 1), _library.MAX_THREADS),
        backend=("gpu" if has_cpu else "gpu-only") if has_gpu else None,
        allow_float16=bool(
            not gpu.enforce_f32 if has_gpu else (cpu.xnnpack_flags or 0) & _XNNPACK_FORCE_FP16
        ),
        weight_cache=os.path.abspath(cache) if cache and cache != ":memory" else None,
    )

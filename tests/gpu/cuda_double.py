"""A test double of CUDA's driver, which checks the documented rules of each call.

The real NVRTC compiles and assembles each program, and ptx.py then runs its PTX. Work waits in its
stream until something synchronises with it, so that a missing wait gives wrong results.
"""

import ctypes as c
import functools
import inspect
import re
import traceback
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import ptx
from harness.native import BUILD, ROOT

NVIDIA = ROOT / "build/nvidia/nvidia"
LIBRARY = BUILD / "libcuda_double.so"
INVALID_VALUE, OUT_OF_MEMORY, NO_DEVICE = 1, 2, 100
# Multiprocessors, and registers for a block: of a Jetson Nano, an Orin Nano and an H100.
CHIPS = {"sm_53": (1, 32768), "sm_87": (8, 65536), "sm_90": (132, 65536)}
PRODUCT_KERNELS = ("rp_gpu_gemm", "rp_gpu_gemv")


@functools.cache
def nvrtc():
    return c.CDLL(str(NVIDIA / "cuda_nvrtc/lib/libnvrtc.so.12"))


@functools.cache
def header():
    return (NVIDIA / "cuda_runtime/include/cuda.h").read_text()


@functools.cache
def enumerators(prefix):
    """Their names by number, as NVIDIA's own header has them. The first of a number counts."""
    found = re.findall(rf"^\s*{prefix}(\w+)\s*=\s*(\d+)", header(), re.MULTILINE)
    return {int(number): name for name, number in reversed(found)}


@functools.cache
def compile_for_real(source, options):
    """The status, the log with the report of ptxas, and the PTX."""
    program, size = c.c_void_p(), c.c_size_t()
    assert nvrtc().nvrtcCreateProgram(c.byref(program), source, b"kernel.cu", 0, None, None) == 0
    words = [*options, b"--ptxas-options=-v"]
    status = nvrtc().nvrtcCompileProgram(program, len(words), (c.c_char_p * len(words))(*words))
    texts = []
    for what in ("ProgramLog", "PTX"):
        getattr(nvrtc(), f"nvrtcGet{what}Size")(program, c.byref(size))
        text = c.create_string_buffer(size.value + 1)
        getattr(nvrtc(), f"nvrtcGet{what}")(program, text)
        texts.append(text.value.decode())
    nvrtc().nvrtcDestroyProgram(c.byref(program))
    return status, *texts


class KernelNodeParameters(c.Structure):
    _fields_ = (
        ("function", c.c_uint64), ("grid", c.c_uint * 3), ("block", c.c_uint * 3),
        ("shared_bytes", c.c_uint), ("parameters", c.POINTER(c.c_void_p)), ("extra", c.c_void_p),
    )  # fmt: skip


@dataclass
class Program:
    source: bytes
    log: str = ""
    images: dict = field(default_factory=dict)


def put(kind, address, value):
    assert address, "a result's pointer is NULL"
    kind.from_address(address).value = value


def narrow(number):
    """The high half of a register that holds an int is undefined."""
    return c.c_int(number).value


class CudaDouble:
    """`findings` lists each broken rule. A test may set `tamper`, which edits each source, and
    `failures`, which maps a function's name to the calls that succeed before it gives an error."""

    def __init__(self, chip):
        self.capability = int(chip.removeprefix("sm_"))
        self.units, self.block_registers = CHIPS.get(chip, CHIPS["sm_87"])
        self.findings, self.counts, self.failures = [], Counter(), {}
        self.tamper, self.runs_kernels, self.driver_version = lambda source: source, True, 12060
        self.memory, self.objects, self.handles = ptx.Memory(), {}, count(0x1000, 16)
        self.is_started, self.retained, self.contexts, self.pending = False, 0, [], []
        kind = c.CFUNCTYPE(c.c_int, c.c_char_p, c.POINTER(c.c_uint64))
        self.callback = kind(self.serve)
        c.c_void_p.in_dll(c.CDLL(str(LIBRARY)), "handler").value = c.cast(
            self.callback, c.c_void_p
        ).value

    def serve(self, name, arguments):
        name = name.decode()
        method = getattr(self, name)
        try:
            if name.startswith("cu") and name not in ("cuInit", "cuGetErrorName"):
                assert self.is_started, "it comes before cuInit"
            if re.match("cu(Stream|Mem|Module|Func|Graph)", name):
                assert self.contexts, "no context is current"
            self.counts[name] += 1
            if self.counts[name] > self.failures.get(name, self.counts[name]):
                return NO_DEVICE if name == "cuInit" else OUT_OF_MEMORY
            return method(*arguments[: len(inspect.signature(method).parameters)]) or 0
        except Exception:
            self.findings.append(f"{name}: {traceback.format_exc(-2)}")
            return INVALID_VALUE

    def leftovers(self):
        """What has not been given back."""
        kinds = [kind for kind, _ in self.objects.values() if kind != "function"]
        return (
            kinds
            + ["memory"] * len(self.memory.sizes)
            + ["context"] * (self.retained + len(self.contexts))
        )

    def create(self, result, kind, value=None):
        handle = next(self.handles)
        self.objects[handle] = kind, value
        put(c.c_uint64, result, handle)

    def find(self, handle, kind):
        assert self.objects.get(handle, [None])[0] == kind, f"{handle:#x} is no live {kind}"
        return self.objects[handle][1]

    def destroy(self, handle, kind):
        self.find(handle, kind)
        del self.objects[handle]

    def enqueue(self, stream, work):
        self.find(stream, "stream")
        self.pending.append(work)

    def synchronize(self):
        pending, self.pending = self.pending, []
        for work in pending:
            work()

    # ---- The device and its context ----

    def cuInit(self, flags):
        assert narrow(flags) == 0
        self.is_started = True

    def cuDriverGetVersion(self, result):
        put(c.c_int, result, self.driver_version)

    def cuGetErrorName(self, code, result):
        name = enumerators("CUDA_ERROR_")[narrow(code)]
        self.error_name = c.create_string_buffer(f"CUDA_ERROR_{name}".encode())
        put(c.c_uint64, result, c.addressof(self.error_name))

    def cuDeviceGet(self, result, ordinal):
        assert narrow(ordinal) == 0
        put(c.c_int, result, 0)

    def cuDeviceGetName(self, result, room, device):
        name = b"Double of sm_%d\0" % self.capability
        assert (narrow(device), narrow(room) >= len(name)) == (0, True)
        c.memmove(result, name, len(name))

    def cuDeviceGetAttribute(self, result, attribute, device):
        facts = {
            "COMPUTE_CAPABILITY_MAJOR": self.capability // 10,
            "COMPUTE_CAPABILITY_MINOR": self.capability % 10,
            "MULTIPROCESSOR_COUNT": self.units,
            "MAX_THREADS_PER_BLOCK": 1024,
            "MAX_SHARED_MEMORY_PER_BLOCK": ptx.SHARED_BYTES,
        }
        assert narrow(device) == 0
        put(c.c_int, result, facts[enumerators("CU_DEVICE_ATTRIBUTE_")[narrow(attribute)]])

    def cuDeviceTotalMem_v2(self, result, device):
        assert narrow(device) == 0
        put(c.c_size_t, result, ptx.GLOBAL_BYTES)

    def cuDevicePrimaryCtxRetain(self, result, device):
        assert narrow(device) == 0
        self.retained += 1
        put(c.c_uint64, result, 0xC0)

    def cuDevicePrimaryCtxRelease(self, device):
        assert (narrow(device), self.retained > 0) == (0, True)
        self.retained -= 1

    def cuCtxPushCurrent_v2(self, context):
        assert (context, self.retained > 0) == (0xC0, True)
        self.contexts.append(context)

    def cuCtxPopCurrent_v2(self, result):
        put(c.c_uint64, result, self.contexts.pop())

    def cuStreamCreate(self, result, flags):
        assert narrow(flags) == 0, "DLPack's producers count on a stream that waits for theirs"
        self.create(result, "stream")

    def cuStreamSynchronize(self, stream):
        self.find(stream, "stream")
        self.synchronize()

    def cuStreamDestroy_v2(self, stream):
        assert not self.pending, "work was left in the stream"
        self.destroy(stream, "stream")

    # ---- Memory ----

    def cuMemAlloc_v2(self, result, size):
        assert size > 0
        put(c.c_uint64, result, self.memory.allocate(size))

    def cuMemFree_v2(self, address):
        self.synchronize()
        self.memory.free(address)

    def cuMemsetD8Async(self, address, value, size, stream):
        to = self.memory.span(address, size)
        self.enqueue(stream, lambda: to.fill(value & 255))

    def cuMemcpyHtoDAsync_v2(self, address, source, size, stream):
        assert size > 0, "OpenCL would refuse this"
        to = self.memory.span(address, size)
        self.counts["uploaded"] += size
        self.enqueue(stream, lambda: c.memmove(to.ctypes.data, source, size))

    def cuMemcpyDtoHAsync_v2(self, result, address, size, stream):
        source = self.memory.span(address, size)
        self.counts["downloaded"] += size
        self.enqueue(stream, lambda: c.memmove(result, source.ctypes.data, size))

    def cuMemcpyDtoDAsync_v2(self, address, other, size, stream):
        assert abs(address - other) >= size, "the ranges overlap"
        to, source = self.memory.span(address, size), self.memory.span(other, size)
        self.counts["copied"] += size
        self.enqueue(stream, lambda: c.memmove(to.ctypes.data, source.ctypes.data, size))

    # ---- Modules and graphs ----

    def cuModuleLoadData(self, result, image):
        text = c.string_at(image).decode()
        target = int(re.search(r"\.target sm_(\d+)", text)[1])
        is_cubin = text.startswith("// cubin")
        assert target == self.capability if is_cubin else target <= self.capability
        self.create(result, "module", text)

    def cuModuleGetFunction(self, result, module, name):
        text = self.find(module, "module")
        assert f".entry {c.string_at(name).decode()}(" in text
        self.create(result, "function", module)

    def cuModuleUnload(self, module):
        assert not self.pending, "its kernel may still be running"
        self.destroy(module, "module")

    def most_threads(self, function):
        text = self.find(self.find(function, "function"), "module")
        registers = re.search(r"Used (\d+) registers", text)
        bound = re.search(r"\.maxntid (\d+)", text)
        per_warp = -(-int(registers[1] if registers else 32) // 8) * 8 * 32
        return min(int(bound[1]) if bound else 1024, self.block_registers // per_warp * 32)

    def cuFuncGetAttribute(self, result, attribute, function):
        assert enumerators("CU_FUNC_ATTRIBUTE_")[narrow(attribute)] == "MAX_THREADS_PER_BLOCK"
        put(c.c_int, result, self.most_threads(function))

    def cuGraphCreate(self, result, flags):
        assert narrow(flags) == 0
        self.create(result, "graph", {})

    def cuGraphAddKernelNode(self, result, graph, dependencies, dependency_count, parameters):
        nodes, given = self.find(graph, "graph"), KernelNodeParameters.from_address(parameters)
        before = list((c.c_uint64 * dependency_count).from_address(dependencies))
        assert before == list(nodes)[-1:], "nodes that do not form a chain may run at once"
        assert (given.grid[1:], given.block[1:], given.shared_bytes) == ([1, 1], [1, 1], 0)
        assert 0 < given.grid[0] < 2**31
        assert 0 < given.block[0] <= self.most_threads(given.function)
        assert not given.extra
        module = self.find(given.function, "function")
        kernel = ptx.parse(self.find(module, "module"))
        assert sum(kernel.parameters.values()) <= 4096
        # The values are copied during this call.
        values = map(
            c.string_at, given.parameters[: len(kernel.parameters)], kernel.parameters.values()
        )
        handle = next(self.handles)
        nodes[handle] = module, kernel, list(values), given.grid[0], given.block[0]
        put(c.c_uint64, result, handle)

    def cuGraphInstantiate(self, result, graph, _error_node, log, log_bytes):
        assert bool(log) == bool(log_bytes)
        self.create(result, "executable graph", list(self.find(graph, "graph").values()))

    def cuGraphLaunch(self, executable, stream):
        for module, kernel, *launch in self.find(executable, "executable graph"):
            self.find(module, "module")
            self.counts["kernels"] += 1
            if self.runs_kernels:
                self.enqueue(stream, functools.partial(ptx.run, kernel, self.memory, *launch))

    def cuGraphDestroy(self, graph):
        self.destroy(graph, "graph")

    def cuGraphExecDestroy(self, executable):
        self.destroy(executable, "executable graph")

    # ---- NVRTC. A cubin is the report of ptxas and the PTX from which it was assembled. ----

    def nvrtcVersion(self, major, minor):
        return nvrtc().nvrtcVersion(c.c_void_p(major), c.c_void_p(minor))

    def nvrtcGetNumSupportedArchs(self, result):
        return nvrtc().nvrtcGetNumSupportedArchs(c.c_void_p(result))

    def nvrtcGetSupportedArchs(self, result):
        return nvrtc().nvrtcGetSupportedArchs(c.c_void_p(result))

    def nvrtcCreateProgram(self, result, source, _name, header_count):
        assert narrow(header_count) == 0
        self.create(result, "program", Program(self.tamper(c.string_at(source))))

    def nvrtcCompileProgram(self, handle, option_count, options):
        program = self.find(handle, "program")
        words = tuple((c.c_char_p * narrow(option_count)).from_address(options))
        status, program.log, text = compile_for_real(program.source, words)
        if status:
            return status
        program.images["PTX"] = text.encode()
        if any(b"=sm_" in word for word in words):
            report = " ".join(program.log.split())
            program.images["CUBIN"] = f"// cubin {report}\n{text}".encode()
            family = re.search(rb"#define FAMILY (\w+)", program.source)[1].decode()
            spills = re.search(r"(\d+) bytes spill stores, (\d+) bytes spill loads", report)
            assert family not in PRODUCT_KERNELS or spills.groups() == ("0", "0"), report
        return 0

    def nvrtcDestroyProgram(self, pointer):
        self.destroy(c.c_uint64.from_address(pointer).value, "program")

    def __getattr__(self, name):
        """The six functions that give a result or its size."""
        if not (asked := re.fullmatch("nvrtcGet(CUBIN|PTX|ProgramLog)(Size)?", name)):
            raise AttributeError(name)

        def give(handle, result):
            program = self.find(handle, "program")
            data = {**program.images, "ProgramLog": program.log.encode()}[asked[1]] + b"\0"
            if asked[2]:
                put(c.c_size_t, result, len(data))
            else:
                c.memmove(result, data, len(data))

        return give

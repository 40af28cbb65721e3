"""TensorFlow Lite Micro's operators against its own interpreter, bit for bit."""

import numpy as np
import pytest
from harness.compare import EXACT, Tolerance, assert_close
from harness.model import (
    Graph,
    Node,
    Quant,
    Tensor,
    constant,
    feed,
    options,
    type_code,
    write_model,
)
from harness.native import Interpreter
from raw_ops import cases

micro = pytest.importorskip("tflite_micro", reason="its wheel is for Python 3.11 on x86-64").runtime


def check(node, makers, tolerance=EXACT, calls=12):
    """`makers` give the inputs of each call. A frame that is not valid may hold anything."""
    graph = Graph([node])
    graph.inputs = [tensor for tensor in graph.inputs if not tensor.is_variable]
    ours, theirs = (
        Interpreter(graph),
        micro.Interpreter.from_bytes(write_model(graph), arena_size=2**20),
    )
    for _ in range(calls):
        inputs = [maker() for maker in makers]
        for index, value in enumerate(inputs):
            theirs.set_input(value, index)
        theirs.invoke()
        got = ours(*inputs)
        is_valid = got[-1].dtype != bool or got[-1]
        for index in range(0 if is_valid else 1, len(got)):
            assert_close(got[index], np.asarray(theirs.get_output(index)), tolerance)


def signal(name, makers, stored, outputs, tolerance=EXACT, **attrs):
    inputs = [*(feed(maker()) for maker in makers), *map(constant, stored)]
    check(Node(name, inputs, [Tensor(*each) for each in outputs], attrs or None), makers, tolerance)


def integers(make, shape, dtype="int16", bits=None):
    """Makes arrays, each with numbers of its own magnitude."""
    limits = np.iinfo(dtype)

    def maker():
        values = make.rng.integers(limits.min + (limits.min < 0), limits.max, shape, dtype)
        return values >> np.array(
            make.int(limits.bits - (bits or limits.bits), limits.bits - 2), dtype
        )

    return maker


@cases()
def test_window(make):
    shape = (make.int(1, 3), make.int(1, 40))
    weights = make.ints(0, 4096, shape[1], "int16")
    signal(
        "SignalWindow",
        [integers(make, shape)],
        [weights],
        [("int16", shape)],
        shift=make.int(10, 13),
    )


@cases()
def test_scale_and_energy(make):
    bins = make.int(2, 40)
    parts = integers(make, 2 * bins)
    signal("SignalFftAutoScale", [parts], [], [("int16", (2 * bins,)), ("int32", ())])
    signal("SignalEnergy", [parts], [], [("uint32", (bins,))], start_index=0, end_index=bins)


@cases(dtype=["int16", "int32", "float32"])
def test_transforms(make, dtype):
    length, rows = 2 ** make.int(2, 9), make.int(1, 3)
    tolerance = Tolerance(relative=4e-6) if dtype == "float32" else EXACT

    def values(count):
        if dtype == "float32":
            return lambda: make.array([rows, count])
        return integers(make, [rows, count], dtype, np.iinfo(dtype).bits - 1)

    attrs = {"fft_length": length, "T": type_code(dtype), "tolerance": tolerance}
    signal(
        "SignalRfft", [values(length - make.int(0, 2))], [], [(dtype, (rows, length + 2))], **attrs
    )
    signal("SignalIrfft", [values(length + 2)], [], [(dtype, (rows, length))], **attrs)


@cases()
def test_filter_bank(make):
    channels = make.int(1, 9)
    widths = make.ints(1, 6, channels + 1, "int16")
    starts = (np.cumsum(widths) - widths).astype("i2")
    weights = make.ints(0, 4096, widths.sum(), "int16")
    stored = [weights, 4096 - weights, starts + 2, starts, widths]
    energies = integers(make, widths.sum() + 3, "uint32")
    signal("SignalFilterBank", [energies], stored, [("uint64", (channels,))], num_channels=channels)
    makers = [integers(make, 50, "uint64"), lambda: make.ints(0, 9, [])]
    signal("SignalFilterBankSquareRoot", makers, [], [("uint32", (50,))])


@cases(clamping=[False, True])
def test_noise_reduction(make, clamping):
    even, odd, outputs = make.int(1, 9000), make.int(1, 9000), [("uint32", (9,))]
    signal(
        "SignalFilterBankSpectralSubtraction", [integers(make, 9, "uint32", 22)], [], outputs * 2,
        smoothing=even, one_minus_smoothing=16384 - even, alternate_smoothing=odd,
        alternate_one_minus_smoothing=16384 - odd, min_signal_remaining=make.int(0, 999),
        smoothing_bits=make.int(0, 10), spectral_subtraction_bits=14, num_channels=9,
        clamping=clamping,
    )  # fmt: skip


@cases()
def test_gain_and_logarithm(make):
    levels, gains = integers(make, 99, "uint32"), make.ints(-999, 999, 125, "int16")
    signal("SignalPCAN", [levels, levels], [gains], [("uint32", (99,))], snr_shift=make.int(0, 9))
    attrs = {"output_scale": make.int(1, 1600), "input_correction_bits": make.int(0, 4)}
    signal("SignalFilterBankLog", [levels], [], [("int16", (99,))], **attrs)


@cases()
def test_delay_and_framer(make):
    rows, step, frames = make.int(1, 3), make.int(1, 5), make.int(1, 3)
    size, samples = step + make.int(0, 9), integers(make, [rows, step * frames])
    signal(
        "SignalDelay",
        [samples],
        [],
        [("int16", (rows, step * frames))],
        delay_length=make.int(0, 20),
    )
    outputs = [("int16", (rows, frames, size)), ("bool", ())]
    signal(
        "SignalFramer",
        [samples],
        [],
        outputs,
        frame_size=size,
        frame_step=step,
        prefill=make.flag(),
    )


@cases()
def test_stacker(make):
    channels, left, right = make.int(1, 5), make.int(0, 3), make.int(0, 3)
    outputs = [("int16", (channels * (left + right + 1),)), ("bool", ())]
    signal(
        "SignalStacker", [integers(make, channels)], [], outputs,
        num_channels=channels, stacker_left_context=left, stacker_right_context=right,
        stacker_step=make.int(1, left + right + 1),
    )  # fmt: skip


@cases(dtype=["int16", "float32"])
def test_overlap_add(make, dtype):
    step = make.int(1, 5)
    shape = [make.int(1, 3), make.int(1, 3), step + make.int(0, 9)]
    frames = integers(make, shape) if dtype == "int16" else lambda: make.array(shape)
    outputs = [(dtype, (shape[0], shape[1] * step))]
    signal("SignalOverlapAdd", [frames], [], outputs, frame_step=step, T=type_code(dtype))


@cases()
def test_svdf_with_int8_state(make):
    batch, depth, units, rank, memory = (make.int(1, most) for most in (2, 20, 5, 2, 8))

    def values(*shape):
        return make.ints(-127, 127, shape, "int8")

    inputs = [
        feed(values(batch, depth), quant=Quant(0.02, make.int(-9, 9))),
        constant(values(units * rank, depth), quant=Quant(0.01)),
        constant(values(units * rank, memory), quant=Quant(0.01)),
        constant(make.ints(-999, 999, units), quant=Quant(0.0005)),
        Tensor(
            "int8", (batch, memory * units * rank), Quant(0.05, make.int(-9, 9)), is_variable=True
        ),
    ]
    output = Tensor("int8", (batch, units), Quant(0.1, make.int(-9, 9)))
    node = Node("SVDF", inputs, [output], options("SVDF", rank=rank, fusedActivationFunction=1))
    check(node, [lambda: values(batch, depth)])

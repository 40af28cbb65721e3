"""Inputs and outputs that stay on the device. A call acts as if it read all before it wrote any."""

import ctypes as c

import numpy as np
import pytest
from harness.compare import assert_close
from harness.model import Graph, Tensor, constant, feed
from harness.native import Interpreter, RedpollError, call
from on_device import DEVICE, FLOAT_ROUNDING, given, stored
from resident import Buffer, Resident


def update(b, x):
    return b("DYNAMIC_UPDATE_SLICE", x, stored(1, 3), constant([2, 1]))


def on_the_cpu(b, x):
    return b("CUMSUM", x, constant(1))


# Each gives the next state, and maybe a further output.
STEPS = {
    "in place": lambda b, x: [y := update(b, x), b("ABS", y)],
    "read after its update": lambda b, x: [y := update(b, x), b("SUB", y, x)],
    "read through a view": lambda b, x: [
        (flat := b("RESHAPE", x, constant([-1]))) and update(b, x),
        b("NEG", flat),
    ],
    "read by a later partition": lambda b, x: [
        y := update(b, x),
        b("ADD", on_the_cpu(b, b("NEG", y)), x),
    ],
    "rearranged": lambda b, x: [b("TRANSPOSE", x, constant([1, 0]))],
    "in an epilogue": lambda b, x: [b("ADD", b("FULLY_CONNECTED", x, stored(4, 4)), x)],
    "after its last read": lambda b, x: [b("REVERSE_V2", b("NEG", x), constant([0]))],
    "a view": lambda b, x: [b("RESHAPE", b("NEG", x), constant([4, 4]))],
    "made on the cpu": lambda b, x: [y := on_the_cpu(b, x), b("ADD", x, y)],
    "read on the cpu": lambda b, x: [y := update(b, x), on_the_cpu(b, y)],
    "a constant": lambda b, x: [b("NEG", stored(4, 4)), b("ABS", x)],
}


@pytest.mark.parametrize("name", STEPS)
def test_a_state_that_is_its_own_next_value(b, name):
    x = given(4, 4)
    graph = Graph(b.nodes, [x], STEPS[name](b, x))
    cpu, device = Interpreter(graph), Resident(graph, backend=DEVICE)
    buffer, state = device.keep(x, graph.outputs[0]), x.value
    for _ in range(2):
        state, *rest = cpu(state)
        for got, want in zip([*device.step(), buffer.read()], [*rest, state], strict=True):
            assert_close(got, want, FLOAT_ROUNDING)


def test_planning_and_tuning_leave_a_buffer_as_it_is(b):
    cache, start = given(3, 1500), feed([0, 0])
    updated = b("DYNAMIC_UPDATE_SLICE", cache, given(1, 1500), start)
    device = Resident(b.graph(), backend=DEVICE)
    buffer = device.keep(cache, updated)
    call("rp_runner_prepare", device.runner())
    assert_close(buffer.read(), cache.value)


def test_bindings_change_and_buffers_outlive_their_interpreter(b):
    x = given(5)
    y = b("NEG", x)
    device = Resident(b.graph(), backend=DEVICE)
    device.keep(x)
    first, second = (Buffer(device, np.zeros(5, "f4")) for _ in range(2))
    for buffer in first, second:
        device.bind(y, buffer)
        assert device.step() == []
    device.bind(y, None)
    assert_close(device.step()[0], -x.value)
    device.bind(x, None)
    assert_close(device.step(2 * x.value)[0], -2 * x.value)
    del device
    assert_close(first.read(), -x.value)
    assert_close(second.read(), -x.value)


def test_misuse_is_named(b):
    x = given(5)
    inner = b("NEG", x)
    outputs = b("ABS", inner), b("SQUARE", inner, out=Tensor())
    device, other = (Resident(b.graph(), backend=DEVICE) for _ in range(2))
    with pytest.raises(RedpollError, match="runs on no device"):
        Buffer(Interpreter(b.graph()), x.value)
    with pytest.raises(RedpollError, match="another interpreter's"):
        device.bind(x, Buffer(other, x.value))
    with pytest.raises(RedpollError, match="only an input or an output"):
        device.keep(inner, start=x.value)
    short = device.keep(x, start=x.value[:4])
    with pytest.raises(RedpollError, match="needs 20 bytes, but is bound to 16"):
        device.step()
    with pytest.raises(RedpollError, match="20 bytes are more than the buffer's 16"):
        call("rp_device_buffer_read", short.handle, x.value.ctypes, c.c_size_t(20))
    with pytest.raises(RedpollError, match="bound to a device buffer, so write that"):
        device.feed(x.value)
    with pytest.raises(RedpollError, match="bound to a device buffer, so read that"):
        device.tensor(device.numbers[x])
    other.keep(*outputs, start=x.value)
    with pytest.raises(RedpollError, match="are bound to one buffer"):
        other.step(x.value)

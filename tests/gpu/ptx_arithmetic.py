"""The PTX instructions that only compute, over arrays with an element for each thread.

A register is 64 bits, of which an instruction reads as many as its type has.
"""

import operator

import numpy as np

TYPES = {"pred": np.dtype("u1")} | {
    f"{letter}{bits}": np.dtype(f"{kind}{bits // 8}")
    for letter, kind in zip("busf", "uuif", strict=True)
    for bits in (8, 16, 32, 64)
    if (letter, bits) != ("f", 8)
}
TO_INTEGERS = {"rni": np.rint, "rzi": np.trunc, "rmi": np.floor, "rpi": np.ceil}
BY_ELEMENT = {
    "mov": lambda x: x, "abs": np.abs, "neg": np.negative, "not": np.invert, "sqrt": np.sqrt,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor, "min": np.fmin, "max": np.fmax,
    "ex2": np.exp2, "lg2": np.log2, "rcp": lambda x: 1 / x, "rsqrt": lambda x: 1 / np.sqrt(x),
    "copysign": lambda sign, x: np.copysign(x, sign), "rem": np.fmod,
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv,
    "fma": lambda x, y, z: x * y + z, "mad": lambda x, y, z: x * y + z,
}  # fmt: skip


def as_type(bits, name):
    kind = TYPES[name]
    return bits.astype(f"u{kind.itemsize}").view(kind)


def as_bits(values):
    """A signed integer fills the register with its sign."""
    is_float = values.dtype.kind == "f"
    return (values.view(f"u{values.itemsize}") if is_float else values).astype("u8")


def elements_of(bits, name):
    """Those that each 32-bit word holds, along a new last axis."""
    return as_type(bits, "u32")[..., None].view(TYPES[name])


def round_to(exact, kind, words):
    nearest = exact.astype(kind)
    if "rz" in words:
        return np.where(abs(nearest) > abs(exact), np.nextafter(nearest, kind.type(0)), nearest)
    if "rm" in words:
        return np.where(nearest > exact, np.nextafter(nearest, kind.type(-np.inf)), nearest)
    assert "rp" not in words
    return nearest


def convert(words, x):
    kind, x = TYPES[words[-2]], as_type(x, words[-1])
    if words[1] in TO_INTEGERS:
        x = TO_INTEGERS[words[1]](x)
    if x.dtype.kind == "f" and kind.kind != "f":
        limits = np.iinfo(kind)
        wide = np.nan_to_num(x.astype("f8")).clip(limits.min)
        return np.where(wide >= limits.max, kind.type(limits.max), wide.astype(kind))
    if "sat" in words:
        assert kind.kind == "f"
        x = np.nan_to_num(x).clip(0, 1)
    return round_to(x, kind, words) if kind.kind == "f" else x.astype(kind)


def compare(words, x, y):
    name = {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}.get(words[1], words[1])
    is_unordered = (x != x) | (y != y)
    if name in ("num", "nan"):
        return is_unordered == (name == "nan")
    return np.where(is_unordered, name.endswith("u"), getattr(operator, name[:2])(x, y))


def multiply_wide(words, x, y, addend=0):
    """As Python's integers, which hold any product."""
    bits, product = 8 * x.itemsize, x.astype(object) * y.astype(object)
    return ((product >> bits if "hi" in words else product) % 2**64).astype("u8") + addend


def shift(words, x, distance):
    bits = 8 * x.itemsize
    moved = (operator.lshift if words[0] == "shl" else operator.rshift)(
        x, np.minimum(distance, bits - 1).astype(x.dtype)
    )
    return moved * (distance < bits) if words[0] == "shl" or x.dtype.kind == "u" else moved


def handle_bits(words, bits):
    one = np.uint64(1)
    x, y, z, *rest = bits
    if words[0] == "bfe":
        field = as_type(x, "u32").astype("u8") >> (y & 255) & ((one << (z & 255)) - one)
        sign = one << (z & 255) - one
        return (field ^ sign) - sign if words[1] == "s32" else field
    if words[0] == "bfi":
        mask = ((one << (rest[0] & 255)) - one) << (z & 255)
        return y & ~mask | x << (z & 255) & mask
    pair = y << 32 | x & 0xFFFFFFFF
    if words[0] == "shf":
        distance = z & 31 if "wrap" in words else np.minimum(z & 0xFFFFFFFF, 32)
        return pair << distance >> 32 if words[1] == "l" else pair >> distance
    assert words == ["prmt", "b32"]
    result = np.zeros_like(x)
    for index in range(4):
        selector = z >> 4 * index
        byte = pair >> (selector & 7) * 8 & 255
        result |= np.where(selector & 8, (byte >> 7) * 255, byte) << 8 * index
    return result


def compute(words, bits):
    name = words[0]
    if name == "cvt":
        return convert(words, *bits)
    if name in ("bfe", "bfi", "prmt", "shf"):
        return handle_bits(words, bits)
    if name == "selp":
        return np.where(bits[2] & 1, *bits[:2])
    if words == ["dp4a", "s32", "s32"]:
        products = elements_of(bits[0], "s8").astype("i4") * elements_of(bits[1], "s8")
        return products.sum(1, "i4") + as_type(bits[2], "s32")
    if words == ["fma", "rn", "f16x2"]:
        x, y, z = (elements_of(each, "f16").astype("f8") for each in bits)
        return (x * y + z).astype("f2").view("u4")[:, 0]
    kind, values = TYPES[words[-1]], [as_type(each, words[-1]) for each in bits]
    if name == "setp":
        return compare(words, *values)
    if name in ("shl", "shr"):
        return shift(words, values[0], as_type(bits[1], "u32"))
    if "hi" in words or "wide" in words:
        return multiply_wide(words, *values[:2], *bits[2:])
    if name == "div" and kind.kind != "f":
        return (values[0] - np.fmod(*values)) // values[1]
    if kind.kind != "f" or name == "mov":
        return BY_ELEMENT[name](*values)
    return round_to(BY_ELEMENT[name](*(each.astype("f8") for each in values)), kind, words)


def multiply_fragments(words, left, right, sums):
    """mma.m16n8k16 on halves or m16n8k32 on bytes, for whole warps. With g = lane / 4 and
    t = lane % 4, a lane's registers hold:

    left    words t, t, t + 4, t + 4 of rows g, g + 8, g, g + 8
    right   words t, t + 4 of column g
    sums    columns 2t, 2t + 1 of row g, and then of row g + 8
    """
    shape, _, _, total, element = words[3:8]
    assert (shape, *words[4:6]) == ({"f16": "m16n8k16", "s8": "m16n8k32"}[element], "row", "col")

    def lines(register):
        found = elements_of(register, element).astype("f8")
        return found.reshape(-1, 8, 4 * found.shape[-1])

    rows = np.block([[lines(left[0]), lines(left[2])], [lines(left[1]), lines(left[3])]])
    products = rows @ np.block([lines(right[0]), lines(right[1])]).swapaxes(1, 2)
    return [
        (products[:, i // 2 * 8 :][:, :8, i % 2 :: 2].ravel() + as_type(before, total)).astype(
            TYPES[total]
        )
        for i, before in enumerate(sums)
    ]

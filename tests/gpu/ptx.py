"""Runs the PTX that NVRTC makes of Redpoll's kernels, with all threads side by side in NumPy.

It fails on an access outside an allocation or off its alignment, on a race in shared memory, and on
a barrier, shuffle or MMA that not all of its threads reach. ptx_arithmetic.py has the rest of the
instructions.
"""

import functools
import re
from dataclasses import dataclass

import numpy as np
from ptx_arithmetic import TYPES, as_bits, as_type, compute, multiply_fragments

GLOBAL_BYTES, SHARED_BYTES = 1 << 30, 48 * 1024
GLOBAL_BASE, LOCAL_BASE = 0x7F00_0000_0000, 0x7E00_0000_0000
WARP, GARBAGE, NOBODY, SEVERAL = 32, 0xFF, -1, -2


class Memory:
    """The device's. No address is given out twice, so that a stale one is noticed."""

    def __init__(self):
        self.bytes, self.sizes, self.end = np.zeros(GLOBAL_BYTES, "u1"), {}, GLOBAL_BASE

    def allocate(self, size):
        address, self.end = self.end, self.end + (size // 256 + 2) * 256
        assert self.end <= GLOBAL_BASE + GLOBAL_BYTES
        self.sizes[address] = size
        self.span(address, size).fill(GARBAGE)
        return address

    def free(self, address):
        del self.sizes[address]

    def check(self, addresses, size):
        starts, sizes = np.array(list(self.sizes.items()), "i8").T
        found = np.searchsorted(starts, addresses, "right") - 1
        is_inside = (found >= 0) & (addresses + size <= starts[found] + sizes[found])
        assert is_inside.all(), "an access lies outside every allocation"

    def span(self, address, size):
        self.check(np.int64([address]), size)
        return self.bytes[address - GLOBAL_BASE :][:size]


@dataclass
class Kernel:
    parameters: dict  # their sizes by name
    symbols: dict  # offsets of parameters, shared and local variables, and labels
    sizes: dict  # of each of those spaces
    tables: dict  # the bytes of global variables
    code: list  # a guard, the words of the opcode, and the operands


@functools.cache
def parse(text):
    text = re.sub(r"//.*", "", text)
    kernel = Kernel({}, {}, {"param": 0, "shared": 0, "local": 0}, {}, [])
    declaration = (
        r"\.(param|shared|local|global) (?:\.align (\d+) )?\.\w(\d+)\s+"
        r"(\w+)(?:\[(\d+)\])?(?: = \{(.*)\})?"
    )
    for space, alignment, bits, name, length, values in re.findall(declaration, text):
        size, step = int(bits) // 8 * int(length or 1), int(alignment or 8)
        if space == "global":
            kernel.tables[name] = np.uint8(values.split(","))
            continue
        kernel.symbols[name] = -(-kernel.sizes[space] // step) * step
        kernel.sizes[space] = kernel.symbols[name] + size
        if space == "param":
            kernel.parameters[name] = size
    assert kernel.sizes["shared"] <= SHARED_BYTES
    for line in map(str.strip, text[text.index(".entry") :].splitlines()):
        if line.endswith(":"):
            kernel.symbols[line[:-1]] = len(kernel.code)
        elif parts := re.fullmatch(r"(?:@(!?%\w+) )?([a-z][\w.]*)\s*(.*);", line):
            operands = [
                re.findall(r"[^{}, ]+", each) if each[0] == "{" else each
                for each in re.findall(r"\{.*?\}|[^, ]+", parts[3])
            ]
            kernel.code.append((parts[1], parts[2].split("."), operands))
    return kernel


class Grid:
    """The threads of a launch. Those whose next instruction comes first run it together."""

    def __init__(self, kernel, memory, values, blocks, threads):
        self.kernel, self.memory, self.threads = kernel, memory, threads
        self.all = np.arange(blocks * threads)
        self.registers = {
            "%tid.x": as_bits(self.all % threads),
            "%ctaid.x": as_bits(self.all // threads),
            "%ntid.x": as_bits(self.all * 0 + threads),
        }
        self.symbols = kernel.symbols | {
            n: memory.allocate(t.size) for n, t in kernel.tables.items()
        }
        for name, table in kernel.tables.items():
            memory.span(self.symbols[name], table.size)[:] = table
        self.rooms = {space: -(-size // 16) * 16 for space, size in kernel.sizes.items()}
        owners = {"param": 1, "shared": blocks, "local": len(self.all)}
        self.spaces = {s: np.full(self.rooms[s] * owners[s], GARBAGE, "u1") for s in owners}
        self.spaces["global"] = memory.bytes
        for name, value in zip(kernel.parameters, values, strict=True):
            self.spaces["param"][self.symbols[name] :][: len(value)] = np.frombuffer(value, "u1")
        # Who has written and who has read each word of shared memory since the last barrier.
        self.writers, self.readers = np.full((2, blocks, self.rooms["shared"] // 4), NOBODY)

    def read(self, operand, ids):
        if operand[0] == "!":
            return self.read(operand[1:], ids) ^ np.uint64(1)
        if operand[0] == "%":
            return self.register(operand)[ids]
        if operand in self.symbols:
            number = self.symbols[operand]
        else:
            number = int(re.sub("^0[fd]", "0x", operand).rstrip("U"), 0)
        return np.full(len(ids), number % 2**64, "u8")

    def register(self, name):
        if name not in self.registers:
            self.registers[name] = np.full(len(self.all), 0x7FC0_7E00, "u8")
        return self.registers[name]

    def write(self, operand, ids, values):
        self.register(operand)[ids] = as_bits(values)

    def locate(self, space, operand, ids, size):
        """The offsets in the space's array."""
        base, _, offset = operand.strip("[]").partition("+")
        at = as_type(self.read(base, ids), "s32" if space == "shared" else "s64").astype("i8")
        at = at + int(offset or 0)
        assert not (at % size).any(), f"an access of {size} bytes is not aligned"
        if space == "global":
            self.memory.check(at, size)
            return at - GLOBAL_BASE
        assert ((at >= 0) & (at + size <= self.kernel.sizes[space])).all(), f"it is outside {space}"
        return (
            at
            + self.rooms[space] * {"param": 0, "shared": ids // self.threads, "local": ids}[space]
        )

    def note_sharing(self, words, ids, writes):
        writers, readers = self.writers.reshape(-1), self.readers.reshape(-1)
        for others in (writers[words], readers[words]) if writes else (writers[words],):
            assert ((others == NOBODY) | (others == ids)).all(), "threads race in shared memory"
        if writes:
            writers[words] = ids
            assert (writers[words] == ids).all(), "threads race in shared memory"
            return
        is_shared = (readers[words] != NOBODY) & (readers[words] != ids)
        readers[words] = ids
        readers[words[is_shared | (readers[words] != ids)]] = SEVERAL

    def access(self, words, operands, ids):
        writes, space, kind = words[0] != "ld", words[1], TYPES[words[-1]]
        address, names = operands[:2] if words[0] == "st" else operands[1::-1]
        names = names if isinstance(names, list) else [names]
        at = self.locate(space, address, ids, kind.itemsize * len(names)) // kind.itemsize
        elements = self.spaces[space].view(kind)
        if words[0] == "atom":
            assert words[2] == "max"
            np.maximum.at(elements, at, as_type(self.read(operands[2], ids), words[-1]))
            return
        for lane, name in enumerate(names):
            if space == "shared":
                self.note_sharing((at + lane) * kind.itemsize // 4, ids, writes)
            if writes:
                elements[at + lane] = as_type(self.read(name, ids), words[-1])
            else:
                self.write(name, ids, elements[at + lane])

    def execute(self, words, operands, ids):
        if words[0] in ("ld", "st", "atom"):
            self.access(words, operands, ids)
        elif words[0] == "bar":
            blocks = np.unique(ids // self.threads)
            self.writers[blocks] = self.readers[blocks] = NOBODY
        elif words[0] == "shfl":
            assert (words[2], self.read(operands[4], ids)[0] & 0xFFFFFFFF) == ("bfly", 0xFFFFFFFF)
            sources = ids ^ self.read(operands[2], ids).astype("i8")
            self.write(operands[0].partition("|")[0], ids, self.read(operands[1], sources))
        elif words[0] == "mma":
            fragments = [[self.read(name, ids) for name in names] for names in operands[1:]]
            for name, sums in zip(operands[0], multiply_fragments(words, *fragments), strict=True):
                self.write(name, ids, sums)
        elif words[0] == "cvta":
            shift = 0 if words[-2] == "global" else -LOCAL_BASE if "to" in words else LOCAL_BASE
            self.write(operands[0], ids, as_type(self.read(operands[1], ids), "s64") + shift)
        elif isinstance(operands[0], list):
            whole, bits = self.read(operands[1], ids), int(words[-1][1:]) // len(operands[0])
            for index, name in enumerate(operands[0]):
                self.write(name, ids, whole >> np.uint64(bits * index))
        elif isinstance(operands[1], list):
            bits = int(words[-1][1:]) // len(operands[1])
            parts = [as_type(self.read(name, ids), f"u{bits}") for name in operands[1]]
            self.write(operands[0], ids, np.stack(parts, 1).view(TYPES[words[-1]])[:, 0])
        else:
            self.write(operands[0], ids, compute(words, [self.read(o, ids) for o in operands[1:]]))

    def whole_teams(self, words, ids):
        """Those whose whole block or warp is among them, if the instruction needs that."""
        size = {"bar": self.threads, "shfl": WARP, "mma": WARP}.get(words[0])
        return ids[np.bincount(ids // size)[ids // size] == size] if size else ids

    def run(self):
        code = self.kernel.code
        places = np.zeros(len(self.all), int)
        while len(waiting := np.unique(places[places < len(code)])):
            for place in waiting:
                if len(ids := self.whole_teams(code[place][1], np.flatnonzero(places == place))):
                    break
            assert len(ids), "threads wait for others that never come"
            # They go on together until they part, or come to where other threads are.
            stops = set(waiting.tolist())
            while True:
                guard, words, operands = code[place]
                chosen = ids[self.read(guard, ids) & 1 == 1] if guard else ids
                place += 1
                if words[0] in ("bra", "ret"):
                    places[ids] = place
                    places[chosen] = self.symbols[operands[0]] if operands else len(code)
                    break
                self.execute(words, operands, chosen)
                if place in stops or len(self.whole_teams(code[place][1], ids)) < len(ids):
                    places[ids] = place
                    break


def run(kernel, memory, values, blocks, threads):
    grid = Grid(kernel, memory, values, blocks, threads)
    with np.errstate(all="ignore"):
        grid.run()
    for name in kernel.tables:
        memory.free(grid.symbols[name])

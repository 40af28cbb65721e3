"""conform.py, with a command that starts model_server as the runtime.

PYTHONPATH=../shared/tools conform_remote.py "qemu-aarch64 model_server" CASE...
"""

import contextlib
import functools
import shlex
import struct
import subprocess
import sys

import conform
import numpy as np
import runtimes

EXIT_REFUSED = 1


class RemoteModel:
    def __init__(self, command, path, threads):
        self.server = subprocess.Popen(
            [*shlex.split(command), path, str(threads)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.request = b""
        self.results = []

    def feed(self, inputs):
        self.request = struct.pack("<i", len(inputs))
        for value in inputs:
            data = runtimes.pack_strings(value) if value.dtype.kind == "S" else value.tobytes()
            header = [value.ndim, *value.shape, len(data)]
            self.request += struct.pack(f"<{len(header)}i", *header) + data

    def invoke(self):
        # If the server has gone, reading its answer tells why.
        with contextlib.suppress(BrokenPipeError):
            self.server.stdin.write(self.request)
            self.server.stdin.flush()
        self.results = [self.read_tensor() for _ in range(self.read_number())]

    def outputs(self):
        return self.results

    def read(self, size):
        data = self.server.stdout.read(size)
        if len(data) < size:
            # conform.py takes a RuntimeError for a refusal, which a crash is not.
            code = self.server.wait()
            error = RuntimeError if code == EXIT_REFUSED else ChildProcessError
            raise error(f"the server ended with {code}")
        return data

    def read_number(self):
        return struct.unpack("<i", self.read(4))[0]

    def read_tensor(self):
        kind = self.read_number()
        shape = [self.read_number() for _ in range(self.read_number())]
        data = self.read(self.read_number())
        if kind == runtimes.STRING:
            return runtimes.unpack_strings(data).reshape(shape)
        return np.frombuffer(data, runtimes.DTYPES[kind]).reshape(shape)


if __name__ == "__main__":
    conform.loader = lambda command: functools.partial(RemoteModel, command)
    sys.exit(conform.main())

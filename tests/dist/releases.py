"""The targets that are being checked, and how their programs run on x86-64 Linux."""

import os
import subprocess

import pytest
from dist.targets import ALL, NATIVE, OUTPUT, ROOT, WEB_TOOLS, WORK

NODE = WEB_TOOLS / "bin/node"
PACKAGE = OUTPUT / "web/redpoll"
DIGITS = ROOT / "examples/digits/digits_int8.tflite"

# With random addresses, one start of Wine in some thousands finds its heap in the way.
WINE = ["setarch", "--addr-no-randomize", "wine"]

# What goes before a program's path. musl's library is also its loader.
LAUNCHERS = {
    "manylinux-x86_64": [],
    "manylinux-aarch64": ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu", "max,sve=off,pauth=off"],
    "manylinux-armv7": ["qemu-arm", "-L", "/usr/arm-linux-gnueabihf", "-cpu", "cortex-a7"],
    "musllinux-x86_64": [ROOT / "build/musl-amd64/libc.so"],
    "musllinux-aarch64": ["qemu-aarch64", "-cpu", "cortex-a76", ROOT / "build/musl-arm64/libc.so"],
    "windows-x86_64": WINE,
}
RUNNABLE = [*LAUNCHERS, "wasm"]


def chosen(names):
    wanted = os.environ.get("DIST_TARGETS", "").split() or ALL
    return [name for name in names if name in wanted]


def needs(name):
    return pytest.mark.skipif(not chosen([name]), reason=f"{name} is not among the targets")


def command(name, program):
    """The words that run a program, which is given without its suffix."""
    if name == "wasm":
        return [NODE, program.with_suffix(".js")]
    return [*LAUNCHERS[name], program.with_suffix(".exe" if "windows" in name else "")]


def model_server(name):
    if name == "wasm":
        return [NODE, ROOT / "tests/remote/model_server.mjs", PACKAGE]
    return command(name, NATIVE[name].build / "model_server")


def built(name, program):
    return command(name, WORK / name / program)


def output_of(words, cwd=ROOT, env=None, status=0):
    """What a command has printed, having seen it end with that status."""
    done = subprocess.run(
        list(map(str, words)),
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=1500,
    )
    assert done.returncode == status, f"{words}\n{done.stdout}"
    return done.stdout

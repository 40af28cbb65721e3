"""Builds release files into build/dist."""

import argparse
import sys
import time

from . import native, stand_ins, wasm
from .commands import run
from .targets import ALL, NATIVE, OUTPUT


def main() -> None:
    parser = argparse.ArgumentParser(prog="make dist", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"by default all: {' '.join(ALL)}")
    parser.add_argument("--with-tests", action="store_true", help="also build what tests/dist runs")
    arguments = parser.parse_args()
    for name in arguments.targets:
        if name not in ALL:
            parser.error(f"there is no target {name!r}, only {' '.join(ALL)}")
    OUTPUT.mkdir(parents=True, exist_ok=True)
    for name in arguments.targets or ALL:
        print(f"Building {name}", end=" ", flush=True)
        began = time.monotonic()
        if name == "wasm":
            wasm.build(arguments.with_tests)
        elif name == "stand-ins":
            stand_ins.build(OUTPUT)
        elif name == "sdist":
            run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", OUTPUT)
        else:
            native.build(NATIVE[name], arguments.with_tests)
        print(f"took {time.monotonic() - began:.0f} s")
    print(f"The files are in {OUTPUT}")


main()

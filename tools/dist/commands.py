"""Runs the build tools."""

import os
import shlex
import subprocess
from collections.abc import Mapping

from .targets import ROOT, WORK

JOBS = os.environ.get("JOBS") or str(os.cpu_count() or 1)
CMAKE_FLAGS = [f"-DREDPOLL_DOWNLOADS={WORK / 'downloads'}", *shlex.split(os.environ.get("CMAKE_FLAGS", ""))]


def run(*words: object, env: Mapping[str, str] | None = None) -> None:
    """Shows what the command has printed only if it fails."""
    command = list(map(str, words))
    done = subprocess.run(
        command,
        cwd=ROOT,
        env={**os.environ, "CMAKE_BUILD_PARALLEL_LEVEL": JOBS, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise SystemExit(f"{done.stdout}\nThis has failed: {shlex.join(command)}")

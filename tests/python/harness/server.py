"""Runs `redpoll serve` on a free port of this machine, from the package in the folder `site`."""

import contextlib
import os
import re
import signal
import subprocess
import sys


def start(site, *words, **env):
    own = {"PYTHONPATH": str(site), "REDPOLL_API_KEY": ""}
    return subprocess.Popen(
        [sys.executable, "-m", "redpoll", "serve", "--port", "0", *map(str, words)],
        env=os.environ | own | env,
        stderr=subprocess.PIPE,
        text=True,
    )


@contextlib.contextmanager
def serving(site, *words, **env):
    """Yields the address. The server must print nothing more, and end well on Ctrl-C."""
    with start(site, *words, **env) as process:
        try:
            line = process.stderr.readline()
            address = re.search(r"(http://\S+)/v1", line)
            assert address, line + process.stderr.read()
            yield address[1]
        finally:
            process.send_signal(signal.SIGINT)
            rest = process.communicate(timeout=60)[1]
        assert (process.returncode, rest) == (0, "redpoll: stopped\n")

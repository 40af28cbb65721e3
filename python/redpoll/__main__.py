"""The `redpoll` command, which is a native program within the package."""

import os
import signal
import subprocess
import sys

from ._locations import program


def main() -> None:
    if sys.platform == "win32":
        # There exec neither quotes its arguments nor passes on the exit code. Ctrl-C reaches both.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([program(), *sys.argv[1:]]))
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program(), ["redpoll", *sys.argv[1:]])


if __name__ == "__main__":
    main()

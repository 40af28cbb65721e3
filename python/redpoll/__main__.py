"""The `redpoll` command, which but for `serve` is a native program within the package."""

import os
import signal
import subprocess
import sys

from ._locations import program


def main() -> None:
    if sys.argv[1:2] == ["serve"]:
        from ._serve import command

        sys.exit(command.main(sys.argv[2:]))
    # By its path and not with -m, which would import from the user's working folder.
    helper = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_media_helper.py")
    os.environ["REDPOLL_MEDIA_HELPER"] = f"{sys.executable}\n{helper}"
    if sys.platform == "win32":
        # There exec neither quotes its arguments nor passes on the exit code. Ctrl-C reaches both.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([program(), *sys.argv[1:]]))
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program(), ["redpoll", *sys.argv[1:]])


if __name__ == "__main__":
    main()

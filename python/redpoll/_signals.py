"""Lets Python's signal handlers run during a long call, so that Ctrl-C can end it."""

import ctypes as c
import itertools
import os
import sys
import threading
from collections.abc import Callable, Generator

from ._library import check, library

_POLL = c.CFUNCTYPE(c.c_bool, c.c_void_p)
_main_thread = threading.main_thread().ident


def _adopt_forking_thread() -> None:
    global _main_thread
    _main_thread = threading.get_ident()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_adopt_forking_thread)


def _run_handlers(raised: list[BaseException]) -> Generator[bool, object, None]:
    """Pending handlers run as soon as any Python code does, and ctypes swallows what a callback
    raises. A function would be entered outside its `try`; a generator resumes within it."""
    while True:
        try:
            for _ in itertools.repeat(None):
                yield bool(raised)
        except GeneratorExit:
            return
        except BaseException as error:
            raised.append(error)


class Calls:
    """Makes the long calls of one interpreter. Only the main thread has handlers to run."""

    def __init__(self, interpreter: c.c_void_p) -> None:
        self._interpreter = interpreter
        self._raised: list[BaseException] = []
        self._polls = False
        self._start_generator()

    def _start_generator(self) -> None:
        self._handlers = _run_handlers(self._raised)
        next(self._handlers)
        self._poll = _POLL(self._handlers.send)

    def make(self, function: Callable[[c.c_void_p], int], runner: c.c_void_p) -> None:
        """Raises what a handler has raised, after the call has ended."""
        if (threading.get_ident() == _main_thread) != self._polls:
            self._set_polling(not self._polls)
        try:
            status = function(runner)
        finally:
            if self._raised:
                self._raise()
        if status:
            check(status)

    def _set_polling(self, polls: bool) -> None:
        library.rp_interpreter_set_poll(self._interpreter, self._poll if polls else None, None)
        self._polls = polls

    def _raise(self) -> None:
        # A second signal may have ended the generator while it dealt with the first.
        self._set_polling(False)
        error = self._raised[0]
        self._raised.clear()
        self._start_generator()
        raise error

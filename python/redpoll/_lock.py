"""Serialises calls on a model. A fork takes every lock, so that no child inherits half a call."""

import ctypes as c
import functools
import os
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ._library import Error

_registry_lock = threading.RLock()
_locks: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_held: "list[threading.RLock]" = []
_Method = TypeVar("_Method", bound=Callable[..., Any])


class CallLock(c.Structure):
    """Lets one thread at a time use an interpreter. The functions of _extension take it too."""

    _fields_ = (("is_taken", c.c_bool), ("acquire", c.py_object), ("release", c.py_object))

    def __init__(self) -> None:
        self.lock = threading.RLock()
        super().__init__(False, self.lock.acquire, self.lock.release)
        with _registry_lock:
            _locks.add(self.lock)

    def is_held_here(self) -> bool:
        """Whether the calling thread has it, as one does whose call a signal has interrupted."""
        return bool(cast(Any, self.lock)._is_owned())


def locked(method: _Method) -> _Method:
    """Holds `self._call_lock` during a method. Such methods must not call each other."""

    @functools.wraps(method)
    def wait_and_call(self: Any, /, *ordered: Any, **named: Any) -> Any:
        call_lock = self._call_lock
        with call_lock.lock:
            if call_lock.is_taken:
                raise Error("a signal handler cannot use the model whose call it has interrupted")
            try:
                call_lock.is_taken = True
                return method(self, *ordered, **named)
            finally:
                call_lock.is_taken = False

    return cast(_Method, wait_and_call)


def _hold_all() -> None:
    _registry_lock.acquire()
    for lock in list(_locks):
        lock.acquire()
        _held.append(lock)


def _release_all() -> None:
    while _held:
        _held.pop().release()
    _registry_lock.release()


if sys.platform != "win32":
    os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)

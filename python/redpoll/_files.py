"""Opens a model only once while it is in use, so that all its users share its packed weights."""

import os
import time
import weakref
from collections.abc import Hashable, Mapping

from ._native import ModelFile

_SAMPLE_BYTES = 4096
_open: "weakref.WeakValueDictionary[Hashable, ModelFile]" = weakref.WeakValueDictionary()


def _stamp(path: str) -> Hashable | None:
    """It changes with any write. A file that is younger than a tick of its clock has none yet."""
    try:
        facts = os.stat(path)
    except (OSError, ValueError):
        return None
    changed = max(facts.st_mtime_ns, facts.st_ctime_ns)
    tick = 2 * 10**9 if changed % 10**7 == 0 else 2 * 10**7
    if not facts.st_ino or time.time_ns() - changed < tick:
        return None
    return facts.st_dev, facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


def _key(source: bytes | str) -> Hashable | None:
    if isinstance(source, str):
        return _stamp(source)
    middle = len(source) // 2
    return len(source), source[middle : middle + _SAMPLE_BYTES], source[-_SAMPLE_BYTES:]


def open_model(
    source: bytes | str, limits: Mapping[str, int] | None = None, folder: str | None = None
) -> ModelFile:
    """One with limits, which count for all its users, or with a folder is not shared."""
    is_own = limits or folder or os.environ.get("REDPOLL_LIMITS")
    key = None if is_own else _key(source)
    file = _open.get(key)
    if file and (isinstance(source, str) or file.source == source):
        return file
    file = ModelFile(source, limits, folder)
    if key and key == _key(source):
        _open[key] = file
    return file

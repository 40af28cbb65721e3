"""Spreads calls over threads, and gives their results in order."""

import math
import threading
from collections.abc import Callable, Iterable
from typing import Any


def map_in_threads(call: Callable[[Any], Any], samples: Iterable[Any], threads: int) -> list[Any]:
    """Takes each sample only when a thread is free for it, and raises the earliest one's error."""
    pending, lock = enumerate(samples), threading.Lock()
    results: dict[int, Any] = {}
    errors: dict[float, BaseException] = {}

    def work() -> None:
        place = math.inf
        try:
            while not errors:
                place = math.inf
                with lock:
                    number, sample = next(pending, (-1, None))
                if number < 0:
                    return
                place = number
                results[number] = call(sample)
        except BaseException as error:
            errors[place if isinstance(error, Exception) else -1] = error

    helpers = [threading.Thread(target=work, daemon=True) for _ in range(threads - 1)]
    try:
        for helper in helpers:
            helper.start()
        work()
    except BaseException as error:
        errors[-1] = error
    for helper in helpers:
        if helper.ident:
            helper.join()
    if errors:
        raise errors[min(errors)]
    return [results[number] for number in range(len(results))]

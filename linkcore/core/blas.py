"""Limits BLAS to one thread. On narrow matrices, its threads mostly wait for one another."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

_lock = threading.Lock()
_saved_limits: list[list[int]] = []
"""One entry for each call under way. All hold the limits from before the first call."""


@cache
def _libraries() -> list[Any]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def _one_thread() -> Iterator[None]:
    """Restore the caller's limits afterwards, even if calls on several threads overlap.

    The limit is usually shared by the whole process. With `threadpool_limits`, a second thread
    would save the first one's limit of 1, and restore that for good.
    """
    with _lock:
        limits = _saved_limits[0] if _saved_limits else [each.num_threads for each in _libraries()]
        _saved_limits.append(limits)
        for library in _libraries():
            library.set_num_threads(1)
    try:
        yield
    finally:
        with _lock:
            for library, limit in zip(_libraries(), _saved_limits.pop(), strict=True):
                library.set_num_threads(limit)


on_one_blas_thread = _one_thread()
"""A decorator."""

"""Runs a function over blocks of work on all cores, reporting progress as blocks finish."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

_Block = TypeVar("_Block")
_Result = TypeVar("_Result")

Listener = Callable[[str, float], None]
"""Is called with the name of a step and the share that is done. It may raise to cancel the work."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def watching(listener: Listener) -> Iterator[None]:
    """Send the progress of every analysis inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report_progress(step: str, done: float) -> None:
    if listener := _listener.get():
        listener(step, done)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_blocks(
    function: Callable[[_Block], _Result], blocks: Sequence[_Block], step: str
) -> list[_Result]:
    """`function` of each block, in order. Threads help only if `function` releases the GIL."""
    results = []
    pool = ThreadPoolExecutor(core_count())
    try:
        for result in pool.map(function, blocks):
            results.append(result)
            report_progress(step, len(results) / len(blocks))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Let `work` fill a cache on another core while the block runs, and cancel it afterwards.

    Its errors are ignored. Whoever needs the result computes it again, and gets the error then.
    """
    is_over = threading.Event()

    def stop_if_over(step: str, done: float) -> None:
        if is_over.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(1)
    if core_count() > 1:
        with watching(stop_if_over):
            pool.submit(copy_context().run, work)
    try:
        yield
    finally:
        is_over.set()
        pool.shutdown(wait=False)

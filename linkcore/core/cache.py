"""Two caches: one that lives as long as an object, and one of the most recently used results."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from linkcore.core.parallel import report_progress

_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., Any])
_POLL_S = 0.5
_lock = threading.Lock()


def kept_with_first(function: _Function) -> _Function:
    """Remember results while the first argument lives. A result must not refer to that argument."""
    results: WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()

    @wraps(function)
    def remembering(first: Any, *others: Any) -> Any:
        known = results.setdefault(first, {})
        if others not in known:
            known[others] = function(first, *others)
        return known[others]

    return cast(_Function, remembering)


@dataclass
class Recent:
    """A least-recently-used cache. If several threads ask for one key, only one computes it."""

    most: int
    _results: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _being_made: dict[Hashable, threading.Event] = field(default_factory=dict, repr=False)

    def __contains__(self, key: Hashable) -> bool:
        with _lock:
            return key in self._results

    def items(self) -> list[tuple[Hashable, Any]]:
        """The keys and results, least recently used first."""
        with _lock:
            return list(self._results.items())

    def get(self, key: Hashable, make: Callable[[], _Result]) -> _Result:
        result: _Result
        done = threading.Event()
        while True:
            with _lock:
                if key in self._results:
                    result = self._results[key] = self._results.pop(key)
                    return result
                if (other := self._being_made.setdefault(key, done)) is done:
                    break
            # A report lets this thread be cancelled. If the other fails, this one retries.
            if not other.wait(_POLL_S):
                report_progress("Waiting for the same work to finish", 0.0)
        try:
            result = make()
            with _lock:
                self._results[key] = result
            self.keep_newest(self.most)
            return result
        finally:
            del self._being_made[key]
            done.set()

    def keep_newest(self, count: int) -> None:
        with _lock:
            for oldest in list(self._results)[:-count]:
                del self._results[oldest]

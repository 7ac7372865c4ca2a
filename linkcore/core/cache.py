"""Two ways to keep results: with the object they are about, or the most recent few."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., Any])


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
    """The results that were last asked for."""

    most: int
    _results: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def get(self, key: Hashable, make: Callable[[], _Result]) -> _Result:
        result: _Result = self._results.pop(key) if key in self._results else make()
        self._results[key] = result
        for oldest in list(self._results)[: -self.most]:
            self._results.pop(oldest, None)
        return result

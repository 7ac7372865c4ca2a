"""Lets several attackers share work on one table, for no longer than the table lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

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

"""One visitor's data, and the results derived from it.

All of `st.session_state` survives a change of page and a reload, except the values of widgets
without `persist_state`.
"""

import gc
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from linkcore.core.cache import Recent
from linkcore.core.cost import memory_bytes
from linkcore.io.samples import DEFAULT_SAMPLE, SAMPLES, load_sample
from linkcore.records.study import Study
from linkcore.risk.workbench import Workbench
from linkcore.ui.server import internals, tabs
from linkcore.ui.server.guards import is_demo
from linkcore.ui.shared.desk import Desk
from linkcore.ui.shared.footprint import array_bytes

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_RESULTS_KEPT = 128
_RESULTS_OF_ONE_PAGE = 16
_MOST_BYTES = 2e9
_work_of_the_class = Recent(len(SAMPLES))
"""In a demo, everyone looks at the same synthetic samples, so each result is worked out once."""


@dataclass
class Visit:
    """The loaded data, and the results that must be dropped when other data is loaded."""

    study: Study
    results: Recent = field(init=False)
    desk: Desk = field(init=False)
    picks: dict[str, Any] = field(default_factory=dict)
    """What the visitor has picked out in this data, such as a person or a link."""

    def __post_init__(self) -> None:
        def new_work() -> tuple[Recent, Workbench]:
            return Recent(_RESULTS_KEPT), Workbench(self.study)

        is_shared = is_demo() and self.study.synthetic
        self.results, bench = (
            _work_of_the_class.get(self.study, new_work) if is_shared else new_work()
        )
        self.desk = Desk(bench)

    def drop_old_results(self, most_bytes: float) -> None:
        """Drops the least recently used results first, but never those of the open page."""
        while (
            len(held := self.results.items()) > _RESULTS_OF_ONE_PAGE
            and array_bytes(held, apart_from=self.study) > most_bytes
        ):
            self.results.keep_newest(len(held) - 1)


def _visit() -> Visit:
    return kept("visit", lambda: Visit(load_sample(DEFAULT_SAMPLE)))


def current() -> Study:
    return _visit().study


def desk() -> Desk:
    return _visit().desk


def picks() -> dict[str, Any]:
    return _visit().picks


def load(study: Study) -> None:
    """Replace the data, dropping all that was derived from the old."""
    st.session_state["visit"] = Visit(study)
    tabs.start_again()
    internals.drop_leftovers()
    gc.collect()


def kept(name: str, make: Callable[[], _Result]) -> _Result:
    """An object that this visitor keeps until they ask to forget their data."""
    if name not in st.session_state:
        st.session_state[name] = make()
    value: _Result = st.session_state[name]
    return value


def private_key(name: str) -> str:
    """A key for a widget that holds the visitor's files or text. `forget` empties such widgets."""
    return f"{name}-{kept('generation', lambda: uuid.uuid4().hex)}"


def forget() -> None:
    """Drop the visitor's files, settings and results, and go back to the sample."""
    st.session_state.clear()
    internals.drop_uploads()
    internals.drop_leftovers()
    gc.collect()


def remember(
    function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    """`function(*args, **kwargs)`, computed once for this visitor and this data.

    The function must be importable and the arguments hashable. Tables hash by identity, so a
    changed table can never get an old result.
    """
    visit = _visit()
    key = function, args, tuple(kwargs.items())
    is_new = key not in visit.results
    result = visit.results.get(key, lambda: function(*args, **kwargs))
    if is_new:
        visit.drop_old_results(min(_MOST_BYTES, memory_bytes() / 8))
    return result

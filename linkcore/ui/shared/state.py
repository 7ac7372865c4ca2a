"""One visitor's data, and the results derived from it. Nothing here is shared between visitors."""

import gc
import uuid
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from linkcore.core.cost import memory_bytes
from linkcore.io.samples import DEFAULT_SAMPLE, load_sample
from linkcore.records.study import Study
from linkcore.risk.workbench import Workbench
from linkcore.ui.shared.desk import Desk
from linkcore.ui.shared.footprint import array_bytes

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_RESULTS_KEPT = 128
_RESULTS_OF_ONE_PAGE = 16
_MOST_BYTES = 2e9


@dataclass
class Visit:
    study: Study
    results: OrderedDict[Hashable, Any] = field(default_factory=OrderedDict)
    desk: Desk = field(init=False)

    def __post_init__(self) -> None:
        self.desk = Desk(Workbench(self.study))

    def drop_old_results(self, most_bytes: float) -> None:
        """Least recently used first. What the open page needs stays, however large it is."""
        while len(self.results) > _RESULTS_OF_ONE_PAGE and (
            len(self.results) > _RESULTS_KEPT
            or array_bytes(self.results, apart_from=self.study) > most_bytes
        ):
            self.results.popitem(last=False)


def _visit() -> Visit:
    if "visit" not in st.session_state:
        load(load_sample(DEFAULT_SAMPLE))
    visit: Visit = st.session_state["visit"]
    return visit


def current() -> Study:
    return _visit().study


def desk() -> Desk:
    return _visit().desk


def load(study: Study) -> None:
    """Replace the data, dropping all that was derived from the old."""
    st.session_state["visit"] = Visit(study)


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
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
        if runtime.exists():
            downloads = runtime.get_instance().media_file_mgr
            downloads.clear_session_refs(context.session_id)
            downloads.remove_orphaned_files()
    gc.collect()


def remember(
    function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    """`function(*args, **kwargs)`, computed once for this visitor and this data.

    The function must be importable and the arguments hashable. Tables hash by identity, so a
    changed table can never get an old result.
    """
    visit = _visit()
    results = visit.results
    key = function, args, tuple(kwargs.items())
    if key not in results:
        results[key] = function(*args, **kwargs)
        visit.drop_old_results(min(_MOST_BYTES, memory_bytes() / 8))
    results.move_to_end(key)
    result: _Result = results[key]
    return result

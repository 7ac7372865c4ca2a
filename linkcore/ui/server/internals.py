"""Every use of a name that Streamlit does not document.

Such names change between versions, so the dashboard runs only on `TESTED_VERSION`. To move to
another, change it here and in pyproject.toml, and run tests/ui and tests/browser. The browser's
half of this file is assets/tab.js.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState
from streamlit.runtime.state import SessionState
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from linkcore.core.errors import LinkcoreError

__all__ = [
    "ERROR_LOGGER",
    "TESTED_VERSION",
    "AppSession",
    "check_version",
    "current_session",
    "drop_leftovers",
    "drop_uploads",
    "end_session",
    "is_connected",
    "is_host_allowed",
    "move_state",
    "outside_fragment",
]

TESTED_VERSION = "1.69.0"
ERROR_LOGGER = "streamlit.error_util"
"""The logger that receives a page's uncaught errors."""


def check_version() -> None:
    if st.__version__ != TESTED_VERSION:
        raise LinkcoreError(
            f"The dashboard's privacy is tested with Streamlit {TESTED_VERSION}, but "
            f"{st.__version__} is installed. Run: pip install streamlit=={TESTED_VERSION}"
        )


def current_session() -> AppSession | None:
    """The session of the running page, or None if its browser has just left."""
    context = get_script_run_ctx()
    found = context and runtime.get_instance()._session_mgr.get_active_session_info(
        context.session_id
    )
    return found.session if found else None


def is_connected(session: AppSession) -> bool:
    return runtime.get_instance().is_active_session(session.id)


def move_state(source: AppSession, target: AppSession) -> None:
    """Hand over all that would survive a change of page. Call it from the target's page."""
    state = source.session_state
    # An empty run removes the values of all widgets but those with `persist_state`.
    state.on_script_will_rerun(None)
    state.on_script_finished(frozenset())
    for key, value in state.filtered_state.items():
        target.session_state[key] = value


def end_session(session: AppSession) -> None:
    """Free all that a session holds. Call it from the server's event loop."""
    runtime.get_instance().close_session(session.id)
    session.shutdown()
    # Streamlit's main loop still refers to the last session that it served, so empty this one.
    session.session_state.clear()
    session._fragment_storage.clear()
    _drop_old_widgets(session.session_state)
    _drop_downloads(session.id)


def drop_leftovers() -> None:
    """Free the visitor's downloads, and the widgets of pages that they have left."""
    if context := get_script_run_ctx():
        _drop_old_widgets(context.session_state._state)
        if runtime.exists():
            _drop_downloads(context.session_id)


def drop_uploads(file_id: str | None = None) -> None:
    """Free Streamlit's copy of one of the visitor's uploads, or of all."""
    if context := get_script_run_ctx():
        files: Any = context.uploaded_file_mgr
        if file_id is None:
            files.remove_session_files(context.session_id)
        else:
            files.remove_file(context.session_id, file_id)


@contextmanager
def outside_fragment() -> Iterator[None]:
    """Widgets made in the block rerun the whole page, even if a fragment makes them."""
    with ThreadState.scoped(fragment_id=None):
        yield


def _drop_old_widgets(state: SessionState) -> None:
    """Streamlit keeps the options and callbacks of every widget that it has ever drawn."""
    widgets = state._new_widget_state
    for widget in widgets.widget_metadata.keys() - widgets.states.keys() - state._old_state.keys():
        del widgets.widget_metadata[widget]


def _drop_downloads(session_id: str) -> None:
    downloads = runtime.get_instance().media_file_mgr
    downloads.clear_session_refs(session_id)
    # The first call only marks a download that no page offers, and the second deletes it.
    downloads.remove_orphaned_files()
    downloads.remove_orphaned_files()

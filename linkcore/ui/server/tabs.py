"""Keeps a browser tab's work across a reload, and frees it once the tab is closed.

Streamlit starts an empty session at every reload. So assets/tab.js gives each tab a random name,
which it sends in a header when it connects, and a new session takes over the state of the one
that the same tab has just left.
"""

import asyncio
import gc
import logging
import re
import threading
import time
from dataclasses import dataclass, field

import streamlit as st

from linkcore.ui.server import internals

_GREETING = re.compile(r"linkcore-(new|returning)-([0-9a-f]{32})")
_SWEEP_EVERY_S = 1
_TIME_TO_LEAVE_S = 2
"""After a reload, the server may hear of the new connection before the end of the old one."""
_LOST = "work_is_lost"


@dataclass(eq=False)
class _Tab:
    name: str | None
    session: internals.AppSession
    last_seen: float = field(default_factory=time.monotonic)
    is_replaced: bool = False


_tabs: dict[str, _Tab] = {}
"""By the id of their session."""
_lock = threading.Lock()


def resume_tab() -> None:
    """Give a new session the work of its tab. Call it before any page is drawn."""
    session = internals.current_session()
    if session is None or session.id in _tabs:
        return
    greeting = _GREETING.search(st.context.headers.get("Sec-WebSocket-Protocol", ""))
    tab = _Tab(greeting[2] if greeting else None, session)
    is_returning = greeting is not None and greeting[1] == "returning"
    deadline = time.monotonic() + _TIME_TO_LEAVE_S
    while is_returning and _is_still_leaving(tab) and time.monotonic() < deadline:
        time.sleep(0.05)
    with _lock:
        if _tabs.setdefault(session.id, tab) is not tab or not is_returning:
            return
        left = [other for other in _namesakes(tab) if not internals.is_connected(other.session)]
        if earlier := max(left, key=lambda other: other.last_seen, default=None):
            internals.move_state(earlier.session, session)
            earlier.is_replaced = True
        else:
            session.session_state[_LOST] = True


def work_is_lost() -> bool:
    """Whether this tab had work that the server no longer holds, and has not started again."""
    return _LOST in st.session_state


def start_again() -> None:
    st.session_state.pop(_LOST, None)


def keeping_time_s() -> float:
    """How long a tab's work is kept once its connection has ended."""
    return float(st.get_option("server.disconnectedSessionTTL"))


async def sweep_closed_tabs() -> None:
    """Run for the life of the server. Streamlit alone frees a session only when another ends."""
    while True:
        await asyncio.sleep(_SWEEP_EVERY_S)
        try:
            if _end_closed_tabs():
                gc.collect()
        except Exception as error:
            logging.getLogger(__name__).error(
                "A closed tab's data could not be freed (%s). Stop Linkcore to free it.",
                type(error).__name__,
            )


def _end_closed_tabs() -> int:
    now, closed = time.monotonic(), []
    with _lock:
        for tab in list(_tabs.values()):
            if internals.is_connected(tab.session):
                tab.last_seen = now
            elif tab.is_replaced or now - tab.last_seen > keeping_time_s():
                closed.append(_tabs.pop(tab.session.id))
    for tab in closed:
        internals.end_session(tab.session)
    return len(closed)


def _namesakes(tab: _Tab) -> list[_Tab]:
    """The tab's earlier sessions, and those of its duplicates, which inherit its name."""
    return [
        other
        for other in list(_tabs.values())
        if other.name == tab.name and other.session is not tab.session and not other.is_replaced
    ]


def _is_still_leaving(tab: _Tab) -> bool:
    connected = [internals.is_connected(other.session) for other in _namesakes(tab)]
    return bool(connected) and all(connected)

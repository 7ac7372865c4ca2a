"""What the server allows, and the guards that keep the data on this computer."""

import asyncio
import gc
import logging
import os
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime

from linkcore.cli.serve import DEMO_VARIABLE
from linkcore.core.cost import OUT_OF_MEMORY
from linkcore.core.errors import LinkcoreError
from linkcore.core.paths import ASSETS_DIR
from linkcore.ui.server.warm_up import start_warming_up
from linkcore.ui.shared.text import show_text

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_SWEEP_EVERY_S = 60
_HEADERS = {
    # Streamlit's components need inline and blob scripts; Plotly's WebGL traces need eval.
    "Content-Security-Policy": "default-src 'self'; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; connect-src 'self' data: blob:; "
    "worker-src 'self' blob:; object-src 'none'; base-uri 'self'; form-action 'self'; "
    "frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def is_demo() -> bool:
    """Whether only the samples are on offer."""
    return os.environ.get(DEMO_VARIABLE) == "1"


def paths_allowed() -> bool:
    """Whether visitors may open this computer's files: only if no other computer can visit."""
    return not is_demo() and st.get_option("server.address") in _LOOPBACK_NAMES


class _Guard:
    """Adds the security headers to every response, and refuses uploads in a demo."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if "/media/" in scope["path"] and "/static/" not in scope["path"]:
                    headers["Cache-Control"] = "no-store"  # downloads hold personal data
            await send(message)

        app = self.app
        if is_demo() and scope.get("method") == "PUT":
            app = PlainTextResponse("This demonstration takes no uploads.", 403)
        await app(scope, receive, send_guarded)


MIDDLEWARE = [Middleware(_Guard)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Starlette moves an upload to a temporary file once it passes this size; 0 means never.
    MultiPartParser.spool_max_size = 0
    # Streamlit logs an uncaught error with its message, which may quote the data.
    logging.getLogger("streamlit.error_util").addFilter(without_error_message)
    start_warming_up()
    sweeper = asyncio.create_task(_sweep_closed_tabs())
    yield
    sweeper.cancel()


async def _sweep_closed_tabs() -> None:
    """Free the data of expired sessions, which Streamlit keeps until another tab is closed."""
    while True:
        await asyncio.sleep(_SWEEP_EVERY_S)
        sessions: Any = runtime.get_instance()._session_mgr
        with sessions._storage_lock:
            expired = [info.session for _, info in sessions._session_storage._cache.expire()]
        # Streamlit's main loop still refers to the last session that it served, so empty each.
        for session in expired:
            session.shutdown()
            session.session_state.clear()
            session._fragment_storage.clear()
        gc.collect()


def without_error_message(record: logging.LogRecord) -> bool:
    """A logging filter that keeps where an error arose and drops what it says."""
    if record.exc_info and (error := record.exc_info[1]):
        if isinstance(error, LinkcoreError):
            return False
        frames = "".join(traceback.format_tb(error.__traceback__))
        record.msg, record.args = "%s (message withheld) at\n%s", (type(error).__name__, frames)
        record.exc_info = None
    return True


def report_failure(error: Exception) -> bool:
    """Show a plain message in place of a traceback."""
    st.html(ASSETS_DIR / "style.css")  # the failure may have come before the page began
    if isinstance(error, LinkcoreError):
        show_text(str(error), "error")
    elif isinstance(error, MemoryError):
        show_text(f"{OUT_OF_MEMORY} Your data is still loaded.", "error")
    else:
        show_text(
            f"Linkcore could not finish this page ({type(error).__name__}). Your data is still "
            "loaded: change a setting or open another page. The terminal shows where it failed.",
            "error",
        )
    return True

"""What the server allows, and the guard that keeps the data on this computer."""

import os

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from linkcore.cli.serve import DEMO_VARIABLE
from linkcore.ui.server.internals import is_host_allowed

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    # Streamlit's components need inline and blob scripts; Plotly's WebGL traces need eval.
    "Content-Security-Policy": "default-src 'self'; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; connect-src 'self' data: blob:; "
    "worker-src 'self' blob:; object-src 'none'; base-uri 'self'; form-action 'self'; "
    "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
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


class Guard:
    """Refuses other sites, and uploads in a demo. Adds the security headers to every response."""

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
        if scope["type"] != "lifespan" and _is_foreign(Headers(scope=scope)):
            refusal = PlainTextResponse("Open Linkcore at the address that it printed.", 403)
            app = WebSocketClose() if scope["type"] == "websocket" else refusal
        elif is_demo() and scope.get("method") == "PUT":
            app = PlainTextResponse("This demonstration takes no uploads.", 403)
        await app(scope, receive, send_guarded)


def _is_foreign(headers: Headers) -> bool:
    """Whether a request uses another host name, or comes from a page that is not the dashboard.

    Streamlit's own check admits every port of this computer, and before it refuses any other
    origin it asks a web service for the computer's public address.
    """
    host, origin = headers.get("host"), headers.get("origin")
    return not is_host_allowed(host) or origin not in (None, f"http://{host}", f"https://{host}")

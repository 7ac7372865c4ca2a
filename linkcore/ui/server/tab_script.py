"""Adds assets/tab.js to Streamlit's page, where it runs before Streamlit's own scripts."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from linkcore.core.paths import ASSETS_DIR

_SCRIPT = b"<script>%b</script></head>" % (ASSETS_DIR / "tab.js").read_bytes()
_FOR_A_PARTIAL_ANSWER = (b"accept-encoding", b"if-modified-since", b"if-none-match", b"range")


class TabScript:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "html" not in Headers(scope=scope).get("accept", ""):
            await self.app(scope, receive, send)
            return
        start: Message | None = None
        page = bytearray()

        async def send_with_script(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start" and _is_page(message):
                start = message
            elif start is None:
                await send(message)
            else:
                page.extend(message.get("body", b""))
                if not message.get("more_body"):
                    body = bytes(page).replace(b"</head>", _SCRIPT, 1)
                    MutableHeaders(scope=start)["Content-Length"] = str(len(body))
                    await send(start)
                    await send({"type": "http.response.body", "body": body})

        asked = [header for header in scope["headers"] if header[0] not in _FOR_A_PARTIAL_ANSWER]
        await self.app({**scope, "headers": asked}, receive, send_with_script)


def _is_page(start: Message) -> bool:
    """A downloaded report is HTML too, and must stay as it is."""
    headers = Headers(raw=start["headers"])
    return "text/html" in headers.get("content-type", "") and "content-disposition" not in headers

"""Plain `linkcore`: serve the dashboard and open it in the browser."""

import argparse
import os
import socket
import threading
import time
import webbrowser

from linkcore.core.errors import SettingsError
from linkcore.core.paths import DASHBOARD_DIR

LOOPBACK = "127.0.0.1"
DEMO_VARIABLE = "LINKCORE_DEMO"
_USUAL_PORTS = range(8501, 8601)


def add_options(parser: argparse.ArgumentParser) -> None:
    options = parser.add_argument_group("dashboard")
    options.add_argument("--port", type=int, help="default: the first free port from 8501")
    options.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options.add_argument(
        "--demo", action="store_true", help="serve the samples alone: no uploads, no local paths"
    )
    options.add_argument(
        "--host", help="with --demo only: the address to listen on, for a classroom network"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.host and not args.demo:
        raise SettingsError(
            "--host needs --demo. With real data the dashboard listens on this computer only."
        )
    host = args.host or LOOPBACK
    port = _free_port(host, args.port)
    # Flags outrank the environment and the user's own Streamlit configuration.
    flags = [f"--server.address={host}", f"--server.port={port}"]
    flags += ["--browser.gatherUsageStats=false", "--server.headless=true"]
    flags += ["--server.enableAgentApi=false"]
    if args.demo:
        os.environ[DEMO_VARIABLE] = "1"
    if args.host:
        # A class reaches this computer by names that cannot be known here.
        flags += ["--server.allowedHosts=*", f"--browser.serverAddress={host}"]
    if not args.no_browser:
        local = LOOPBACK if host == "0.0.0.0" else host
        threading.Thread(target=_open_when_ready, args=(local, port), daemon=True).start()

    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(DASHBOARD_DIR / "app.py"), *flags], "streamlit", standalone_mode=False)
    return 0


def _free_port(host: str, wanted: int | None) -> int:
    if wanted is not None and not 1 <= wanted <= 65535:
        raise SettingsError("The port must be from 1 to 65535.")
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        try:
            socket.create_server((host, port)).close()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else str(error)
        else:
            return port
    raise SettingsError(f"Cannot listen on {host}, port {port}: {cause}. Try another --port.")


def _open_when_ready(host: str, port: int) -> None:
    while True:
        try:
            socket.create_connection((host, port)).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(f"http://{host}:{port}")
            return

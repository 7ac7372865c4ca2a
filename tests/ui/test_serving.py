import asyncio
import logging
import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from streamlit.testing.v1 import AppTest

from linkcore.cli import main
from linkcore.core.errors import LinkcoreError
from linkcore.core.paths import DASHBOARD_DIR
from linkcore.ui.server import internals, tabs
from linkcore.ui.server.failures import without_error_message
from linkcore.ui.server.guards import paths_allowed
from linkcore.ui.server.lifespan import lifespan


@pytest.mark.parametrize(
    ("address", "allowed"),
    [("127.0.0.1", True), ("localhost", True), ("0.0.0.0", False), (None, False)],
)
def test_paths_open_only_when_serving_on_loopback(address, allowed, monkeypatch):
    monkeypatch.setattr(st, "get_option", {"server.address": address}.get)
    assert paths_allowed() is allowed


def test_a_host_is_refused_outside_a_demo(capsys):
    assert main(["--host", "127.0.0.1"]) == 2
    assert "--demo" in capsys.readouterr().err


def test_a_port_in_use_gets_a_plain_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 2
    assert "Try another --port" in capsys.readouterr().err


def test_a_large_upload_is_never_spooled_to_disk(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    head = b'--x\r\nContent-Disposition: form-data; name="f"; filename="f.csv"\r\n\r\n'
    body = head + b"1" * 3_000_000 + b"\r\n--x--\r\n"

    async def receive():
        return {"type": "http.request", "body": body}

    async def reaches_disk():
        headers = [(b"content-type", b"multipart/form-data; boundary=x")]
        async with Request({"type": "http", "headers": headers}, receive).form() as form:
            return form["f"].file.name is not None

    async def before_and_after():
        before = await reaches_disk()
        async with lifespan(None):
            return before, await reaches_disk()

    with ThreadPoolExecutor(1) as pool:  # the browser tests leave a loop running in this thread
        assert pool.submit(asyncio.run, before_and_after()).result() == (True, False)


def test_the_log_of_a_failure_names_its_kind_but_not_the_data():
    secret = "-".join(["person", "4711"])
    try:
        raise KeyError(secret)
    except KeyError:
        record = logging.makeLogRecord({"msg": "Uncaught", "exc_info": sys.exc_info()})
    assert without_error_message(record)
    line = logging.Formatter().format(record)
    assert "KeyError" in line
    assert secret not in line


def test_cancelled_work_stays_stopped_until_it_is_started_again():
    def page():
        import streamlit as st

        from linkcore.ui.shared.page import working

        with working("Counting"):
            st.text("done")

    app = AppTest.from_function(page, default_timeout=60)
    app.session_state["cancelled"] = "Counting"
    assert not app.run().text
    assert app.button[0].click().run().text[0].value == "done"


def test_only_the_tested_streamlit_is_installed_or_served(monkeypatch):
    assert (
        f'"streamlit=={internals.TESTED_VERSION}"' in (DASHBOARD_DIR / "pyproject.toml").read_text()
    )
    internals.check_version()
    monkeypatch.setattr(st, "__version__", "1.99.0")
    with pytest.raises(LinkcoreError, match=r"1\.99\.0 is installed"):
        internals.check_version()


def test_one_file_holds_every_import_of_streamlit_s_internals():
    files = [*DASHBOARD_DIR.glob("pages/*.py"), *DASHBOARD_DIR.glob("linkcore/ui/**/*.py")]
    internal = re.compile(r"(from|import) streamlit(\.| import )(?!errors|delta_generator|typing)")
    assert [file.name for file in files if internal.search(file.read_text("utf-8"))] == [
        "internals.py"
    ]


def test_a_sweep_that_fails_says_so_and_goes_on(monkeypatch, caplog):
    def sweep_once():
        if len(caplog.records) == 2:
            raise asyncio.CancelledError
        raise AttributeError

    async def sweep():
        with pytest.raises(asyncio.CancelledError):
            await tabs.sweep_closed_tabs()

    monkeypatch.setattr(tabs, "_SWEEP_EVERY_S", 0)
    monkeypatch.setattr(tabs, "_end_closed_tabs", sweep_once)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, sweep()).result()
    assert caplog.text.count("could not be freed (AttributeError)") == 2

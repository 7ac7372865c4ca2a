import pytest
from streamlit.testing.v1 import AppTest

from linkcore.cli import main
from linkcore.core import cost
from linkcore.io.samples import SAMPLE_DIR
from linkcore.ui.shared.waits import announce


def shown(title):
    def page(title):
        from linkcore.ui.shared.page import friendly_errors, note, start_page

        start_page(title, "Why?")
        note("The analysis ran.")
        with friendly_errors():
            raise MemoryError

    app = AppTest.from_function(page, args=(title,), default_timeout=60).run()
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def test_only_a_long_wait_is_announced(monkeypatch):
    monkeypatch.setattr(cost, "memory_bytes", lambda: 10**12)
    assert announce("Linkage", 50_000, two_files=True) is None
    assert " minutes " in announce("Linkage", 50_000_000, two_files=True)
    monkeypatch.setattr(cost, "expected_seconds", lambda *_: 42)
    assert "roughly 40 seconds" in shown("Linkage")


@pytest.mark.parametrize(("title", "runs"), [("Linkage", False), ("Data", True)])
def test_an_analysis_that_cannot_fit_is_refused_but_the_data_page_opens(title, runs, monkeypatch):
    monkeypatch.setattr(cost, "_LEAST_BYTES_PER_RECORD", 10**12)
    text = shown(title)
    assert ("The analysis ran." in text, "GB of memory" not in text) == (runs, runs)


def test_a_command_that_cannot_fit_is_refused(monkeypatch, capsys):
    monkeypatch.setattr(cost, "_LEAST_BYTES_PER_RECORD", 10**12)
    path = str(SAMPLE_DIR / "sparse" / "a.csv.gz")
    assert (main(["inspect", path]), main(["link", path, path])) == (0, 2)
    assert "GB of memory" in capsys.readouterr().err


def test_running_out_of_memory_gives_a_plain_message():
    assert cost.OUT_OF_MEMORY in shown("Linkage")

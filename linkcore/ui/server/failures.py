"""What the page and the log say when something fails. Neither quotes the data."""

import logging
import traceback

import streamlit as st

from linkcore.core.cost import OUT_OF_MEMORY
from linkcore.core.errors import LinkcoreError
from linkcore.core.paths import ASSETS_DIR
from linkcore.ui.shared.text import show_text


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

"""What every page is made of: a title, a lead sentence, charts, notices and progress."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.errors import StreamlitPageNotFoundError

from linkcore.core import cost
from linkcore.core.errors import LinkcoreError
from linkcore.core.parallel import watching
from linkcore.core.paths import ASSETS_DIR, DASHBOARD_DIR
from linkcore.records.overview import describe_size
from linkcore.records.study import Study
from linkcore.ui.server.internals import outside_fragment
from linkcore.ui.shared.state import current
from linkcore.ui.shared.text import headline, note, show_text
from linkcore.ui.shared.waits import announce

__all__ = [
    "chart",
    "friendly_errors",
    "heading",
    "headline",
    "link_to",
    "note",
    "show_chart",
    "show_text",
    "start_page",
    "warn_if_alone",
    "working",
    "wrap_narrow_columns",
]

_CHART_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
    "toImageButtonOptions": {"filename": "linkcore", "scale": 2},
}
_MAP_CONFIG = _CHART_CONFIG | {"modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"]}
_QUIET_S = 0.7
_PROGRESS_EVERY_S = 0.1


def start_page(title: str, question: str) -> Study:
    """Draw the page's heading and the sidebar's summary, and return the loaded data."""
    heading(title, question)
    study = current()
    st.sidebar.html(_loaded_card(study))
    records = len(study.a) + len(study.b or ())
    try:
        if wait := announce(title, records, study.b is not None):
            note(wait)
    except cost.TooLargeError as error:
        show_text(str(error), "error")
        st.stop()
    return study


def wrap_narrow_columns() -> None:
    """Put this page's columns one below another before they get too narrow for a chart."""
    st.html(ASSETS_DIR / "wrapping.css")


def heading(title: str, question: str) -> None:
    """The top of a page that shows none of the loaded data."""
    st.html(ASSETS_DIR / "style.css")
    with st.container(horizontal=True, vertical_alignment="bottom", key="page-heading"):
        st.title(title, anchor=False, width="content")
        st.caption(question)


def _loaded_card(study: Study) -> str:
    badge = "Synthetic sample" if study.synthetic else "Your data"
    files = "".join(
        f'<div class="lc-file"><b class="lc-{side.lower()}">{side}</b><div>'
        f"<div>{escape(file.name)}</div>"
        f"<small>{describe_size(file)}</small></div></div>"
        for side, file in (("A", study.a), ("B", study.b))
        if file is not None
    )
    title = "" if study.title == badge else f"<strong>{escape(study.title)}</strong>"
    truth = f"<small>{len(study.truth):,} true pairs known</small>" if study.truth else ""
    return (
        f'<div class="lc-loaded"><span class="lc-badge">{badge}</span>{title}{files}{truth}</div>'
    )


def chart(figure: go.Figure, how_to_read: str, key: str | None = None, **options: Any) -> Any:
    """Draw a figure with a line on how to read it. `options` go to `st.plotly_chart`."""
    result = show_chart(figure, key, **options)
    note(how_to_read)
    return result


def show_chart(figure: go.Figure, key: str | None = None, **options: Any) -> Any:
    """Draw one of several figures that share a line on how to read them."""
    is_map = figure.layout.yaxis.scaleanchor is not None
    return st.plotly_chart(
        figure, key=key, config=_MAP_CONFIG if is_map else _CHART_CONFIG, **options
    )


def warn_if_alone(study: Study) -> None:
    if study.a.people == 1:
        show_text(
            "File A holds one person, so there is nobody to mistake them for and these figures "
            "say nothing. If it should hold more, correct the Person column on the Data page.",
            "warning",
        )


def link_to(page: str, label: str) -> None:
    """A button to the next step. A page that is run on its own has no others to link to."""
    with suppress(StreamlitPageNotFoundError):
        path = DASHBOARD_DIR / "pages" / f"{page}.py"
        st.page_link(path, label=label, icon=":material/arrow_forward:")


@contextmanager
def friendly_errors() -> Iterator[None]:
    """Show a problem that the user can mend as plain text, and carry on after the block."""
    try:
        yield
    except LinkcoreError as error:
        show_text(str(error), "error")
    except MemoryError:
        show_text(f"{cost.OUT_OF_MEMORY} Your data is still loaded.", "error")


@contextmanager
def working(label: str) -> Iterator[None]:
    """If the block takes a while, show its progress and a button that cancels it.

    `label` is Markdown, so it must not hold a user's text.
    """
    if st.session_state.get("cancelled") == label:
        del st.session_state["cancelled"]
        show_text("Cancelled. Your data is still loaded.")
        st.button("Start again")
        st.stop()
    slot = st.empty()
    bar = None
    due = time.monotonic() + _QUIET_S

    def show_progress(step: str, done: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if bar is None:
            row = slot.container(horizontal=True, vertical_alignment="center")
            bar = row.progress(0.0)
            # A button inside a fragment cannot interrupt that fragment, so this one is outside.
            with outside_fragment():
                row.button("Cancel", key=uuid.uuid4().hex, on_click=_cancel, args=(label,))
        # Streamlit stops a superseded run at its next drawing call, which is this one.
        bar.progress(min(max(done, 0.0), 1.0), step)
        due = time.monotonic() + _PROGRESS_EVERY_S

    try:
        with st.spinner(label, show_time=True), watching(show_progress):
            yield
    finally:
        if bar is not None:
            slot.empty()


def _cancel(label: str) -> None:
    st.session_state["cancelled"] = label

"""Controls that several pages share. They keep their values from page to page."""

from collections.abc import Collection

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linkcore.core.units import duration_label, length_label
from linkcore.records.binning import DEFAULT_CELL_M, DEFAULT_WINDOW_MIN, Resolution
from linkcore.records.table import Records
from linkcore.ui.shared.state import current, kept

CELL_SIZES_M = (10, 25, 50, 100, 250, 500, 1000, 2000, 5000, 10_000, 30_000, 100_000)
WINDOWS_MIN = (1, 5, 10, 15, 30, 60, 120, 240, 360, 720, 1440, 4320, 10_080, 43_200)
TIME_BIN_COUNTS = tuple(2**power for power in range(17))


def open_tab(titles: Collection[str], key: str) -> tuple[str, DeltaGenerator]:
    """Draw a row of tabs, and return the title and the container of the open one."""
    last_open: dict[str, str] = kept("open_tabs", dict)
    if last_open.get(key) in titles:
        st.session_state[key] = last_open[key]
    tabs = st.tabs(
        list(titles), key=key, on_change=lambda: last_open.update({key: st.session_state[key]})
    )
    return next((title, tab) for title, tab in zip(titles, tabs, strict=True) if tab.open)


def cell_size_control(files: list[Records]) -> float:
    """The width of a place in metres, when these files are compared with one another."""
    if any(file.by_place for file in files):
        st.caption("Places are the place ids in the data.")
        return DEFAULT_CELL_M
    if any(file.towers for file in files):
        st.caption("Places are the nearest towers.")
        return DEFAULT_CELL_M
    cell_m = st.select_slider(
        "Cell size",
        CELL_SIZES_M,
        int(DEFAULT_CELL_M),
        format_func=length_label,
        key="cell_m",
        persist_state="session",
        help="Positions in the same square of this width count as the same place.",
    )
    return float(cell_m)


def resolution_controls() -> Resolution:
    """The size of a bin, chosen in the sidebar."""
    study = current()
    files = [file for file in (study.a, study.b) if file is not None]
    with st.sidebar:
        cell_m = cell_size_control(files)
        slider = st.container()
        if st.toggle(
            "Set the number of time bins",
            key="time_by_count",
            persist_state="session",
            help="Cut the whole period into a number of equal bins instead of giving their length.",
        ):
            count = slider.select_slider(
                "Time bins",
                TIME_BIN_COUNTS,
                1024,
                format_func="{:,}".format,
                key="time_bins",
                persist_state="session",
                help="How many equal parts the period is cut into.",
            )
            return Resolution(cell_m, time_bins=count)
        window_min = slider.select_slider(
            "Time bin",
            WINDOWS_MIN,
            int(DEFAULT_WINDOW_MIN),
            format_func=duration_label,
            key="window_min",
            persist_state="session",
            help="Records in the same stretch of this length count as simultaneous.",
        )
        return Resolution(cell_m, window_min=float(window_min))

"""Tables: a short one to read, and a long one to choose a row from."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from linkcore.ui.shared.text import note

_MOST_ROWS = 10_000


def show_table(table: pd.DataFrame) -> None:
    st.html(table.to_html(index=False, border=0, na_rep="–", classes="lc-table"))


def choose_row(
    table: pd.DataFrame, columns: Mapping[str, Any], *, caption: str, height: int, key: str
) -> int:
    """The position of the selected row. Only the top of a long table is sent to the browser."""
    chosen = st.dataframe(
        table.head(_MOST_ROWS),
        column_config=columns,
        hide_index=True,
        height=height,
        on_select="rerun",
        selection_mode="single-row-required",
        key=key,
    )
    is_cut = len(table) > _MOST_ROWS
    note(caption + f" The first {_MOST_ROWS:,} of {len(table):,} are listed." * is_cut)
    return next(iter(chosen.selection.rows), 0)

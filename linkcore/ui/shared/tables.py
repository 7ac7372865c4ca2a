"""Tables: a short one to read, and a long one to choose a row from."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from linkcore.ui.shared.state import picks
from linkcore.ui.shared.text import note

_MOST_ROWS = 10_000


def show_table(table: pd.DataFrame) -> None:
    html = table.to_html(index=False, border=0, na_rep="–", classes="lc-table")
    st.html(f'<div class="lc-scrolls">{html}</div>')


def choose_row(
    table: pd.DataFrame,
    columns: Mapping[str, Any],
    *,
    caption: str,
    height: int,
    key: str,
    pick: str | None = None,
) -> int:
    """The position of the selected row, whose index label is kept as `picks()[pick or key]`.

    The server does the sorting: the browser gets only the top of a long table, and its own sort
    would leave the selected row out of sight.
    """
    picked, pick = picks(), pick or key
    by, is_rising = picked.get(f"{key}-order", (None, False))
    rows, widget = table, f"{key}-{by}-{is_rising}"
    if by in table:
        rows = table.sort_values(by, ascending=is_rising, kind="stable")
        title = (columns.get(by) or {}).get("label") or by
        arrow = {"label": f"{'↑' if is_rising else '↓'} {title}"}
        columns = {**columns, by: {**columns.get(by, {}), **arrow}}
    label = picked[pick] if picked.get(pick) in table.index else rows.index[0]
    rows = rows.head(_MOST_ROWS)
    if label not in rows.index:
        rows = pd.concat([rows, table.loc[[label]]])

    def take() -> None:
        selection = st.session_state[widget].selection
        if selection.columns:
            column = selection.columns[0]
            picked[f"{key}-order"] = column, not (column == by and is_rising)
            picked[pick] = None
        elif selection.rows:
            picked[pick] = rows.index[selection.rows[0]]

    position = int(rows.index.get_indexer(pd.Index([label]))[0])
    st.session_state[widget] = {"selection": {"rows": [position], "columns": []}}
    st.dataframe(
        rows,
        column_config=columns,
        hide_index=True,
        height=height,
        on_select=take,
        selection_mode=["single-row-required", "single-column"],
        key=widget,
    )
    cut = f" The first {_MOST_ROWS:,} of {len(table):,} are listed." * (len(table) > _MOST_ROWS)
    note(f"{caption} Click a heading to sort.{cut}")
    return int(table.index.get_indexer(pd.Index([label]))[0])

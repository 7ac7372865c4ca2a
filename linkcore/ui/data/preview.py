"""The first rows of a chosen file as they stand, and the choice of its header row."""

import pandas as pd
import streamlit as st

from linkcore.io.options import COLUMN_ROLES
from linkcore.records.account import Preview
from linkcore.ui.shared.intake import Intake
from linkcore.ui.shared.state import private_key

_SPECIAL_ROWS = {None: "Automatic", 0: "There is no header"}


def preview_panel(intake: Intake, slot: str) -> None:
    choice = intake.choices[slot]
    if not (preview := choice.preview) or not any(preview.rows):
        return
    st.caption(f"The first rows of file {slot}, before anything is interpreted")
    st.dataframe(_as_frame(preview), hide_index=not preview.has_lines, height=178)
    if not preview.has_lines:
        return
    rows = [*_SPECIAL_ROWS, *(line for line, row in enumerate(preview.rows, 1) if any(row))]
    key = private_key(f"{slot}-{intake.changes}-header")

    def take() -> None:
        # Columns that were chosen by hand had the names of the old header.
        unchosen = dict.fromkeys(f"{role}_col" for role in COLUMN_ROLES)
        intake.correct(slot, header_row=st.session_state[key], keep=(), **unchosen)

    st.selectbox(
        f"Header row of file {slot}",
        rows,
        rows.index(now) if (now := choice.options.header_row) in rows else 0,
        format_func=lambda line: _SPECIAL_ROWS.get(line, f"Line {line}"),
        key=key,
        help="The line that names the columns. Lines above it are skipped.",
        on_change=take,
        width=200,
    )


def _as_frame(preview: Preview) -> pd.DataFrame:
    if not preview.has_lines:
        return pd.DataFrame(preview.rows[1:], columns=pd.Index(preview.rows[0]))
    frame = pd.DataFrame(preview.rows, pd.RangeIndex(1, len(preview.rows) + 1, name="Line"))
    return frame.fillna("").rename(columns=lambda at: f"column {at + 1}")

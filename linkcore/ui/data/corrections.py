"""How each file was read, and the controls that correct it."""

from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import streamlit as st

from linkcore.io.columns.people import NAMES_AS_IDS
from linkcore.io.options import TIME_UNITS
from linkcore.io.problems import (
    ColumnError,
    DateOrderError,
    SheetError,
    SwappedError,
    TimeUnitError,
)
from linkcore.records.overview import dropped_rows
from linkcore.records.table import Records
from linkcore.ui.shared.intake import Choice, Intake
from linkcore.ui.shared.page import show_text
from linkcore.ui.shared.state import private_key
from linkcore.ui.shared.text import facts

_ROLES = {
    "user": ("Person", "The column that tells people apart."),
    "time": ("Time", "The column with the date and time, or with the time of day alone."),
    "date": ("Date", "Needed only if the date has a column of its own."),
    "lat": ("Latitude", "In degrees north."),
    "lon": ("Longitude", "In degrees east."),
    "place": ("Place id", "If you choose one, the analyses use it instead of coordinates."),
    "end_time": ("End time", "When a trip ends, or how long it takes."),
    "end_date": ("End date", "Needed only if the end's date has a column of its own."),
    "end_lat": ("End latitude", "Where a trip ends, in degrees north."),
    "end_lon": ("End longitude", "Where a trip ends, in degrees east."),
    "end_place": ("End place id", "The station or zone where a trip ends."),
}
_ID_KINDS = {"person": "A person", "vehicle": "A vehicle"}
_DATE_ORDERS = {True: "Day first", False: "Month first"}
_ENCODINGS = "utf-8 utf-16 cp1252 cp1250 cp1251 cp1253 cp1254 cp1257 shift_jis gb18030 big5 euc_kr"


def reading_account(letter: str, records: Records) -> None:
    """What was taken from a file, what was assumed, and what was dropped."""
    report = records.report
    if report is None:
        return
    kept, read = map(report.in_file, (len(records), report.rows_read))
    st.markdown(f"**File {letter}:** {kept:,} of {read:,} rows kept")
    found = {label: report.used[role] for role, (label, _) in _ROLES.items() if role in report.used}
    if records.unit != "people":
        found = {"Vehicle" if records.has_ids else "Id": found.pop("Person", "none")} | found
    if records.kept:
        found["Kept"] = ", ".join(column.name for column in records.kept)
    if report.day_first is not None:
        found["Date order"] = _DATE_ORDERS[report.day_first]
    if report.epoch_unit:
        found["Unit of time"] = TIME_UNITS[report.epoch_unit]
    found["Time zone"] = report.timezone or "as stated in the file"
    if letter == "A":
        found["Hours and days of a release"] = records.timezone or "UTC"
    facts(found)
    for notice in report.notices:
        show_text(notice)
    # The notices give the reasons and the counts, so the table is only worth its examples.
    if any((dropped := dropped_rows(records))["Examples"]):
        st.dataframe(dropped, hide_index=True)


def correction_panel(intake: Intake, slot: str) -> None:
    choice = intake.choices[slot]
    _offer_remedy(intake, slot, choice)
    report = choice.records.report if choice.records else None
    used = report.used if report else {}
    key = private_key(f"{slot}-{intake.changes}")
    chosen: dict[str, Any] = {}

    def pick(
        option: str, label: str, help_text: str, values: Mapping[Any, str], guess: Any
    ) -> None:
        now = getattr(choice.options, option)
        listed = list(values)
        chosen[option] = st.selectbox(
            label,
            [None, *listed],
            listed.index(now) + 1 if now in listed else 0,
            format_func=lambda value: (
                values.get(value)
                or (f"Automatic: {values.get(guess, guess)}" if guess is not None else "Automatic")
            ),
            key=f"{key}-{option}",
            help=help_text,
            width=200,
        )

    asks = isinstance(choice.problem, ColumnError | SheetError | TimeUnitError)
    with (
        st.expander(f"Correct how file {slot} is read", expanded=asks, type="compact"),
        st.form(key, border=False),
    ):
        with st.container(horizontal=True):
            if choice.sheets:
                sheets = {name: name for name in choice.sheets}
                pick("sheet", "Sheet", "The sheet that holds the records.", sheets, None)
            for role, (label, help_text) in _ROLES.items() if choice.columns else ():
                offered = choice.columns + (NAMES_AS_IDS if role == "user" else ())
                columns = {name: name for name in offered}
                pick(f"{role}_col", label, help_text, columns, used.get(role))
            id_guess = report and report.guessed.get("id_is")
            pick("id_is", "An id stands for", "The results use this word.", _ID_KINDS, id_guess)
            pick(
                "day_first",
                "Date order",
                "Day first reads 03/04/2024 as 3 April, month first as 4 March.",
                _DATE_ORDERS,
                report and report.day_first,
            )
            zone_help = (
                "The zone of times that state none. A release's hours and days follow it too."
            )
            pick("timezone", "Time zone", zone_help, _zones(), report and report.timezone)
            unit_help = "What times given as plain numbers count."
            pick("epoch_unit", "Unit of time", unit_help, TIME_UNITS, report and report.epoch_unit)
            encodings = {name: name for name in _ENCODINGS.split()}
            pick("encoding", "Character set", "Change it if letters look wrong.", encodings, None)
        chosen["swap_lat_lon"] = st.checkbox(
            "Swap latitude and longitude",
            choice.options.swap_lat_lon,
            key=f"{key}-swap",
            help="For a file whose latitude column holds longitudes, and the reverse.",
        )
        chosen["no_id"] = st.checkbox(
            "The file has no id",
            choice.options.no_id,
            key=f"{key}-no-id",
            help="Each trip or record is then counted by itself.",
        )
        if st.form_submit_button(f"Read file {slot} again", type="primary"):
            if chosen["no_id"]:
                chosen |= {"user_col": None, "id_is": None}
            intake.correct(slot, **chosen)
            st.rerun()


def _offer_remedy(intake: Intake, slot: str, choice: Choice) -> None:
    """A button for each answer, if the problem is a question with few answers."""
    remedies: dict[str, dict[str, bool]] = {}
    if isinstance(choice.problem, DateOrderError):
        remedies["Day first: 03/04 is 3 April"] = {"day_first": True}
        remedies["Month first: 03/04 is 4 March"] = {"day_first": False}
    elif isinstance(choice.problem, SwappedError):
        swapped = not choice.options.swap_lat_lon
        remedies[f"Swap latitude and longitude in file {slot}"] = {"swap_lat_lon": swapped}
    if remedies:
        with st.container(horizontal=True):
            for label, options in remedies.items():
                st.button(
                    label,
                    key=f"{slot}-{label}",
                    on_click=intake.correct,
                    args=(slot,),
                    kwargs=options,
                )


@cache
def _zones() -> dict[str, str]:
    return {name: name for name in sorted(available_timezones())}

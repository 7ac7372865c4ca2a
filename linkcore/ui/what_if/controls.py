"""The sliders of the What if page. The plan is their one source of truth."""

from dataclasses import replace
from typing import Any

import streamlit as st

from linkcore.records.study import Study
from linkcore.records.table import Column
from linkcore.release.method import COUNTS, Method
from linkcore.release.protections import PROTECTIONS
from linkcore.release.protections.bands import has_numbers
from linkcore.risk.explanation.wording import in_units
from linkcore.ui.shared.page import note
from linkcore.ui.shared.plan_state import adopt, current_plan

_OFF = 0
_OF_COUNTS = ("cell_m", "period", "min_people", "epsilon")
_SLIDERS = {
    "totals": _OF_COUNTS,
    "flows": _OF_COUNTS,
    "trips": ("cell_m", "noise_m", "period", "window_min", "min_people", "min_pair_people"),
    "traces": (
        "cell_m", "noise_m", "period", "window_min", "sampled_share", "max_records", "min_people",
        "min_visitors", "hide_top_places", "drop_night_hours", "last_days", "rotation_days",
    ),
}  # fmt: skip
_ONE_OF = {"period": "window_min", "window_min": "period"}
_BANDS = (0, 2, 5, 10, 20, 50, 100, 500, 1000)


def protection_controls(method: Method, study: Study) -> None:
    """This kind's sliders, and those of any other protection that a loaded plan switched on."""
    names = [
        *_SLIDERS[method.kind],
        *["min_category"] * bool(method.keep),
        *method.protections.chosen,
    ]
    names = [
        n for n in dict.fromkeys(names) if n != "bands" and not (n == "cell_m" and study.zones)
    ]
    across = 1 if len(names) <= len(_OF_COUNTS) else 2
    for first in range(0, len(names), across):
        for name, column in zip(names[first:], st.columns(across, gap="medium"), strict=False):
            with column:
                _slider(name, method.protections.chosen.get(name, _OFF), study)
    for kept in study.a.kept:
        if kept.name in method.keep and len(kept.labels) > 10 and has_numbers(kept):
            _bands(kept, method)
    if method.is_counted and study.a.has_ids:
        st.session_state["protect-count"] = method.count
        st.radio(
            "Count",
            COUNTS[method.kind],
            format_func=lambda count: in_units(count.capitalize(), study.a),
            key="protect-count",
            on_change=lambda: adopt(
                replace(current_plan().method, count=st.session_state["protect-count"])
            ),
            horizontal=True,
            help="Count each id once in a figure, or count everything that they did there.",
        )


def _set(**settings: Any) -> None:
    method = current_plan().method
    adopt(replace(method, protections=method.protections.updated(**settings)))


def _slider(name: str, value: Any, study: Study) -> None:
    """Off, then from mild to strong. A loaded plan's own value is among the stops."""
    protection, key = PROTECTIONS[name], f"protect-{name}"
    stops = list(protection.stops_for(study.a))
    if value and value not in stops:
        stops = sorted([*stops, value], reverse=protection.stops[0] > protection.stops[-1])
    idle = "This file has no coordinates, or too little in it, for this to change anything."

    def take() -> None:
        rival = {_ONE_OF[name]: None} if name in _ONE_OF and st.session_state[key] else {}
        _set(**rival, **{name: st.session_state[key] or None})

    off = "Whole period" if name == "period" and current_plan().method.is_counted else "Off"
    st.session_state[key] = value
    st.select_slider(
        in_units(protection.label, study.a),
        [_OFF, *(stops or protection.stops)],
        format_func=lambda stop: protection.amount(stop) if stop else off,
        key=key,
        on_change=take,
        disabled=not stops,
        help=in_units(protection.help, study.a) if stops else idle,
    )


def _bands(column: Column, method: Method) -> None:
    """The column's name is the user's text, and so stays out of the label."""
    widths, key = method.protections.bands or {}, f"bands-{method.keep.index(column.name)}"

    def take() -> None:
        chosen = widths | {column.name: st.session_state[key]}
        _set(bands={name: width for name, width in chosen.items() if width})

    note(f"Bands for {column.name}")
    st.session_state[key] = widths.get(column.name, _OFF)
    st.select_slider(
        "Width of a band",
        sorted({*_BANDS, st.session_state[key]}),
        format_func=lambda width: f"{width:g}" if width else "Off",
        key=key,
        on_change=take,
        label_visibility="collapsed",
    )

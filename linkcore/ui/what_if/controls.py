"""The sliders of the What if page. The plan is their one source of truth."""

import streamlit as st

from linkcore.records.table import Records
from linkcore.release.protections import PROTECTIONS, Protections
from linkcore.ui.shared.plan_state import current_plan, update_plan

_OFF = 0


def protection_controls(records: Records) -> Protections:
    protections = current_plan().protections
    names = list(PROTECTIONS)
    for pair in zip(names[::2], names[1::2], strict=True):
        for name, column in zip(pair, st.columns(2, gap="medium"), strict=True):
            with column:
                _slider(name, protections.chosen.get(name, _OFF), records)
    return protections


def adopt(protections: Protections) -> None:
    update_plan(protections=protections)


def _slider(name: str, value: float, records: Records) -> None:
    """Off, then from mild to strong. A loaded plan's own value is among the stops."""
    wording, key = PROTECTIONS[name], f"protect-{name}"
    stops = {*wording.stops_for(records), value} - {_OFF}
    is_falling = wording.stops[0] > wording.stops[-1]
    idle = "This file has no coordinates, or too little in it, for this to change anything."

    def take() -> None:
        adopt(current_plan().protections.updated(**{name: st.session_state[key] or None}))

    st.session_state[key] = value
    st.select_slider(
        wording.label,
        [_OFF, *sorted(stops or wording.stops, reverse=is_falling)],
        format_func=lambda stop: wording.amount(stop) if stop else "Off",
        key=key,
        on_change=take,
        disabled=not stops,
        help=wording.help if stops else idle,
    )

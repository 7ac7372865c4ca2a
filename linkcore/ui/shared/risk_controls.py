"""The threshold and what each attacker knows, in the sidebar. The plan holds their values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from linkcore.core.units import duration_label, length_label
from linkcore.records.study import Study
from linkcore.release.settings import ATTACKER_NAMES, RiskSettings
from linkcore.risk.explanation.wording import ATTACKER_LABELS, percent
from linkcore.ui.shared.page import friendly_errors
from linkcore.ui.shared.plan_state import (
    adopt,
    current_plan,
    show_plan_notice,
    update_plan,
    with_kept,
)
from linkcore.ui.shared.state import desk

_METRES = (50, 100, 150, 250, 500, 1000, 2000, 5000, 10_000)
_MINUTES = (1, 5, 15, 30, 60, 120, 240, 720, 1440, 10_080)


@dataclass(frozen=True)
class _Dial:
    field: str
    label: str
    steps: tuple[float, ...]
    shown: Callable[[float], str]
    help: str


_DIALS = {
    "acquaintance": (
        _Dial("sightings", "Sightings", tuple(range(1, 11)), str, "How often they saw the person."),
        _Dial(
            "sighting_m",
            "Place known to",
            _METRES,
            length_label,
            "The width of the area they recall.",
        ),
        _Dial(
            "sighting_min",
            "Time known to",
            _MINUTES,
            duration_label,
            "The stretch that they recall.",
        ),
    ),
    "home_work": (
        _Dial(
            "address_m", "Addresses known to", _METRES, length_label, "The width of the two areas."
        ),
    ),
    "partner": (),
    "same_period": (
        _Dial(
            "seen_share",
            "Visits seen",
            (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1),
            percent,
            "The share of each person's visits that the company recorded too.",
        ),
        _Dial("error_m", "Error in place", _METRES, length_label, "How far off it is, on average."),
        _Dial(
            "error_min", "Error in time", _MINUTES[:-1], duration_label, "How early or late it is."
        ),
    ),
    "other_period": (
        _Dial(
            "history_share",
            "History held",
            (0.1, 0.25, 0.5, 0.75, 0.9),
            percent,
            "This first part of each trace stands in for the company's data, and only the rest is "
            "attacked. The attacker who sees only the shape has the same history.",
        ),
    ),
    "shape": (
        _Dial(
            "graph_places",
            "Top places compared",
            (3, 4, 5, 6, 8, 10, 15, 20),
            str,
            "For the count of people whose pattern of moves nobody else has.",
        ),
    ),
}


def risk_controls(study: Study) -> RiskSettings:
    settings = current_plan().risk
    show_plan_notice()
    with st.sidebar:
        st.session_state["risk-threshold"] = round(100.0 * settings.threshold, 6)
        st.number_input(
            f"Threshold (% of {study.a.unit})",
            0.0,
            100.0,
            step=1.0,
            format="%g",
            key="risk-threshold",
            on_change=lambda: _change(threshold=round(st.session_state["risk-threshold"] / 100, 8)),
            help="The share of people whose exposure you would accept. No law sets a number for "
            "location data; 5% is a common default in anonymisation tools.",
        )
        _kept_columns()
        st.caption("What each attacker knows")
        for name in ATTACKER_NAMES:
            with st.expander(ATTACKER_LABELS[name]):
                _attacker(name, settings, study.a.by_place)
    return settings


def _kept_columns() -> None:
    records = desk().bench.study.a
    offered = [
        *(column.name for column in records.kept),
        *(records.report.unassessed if records.report else ()),
    ]
    if not offered:
        return

    def take() -> None:
        with friendly_errors():
            adopt(with_kept(current_plan().method, tuple(st.session_state["kept-columns"])))

    st.session_state["kept-columns"] = list(current_plan().method.keep)
    st.multiselect(
        "Further columns to keep",
        list(dict.fromkeys(sorted(offered))),
        key="kept-columns",
        on_change=take,
        placeholder="None",
        select_all=False,
        help="They go into the release, and the attackers know them. No others are exported.",
    )


def _attacker(name: str, settings: RiskSettings, by_place: bool) -> None:
    is_on = st.session_state[f"risk-{name}"] = name in settings.attackers
    st.toggle(
        "Include",
        key=f"risk-{name}",
        on_change=_switch,
        args=(name,),
        help="The verdict and the report name every attacker that is left out.",
    )
    for dial in _DIALS[name]:
        if by_place and dial.shown is length_label:
            continue
        value = st.session_state[f"risk-{dial.field}"] = getattr(settings, dial.field)
        st.select_slider(
            dial.label,
            sorted({*dial.steps, value}),
            format_func=dial.shown,
            key=f"risk-{dial.field}",
            on_change=_turn,
            args=(dial.field,),
            help=dial.help,
            disabled=not is_on,
        )


def _switch(name: str) -> None:
    others = [other for other in current_plan().risk.attackers if other != name]
    _change(attackers=(*others, *[name] * st.session_state[f"risk-{name}"]))


def _turn(field: str) -> None:
    _change(**{field: st.session_state[f"risk-{field}"]})


def _change(**fields: Any) -> None:
    update_plan(risk=replace(current_plan().risk, **fields))

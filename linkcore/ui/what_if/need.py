"""What the recipient needs: the kind of release, and the coarsest place and time that will do."""

from dataclasses import replace

import streamlit as st

from linkcore.core.errors import LinkcoreError
from linkcore.core.units import length_label
from linkcore.io.source import Upload
from linkcore.io.zones import read_zones
from linkcore.records.study import Study
from linkcore.records.time.calendars import PERIODS
from linkcore.release.context import Need
from linkcore.release.plan import Plan
from linkcore.report.need import period_name
from linkcore.ui.server.guards import is_demo
from linkcore.ui.shared.page import note, show_text
from linkcore.ui.shared.plan_state import (
    adopt,
    current_plan,
    starting_method,
    update_plan,
    update_study,
)
from linkcore.ui.shared.state import private_key

_KINDS = {
    "totals": "How many were in each zone. For planners and statistics.",
    "flows": "How many moved from each zone to each other. For transport planning.",
    "trips": "A row for each trip, with its start and end and no id. For open data.",
    "traces": "Everyone's records under a pseudonym. They seldom pass in a form that is of use.",
}
_CELLS_M = (250, 500, 1000, 2000, 5000, 10_000, 20_000)
_NEED_HELP = {
    "cell_m": "The widest squares that the recipient can use. The search tries none wider.",
    "period": "What the recipient must be able to tell about time. **Hour of the day** and "
    "**Day of the week** put all dates together, so they pass far more often than **Date and "
    "hour** or **Date**.",
}


def need_controls(plan: Plan, study: Study) -> bool:
    """Draw the controls, and return whether the search button was pressed."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.session_state["need-kind"] = plan.release
        st.segmented_control(
            "The recipient needs",
            list(_KINDS),
            required=True,
            format_func=str.capitalize,
            key="need-kind",
            on_change=lambda: adopt(starting_method(st.session_state["need-kind"])),
            help=" ".join(f"**{kind.capitalize()}:** {text}" for kind, text in _KINDS.items()),
        )
        if not (study.a.by_place or study.zones):
            cells = [0, *sorted({*_CELLS_M, plan.need.cell_m or _CELLS_M[0]})]
            _choose(
                "cell_m",
                "Coarsest place",
                {m: length_label(m) if m else "Any" for m in cells},
                plan.need,
            )
        periods = {name: period_name(name).capitalize() for name in PERIODS}
        _choose("period", "Coarsest time", {"all": "No time needed"} | periods, plan.need)
        is_asked = st.button("Find the best release", type="primary")
    note(_KINDS[plan.release])
    return is_asked


def need_on_screen(plan: Plan) -> Plan:
    """The plan to search with: its cell size and period come from the need, not the sliders."""
    need = Need(plan.need.cell_m, plan.need.period or ("all" if plan.method.is_counted else None))
    return replace(plan, need=need, protections=plan.protections.updated(cell_m=None, period=None))


def _choose(name: str, label: str, options: dict, need: Need) -> None:
    key, first = f"need-{name}", next(iter(options))

    def take() -> None:
        value = None if st.session_state[key] == first else st.session_state[key]
        update_plan(need=replace(current_plan().need, **{name: value}))

    st.session_state[key] = getattr(need, name) or first
    st.selectbox(
        label,
        list(options),
        format_func=options.__getitem__,
        key=key,
        on_change=take,
        width=165,
        help=_NEED_HELP[name],
    )


def zone_controls(study: Study) -> None:
    if study.a.by_place or is_demo():
        return
    with st.expander("Use your own zones"):
        if study.zones:
            show_text(
                f"{len(study.zones.names):,} zones from {study.zones.name} replace the cells."
            )
            st.button("Go back to cells", on_click=update_study, kwargs={"zones": None})
        else:
            key = private_key("zones-upload")
            st.file_uploader(
                "GeoJSON, a GeoPackage, or a Shapefile in a zip",
                key=key,
                on_change=_take_zones,
                args=(key,),
                help="Each polygon needs a name, in a property called zone, id or name.",
            )
        if message := st.session_state.pop("zones-message", None):
            show_text(message, "error")


def _take_zones(key: str) -> None:
    if file := st.session_state[key]:
        try:
            update_study(zones=read_zones(Upload(file.name, file.getvalue())))
        except LinkcoreError as error:
            st.session_state["zones-message"] = str(error)
        else:
            method = current_plan().method
            adopt(replace(method, protections=method.protections.updated(cell_m=None)))

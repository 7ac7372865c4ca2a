"""The visitor's plan, and the one draw of the release that every page measures and exports.

The threshold and the attackers outlast the data. Protections, the secret, releases and pinned
scenarios belong to the loaded data, and go with it.
"""

from dataclasses import replace
from typing import Any

import streamlit as st

from linkcore.core.errors import InputError
from linkcore.io.options import ReadOptions
from linkcore.records.table import Records
from linkcore.release.plan import Plan, as_read
from linkcore.release.settings import RiskSettings
from linkcore.ui.shared import state
from linkcore.ui.shared.intake import Intake
from linkcore.ui.shared.state import desk


def current_plan() -> Plan:
    study = state.current()
    risk = state.kept("risk_settings", RiskSettings)
    return Plan(risk, desk().protections, _options("A", study.a), _options("B", study.b))


def update_plan(**fields: Any) -> None:
    """Replace the plan's `risk`, its `protections`, or both."""
    plan = replace(current_plan(), **fields)
    st.session_state["risk_settings"], desk().protections = plan.risk, plan.protections


def load_plan(plan: Plan) -> None:
    """Follow a stored plan, reading the visitor's files again as it says. All of it or none."""
    intake, now = state.kept("intake", Intake), current_plan()
    is_in_use = intake.has_problem or not state.current().synthetic
    slots = ("A", plan.columns, now.columns), ("B", plan.second_columns, now.second_columns)
    changed = {
        slot: replace(intake.choices[slot], options=wanted, records=None)
        for slot, wanted, used in slots
        if is_in_use and slot in intake.choices and wanted not in (used, ReadOptions())
    }
    if changed:
        choices = {slot: replace(choice) for slot, choice in intake.choices.items()} | changed
        attempt = replace(intake, choices=choices, changes_read=intake.changes)
        if (study := attempt.read()) is None:
            problems = " ".join(str(c.problem) for c in choices.values() if c.problem)
            raise InputError(f"The plan was not loaded, as its columns do not fit. {problems}")
        st.session_state["intake"] = attempt
        state.load(study)
    update_plan(risk=plan.risk, protections=plan.protections)


def _options(slot: str, records: Records | None) -> ReadOptions:
    choice = state.kept("intake", Intake).choices.get(slot)
    if records is None or choice is None or choice.records is not records:
        return ReadOptions()
    return as_read(records)

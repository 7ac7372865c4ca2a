"""The visitor's plan. It is kept when another file is loaded, and checked against that file."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from linkcore.core.errors import InputError, LinkcoreError, SettingsError
from linkcore.io.options import ReadOptions
from linkcore.io.read import read_records
from linkcore.records.study import Study
from linkcore.release.context import Context, Need
from linkcore.release.method import COUNTS, Method
from linkcore.release.plan import Plan, as_read
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.workbench import Workbench
from linkcore.ui.shared import state
from linkcore.ui.shared.intake import Intake
from linkcore.ui.shared.state import desk
from linkcore.ui.shared.text import show_text


@dataclass
class Choices:
    method: Method | None = None
    """None until one has been chosen."""
    by_kind: dict[str, Method] = field(default_factory=dict)
    """The sliders of each kind, as they were left."""
    need: Need = field(default_factory=Need)
    context: Context = field(default_factory=Context)
    waiting: Plan | None = None
    """A plan that was loaded before the visitor's own file."""
    notice: str = ""


def choices() -> Choices:
    return state.kept("choices", Choices)


def current_plan() -> Plan:
    if not desk().has_plan:
        _fit_to_new_data()
    study, chosen = desk().bench.study, choices()
    plan = Plan(
        state.kept("risk_settings", RiskSettings),
        columns=as_read(study.a),
        second_columns=as_read(study.b) if study.b and not study.synthetic else ReadOptions(),
        need=chosen.need,
        context=chosen.context,
    )
    return plan.with_method(chosen.method or starting_method("totals"))


def starting_method(kind: str) -> Method:
    """Totals and flows start with 1 km cells and a minimum of 10; other kinds with nothing."""
    study, chosen = desk().bench.study, choices()
    has_zones = study.a.by_place or study.a.towers or study.zones
    usual = Protections(cell_m=None if has_zones else 1000, min_people=10)
    method = chosen.by_kind.get(kind) or Method(usual if kind in COUNTS else Protections(), kind)
    return with_kept(method, chosen.method.keep if chosen.method else ())


def with_kept(method: Method, keep: tuple[str, ...]) -> Method:
    bands = {
        name: width for name, width in (method.protections.bands or {}).items() if name in keep
    }
    least = method.protections.min_category if keep else None
    return replace(
        method, keep=keep, protections=method.protections.updated(bands=bands, min_category=least)
    )


def adopt(method: Method) -> None:
    _load_columns(method.keep)
    choices().method = choices().by_kind[method.kind] = method
    choices().notice, desk().on_screen = "", None


def update_plan(**parts: Any) -> None:
    """Replace the plan's `risk`, `need` or `context`."""
    desk().on_screen = None
    if "risk" in parts:
        st.session_state["risk_settings"] = parts.pop("risk")
    for name, value in parts.items():
        setattr(choices(), name, value)


def update_study(**parts: Any) -> None:
    """Replace the zones, the earlier releases or the records of the release pages."""
    own = desk()
    own.bench = Workbench(replace(own.bench.study, **parts))
    own.search, own.on_screen, own.exported = None, None, {}


def show_plan_notice() -> None:
    if notice := choices().notice:
        show_text(notice, "warning")


def load_plan(plan: Plan) -> None:
    """Follow a stored plan, reading the visitor's files again as it says: all of it, or none.

    While a sample is loaded, the plan also waits for the visitor's own file.
    """
    if state.current().synthetic:
        choices().waiting = plan
        try:
            _check_fit(plan)
        except LinkcoreError:
            plan = plan.with_method(current_plan().method)
    else:
        _read_again(plan)
    update_plan(risk=plan.risk, need=plan.need, context=plan.context)
    desk().has_plan = True
    adopt(plan.method)


def _read_again(plan: Plan) -> None:
    intake, study = state.kept("intake", Intake), desk().bench.study
    wanted = {"A": (plan.columns, study.a), "B": (plan.second_columns, study.b)}
    changed = {
        slot: replace(intake.choices[slot], options=options, records=None)
        for slot, (options, records) in wanted.items()
        if records and slot in intake.choices and options not in (as_read(records), ReadOptions())
    }
    if not changed:
        _check_fit(plan)
        return
    slots = {slot: replace(choice) for slot, choice in intake.choices.items()} | changed
    attempt = replace(intake, choices=slots, changes_read=intake.changes)
    if (found := attempt.read()) is None:
        problems = " ".join(str(choice.problem) for choice in slots.values() if choice.problem)
        raise InputError(f"The plan's columns do not fit the file. {problems}")
    _check_fit(plan, replace(found, zones=study.zones))
    st.session_state["intake"] = attempt
    state.load(found)
    update_study(zones=study.zones, previous=study.previous)


def _check_fit(plan: Plan, study: Study | None = None) -> None:
    """Raises if the plan's release cannot be made of this data."""
    if study is None:
        _load_columns(plan.method.keep)
    (Workbench(study) if study else desk().bench).scene(plan)


def _fit_to_new_data() -> None:
    desk().has_plan, chosen = True, choices()
    chosen.by_kind, chosen.notice = {}, ""
    try:
        if chosen.waiting and not state.current().synthetic:
            waiting, chosen.waiting = chosen.waiting, None
            load_plan(waiting)
        elif chosen.method:
            _check_fit(Plan().with_method(chosen.method))
    except LinkcoreError as error:
        chosen.method = None
        chosen.notice = f"Your protections do not fit this file, and are switched off. {error}"


def _load_columns(names: tuple[str, ...]) -> None:
    """Further columns are read from the file only once they are asked for."""
    records = desk().bench.study.a
    loaded = tuple(column.name for column in records.kept)
    if missing := tuple(name for name in names if name not in loaded):
        choice = state.kept("intake", Intake).choices.get("A")
        source = choice.source if choice and not state.current().synthetic else records.path
        if source is None:
            raise SettingsError(f"{records.name} has no column {missing[0]!r} to keep.")
        options = replace(as_read(records), towers=records.towers, keep=loaded + missing)
        update_study(a=replace(read_records(source, options), name=records.name))

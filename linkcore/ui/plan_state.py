"""The visitor's plan, and the one draw of the release that every page measures and exports.

The threshold and the attackers outlast the data. Protections, the secret, releases and pinned
scenarios belong to the loaded data, and go with it.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from linkcore.release.plan import Plan
from linkcore.release.protect import protect
from linkcore.release.protections import Protections
from linkcore.release.secret import new_secret
from linkcore.risk.released import Released
from linkcore.risk.settings import RiskSettings
from linkcore.ui import state


@dataclass(eq=False)
class Desk:
    protections: Protections = field(default_factory=Protections)
    secret: bytes = field(default_factory=new_secret, repr=False)
    latest: tuple[Protections, Released] | None = None


def desk() -> Desk:
    state.current()
    held = vars(st.session_state["visit"])
    if "desk" not in held:
        held["desk"] = Desk()
    found: Desk = held["desk"]
    return found


def current_plan() -> Plan:
    return Plan(state.kept("risk_settings", RiskSettings), desk().protections)


def update_plan(**fields: Any) -> None:
    """Replace the plan's `risk`, its `protections`, or both."""
    plan = replace(current_plan(), **fields)
    st.session_state["risk_settings"], desk().protections = plan.risk, plan.protections


def current_release() -> Released:
    """The same protections always give the same draw, so moving a slider back rolls no new dice."""
    own = desk()
    if own.latest is None or own.latest[0] != own.protections:
        own.latest = own.protections, protect(state.current().a, own.protections, own.secret)
    return own.latest[1]

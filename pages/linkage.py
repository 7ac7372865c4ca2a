"""Linkage: how do the attacks compare, and why was this pair linked?"""

import streamlit as st

from linkcore.linkage.attacks import ATTACKS, DEFAULT_ATTACK
from linkcore.ui import experiment_panels
from linkcore.ui.attack_controls import attack_controls, contenders, tuning_control
from linkcore.ui.link_panels import links_panel
from linkcore.ui.page import friendly_errors, headline, start_page, working
from linkcore.ui.threshold_panel import threshold_panel

study = start_page("Linkage", "Which accounts in the two files can an attacker pair up?")
if study.b is None:
    headline("Linking needs two files, and one is loaded. Add a second on the Data page.")
    st.stop()

with friendly_errors():
    settings = attack_controls()
    tune = study.truth is not None and tuning_control()
    with working("Running the attacks"):
        runs = contenders(study.a, study.b, study.truth, settings, tune)
    by_name = {run.linkage.attack: run for run in runs}

    top = st.container()
    name = st.segmented_control(
        "Look closer at",
        list(ATTACKS),
        default=DEFAULT_ATTACK,
        required=True,
        format_func=lambda name: ATTACKS[name].label,
        key="attack",
        persist_state="session",
        help=" ".join(f"{attack.label} {attack.story}." for attack in ATTACKS.values()),
    )
    with top:
        threshold_panel(runs, by_name[name])

    poisson, truth = by_name["poisson"].linkage, study.truth
    panels = {"Links": lambda: links_panel(by_name[name])}
    if truth:
        panels["Who is found"] = lambda: experiment_panels.quartile_panel(
            by_name[name], truth, settings.resolution.cell_m
        )
        panels["Best trade-off"] = lambda: experiment_panels.trade_off_panel(runs)
    panels["Poisson parameters"] = lambda: experiment_panels.parameters_panel(
        poisson, truth, settings
    )
    panels["Poisson terms"] = lambda: experiment_panels.terms_panel(poisson, truth, settings)
    for tab, panel in zip(st.tabs(list(panels), on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab:
                panel()

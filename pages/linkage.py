"""Linkage: how do the attacks compare, and why was this pair linked?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from linkcore.linkage.attacks import ATTACKS, DEFAULT_ATTACK
from linkcore.ui.linkage.combined import clock_panel, probability_panel
from linkcore.ui.linkage.controls import attack_choice, attack_controls, contender, tuning_control
from linkcore.ui.linkage.experiments import (
    parameters_panel,
    quartile_panel,
    terms_panel,
    trade_off_panel,
)
from linkcore.ui.linkage.threshold import threshold_panel
from linkcore.ui.shared.controls import open_tab
from linkcore.ui.shared.page import (
    friendly_errors,
    show_text,
    start_page,
    working,
    wrap_narrow_columns,
)
from linkcore.ui.shared.second_file import on_one_clock, two_files

study = start_page("Linkage", "Which accounts in the two files can an attacker pair up?")
wrap_narrow_columns()

with friendly_errors():
    study = two_files(study)
    if study.b is None:
        st.stop()
    a, truth, settings = study.a, study.truth, attack_controls()
    tune = truth is not None and tuning_control()
    with working("Running the combined attack"):
        combined = contender(DEFAULT_ATTACK, a, study.b, truth, settings)
    if combined.evaluation and (doubt := combined.evaluation.doubt):
        show_text(doubt, "warning")
    b = on_one_clock(a, study.b)
    with working("Running the other attacks"):
        runs = {DEFAULT_ATTACK: combined}
        others = (name for name in ATTACKS if name not in runs)
        runs |= {name: contender(name, a, b, truth, settings, tune) for name in others}

    chosen, poisson = runs[attack_choice()], runs["poisson"].linkage
    panels: dict[str, Callable[[], None]] = {}
    if truth:
        panels["Who is found"] = partial(quartile_panel, chosen, truth, settings.resolution.cell_m)
        panels["Best trade-off"] = partial(trade_off_panel, list(runs.values()))
    panels["Probabilities"] = partial(probability_panel, combined)
    panels["Clocks"] = partial(clock_panel, combined.linkage)
    panels["Poisson parameters"] = partial(parameters_panel, poisson, truth, settings)
    panels["Poisson terms"] = partial(terms_panel, poisson, truth, settings)

    top = st.container()
    title, tab = open_tab(["Links", *panels], "linkage_tab")
    with top:
        threshold_panel(list(runs.values()), chosen, links_tab=None if title in panels else tab)
    if title in panels:
        with tab:
            panels[title]()

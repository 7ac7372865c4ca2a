"""The Linkage page's versions of Figures 3 to 6 of Riederer et al."""

import streamlit as st

from linkcore.core.units import number_label
from linkcore.figures.linking import experiments as draw
from linkcore.figures.linking.comparison import best_trade_offs
from linkcore.linkage.comparison import Contender
from linkcore.linkage.paper.experiments import (
    accuracy_by_quartile,
    parameters_over_time_bins,
    truncations,
)
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.study import Truth
from linkcore.ui.shared.page import chart, show_text, working
from linkcore.ui.shared.state import remember

_NO_POISSON_LINKS = (
    "The Poisson attack made no link, so there is nothing to show. It needs accounts that were in "
    "one place at one time: try larger cells or time bins, if the files share a period."
)


def trade_off_panel(contenders: list[Contender]) -> None:
    chart(
        best_trade_offs(contenders),
        "Each attack at the eccentricity that best balances being right against finding people, "
        "picked with the truth. Taller bars mean more risk. (The paper's Figure 3.)",
    )


def quartile_panel(contender: Contender, truth: Truth, cell_m: float) -> None:
    if contender.evaluation is None:
        return
    table = remember(accuracy_by_quartile, contender.evaluation, truth, cell_m)
    readings = {
        "records": f"The share that {contender.label} finds with all its links, from the quarter "
        "of people with the fewest records to the quarter with the most.",
        "entropy": "The same, from people who keep to one place to those who spread over many. "
        "(The paper's Figure 4.)",
    }
    for column, (measure, reading) in zip(st.columns(2), readings.items(), strict=True):
        with column:
            chart(draw.quartile_bars(table, measure, contender.linkage.attack), reading)


def parameters_panel(poisson: Linkage, truth: Truth | None, settings: LinkSettings) -> None:
    if not len(poisson):
        show_text(_NO_POISSON_LINKS)
        return
    found = {name: number_label(value) for name, value in poisson.model.parameters.items()}
    text = (
        f"The Poisson attack assumes that A records a visit with chance p1 = {found['p1']}, and B "
        f"with chance p2 = {found['p2']}."
    )
    if "p1_one_pass" in found:
        text += (
            " It estimates them from its own links, links again, and repeats. The paper estimates "
            f"them once, which gives {found['p1_one_pass']} and {found['p2_one_pass']}."
        )
    st.write(text)
    with working("Estimating the parameters for each number of time bins"):
        table = remember(parameters_over_time_bins, poisson.first, poisson.second, truth, settings)
    readings = {
        "p1": "The share of B's visits that A also saw. Shorter bins leave fewer coincidences.",
        "p2": "The share of A's visits that B also saw.",
        "correct": "Where the lines meet, the attacker loses nothing by having to estimate. "
        "(The paper's Figure 5.)",
    }
    shown = [name for name in readings if name in table]
    for column, name in zip(st.columns(len(shown)), shown, strict=True):
        with column:
            chart(draw.over_time_bins(table, name), readings[name], key=f"over-time-bins-{name}")


def terms_panel(poisson: Linkage, truth: Truth | None, settings: LinkSettings) -> None:
    if not len(poisson):
        show_text(_NO_POISSON_LINKS)
        return
    st.write(
        "The paper's score is an infinite series, which it cuts off after a few terms. Linkcore "
        "uses the exact sum. These charts show whether that changes the links."
    )
    with working("Linking with each number of terms"):
        results = remember(truncations, poisson.first, poisson.second, truth, settings)
    columns = st.columns(2 if truth else 1)
    with columns[0]:
        chart(draw.truncated_agreement(results), "A bar as tall as the last means the same links.")
    if truth:
        with columns[1]:
            chart(
                draw.truncated_curves(results),
                "Curves that lie on one another mean that a few terms are enough. "
                "(The paper's Figure 6.)",
            )

"""The parts of the Overlap page."""

import math

import streamlit as st

from linkcore.core.units import duration_label, length_label, number_label
from linkcore.figures.linking.overlap import (
    SIDE_STYLES,
    overlap_against_size,
    overlap_bars,
    overlap_map,
    overlap_timeline,
)
from linkcore.figures.linking.theory import bound_curve, gap_curve, score_distributions
from linkcore.linkage.paper.model_fit import ModelFit, describe_fit, rates_if
from linkcore.linkage.paper.overlap import Overlap, overlap_by_size
from linkcore.linkage.paper.theory import Gap, total_gap
from linkcore.records.binning import Resolution
from linkcore.records.table import Records
from linkcore.ui.shared.live_slider import live_slider
from linkcore.ui.shared.page import chart, headline, note, show_text, working
from linkcore.ui.shared.state import remember

_RECORDS_SWEPT_UNASKED = 1_500_000
_LONGEST_STEP_WITH_HOURS_MIN = 360
_LOWEST_P, _HIGHEST_P = 1e-4, 0.99
_STEP_IN_DECADES = 0.02


def lead(overlap: Overlap, a: Records, b: Records) -> None:
    counts = overlap.counts
    headline(
        f"{counts.people_a:,} of {a.people:,} people in A, and {counts.people_b:,} of "
        f"{b.people:,} in B, share a place and time with someone in the other file."
    )
    if not overlap.shared_places:
        show_text(
            "The files have no place in common at this size, so this page cannot assess them. "
            "Check on the Data page that they cover the same area, or choose larger cells.",
            "warning",
        )
    elif not counts.both:
        show_text(
            f"The files have {overlap.shared_places:,} places in common, but never at the same "
            "time. People may still be linked by their places alone: see the Linkage page. If the "
            "periods should overlap, check the files' time zones.",
            "warning",
        )
    else:
        show_text(
            "This is not a count of people at risk. An attacker can link people by their places "
            f"alone, and the files have {overlap.shared_places:,} places in common. The Linkage "
            "page counts those who are linked."
        )


def where_and_when(overlap: Overlap) -> None:
    st.markdown("A **bin** is one place during one stretch of time. The sidebar sets its size.")
    mapped = "lat" in overlap.by_place
    for column, (side, (label, _)) in zip(st.columns(3), SIDE_STYLES.items(), strict=True):
        with column:
            st.metric(
                f"Bins {label[0].lower()}{label[1:]}",
                f"{getattr(overlap.counts, side):,}",
                help="A bin is in a file if that file has a record in it.",
            )
            if mapped:
                chart(overlap_map(overlap, side), _MAP_NOTES[side], key=f"overlap-map-{side}")
    if not mapped:
        chart(
            overlap_bars(overlap),
            "The files have no coordinates, so these are the places with most bins in both.",
            key="overlap-bars",
        )
    reading = "When each file has records. Green counts the bins that are in both."
    if overlap.step_min <= _LONGEST_STEP_WITH_HOURS_MIN:
        reading += " If A's and B's peaks are always hours apart, check the files' time zones."
    chart(
        overlap_timeline(overlap, duration_label(round(overlap.step_min, 1))),
        reading,
        key="overlap-timeline",
    )


_MAP_NOTES = {
    "a": "A larger dot means more bins. Drag to zoom in.",
    "b": "The same for B, on the same scale.",
    "both": "Where both files have a record at the same time. It need not be the same person's.",
}


def bin_sizes(a: Records, b: Records, resolution: Resolution, overlap: Overlap) -> None:
    if len(a) + len(b) > _RECORDS_SWEPT_UNASKED and not st.toggle(
        "Try other bin sizes", help="Bins both files up to twelve more times, which takes a while."
    ):
        return
    with working("Trying other bin sizes"):
        table = remember(overlap_by_size, a, b, resolution)
    charts = {
        "cell_m": (
            (resolution.cell_m, "Cell size", length_label),
            "With larger cells the files meet more often. Each bin then holds more people, so a "
            "meeting says less about who is who.",
        ),
        "window_min": (
            (overlap.window_min, "Time bin", duration_label),
            "The same for longer stretches of time. The grey bar marks your setting.",
        ),
    }
    varied = table.groupby("varied")
    for column, (name, trials) in zip(st.columns(varied.ngroups), varied, strict=True):
        axis, how_to_read = charts[str(name)]
        with column:
            chart(overlap_against_size(trials, *axis), how_to_read, key=f"overlap-size-{name}")


def promised_gap(fit: ModelFit) -> None:
    st.markdown(
        "The Poisson attack gives a score to every pair of accounts. If people had no habits, one "
        "person's two accounts (a *true pair*) would score above zero on average, and two "
        "strangers (a *false pair*) below it. This is Lemma 2 of Riederer et al. (2016). The wider "
        "the gap between the two, the easier the attack. The verdict does not depend on it."
    )
    show_text(describe_fit(fit), "warning" if fit.fits is False else "info")
    _show_gap(fit.gap)
    note(
        f"These assume that A records a visit with chance p1 = {number_label(fit.model.p1)}, and B "
        f"with chance p2 = {number_label(fit.model.p2)}. Both are estimated from the attack's own "
        "links. Strangers also meet by chance, so even unrelated files show some gap."
    )
    predicted, observed = st.columns(2)
    with predicted:
        st.markdown("**Predicted by the model**")
        chart(
            score_distributions(fit, observed=False),
            "The further apart the two colours lie, the better the score tells pairs apart.",
            key="scores-predicted",
        )
    with observed:
        st.markdown("**Observed in these files**")
        chart(
            score_distributions(fit, observed=True),
            "If the files fit the model, the two charts look alike."
            if fit.has_truth
            else "Links are chosen for their high scores, so they stand out even when wrong.",
            key="scores-observed",
        )
    note("In both charts, the outermost bars also count the scores that are off the scale.")


def _show_gap(gap: Gap) -> None:
    spread = "The model's mean total score, and its standard deviation."
    with st.container(horizontal=True, gap="medium"):
        for label, value, help_text in (
            ("A true pair expects", _mean_and_spread(gap.true_mean, gap.true_sd), spread),
            ("A false pair expects", _mean_and_spread(gap.false_mean, gap.false_sd), spread),
            ("Total gap", number_label(gap.size), "The difference between the two means."),
            (
                "Gap in standard deviations",
                number_label(gap.separation),
                "Under 1, strangers often outscore the right account by luck.",
            ),
        ):
            st.metric(label, value, help=help_text, width="content")


def _mean_and_spread(mean: float, sd: float) -> str:
    return f"{'+' * int(mean > 0)}{number_label(mean)} ± {number_label(sd)}"


@st.fragment
def explore_gap(fit: ModelFit) -> None:
    model = fit.model
    chosen = []
    for column, name, side, estimate in zip(
        st.columns(2), ("p1", "p2"), "AB", (model.p1, model.p2), strict=True
    ):
        with column:
            value = live_slider(
                f"{name}: chance that {side} records a visit",
                min(_LOWEST_P, 10 ** math.floor(math.log10(estimate) - 1)),
                max(_HIGHEST_P, estimate),
                estimate,
                _STEP_IN_DECADES,
                # A new estimate, from other files or other bins, moves the slider to it.
                key=f"lemma-{name}-{estimate:.3e}",
                help=f"A probability, estimated from these files as {number_label(estimate)}. "
                "Equal distances along the slider multiply it by the same factor.",
                logarithmic=True,
            )
        chosen.append(value)
    p1, p2 = chosen
    rates = rates_if(model, p1, p2)
    gap = total_gap(rates, model.bins.clock.count, p1, p2)
    st.markdown(
        f"At p1 = {number_label(p1)} and p2 = {number_label(p2)}, files of this size would have a "
        f"total gap of **{number_label(gap.size)}**, or **{number_label(gap.separation)}** "
        "standard deviations."
    )
    linear, logarithmic = st.columns(2)
    with linear:
        chart(
            gap_curve(p1, p2, rates),
            "However busy a place is (λ), a true pair expects more than zero and a false pair "
            "less. That is Lemma 2.",
            key="gap-curve",
        )
    with logarithmic:
        chart(
            bound_curve(p1, p2, rates),
            "The same on a logarithmic axis. The grey line is the paper's lower bound for a true "
            "pair, and is solid where the paper proves it.",
            key="bound-curve",
        )


def formulas() -> None:
    with st.expander("The formulas"):
        st.markdown(
            "A person visits a bin Poisson(λ) times, and the files record each visit with chances "
            "p1 and p2. A bin's score compares the chance of its two counts for one person and "
            "for two:"
        )
        st.latex(r"\ln\varphi = \ln\frac{P(a_1, a_2)}{P(a_1)\,P(a_2)}")
        st.markdown("Its exact expectations are a mutual information and a divergence:")
        st.latex(
            r"\mathbb{E}_\text{true}\ln\varphi = I(A_1; A_2) > 0 \qquad"
            r"\mathbb{E}_\text{false}\ln\varphi = -\mathrm{KL}(P_1 P_2 \,\|\, P) < 0"
        )
        st.markdown("Riederer et al. (2016) prove a lower bound, for small λ only:")
        st.latex(
            r"I(A_1; A_2) \ge \tfrac12 \lambda^2 p_1^2 p_2^2 (p_1 + p_2 - p_1 p_2)^2"
            r"\quad\text{if}\quad \lambda < \frac{p_1^2 p_2^2}{8 (p_1 + p_2)^2}"
        )

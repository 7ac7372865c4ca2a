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
from linkcore.linkage.paper.theory import Gap, bound_limit, total_gap
from linkcore.records.binning import Resolution
from linkcore.records.table import Records
from linkcore.ui.shared.live_slider import live_slider
from linkcore.ui.shared.page import chart, headline, note, show_text, working
from linkcore.ui.shared.state import remember

_RECORDS_SWEPT_UNASKED = 1_500_000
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
        note(
            f"The files have {overlap.shared_places:,} places in common. A bin is one place during "
            "one stretch of time. People can also be linked by their places alone, without ever "
            "sharing a bin: the Linkage page counts them."
        )


def where_and_when(overlap: Overlap) -> None:
    mapped = "lat" in overlap.by_place
    for column, (side, (label, _)) in zip(st.columns(3), SIDE_STYLES.items(), strict=True):
        with column:
            st.metric(
                f"Bins {label[0].lower()}{label[1:]}",
                f"{getattr(overlap.counts, side):,}",
                help="A bin is one place during one time bin. It is in a file that has a record "
                "there.",
            )
            if mapped:
                chart(overlap_map(overlap, side), _MAP_NOTES[side], key=f"overlap-map-{side}")
    if not mapped:
        chart(
            overlap_bars(overlap),
            "The files have no coordinates, so these are the places with most bins in both.",
            key="overlap-bars",
        )
    chart(
        overlap_timeline(overlap, duration_label(round(overlap.step_min, 1))),
        "The green area is where the files meet. Peaks that are always some hours apart suggest "
        "that one file has the wrong time zone.",
        key="overlap-timeline",
    )


_MAP_NOTES = {
    "a": "A larger dot is a place where A has records in more time bins.",
    "b": "The same for B, on the same scale.",
    "both": "Both files at once, though not always through the same person.",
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
            "Larger cells meet more often, but hold larger crowds, so each meeting says less.",
        ),
        "window_min": (
            (overlap.window_min, "Time bin", duration_label),
            "The green line is the overlap, the dotted one the crowd, and the bar your setting.",
        ),
    }
    varied = table.groupby("varied")
    for column, (name, trials) in zip(st.columns(varied.ngroups), varied, strict=True):
        axis, how_to_read = charts[str(name)]
        with column:
            chart(overlap_against_size(trials, *axis), how_to_read, key=f"overlap-size-{name}")


def promised_gap(fit: ModelFit) -> None:
    st.markdown(
        "If people moved at random, one person's two accounts would expect a positive score and "
        "two strangers a negative one (Lemma 2 of Riederer et al., 2016). The wider the gap, the "
        "easier the link. This is background: the verdict does not rest on it."
    )
    _show_gap(fit.gap)
    note(
        f"Summed over all {len(fit.model.rate) * fit.model.bins.clock.count:,} bins, empty ones "
        f"included, if A records a visit with chance p1 = {number_label(fit.model.p1)} and B with "
        f"p2 = {number_label(fit.model.p2)}. These are estimated from the attack's own links, and "
        "chance meetings raise them, even between unrelated files."
    )
    show_text(describe_fit(fit), "warning" if fit.fits is False else "info")
    predicted, observed = st.columns(2)
    with predicted:
        st.markdown("**Predicted by the model**")
        chart(
            score_distributions(fit, observed=False),
            "The less the colours overlap, the better the score tells pairs apart.",
            key="scores-predicted",
        )
    with observed:
        st.markdown("**Observed in these files**")
        chart(
            score_distributions(fit, observed=True),
            "If the files fit the model, the two charts look alike. The end bars hold all beyond."
            if fit.has_truth
            else "Links are chosen for their high scores, so they stand out even when wrong. The "
            "end bars hold all beyond.",
            key="scores-observed",
        )


def _show_gap(gap: Gap) -> None:
    spread = "The model's mean total score, and its standard deviation."
    with st.container(horizontal=True, gap="medium"):
        for label, value, help_text in (
            ("A true pair expects", _mean_and_spread(gap.true_mean, gap.true_sd), spread),
            ("A false pair expects", _mean_and_spread(gap.false_mean, gap.false_sd), spread),
            ("Total gap", number_label(gap.size), "The difference between the two means."),
            (
                "Gap in deviations",
                number_label(gap.separation),
                "Standard deviations. Under 1, strangers often outscore the right account by luck.",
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
            f"On a log axis. The paper's bound is proved for λ under {bound_limit(p1, p2):.2g}.",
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

"""The top of the Linkage page: everything that follows the eccentricity slider.

The attacks' eccentricities are on different scales, so each attack has a threshold of its own.
"""

import math

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linkcore.figures.linking.comparison import margins, move_dots, precision_recall
from linkcore.figures.theme import ATTACK_COLOURS
from linkcore.io.write import csv_bytes
from linkcore.linkage.attacks import ATTACKS
from linkcore.linkage.comparison import Contender, eccentricity_range, standings
from linkcore.ui.linkage.links import links_panel
from linkcore.ui.shared.live_slider import live_slider
from linkcore.ui.shared.page import chart, headline, note
from linkcore.ui.shared.state import picks
from linkcore.ui.shared.tables import show_table
from linkcore.ui.shared.text import colour_key

_COLUMNS = {
    "attack": ("Attack", "{}"),
    "threshold": ("Threshold", "{}"),
    "links": ("Links", "{:,}"),
    "expected": ("Right, by its own estimate", "{:,.0f}"),
    "correct": ("Correct", "{:,}"),
    "precision": ("Precision", "{:.0%}"),
    "recall": ("Recall", "{:.0%}"),
}
_ALL_LINKS = -math.inf


def threshold_panel(
    contenders: list[Contender], chosen: Contender, links_tab: DeltaGenerator | None
) -> None:
    """The curves are made once here, so that a drag only has to move the dots."""
    span = eccentricity_range([chosen])
    figure = precision_recall(contenders) if chosen.evaluation else margins(chosen, span)
    # Fitting the margins would make the browser draw the chart twice at each step.
    margin = {"l": 72, "r": 20, "t": 12, "b": 48, "autoexpand": False}
    figure.update_layout(margin=margin, showlegend=False)
    _follow_slider(contenders, chosen, span, figure, links_tab)


@st.fragment
def _follow_slider(
    contenders: list[Contender],
    chosen: Contender,
    span: tuple[float, float],
    figure: go.Figure,
    links_tab: DeltaGenerator | None,
) -> None:
    lead = st.container(key="linkage-lead")
    left, right = st.columns([4, 3], gap="medium")
    with right:
        threshold = _slider(chosen, span)
        table = pd.concat([_standing(each) for each in contenders], ignore_index=True)
        own = table.iloc[contenders.index(chosen)]
        show_table(_formatted(table))
        _download(chosen, threshold, own["links"])
        note(
            "Eccentricity is how far a link's score stands above the next candidate's. Raise the "
            "threshold to keep fewer, surer links."
        )
    with lead:
        headline(_lead(own, chosen))
        note(_context(contenders, chosen, threshold))
    with left:
        if chosen.evaluation:
            colour_key({each.label: ATTACK_COLOURS[each.linkage.attack] for each in contenders})
            move_dots(figure, table["recall"], table["precision"])
            reading = (
                "The nearer a curve comes to the top right, the stronger the attack. Each dot is "
                "at its attack's threshold."
            )
        else:
            move_dots(figure, [max(threshold, span[0])], [own["links"]])
            reading = "A link that stands out need not be right: unrelated files give some too."
        chart(figure, reading, key="threshold-chart")
    if links_tab:
        with links_tab:
            links_panel(chosen, threshold)


def _key(contender: Contender) -> str:
    return f"eccentricity-{contender.linkage.attack}"


def _slider(chosen: Contender, span: tuple[float, float]) -> float:
    value = live_slider(
        f"Eccentricity threshold of {ATTACKS[chosen.linkage.attack].label}",
        *span,
        span[0],
        0.05,
        key=_key(chosen),
        store=picks(),
        lowest_label="none",
        help="The attacker keeps a link only if it beats the next best candidate by this many "
        "standard deviations. Higher gives fewer, surer links; the far left keeps them all.",
    )
    # The far left must go on meaning "all" when another setting changes the slider's range.
    threshold = picks()[_key(chosen)] = value if value > span[0] else _ALL_LINKS
    return threshold


def _standing(contender: Contender) -> pd.DataFrame:
    threshold = picks().get(_key(contender), _ALL_LINKS)
    shown = "none" if threshold == _ALL_LINKS else f"{threshold:.2f}"
    return standings([contender], threshold).assign(threshold=shown)


def _download(chosen: Contender, threshold: float, links: int) -> None:
    name = chosen.linkage.attack + "-tuned" * chosen.tuned_with_truth
    st.download_button(
        f"Download {links:,} {ATTACKS[chosen.linkage.attack].label} link{'s' * int(links != 1)}",
        lambda: csv_bytes(chosen.linkage.at_least(threshold).to_frame()),
        f"links-{name}{f'-from-{threshold:.2f}' * (threshold != _ALL_LINKS)}.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        key="download-links",
    )


def _lead(own: pd.Series, chosen: Contender) -> str:
    if chosen.evaluation:
        who = "people in the truth file" if chosen.evaluation.unknown.any() else "people"
        return (
            f"{own['correct']:,} of {chosen.evaluation.true_pairs:,} {who} were linked correctly "
            f"by {chosen.label}, which makes {own['links']:,} links; guessing would link "
            f"{'1' if chosen.evaluation.chance > 0.5 else 'none'}."
        )
    text = f"The {chosen.label} attack makes {own['links']:,} links"
    if pd.notna(own["expected"]):
        text += f", and estimates that {own['expected']:,.0f} are right"
    return f"{text}. Only a truth file can check them."


def _context(contenders: list[Contender], chosen: Contender, threshold: float) -> str:
    """Adds the best attack's count, so that a weak attack is not mistaken for the risk."""
    text = f"{chosen.label} {ATTACKS[chosen.linkage.attack].story}."
    best = max(contenders, key=_people_found)
    if _people_found(best) > _people_found(chosen) or threshold != _ALL_LINKS:
        verb = "finds" if best.evaluation else "expects to find"
        text += f" With all its links, {best.label} {verb} {_people_found(best):,.0f} people."
    if chosen.evaluation and (unknown := chosen.evaluation.unknown.sum()):
        text += (
            f" The truth file says nothing about {unknown:,} of all the links, so more people may "
            "be linked. Precision is measured on the people whom it lists."
        )
    return text


def _people_found(contender: Contender) -> float:
    if contender.evaluation:
        return contender.evaluation.correct
    return contender.linkage.expected_correct or 0


def _formatted(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            title: ["–" if pd.isna(value) else form.format(value) for value in table[name]]
            for name, (title, form) in _COLUMNS.items()
            if name in table
        }
    )

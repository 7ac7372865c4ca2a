"""The Mobility graphs page's panels on privacy loss."""

import pandas as pd
import streamlit as st

from linkcore.figures import graphs as draw
from linkcore.figures.graph_drawings import MOST_PLACES_DRAWN, Drawing, draw_graphs
from linkcore.figures.theme import COLOUR_A, COLOUR_B, NEUTRAL
from linkcore.graphs.kernels import KERNELS
from linkcore.graphs.ranking import random_ranks
from linkcore.graphs.threat import PrivacyLoss, found_in_top_ten, measure_privacy_loss, vary_setting
from linkcore.io.write import csv_bytes
from linkcore.ui.graphs.controls import GraphChoices
from linkcore.ui.graphs.shapes import short_id
from linkcore.ui.shared.page import chart, headline, note, working
from linkcore.ui.shared.state import remember
from linkcore.ui.shared.tables import choose_row, show_table

_SUMMARY = {
    "top1": ("First", "{:.1%}"),
    "top10": ("Top 10", "{:.1%}"),
    "mean_rank": ("Mean rank", "{:,.0f}"),
    "mean": ("Mean loss", "{:z.2f}"),
    "median": ("Median loss", "{:z.2f}"),
}
_PEOPLE_COLUMNS = {
    "user": st.column_config.TextColumn("Person"),
    "rank": st.column_config.NumberColumn("Rank", format="%.0f"),
    "privacy_loss": st.column_config.NumberColumn("Privacy loss", format="%.2f"),
    "best_wrong": st.column_config.TextColumn("Best wrong candidate"),
}
_TAKEAWAYS = {
    "top_n": ("Fewer places", "keeping fewer places need not protect people"),
    "drop_share": ("No rare transitions", "rare transitions add nothing for the attacker"),
    "directed": ("No direction", "the direction of moves helps the attacker"),
    "labelled": ("No labels", "knowing how often places are visited helps the attacker"),
}


def _loss(choices: GraphChoices) -> PrivacyLoss:
    with working("Ranking the candidates with each kernel"):
        return remember(measure_privacy_loss, choices.threat(), choices.settings, seed=choices.seed)


def loss_panel(choices: GraphChoices) -> None:
    loss = _loss(choices)
    best = loss.ranks[loss.strongest]
    headline(
        f"{KERNELS[loss.strongest].label} puts {best.within(10).sum():,.0f} of {len(best):,} "
        "people among its first 10 guesses; guessing would put "
        f"{len(best) * loss.uninformed.within(10).mean():,.0f}."
    )
    note(
        "The attacker knows whose each graph of A is, and is shown those of B without names."
        if choices.across_files
        else "Each person's period is cut in two, 30% to 70% of the way through. The attacker "
        "knows whose each earlier graph is, and is shown the later ones without names."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            draw.rank_curves(loss),
            "The attacker tries the most similar graphs first. The higher a curve, the sooner "
            "the right person comes up.",
        )
    with right:
        show_table(_summary_table(loss))
        st.download_button(
            "Download each person's privacy loss",
            lambda: csv_bytes(loss.to_frame()),
            "privacy_loss.csv",
            "text/csv",
            on_click="ignore",
            help="A row for each person and kernel, as CSV.",
        )
    chart(
        draw.loss_boxes(loss),
        "A loss of 3 means that the attacker's belief in the right person is 4 times a blind "
        "guess's. Boxes hold the middle half of people, and diamonds mark means. Compare medians "
        "with the dashed line, not with 0: that is where a random ranking puts them.",
    )
    with st.expander("How this is computed"):
        st.latex(r"\text{privacy loss} = \frac{n}{\text{rank} \cdot H_n} - 1")
        st.write(
            "The attacker's belief in each of the $n$ candidates is proportional to 1/rank, and "
            r"$H_n = 1 + 1/2 + \dots + 1/n$. Tied candidates share their belief equally."
        )
        st.write("\n".join(f"- **{k.label}** {k.story}." for k in KERNELS.values()))


def _summary_table(loss: PrivacyLoss) -> pd.DataFrame:
    rows = {KERNELS[name].label: row for name, row in loss.summaries().items()}
    rows["Random ranking"] = loss.uninformed.summary()
    return pd.DataFrame(
        {"Kernel": label}
        | {title: form.format(row[key]) for key, (title, form) in _SUMMARY.items()}
        for label, row in rows.items()
    )


def person_panel(choices: GraphChoices) -> None:
    _people(_loss(choices), choices.across_files)


@st.fragment
def _people(loss: PrivacyLoss, across_files: bool) -> None:
    name = st.segmented_control(
        "Ranked by",
        list(loss.ranks),
        default=loss.strongest,
        required=True,
        format_func=lambda name: KERNELS[name].label,
        key="graphs_kernel",
        persist_state="session",
        help=" ".join(f"{kernel.label} {kernel.story}." for kernel in KERNELS.values()),
    )
    picture = st.container()
    table = loss.people(name).sort_values("privacy_loss", ascending=False, kind="stable")
    row = choose_row(
        table,
        _PEOPLE_COLUMNS,
        caption="Greatest loss first. Select a person to see their graphs.",
        height=280,
        key=f"graphs-people-{id(loss)}-{name}",
    )
    pair = int(table.index[row])
    ids, truth, ranks = loss.threat.known_ids, loss.threat.truth, loss.ranks[name]
    person, rival = int(truth.a[pair]), int(ranks.rival[pair])
    known, hidden = ("in A", "in B") if across_files else ("earlier", "later")
    drawings = [
        Drawing(loss.known, person, f"{short_id(ids[person])}, {known}", COLOUR_A),
        Drawing(loss.hidden, int(truth.b[pair]), f"The same person, {hidden}", COLOUR_B),
    ]
    if rival >= 0:
        drawings.append(Drawing(loss.known, rival, f"Best wrong: {short_id(ids[rival])}", NEUTRAL))
    with picture:
        chart(
            draw_graphs(drawings, slots=3, weighted=True, height=330),
            f"Shown the middle graph, the attacker puts the left one at rank "
            f"{ranks.rank[pair]:,.0f} of {ranks.candidates:,}. Larger dots have more visits and "
            f"thicker lines more moves; up to {MOST_PLACES_DRAWN} places are drawn, clockwise "
            "from the busiest.",
            key="three-graphs",
        )


@st.fragment
def takeaways_panel(choices: GraphChoices) -> None:
    with st.container(horizontal=True, gap="large"):
        field = st.segmented_control(
            "Release the graphs with",
            list(_TAKEAWAYS),
            default="top_n",
            required=True,
            format_func=lambda field: _TAKEAWAYS[field][0],
            key="graphs_takeaway",
            persist_state="session",
            help="Changes this one setting and runs every kernel again.",
        )
        measure = st.selectbox(
            "Measure",
            list(draw.MEASURES),
            format_func=lambda measure: draw.MEASURES[measure][0],
            key="graphs_measure",
            persist_state="session",
            width=240,
            help="A higher share or loss, or a lower rank, means more risk.",
        )
    with working("Running every kernel at each setting"):
        threat = choices.threat()
        table = remember(vary_setting, threat, choices.settings, field, choices.seed)
    title, labels = _axis(field, list(table["value"].unique()))
    st.write(f"Manousakas et al. found that {_TAKEAWAYS[field][1]}. On these data:")
    found = found_in_top_ten(table, len(threat.truth)).rename(columns=labels)
    found = found.rename_axis(f"In the top 10, of {len(threat.truth):,} people").reset_index()
    show_table(found)
    chance = random_ranks(threat.known.people).summary()[measure]
    chart(
        draw.setting_effects(table, measure, labels, title, chance),
        "A change protects people only as far as it brings every line to the dashed one. Small "
        "differences are luck: try another seed under Attack settings.",
        key="setting-effects",
    )


def _axis(field: str, values: list[float]) -> tuple[str, dict[float, str]]:
    if field == "top_n":
        return "Places in each graph", {value: f"Top {value}" for value in values}
    if field == "drop_share":
        return "Transitions dropped", {value: f"{value:.0%}" for value in values}
    title = "Direction of moves" if field == "directed" else "Frequency labels"
    return title, {True: "Kept", False: "Removed"}

"""The Mobility graphs page's panels on privacy loss."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from linkcore.figures import graphs as draw
from linkcore.figures.graph_drawings import MOST_PLACES_DRAWN, Drawing, draw_graphs
from linkcore.figures.theme import COLOUR_A, COLOUR_B, NEUTRAL
from linkcore.graphs.matching.kernels import KERNELS, describe_engines
from linkcore.graphs.matching.ranking import random_ranks
from linkcore.graphs.matching.threat import (
    PrivacyLoss,
    Threat,
    found_in_top_ten,
    measure_privacy_loss,
    vary_setting,
)
from linkcore.io.write import csv_bytes
from linkcore.ui.graphs.controls import RANK_EVERYONE, GraphChoices, places_control
from linkcore.ui.graphs.person import choose_person, person_pick, short_id
from linkcore.ui.shared.page import chart, headline, note, show_text, working
from linkcore.ui.shared.state import picks, remember
from linkcore.ui.shared.tables import choose_row, show_table
from linkcore.ui.shared.text import colour_key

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
    "best_wrong": st.column_config.TextColumn("Closest stranger"),
}
_TAKEAWAYS = {
    "top_n": ("Fewer places", "keeping fewer places need not protect people"),
    "drop_share": ("No rare moves", "rare moves add nothing for the attacker"),
    "directed": ("No direction", "the direction of moves helps the attacker"),
    "labelled": ("No labels", "knowing how often places are visited helps the attacker"),
}


def _loss(choices: GraphChoices, top_n: int) -> PrivacyLoss:
    settings = replace(choices.settings, top_n=top_n)
    with working("Ranking the candidates with each kernel"):
        return remember(measure_privacy_loss, choices.threat(), settings, seed=choices.seed)


def _people_ranked(choices: GraphChoices) -> str:
    ranked, everyone = len(choices.threat().truth), len(choices.everyone)
    return f"{ranked:,} people" + f" (a random sample of the {everyone:,})" * (ranked < everyone)


def _by_chance(threat: Threat, guesses: int) -> str:
    """How many of the ranked people a random order would find within this many guesses."""
    share = random_ranks(threat.known.people).within(guesses).mean()
    return f"{len(threat.truth) * share:,.0f}"


def _offer_everyone(choices: GraphChoices, purpose: str) -> None:
    st.button(
        f"Rank all {len(choices.everyone):,} people{purpose}",
        on_click=picks().update,
        args=({RANK_EVERYONE: True},),
        help="The shares will hardly change, as the sample is already ranked among everyone.",
    )


def loss_panel(choices: GraphChoices) -> None:
    lead, top_n = st.container(), places_control()
    loss = _loss(choices, top_n)
    best = loss.ranks[loss.strongest]
    with lead:
        headline(
            f"With graphs of up to {top_n} places, the best attack "
            f"({KERNELS[loss.strongest].label}) has {best.within(10).sum():,.0f} of "
            f"{_people_ranked(choices)} among its first 10 guesses; chance would give "
            f"{_by_chance(loss.threat, 10)}."
        )
        story = (
            "The attacker has the graphs of A with names, and must put names to those of B."
            if choices.across_files
            else "Each person's records are cut into an earlier and a later part. The attacker "
            "has the earlier graphs with names, and must put names to the later ones."
        )
        note(f"{story} A kernel is one way of scoring how alike two graphs are.")
    left, right = st.columns(2, gap="medium")
    with left:
        colour_key(draw.KERNEL_KEY)
        chart(
            draw.rank_curves(loss),
            "The attacker tries the most similar graphs first. The higher a curve, the sooner "
            "the right person comes up. The dashed line is guessing.",
        )
    with right:
        show_table(_summary_table(loss))
        note(
            "First and Top 10 are the shares of people found within one and ten guesses. Rank is "
            "where the right person comes in the list. The chart below explains loss."
        )
        if len(best) < len(choices.everyone):
            _offer_everyone(choices, ", for a download")
        else:
            st.download_button(
                "Download each person's privacy loss",
                lambda: csv_bytes(loss.to_frame()),
                "privacy_loss.csv",
                "text/csv",
                on_click="ignore",
                icon=":material/download:",
                help="A row for each person and kernel, as CSV.",
            )
    chart(
        draw.loss_boxes(loss),
        "A loss of 3 means that the attacker thinks the right person 4 times as likely as a blind "
        "guess would. Each box holds the middle half of the people; its line is the median and "
        "the diamond is the mean. A random ranking has a mean of 0, and its median is the dashed "
        "line.",
    )
    with st.expander("How this is computed"):
        st.latex(r"\text{privacy loss} = \frac{n}{\text{rank} \cdot H_n} - 1")
        st.write(
            "The attacker's belief in each of the $n$ candidates is proportional to 1/rank, and "
            r"$H_n = 1 + 1/2 + \dots + 1/n$. Tied candidates share their belief equally."
        )
        st.write("\n".join(f"- **{k.label}** {k.story}." for k in KERNELS.values()))
        note(describe_engines(loss.by_grakel))


def _summary_table(loss: PrivacyLoss) -> pd.DataFrame:
    rows = {KERNELS[name].label: row for name, row in loss.summaries().items()}
    rows["Random ranking"] = loss.uninformed.summary()
    return pd.DataFrame(
        {"Kernel": label}
        | {title: form.format(row[key]) for key, (title, form) in _SUMMARY.items()}
        for label, row in rows.items()
    )


def person_panel(choices: GraphChoices) -> None:
    lead, top_n = st.container(), places_control()
    loss = _loss(choices, top_n)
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
    with lead:
        headline(
            f"With graphs of up to {top_n} places, {KERNELS[name].label} names "
            f"{loss.ranks[name].within(1).sum():,.0f} of {_people_ranked(choices)} at the first "
            f"guess; chance would give {_by_chance(loss.threat, 1)}."
        )
    if len(loss.threat.truth) < len(choices.everyone):
        _offer_everyone(choices, "")
    _people(loss, name, choices)


@st.fragment
def _people(loss: PrivacyLoss, kernel: str, choices: GraphChoices) -> None:
    table = loss.people(kernel).set_index(loss.threat.truth.a)
    table = table.sort_values("privacy_loss", ascending=False, kind="stable")
    file, box, picture = choices.named_file, st.container(), st.container()
    row = choose_row(
        table,
        _PEOPLE_COLUMNS,
        caption="Select a person to see their graphs.",
        height=280,
        key="graphs-people",
        pick=person_pick(file),
    )
    with box:
        person = choose_person(file, suggested=int(table.index[row]))
    with picture:
        if person not in table.index:
            show_text(f"{file.user_ids[person]} was not ranked, so the first listed is drawn.")
        _draw_person(loss, kernel, int(table.index[row]), choices.across_files)


def _draw_person(loss: PrivacyLoss, kernel: str, person: int, across_files: bool) -> None:
    ids, truth, ranks = loss.threat.known_ids, loss.threat.truth, loss.ranks[kernel]
    pair = int((truth.a == person).argmax())
    known, hidden = ("in A", "in B") if across_files else ("earlier", "later")
    drawings = [
        Drawing(loss.known, person, f"{short_id(ids[person])}\n{known}", COLOUR_A),
        Drawing(loss.hidden, int(truth.b[pair]), f"The same person\n{hidden}", COLOUR_B),
    ]
    if (rival := int(ranks.rival[pair])) >= 0:
        drawings.append(
            Drawing(loss.known, rival, f"Closest stranger\n{short_id(ids[rival])}", NEUTRAL)
        )
    chart(
        draw_graphs(drawings, slots=3, weighted=True, height=330),
        f"The attacker must name the middle graph. It puts the left one, {ids[person]}, at rank "
        f"{ranks.rank[pair]:,.0f} of {ranks.candidates:,}. Larger dots have more visits and "
        f"thicker lines more moves. Up to {MOST_PLACES_DRAWN} places are drawn, clockwise from "
        "the busiest.",
        key="three-graphs",
    )


@st.fragment
def takeaways_panel(choices: GraphChoices) -> None:
    lead = st.container()
    with st.container(horizontal=True, gap="medium"):
        field = st.segmented_control(
            "Release the graphs with",
            list(_TAKEAWAYS),
            default="top_n",
            required=True,
            format_func=lambda field: _TAKEAWAYS[field][0],
            key="graphs_takeaway",
            wrap=True,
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
    settings = choices.settings
    if field != "top_n":
        settings = replace(settings, top_n=places_control())
    with working("Running every kernel at each setting"):
        threat = choices.threat()
        table = remember(vary_setting, threat, settings, field, choices.seed)
    title, labels = _axis(field, list(table["value"].unique()))
    st.write(f"Manousakas et al. found that {_TAKEAWAYS[field][1]}. On these data:")
    unit = " places" * (field == "top_n")
    found = found_in_top_ten(table, len(threat.truth)).rename(columns=lambda v: labels[v] + unit)
    with lead:
        headline(
            f"As this setting changes, the best attack has from {found.max().min():,} to "
            f"{found.max().max():,} of {_people_ranked(choices)} among its first 10 guesses; "
            f"chance would give {_by_chance(threat, 10)}."
        )
    found = found.rename_axis("People found within 10 guesses").reset_index()
    show_table(found)
    chance = random_ranks(threat.known.people).summary()[measure]
    colour_key(draw.KERNEL_KEY)
    chart(
        draw.setting_effects(table, measure, labels, title, chance),
        "The dashed line is guessing. A change protects people only if it brings every line "
        "close to that. Small differences are luck: try another seed under Attack settings.",
        key="setting-effects",
    )


def _axis(field: str, values: list[float]) -> tuple[str, dict[float, str]]:
    if field == "top_n":
        return "Places in each graph", {value: f"{value}" for value in values}
    if field == "drop_share":
        return "Rare moves dropped", {value: f"{value:.0%}" for value in values}
    title = "Direction of moves" if field == "directed" else "Frequency labels"
    return title, {True: "Kept", False: "Removed"}

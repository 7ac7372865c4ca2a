"""The Mobility graphs page's panels on unique shapes and on the graphs' statistics."""

import pandas as pd
import streamlit as st

from linkcore.figures import graphs as draw
from linkcore.figures.graph_drawings import Drawing, draw_graphs
from linkcore.figures.theme import NEUTRAL
from linkcore.graphs.identity.identifiability import Classes, Identifiability
from linkcore.graphs.networks import Graphs, GraphSettings, build_graphs
from linkcore.graphs.order import HIGHEST_ORDER
from linkcore.graphs.statistics import describe_graphs
from linkcore.graphs.walks import Walks
from linkcore.records.table import Records
from linkcore.ui.graphs.controls import GraphChoices, places_control
from linkcore.ui.graphs.person import choose_person, short_id
from linkcore.ui.shared.page import chart, headline, note, show_chart, working
from linkcore.ui.shared.state import remember
from linkcore.ui.shared.tables import show_table

_IN_A_ROW = 3
_MOST_DRAWN = 2 * _IN_A_ROW


def _curves(result: Identifiability, directed: bool) -> Classes:
    """The lead sentence and the curves. Returns the classes at the chosen N."""
    lead = st.container()
    left, right = st.columns([3, 2], gap="medium")
    with right:
        n = st.slider(
            "Places kept for each person (N)",
            1,
            result.max_n,
            5,
            key="graphs_n",
            persist_state="session",
            help="Each graph keeps a person's N most visited places and the moves between them.",
        )
        show_table(_standings(result, n))
    classes = result.at(n, directed)
    with lead:
        headline(_lead(result, classes))
        note(
            "A graph has a dot for each place and a line for each move, with no map or clock. A "
            "unique shape exposes someone only if an attacker can recognise it in another period. "
            "The Privacy loss tab tests that."
        )
    with left:
        chart(
            draw.unique_shares(result, n),
            "Directed graphs keep the direction of each move. The grey bar marks your N, and a "
            "dotted line the first N with as many possible shapes as there are people.",
            key="unique-shares",
        )
    return classes


def _lead(result: Identifiability, classes: Classes) -> str:
    places = "most visited place" if classes.n == 1 else f"{classes.n} most visited places"
    text = (
        f"{classes.unique:,} of {result.people:,} people have a graph of their {places} that "
        "nobody else has"
    )
    most = max(result.curve(classes.directed), key=lambda other: other.unique)
    if most.unique > classes.unique:
        text += f"; with {most.n} places, {most.unique:,} do"
    return f"{text}."


def _standings(result: Identifiability, n: int) -> pd.DataFrame:
    table = {
        "": [
            "People with a unique shape",
            "People with the median person's shape",
            "People with the rarest shape (k)",
            "Everyone is unique at N =",
            "Enough shapes for everyone at N =",
        ]
    }
    for directed, name in draw.DIRECTION_NAMES.items():
        classes = result.at(n, directed)
        table[name] = [
            *(f"{value:,.0f}" for value in (classes.unique, classes.median_class, classes.k)),
            str(result.all_unique_at(directed) or f"not by {result.max_n}"),
            str(result.bound(directed)),
        ]
    return pd.DataFrame(table)


def shapes_panel(result: Identifiability, walks: Walks, choices: GraphChoices) -> None:
    classes = _curves(result, choices.settings.directed)
    graphs = remember(build_graphs, walks, GraphSettings(classes.n, classes.directed))
    colour = draw.DIRECTION_COLOURS[classes.directed]
    st.subheader(f"The commonest shapes at N = {classes.n}", anchor=False)
    drawings = [
        Drawing(graphs, leader, _count_people(int(classes.size[leader])), colour)
        for leader in classes.commonest(_MOST_DRAWN)
    ]
    _draw_in_rows(
        drawings,
        "People with the same shape form a class, and hide one another. Those with fewer than N "
        "places have smaller graphs.",
        key="commonest-shapes",
    )
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            draw.class_sizes(classes), "The first bar counts the people who are alone in a class."
        )
    with right:
        chart(
            draw.anonymity_sizes(result, classes.n),
            "Solid lines give the size of the median person's class. Dotted lines give the "
            "smallest class, which is the k of k-anonymity.",
        )
    st.subheader("One person's class", anchor=False)
    _class_panel(graphs, classes, choices.records)


def _count_people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"


def _draw_in_rows(drawings: list[Drawing], how_to_read: str, key: str) -> None:
    """Two short rows, which are side by side on a wide screen."""
    for start, column in zip(range(0, len(drawings), _IN_A_ROW), st.columns(2), strict=False):
        row = draw_graphs(drawings[start : start + _IN_A_ROW], slots=_IN_A_ROW, weighted=False)
        with column:
            show_chart(row, key=f"{key}-{start}")
    note(how_to_read)


@st.fragment
def _class_panel(graphs: Graphs, classes: Classes, file: Records) -> None:
    chosen = choose_person(file, suggested=int((classes.size > 2).argmax()))
    members, colour = classes.members(chosen), draw.DIRECTION_COLOURS[classes.directed]
    drawings = [
        Drawing(graphs, who, short_id(file.user_ids[who]), colour if who == chosen else NEUTRAL)
        for who in members[:_MOST_DRAWN]
    ]
    reading = (
        f"This person's class has {len(members):,} people. Moving the dots about would turn any "
        "of their drawings into any other."
        if len(members) > 1
        else "Nobody else has this shape. Lower N to find this person a crowd."
    )
    _draw_in_rows(drawings, reading, key="one-class")


def statistics_panel(walks: Walks) -> None:
    lead, top_n = st.container(), places_control()
    with working("Describing the graphs"):
        statistics = remember(describe_graphs, walks, top_n)
    summary = statistics.summary()
    with lead:
        headline(
            f"Keeping up to {top_n} places, the median person's graph has "
            f"{summary['median_places']:,.0f} places and {summary['median_edges']:,.0f} "
            "different moves between them."
        )
    charts = [
        (
            draw.tail(
                statistics.degrees, "Moves to or from a place (degree)", "Places with this or more"
            ),
            "A long tail means a few hubs, such as home and work, among many places that are "
            "tied to one or two others.",
        ),
        (
            draw.tail(statistics.weights, "Times made", "Moves made this often or more"),
            f"{summary['transitions_made_once']:.0%} of the moves were made once. The few that "
            "were made often are people's routines.",
        ),
        (
            draw.recurrence_bars(statistics.recurrence),
            f"For the median person, {summary['median_recurrence']:.0%} of visits return to a "
            "place seen before. The further right, the more regular.",
        ),
        (
            draw.order_bars(statistics.orders, HIGHEST_ORDER),
            "The order is how many of a person's latest places help to predict their next. A "
            "graph captures order 1, and short records seldom show more.",
        ),
    ]
    for row in charts[:2], charts[2:]:
        for column, (figure, reading) in zip(st.columns(2, gap="medium"), row, strict=True):
            with column:
                chart(figure, reading)

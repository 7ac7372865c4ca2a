"""The Mobility graphs page's settings."""

from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from linkcore.graphs.matching.threat import Threat, split_threat, two_file_threat
from linkcore.graphs.networks import DEFAULT_TOP_N, GraphSettings
from linkcore.records.study import Study, Truth
from linkcore.records.table import Records
from linkcore.ui.shared.controls import cell_size_control
from linkcore.ui.shared.state import picks, remember

_TOP_N = (3, 5, 10, 20, 50, 100, 200, 500)
RANK_EVERYONE = "graphs-rank-everyone"


@dataclass(frozen=True, eq=False)
class GraphChoices:
    study: Study
    records: Records
    cell_m: float
    settings: GraphSettings
    """Each tab replaces `top_n` with the number that it shows."""
    across_files: bool
    seed: int

    def threat(self) -> Threat:
        """The graphs to be matched. In a large file only a sample is ranked, unless asked."""
        a, b, truth = self.study.a, self.study.b, self.study.truth
        if self.across_files and b is not None and truth:
            threat = remember(two_file_threat, a, b, truth, self.cell_m)
        else:
            threat = remember(split_threat, self.records, self.cell_m, self.seed)
        if picks().get(RANK_EVERYONE) and len(threat.truth) < len(self.everyone):
            return remember(replace, threat, truth=self.everyone)
        return threat

    @property
    def everyone(self) -> Truth:
        """All the people who could be ranked."""
        if self.across_files and self.study.truth:
            return self.study.truth
        return remember(_each_with_themselves, self.records.people)

    @property
    def named_file(self) -> Records:
        """The file whose ids the attacker knows."""
        return self.study.a if self.across_files else self.records


def _each_with_themselves(people: int) -> Truth:
    return Truth(np.arange(people), np.arange(people))


def places_control() -> int:
    """The size of the graphs that are compared or described, shown beside what it changes."""
    top_n: int = st.select_slider(
        "Places kept for each person",
        _TOP_N,
        DEFAULT_TOP_N,
        key="graphs_top_n",
        persist_state="session",
        width=420,
        help="Each graph keeps this many of a person's most visited places. The Shapes tab has "
        "its own number, as shapes are unique with far fewer.",
    )
    return top_n


def graph_controls(study: Study) -> GraphChoices:
    with st.sidebar:
        records = _file(study)
        across_files = bool(study.b is not None and study.truth) and st.toggle(
            "Rank A against B",
            key="graphs_across_files",
            persist_state="session",
            help="For privacy loss, the attacker knows the graphs of A and must name those of B. "
            "Otherwise each person's record in one file is cut in two.",
        )
        # Graphs never share places, so the size matters if any one file is cut into cells.
        files = [study.a, study.b] if across_files and study.b else [records]
        in_cells = [file for file in files if not (file.by_place or file.towers)]
        cell_m = cell_size_control(in_cells or files)
        directed = st.toggle(
            "Keep the direction of moves",
            True,
            key="graphs_directed",
            persist_state="session",
            help="Whether going from one place to another differs from coming back.",
        )
        with st.expander("Attack settings"):
            settings, seed = _attack_settings(directed)
    return GraphChoices(study, records, cell_m, settings, across_files, seed)


def _file(study: Study) -> Records:
    if study.b is None:
        return study.a
    side = st.segmented_control(
        "Make graphs from file",
        ["A", "B"],
        default="A",
        required=True,
        key="graphs_file",
        persist_state="session",
        help="Each person in this file becomes a graph of their places and moves.",
    )
    return study.a if side == "A" else study.b


def _attack_settings(directed: bool) -> tuple[GraphSettings, int]:
    drop_percent = st.slider(
        "Rare moves dropped",
        0,
        90,
        0,
        10,
        format="%d%%",
        key="graphs_drop_percent",
        persist_state="session",
        help="Drop this share of each graph's moves, rarest first, and keep its largest "
        "connected part. 40% suits records of a year or more.",
    )
    labelled = st.toggle(
        "Label places by frequency",
        True,
        key="graphs_labelled",
        persist_state="session",
        help="Tell the kernels which places are in a person's top 20% by visits, and which are "
        "in the bottom 20%.",
    )
    seed = st.number_input(
        "Seed",
        0,
        1_000_000,
        key="graphs_seed",
        persist_state="session",
        help="Decides where each record is cut. Try another to see how much is luck.",
    )
    return GraphSettings(DEFAULT_TOP_N, directed, labelled, drop_percent / 100), seed

"""The What if page's figures for the chosen protections, drawn again as each attacker finishes."""

from dataclasses import dataclass, field
from itertools import count

import streamlit as st

from linkcore.figures.release import Reading, before_and_after
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk import wording
from linkcore.risk.assessment import Assessment
from linkcore.risk.uniqueness import POINTS
from linkcore.risk.usefulness import describe_usefulness
from linkcore.risk.workbench import ACQUAINTANCE, Workbench
from linkcore.ui.shared.banner import banner, verdict_banner
from linkcore.ui.shared.page import chart, headline, note
from linkcore.ui.shared.text import facts

_AS_IT_IS = Protections()


@dataclass(eq=False)
class Outcome:
    """Holds a place for each figure. Making it blanks them all, so that none is left stale."""

    bench: Workbench
    protections: Protections
    settings: RiskSettings
    _drawings: "count[int]" = field(default_factory=count)

    def __post_init__(self) -> None:
        self._lead = st.container(key="steady-lead").empty()
        left, right = st.columns([2, 3], gap="large")
        self.controls, self._cost = left.container(), left.empty()
        self._verdict, self._risk, self._worst = (right.empty() for _ in range(3))
        self.status = right.container()
        if self.bench.has_run(ACQUAINTANCE, self.protections, self.settings):
            self._draw_risks()
            self._draw_cost()
        else:
            self._blank()

    def fill_in(self) -> None:
        """The release's quickest figures first, and the untouched file's slowest last."""
        quick, *slow = self.bench.attackers(self.settings)
        self._draw_cost()
        self._run(quick, self.protections)
        self._run(quick, _AS_IT_IS)
        self._draw_worst_case()
        for attacker in slow:
            self._run(attacker, self.protections)
        if uniqueness := self.bench.assess(self.protections, self.settings).uniqueness:
            self._draw_worst_case(uniqueness.graphs.exposed)
        for attacker in slow:
            self._run(attacker, _AS_IT_IS)

    def _run(self, attacker: str, protections: Protections) -> None:
        if not self.bench.has_run(attacker, protections, self.settings):
            self.bench.finding(attacker, protections, self.settings)
            self._draw_risks()

    def _blank(self) -> None:
        with self._lead:
            headline("Measuring…")
        with self._verdict:
            banner("info", "No verdict yet", "The release is being drawn and attacked.")
        self._risk.html('<div class="lc-awaited"></div>')

    def _draw_risks(self) -> None:
        assessment = self.bench.so_far(self.protections, self.settings)
        after = self._reading(self.protections, assessment)
        before = self._reading(_AS_IT_IS, self.bench.so_far(_AS_IT_IS, self.settings))
        with self._lead:
            headline(self._sentence(assessment, before, after))
        with self._verdict:
            is_useful = self.bench.usefulness(self.protections).is_worth_releasing
            verdict_banner(assessment, is_useful=is_useful, is_pending=bool(after.rising))
        with self._risk.container():
            chart(
                before_and_after(before, after, assessment.people, self.settings.threshold),
                "To pass, every blue bar and its thin line (the 95% interval) must end left of "
                "the dashed line. The attackers know the protections, and adapt to them.",
                key=f"before-and-after-{next(self._drawings)}",
            )

    def _reading(self, protections: Protections, assessment: Assessment) -> Reading:
        done = {finding.attacker for finding in assessment.findings}
        waiting = set(self.bench.attackers(self.settings)) - done
        rising = ["singling_out"] * (ACQUAINTANCE in waiting)
        return Reading(assessment.counts, rising + ["linkability", "inference"] * bool(waiting))

    def _sentence(self, assessment: Assessment, before: Reading, after: Reading) -> str:
        counts = {k: c.exposed for k, c in assessment.counts.items() if c.exposed is not None}
        if not counts:
            return "Measuring…" if after.rising else "These protections leave nothing to test."
        risk = max(counts, key=lambda name: counts[name])
        was = before.counts[risk].exposed
        if not self.protections.chosen:
            ending = ". Move a slider to protect them."
        else:
            ending = "." if risk in before.rising or was is None else f"; it was {was:,} before."
        return (
            f"{'At least ' * (risk in after.rising)}{counts[risk]:,} of {assessment.people:,} "
            f"people {wording.meaning(risk, assessment)}{ending}"
        )

    def _draw_cost(self) -> None:
        with self._cost.container():
            facts(describe_usefulness(self.bench.usefulness(self.protections)))
            note(
                "An error is the share of that picture that is now misplaced: records by 1 km "
                "cell, records by hour, and moves between 5 km zones (or by place id). Records "
                "that would be identical in the release are kept once."
            )

    def _draw_worst_case(self, unique_graphs: int | None = None) -> None:
        points = min(self.settings.sightings, POINTS[-1])
        after, before = (
            self.bench.worst_case(protections, self.settings)[points - 1]
            for protections in (self.protections, _AS_IT_IS)
        )
        if after.exposed is None:
            return
        text = (
            f"Not part of the verdict: in the worst case, their most telling {points} "
            f"record{'s' * (points > 1)} would single out <b>{wording.bounded(after)}</b> people "
            f"({wording.bounded(before)} before)."
        )
        if unique_graphs is not None:
            text += f" The pattern of moves is unique for {unique_graphs:,}."
        self._worst.html(f'<p class="lc-worst">{text}</p>')

"""The What if page's figures for the chosen protections, drawn again as each attacker finishes."""

from dataclasses import dataclass, field
from itertools import count

import streamlit as st

from linkcore.figures.release import Reading, before_and_after
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.risk import wording
from linkcore.risk.assessment import Assessment
from linkcore.risk.usefulness import describe_usefulness
from linkcore.risk.workbench import Workbench
from linkcore.ui.shared.banner import banner, verdict_banner
from linkcore.ui.shared.page import chart, headline
from linkcore.ui.shared.text import facts


@dataclass(eq=False)
class Outcome:
    """Holds a place for each figure. Making it blanks them all, so that none is left stale."""

    bench: Workbench
    plan: Plan
    _drawings: "count[int]" = field(default_factory=count)

    def __post_init__(self) -> None:
        self._as_it_is = self.plan.with_protections(Protections())
        self._lead = st.container(key="steady-lead").empty()
        left, right = st.columns([2, 3], gap="large")
        self.controls, self._cost = left.container(), left.empty()
        self._verdict, self._risk = right.empty(), right.empty()
        self.status = right.container()
        with self._lead:
            headline("Measuring…")
        with self._verdict:
            banner("info", "No verdict yet", "The release is being drawn and attacked.")
        self._risk.html('<div class="lc-awaited"></div>')

    def fill_in(self) -> None:
        """The release's quickest figures first, and the untouched file's slowest last."""
        with self._cost.container():
            facts(describe_usefulness(self.bench.usefulness(self.plan)))
        for name in self.bench.so_far(self.plan).pending:
            self.bench.finding(name, self.plan)
            self._draw(self.bench.so_far(self.plan))
        self.bench.complete(self._as_it_is)
        self._draw(self.bench.assess(self.plan))

    def _draw(self, assessment: Assessment) -> None:
        with self._lead:
            headline("At least " * bool(assessment.pending) + wording.lead_sentence(assessment))
        with self._verdict:
            verdict_banner(
                assessment, is_useful=self.bench.usefulness(self.plan).is_worth_releasing
            )
        before, after = _reading(self.bench.so_far(self._as_it_is)), _reading(assessment)
        with self._risk.container():
            chart(
                before_and_after(before, after, assessment.people, self.plan.risk.threshold),
                "To pass, every blue bar and its thin line (the 95% interval) must end left of "
                "the dashed line. The attackers know the protections, and adapt to them.",
                key=f"before-and-after-{next(self._drawings)}",
            )


def _reading(assessment: Assessment) -> Reading:
    rising = ["singling_out"] * ("acquaintance" in assessment.pending)
    return Reading(
        assessment.counts, rising + ["linkability", "inference"] * bool(assessment.pending)
    )

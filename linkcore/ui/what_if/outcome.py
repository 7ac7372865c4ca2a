"""The What if page's figures for the chosen release, drawn again as each attacker finishes."""

from dataclasses import dataclass

import streamlit as st

from linkcore.figures.releases.heat import add_flows, busiest_places, heat_map
from linkcore.figures.releases.trade_offs import hourly_profiles
from linkcore.release.plan import Plan
from linkcore.release.publication import Counts
from linkcore.report.need import unmet_need
from linkcore.risk.assessment import Assessment
from linkcore.risk.explanation import wording
from linkcore.risk.usefulness.measures import describe_usefulness, pictures_of
from linkcore.risk.workbench import Workbench
from linkcore.ui.shared.banner import banner, risk_cards, verdict_banner
from linkcore.ui.shared.page import chart, headline, link_to, note
from linkcore.ui.shared.state import remember
from linkcore.ui.shared.text import facts


@dataclass(eq=False)
class Outcome:
    """Lays out the page's results. It clears the old verdict at once, before any work starts."""

    bench: Workbench
    plan: Plan

    def __post_init__(self) -> None:
        self._verdict = st.container(key="steady-verdict").empty()
        self.notices = st.container()
        left, right = st.columns([2, 3], gap="large")
        self.controls, self._pictures = left.container(), right.container()
        self._risks, self.status = st.empty(), st.container(key="floating-progress")
        self.say("No verdict yet", "The release is being made and attacked.")

    def say(self, title: str, text: str, tone: str = "info") -> None:
        with self._verdict.container():
            banner(tone, title, text)

    def fill_in(self) -> None:
        with self._pictures:
            self._draw_pictures()
        with self.bench.working_ahead(self.plan):
            while (assessment := self.bench.so_far(self.plan)).pending:
                if assessment.findings and self.plan.release == "traces":
                    self._draw_verdict(assessment)
                self.bench.finding(assessment.pending[0], self.plan)
        if self.plan.release == "traces":
            self._draw_verdict(assessment)
        self._draw_verdict(self.bench.assess(self.plan))

    def _draw_verdict(self, assessment: Assessment) -> None:
        is_useful = self.bench.usefulness(self.plan).is_worth_releasing
        unmet = unmet_need(self.plan, assessment.scene)
        with self._verdict.container():
            with st.container(horizontal=True, vertical_alignment="center"):
                is_rising = bool(assessment.pending and assessment.exposed)
                headline(
                    "At least " * is_rising + wording.lead_sentence(assessment)
                    if is_rising or not assessment.pending
                    else "Measuring…"
                )
                if assessment.verdict == "below_threshold" and not unmet:
                    link_to("report", "Go on to the download and the report")
            verdict_banner(assessment, is_useful=is_useful, unmet_need=unmet)
        with self._risks.container():
            risk_cards(assessment)

    def _draw_pictures(self) -> None:
        scene = self.bench.scene(self.plan)
        (before, after), publication = pictures_of(scene), scene.release.publication
        if before.canvas is None:
            figure = busiest_places(before, after, scene.original)
            chart(figure, "The shares of the original's busiest places.", key="places")
        elif (before.heat_map.index >= 0).any():
            left, right = st.columns(2, gap="small")
            figure, words = heat_map(after, before), "The release, on the same scale."
            if isinstance(publication, Counts) and publication.figures.are_flows:
                figure, words = (
                    add_flows(figure, publication),
                    "The release, with its largest flows.",
                )
            with left:
                chart(
                    remember(heat_map, before, before),
                    "The original. Bluer is busier.",
                    key="map-before",
                )
            with right:
                chart(figure, words, key="map-after")
        chart(
            hourly_profiles(before, after, scene.original.timezone),
            "The share of activity in each hour. A flat line means that the release does not show "
            "the time of day.",
            key="hourly-profiles",
        )
        facts(describe_usefulness(self.bench.usefulness(self.plan), scene.original.unit))
        st.space("xxsmall")
        note(
            "An error of 10% means that a tenth of the release's map, daily rhythm or table would "
            "have to move to match the original's."
        )

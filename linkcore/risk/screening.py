"""Looks through the sliders' settings for a cheap release that the quickest attackers let pass.

First a few mixes of protections are each bisected for their weakest passing strength. Then the
most promising releases so far are varied at random, a few sliders at a time.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from linkcore.core.parallel import report_progress, watching
from linkcore.release.plan import Plan
from linkcore.release.protections import PROTECTIONS, Protections
from linkcore.risk.assessment import Assessment
from linkcore.risk.counts import Count
from linkcore.risk.usefulness import Usefulness
from linkcore.risk.workbench import Workbench

_MIXES: tuple[dict[str, float], ...] = (
    {"cell_m": 1, "window_min": 1},
    {"noise_m": 1, "window_min": 1},
    {"noise_m": 1, "sampled_share": 1},
    {"noise_m": 1, "window_min": 0.85, "sampled_share": 0.85},
    {"cell_m": 0.8, "window_min": 1, "sampled_share": 0.85},
    {"noise_m": 1, "window_min": 0.85, "max_records": 1},
    {"cell_m": 1, "max_records": 1},
    {"hide_top_places": 1, "sampled_share": 0.6},
    {"window_min": 1, "noise_m": 0.7, "hide_top_places": 0.7, "sampled_share": 0.3},
    {"cell_m": 1, "window_min": 1, "min_visitors": 1, "max_records": 1},
    {"cell_m": 1, "window_min": 1, "rotation_days": 1},
    {"window_min": 1, "min_visitors": 1, "sampled_share": 1},
    {"last_days": 1, "drop_night_hours": 0.6, "cell_m": 0.8, "window_min": 0.8},
    dict.fromkeys(PROTECTIONS, 0.8),
)
"""How far along its slider each protection goes at a mix's full strength."""
_STRENGTHS = 12
_ROWS_TO_DRAW = 12_000_000
_TRIALS = 80, 300
"""The fewest and the most, however large or small the file."""
_COST_OF_A_SLIDER = 0.004
"""Of two releases that are nearly as useful, the one that is simpler to explain wins."""
_COST_OF_EXCESS = 0.12
"""The usefulness that it typically takes to divide the people exposed by e."""

Stops = dict[str, int]
"""How many stops each slider is from off."""


@dataclass(frozen=True)
class Trial:
    protections: Protections
    usefulness: Usefulness
    exposed: int
    """The largest count among the attackers who were run."""
    passes: bool


@dataclass(eq=False)
class Screen:
    bench: Workbench
    plan: Plan
    trials: dict[Protections, Trial] = field(default_factory=dict)
    margin: float = 0.5
    """The room that a count must leave for luck, in multiples of its square root."""

    def __post_init__(self) -> None:
        records = self.bench.study.a
        self._scales = {name: found.stops_for(records) for name, found in PROTECTIONS.items()}
        self._attackers = list(self.bench.attackers(self.plan)[:2])
        self._budget = int(np.clip(_ROWS_TO_DRAW / len(records), *_TRIALS))
        self._random = np.random.default_rng(self.plan.risk.seed)
        self._refuted: set[Protections] = set()
        self._drawn: set[Protections] = set()
        self._tried: list[Stops] = []
        self._best: Stops | None = None

    def explore(self) -> Trial | None:
        """The cheapest release found that passes the screen."""
        earlier = sorted(self._tried, key=self._promise)[:10]
        self._drawn, self._tried, self._best = set(), [], None
        if not self.attempt({}):
            for stops in earlier:
                self.attempt(stops)
            for mix in _MIXES:
                self._bisect(mix)
            for _ in range(10 * self._budget):
                if len(self._drawn) < self._allowance():
                    self.attempt(self._variation())
            for name in self._scales:
                if self._best and self._best.get(name):
                    self.attempt({**self._best, name: 0})
        return None if self._best is None else self.trials[self._protections(self._best)]

    def learn_from(self, refuted: Trial, assessment: Assessment) -> None:
        """Screen with the attacker who upset a release, or else leave more room for luck."""
        self._refuted.add(refuted.protections)
        self._budget = max(self._budget // 2, 20)
        counts = assessment.linkability, assessment.inference
        is_upset = any(assessment.standing(c) != "below_threshold" for c in counts)
        if is_upset and assessment.strongest and assessment.strongest not in self._attackers:
            self._attackers.append(assessment.strongest)
        else:
            self.margin += 0.5

    def attempt(self, stops: Stops) -> bool:
        """Whether these stops are strong enough: they pass, or cost too much to be worth a test."""
        protections = self._protections(stops)
        is_new = protections not in self._drawn
        self._drawn.add(protections)
        report_progress(f"Trying release {len(self._drawn)}", len(self._drawn) / self._allowance())
        with watching(lambda step, done: None):
            is_dearer = self._best is not None and self._cost(stops) >= self._cost(self._best)
            if (
                is_dearer
                or not self.bench.usefulness(
                    self.plan.with_protections(protections)
                ).is_worth_releasing
            ):
                return True
            if is_new:
                self.trials[protections] = self._attack(protections)
                self._tried.append(stops)
        if self.trials[protections].passes:
            self._best = stops
        return self.trials[protections].passes

    def _allowance(self) -> int:
        """The releases to draw in this round: more before the answer is that nothing passes."""
        return self._budget * (3 if self._best is None else 1)

    def _attack(self, protections: Protections) -> Trial:
        counts: list[Count] = []
        for name in self._attackers:
            if all(map(self._has_room, counts)):
                counts.append(
                    self.bench.glance(name, self.plan.with_protections(protections)).count
                )
        passes = all(map(self._has_room, counts)) and protections not in self._refuted
        exposed = max((count.exposed or 0 for count in counts), default=0)
        return Trial(
            protections,
            self.bench.usefulness(self.plan.with_protections(protections)),
            exposed,
            passes,
        )

    def _has_room(self, count: Count) -> bool:
        room = self.margin * math.sqrt(count.exposed or 0)
        return (count.high or 0) + room < self.plan.risk.threshold * count.of

    def _bisect(self, mix: dict[str, float]) -> None:
        weak, strong = 0, _STRENGTHS + 1
        while strong - weak > 1:
            middle = (weak + strong + 1) // 2
            stops = {
                k: round(v * middle / _STRENGTHS * len(self._scales[k])) for k, v in mix.items()
            }
            weak, strong = (weak, middle) if self.attempt(stops) else (middle, strong)

    def _variation(self) -> Stops:
        """One of the most promising releases, with one to three sliders moved."""
        ranked = sorted(self._tried, key=self._promise)
        stops = dict(ranked[min(self._random.geometric(0.3), len(ranked)) - 1])
        names = [name for name, scale in self._scales.items() if scale]
        odds = np.array([3.0 if stops.get(name) else 1.0 for name in names])
        for name in self._random.choice(names, self._random.integers(1, 4), p=odds / odds.sum()):
            last, now = len(self._scales[name]), stops.get(name, 0)
            moved = now + self._random.choice([-last, -2, -1, -1, 1, 1, 2])
            stops[name] = int(np.clip(moved if now else self._random.integers(last) + 1, 0, last))
        return stops

    def _promise(self, stops: Stops) -> float:
        """Roughly what a passing release near this one would cost."""
        trial = self.trials[self._protections(stops)]
        allowed = self.plan.risk.threshold * trial.usefulness.people / 2
        excess = 0 if trial.passes else max(math.log((trial.exposed + 1) / (allowed + 1)), 0)
        return self._cost(stops) + _COST_OF_EXCESS * excess

    def _cost(self, stops: Stops) -> float:
        protections = self._protections(stops)
        known = self.trials.get(protections)
        usefulness = (
            known.usefulness
            if known
            else self.bench.usefulness(self.plan.with_protections(protections))
        )
        return usefulness.loss + _COST_OF_A_SLIDER * len(protections.chosen)

    def _protections(self, stops: Stops) -> Protections:
        chosen: dict[str, Any] = {k: self._scales[k][n - 1] for k, n in stops.items() if n}
        return Protections(**chosen)

"""Tries releases, and keeps the best that has passed.

The best of many trials is partly lucky. So releases are screened on draws of their own, and one
counts only if it then passes on the plan's draws against every attacker.
"""

import math
from dataclasses import dataclass, field, replace

from linkcore.core.errors import SettingsError
from linkcore.core.parallel import report_progress, watching
from linkcore.release.method import Method
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.risk.counts import Count
from linkcore.risk.search.candidates import Options
from linkcore.risk.usefulness.measures import Usefulness
from linkcore.risk.workbench import Workbench

_SCREENING_ATTACKERS = 2
_EXPECTED_TRIALS = 40


@dataclass(frozen=True)
class Trial:
    method: Method
    usefulness: Usefulness
    exposed: int
    """The largest count among the attackers who were run."""
    passes: bool


@dataclass(eq=False)
class Trials:
    bench: Workbench
    plan: Plan
    screened: dict[Method, Trial] = field(default_factory=dict)
    refuted: list[Trial] = field(default_factory=list)
    """Those that passed the screen and then failed."""

    def __post_init__(self) -> None:
        self._screen = Workbench(self.bench.study)

    def method(self, options: Options) -> Method:
        """What the plan does to kept columns stays."""
        own = {
            k: v for k, v in self.plan.protections.chosen.items() if k in ("bands", "min_category")
        }
        if "epsilon" in options:
            own.pop("min_category", None)
        return replace(self.plan.method, protections=Protections(**own | options))

    def usefulness(self, options: Options) -> Usefulness | None:
        """None if the release cannot be made, or is nearly empty."""
        try:
            with watching(lambda step, done: None):
                found = self._screen.usefulness(self._screening_plan(options))
        except SettingsError:
            return None
        return found if found.is_worth_releasing else None

    def screen(self, options: Options) -> Trial:
        plan, done = self._screening_plan(options), len(self.screened)
        report_progress(f"Trying release {done + 1}", done / (done + _EXPECTED_TRIALS / 2))
        counts: list[Count] = []
        with watching(lambda step, done: None):
            for name in self._screen.attackers(plan)[:_SCREENING_ATTACKERS]:
                if all(map(self._has_room, counts)):
                    counts.append(self._screen.glance(name, plan).count)
            exposed = max((count.exposed or 0 for count in counts), default=0)
            trial = Trial(
                plan.method,
                self._screen.usefulness(plan),
                exposed,
                all(map(self._has_room, counts)),
            )
        return self.screened.setdefault(plan.method, trial)

    def confirm(self, method: Method) -> Trial | None:
        plan = self.plan.with_method(method)
        usefulness = self.bench.usefulness(plan)
        with self.bench.working_ahead(plan):
            assessment = self.bench.so_far(plan)
            while assessment.pending and assessment.verdict != "above_threshold":
                self.bench.finding(assessment.pending[0], plan)
                assessment = self.bench.so_far(plan)
        passes = assessment.verdict == "below_threshold" and usefulness.is_worth_releasing
        trial = Trial(method, usefulness, assessment.exposed, passes)
        self.refuted += [trial] * (not passes)
        return trial if passes else None

    def _screening_plan(self, options: Options) -> Plan:
        return self.plan.with_method(self.method(options)).with_risk(seed=self.plan.risk.seed ^ 1)

    def _has_room(self, count: Count) -> bool:
        """Confirming traces is slow, so they must pass with room for luck. The rest is quick."""
        allowed = self.plan.risk.threshold * count.of
        if self.plan.release != "traces":
            return (count.exposed or 0) <= allowed
        return (count.high or 0) + math.sqrt(count.exposed or 0) / 2 < allowed

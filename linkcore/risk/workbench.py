"""One file, and what has been measured of its releases so far.

A verdict is measured on seeded draws of the release, so the same file, plan and seed give the same
verdict. The export is a further draw, from a secret.
"""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property

from linkcore.core.cache import Recent
from linkcore.core.parallel import meanwhile, report_progress
from linkcore.records.study import Study
from linkcore.release.earlier import interpret
from linkcore.release.plan import Plan
from linkcore.release.provenance import Release
from linkcore.release.publish import publish
from linkcore.release.secret import new_secret, seeded_secret
from linkcore.risk.assessment import Assessment
from linkcore.risk.counted.examiner import EXACT, GUARANTEED
from linkcore.risk.counts import Count, Finding
from linkcore.risk.examiner import Examiner, Inference
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import FEW_PEOPLE, Effort
from linkcore.risk.traces.examiner import TRACES
from linkcore.risk.trips import TRIPS
from linkcore.risk.uniqueness.summary import measure_uniqueness
from linkcore.risk.usefulness.measures import Usefulness, measure_usefulness
from linkcore.risk.verdict import standing

_FAR_BELOW, _FAR_ABOVE = 0.25, 2.0
"""In multiples of the threshold. A count beyond these needs no further draws."""
_MOST, _NEARLY_ALL = 0.5, 0.9
_DRAWS_OF_TRACES, _DRAWS = (2, 10), (5, 30)
"""The fewest and the most. Other kinds are quick to attack, and luck moves their counts more."""
_PEOPLE_TO_DRAW = 12_000
"""Luck matters less in a larger file, so it gets as many draws as hold this many people."""
_LEADERS = 2
"""The first attackers, whose counts decide how hard the others try at first."""
_OF_ONE_EFFORT = ("acquaintance", "shape")
_ROWS_TO_WORK_AHEAD = 3_000_000
"""In a larger file, two attacks at once would take too much memory."""


@dataclass(eq=False)
class Workbench:
    study: Study
    _secret: bytes = field(default_factory=new_secret, repr=False)
    _scenes: Recent = field(default_factory=lambda: Recent(_DRAWS_OF_TRACES[1] + 1), repr=False)
    _exports: Recent = field(default_factory=lambda: Recent(3), repr=False)
    _results: Recent = field(default_factory=lambda: Recent(2000), repr=False)

    def __post_init__(self) -> None:
        self._scenes.most = max(min(self._scenes.most, 10_000_000 // len(self.study.a)), 2)

    def export(self, plan: Plan) -> Release:
        """Asking again for a recent one rolls no new dice."""
        study, method = self.study, plan.method
        if method.kind != "traces" and not (
            self.scene(plan).channel.is_random or method.protections.epsilon
        ):
            return self.scene(plan).release
        return self._exports.get(
            method, lambda: publish(study.a, method, self._secret, study.zones)
        )

    def scene(self, plan: Plan, draw: int = 0) -> Scene:
        study, method, seed = self.study, plan.method, plan.risk.seed

        def make() -> Scene:
            if draw and not (first := self.scene(plan)).channel.is_random:
                return replace(first, draw=draw)
            release = publish(study.a, method, seeded_secret(seed, draw), study.zones)
            earlier = self._results.get(
                ("earlier", method),
                lambda: tuple(interpret(p, study, method) for p in study.previous),
            )
            return Scene(study, method, release, seed, draw, earlier)

        return self._scenes.get((method, seed, draw), make)

    @cached_property
    def plain(self) -> "Workbench":
        """For the file as it is, without zones or earlier releases."""
        study = replace(self.study, zones=None, previous=())
        return Workbench(study) if self.study.zones or self.study.previous else self

    def usefulness(self, plan: Plan) -> Usefulness:
        key = "usefulness", plan.method, plan.risk.seed, plan.need.period
        return self._results.get(key, lambda: measure_usefulness(self.scene(plan), plan.need))

    def attackers(self, plan: Plan) -> tuple[str, ...]:
        """In the order in which they run."""
        chosen = {*plan.risk.attackers, *["second_file"] * (self.study.b is not None)}
        return tuple(name for name in _examiner(plan).attackers if name in chosen)

    def glance(self, attacker: str, plan: Plan) -> Finding:
        """From one draw and the likelihood attack alone. It can show a failure, never a pass."""
        return self._attack(attacker, plan, 0, Effort(attack=""))

    def finding(self, attacker: str, plan: Plan) -> Finding:
        names = self.attackers(plan)
        earlier = names[: names.index(attacker)]
        return self._results.get(
            _key(attacker, plan), lambda: self._settle(attacker, plan, earlier)
        )

    def so_far(self, plan: Plan) -> Assessment:
        """From the attackers who have run."""
        names = self.attackers(plan)
        pending = tuple(name for name in names if _key(name, plan) not in self._results)
        findings = tuple(self.finding(name, plan) for name in names if name not in pending)
        scene = self.scene(plan)

        def infer() -> Inference | None:
            is_measured = any(finding.count.exposed is not None for finding in findings)
            return _examiner(plan).infer(scene, plan.risk, findings) if is_measured else None

        inferred = self._results.get(_key(("inference", pending), plan), infer)
        return Assessment(scene, plan.risk, findings, inferred, pending)

    def added_by_columns(self, plan: Plan) -> dict[str, tuple[int, int]]:
        """For each kept column, the people singled out without it and with it."""
        found, method = {}, plan.method
        for name in method.keep:
            bands = {k: v for k, v in (method.protections.bands or {}).items() if k != name}
            rest = tuple(other for other in method.keep if other != name)
            without = replace(
                method, keep=rest, protections=method.protections.updated(bands=bands)
            )
            counts = (
                self.glance("acquaintance", plan.with_method(m)).count for m in (without, method)
            )
            found[name] = next(counts).exposed or 0, next(counts).exposed or 0
        return found

    def complete(self, plan: Plan) -> Assessment:
        """Every attacker's findings, without the figures that do not decide the verdict."""
        with self.working_ahead(plan):
            for name in self.attackers(plan):
                self.finding(name, plan)
        return self.so_far(plan)

    def working_ahead(self, plan: Plan) -> AbstractContextManager[None]:
        """While findings are asked for in order, another core starts from the last attacker."""

        def work() -> None:
            is_worth_it = plan.release == "traces" and len(self.study.a) <= _ROWS_TO_WORK_AHEAD
            names = self.attackers(plan) if is_worth_it else ()
            for name in reversed(names[_LEADERS:]):
                report_progress("Trying the attackers", 0)
                self._settle(name, plan, names[:_LEADERS])

        return meanwhile(work)

    def assess(self, plan: Plan) -> Assessment:
        found = self.complete(plan)
        scene, examiner, people = found.scene, _examiner(plan), found.people_released
        if not people:
            return replace(found, unique_traces=Count.exactly(0, 0), ceiling=Count.exactly(0, 0))
        unique, ceiling, uniqueness = self._results.get(
            _key("beside", plan),
            lambda: (
                examiner.unique(scene),
                max(examiner.ceiling(scene, found.exposed), found.exposed),
                measure_uniqueness(scene, plan.risk, found.singling_out.exposed or 0)
                if plan.release == "traces"
                else None,
            ),
        )
        return replace(
            found,
            unique_traces=Count.exactly(unique, people),
            ceiling=Count.exactly(ceiling, people),
            uniqueness=uniqueness,
        )

    def _settle(self, attacker: str, plan: Plan, before: tuple[str, ...]) -> Finding:
        """With as much effort, and as many draws, as could still change the verdict that the
        attackers `before` it have reached."""
        scene, threshold = self.scene(plan), plan.risk.threshold
        first, people = self._first_try(attacker, plan), scene.population.people
        earlier = [self.finding(name, plan) for name in before]
        if (
            first.count.share is None
            or first.is_bound
            or any(standing(f.count, threshold, people) == "above_threshold" for f in earlier)
            or (first.count.low or 0) > _FAR_ABOVE * threshold * first.count.of
        ):
            return first
        is_near = first.count.share > _FAR_BELOW * threshold / 2
        draws = [self._attack(attacker, plan, 0, Effort(is_thorough=True, is_wide=is_near))]
        effort = Effort(is_thorough=True, is_wide=is_near, attack=draws[0].method)
        fewest, most = _DRAWS_OF_TRACES if plan.release == "traces" else _DRAWS
        most = min(max(_PEOPLE_TO_DRAW // people, 2), most)
        while len(draws) < most:
            found = [finding.count.share or 0 for finding in draws]
            is_clear = max(found) <= _FAR_BELOW * threshold or sum(found) > threshold * len(found)
            if is_clear and len(draws) >= fewest:
                break
            draws.append(self._attack(attacker, plan, len(draws), effort))
        return Finding.over_draws(draws, scene.channel.is_random)

    def _first_try(self, attacker: str, plan: Plan) -> Finding:
        names, people = self.attackers(plan), self.scene(plan).population.people
        leaders = () if attacker in _OF_ONE_EFFORT else names[: names.index(attacker)][:_LEADERS]
        shares = {name: self.finding(name, plan).count.share or 0 for name in leaders}
        linked = max((share for name, share in shares.items() if name != "acquaintance"), default=0)
        quick = Effort(
            expects_all=max(shares.values(), default=0) >= _NEARLY_ALL,
            is_moot=people > FEW_PEOPLE and linked > max(_MOST, _FAR_ABOVE * plan.risk.threshold),
        )
        return self._attack(attacker, plan, 0, quick)

    def _attack(self, attacker: str, plan: Plan, draw: int, effort: Effort) -> Finding:
        def attack() -> Finding:
            scene = self.scene(plan, draw)
            if not scene.is_released.any():
                return Finding.not_run(attacker, 0, "the release is empty.")
            return _examiner(plan).attackers[attacker](scene, plan.risk, effort)

        blind = plan.with_risk(threshold=0, attackers=())
        return self._results.get(
            _key((attacker, draw, attacker in _OF_ONE_EFFORT or effort), blind), attack
        )


def _examiner(plan: Plan) -> Examiner:
    if plan.method.is_counted:
        return GUARANTEED if plan.protections.epsilon else EXACT
    return TRIPS if plan.release == "trips" else TRACES


def _key(stage: Hashable, plan: Plan) -> Hashable:
    return stage, plan.method, plan.risk

"""One file under one secret: its releases, and what has been measured of them so far."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from linkcore.records.build import take_rows
from linkcore.records.study import Study
from linkcore.release.protect import protect
from linkcore.release.protections import Protections
from linkcore.release.released import Released
from linkcore.release.secret import new_secret
from linkcore.release.settings import RiskSettings
from linkcore.risk.assessment import Assessment, conclude, linkers, run_attacker, single_out
from linkcore.risk.counts import Count, Finding
from linkcore.risk.uniqueness import measure_uniqueness, worst_case_counts
from linkcore.risk.usefulness import Pictures, Usefulness, measure_usefulness, original_pictures

ACQUAINTANCE = "acquaintance"
_RELEASES_KEPT = 2
_RESULTS_KEPT = 400
_Result = TypeVar("_Result")


@dataclass(eq=False)
class Workbench:
    """The same protections always give the same draw, so asking again rolls no new dice."""

    study: Study
    _secret: bytes = field(default_factory=new_secret, repr=False)
    enough: float = 1.0
    """The share of people at which the acquaintance may stop, if only a pass or fail is wanted."""
    _releases: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _results: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def release(self, protections: Protections) -> Released:
        """The draw to export."""
        return self._drawn(protections)[0]

    def measured(self, protections: Protections) -> Released:
        """The same draw as the attackers get it. With no protection, that is the file itself."""
        return self._drawn(protections)[1] if protections.chosen else self._unprotected

    @cached_property
    def pictures(self) -> Pictures:
        return original_pictures(self.study.a)

    def usefulness(self, protections: Protections) -> Usefulness:
        return self._once(
            protections, lambda: measure_usefulness(self._drawn(protections)[1], self.pictures)
        )

    def attackers(self, settings: RiskSettings) -> tuple[str, ...]:
        """Quickest first."""
        return ACQUAINTANCE, *linkers(settings, self.study.b)

    def finding(self, attacker: str, protections: Protections, settings: RiskSettings) -> Finding:
        def attack() -> Finding:
            released = self.measured(protections)
            if attacker == ACQUAINTANCE:
                return single_out(released, settings, self.enough)
            return run_attacker(attacker, released, settings, self.study.b, self.study.truth)

        return self._once(_key(attacker, protections, settings), attack)

    def has_run(self, attacker: str, protections: Protections, settings: RiskSettings) -> bool:
        return _key(attacker, protections, settings) in self._results

    def so_far(self, protections: Protections, settings: RiskSettings) -> Assessment:
        """From the attackers who have run. Until all have, the verdict is never `below`."""
        attackers = self.attackers(settings)
        done = [name for name in attackers if self.has_run(name, protections, settings)]
        findings = tuple(self.finding(name, protections, settings) for name in done)
        assessment = conclude(self.measured(protections), settings, findings)
        if done != list(attackers) and assessment.verdict == "below_threshold":
            return replace(assessment, verdict="cannot_assess")
        return assessment

    def complete(self, protections: Protections, settings: RiskSettings) -> Assessment:
        """Every attacker's findings, without the measures of uniqueness."""
        for name in self.attackers(settings):
            self.finding(name, protections, settings)
        return self.so_far(protections, settings)

    def assess(self, protections: Protections, settings: RiskSettings) -> Assessment:
        uniqueness = self._once(
            _key("uniqueness", protections, settings),
            lambda: measure_uniqueness(self.measured(protections), settings),
        )
        return replace(self.complete(protections, settings), uniqueness=uniqueness)

    def worst_case(self, protections: Protections, settings: RiskSettings) -> tuple[Count, ...]:
        return self._once(
            _key("worst case", protections, settings),
            lambda: worst_case_counts(self.measured(protections), settings),
        )

    @cached_property
    def _unprotected(self) -> Released:
        return Released.unprotected(self.study.a)

    def _drawn(self, protections: Protections) -> tuple[Released, Released]:
        def draw() -> tuple[Released, Released]:
            released = protect(self.study.a, protections, self._secret)
            return released, _in_order_of_owners(released)

        return _recall(self._releases, protections, draw, _RELEASES_KEPT)

    def _once(self, key: Hashable, make: Callable[[], _Result]) -> _Result:
        return _recall(self._results, key, make, _RESULTS_KEPT)


def _key(stage: str, protections: Protections, settings: RiskSettings) -> Hashable:
    """No attack depends on the threshold."""
    return stage, protections, replace(settings, threshold=0)


def _recall(
    store: dict[Hashable, Any], key: Hashable, make: Callable[[], _Result], most: int
) -> _Result:
    value: _Result = store.pop(key, None) or make()
    store[key] = value
    for oldest in list(store)[:-most]:
        store.pop(oldest, None)
    return value


def _in_order_of_owners(released: Released) -> Released:
    """The same rows. Attackers draw lots by position, which the secret should not sway."""
    records = released.records
    order = np.lexsort((records.time_us[records.starts[:-1]], released.owner))
    renumbered = replace(
        records,
        user_ids=records.user_ids[order],
        person=np.argsort(order).astype(np.int32)[records.person],
    )
    rows = np.argsort(renumbered.person, kind="stable")
    return replace(
        released,
        records=take_rows(renumbered, rows),
        owner=released.owner[order],
        source_row=released.source_row[rows],
    )

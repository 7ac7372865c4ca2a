"""Tries several attacks with one attacker's data, and counts the most successful."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from linkcore.attack.claims import Claims
from linkcore.attack.likelihood.calibration import link_file
from linkcore.attack.likelihood.linking import link
from linkcore.attack.traces.matchers import match_with, match_within_periods
from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.attacks import ATTACKS, DEFAULT_ATTACK
from linkcore.release.publication import Traces
from linkcore.risk.counts import NEARLY_ALL, Finding
from linkcore.risk.knowledge import UNKNOWN, Knowledge
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import FEW_PEOPLE, Effort, linked, measured, some_people
from linkcore.risk.traces.inference import joined

CHECKED = "Checked against the truth, as this data is drawn from your file."
_CUT_SHORT = " The verdict was already decided, so it was cut short and could expose more."
_FEWEST_TARGETS, _MOOT_TARGETS = 2000, 400
_SCORES, _WIDE_SCORES, _MOOT_SCORES = 20_000_000, 1_500_000_000, 2_000_000
"""The pairs of a person and a pseudonym that are scored, if that is more than the fewest need."""
_PROBED = 150
"""The people who are tried first, if nearly all are expected to be found."""
_QUICK_RECORDS = 750_000
_ENOUGH_OF_A_REAL_FILE = 0.75
"""Once this share is linked, the other attacks on a real file run only in a thorough test."""

_Attempt = tuple[Floats, str]
"""Each person's exposure, and the name of the attack."""


@dataclass(frozen=True, eq=False)
class Contest:
    """The truth picks among the attacks, and none of them sees it."""

    attacker: str
    scene: Scene
    known: Knowledge
    effort: Effort
    attacked: Scene
    """The scene with only the part of its release that this attacker meets."""
    is_checked: bool = True
    """If not, claims count by their probabilities."""

    def strongest(self) -> Finding:
        scene, known, effort = self.scene, self.known, self.effort
        if not len(known.person):
            return too_few_records(self.attacker, scene)
        attempts = [self._by_likelihood(), self._by_others()]
        if self._is_real:
            attempts.reverse()  # on a real file, `combined` is usually the strongest
        exposure: Floats = np.zeros(1)
        method, is_complete = "", False
        for found, attack in chain(*attempts):
            if not method or np.nanmean(found) > np.nanmean(exposure):
                exposure, method = found, attack
            is_complete = self._is_nearly_all(exposure)
            is_enough = self._is_real and np.nanmean(exposure) > _ENOUGH_OF_A_REAL_FILE
            if is_complete or (is_enough and not effort.is_thorough):
                break
        basis = f"{self._how_counted()} The best of the attacks tried counts ({method})."
        basis += _CUT_SHORT * (not is_complete and not effort.is_thorough)
        chance = min(len(known.person), scene.population.people) / scene.population.people
        return measured(self.attacker, scene, exposure, basis, method, chance)

    @property
    def _is_real(self) -> bool:
        return self.attacker == "second_file"

    def _by_likelihood(self) -> Iterator[_Attempt]:
        saw_same_visits = self.attacker in ("partner", "same_period")
        is_large = self.scene.is_released.sum() > 3 * _PROBED
        if self.effort.expects_all and saw_same_visits and is_large:
            yield from (found for found in self._among(_PROBED) if self._is_nearly_all(found[0]))
        # Nobody knows which people of a real file are in the release, so all are looked for.
        traces = self.attacked.release.traces
        yield from self._among(np.inf if self._is_real else most_targets(traces, self.effort))

    def _among(self, most: float) -> Iterator[_Attempt]:
        """The likelihood attack on at most this many of the known people."""
        traces, is_sought = self.attacked.release.traces, some_people(self.scene, most)
        some = self.known.of_people(is_sought[self.known.person])
        pairs = len(some.person) * traces.records.people
        if not pairs or (self._is_real and pairs > _WIDE_SCORES):
            return
        start = np.where(is_sought, self.scene.nobody(), np.nan)
        for claims in (
            link_file(traces, some.auxiliary.records, self.scene.seed)
            if self._is_real
            else [link(traces, some.auxiliary)]
        ):
            yield self._scored(claims, self.attacked.owner, some, start)

    def _by_others(self) -> Iterator[_Attempt]:
        scene = self.scene
        attacks = [key for key in self._other_attacks() if self.is_checked or key == DEFAULT_ATTACK]
        if not attacks:
            return
        whole, owner = joined(self.attacked, longest=3 * scene.population.people)
        given = whole, self.known.auxiliary.records, scene.seed, bool(scene.channel.pseudonym_us)
        matched = match_with(attacks, *given)
        if self._is_real and DEFAULT_ATTACK in attacks:
            matched = chain(matched, match_within_periods(*given))
        for claims in matched:
            yield self._scored(claims, owner, self.known, scene.nobody())

    def _other_attacks(self) -> list[str]:
        """`combined` and the paper's attacks. They are slower than the likelihood attack, and add
        least where positions are scattered or pseudonyms rotate."""
        scene, effort = self.scene, self.effort
        if effort.attack is not None:
            return [key for key, attack in ATTACKS.items() if attack.label == effort.attack]
        if self.attacker == "partner":
            return []
        is_small = scene.population.people <= FEW_PEOPLE
        if effort.is_thorough:
            papers = [key for key in ATTACKS if key != DEFAULT_ATTACK]
            return [DEFAULT_ATTACK, *papers * (is_small and effort.is_wide)]
        if self._is_real:
            return [DEFAULT_ATTACK, *["poisson"] * is_small]
        is_plain = not (scene.channel.displacement_m or scene.channel.pseudonym_us)
        is_quick = is_plain and not effort.is_moot and len(scene.original) <= _QUICK_RECORDS
        # On coordinates, the likelihood attack does as well with another period's data.
        could_add = self.attacker == "same_period" or scene.original.by_place
        return [DEFAULT_ATTACK] * (is_quick and could_add)

    def _scored(self, claims: Claims, owner: Ints, known: Knowledge, start: Floats) -> _Attempt:
        person = known.person if self.is_checked else None
        return linked(claims, owner, person, start), claims.method

    def _is_nearly_all(self, exposure: Floats) -> bool:
        """Of the people whom the attacker's data could lead to."""
        person, is_released = self.known.person, self.scene.is_released
        findable = is_released[person[person >= 0]].sum() / is_released.sum()
        if (person == UNKNOWN).any():
            findable = 1
        return self.is_checked and bool(np.nanmean(exposure) >= NEARLY_ALL * findable)

    def _how_counted(self) -> str:
        if not self.is_checked:
            return "Estimated from the links' summed probabilities, with no true pairs to check."
        if not self._is_real:
            return CHECKED
        rest = " Links of people whom they do not mention count by their probabilities."
        is_partial = bool((self.known.person == UNKNOWN).any())
        return "Checked against the true pairs that were given." + rest * is_partial


def most_targets(traces: Traces, effort: Effort) -> float:
    if effort.is_moot:
        return max(_MOOT_TARGETS, _MOOT_SCORES / traces.records.people)
    return max(
        _FEWEST_TARGETS, (_WIDE_SCORES if effort.is_wide else _SCORES) / traces.records.people
    )


def too_few_records(name: str, scene: Scene) -> Finding:
    why = "people have too few records to simulate its data."
    return Finding.not_run(name, int(scene.is_released.sum()), why)

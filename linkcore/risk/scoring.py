"""Counts an attacker's claims against the truth."""

from dataclasses import dataclass

import numpy as np

from linkcore.attack.claims import Claims
from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.runs import best_of_each
from linkcore.linkage.evaluation import precise_run
from linkcore.risk.counts import Count, Finding
from linkcore.risk.knowledge import UNKNOWN
from linkcore.risk.scene import Scene

PRECISION = 0.9
FEW_PEOPLE = 3000
"""Up to this many, every attacker looks for everyone, and the paper's attacks are affordable."""


@dataclass(frozen=True)
class Effort:
    """How hard an attacker tries. More effort never lowers a count."""

    is_thorough: bool = False
    """Whether to run the slower attacks too."""
    is_wide: bool = False
    """Whether to look for more people in a large file, and try every attack in a small one."""
    attack: str | None = None
    """If given, the only one of the slower attacks to run."""
    expects_all: bool = False
    """Whether to try a small sample of people first, and stop if nearly all of them are found."""
    is_moot: bool = False
    """Whether another attacker has linked most of a large file, so this one may do less."""


def linked(claims: Claims, owner: Ints, person: Ints | None, start: Floats) -> Floats:
    """`start` with the people exposed whom the claims link while being right nine times in ten.

    `owner` has the person behind each pseudonym, and `person` the one behind each known person.
    Where that is unknown, a claim counts as right with the probability that it gives. The attacker
    may make every claim, or only the surest about each of their people.
    """
    named = owner[claims.pseudonym]
    true = np.full(len(named), UNKNOWN) if person is None else person[claims.person]
    estimate = 0 if claims.probability is None else claims.probability
    right = np.where(true == UNKNOWN, estimate, named == true)
    surest = np.sort(np.unique(claims.person, return_index=True)[1])
    runs = (reliable(named, right, start), reliable(named[surest], right[surest], start))
    return max(runs, key=np.nansum)


def reliable(person: Ints, right: Flags | Floats, start: Floats) -> Floats:
    """`start` with each person's chance of a right claim in the longest run that is 90% right."""
    length, exposure = precise_run(right, PRECISION), np.zeros(len(start))
    np.maximum.at(exposure, person[:length], right[:length].astype(float))
    return start + exposure


def measured(
    attacker: str, scene: Scene, exposure: Floats, basis: str, method: str = "", chance: float = 1
) -> Finding:
    people, tried = int(scene.is_released.sum()), int(np.isfinite(exposure).sum())
    if not tried:
        return Finding.not_run(attacker, people, "it knows nothing of anyone in the release.")
    if tried < people:
        basis += f" {tried:,} people drawn at random were looked for in the whole release."
    return Finding(attacker, Count.of_people(exposure, chance, people), exposure, basis, "", method)


def some_people(scene: Scene, most: float) -> Flags:
    """Whether each person is looked for. Attackers who look for few all start with the same."""
    order = scene.random("targets").permutation(np.flatnonzero(scene.is_released))
    if most >= len(order):
        return np.ones(scene.population.people, bool)
    return np.bincount(order[: int(most)], minlength=scene.population.people) > 0


def majority(group: Ints, owner: Ints, weight: Ints | None = None) -> Ints:
    """The person behind most of each group."""
    pairs, pair = np.unique(group.astype(np.int64) << 32 | owner, return_inverse=True)
    return pairs[best_of_each(pairs >> 32, np.bincount(pair, weight))] & 0xFFFFFFFF

"""Puts the attacks on traces behind the interface that every kind of release has."""

from collections.abc import Sequence

import numpy as np

from linkcore.core.arrays import Floats
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import NEARLY_ALL, Count, Finding
from linkcore.risk.examiner import Examiner, Inference
from linkcore.risk.scene import Scene
from linkcore.risk.traces import linkability
from linkcore.risk.traces.earlier import across_releases
from linkcore.risk.traces.inference import addresses_given_away
from linkcore.risk.traces.second_file import second_file
from linkcore.risk.traces.singling_out import is_unique, single_out


def _infer(scene: Scene, settings: RiskSettings, findings: Sequence[Finding]) -> Inference:
    """A person counts with their highest chance of being re-identified by any attacker."""
    exposures = [finding.exposure for finding in findings if finding.exposure is not None]
    people, identified = int(scene.is_released.sum()), _by_any(exposures) + scene.nobody()
    given_away = addresses_given_away(scene)
    home, work = (
        Count.of_people(identified * found, float(found.sum()) / people, people)
        for found in given_away
    )
    return Inference(home, np.fmax.reduce(exposures, axis=0) * given_away[0], work)


def _by_any(exposures: list[Floats]) -> Floats:
    """Where an attacker looked for only some people, the estimate rests on those, unless that
    attacker added nothing to the others."""
    first, *others = sorted(exposures, key=lambda exposure: np.isnan(exposure).sum())
    for exposure in others:
        if (exposure > first).any():
            first = np.maximum(first, exposure)
    return first


def _unique(scene: Scene) -> int:
    return len(np.unique(scene.owner[is_unique(scene)]))


def _ceiling(scene: Scene, exposed: int) -> int:
    """Where nothing is random, the holder of the file makes the release again and compares.

    It is also taken to find every unique trace where others, who know less, find nearly all.
    """
    if not scene.channel.is_random or exposed >= NEARLY_ALL * scene.is_released.sum():
        return _unique(scene)
    return linkability.whole_file(scene).count.exposed or 0


TRACES = Examiner(
    attackers={
        "acquaintance": across_releases(
            lambda scene, settings, effort: single_out(scene, settings)
        ),
        "partner": across_releases(linkability.partner),
        "same_period": across_releases(linkability.same_period),
        "home_work": linkability.home_work,
        "second_file": second_file,
        "other_period": linkability.other_period,
        "shape": linkability.shape,
    },
    infer=_infer,
    unique=_unique,
    ceiling=_ceiling,
)

"""An acquaintance saw someone a few times, and looks for the trace that fits best."""

import numpy as np

from linkcore.attack.likelihood.linking import pick_out
from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.runs import distinct_rows
from linkcore.records.tie_breaks import trace_fingerprints
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import NEARLY_ALL, Finding
from linkcore.risk.draws import draw_targets
from linkcore.risk.knowledge import sightings
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import measured, some_people

_LEAST_TRIALS, _MOST_TARGETS = 2000, 3000


def single_out(scene: Scene, settings: RiskSettings) -> Finding:
    """The people for whom the best fit to their sightings is their own trace, and nobody else's."""
    sought = np.flatnonzero(some_people(scene, _MOST_TARGETS) & scene.is_released)
    targets = sought[draw_targets(len(sought), _LEAST_TRIALS, scene.random("trials"))]
    basis = "The sightings are drawn from each person's own records"
    if scene.channel.rules or scene.channel.span_us:
        basis += " that the method does not rule out"
    exposure = _found(scene, settings, targets, at_once=bool(scene.channel.pseudonym_us))
    if scene.channel.pseudonym_us and np.nanmean(exposure) < NEARLY_ALL:
        exposure = max(exposure, _found(scene, settings, targets, at_once=False), key=np.nansum)
        basis += ", from one pseudonym period or from all, whichever exposes more"
    return measured("acquaintance", scene, exposure, f"{basis}.")


def _found(scene: Scene, settings: RiskSettings, targets: Ints, at_once: bool) -> Floats:
    known, people = sightings(scene, settings, targets, at_once), scene.population.people
    hits: np.ndarray = np.zeros(people)
    if len(known.person):
        picked = pick_out(scene.release.traces, known.auxiliary)
        is_hit = (picked >= 0) & (scene.owner[picked] == known.person) & is_unique(scene)[picked]
        hits = np.bincount(known.person, is_hit, people)
    tries = np.bincount(targets, minlength=people)
    return hits / np.where(tries, tries, np.nan)


def is_unique(scene: Scene) -> Flags:
    """Whether each pseudonym's trace differs from that of every other person."""
    kind = np.unique(trace_fingerprints(scene.release.traces.records), return_inverse=True)[1]
    return np.bincount(kind[distinct_rows(kind, scene.owner + 1)[0]])[kind] == 1

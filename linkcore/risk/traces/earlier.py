"""An attacker who holds earlier releases of traces attacks those too, and all of them joined."""

from dataclasses import replace

import numpy as np

from linkcore.attack.likelihood.linking import link
from linkcore.attack.traces.earlier import with_earlier_records
from linkcore.core.cache import kept_with_first
from linkcore.release.provenance import Release
from linkcore.release.publication import Traces
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import Count, Finding
from linkcore.risk.examiner import Attacker
from linkcore.risk.knowledge import same_rows
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import Effort


def across_releases(attacker: Attacker) -> Attacker:
    """A person counts with their highest chance of exposure in any of them."""

    def attack(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
        found = attacker(scene, settings, effort)
        if found.exposure is None or not (others := _other_scenes(scene)):
            return found
        exposures = [
            attacker(other, settings, replace(effort, attack="")).exposure for other in others
        ]
        exposure = np.fmax.reduce([found.exposure, *(e for e in exposures if e is not None)])
        exposure[np.isnan(found.exposure)] = np.nan
        return replace(
            found,
            count=Count.of_people(exposure, found.count.chance or 0, found.count.of),
            exposure=exposure,
            basis=f"{found.basis} It also holds the earlier releases, and links across them.",
        )

    return attack


@kept_with_first
def _other_scenes(scene: Scene) -> list[Scene]:
    earlier = [found.traces for found in scene.earlier if found.traces]
    if not earlier:
        return []
    joined, scenes = scene.release.traces, []
    for traces in earlier:
        joined = with_earlier_records(joined, traces)
        scenes += _with_owners(scene, traces)
    return [replace(scene, release=replace(scene.release, publication=joined), earlier=()), *scenes]


def _with_owners(scene: Scene, traces: Traces) -> list[Scene]:
    """Nothing records who was behind an earlier pseudonym, so the whole original file is asked."""
    everyone = same_rows(scene, 1)
    times_us = traces.channel.stamp(everyone.auxiliary.records.time_us)
    first_us, last_us = traces.records.extremes_us
    is_same_period = ((times_us >= first_us) & (times_us <= last_us)).mean() > 0.5
    known = (
        everyone.auxiliary if is_same_period else replace(everyone.auxiliary, overlap=0, share=None)
    )
    claims, owner = link(traces, known), np.full(traces.records.people, -1)
    is_likely = np.asarray(claims.probability) > 0.5
    owner[claims.pseudonym[is_likely]] = scene.population.main_id[
        everyone.person[claims.person[is_likely]]
    ]
    if not is_likely.any():
        return []
    provenance = replace(scene.release.provenance, owner=owner, source_row=np.zeros(0, int))
    return [replace(scene, release=Release(traces, provenance), earlier=())]

"""Whose home and workplace a release gives away."""

from dataclasses import replace

import numpy as np

from linkcore.attack.traces.addresses import shown_addresses
from linkcore.attack.traces.homes import Spots, find_addresses
from linkcore.attack.traces.stitching import stitch
from linkcore.core.arrays import Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.records.build import take_rows
from linkcore.records.table import Records
from linkcore.records.time.local_time import find_local_clock
from linkcore.release.publication import Traces
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import majority

FOUND_WITHIN_M = 500.0


def joined(scene: Scene, longest: int | None = None) -> tuple[Traces, Ints]:
    """The traces that an attacker stitches together, and the person behind most of each."""
    stitched = stitch(scene.release.traces)
    owner = majority(stitched.group, scene.owner, scene.release.traces.records.records_per_person)
    records = stitched.traces.records
    if longest is None or records.people <= longest:
        return stitched.traces, owner
    kept = np.sort(np.argsort(-records.records_per_person, kind="stable")[:longest])
    records = take_rows(records, np.isin(records.person, kept))
    return replace(stitched.traces, records=records), owner[kept]


def true_addresses(scene: Scene) -> tuple[Spots, Spots]:
    """Each person's home and workplace, as the original file shows them."""
    home, work = _addresses_in(scene.original)
    return home[scene.population.main_id], work[scene.population.main_id]


@kept_with_first
def _addresses_in(original: Records) -> tuple[Spots, Spots]:
    return find_addresses(original, find_local_clock(original)(original))


@kept_with_first
def addresses_given_away(scene: Scene) -> tuple[Floats, Floats]:
    """For each person, the chance that a trace of theirs shows their home; and their workplace."""
    (traces, owner), people = joined(scene), scene.population.people
    # Of a person's several traces, the attacker is likelier to have hit on a long one.
    size = traces.records.records_per_person.astype(float) ** 2
    total = np.maximum(np.bincount(owner, size, people), 1)
    home, work = (
        np.bincount(owner, size * true[owner].within(at.lat, at.lon, FOUND_WITHIN_M), people)
        / total
        for true, at in zip(true_addresses(scene), shown_addresses(traces), strict=True)
    )
    return home, work

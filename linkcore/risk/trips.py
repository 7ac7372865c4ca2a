"""What each attacker achieves against a release of trips."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.linking import link
from linkcore.attack.trips import Matches, join_trips, match_ends
from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.core.geometry import distance_m
from linkcore.core.hashing import Words, fingerprints
from linkcore.core.runs import best_of_each
from linkcore.linkage.evaluation import precise_run
from linkcore.records.build import take_rows
from linkcore.records.moves import trips_in
from linkcore.records.table import Records
from linkcore.records.tie_breaks import row_fingerprints
from linkcore.release.kinds.groups import people_in, people_sharing
from linkcore.release.settings import RiskSettings
from linkcore.risk import knowledge
from linkcore.risk.counts import Count, Finding
from linkcore.risk.differences import alone_in_a_difference
from linkcore.risk.examiner import Examiner, Inference
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import (
    PRECISION,
    Effort,
    linked,
    majority,
    measured,
    reliable,
    some_people,
)
from linkcore.risk.traces.inference import FOUND_WITHIN_M

_MOST_TRIPS = 60_000
_MOST_PAIRS = 50_000_000


def _sought(scene: Scene) -> tuple[Floats, Ints, Ints, Ints]:
    """Everyone's first exposure; and the person, start row and end row of each sought trip."""
    start, end = trips_in(scene.original)
    person = scene.population.person_of_id[scene.original.person[start]]
    is_sought = some_people(scene, _MOST_TRIPS / len(start) * scene.population.people)
    kept = is_sought[person] & scene.knowable[start] & scene.knowable[end]
    kept &= scene.channel.spans(scene.original.time_us[start])
    return np.where(is_sought, scene.nobody(), np.nan), person[kept], start[kept], end[kept]


def _rows(scene: Scene, rows: Ints) -> Records:
    """In this order, whoever they belong to."""
    return take_rows(replace(scene.original, person=np.zeros_like(scene.original.person)), rows)


@kept_with_first
def _sighted(scene: Scene, settings: RiskSettings) -> list[Matches]:
    """An acquaintance's matches to the start of each sought trip, and to its end."""
    trips, (_, _, *rows) = scene.release.trips, _sought(scene)
    exactness = {"resolution_m": settings.sighting_m, "resolution_min": settings.sighting_min}
    return [
        match_ends(ends, trips.channel, Auxiliary(_rows(scene, seen), **exactness))
        for ends, seen in zip((trips.starts, trips.ends), rows, strict=True)
    ]


def _published_as(scene: Scene, start: Ints) -> Ints:
    """The position among the published of the trips that start at these rows; -1 if left out."""
    position = np.full(len(scene.original), -1)
    position[scene.release.provenance.source_row] = np.arange(len(scene.owner))
    return position[start]


def _single_out(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    exposure, person, start, _ = _sought(scene)
    trip = _published_as(scene, start)
    for found in _sighted(scene, settings) if len(person) else ():
        is_picked = (trip >= 0) & (found.bin_of_trip[trip] == found.bin)
        exposure[
            person[is_picked & (people_in(found.bin_of_trip, scene.owner)[found.bin] == 1)]
        ] = 1
    basis = "Every trip was looked for, from its start and from its end."
    if scene.earlier:
        _, first, group = np.unique(_whole_rows(scene), return_index=True, return_inverse=True)
        table = scene.release.trips.to_frame().iloc[first].assign(count=np.bincount(group))
        members = csr_array(
            (np.ones(len(group)), (scene.owner, group)), (len(exposure), len(first))
        )
        exposure = np.maximum(exposure, alone_in_a_difference(scene, table, members, True))
        basis += " Those alone in a difference from an earlier release are added, as an estimate."
    return measured("acquaintance", scene, exposure, basis, chance=0)


def _whole_rows(scene: Scene) -> Words:
    trips = scene.release.trips
    return fingerprints(row_fingerprints(trips.starts), row_fingerprints(trips.ends))


def _by_partner(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    """It holds whole trips, so it knows both ends of each."""
    trips, (exposure, person, start, end) = scene.release.trips, _sought(scene)
    is_held = scene.random("rows").random(len(person)) < knowledge.PARTNER_SHARE
    if is_held.any():
        ends = trips.ends, trips.channel.rounded(_rows(scene, end[is_held]))
        also = [_known_exactly(side, trips.channel.displacement_m > 0) for side in ends]
        known = Auxiliary(_rows(scene, start[is_held]))
        found = match_ends(trips.starts, trips.channel, known, (also[0], also[1]))
        exposure = _reliably_matched(scene, [found], [person[is_held]], exposure)
    return _or_joined(
        "partner", scene, exposure, knowledge.same_rows(scene, knowledge.PARTNER_SHARE)
    )


def _known_exactly(ends: Records, is_scattered: bool) -> Words:
    if is_scattered:
        return fingerprints(ends.time_us)
    if ends.by_place:
        return fingerprints(
            ends.time_us, pd.util.hash_array(np.asarray(ends.place_ids))[ends.place]
        )
    return fingerprints(ends.time_us, *ends.location)


def _by_company(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    """It saw some starts and some ends, and does not know which of them belong together."""
    trips, (exposure, person, *rows) = scene.release.trips, _sought(scene)
    rng, found, owners = scene.random("company"), [], []
    for ends, row in zip((trips.starts, trips.ends), rows, strict=True):
        if (is_seen := rng.random(len(row)) < settings.seen_share).any():
            seen = knowledge.with_errors(_rows(scene, row[is_seen]), settings, rng)
            known = Auxiliary(seen, error_m=settings.error_m, error_min=settings.error_min)
            found.append(match_ends(ends, trips.channel, known))
            owners.append(person[is_seen])
    exposure = _reliably_matched(scene, found, owners, exposure) if found else exposure
    return _or_joined("same_period", scene, exposure, knowledge.same_period(scene, settings))


def _reliably_matched(
    scene: Scene, found: list[Matches], owners: list[Ints], start: Floats
) -> Floats:
    """Of the trips that fit a sighting equally well, the attacker takes one at random."""
    order = scene.random("ties").permutation(len(scene.owner))
    named = []
    for matches in found:
        one = np.full(matches.bin_of_trip.max() + 2, -1)
        one[matches.bin_of_trip[order]] = scene.owner[order]
        named.append(one[matches.bin])
    person, chance = np.concatenate(owners), np.concatenate([m.probability for m in found])
    surest = np.argsort(-chance, kind="stable")[: np.count_nonzero(chance)]
    return reliable(person[surest], (np.concatenate(named) == person)[surest], start)


def _or_joined(
    attacker: str, scene: Scene, exposure: Floats, known: knowledge.Knowledge
) -> Finding:
    """Also tries the trips joined into traces, if the file has ids to check them by."""
    basis, calendar = "Single trips were matched to what it knows", scene.channel.calendar
    if scene.original.has_ids and len(known.person) and not (calendar and calendar.is_cyclic):
        traces, chain = join_trips(scene.release.trips)
        is_sought = np.isfinite(exposure) & some_people(scene, _MOST_PAIRS / traces.records.people)
        if (is_known := is_sought[known.person]).any():
            known = known.of_people(is_known)
            # A person has many traces, and each takes little of what is known about them.
            claims = link(traces, replace(known.auxiliary, share=None, overlap=0.2))
            joined = linked(claims, majority(chain, scene.owner), known.person, scene.nobody())
            exposure = np.maximum(exposure, joined)
            basis += ", and so were trips joined into traces"
    return measured(attacker, scene, exposure, f"{basis}.", chance=0)


def _infer(scene: Scene, settings: RiskSettings, findings: Sequence[Finding]) -> Inference:
    """From a sighting of one end, the attacker names the other end of most trips that fit it.

    It counts if that is right, and if the release without the person would not show that place.
    """
    trips, (exposure, person, *rows) = scene.release.trips, _sought(scene)
    sides = (
        zip(_sighted(scene, settings), (trips.ends, trips.starts), rows[::-1], strict=True)
        if len(person)
        else ()
    )
    is_pivotal = people_sharing(_whole_rows(scene), scene.owner) <= trips.channel.minimum
    trip = _published_as(scene, rows[0])
    for found, other, row in sides:
        outcome = np.unique(fingerprints(found.bin_of_trip, *other.location), return_inverse=True)[
            1
        ]
        size, order = np.bincount(outcome)[outcome], np.argsort(found.bin_of_trip, kind="stable")
        named = order[best_of_each(found.bin_of_trip[order], size[order])][found.bin]
        chance = size[named] / (
            np.bincount(found.bin_of_trip)[found.bin] + trips.channel.minimum - 1
        )
        is_right = _is_near(other, named, _rows(scene, row))
        needs_them = (trip >= 0) & (outcome[trip] == outcome[named]) & is_pivotal[trip]
        needs_them &= people_in(outcome, scene.owner)[outcome[named]] <= trips.channel.minimum
        surest = np.argsort(-chance * (found.bin >= 0), kind="stable")[: (found.bin >= 0).sum()]
        trusted = surest[: precise_run(is_right[surest], PRECISION)]
        exposure[person[trusted[(is_right & needs_them)[trusted]]]] = 1
    return Inference(Count.of_people(exposure, 0, int(scene.is_released.sum())), exposure)


def _is_near(published: Records, rows: Ints, true: Records) -> Flags:
    if published.place_ids is not None and true.place_ids is not None:
        return published.place_ids[np.asarray(published.place)[rows]] == true.place_ids[true.place]
    lat, lon = (degrees[rows] for degrees in published.location)
    return distance_m(lat, lon, *true.location) <= FOUND_WITHIN_M


def _unique(scene: Scene) -> int:
    return len(np.unique(scene.owner[people_sharing(_whole_rows(scene), scene.owner) == 1]))


TRIPS = Examiner(
    attackers={"acquaintance": _single_out, "partner": _by_partner, "same_period": _by_company},
    infer=_infer,
    unique=_unique,
    ceiling=lambda scene, exposed: _unique(scene),
)

"""Auxiliary data drawn from the user's own file, with the truth about whom it describes."""

from dataclasses import dataclass, replace

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.core.arrays import Flags, Ints
from linkcore.core.geometry import offset
from linkcore.core.runs import opens_run
from linkcore.records.binning import coordinates
from linkcore.records.build import take_rows
from linkcore.records.joining import in_time_order
from linkcore.records.table import DAY_US, HOUR_US, MINUTE_US, Records
from linkcore.release.settings import RiskSettings
from linkcore.risk.draws import draw_rows
from linkcore.risk.scene import Scene

PARTNER_SHARE = 0.25
UNKNOWN = -2
"""In place of a person, for someone whom a partial truth does not mention."""
_WEEK_US = 7 * DAY_US
_GAP_US = 3 * HOUR_US


@dataclass(frozen=True, eq=False)
class Knowledge:
    auxiliary: Auxiliary
    person: Ints
    """For scoring only: the person behind each of the attacker's, -1 (a stranger) or `UNKNOWN`."""

    def of_people(self, is_kept: Flags) -> "Knowledge":
        return Knowledge(self.auxiliary.of_people(is_kept), self.person[is_kept])


def _of_rows(scene: Scene, rows: Ints | Flags, **exactness: float) -> Knowledge:
    person = scene.original.person[rows]
    known = Auxiliary(take_rows(scene.original, rows), **exactness)
    return Knowledge(known, scene.population.person_of_id[person[opens_run(person)]])


def same_rows(scene: Scene, share: float) -> Knowledge:
    """A share of the very same rows."""
    is_held = scene.random("rows").random(len(scene.original)) < share
    return _of_rows(scene, is_held & scene.knowable, share=share)


def same_period(scene: Scene, settings: RiskSettings) -> Knowledge:
    """A share of each person's visits, seen with the company's own error in place and time.

    A visit is one record an hour at most, so a dense track gives the company no more than that.
    """
    original, rng = scene.original, scene.random("company")
    first = np.flatnonzero(opens_run(original.person, original.time_us // HOUR_US))
    rows = first + (rng.random(len(first)) * np.diff(first, append=len(original))).astype(np.int64)
    rows = rows[(rng.random(len(rows)) < settings.seen_share) & scene.knowable[rows]]
    found = _of_rows(
        scene,
        rows,
        share=len(rows) / max(scene.knowable.sum(), 1),
        error_m=settings.error_m,
        error_min=settings.error_min,
    )
    seen = in_time_order(with_errors(found.auxiliary.records, settings, rng))
    return replace(found, auxiliary=replace(found.auxiliary, records=seen))


def with_errors(seen: Records, settings: RiskSettings, rng: np.random.Generator) -> Records:
    late_us = rng.laplace(0, settings.error_min * MINUTE_US, len(seen)).astype(np.int64)
    seen = replace(seen, time_us=seen.time_us + late_us)
    if seen.by_place:
        return seen
    steps_m = rng.normal(0, settings.error_m / np.sqrt(np.pi / 2), (2, len(seen)))
    lat, lon = offset(*coordinates(seen), *steps_m)
    return replace(seen, lat=lat, lon=lon, place=None, place_ids=None)


def other_period(scene: Scene, settings: RiskSettings) -> tuple[Knowledge, Flags]:
    """The earlier part of each trace as the company's data, and the original rows left to attack.

    Each person is cut within what was released of them, or at its start if enough of their history
    lies before that. The company's dates are moved back by whole weeks until they precede
    everything, so that the date of the cut gives nobody away.
    """
    original = scene.original
    rows = np.sort(scene.release.provenance.source_row)
    starts = np.searchsorted(rows, original.starts)
    count = np.diff(starts)
    cut = starts[:-1] + (count * settings.history_share).astype(np.int64)
    history = (original.records_per_person * settings.history_share).astype(np.int64)
    cut = np.minimum(cut, np.searchsorted(rows, original.starts[:-1] + history))
    cut_us, end_us = (
        np.where(count > 0, original.time_us[rows[np.clip(i, 0, len(rows) - 1)]], 2**62)
        for i in (cut, starts[1:] - 1)
    )
    since_cut = original.time_us - cut_us[original.person]
    is_known = (since_cut < -_GAP_US) | (original.time_us > end_us[original.person] + _GAP_US)
    found = _of_rows(scene, is_known & scene.knowable, overlap=0, share=1, most_visits=100)
    first_us, last_us = original.period_us
    back_us = ((last_us - first_us) // _WEEK_US + 2) * _WEEK_US
    earlier = replace(found.auxiliary.records, time_us=found.auxiliary.records.time_us - back_us)
    return replace(found, auxiliary=replace(found.auxiliary, records=earlier)), since_cut >= 0


def sightings(scene: Scene, settings: RiskSettings, targets: Ints, at_once: bool) -> Knowledge:
    """A few random records of each target, who may be listed many times and is then as many people.

    With `at_once`, they all come from the pseudonym period of one random record.
    """
    original, channel, rng = scene.original, scene.channel, scene.random("sightings")
    pool = np.flatnonzero(scene.knowable & channel.spans(original.time_us))
    starts, run = np.searchsorted(pool, original.starts), scene.population.main_id[targets]
    if at_once:
        period = channel.pseudonym_period(channel.stamp(original.time_us[pool]))
        opens, anchor = opens_run(original.person[pool], period), draw_rows(starts, run, 1, rng)
        # A last, empty run stands for those who have no rows.
        starts = np.append(np.flatnonzero(opens), [len(pool)] * 2)
        run = np.append(np.cumsum(opens) - 1, len(starts) - 2)[anchor[:, 0]]
    drawn = np.sort(draw_rows(starts, run, settings.sightings, rng), axis=1)
    tried, trial = np.unique(np.nonzero(drawn >= 0)[0], return_inverse=True)
    seen = take_rows(original, pool[drawn[drawn >= 0]])
    known = Auxiliary(
        replace(seen, user_ids=tried.astype(object), person=trial.astype(np.int32)),
        typical_records=len(pool) / scene.population.people,
        resolution_m=settings.sighting_m,
        resolution_min=settings.sighting_min,
    )
    return Knowledge(known, targets[tried])

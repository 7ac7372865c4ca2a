"""An attacker's own data, made from the one file that the user has. It is never a copy."""

from dataclasses import dataclass, replace

import numpy as np

from linkcore.core.arrays import Flags, Ints
from linkcore.core.errors import InputError
from linkcore.core.geometry import DEGREE_M
from linkcore.core.runs import opens_run
from linkcore.records.build import take_rows
from linkcore.records.study import Study, Truth
from linkcore.records.table import DAY_US, HOUR_US, MINUTE_US, Records
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings

_WEEK_US = 7 * DAY_US
_GAP_US = 3 * HOUR_US


@dataclass(frozen=True, eq=False)
class Knowledge:
    records: Records
    person: Ints
    """The original person behind each of the attacker's. For scoring only."""


def same_period(original: Records, settings: RiskSettings, only: Flags | None = None) -> Knowledge:
    """A share of each person's visits, seen with the company's own error in place and time.

    A visit is one record an hour at most, so a dense track gives the company no more than that.
    It sets aside what it saw outside the rows `only`.
    """
    rng = np.random.default_rng([settings.seed, 3])
    hour = original.time_us // HOUR_US
    first = np.flatnonzero(opens_run(original.person, hour))
    rows = first + (rng.random(len(first)) * np.diff(first, append=len(hour))).astype(np.int64)
    rows = rows[rng.random(len(rows)) < settings.seen_share]
    rows = rows if only is None else rows[only[rows]]
    seen = take_rows(original, rows)
    late_us = rng.laplace(0, settings.error_min * MINUTE_US, len(seen)).astype(np.int64)
    seen = replace(seen, time_us=seen.time_us + late_us)
    if seen.lat is not None and seen.lon is not None and not seen.by_place:
        north, east = rng.normal(
            0, settings.error_m / np.sqrt(np.pi / 2) / DEGREE_M, (2, len(seen))
        )
        lon = seen.lon + east / np.maximum(np.cos(np.radians(seen.lat)), 0.01)
        seen = replace(seen, lat=np.clip(seen.lat + north, -90, 90), lon=(lon + 180) % 360 - 180)
        seen = replace(seen, place=None, place_ids=None)
    return _renamed(seen, np.unique(original.person[rows]), "Simulated company, same period", rng)


def other_period(
    released: Released, settings: RiskSettings, only: Flags | None = None
) -> tuple[Knowledge, Flags]:
    """The earlier part of each trace as the company's data, and the original rows left to attack.

    Each person is cut within what was released of them, or at its start if enough of their history
    lies before that. The company's dates are moved back by whole weeks until they precede
    everything, so that the cut gives nobody away. It sets aside what lies outside the rows `only`.
    """
    original = released.original
    rows = np.sort(released.source_row)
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
    is_known = is_known if only is None else is_known & only
    first_us, last_us = original.period_us
    back_us = ((last_us - first_us) // _WEEK_US + 2) * _WEEK_US
    known = take_rows(original, is_known)
    known = replace(known, time_us=known.time_us - back_us)
    rng = np.random.default_rng([settings.seed, 4])
    person = np.unique(original.person[is_known])
    return _renamed(known, person, "Simulated company, earlier period", rng), since_cut >= 0


def _renamed(records: Records, person: Ints, name: str, rng: np.random.Generator) -> Knowledge:
    """Under fresh ids in a random order."""
    number = rng.permutation(records.people).astype(np.int32)
    digits = len(str(records.people))
    ids = np.array([f"sim-{i + 1:0{digits}}" for i in range(records.people)], object)
    renamed = replace(records, user_ids=ids, person=number[records.person], name=name)
    ordered = take_rows(renamed, np.lexsort((renamed.time_us, renamed.person)))
    return Knowledge(ordered, person[np.argsort(number)])


def simulate_second_file(records: Records, attacker: str, settings: RiskSettings) -> Study:
    """The file, the data of the `same_period` or `other_period` company, and who is who.

    Against another period, only the later part of each trace stays in the first file.
    """
    first = records
    if attacker == "same_period":
        known = same_period(records, settings)
    else:
        known, is_later = other_period(Released.unprotected(records), settings)
        first = take_rows(records, is_later)
    if not len(known.records):
        raise InputError(
            f"People in {records.name} have too few records to simulate this attacker's data. "
            "Choose the other attacker, or add a second file on the Data page."
        )
    truth = Truth(known.person, np.arange(known.records.people))
    return Study(first, known.records, truth, "Simulated attacker")

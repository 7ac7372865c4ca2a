"""Two services' records of one invented town."""

from dataclasses import replace

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.errors import SettingsError
from linkcore.core.parallel import map_blocks
from linkcore.records.binning import assign_places, coordinates
from linkcore.records.study import Study
from linkcore.records.table import SECOND_US, Records, Towers
from linkcore.simulation.accounts import (
    START_US,
    check_population,
    choose_owners,
    common_owners,
    numbered_ids,
)
from linkcore.simulation.layout import degrees, lay_out_town
from linkcore.simulation.routines import Residents, settle_residents
from linkcore.simulation.services import Service, draw_records, record_counts

PHONE_APP = Service(use=(0.7, 0.8, 1.0, 1.0), round_the_clock=0.25)
SOCIAL_POSTS = Service(activity_spread=1.1, use=(0.25, 0.35, 0.8, 1.0), error_m=40.0)
_BLOCK_RECORDS = 100_000
_PROMPT_DELAY_H = 0.1


def simulate_town(
    people: int,
    *,
    seed: int = 0,
    days: int = 28,
    overlap: float = 0.9,
    a: Service = PHONE_APP,
    b: Service = SOCIAL_POSTS,
    prompted: float = 0.15,
) -> Study:
    """Two files of `people` people each, of whom the share `overlap` are in both.

    The services see the same lives at moments of their own, except that the share `prompted` of
    B's moments are first tried within minutes of one of the person's records in A.

    >>> study = simulate_town(200)
    >>> study.a.people, study.b.people, len(study.truth)
    (200, 200, 180)
    """
    check_population(people, overlap, seed)
    if not 1 <= days <= 36_500:
        raise SettingsError("The number of days must be from 1 to 36,500.")
    rng = np.random.default_rng(seed)
    owners_a, owners_b = choose_owners(people, overlap, rng)
    count = len(np.union1d(owners_a, owners_b))
    residents = settle_residents(count, lay_out_town(count, rng), rng)
    keenness = rng.normal(size=count)
    truth = common_owners(owners_a, owners_b)
    partner = np.full(people, -1)
    partner[truth.b] = truth.a

    def record(side: str, service: Service, owners: Ints, other: Records | None) -> Records:
        counts = record_counts(service, keenness[owners], rng)
        person = np.repeat(np.arange(people, dtype=np.int32), counts)
        time_us = np.empty(len(person), np.int64)
        lat, lon = np.empty(len(person)), np.empty(len(person))

        def fill(block: tuple[slice, np.random.Generator]) -> None:
            rows, rng = block
            account = person[rows]
            prompts = None if other is None else _prompts(other, partner[account], prompted, rng)
            time_us[rows], lat[rows], lon[rows] = _trace(
                service, residents, account, owners, days, prompts, rng
            )

        cuts = np.unique(np.append(np.searchsorted(person, person[::_BLOCK_RECORDS]), len(person)))
        blocks = zip(map(slice, cuts[:-1], cuts[1:]), rng.spawn(len(cuts) - 1), strict=True)
        map_blocks(fill, list(blocks), f"Simulating file {side}")
        return Records(numbered_ids(side.lower(), people), person, time_us, lat, lon, name=side)

    file_a = record("A", a, owners_a, None)
    file_b = record("B", b, owners_b, file_a)
    truth = replace(truth, user_ids=(file_a.user_ids, file_b.user_ids))
    return Study(file_a, file_b, truth, "Simulated town", synthetic=True)


def _prompts(other: Records, partner: Ints, share: float, rng: np.random.Generator) -> Floats:
    """For some rows, an hour just before one of the partner's records. NaN for the rest."""
    hours = np.full(len(partner), np.nan)
    rows = np.flatnonzero((partner >= 0) & (rng.random(len(partner)) < share))
    source = rng.integers(other.starts[partner[rows]], other.starts[partner[rows] + 1])
    seconds = (other.time_us[source] - START_US) / SECOND_US
    hours[rows] = np.abs(seconds / 3600 - rng.exponential(_PROMPT_DELAY_H, len(rows)))
    return hours


def _trace(
    service: Service,
    residents: Residents,
    account: Ints,
    owners: Ints,
    days: int,
    prompts: Floats | None,
    rng: np.random.Generator,
) -> tuple[Ints, Floats, Floats]:
    """Time, latitude and longitude for each entry of the sorted `account`, in order of time."""
    hours, position = draw_records(service, residents, owners[account], days, rng, prompts)
    seconds = (hours * 3600).astype(np.int64).clip(0, days * 86_400 - 1)
    order = np.argsort(account.astype(np.int64) * days * 86_400 + seconds, kind="stable")
    return START_US + seconds[order] * SECOND_US, *degrees(position[order])


def through_towers(records: Records, count: int, *, seed: int = 0) -> Records:
    """The file as a phone network would hold it: each position becomes the nearest tower's.

    Towers stand near where people are seen, so cells are small in the centre.
    """
    rng = np.random.default_rng(seed)
    lat, lon = coordinates(records)
    rows = rng.integers(len(records), size=count)
    north, east = rng.normal(0, 0.004, (2, count))
    towers = Towers(
        numbered_ids("T", count), (lat[rows] + north).round(5), (lon[rows] + east).round(5)
    )
    places = assign_places(replace(records, towers=towers))
    used = np.searchsorted(towers.ids, np.asarray(places.names)).astype(np.int32)
    tower = used[places.of_records[0]]
    return replace(
        records,
        lat=towers.lat[tower],
        lon=towers.lon[tower],
        place=tower,
        place_ids=towers.ids,
        towers=towers,
    )

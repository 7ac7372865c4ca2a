"""Data augmentation: splits, thins and blurs files, and keeps track of the true pairs."""

from dataclasses import replace

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.geometry import offset
from linkcore.core.runs import opens_run
from linkcore.records.binning import assign_places, coordinates
from linkcore.records.build import build_records, take_rows
from linkcore.records.space.areas import Grid
from linkcore.records.table import DAY_US, HOUR_US, MINUTE_US, Records
from training.data import Pair

Rng = np.random.Generator


def log_uniform(rng: Rng, low: float, high: float) -> float:
    """Draw a number uniformly on a logarithmic scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def simulation_seed(rng: Rng) -> int:
    """A seed that differs from the small ones of the samples, tests and benchmarks."""
    return int(rng.integers(1000, 2**31))


def only(records: Records, people: Ints) -> Records:
    return take_rows(records, np.isin(records.person, people))


def by_ids(a: Records, b: Records) -> Pair:
    """Pair two parts of one file, in which equal ids are the same person."""
    return Pair(a, b, *np.intersect1d(a.user_ids, b.user_ids, return_indices=True)[1:])


def split(records: Records, to_first: Flags) -> Pair:
    return by_ids(take_rows(records, to_first), take_rows(records, ~to_first))


def position_in_trace(records: Records) -> Floats:
    """For each row, the share of its person's rows that come before it."""
    before = np.arange(len(records)) - records.starts[records.person]
    return before / records.records_per_person[records.person]


def with_files(pair: Pair, a: Records, b: Records) -> Pair:
    """Replace the pair's files, and drop the true pairs whose people are no longer in them."""
    found = [{name: i for i, name in enumerate(file.user_ids)} for file in (a, b)]
    names = zip(pair.a.user_ids[pair.true_a], pair.b.user_ids[pair.true_b], strict=True)
    kept = [(found[0][x], found[1][y]) for x, y in names if x in found[0] and y in found[1]]
    return Pair(a, b, *np.array(kept, int).reshape(-1, 2).T)


def choose_people(pair: Pair, rng: Rng, most: int) -> Pair:
    """Sample up to about `most` people a file, with a random overlap from nobody to everyone."""
    order = rng.permutation(len(pair.true_a))
    overlap = rng.choice(
        [1, rng.uniform(0.6, 1), rng.uniform(0, 0.6), 0], p=[0.45, 0.2, 0.23, 0.12]
    )
    order = order[: int(most * (2 - overlap))]
    both = int(len(order) * overlap / (2 - overlap))
    cut = both + int((len(order) - both) * rng.uniform(0.15, 0.85))
    a = only(pair.a, pair.true_a[order[:cut]])
    b = only(pair.b, pair.true_b[np.append(order[:both], order[cut:])])
    return with_files(pair, a, b)


def degrade(pair: Pair, rng: Rng, chance: float, scale: float = 1.0) -> Pair:
    """Imitate protections and poor equipment, each at random with up to the given chance.

    `scale` shrinks the distances for a small site.
    """
    a, b = pair.a, pair.b
    if rng.random() < chance:
        a, b = (thin(file, rng, rng.uniform(0.2, 1)) for file in (a, b))
    if a.towers is None and not a.by_place and len(a) and len(b):
        if rng.random() < chance / 2:
            a = blur(a, rng, scale * log_uniform(rng, 50, 3000), 0)
        if rng.random() < chance:
            cell_m = max(scale * log_uniform(rng, 100, 20_000), 1)
            a, b = snap(a, cell_m), (snap(b, cell_m) if rng.random() < 0.7 else b)
        if rng.random() < chance / 2:
            places = assign_places(a, b, cell_m=max(scale * log_uniform(rng, 50, 5000), 1))
            ids = np.array([f"{i:07}" for i in range(places.count)], object)
            a, b = (
                replace(file, place=codes, place_ids=ids, by_place=True)
                for file, codes in zip((a, b), places.of_records, strict=True)
            )
    if rng.random() < chance:
        step = rng.choice([1, 15, 60, 60, 180, 360, 1440, 1440, 10_080]) * MINUTE_US
        a = replace(a, time_us=a.time_us // step * step)
        b = replace(b, time_us=b.time_us // step * step) if rng.random() < 0.7 else b
    return with_files(pair, a, b)


def shift_period(pair: Pair, rng: Rng, chance: float) -> Pair:
    """With the given chance, move the first file back by anything from a week to ten years."""
    back_us = int(log_uniform(rng, 1, 520)) * 168 * HOUR_US * (rng.random() < chance)
    return replace(pair, a=replace(pair.a, time_us=pair.a.time_us - back_us))


def gather(pair: Pair, rng: Rng, share: float, metres: float, minutes: float) -> Pair:
    """Add a gathering: a random share of each file's accounts visit one spot at about one time."""
    row = rng.integers(len(pair.a))
    spot = [axis[row] for axis in coordinates(pair.a)]

    def join(file: Records) -> Records:
        who = np.flatnonzero(rng.random(file.people) < share).astype(np.int32)
        when = pair.a.time_us[row] + (rng.random(len(who)) * minutes * MINUTE_US).astype(np.int64)
        where = offset(spot[0], spot[1], *rng.normal(0, metres, (2, len(who))))
        lat, lon = map(np.append, coordinates(file), where)
        rows = np.append(file.person, who), np.append(file.time_us, when)
        return build_records(file.user_ids, *rows, lat=lat, lon=lon)

    return with_files(pair, join(pair.a), join(pair.b))


def thin(records: Records, rng: Rng, share: float) -> Records:
    return take_rows(records, rng.random(len(records)) < share)


def with_breaks(records: Records, rng: Rng, share: float) -> Records:
    """Keep this share of each person's spells, which last from ten days to four months."""
    spell = records.time_us // (int(rng.integers(10, 120)) * DAY_US)
    run = np.cumsum(opens_run(records.person, spell)) - 1
    return take_rows(records, (rng.random(len(records)) < share)[run])


def with_staggered_periods(records: Records, rng: Rng) -> Records:
    """People who join at different times, and take part for very different lengths of time."""
    share = np.exp(-rng.uniform(0, rng.uniform(1, 4), records.people))
    since = position_in_trace(records) - (rng.random(len(share)) * (1 - share))[records.person]
    return take_rows(records, (since >= 0) & (since < share[records.person]))


def with_companions(records: Records, rng: Rng) -> Records:
    """On some days, some people go wherever a friend goes."""
    friend, day = rng.permutation(records.people), records.time_us // DAY_US
    day -= day.min()
    share = rng.uniform(0, 0.6, records.people) * (rng.random(records.people) < rng.random())
    follows = rng.random((records.people, day.max() + 1)) < share[:, None]
    own, copied = ~follows[records.person, day], follows[friend[records.person], day]
    person = np.append(records.person[own], friend[records.person[copied]]).astype(np.int32)
    time_us = np.append(records.time_us[own], records.time_us[copied])
    lat, lon = (np.append(axis[own], axis[copied]) for axis in coordinates(records))
    return blur(build_records(records.user_ids, person, time_us, lat=lat, lon=lon), rng, 5, 0.2)


def blur(records: Records, rng: Rng, metres: float, minutes: float) -> Records:
    lat, lon = offset(*coordinates(records), *rng.normal(0, metres, (2, len(records))))
    time_us = records.time_us + (rng.normal(0, minutes * MINUTE_US, len(records))).astype(np.int64)
    return build_records(records.user_ids, records.person, time_us, lat=lat, lon=lon)


def snap(records: Records, cell_m: float) -> Records:
    lat, lon = Grid(cell_m).snap(*coordinates(records))
    return replace(records, lat=lat, lon=lon)

"""Linking exercises with known answers, as varied as possible, to fit the networks on."""

from dataclasses import replace

import numpy as np
from people import CLOSED_PAIRS, RealData, only, split, with_files

from linkcore.core.geometry import DEGREE_M
from linkcore.records.binning import assign_places
from linkcore.records.build import build_records, take_rows
from linkcore.records.study import Study, Truth
from linkcore.records.table import HOUR_US, MINUTE_US, Records
from linkcore.simulation.pure_model import simulate_pure_model
from linkcore.simulation.services import Service
from linkcore.simulation.town import simulate_town, through_towers

Rng = np.random.Generator


def between(rng: Rng, low: float, high: float) -> float:
    """Uniform on a logarithmic scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def two_services(data: RealData, fold: int, rng: Rng) -> Study:
    name = rng.choice([*CLOSED_PAIRS, "fs_tw_open"], p=[0.3, 0.35, 0.2, 0.15])
    study = data.pairs[name]
    a, b = (only(file, np.flatnonzero(data.folds(file) == fold)) for file in (study.a, study.b))
    study = with_files(study, a, b)
    if name != "fs_tw_open":
        study = choose_people(study, rng, rng.choice([150, 500, 1000], p=[0.1, 0.3, 0.6]))
    if rng.random() < 0.6:
        # Real pairs are few. Seen a little differently each time, they are not learnt by heart.
        study = with_files(study, *(thin(f, rng, rng.uniform(0.5, 1)) for f in (study.a, study.b)))
    return degrade(apart(study, rng, 0.06), rng, chance=0.1)


def one_service(data: RealData, fold: int, rng: Rng) -> Study:
    """One file split by period, or into two views of the same period."""
    wide, facebook = data.pairs["fs_tw_open"], data.pairs["fb_tw"].a
    files = [*data.singles.values(), wide.a, wide.b, facebook]
    records = files[rng.choice(5, p=[0.3, 0.32, 0.13, 0.18, 0.07])]
    people = rng.permutation(np.flatnonzero(data.folds(records) == fold))
    records = only(records, people[: int(between(rng, 150, 1200))])
    records = thin(
        records, rng, min(1, between(rng, 15, 20_000) / np.median(records.records_per_person))
    )
    way = rng.random()
    if way < 0.25:
        study = split(
            records, records.time_us < np.quantile(records.time_us, rng.uniform(0.3, 0.7))
        )
    elif way < 0.55:
        rank = (
            np.arange(len(records)) - records.starts[records.person]
        ) / records.records_per_person[records.person]
        study = split(records, rank < rng.uniform(0.3, 0.7, records.people)[records.person])
    else:
        if way < 0.75:
            study = split(records, rng.random(len(records)) < rng.uniform(0.1, 0.5))
        else:
            study = Study(records, records, Truth(*np.tile(np.arange(records.people), (2, 1))))
            study = with_files(
                study,
                thin(records, rng, between(rng, 0.1, 1)),
                thin(records, rng, between(rng, 0.03, 0.5)),
            )
        if rng.random() < 0.8:
            study = replace(study, b=blur(study.b, rng, between(rng, 10, 400), between(rng, 1, 90)))
    study = apart(study, rng, 0.6 if way < 0.55 else 0)
    if records.place is not None and study.b.place is not None and rng.random() < 0.4:
        return choose_people(replace(study, a=replace(study.a, by_place=True)), rng, 1200)
    return degrade(choose_people(study, rng, 1200), rng, chance=0.25)


def town(rng: Rng) -> Study:
    def service() -> Service:
        use = (*rng.random(3) ** 2, 1.0)
        clock = rng.random() * rng.integers(2)
        return Service(
            between(rng, 8, 160), rng.uniform(0.3, 1.3), use, between(rng, 3, 200), clock
        )

    people = int(between(rng, 100, 2000))
    study = simulate_town(
        people,
        seed=int(rng.integers(1000, 2**31)),
        days=int(between(rng, 5, 200)),
        overlap=1.0,
        a=service(),
        b=service(),
        prompted=rng.random() * 0.4 * rng.integers(2),
    )
    if rng.random() < 0.2:
        study = apart(split(study.a, study.a.time_us < np.median(study.a.time_us)), rng, 0.5)
    if rng.random() < 0.15:
        study = replace(study, a=through_towers(study.a, int(people * between(rng, 0.1, 1))))
    return degrade(choose_people(study, rng, people), rng, chance=0.2)


def pure_model(rng: Rng) -> Study:
    places, hours = int(between(rng, 5, 1500)), int(between(rng, 50, 3000))
    popularity = rng.lognormal(0, rng.uniform(0, 2), places)
    visits = between(rng, 15, 200)
    study = simulate_pure_model(
        int(between(rng, 100, 900)),
        places=places,
        time_bins=hours,
        rate=popularity / popularity.sum() * visits / hours,
        p1=between(rng, 0.08, 0.7),
        p2=between(rng, 0.08, 0.7),
        seed=int(rng.integers(1000, 2**31)),
    )
    way, located = rng.choice(3, p=[0.25, 0.25, 0.5]), rng.random() < 0.5
    lat, lon = rng.uniform(0, between(rng, 0.05, 1), (2, places))
    files = []
    for file in (study.a, study.b):
        hour = file.time_us // HOUR_US * HOUR_US
        time_us = (file.time_us, hour, hour + rng.integers(HOUR_US, size=len(file)))[way]
        where = (
            {"lat": lat[file.place], "lon": lon[file.place]}
            if located
            else {"place": file.place, "place_ids": file.place_ids}
        )
        files.append(build_records(file.user_ids, file.person, time_us, **where))
    return choose_people(with_files(study, *files), rng, 900)


def choose_people(study: Study, rng: Rng, most: int) -> Study:
    """Some people in both files and some in one: everyone, a part, or no one in both."""
    order = rng.permutation(len(study.truth))
    overlap = rng.choice([1, rng.uniform(0.6, 1), rng.uniform(0, 0.6), 0], p=[0.4, 0.2, 0.25, 0.15])
    order = order[: int(most * (2 - overlap))]
    both = int(len(order) * overlap / (2 - overlap))
    cut = both + int((len(order) - both) * rng.uniform(0.15, 0.85))
    a = only(study.a, study.truth.a[order[:cut]])
    b = only(study.b, study.truth.b[np.append(order[:both], order[cut:])])
    return with_files(study, a, b)


def degrade(study: Study, rng: Rng, chance: float) -> Study:
    """What protections and poor equipment do to files, each with the given chance."""
    a, b = study.a, study.b
    if rng.random() < chance:
        a, b = (thin(file, rng, rng.uniform(0.2, 1)) for file in (a, b))
    if a.towers is None:
        if rng.random() < chance / 2:
            a = blur(a, rng, between(rng, 50, 3000), 0)
        if rng.random() < chance:
            cell_m = between(rng, 100, 10_000)
            a, b = snap(a, cell_m), (snap(b, cell_m) if rng.random() < 0.7 else b)
        if rng.random() < chance / 2:
            places = assign_places(a, b, cell_m=between(rng, 50, 5000))
            ids = np.array([f"{i:07}" for i in range(places.count)], object)
            a, b = (
                replace(file, place=codes, place_ids=ids, by_place=True)
                for file, codes in zip((a, b), places.of_records, strict=True)
            )
    if rng.random() < chance:
        step = rng.choice([15, 60, 60, 180, 360, 1440, 10_080]) * MINUTE_US
        a = replace(a, time_us=a.time_us // step * step)
        b = replace(b, time_us=b.time_us // step * step) if rng.random() < 0.7 else b
    return with_files(study, a, b)


def apart(study: Study, rng: Rng, chance: float) -> Study:
    """With the given chance, move the first file back by anything from a week to ten years."""
    back_us = int(between(rng, 1, 520)) * 168 * HOUR_US * (rng.random() < chance)
    return replace(study, a=replace(study.a, time_us=study.a.time_us - back_us))


def thin(records: Records, rng: Rng, share: float) -> Records:
    return take_rows(records, rng.random(len(records)) < share)


def blur(records: Records, rng: Rng, metres: float, minutes: float) -> Records:
    north, east = rng.normal(0, metres / DEGREE_M, (2, len(records)))
    time_us = records.time_us + (rng.normal(0, minutes * MINUTE_US, len(records))).astype(np.int64)
    lat, lon = np.clip(records.lat + north, -90, 90), (records.lon + east + 180) % 360 - 180
    return build_records(records.user_ids, records.person, time_us, lat=lat, lon=lon)


def snap(records: Records, cell_m: float) -> Records:
    places = assign_places(records, cell_m=cell_m)
    return replace(
        records, lat=places.lat[places.of_records[0]], lon=places.lon[places.of_records[0]]
    )

"""Training pairs made from the real people of one fold, with random augmentation."""

from dataclasses import replace

import numpy as np

from linkcore.records.table import Records
from training.changes import (
    Rng,
    blur,
    by_ids,
    choose_people,
    degrade,
    gather,
    log_uniform,
    only,
    position_in_trace,
    shift_period,
    split,
    thin,
    with_breaks,
    with_files,
)
from training.data import CLOSED_PAIRS, OPEN_PAIR, Pair, RealData


def two_services(data: RealData, fold: int, rng: Rng) -> Pair:
    name = rng.choice([*CLOSED_PAIRS, OPEN_PAIR], p=[0.33, 0.37, 0.2, 0.1])
    pair = data.pairs[name]
    a, b = (only(file, np.flatnonzero(data.folds(file) == fold)) for file in (pair.a, pair.b))
    pair = with_files(pair, a, b)
    if name != OPEN_PAIR:
        pair = choose_people(pair, rng, rng.choice([150, 500, 1000], p=[0.1, 0.2, 0.7]))
    if rng.random() < 0.8:
        # The few real pairs are used many times, so drop different records each time.
        lose = (thin, with_breaks)[rng.integers(2)]
        pair = with_files(pair, *(lose(f, rng, rng.uniform(0.5, 1)) for f in (pair.a, pair.b)))
    return degrade(shift_period(pair, rng, 0.04), rng, chance=0.06)


def one_file(data: RealData, fold: int, rng: Rng, people: int) -> Records:
    """Some of the accounts of one service."""
    wide = data.pairs[OPEN_PAIR]
    files = data.new_york, wide.a, wide.b, data.pairs["fb_tw"].a
    records = files[rng.choice(len(files), p=[0.3, 0.2, 0.3, 0.2])]
    return only(records, rng.permutation(np.flatnonzero(data.folds(records) == fold))[:people])


def one_service(data: RealData, fold: int, rng: Rng) -> Pair:
    """One file split by period, or into two views of the same period."""
    records = one_file(data, fold, rng, int(log_uniform(rng, 200, 2500)))
    records = thin(records, rng, log_uniform(rng, 15, 2000) / np.median(records.records_per_person))
    way = rng.random()
    if way < 0.35:
        pair = split(records, records.time_us < np.quantile(records.time_us, rng.uniform(0.3, 0.7)))
    elif way < 0.62:
        cuts = 0.5 + rng.integers(2) * rng.uniform(-0.2, 0.2, records.people)
        pair = split(records, position_in_trace(records) < cuts[records.person])
    else:
        if way < 0.8:
            pair = split(records, rng.random(len(records)) < rng.uniform(0.1, 0.5))
        else:
            shares = log_uniform(rng, 0.1, 1.3), log_uniform(rng, 0.03, 0.7)
            pair = by_ids(*(thin(records, rng, share) for share in shares))
        if rng.random() < 0.75:
            pair = replace(
                pair, b=blur(pair.b, rng, log_uniform(rng, 10, 400), log_uniform(rng, 1, 90))
            )
    pair = shift_period(pair, rng, 0.35 if way < 0.62 else 0)
    if way > 0.25:
        pair = choose_people(pair, rng, 1200)
    if pair.a.place is not None and pair.b.place is not None and rng.random() < 0.4:
        return replace(pair, a=replace(pair.a, by_place=True))
    if rng.random() < 0.06 and len(pair.a):
        pair = gather(
            pair, rng, rng.uniform(0.1, 1.3), log_uniform(rng, 1, 200), log_uniform(rng, 1, 120)
        )
    return degrade(pair, rng, chance=0.2)

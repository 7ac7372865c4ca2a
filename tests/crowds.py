"""Small populations whose exposure is known by construction."""

import numpy as np

from linkcore.core.geometry import DEGREE_M
from linkcore.records.build import build_records
from linkcore.records.study import Study
from linkcore.records.table import DAY_US, HOUR_US, SECOND_US
from linkcore.records.time.local_time import find_local_clock
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.workbench import Workbench

MONDAY_US = 19_730 * DAY_US


def ids(count, prefix="u"):
    return np.array([f"{prefix}{i:05}" for i in range(count)], object)


def at_places(traces):
    """Each trace is a sequence of place numbers, visited a day apart."""
    person = np.repeat(np.arange(len(traces)), [len(trace) for trace in traces])
    time_us = MONDAY_US + np.concatenate([np.arange(len(trace)) for trace in traces]) * DAY_US
    place = np.concatenate([list(trace) for trace in traces]).astype(np.int32)
    names = ids(place.max() + 1, "p")
    return build_records(ids(len(traces)), person, time_us, place=place, place_ids=names)


def commuters(people=100, days=28, *, width_m=30_000, lon=0.0, utc_offset_h=0, every_h=1, seed=0):
    """At work from 09:00 to 17:00 local time and otherwise at home; and the homes' positions."""
    rng = np.random.default_rng(seed)
    home, work = rng.random((2, people, 2)) * width_m / DEGREE_M + [10, lon]
    hours = np.arange(0, days * 24, every_h)
    person, hour = np.repeat(np.arange(people), len(hours)), np.tile(hours, people)
    is_working = (hour % 24 >= 9) & (hour % 24 < 17)
    where = np.where(is_working[:, None], work[person], home[person])
    time_us = MONDAY_US + (hour - utc_offset_h) * HOUR_US + rng.integers(HOUR_US, size=len(hour))
    lat, lon = where.T.copy()
    return build_records(ids(people), person, time_us, lat=lat, lon=lon), home


def lookalikes(people=200):
    """Everyone is in the same places in the same hours, each at a second of their own."""
    hours = np.tile(np.arange(0, 240, 6), people)
    person, lat = np.repeat(np.arange(people), 40), 10 + hours % 24 / 600
    time_us = MONDAY_US + hours * HOUR_US + person * SECOND_US
    return build_records(ids(people), person, time_us, lat=lat, lon=lat * 0)


def wanderers(seed, people=300, days=84):
    """With no habits to know them by: each visit is to any of six places."""
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), days)
    time_us = MONDAY_US + rng.integers(0, days * 24, len(person)) * HOUR_US
    place = rng.integers(0, 6, len(person)).astype(np.int32)
    return build_records(ids(people), person, time_us, place=place, place_ids=ids(6, "p"))


def share_exposed(attacker, records, second=None, truth=None, risk=None, **protections):
    """By the likelihood attack alone, on one draw."""
    plan = Plan(risk or RiskSettings(), Protections(**protections))
    return Workbench(Study(records, second, truth)).glance(attacker, plan).count.share


def local_hours(records):
    """The local hour of each record, from 0 up to 24."""
    return find_local_clock(records)(records) / HOUR_US % 24

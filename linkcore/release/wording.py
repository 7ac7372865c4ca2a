"""Protections and their cost in words, for pages, the report and the command line alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from linkcore.core.units import duration_label, length_label
from linkcore.records.table import DAY_US, Records
from linkcore.release.protections import Protections
from linkcore.release.steps import MIDDLE_OF_NIGHT_H


def _days(days: float) -> str:
    return duration_label(days * 1440)


def _night(hours: float) -> str:
    ends = (round((MIDDLE_OF_NIGHT_H + side * hours / 2) % 24 * 60) for side in (-1, 1))
    return "–".join(f"{minute // 60:02}:{minute % 60:02}" for minute in ends)


@dataclass(frozen=True)
class Wording:
    label: str
    amount: Callable[[float], str]
    phrase: str
    """With {} for the amount."""
    help: str
    usual: tuple[float, ...]
    """The settings that a slider offers, mildest first."""


WORDINGS = {
    "cell_m": Wording(
        "Cell size",
        length_label,
        "cells of {}",
        "Each position is moved to the middle of its square of this width.",
        (100, 250, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000, 100_000),
    ),
    "window_min": Wording(
        "Time rounding",
        duration_label,
        "times rounded to {}",
        "Each time is rounded down to the start of a window of this length.",
        (5, 15, 30, 60, 120, 240, 360, 720, 1440, 4320, 10_080, 43_200),
    ),
    "noise_m": Wording(
        "Noise",
        length_label,
        "{} of noise",
        "Each position is moved at random, this far on average (planar Laplace noise, ε = 2 "
        "divided by this distance). An attacker can average it away where someone often returns.",
        (50, 100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000),
    ),
    "sampled_share": Wording(
        "Records sampled",
        lambda share: f"{100 * share:g}%",
        "{} of records sampled",
        "Each record is kept with this probability.",
        (0.75, 0.5, 0.35, 0.25, 0.15, 0.1, 0.05, 0.02, 0.01),
    ),
    "max_records": Wording(
        "Most records a person",
        "{:,.0f}".format,
        "at most {} records a person",
        "Of anyone with more records than this, a random choice is kept.",
        (1000, 500, 200, 100, 50, 30, 20, 10, 5, 2),
    ),
    "min_visitors": Wording(
        "Fewest visitors a place",
        "{:,.0f}".format,
        "only places with {} or more visitors",
        "Places where the release would show fewer people than this are dropped. A place is a "
        "place id, or a cell of the chosen size (500 m if there is none).",
        (2, 3, 5, 10, 20, 50, 100, 200),
    ),
    "hide_top_places": Wording(
        "Top places hidden",
        "{:,.0f}".format,
        "each person's top {} hidden",
        "Each person's records at their most visited places are dropped. The top two are usually "
        "home and work. A place is a place id, or a cell of at least 500 m.",
        (1, 2, 3, 4, 5, 7, 10, 20),
    ),
    "drop_night_hours": Wording(
        "Night hours dropped",
        _night,
        "{} dropped",
        "Records in these local hours are dropped. Unless you named a time zone on the Data page, "
        "local time is worked out from the longitude and from when people rest.",
        (2, 4, 6, 8, 10, 12, 14),
    ),
    "last_days": Wording(
        "Period kept",
        _days,
        "only the last {}",
        "Only this many days at the end of the file are kept.",
        (730, 365, 180, 90, 60, 28, 14, 7, 3, 1),
    ),
    "rotation_days": Wording(
        "New pseudonym every",
        _days,
        "a new pseudonym every {}",
        "Everyone gets a fresh pseudonym this often. The attackers try to join the pieces again.",
        (90, 28, 14, 7, 3, 1, 0.25),
    ),
}


def usual_settings(name: str, records: Records) -> tuple[float, ...]:
    """Those that mean something for this file, mildest first. There may be none."""
    start_us, end_us = records.period_us
    ceiling = {
        "last_days": (end_us - start_us) / DAY_US,
        "rotation_days": (end_us - start_us) / DAY_US,
        "max_records": records.records_per_person.max(),
        "cell_m": 0 if records.by_place else math.inf,
        "noise_m": 0 if records.by_place else math.inf,
    }
    return tuple(value for value in WORDINGS[name].usual if value < ceiling.get(name, math.inf))


def describe_protections(protections: Protections) -> str:
    """Such as "Cells of 2 km, times rounded to 6 h"."""
    phrases = [
        WORDINGS[name].phrase.format(WORDINGS[name].amount(value))
        for name, value in protections.chosen.items()
    ]
    text = ", ".join(phrases) or "new pseudonyms only"
    return text[0].upper() + text[1:]

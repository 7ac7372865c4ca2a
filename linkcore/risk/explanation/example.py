"""One attack on the user's own file, worked clue by clue. It is for the screen alone."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Ints
from linkcore.core.runs import distinct
from linkcore.records.binning import places_of
from linkcore.records.table import MINUTE_US, Records
from linkcore.records.time.local_time import wall_clock
from linkcore.risk.assessment import Assessment

_TRIES = 30


@dataclass(frozen=True)
class Clue:
    text: str
    fitting: int
    """The people who fit this clue and all before it."""


@dataclass(frozen=True, eq=False)
class Example:
    clues: tuple[Clue, ...]
    seen: Ints
    learnt: Ints
    """The rows that the attacker saw, and all rows of the one who is left."""


def worked_example(assessment: Assessment) -> Example | None:
    """Someone whom a few sightings single out by exact match, if one is found."""
    scene, settings, records = assessment.scene, assessment.settings, assessment.scene.original
    rng, person = scene.random("example"), scene.population.person_of_id[records.person]
    place = places_of(records, settings.sighting_m)
    slot = records.time_us // round(settings.sighting_min * MINUTE_US)
    is_of_trips = scene.method.kind == "trips"
    for target in rng.permutation(scene.population.main_id)[:_TRIES].tolist():
        own = np.arange(records.starts[target], records.starts[target + 1])
        seen = own[:1] if is_of_trips else rng.permutation(own)[: settings.sightings]
        left, clues = np.arange(scene.population.people), []
        for number, row in enumerate(seen):
            where, when = _place(records, row, number), _time(records, row)
            tests = [(f"Seen at {where}", place), (f"on {when}", slot)]
            if number:
                tests = [(f"and at {where} on {when}", slot)]
            fits = place == place[row]
            if is_of_trips:
                fits &= np.asarray(records.trip_end) % 2 == 0
            for column in scene.channel.categories(records):
                tests.append(
                    (
                        f"{column.name}: {column.labels[column.codes[row]] or '(missing)'}",
                        column.codes,
                    )
                )
            for text, values in tests:
                fits &= values == values[row]
                left = np.intersect1d(left, distinct(person[fits]))
                clues.append(Clue(text, len(left)))
                if len(left) == 1 and len(clues) > 1:
                    return Example(tuple(clues), seen[: number + 1], own)
    return None


def _place(records: Records, row: int, number: int) -> str:
    if records.by_place:
        return str(np.asarray(records.place_ids)[np.asarray(records.place)[row]])
    return f"place {number + 1}"


def _time(records: Records, row: int) -> str:
    wall = wall_clock(records.timezone, records.time_us[row : row + 1]).view("datetime64[us]")[0]
    return f"{wall.item():%A %d %B %Y, at about %H:%M}"

"""The rule that turns three counts into a verdict, and the cases in which it must not reassure."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from linkcore.core.cache import kept_with_first
from linkcore.records.table import Records
from linkcore.release.kinds.groups import people_in
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import Count, Finding
from linkcore.risk.differences import undone_minimums
from linkcore.risk.scene import Scene

Verdict = Literal["above_threshold", "below_threshold", "cannot_assess"]

ONE_OFF_IDS = (
    "Nearly every row has an id of its own, so the file does not show which records belong to one "
    "person. Check the id column, and assess the file with lasting ids."
)
WEAK_TEST = "A pass needs the acquaintance, and a company or the partner. Switch them on."
_LEAST_PEOPLE = 20
_FEW_VALUES, _WORDS_OF_FREE_TEXT = 20, 4.5
_FEWEST_HOLDERS, _NEARLY_AN_ID = 5, 0.25
_STRONG = {"partner", "same_period", "other_period"}


def standing(count: Count, threshold: float, population: int) -> Verdict:
    """Where one count stands. In a file of very few people, a lucky guess or two shows nothing."""
    if count.exposed is None or count.high is None:
        return "cannot_assess"
    limit = round(threshold * count.of, 9)
    luck = (count.chance or 0) + 1 if population < _LEAST_PEOPLE else 0
    if count.exposed > max(limit, luck):
        return "above_threshold"
    return "below_threshold" if count.high < limit else "cannot_assess"


def decide(standings: Iterable[Verdict], is_hindered: bool = False) -> Verdict:
    """Above if any count is; below if all upper bounds are, and nothing hindered the test."""
    found = set(standings)
    if "above_threshold" in found:
        return "above_threshold"
    return (
        "below_threshold" if found == {"below_threshold"} and not is_hindered else "cannot_assess"
    )


def obstacles_in(scene: Scene, settings: RiskSettings) -> list[str]:
    """Reasons why no attack could have worked on this release, whatever the real risk."""
    people, obstacles = int(scene.is_released.sum()), []
    if not people:
        obstacles.append("The release is empty, so there is nothing to test.")
    elif not scene.guarantee and (
        people < _LEAST_PEOPLE
        or (Count.of_people(np.zeros(people), 0).high or 0) >= round(settings.threshold * people, 9)
    ):
        where = "file" if people == scene.population.people else "release"
        obstacles.append(
            f"With {people:,} in the {where}, there are too few people to show that fewer "
            f"than {settings.threshold * 100:g}% are exposed."
        )
    if has_one_off_ids(scene.original):
        obstacles.append(ONE_OFF_IDS)
    obstacles += [
        f"The earlier release {earlier.name} is of another kind, or has another kind of place, "
        "so the two cannot be tested together."
        for earlier in scene.earlier
        if not (scene.guarantee or earlier.guarantee)
        and (
            earlier.method.kind != scene.method.kind
            or (scene.method.kind == "traces" and not earlier.traces)
        )
    ]
    return [*obstacles, *undone_minimums(scene), *_telling_columns(scene)]


@kept_with_first
def _telling_columns(scene: Scene) -> tuple[str, ...]:
    """What such a column gives away depends on what it says, which no attack here can read."""
    rows, found = scene.release.provenance.source_row, []
    person = scene.population.person_of_id[scene.original.person[rows]]
    for column in scene.channel.categories(scene.original) if len(rows) else ():
        holders = people_in(column.codes[rows], person, len(column.labels))
        words = np.array([len(label.split()) for label in column.labels])
        is_banded = column.name in (scene.method.protections.bands or ())
        if (
            not is_banded
            and (holders > 0).sum() > _FEW_VALUES
            and np.mean(words[holders > 0]) >= _WORDS_OF_FREE_TEXT
        ):
            found.append(
                f"The kept column {column.name!r} is free text, which can say anything. "
                "Leave it out."
            )
        elif (holders[column.codes[rows]] < _FEWEST_HOLDERS).mean() > _NEARLY_AN_ID:
            found.append(
                f"The kept column {column.name!r} is nearly an id: many of its values belong to "
                f"fewer than {_FEWEST_HOLDERS} people. Leave it out, put it in bands, or pool "
                "its rare values."
            )
    return tuple(found)


def is_strong_test(findings: Sequence[Finding]) -> bool:
    ran = {finding.attacker for finding in findings if finding.count.exposed is not None}
    return "acquaintance" in ran and bool(ran & _STRONG)


def has_one_off_ids(records: Records) -> bool:
    rows = len(records) / (1 if records.trip_end is None else 2)
    return records.has_ids and records.people > 0.9 * rows

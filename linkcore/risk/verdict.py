"""The rule that turns three counts into a verdict, and the cases in which it must not reassure."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from linkcore.records.table import DAY_US, HOUR_US, Records
from linkcore.release.settings import RiskSettings
from linkcore.risk.counted.examiner import GUARANTEED
from linkcore.risk.counts import Count, Finding
from linkcore.risk.differences import undone_minimums, untested_earlier
from linkcore.risk.kept_columns import telling_columns
from linkcore.risk.scene import Scene

Verdict = Literal["above_threshold", "below_threshold", "cannot_assess"]

ONE_OFF_IDS = (
    "Nearly every row has an id of its own, so the file does not show which records belong to one "
    "person. Check the id column, and assess the file with lasting ids."
)
_DAILY_IDS = (
    "Hardly any id lasts longer than a day, so one person may have many ids and seem to be a "
    "crowd. Assess the file with lasting ids. If there are none, read it as a file with no id."
)
WEAK_TEST = "A pass needs the acquaintance, and a company or the partner. Switch them on."
_LEAST_PEOPLE = 20
_LEAST_DAYS, _NEARLY_ALL_IDS = 4, 0.99
_AMOUNTS_KNOWN = ("sightings", "seen_share", "history_share")
_ERRORS_OF_KNOWLEDGE = ("sighting_m", "sighting_min", "error_m", "error_min")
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
    elif _has_daily_ids(scene.original):
        obstacles.append(_DAILY_IDS)
    if scene.guarantee and not GUARANTEED.attackers.keys() & set(settings.attackers):
        obstacles.append(WEAK_TEST)
    if not scene.guarantee and "partner" not in settings.attackers and _knows_less(settings):
        obstacles.append(
            "Without the partner, a pass needs the other attackers to know at least as much as "
            "they do by default. Switch the partner on."
        )
    return [*obstacles, *untested_earlier(scene), *undone_minimums(scene), *telling_columns(scene)]


def _knows_less(settings: RiskSettings) -> bool:
    given, usual = vars(settings), vars(RiskSettings())
    return any(given[name] < usual[name] for name in _AMOUNTS_KNOWN) or any(
        given[name] > usual[name] for name in _ERRORS_OF_KNOWLEDGE
    )


def is_strong_test(findings: Sequence[Finding]) -> bool:
    ran = {finding.attacker for finding in findings if finding.count.exposed is not None}
    return "acquaintance" in ran and bool(ran & _STRONG)


def has_one_off_ids(records: Records) -> bool:
    rows = len(records) / (1 if records.trip_end is None else 2)
    return records.has_ids and records.people > 0.9 * rows


def _has_daily_ids(records: Records) -> bool:
    """Whether ids seem to be renewed every day or every journey."""
    if not records.has_ids or records.days < _LEAST_DAYS or len(records) < 3 * records.people:
        return False
    life_us = records.time_us[records.starts[1:] - 1] - records.time_us[records.starts[:-1]]
    return bool((life_us <= DAY_US + HOUR_US).mean() >= _NEARLY_ALL_IDS)

"""The rule that turns three counts into a verdict, and the cases in which it must not reassure."""

from typing import Literal

import numpy as np

from linkcore.records.table import Records
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import Count

Verdict = Literal["above_threshold", "below_threshold", "cannot_assess"]

ONE_OFF_IDS = (
    "Nearly every row has an id of its own, so the file does not show which records belong to one "
    "person. Check the id column, and assess the file with lasting ids."
)
_LEAST_PEOPLE = 20


def standing(count: Count, threshold: float) -> Verdict:
    """Where one count stands. Among very few people, a lucky guess or two shows nothing."""
    if count.exposed is None or count.high is None:
        return "cannot_assess"
    limit = round(threshold * count.of, 9)
    luck = (count.chance or 0) + 1 if count.of < _LEAST_PEOPLE else 0
    if count.exposed > max(limit, luck):
        return "above_threshold"
    return "below_threshold" if count.high < limit else "cannot_assess"


def decide(counts: tuple[Count, ...], threshold: float, is_hindered: bool = False) -> Verdict:
    """Above if any count is; below if all upper bounds are, and nothing hindered the test."""
    standings = {standing(count, threshold) for count in counts if count.exposed is not None}
    if "above_threshold" in standings:
        return "above_threshold"
    is_below = standings == {"below_threshold"} and not is_hindered
    return "below_threshold" if is_below else "cannot_assess"


def obstacles_in(released: Released, settings: RiskSettings) -> list[str]:
    """Reasons why no attack could have worked on this data, whatever the real risk."""
    original, obstacles = released.original, []
    if not len(released.records):
        obstacles.append("The release is empty, so there is nothing to test.")
    best_case = Count.of_people(np.zeros(original.people), 0)
    if (
        original.people < _LEAST_PEOPLE
        or decide((best_case,), settings.threshold) != "below_threshold"
    ):
        obstacles.append(
            f"With {original.people:,} in the file, there are too few people to show that fewer "
            f"than {settings.threshold * 100:g}% are exposed."
        )
    if has_one_off_ids(original):
        obstacles.append(ONE_OFF_IDS)
    return obstacles


def has_one_off_ids(records: Records) -> bool:
    return records.people > 0.9 * len(records)

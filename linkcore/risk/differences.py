"""What the difference between this release and an earlier one gives away."""

import re

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.attack.counted.differencing import differences
from linkcore.core.arrays import Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.io.previous import as_text
from linkcore.release.dates import shown_span
from linkcore.release.earlier import Earlier
from linkcore.release.protections import Protections
from linkcore.release.protections.rare_values import OTHER
from linkcore.risk.scene import Scene


def alone_in_a_difference(
    scene: Scene, table: pd.DataFrame, members: csr_array, is_of_people: bool
) -> Floats:
    """Each person's chance. `table` has a `count`, and `members` has what each person (rows) adds
    to each of its rows (columns).

    Nothing records who was in the earlier release. So a difference of one is shared among the
    people of its figure, and so is a larger one that a single person's records make up.
    """
    exposure = np.zeros(members.shape[0])
    for old in _comparable(scene):
        gap: Ints = np.abs(differences(as_text(table), _counted(old.table)))
        pairs = members.tocoo()
        people = np.bincount(pairs.col, minlength=len(gap))
        # Records come in bursts, so a few of them are often still one person's.
        usual = (
            1 if is_of_people else np.maximum(members.sum(axis=0) / np.maximum(people, 1) / 2, 1)
        )
        is_one = (gap > 0) & (gap <= usual)
        chance = (is_one / np.maximum(people, 1))[pairs.col].clip(max=1 - 1e-9)
        spared = np.exp(np.bincount(pairs.row, np.log1p(-chance), len(exposure)))
        exposure = np.maximum(exposure, 1 - spared)
    return exposure


@kept_with_first
def undone_minimums(scene: Scene) -> tuple[str, ...]:
    """A sentence for each earlier release whose subtraction leaves figures under the minimum.

    That difference is a further release, which the plan would not allow and nobody has assessed.
    """
    least, found = scene.channel.minimum, []
    for old in _comparable(scene) if least > 1 and len(scene.release.publication) else ():
        table = _counted(as_text(scene.release.publication.to_frame()))
        gap = np.abs(differences(table, _counted(old.table), nested_only=True))
        if small := np.count_nonzero((gap > 0) & (gap < least)):
            found.append(
                f"Subtracting {old.name} undoes the minimum of {least}: {small:,} of the "
                "differences are smaller. Publish only what the earlier release did not count."
            )
    return tuple(found)


@kept_with_first
def untested_earlier(scene: Scene) -> tuple[str, ...]:
    """A sentence for each earlier release that could add more than any attack here would find."""
    reasons = ((old.name, _why_untested(scene, old)) for old in scene.earlier)
    return tuple(f"The earlier release {name} {why}" for name, why in reasons if why)


def _why_untested(scene: Scene, old: Earlier) -> str | None:
    if scene.guarantee and old.is_assumed and old.method.is_counted:
        return "has no note beside it, so any ε that it spent cannot be added. Give its note too."
    if scene.guarantee or old.guarantee:
        return None
    if old.method.kind != scene.method.kind or (old.method.kind == "traces" and not old.traces):
        unlike = "is of another kind, or has another kind of place"
    elif old.method.kind == "traces" or not (unlike := _misfit(scene, old)):
        return None
    return f"{unlike}, so the two cannot be tested together."


def _misfit(scene: Scene, old: Earlier) -> str:
    """Why rows about the same events would not line up to be subtracted, if they would not."""
    table = scene.release.publication.to_frame()
    ours, theirs = shown_span(table, scene.method), shown_span(old.table, old.method)
    if table.empty or (ours and theirs and (ours[1] < theirs[0] or theirs[1] < ours[0])):
        return ""
    one, other = scene.method.protections, old.method.protections
    is_of_trips = scene.method.kind == "trips"
    if not _place_columns(table) & _place_columns(old.table):
        return "has another kind of place"
    has_times = [bool(chosen.period or chosen.window_min) for chosen in (one, other)]
    if (one.window_min != other.window_min and (is_of_trips or all(has_times))) or (
        is_of_trips and (one.period, one.cell_m) != (other.period, other.cell_m)
    ):
        return "rounds times or places differently"
    if is_of_trips and any(_is_drawn(chosen) for chosen in (one, other)):
        return "may be another random draw of the same trips"
    table = as_text(table)
    for name in table.columns if is_of_trips else scene.method.keep:
        if name in old.table and not _share_a_value(table[name], old.table[name]):
            return f"groups the values of {name!r} differently"
    return ""


def _share_a_value(ours: pd.Series, theirs: pd.Series) -> bool:
    """Blanks and pooled values show nothing either way."""
    one, other = (set(values.unique()) - {"", OTHER} for values in (ours, theirs))
    return not (one and other) or not one.isdisjoint(other)


def _place_columns(table: pd.DataFrame) -> set[str]:
    return {
        name for name in table.columns if re.fullmatch(r"((start|from)_)?(lat|zone|place)", name)
    }


def _is_drawn(chosen: Protections) -> bool:
    """With no minimum to fall back on, when a second draw weakens the first."""
    is_random = chosen.noise_m or (chosen.sampled_share or 1) < 1 or chosen.max_records
    return bool(is_random) and (chosen.min_people or 1) == 1


def _comparable(scene: Scene) -> list[Earlier]:
    kind = scene.method.kind
    is_exact = kind != "traces" and not scene.guarantee
    return [e for e in scene.earlier if is_exact and e.method.kind == kind and not e.guarantee]


def _counted(table: pd.DataFrame) -> pd.DataFrame:
    """A table of trips as one of counts."""
    return table if "count" in table else table.value_counts(sort=False).reset_index(name="count")

"""What the difference between this release and an earlier one gives away."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.attack.counted.differencing import differences
from linkcore.core.arrays import Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.io.previous import as_text
from linkcore.release.earlier import Earlier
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


def _comparable(scene: Scene) -> list[Earlier]:
    kind = scene.method.kind
    is_exact = kind != "traces" and not scene.guarantee
    return [e for e in scene.earlier if is_exact and e.method.kind == kind and not e.guarantee]


def _counted(table: pd.DataFrame) -> pd.DataFrame:
    """A table of trips as one of counts."""
    return table if "count" in table else table.value_counts(sort=False).reset_index(name="count")

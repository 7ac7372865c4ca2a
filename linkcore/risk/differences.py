"""The people who are alone in the difference between this release and an earlier one."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.attack.differencing import differences
from linkcore.core.arrays import Floats, Ints
from linkcore.io.previous import as_text
from linkcore.risk.scene import Scene


def alone_in_a_difference(
    scene: Scene, table: pd.DataFrame, members: csr_array, is_of_people: bool
) -> Floats:
    """Each person's chance. `table` has a `count`, and `members` has what each person (rows) adds
    to each of its rows (columns).

    Nothing records who was in the earlier release. So a difference of one is shared among the
    people of its figure, and so is a larger one that a single person's records make up.
    """
    exposure, kind = np.zeros(members.shape[0]), scene.method.kind
    exact = [e.table for e in scene.earlier if e.method.kind == kind and not e.guarantee]
    for old in exact:
        gap: Ints = np.abs(differences(as_text(table), counted(old)))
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


def counted(table: pd.DataFrame) -> pd.DataFrame:
    """A table of trips as one of counts."""
    return table if "count" in table else table.value_counts(sort=False).reset_index(name="count")

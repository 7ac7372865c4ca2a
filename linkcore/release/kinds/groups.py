"""Counts the different people behind equal rows."""

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints
from linkcore.core.hashing import Words
from linkcore.core.runs import distinct


def people_in(group: Ints, person: Ints, groups: int = 0) -> Ints:
    """The different people in each group."""
    return np.bincount(distinct(group.astype(np.int64) << 32 | person) >> 32, minlength=groups)


def people_sharing(rows: Words, person: Ints) -> Ints:
    """For each row, the different people who have one with its fingerprint."""
    group = pd.factorize(rows)[0]
    return people_in(group, person)[group]

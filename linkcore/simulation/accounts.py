"""What the simulators share: the start date, and accounts whose ids and order reveal nothing."""

import numpy as np

from linkcore.core.arrays import Ints, Texts
from linkcore.core.errors import SettingsError, check_seed
from linkcore.records.study import Truth

START_US = int(np.datetime64("2024-02-05T00:00", "us").astype(np.int64))
"""Midnight UTC on a Monday, when every simulation begins."""


def check_population(people: int, overlap: float, seed: int) -> None:
    if people < 1:
        raise SettingsError("The number of people must be at least 1.")
    if not 0 <= overlap <= 1:
        raise SettingsError("The share of people who are in both files must be from 0 to 1.")
    check_seed(seed)


def choose_owners(people: int, overlap: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The owner of each account of two services, in unrelated orders.

    Each service has `people` accounts, and the share `overlap` of its owners use the other too.
    """
    everyone = rng.permutation(2 * people - round(people * overlap))
    return rng.permutation(everyone[:people]), rng.permutation(everyone[-people:])


def numbered_ids(prefix: str, count: int) -> Texts:
    """Ids that sort as text in the order of their numbers."""
    digits = np.char.zfill(np.arange(1, count + 1).astype(str), len(str(count)))
    return np.char.add(prefix, digits).astype(object)


def common_owners(owners_a: Ints, owners_b: Ints) -> Truth:
    _, a, b = np.intersect1d(owners_a, owners_b, assume_unique=True, return_indices=True)
    order = np.argsort(a)
    return Truth(a[order].astype(np.int32), b[order].astype(np.int32))

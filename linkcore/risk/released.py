"""A file as it would be published, beside the original that it is scored against."""

from dataclasses import dataclass, field

import numpy as np

from linkcore.arrays import Ints
from linkcore.records.table import Records


@dataclass(frozen=True, eq=False)
class Released:
    """Attackers see `records` and know the method. `owner` and `source_row` only score them."""

    original: Records
    records: Records
    """What would be published. It may be empty."""
    owner: Ints = field(repr=False)
    """The original person behind each released pseudonym."""
    source_row: Ints = field(repr=False)
    """The original row behind each released row."""
    cell_m: float | None = None
    window_min: float | None = None
    noise_m: float | None = None
    """The mean displacement."""
    rotation_days: float | None = None
    sampled_share: float = 1.0

    @classmethod
    def unprotected(cls, records: Records) -> "Released":
        return cls(records, records, np.arange(records.people), np.arange(len(records)))

    @property
    def people_removed(self) -> int:
        """The people of the original of whom nothing is published."""
        return self.original.people - len(np.unique(self.owner))

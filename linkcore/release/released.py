"""A file as it would be published, beside the original that it is scored against."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from linkcore.core.arrays import Flags, Ints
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
    in_period: Flags | None = field(default=None, repr=False)
    """The original rows within the released period; None if it was not shortened."""
    in_scope: Flags | None = field(default=None, repr=False)
    """The original rows at places and hours that the method publishes; None if it publishes all.
    Which of them survive sampling or a cap is a secret."""
    scope_of: Callable[[Records], Flags] | None = field(default=None, repr=False)
    """The same for an attacker's own file, by its own top places and hours."""

    @classmethod
    def unprotected(cls, records: Records) -> "Released":
        return cls(records, records, np.arange(records.people), np.arange(len(records)))

    @property
    def is_blurred(self) -> bool:
        """Whether places, times or who is who have been made less exact."""
        return bool(self.cell_m or self.noise_m or self.window_min or self.rotation_days)

    @property
    def publishable(self) -> Flags | None:
        """The original rows that, for all an attacker knows, are in the release. None means all."""
        if self.in_period is None or self.in_scope is None:
            return self.in_scope if self.in_period is None else self.in_period
        return self.in_period & self.in_scope

    @property
    def people_removed(self) -> int:
        """The people of the original of whom nothing is published."""
        return self.original.people - len(np.unique(self.owner))

"""Auxiliary data: what an attacker knows of some named people, and how well."""

from dataclasses import dataclass, replace

from linkcore.core.arrays import Flags
from linkcore.records.build import take_rows
from linkcore.records.table import Records


@dataclass(frozen=True, eq=False)
class Auxiliary:
    """Sightings, a company's file and a copy of the original differ only in these numbers."""

    records: Records
    overlap: float = 1.0
    """The chance that a known visit is also in the original file. 0 for another period."""
    share: float | None = None
    """Known records for each original one, if those with more of one have more of the other."""
    typical_records: float = 1.0
    """Of a person in the original file. It is needed only without `share`."""
    error_m: float = 0.0
    error_min: float = 0.0
    """The mean errors: normal in place, and Laplace in time."""
    resolution_m: float = 0.0
    resolution_min: float = 0.0
    """If the visits are known only to a cell or a slot of this size."""
    most_visits: float = 1000.0
    """Records come in bursts and habits drift, so no trace counts for more visits than this."""
    coverage: float = 1.0
    """The share of the published people who are among the known ones."""

    @property
    def is_mostly_other_visits(self) -> bool:
        """Whether it must be linked mainly by routine, as few of its visits are in the original."""
        return self.overlap < 0.5

    def of_people(self, is_kept: Flags) -> "Auxiliary":
        """What is known of some of the people."""
        records = take_rows(self.records, is_kept[self.records.person])
        return replace(self, records=records, coverage=self.coverage * float(is_kept.mean()))

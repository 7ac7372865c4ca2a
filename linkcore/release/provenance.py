"""Provenance: who and what lies behind a publication. It scores attacks, and none can reach it."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Flags, Ints
from linkcore.records.build import take_rows
from linkcore.records.table import Records
from linkcore.release.figures import Figures
from linkcore.release.publication import Counts, Publication, Traces, Trips


@dataclass(frozen=True, eq=False)
class Provenance:
    original: Records
    owner: Ints
    """The original id behind each pseudonym or trip; for counts, each id that adds to one."""
    source_row: Ints
    """The original row behind each published record or trip's start; for counts, all counted."""
    end_row: Ints | None = None
    """The same for the ends of trips and of flows."""
    shares: csr_array | None = None
    figures: Figures | None = None
    """For counts, what each id (rows) truly adds to each figure: the published, then the others."""
    exact: tuple[Figures, Ints] | None = None
    """For counts, the table before any minimum or noise."""
    available: int = 0
    """The records, trips or moves that there were before any minimum or noise."""
    outside: int = 0
    """The records that lay outside every zone."""


@dataclass(frozen=True, eq=False)
class Release:
    publication: Publication
    provenance: Provenance = field(repr=False)

    @property
    def traces(self) -> Traces:
        assert isinstance(self.publication, Traces)
        return self.publication

    @property
    def trips(self) -> Trips:
        assert isinstance(self.publication, Trips)
        return self.publication

    @property
    def counts(self) -> Counts:
        assert isinstance(self.publication, Counts)
        return self.publication

    def keep(self, rows: Flags) -> "Release":
        """As if only these of its rows had been published."""
        records, provenance = self.traces.records, self.provenance
        is_left = np.bincount(records.person[rows], minlength=records.people) > 0
        return Release(
            replace(self.traces, records=take_rows(records, rows)),
            replace(
                provenance, owner=provenance.owner[is_left], source_row=provenance.source_row[rows]
            ),
        )

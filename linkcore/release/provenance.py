"""Provenance: who and what lies behind a publication. It scores attacks, and none can reach it."""

from dataclasses import dataclass, field, replace

import numpy as np

from linkcore.core.arrays import Flags, Ints
from linkcore.records.build import take_rows
from linkcore.records.table import Records
from linkcore.release.publication import Publication


@dataclass(frozen=True, eq=False)
class Provenance:
    original: Records
    owner: Ints
    """The original id behind each pseudonym."""
    source_row: Ints
    """The original row behind each published row."""


@dataclass(frozen=True, eq=False)
class Release:
    publication: Publication
    provenance: Provenance = field(repr=False)

    def keep(self, rows: Flags) -> "Release":
        """As if only these of its rows had been published."""
        records, provenance = self.publication.records, self.provenance
        is_left = np.bincount(records.person[rows], minlength=records.people) > 0
        return Release(
            replace(self.publication, records=take_rows(records, rows)),
            replace(
                provenance, owner=provenance.owner[is_left], source_row=provenance.source_row[rows]
            ),
        )

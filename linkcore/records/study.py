"""The files that are examined together."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Ints, Texts
from linkcore.core.errors import InputError
from linkcore.records.space.zones import Zones
from linkcore.records.table import Records


@dataclass(frozen=True, eq=False)
class Truth:
    """Who is really who: person `a[i]` of the first file is person `b[i]` of the second."""

    a: Ints
    b: Ints
    notices: tuple[str, ...] = ()
    user_ids: tuple[Texts, Texts] | None = field(default=None, repr=False)
    """The ids of the two files that `a` and `b` are positions in, if known."""
    mentioned: tuple[Flags, Flags] | None = field(default=None, repr=False)
    """For each person of either file, whether the truth speaks of them. None if it is complete."""

    def __len__(self) -> int:
        return len(self.a)

    def __repr__(self) -> str:
        return f"<Truth: {len(self):,} pairs>"

    def knows(self, a: Ints, b: Ints) -> Flags:
        """Whether each link is known to be right or wrong, since one of its people is mentioned."""
        if self.mentioned is None:
            return np.ones(len(a), bool)
        return self.mentioned[0][a] | self.mentioned[1][b]

    def samples(self, a: Ints, b: Ints) -> Flags:
        """Which links to measure precision on: those of the mentioned people of one file.

        That file is the one that the truth covers better. Using all known links would understate
        precision, as a wrong link has two chances of being mentioned and a right link has one.
        """
        if self.mentioned is None:
            return self.knows(a, b)
        in_a, in_b = self.mentioned
        return in_a[a] if in_a.mean() >= in_b.mean() else in_b[b]

    def check_fits(self, a: Records, b: Records) -> None:
        """Refuse other files, or the same two swapped, as every link would then count as wrong."""
        if self.user_ids and not all(map(np.array_equal, self.user_ids, (a.user_ids, b.user_ids))):
            raise InputError(
                f"The true pairs were not read for {a.name} and {b.name} in that order. "
                "Read them again for these two files."
            )


@dataclass(frozen=True, eq=False)
class Previous:
    """An earlier export about the same people."""

    name: str
    table: pd.DataFrame = field(repr=False)
    """Every value as text."""
    method: str | None = field(repr=False)
    """The part of its note that says how it was made, if the note was found."""
    sha256: str
    path: Path | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """One file, or two with or without the truth about who is who."""

    a: Records
    b: Records | None = None
    truth: Truth | None = None
    title: str = "Your data"
    synthetic: bool = False
    zones: Zones | None = None
    """Polygons that a release uses instead of cells."""
    previous: tuple[Previous, ...] = ()

    @property
    def paths(self) -> list[Path]:
        """The paths that the study was read from."""
        files = self.a, self.b, self.zones, *self.previous
        return [file.path for file in files if file is not None and file.path]

"""The files that are examined together."""

from dataclasses import dataclass

from linkcore.arrays import Ints
from linkcore.records.table import Records


@dataclass(frozen=True, eq=False)
class Truth:
    """Who is really who: person `a[i]` of the first file is person `b[i]` of the second."""

    a: Ints
    b: Ints
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.a)


@dataclass(frozen=True, eq=False)
class Study:
    """One file, or two with or without the truth about who is who."""

    a: Records
    b: Records | None = None
    truth: Truth | None = None
    title: str = "Your data"
    synthetic: bool = False

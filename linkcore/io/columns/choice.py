"""Gives roles to the columns of a table, one at a time, and asks where two columns would do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from linkcore.io.columns.names import squashed, tiers
from linkcore.io.columns.people import NAMES_AS_IDS
from linkcore.io.formats.raw import RawTable
from linkcore.io.options import COLUMN_ROLES
from linkcore.io.problems import ColumnError, NoRecordsError, listed

_LOCATION = "Each record needs a latitude and a longitude, or a place id (--place-col)."
_NEEDED_FOR = {
    "time": "Without times, neither linkage nor singling out can be measured.",
    "date": "The time column holds only the time of day.",
    "lat": _LOCATION,
    "lon": _LOCATION,
    "place": "Both ends of a trip need the same kind of location.",
}


@dataclass
class Choice:
    table: RawTable
    pools: Sequence[dict[str, str]]
    """The columns on offer, with the names to go by. A later pool serves if the earlier fail."""
    prefix: str = ""
    """Of the roles in options and messages, for the end of a trip."""
    used: dict[str, str] = field(default_factory=dict)

    @classmethod
    def among(cls, table: RawTable, columns: Sequence[str]) -> "Choice":
        return cls(table, [{column: column for column in columns}])

    @property
    def free(self) -> list[str]:
        return [column for pool in self.pools for column in self._free(pool)]

    def _free(self, pool: dict[str, str]) -> list[str]:
        return [column for column in pool if column not in self.used.values()]

    def holding(self, test: Callable[[str], object]) -> list[str]:
        found = ([c for c in self._free(pool) if self.table.mostly(c, test)] for pool in self.pools)
        return next(filter(None, found), [])

    def named(self, role: str) -> list[str]:
        """The free columns with the most telling name for a role, filled ones first."""
        groups = [
            [column for column in self._free(pool) if pool[column] in group]
            for pool in self.pools
            for group in tiers(role, pool.values())
        ]
        filled = [list(filter(self.table.values, group)) for group in groups]
        return next(filter(None, filled + groups), [])

    def take(self, role: str, candidates: Sequence[str]) -> None:
        if role in self.used or not candidates:
            return
        if len(candidates) > 1:
            complaint = f"has several columns that could hold {self._meaning(role)}"
            raise self.error(role, f"{complaint}: {listed(candidates)}. Say which to use")
        self.used[role] = candidates[0]

    def missing(self, role: str) -> ColumnError:
        problem = f"has no column for {self._meaning(role)}. {_NEEDED_FOR[role]}"
        question = f"Its columns are {listed(self.table.columns)}. If it is one of them, say which"
        return self.error(role, f"{problem} {question}", NoRecordsError)

    def error(self, role: str, question: str, kind: type[ColumnError] = ColumnError) -> ColumnError:
        option = f"{self.prefix}{role}_col"
        message = f"{self.table.name} {question} (--{option.replace('_', '-')})."
        return kind(message, option, self.table.columns)

    def _meaning(self, role: str) -> str:
        return COLUMN_ROLES[self.prefix + role]


def column_named(table: RawTable, name: str, option: str) -> str:
    """The column that a user means: by its name, however spelt, or by its number."""
    columns = table.columns
    if option == "user_col" and name in NAMES_AS_IDS:
        return name
    alike = [column for column in columns if squashed(column) == squashed(name)]
    if name.isdecimal() and 1 <= int(name) <= len(columns) and not alike:
        alike = [columns[int(name) - 1]]
    if name not in columns and len(alike) != 1:
        message = f"{table.name} has no column {name!r}. Its columns are {listed(columns)}."
        raise NoRecordsError(message, option, columns)
    return name if name in columns else alike[0]

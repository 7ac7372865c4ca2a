"""The files that a visitor has chosen, and the step from them to loaded data.

The choice is kept apart from the loaded data, so a file that cannot be read replaces nothing.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from linkcore.core.errors import LinkcoreError
from linkcore.io.options import ReadOptions
from linkcore.io.read import read_records
from linkcore.io.source import Upload
from linkcore.io.towers import read_towers
from linkcore.io.truth import read_truth
from linkcore.records.account import Preview
from linkcore.records.study import Study
from linkcore.records.table import Records, Towers


@dataclass
class Choice:
    """One chosen file, and what came of reading it."""

    source: Upload | str
    options: ReadOptions = field(default_factory=ReadOptions)
    records: Records | None = None
    problem: LinkcoreError | None = None
    columns: tuple[str, ...] = ()
    """The columns and sheets seen so far. They stay on offer after a wrong correction."""
    sheets: tuple[str, ...] = ()
    preview: Preview | None = None
    lists_every_pair: bool = False
    """For the truth: whether a link that it does not list is wrong."""


@dataclass
class Intake:
    choices: dict[str, Choice] = field(default_factory=dict)
    """By slot: "A", "B", "truth" or "towers"."""
    towers: Towers | None = None
    changes: int = 0
    changes_read: int = 0
    uploads: Counter[str] = field(default_factory=Counter)
    """How many files have been uploaded to each slot."""
    has_removal: bool = False
    """Whether a file has been removed since the last reading."""

    def choose(self, slot: str, source: Upload | str | None) -> None:
        if source:
            self.choices[slot] = Choice(source)
            self.uploads[slot] += isinstance(source, Upload)
        elif self.choices.pop(slot, None):
            self.has_removal = True
        if slot == "towers":
            self.towers = None
            for choice in self.choices.values():
                choice.records = None
        self.changes += 1

    def correct(self, slot: str, **options: Any) -> None:
        choice = self.choices[slot]
        choice.options, choice.records = replace(choice.options, **options), None
        self.changes += 1

    def call_truth_complete(self, is_complete: bool) -> None:
        self.choices["truth"].lists_every_pair = is_complete
        self.changes += 1

    def reload(self) -> None:
        self.changes += 1

    def read(self) -> Study | None:
        """The chosen files as a study; None if A is missing or any choice now has a `problem`."""
        for choice in self.choices.values():
            choice.problem = None
        if towers := self.choices.get("towers"):
            try:
                self.towers = self.towers or read_towers(towers.source)
            except LinkcoreError as error:
                towers.problem = error
                return None
        a, b = self._records("A"), self._records("B")
        if a is None or self.has_problem:
            return None
        if b is None or not (truth := self.choices.get("truth")):
            return Study(a, b)
        try:
            return Study(a, b, read_truth(truth.source, a, b, truth.lists_every_pair))
        except LinkcoreError as error:
            truth.problem = error
            return Study(a, b)

    @property
    def has_problem(self) -> bool:
        return any(choice.problem for choice in self.choices.values())

    def _records(self, slot: str) -> Records | None:
        choice = self.choices.get(slot)
        if choice and choice.records is None:
            try:
                options = replace(choice.options, towers=self.towers)
                choice.records = read_records(choice.source, options)
            except LinkcoreError as error:
                choice.problem = error
            for seen in (choice.problem, choice.records and choice.records.report):
                choice.columns = getattr(seen, "columns", ()) or choice.columns
                choice.sheets = getattr(seen, "sheets", ()) or choice.sheets
                choice.preview = getattr(seen, "preview", None) or choice.preview
        return choice.records if choice else None

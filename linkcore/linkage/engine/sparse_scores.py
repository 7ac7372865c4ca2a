"""Scores of all pairs of people, held without a matrix of all pairs.

Each attack in the paper scores a row person r against a column person c as

    row_term[r] + row_scale[r] · column_term[c] + Σ term(x, y)

where the sum, the *shared* score, runs over the keys (bins or places) that both have, and x and y
are their values there. An index from key to column people finds those pairs and no others.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csc_array, csr_array

from linkcore.core.arrays import Floats, Ints, compiled, inlined

PRODUCT = 0
"""term = x·y"""
LOOKUP = 1
"""term = table[x + y]"""
JENSEN_SHANNON = 2
"""term = (x + y)·ln(x + y) − x·ln x − y·ln y"""
TIME_GAP = 3
"""term = bonus + weight·exp(−mean gap from each of y's times to the nearest of x's). x and y point
into the table, at runs of: the number of times, the weight, the bonus, then the times in order."""
TIME_GAP_HEADER = 3
"""The entries of such a run that come before its times."""


@dataclass(frozen=True, eq=False)
class SparseScores:
    form: int
    """Which term is summed: `PRODUCT`, `LOOKUP`, `JENSEN_SHANNON` or `TIME_GAP`."""
    rows: csr_array
    """The value x of each row person at each key."""
    columns: csc_array
    """The value y of each column person at each key."""
    table: Floats
    row_term: Floats
    row_scale: Floats
    column_term: Floats
    row_ties: Ints
    column_ties: Ints
    row_work: Ints
    """How many terms it takes to score each row."""

    @classmethod
    def plain(
        cls,
        form: int,
        rows: csr_array,
        columns: csr_array,
        tie_keys: tuple[Ints, ...],
        **parts: Floats,
    ) -> "SparseScores":
        """Scores with only the shared part, unless `parts` gives `table` or the other terms."""
        index = columns.tocsc()
        crowd = np.diff(index.indptr)[rows.indices]
        work = np.diff(np.append(0, np.cumsum(crowd, dtype=np.int64))[rows.indptr])
        neutral = {
            "table": np.zeros(0),
            "row_term": np.zeros(rows.shape[0]),
            "row_scale": np.ones(rows.shape[0]),
            "column_term": np.zeros(columns.shape[0]),
        }
        return cls(
            form,
            rows,
            index,
            row_ties=tie_keys[0],
            column_ties=tie_keys[1],
            row_work=work,
            **neutral | parts,
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.shape[0], self.columns.shape[0]

    def sample(self, work: float, at_least: int) -> Ints:
        """A random sample of rows, as many as can be scored with about `work` terms."""
        order = np.argsort(self.row_ties)
        affordable = int(np.searchsorted(np.cumsum(self.row_work[order]), work, side="right"))
        return np.sort(order[: max(affordable, at_least)])

    def take(self, rows: Ints) -> "SparseScores":
        return replace(
            self,
            rows=self.rows[rows],
            row_term=self.row_term[rows],
            row_scale=self.row_scale[rows],
            row_work=self.row_work[rows],
            row_ties=np.argsort(np.argsort(self.row_ties[rows])),
        )

    def shared_terms(self, rows: Ints, columns: Ints) -> tuple[Ints, Ints, Floats]:
        """For the pairs (rows[i], columns[i]), each shared key: its pair's i, the key, its term."""
        own = self.rows[rows].tocoo()
        index = self.columns
        found, terms = _look_up(
            self.form,
            own.col.astype(np.int64),
            columns[own.row].astype(np.int64),
            own.data,
            (index.indptr, index.indices, index.data),
            self.table,
        )
        return own.row[found], own.col[found], terms[found]

    def complete(self, rows: Ints, columns: Ints, shared: Floats) -> Floats:
        """The full scores of pairs whose shared scores are known."""
        return self.row_term[rows] + self.row_scale[rows] * self.column_term[columns] + shared

    def of_pairs(self, rows: Ints, columns: Ints) -> Floats:
        pair, _, terms = self.shared_terms(rows, columns)
        return self.complete(rows, columns, np.bincount(pair, terms, len(rows)).astype(float))


@inlined
def term(form: int, x: float, y: float, table: Floats) -> float:
    if form == LOOKUP:
        return table[int(x + y)]
    if form == PRODUCT:
        return x * y
    if form == JENSEN_SHANNON:
        return x * math.log((x + y) / x) + y * math.log((x + y) / y)
    ours, theirs = int(x) + TIME_GAP_HEADER, int(y) + TIME_GAP_HEADER
    last, count = (
        ours + int(table[ours - TIME_GAP_HEADER]) - 1,
        int(table[theirs - TIME_GAP_HEADER]),
    )
    gaps = 0.0
    for i in range(theirs, theirs + count):
        while ours < last and table[ours + 1] - table[i] < table[i] - table[ours]:
            ours += 1
        gaps += abs(table[i] - table[ours])
    return table[theirs - 1] + table[theirs - 2] * math.exp(-gaps / count)


@compiled
def _look_up(
    form: int, keys: Ints, people: Ints, x: Floats, index: tuple[Ints, Ints, Floats], table: Floats
) -> tuple[np.ndarray, Floats]:
    starts, members, y = index
    found, terms = np.zeros(len(keys), np.bool_), np.zeros(len(keys))
    for i in range(len(keys)):
        low, high = starts[keys[i]], starts[keys[i] + 1]
        while low < high:
            middle = (low + high) // 2
            if members[middle] < people[i]:
                low = middle + 1
            else:
                high = middle
        if low < starts[keys[i] + 1] and members[low] == people[i]:
            found[i], terms[i] = True, term(form, x[i], y[low], table)
    return found, terms

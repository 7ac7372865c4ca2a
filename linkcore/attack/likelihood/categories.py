"""The kept columns, which attackers know as well as the places and times."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.habits import Tree
from linkcore.attack.likelihood.transitions import Transitions
from linkcore.core.arrays import Ints, grouping
from linkcore.records.binning import number_pairs, number_values, tally
from linkcore.records.table import Column, Records
from linkcore.release.publication import Traces

_CONSTANT = 0.98
"""A column describes people, and not visits, if this share of a trace's rows repeat its value."""


def joint_categories(
    published: tuple[Column, ...], known: tuple[Column, ...], *sizes: int
) -> tuple[Ints, ...]:
    """For each side's rows, a number that is equal where all the values are."""
    codes: tuple[Ints, ...] = tuple(np.zeros(size, np.int32) for size in sizes)
    for columns in zip(published, known, strict=False):
        labels = number_values([column.labels for column in columns])[1]
        codes = number_pairs(codes, [new[c.codes] for new, c in zip(labels, columns, strict=True)])[
            0
        ]
    return codes


def _pairs(traces: Traces, known: Auxiliary) -> Iterator[tuple[Column, Column, bool]]:
    records = traces.records
    is_next = np.diff(records.person) == 0
    for shown, seen in zip(records.kept, traces.channel.categories(known.records), strict=False):
        changes = (np.diff(shown.codes) != 0) & is_next
        yield shown, seen, changes.sum() <= (1 - _CONSTANT) * is_next.sum()


def category_trees(traces: Traces, known: Auxiliary) -> Iterator[Tree]:
    """Which values each person tends to have."""
    for shown, seen, is_constant in _pairs(traces, known):
        codes = joint_categories((shown,), (seen,), len(traces), len(known.records))
        leaves = np.arange(max(int(side.max()) for side in codes) + 1)
        visits = [
            _shares(file, side, len(leaves), 1 if is_constant else 10)
            for file, side in zip((traces.records, known.records), codes, strict=True)
        ]
        doubt = 0.001 if is_constant else 0.5
        yield Tree(visits[0], visits[1], grouping(leaves), leaves, [leaves * 0], doubt=doubt)


def _shares(records: Records, codes: Ints, count: int, most: int) -> csr_array:
    visits, sizes = tally(records.starts, codes, count).astype(float), records.records_per_person
    visits.data *= np.repeat(np.minimum(most / sizes, 1), np.diff(visits.indptr))
    return visits


def split_by_category(times: Transitions, traces: Traces, known: Auxiliary) -> Transitions:
    """Two records are one event only if they agree in the columns that describe visits."""
    columns = [pair[:2] for pair in _pairs(traces, known) if not pair[2]]
    if not columns:
        return times
    ours, theirs = zip(*columns, strict=True)
    shown, seen = joint_categories(ours, theirs, len(traces), len(known.records))
    (source,), old_source, category = number_pairs([times.source], [seen])
    matrix = times.matrix[old_source]
    landed = np.repeat(category, np.diff(matrix.indptr))
    (spot, end), old_spot, _ = number_pairs([times.spot, matrix.indices], [shown, landed])
    matrix = csr_array((matrix.data, end, matrix.indptr), (len(category), len(old_spot)))
    return replace(times, matrix=matrix, source=source, spot=spot, values=times.values[old_spot])

"""How much likelier two sets of visits are for one person than for two, by where they fall.

The map is a tree of ever smaller cells. Each person divides their visits among a cell's children in
their own way, drawn from a Dirichlet distribution around the crowd's (a Pólya tree). How personal
that division is at each scale is estimated from the data, so the scales that tell people apart
carry the weight: metres in an office, kilometres under noise. The likelihood ratio is a sum over
the cells that both sets touch, and it allows for people who return to a place many times. Dates
are divided in the same way.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import gammaln

from linkcore.core.arrays import (
    Floats,
    Ints,
    Sparse,
    compiled_in_place,
    grouping,
    inlined,
    sparse_parts,
)

_CONCENTRATIONS = np.geomspace(1.2, 3000, 12)
_USUAL_CONCENTRATION = 3.0
_ENTRIES_TO_FIT = 5000
_ROUNDING = 1.3
"""Published counts are rounded to powers of this, so that few distinct terms are worked out."""


@dataclass(frozen=True, eq=False)
class Tree:
    """Visits, as matrices with a row for each person."""

    shown: csr_array
    """The published visits in each leaf."""
    known: csr_array
    """The known visits at each source."""
    to_leaves: csr_array
    """The chance of each leaf from each source."""
    likeliest: Ints
    """The leaf of each source."""
    parents: Sequence[Ints]
    """For each scale from the leaves up, the cell above each cell."""
    weight: float | Floats = 1.0
    """The share of its log likelihood ratio that is counted, for all pseudonyms or for each."""
    doubt: float = 0.8
    """Multiplies the crowd's weight at every scale."""


class _Cells(NamedTuple):
    """The cells of all scales, numbered in one series."""

    starts: Ints
    pseudonym: Ints
    visits: Floats
    rounded: Floats
    """For each cell, the pseudonyms seen in it and their visits, fewest first."""
    own: Floats
    """For each cell: its prior visits among its siblings, and the worth of a known visit there."""
    children: Floats
    """The same for all its children together."""


@dataclass(frozen=True, eq=False)
class Habits:
    cells: _Cells
    known: csr_array
    to_cells: csr_array

    def add_to(self, scores: Floats, people: slice) -> None:
        """Add the log likelihood ratios of these known people (rows) and every pseudonym."""
        _add(scores, self.cells, sparse_parts(self.known[people] @ self.to_cells))


def fit_habits(tree: Tree) -> Habits:
    shown, to_cells = tree.shown, tree.to_leaves
    seen = tree.known @ grouping(tree.likeliest, shown.shape[1])
    crowd = shown.sum(axis=0) + tree.known.sum(axis=0) @ to_cells + 1e-9
    all_shown, all_to_cells, own = [shown], [to_cells], []
    children = [np.zeros((len(crowd), 2))]
    for parent in tree.parents:
        up = grouping(parent)
        share = crowd / (crowd @ up)[parent]
        prior = _concentration(shown, up, share)
        # Scatter evens out the published visits, and so one known visit is worth several of them.
        worth = prior / max(_concentration(seen, up, share), min(prior, _USUAL_CONCENTRATION))
        prior *= tree.doubt
        own.append(np.c_[prior * share, np.full(len(share), worth)])
        children.append(np.tile([prior, worth], (up.shape[1], 1)))
        shown, seen, to_cells, crowd = shown @ up, seen @ up, to_cells @ up, crowd @ up
        all_shown.append(shown)
        all_to_cells.append(to_cells)
    own.append(np.zeros((len(crowd), 2)))
    lists = hstack(all_shown, format="csr").tocsc()
    power = np.rint(np.log(lists.data) / math.log(_ROUNDING)).clip(-60, 60).astype(np.int64)
    cell = np.repeat(np.arange(lists.shape[1]), np.diff(lists.indptr))
    order = np.sort(cell << 37 | (power + 64) << 30 | np.arange(len(cell))) & (1 << 30) - 1
    weight = np.broadcast_to(tree.weight, lists.shape[0])
    cells = _Cells(
        lists.indptr.astype(np.int64),
        lists.indices[order].astype(np.uint32),
        (weight[lists.indices] * lists.data)[order].astype(np.float32),
        (_ROUNDING ** np.arange(-60.0, 61)).astype(np.float32)[power[order] + 60],
        np.vstack(own),
        np.vstack(children),
    )
    return Habits(cells, tree.known, hstack(all_to_cells, format="csr"))


def _concentration(visits: csr_array, up: csr_array, share: Floats) -> float:
    """The Dirichlet's likeliest total. It is small where each person keeps to few children."""
    some = visits[:: visits.nnz // _ENTRIES_TO_FIT + 1]
    total = _CONCENTRATIONS[:, None]
    prior = total * share[some.indices]
    fit = (gammaln(prior + some.data) - gammaln(prior)).sum(axis=1)
    fit -= (gammaln(total + (some @ up).data) - gammaln(total)).sum(axis=1)
    fit -= np.log(_CONCENTRATIONS / _USUAL_CONCENTRATION) ** 2 / 8
    return float(_CONCENTRATIONS[fit.argmax()])


@compiled_in_place
def _add(scores: Floats, cells: _Cells, known: Sparse) -> None:
    starts, known_cells, visits = known
    for row in range(len(scores)):
        score = scores[row]
        for i in range(starts[row], starts[row + 1]):
            if visits[i] < 1e-5:
                continue
            cell, last, term = known_cells[i], np.float32(-1), np.float32(0)
            own, own_known = cells.own[cell, 0], cells.own[cell, 1] * visits[i]
            below, below_known = cells.children[cell, 0], cells.children[cell, 1] * visits[i]
            for j in range(np.uint64(cells.starts[cell]), np.uint64(cells.starts[cell + 1])):
                if cells.rounded[j] != last:
                    last = cells.rounded[j]
                    both = _together(own, own_known, last) - _together(below, below_known, last)
                    term = np.float32(both / last)
                score[cells.pseudonym[j]] += term * cells.visits[j]


@inlined
def _together(prior: float, known: float, shown: float) -> float:
    """The log of how much the known visits raise a Pólya urn's weight of the published ones."""
    if prior == 0:
        return 0.0
    if shown == 1:
        return math.log(1 + known / prior)
    both = math.lgamma(prior + known + shown) + math.lgamma(prior)
    return both - math.lgamma(prior + known) - math.lgamma(prior + shown)

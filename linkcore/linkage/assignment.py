"""Exact maximum-weight assignment on a sparse graph, by shortest augmenting paths.

Think of an auction. Bidders (the smaller side) buy lots (the larger), each at most one. Prices and
the bidders' profits are the dual variables: when no edge is worth more than the price plus the
profit at its ends, the assignment is the best.
"""

import heapq
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from linkcore.arrays import Floats, Ints, compiled

_TIE_BREAK = 1e-8
_MOST_STEPS = 80


@dataclass(frozen=True, eq=False)
class Assignment:
    edge: Ints
    """For each bidder, the position of its edge among the graph's entries, or −1."""
    owner: Ints
    """For each lot, its bidder, or −1."""
    price: Floats
    profit: Floats
    shortfall: float = 0.0
    """The best assignment on this graph is worth at most this much more."""


def reserve_prices(worth: Floats, bidders: int) -> Floats:
    """What each lot costs at the least: how far it is below the best that would be left over."""
    return np.maximum(np.sort(worth)[len(worth) - bidders] - worth, 0)


def assign(graph: csr_array, worth: Floats) -> Assignment:
    """Maximise the edges' weights plus the `worth` of the lots taken.

    Every bidder takes a lot: one that has no edge takes the worthiest that is left, and is
    reported as unassigned. With as many lots as bidders, worth therefore makes no difference.
    With more, it acts as a reserve price, `level` − worth, and the level is sought at which
    exactly the surplus lots stay unsold. Prices only rise with the level, so each trial continues
    from the last one that was too low.
    """
    bidders, lots = graph.shape
    surplus = lots - bidders
    empty = Assignment(np.full(bidders, -1), np.full(lots, -1), np.zeros(lots), np.zeros(bidders))
    if surplus == 0:
        return _raise_reserve(graph, empty, np.zeros(lots), np.arange(bidders))

    worth = worth + np.linspace(0, _TIE_BREAK, lots)
    level = low = np.sort(worth)[surplus]
    high = np.inf
    trial = base = _raise_reserve(graph, empty, np.maximum(level - worth, 0), np.arange(bidders))
    best = None
    for step in range(_MOST_STEPS):
        unsold = np.sort(worth[trial.owner < 0])
        shortfall = np.maximum(level - unsold, 0).sum() - (level - unsold[:surplus]).sum()
        if best is None or shortfall < best.shortfall:
            best = Assignment(trial.edge, trial.owner, trial.price, trial.profit, shortfall)
        if shortfall <= _TIE_BREAK * lots:
            break
        guess = unsold[surplus - 1]
        if guess > level:
            low, base = level, trial
        else:
            high = level
        level = guess if low < guess < high and (step % 2 or high == np.inf) else (low + high) / 2
        trial = _raise_reserve(graph, base, np.maximum(level - worth, 0), np.arange(0))
    return best or trial


def _raise_reserve(graph: csr_array, start: Assignment, reserve: Floats, new: Ints) -> Assignment:
    """Lift prices to the reserve, then seat the new bidders and those who were priced out."""
    edge, owner, profit = start.edge.copy(), start.owner.copy(), start.profit.copy()
    dearer = (start.price < reserve) & (owner >= 0)
    waiting = np.concatenate([new, owner[dearer]])
    edge[waiting], owner[dearer] = -1, -1
    price = np.maximum(start.price, reserve)
    _seat(
        (graph.indptr.astype(np.int64), graph.indices.astype(np.int32, copy=False), graph.data),
        waiting,
        (edge, owner, price, profit),
    )
    return Assignment(edge, owner, price, profit)


@compiled
def _seat(
    graph: tuple[Ints, Ints, Floats], waiting: Ints, state: tuple[Ints, Ints, Floats, Floats]
) -> None:
    """Add bidders one at a time, each along the chain of displacements that loses least."""
    starts, lots, weights = graph
    edge, owner, price, profit = state
    loss = np.full(len(owner), np.inf)
    via_edge, via_bidder = np.empty(len(owner), np.int64), np.empty(len(owner), np.int64)
    reached = np.empty(len(owner), np.int64)
    for newcomer in waiting:
        count = 0
        queue = [(-np.inf, 0)]
        queue.pop()
        # The chain ends at a free lot, or with a bidder who gives up.
        least, last_lot, quitter = np.inf, -1, -1
        bidder, so_far = newcomer, 0.0
        while bidder >= 0:
            if so_far < least:
                least, last_lot, quitter = so_far, -1, bidder
            floor = -np.inf if bidder == newcomer else loss[lots[edge[bidder]]]
            for j in range(starts[bidder], starts[bidder + 1]):
                lot = np.int64(lots[j])
                cost = max(so_far + price[lot] - weights[j], floor)
                if cost < least and cost < loss[lot]:
                    if loss[lot] == np.inf:
                        reached[count] = lot
                        count += 1
                    loss[lot], via_edge[lot], via_bidder[lot] = cost, j, bidder
                    if owner[lot] < 0:
                        least, last_lot = cost, lot
                    else:
                        heapq.heappush(queue, (cost, lot))
            bidder = -1
            while queue and queue[0][0] < least and bidder < 0:
                cost, lot = heapq.heappop(queue)
                if cost == loss[lot]:
                    bidder, so_far = owner[lot], cost + profit[owner[lot]]

        for lot in reached[:count]:
            if loss[lot] < least:
                price[lot] += least - loss[lot]
                profit[owner[lot]] -= least - loss[lot]
            loss[lot] = np.inf
        profit[newcomer] = -least
        if last_lot < 0 and quitter != newcomer:
            last_lot, edge[quitter] = lots[edge[quitter]], -1
        while last_lot >= 0:
            bidder = via_bidder[last_lot]
            vacated = -1 if bidder == newcomer else lots[edge[bidder]]
            edge[bidder], owner[last_lot] = via_edge[last_lot], bidder
            last_lot = vacated

"""Exact maximum-weight assignment on a sparse graph, by shortest augmenting paths.

Think of an auction. Bidders (the smaller side) buy items (the larger), each at most one. Prices and
the bidders' profits are the dual variables: when no edge is worth more than the price plus the
profit at its ends, the assignment is the best.
"""

import heapq
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array

from linkcore.core.arrays import Floats, Ints, compiled

_TIE_BREAK = 1e-8
"""The most that is added to an item's worth, so that no two items are worth the same."""
_MOST_STEPS = 80
_PASSES_BEFORE_REPRICING = 3
"""After the searches have read every edge this many times, prices are raised to shorten them."""

_Graph = tuple[Ints, Ints, Floats]


@dataclass(frozen=True, eq=False)
class Assignment:
    edge: Ints
    """For each bidder, the position of its edge among the graph's entries, or −1."""
    owner: Ints
    """For each item, its bidder, or −1."""
    price: Floats
    profit: Floats
    value: float = 0.0
    """The weight of its edges, less the worth of the items left over."""
    bound: float = math.inf
    """No assignment on this graph has a higher value."""
    effort: int = 0
    """How many edges the searches looked at."""


def assign(graph: csr_array, worth: Floats, most_effort: float = math.inf) -> Assignment:
    """Maximise the weights of the chosen edges plus the `worth` of the items taken.

    Every bidder takes an item. A bidder with no chosen edge takes the most valuable item that is
    left, and is reported as unassigned. With as many items as bidders, worth therefore makes no
    difference.

    With more items, each gets a reserve price of `level` − worth. The search looks for the level at
    which exactly the surplus items stay unsold. Prices only rise with the level, so each trial
    continues from the last one whose level was too low.

    No trial starts once `most_effort` is spent. `bound` then says how far from the best the result
    may be.
    """
    bidders, items = graph.shape
    surplus = items - bidders
    empty = Assignment(np.full(bidders, -1), np.full(items, -1), np.zeros(items), np.zeros(bidders))
    worth = worth + np.linspace(0, _TIE_BREAK, items)
    level = low = np.sort(worth)[surplus]
    high = np.inf
    trial = base = _raise_reserve(graph, empty, np.maximum(level - worth, 0), np.arange(bidders))
    best, effort = empty, trial.effort
    for step in range(_MOST_STEPS):
        unsold = np.sort(worth[trial.owner < 0])
        value = graph.data[trial.edge[trial.edge >= 0]].sum() - unsold[:surplus].sum()
        gap = np.maximum(level - unsold, 0).sum() - (level - unsold[:surplus]).sum()
        if gap < best.bound - best.value:
            best = replace(trial, value=value, bound=value + gap)
        if gap <= _TIE_BREAK * items or effort > most_effort:
            break
        guess = unsold[surplus - 1]
        if guess > level:
            low, base = level, trial
        else:
            high = level
        level = guess if low < guess < high and (step % 2 or high == np.inf) else (low + high) / 2
        trial = _raise_reserve(graph, base, np.maximum(level - worth, 0), np.arange(0))
        effort += trial.effort
    return replace(best, effort=effort)


def _raise_reserve(graph: csr_array, start: Assignment, reserve: Floats, new: Ints) -> Assignment:
    """Raise prices to the reserve, then assign the new bidders and those who lost their item."""
    edge, owner, profit = start.edge.copy(), start.owner.copy(), start.profit.copy()
    outbid = (start.price < reserve) & (owner >= 0)
    waiting = np.concatenate([new, owner[outbid]])
    edge[waiting], owner[outbid] = -1, -1
    price = np.maximum(start.price, reserve)
    by_bidder, by_item, state = _arrays(graph), None, (edge, owner, price, profit)
    effort = 0
    while True:
        added, spent = _augment(by_bidder, waiting, state, _PASSES_BEFORE_REPRICING * graph.nnz)
        waiting, effort = waiting[added:], effort + spent
        if len(waiting) == 0:
            return Assignment(*state, effort=effort)
        by_item = by_item or _arrays(graph.tocsc())
        _raise_prices(by_item, owner, price, profit)


def _arrays(graph: csr_array | csc_array) -> _Graph:
    return graph.indptr.astype(np.int64), graph.indices.astype(np.int32, copy=False), graph.data


@compiled
def _raise_prices(by_item: _Graph, owner: Ints, price: Floats, profit: Floats) -> None:
    """Raise each price as far as possible without changing the assignment.

    This is Dijkstra's algorithm from the free items. It shortens the searches that follow.
    """
    starts, bidders, weights = by_item
    held = np.full(len(profit), -1)
    rise = np.zeros(len(profit))
    queue = [(0.0, 0)]
    queue.pop()
    for item in range(len(owner)):
        if owner[item] >= 0:
            held[owner[item]], rise[owner[item]] = item, profit[owner[item]]
        queue.append((0.0 if owner[item] < 0 else profit[owner[item]], item))
    heapq.heapify(queue)
    while queue:
        amount, item = heapq.heappop(queue)
        if owner[item] >= 0 and amount != rise[owner[item]]:
            continue
        price[item] += amount
        for j in range(starts[item], starts[item + 1]):
            rival = bidders[j]
            cost = max(profit[rival] + price[item] - weights[j], amount)
            if cost < rise[rival]:
                rise[rival] = cost
                heapq.heappush(queue, (cost, held[rival]))
    profit -= rise


@compiled
def _augment(
    graph: _Graph, waiting: Ints, state: tuple[Ints, Ints, Floats, Floats], most: int
) -> tuple[int, int]:
    """Add bidders one at a time, each along its shortest augmenting path.

    Stops early once `most` edges have been read. Returns the numbers of bidders added and edges
    read.
    """
    starts, items, weights = graph
    edge, owner, price, profit = state
    loss = np.full(len(owner), np.inf)
    via_edge, via_bidder = np.empty(len(owner), np.int64), np.empty(len(owner), np.int64)
    reached = np.empty(len(owner), np.int64)
    effort = 0
    for added, newcomer in enumerate(waiting):
        if effort > most:
            return added, effort
        count = 0
        queue = [(-np.inf, 0)]
        queue.pop()
        # The chain ends at a free item, or with a bidder who gives up.
        least, last_item, quitter = np.inf, -1, -1
        bidder, so_far = newcomer, 0.0
        while bidder >= 0:
            if so_far < least:
                least, last_item, quitter = so_far, -1, bidder
            floor = -np.inf if bidder == newcomer else loss[items[edge[bidder]]]
            effort += starts[bidder + 1] - starts[bidder]
            for j in range(starts[bidder], starts[bidder + 1]):
                item: Any = np.int64(items[j])
                cost = max(so_far + price[item] - weights[j], floor)
                if cost < least and cost < loss[item]:
                    if loss[item] == np.inf:
                        reached[count] = item
                        count += 1
                    loss[item], via_edge[item], via_bidder[item] = cost, j, bidder
                    if owner[item] < 0:
                        least, last_item = cost, item
                    else:
                        heapq.heappush(queue, (cost, item))
            bidder = -1
            while queue and queue[0][0] < least and bidder < 0:
                cost, item = heapq.heappop(queue)
                if cost == loss[item]:
                    bidder, so_far = owner[item], cost + profit[owner[item]]

        for item in reached[:count]:
            if loss[item] < least:
                price[item] += least - loss[item]
                profit[owner[item]] -= least - loss[item]
            loss[item] = np.inf
        profit[newcomer] = -least
        if last_item < 0 and quitter != newcomer:
            last_item, edge[quitter] = items[edge[quitter]], -1
        while last_item >= 0:
            bidder = via_bidder[last_item]
            vacated = -1 if bidder == newcomer else items[edge[bidder]]
            edge[bidder], owner[last_item] = via_edge[last_item], bidder
            last_item = vacated
    return len(waiting), effort

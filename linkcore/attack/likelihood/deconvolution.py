"""Works out where each scattered trace really spends its time, from all its records together.

Expectation maximisation shares each record among the places that it may have come from, in
proportion to the channel's chance and to how much of the trace each place already explains. It
starts from a map of where people go in general, which is the same for every trace.
"""

import numpy as np
from scipy.sparse import csr_array, vstack

from linkcore.core.arrays import Floats, Ints, Sparse, compiled, sparse_parts
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import rank_within

_ROUNDS = 24
_NEAREST = 64
"""The sources that a record may have come from."""
_LEAST_VISITS = 0.02
_BLOCK_TRACES = 128


def deconvolve(visits: csr_array, matrix: csr_array, crowd: Floats) -> csr_array:
    """Each trace's visits by source, from those by spot. `matrix` leads from sources to spots."""
    origins = csr_array(matrix.T)
    sizes = np.diff(origins.indptr)
    spot = np.repeat(np.arange(len(sizes)), sizes)
    rank = rank_within(spot, -origins.data * np.sqrt(crowd[origins.indices]))
    shape, is_near = (len(sizes), min(_NEAREST, sizes.max())), rank < _NEAREST
    near, chance = np.zeros(shape, np.uint32), np.zeros(shape, np.float32)
    near[spot[is_near], rank[is_near]] = origins.indices[is_near]
    chance[spot[is_near], rank[is_near]] = origins.data[is_near]

    def unmix(first: int) -> csr_array:
        part = visits[first : first + _BLOCK_TRACES]
        found = _unmix(sparse_parts(part), near, chance, crowd.astype(np.float32))
        return csr_array(found, (part.shape[0], len(crowd)))

    blocks = range(0, visits.shape[0], _BLOCK_TRACES)
    return vstack(map_blocks(unmix, blocks, "Undoing the scatter"), format="csr")


@compiled
def _unmix(shown: Sparse, near: Ints, chance: Floats, crowd: Floats) -> tuple[Floats, Ints, Ints]:
    """The three arrays of a sparse matrix."""
    starts, spots, count = shown
    sources, visits, ends = [], [], np.zeros(len(starts), np.int64)
    weight, gain = np.zeros_like(crowd), np.zeros_like(crowd)
    touched = np.empty(len(crowd), np.uint32)
    for trace in range(len(starts) - 1):
        used = 0
        for i in range(starts[trace], starts[trace + 1]):
            for source in near[spots[i]]:
                if weight[source] == 0:
                    weight[source], touched[used] = crowd[source], source
                    used += 1
        for _ in range(_ROUNDS):
            for i in range(starts[trace], starts[trace + 1]):
                spot, total = spots[i], np.float32(1e-20)
                for j in range(near.shape[1]):
                    total += weight[near[spot, j]] * chance[spot, j]
                part = count[i] / total
                for j in range(near.shape[1]):
                    gain[near[spot, j]] += part * chance[spot, j]
            for source in touched[:used]:
                weight[source] = max(weight[source] * gain[source], 1e-9)
                gain[source] = 0
        for source in touched[:used]:
            if weight[source] > _LEAST_VISITS:
                sources.append(source)
                visits.append(weight[source])
            weight[source] = 0
        ends[trace + 1] = len(sources)
    return np.array(visits), np.array(sources), ends

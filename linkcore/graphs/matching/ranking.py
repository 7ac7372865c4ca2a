"""From similarities to ranks and privacy loss, a block of people at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.blas import on_one_blas_thread
from linkcore.core.parallel import report_progress

_SCORES_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Similarity:
    """How alike some people are to each of a set of candidates, computed on demand."""

    of: Callable[[Ints], Floats]
    """A fresh array with a row for each person named and a column for each candidate."""
    candidates: int
    tolerance: float = 1e-10
    """Scores this close differ only by rounding, and are tied."""

    def blocks(self, people: Ints) -> Iterator[tuple[slice, Floats]]:
        size = max(1, _SCORES_AT_ONCE // max(self.candidates, 1))
        for start in range(0, len(people), size):
            block = slice(start, start + size)
            yield block, self.of(people[block])
            report_progress("Comparing graphs", min(block.stop / len(people), 1))


@dataclass(frozen=True, eq=False)
class Ranks:
    """Where the right candidate came, for each person. Tied candidates share their places."""

    ahead: Ints
    """The candidates that scored more than the right one."""
    tied: Ints
    """The candidates that scored the same, the right one included."""
    rival: Ints
    """The best wrong candidate, or -1 if there is no other."""
    candidates: int

    def __len__(self) -> int:
        return len(self.ahead)

    @property
    def rank(self) -> Floats:
        """The expected rank, from 1."""
        return self.ahead + (self.tied + 1) / 2

    def within(self, places: int) -> Floats:
        """The chance that the right candidate is among the first `places`."""
        return np.clip((places - self.ahead) / self.tied, 0, 1)

    @cached_property
    def privacy_loss(self) -> Floats:
        """The attacker's posterior for the right candidate divided by its prior, minus 1.

        The posterior is proportional to 1/rank. Rank 54 of 1,500 gives 2.52.
        """
        harmonic = np.r_[0, np.cumsum(1 / np.arange(1, self.candidates + 1))]
        belief = (harmonic[self.ahead + self.tied] - harmonic[self.ahead]) / harmonic[-1]
        return belief * (self.candidates / self.tied) - 1

    def summary(self) -> dict[str, float]:
        """Mean and median rank and privacy loss, and the shares first and in the top 10."""
        return {
            "mean_rank": float(self.rank.mean()),
            "median_rank": float(np.median(self.rank)),
            "top1": float(self.within(1).mean()),
            "top10": float(self.within(10).mean()),
            "mean": float(self.privacy_loss.mean()),
            "median": float(np.median(self.privacy_loss)),
        }


def random_ranks(candidates: int) -> Ranks:
    """What the uninformed adversary gets by shuffling the candidates: each rank once."""
    ones = np.ones(candidates, np.int64)
    return Ranks(np.arange(candidates), ones, -ones, candidates)


@on_one_blas_thread
def true_ranks(similarity: Similarity, people: Ints, right: Ints) -> Ranks:
    """The rank of candidate `right[i]` for person `people[i]`."""
    ahead, tied, rival = (np.zeros(len(people), np.int64) for _ in range(3))
    for block, scores in similarity.blocks(people):
        own = np.arange(len(scores)), right[block]
        score = scores[own][:, None]
        ahead[block] = np.count_nonzero(scores > score + similarity.tolerance, axis=1)
        tied[block] = np.count_nonzero(scores >= score - similarity.tolerance, axis=1)
        scores[own] = -np.inf
        rival[block] = scores.argmax(axis=1) if similarity.candidates > 1 else -1
    return Ranks(ahead, tied - ahead, rival, similarity.candidates)


@on_one_blas_thread
def best_candidates(similarity: Similarity, people: int, seed: int) -> tuple[Ints, Floats]:
    """Each person's best candidate and its lead over the next best. Ties are settled at random."""
    rng = np.random.default_rng(seed)
    tie_keys = rng.permutation(similarity.candidates).astype(np.int32) + 1
    best, margin = np.zeros(people, np.int64), np.zeros(people)
    for block, scores in similarity.blocks(np.arange(people)):
        chosen = scores.argmax(axis=1)
        own = np.arange(len(scores)), chosen
        top = scores[own]
        scores[own] = -np.inf
        lead = top - scores.max(axis=1) if similarity.candidates > 1 else np.zeros(len(top))
        scores[own] = top
        tied = lead <= similarity.tolerance
        equals = scores[tied] >= top[tied, None] - similarity.tolerance
        chosen[tied] = (equals * tie_keys).argmax(axis=1)
        best[block], margin[block] = chosen, np.where(tied, 0, lead)
    return best, margin

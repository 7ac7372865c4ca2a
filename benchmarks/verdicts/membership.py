"""How well the membership attack tells members from people who were never in the file.

python -m benchmarks.verdicts.membership [FILE]

The people are split at random into thirds: those who are counted, those who are not, and the
attacker's comparable crowd. The attacker has a quarter of everyone's rows. Each figure is the mean
AUC of twenty splits, for people by 1 km cell. Without FILE, the sample is used.
"""

import sys

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import mannwhitneyu

import linkcore
from linkcore.attack.counted.membership import Probes, membership_scores
from linkcore.records.binning import Resolution, bin_records
from linkcore.records.table import Records


def areas_under_curve(records: Records, bins: np.ndarray, minimum: int, seed: int) -> list[float]:
    """For members against outsiders, and for one half of the outsiders against the other."""
    rng = np.random.default_rng(seed)
    group = rng.permutation(records.people) % 3

    def table(rows: np.ndarray) -> csr_array:
        cells = records.person[rows], bins[rows]
        return csr_array((np.ones(rows.sum()), cells), (records.people, bins.max() + 1)).sign()

    every, seen = table(np.ones(len(bins), bool)), table(rng.random(len(bins)) < 0.25).tocoo()
    counts, crowd = (every[group == third].sum(axis=0) for third in (0, 2))
    expected = crowd[seen.col] * counts.sum() / crowd.sum()
    probes = Probes(seen.row, np.ones(seen.nnz), expected, expected, expected)
    published = np.where(counts >= minimum, counts, np.nan)[seen.col]
    scores = membership_scores(probes, published, minimum, 0.999, records.people)[1]
    inside, outside = scores[group == 0], scores[group == 1]
    pairs = (inside, outside), (outside[::2], outside[1::2])
    return [mannwhitneyu(a, b).statistic / len(a) / len(b) for a, b in pairs]


def main(records: Records, splits: int = 20) -> None:
    for name, window_min in ("cell", 1e8), ("cell and day", 1440):
        bins = bin_records(records, resolution=Resolution(1000, window_min)).of_records[0]
        for minimum in 1, 2, 5, 10:
            found = np.mean(
                [areas_under_curve(records, bins, minimum, s) for s in range(splits)], 0
            )
            print(f"by {name}, minimum {minimum}: {found[0]:.3f}; among outsiders {found[1]:.3f}")


if __name__ == "__main__":
    main(linkcore.read(sys.argv[1]) if sys.argv[1:] else linkcore.load_sample().a)

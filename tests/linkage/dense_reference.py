"""The four attacks as the paper writes them: every pair, every bin, no shortcuts."""

import numpy as np
from scipy.special import rel_entr

from linkcore.linkage.paper.score import log_phi
from linkcore.records.build import build_records
from linkcore.records.table import HOUR_US


def records_of(counts, ids=None):
    """Records from a person × place × hour array of counts."""
    person, place, hour = np.repeat(np.nonzero(counts), counts[counts > 0], axis=1)
    ids = [f"{i:05}" for i in range(len(counts))] if ids is None else ids
    return build_records(
        np.array(ids, object),
        person.astype(np.int32),
        hour * HOUR_US + np.arange(len(hour)) % 3000,
        place=place.astype(np.int32),
        place_ids=np.array([f"{i:05}" for i in range(counts.shape[1])], object),
    )


def random_counts(rng, people_a, people_b, places=6, hours=9):
    """Two partly related populations in which every person, place and hour occurs."""
    people = max(people_a, people_b)
    rate = rng.choice([0.02, 0.1, 0.6]) * rng.lognormal(0, 1, (people, 1, 1))
    visits = rng.poisson(rate * rng.random((1, places, 1)), (people, places, hours))
    a = rng.binomial(visits, 0.6)[:people_a]
    b = rng.binomial(visits, 0.4)[rng.permutation(people)[:people_b]]
    for side in (a, b):
        for i in range(max(len(side), places, hours)):
            if i < max(places, hours) or not side[i].any():
                side[i % len(side), i % places, i % hours] += 1
    return a, b


def poisson_scores(a, b, rate, p1, p2, terms=None):
    return log_phi(a[:, None], b[None], rate[:, None], p1, p2, terms).sum(axis=(2, 3))


def hist_scores(a, b):
    p, q = (side.sum(axis=2) / side.sum(axis=(1, 2))[:, None] for side in (a, b))
    middle = (p[:, None] + q[None]) / 2
    return -(rel_entr(p[:, None], middle) + rel_entr(q[None], middle)).sum(axis=2)


def wyci_scores(a, b, alpha):
    smoothed = a.sum(axis=2) + alpha
    return np.log(smoothed / smoothed.sum(axis=1, keepdims=True)) @ b.sum(axis=2).T


def nflx_scores(a, b, n0, tau_hours):
    scores = np.zeros((len(a), len(b)))
    hours = np.arange(a.shape[2])
    for u, v, place in np.ndindex(len(a), len(b), a.shape[1]):
        ours, theirs = np.repeat(hours, a[u, place]), np.repeat(hours, b[v, place])
        if len(ours) and len(theirs):
            gap = np.abs(ours[:, None] - theirs).min(axis=1).mean()
            weight = 1 / np.log(max(b[:, place].sum(), 2))
            scores[u, v] += weight * (np.exp(len(ours) / n0) + np.exp(-gap / tau_hours))
    return scores


def eccentricities(scores, rows, columns):
    rivals = [np.delete(scores[r], c).max() for r, c in zip(rows, columns, strict=True)]
    spread = scores[rows].std(axis=1)
    return np.where(spread > 1e-9, (scores[rows, columns] - rivals) / np.maximum(spread, 1e-9), 0)

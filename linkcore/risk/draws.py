"""Draws a few records of each person, as an attacker might happen to know them."""

import numpy as np

from linkcore.core.arrays import Ints


def draw_rows(starts: Ints, people: Ints, points: int, rng: np.random.Generator) -> Ints:
    """For each of `people`, `points` distinct rows at random; -1 pads those who have fewer.

    Floyd's algorithm, run for everyone at once.
    """
    count = starts[people + 1] - starts[people]
    drawn = np.full((len(people), points), -1, np.int64)
    for step in range(points):
        top = count - points + step
        pick = (rng.random(len(people)) * (top + 1)).astype(np.int64)
        is_taken = (drawn == pick[:, None]).any(axis=1)
        drawn[:, step] = np.where(top < 0, -1, np.where(is_taken, top, pick))
    return np.where(drawn < 0, -1, drawn + starts[people, None])


def draw_targets(people: int, least_trials: int, rng: np.random.Generator) -> Ints:
    """Everyone equally often, each round in a random order, until there are enough trials."""
    rounds = min(-(-least_trials // people), 200)
    return rng.permuted(np.tile(np.arange(people), (rounds, 1)), axis=1).ravel()

"""Draws a few records of each person, as an attacker might happen to know them."""

import numpy as np

from linkcore.core.arrays import Flags, Ints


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


def target_lots(seed: int) -> np.random.Generator:
    """Attackers who look for only some people all start with the same ones."""
    return np.random.default_rng([seed, 2])


def sample_of_people(people: int, most: int, seed: int) -> Flags:
    """Whether each person is among the first `most` targets."""
    is_target = np.zeros(people, bool)
    is_target[draw_targets(people, 1, target_lots(seed))[:most]] = True
    return is_target

"""Learns a space in which two parts of one record lie close together and others far apart."""

from collections.abc import Iterable, Iterator

import numpy as np

from linkcore.core.arrays import Floats
from linkcore.core.network import Adam, Jitter, Network

_HIDDEN, _DIMENSIONS = 96, 24
_STEPS, _BATCH = 200, 256
_RATE, _DECAY = 0.01, 0.2
_JITTER = 0.3
"""Noise added in training. Real habits drift, and those of simulated walks do not."""


def learn_embedding(first: Floats, second: Floats, rng: np.random.Generator) -> Network:
    """Train a network that embeds row i of `first` nearest to row i of `second`.

    Traits must be standardised.
    """
    traits = first.shape[1]
    pairs, size = np.stack([first, second]).astype(np.float32), min(_BATCH, len(first))
    jitter = Jitter((16 * size, traits), _JITTER, rng)

    def batches() -> Iterator[Floats]:
        for step in range(_STEPS):
            sides = pairs[:: -1 if step % 2 else 1, rng.integers(len(first), size=size)]
            yield jitter(sides.reshape(-1, traits))

    network = Network.at_random([traits, _HIDDEN, _DIMENSIONS], rng)
    fit_embedding(network, batches(), np.linspace(_RATE, 0, _STEPS), _DECAY)
    return network


def fit_embedding(network: Network, batches: Iterable[Floats], rates: Floats, decay: float) -> None:
    """Train the network in place with a contrastive loss.

    Row i of a batch's first half is paired with row i of its second half. A candidate's log-odds
    are minus half its squared distance.
    """
    network.layers[-1][:] *= 0.4  # small distances at first, so that the softmax is soft
    adam = Adam(network.layers, decay)
    for batch, rate in zip(batches, rates, strict=True):
        values = network.activations(batch)
        adam.step(
            network.gradients(values, _loss_gradient(*np.split(values[-1], 2)))[0], float(rate)
        )


def _loss_gradient(queries: Floats, candidates: Floats) -> Floats:
    """The gradient of the cross-entropy at both sets of points."""
    scores = queries @ candidates.T - (candidates * candidates).sum(axis=1) / 2
    # The floor keeps out subnormal numbers, on which the processor is many times slower.
    error = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    error /= error.sum(axis=1, keepdims=True)
    error[np.diag_indices(len(error))] -= 1
    return np.vstack(
        [error @ candidates, error.T @ queries - error.sum(axis=0)[:, None] * candidates]
    )

"""Learns a space in which two parts of one record lie close together and others far apart."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats

_HIDDEN, _DIMENSIONS = 96, 24
_STEPS, _BATCH = 240, 256
_RATE, _DECAY = 0.01, 0.2
_JITTER = 0.3
"""Noise added to the traits in training. Real habits drift, and rehearsed ones do not."""


@dataclass(frozen=True, eq=False)
class Embedding:
    """A linear map plus one hidden layer."""

    inner: Floats
    bias: Floats
    outer: Floats
    direct: Floats

    def hidden(self, traits: Floats) -> Floats:
        return np.maximum(traits @ self.inner + self.bias, 0)

    def __call__(self, traits: Floats) -> Floats:
        return self.hidden(traits) @ self.outer + traits @ self.direct


def learn_embedding(first: Floats, second: Floats, rng: np.random.Generator) -> Embedding:
    """Fit by Adam so that row i of `first` picks out row i of `second` from a batch of others.

    A candidate's log-odds are minus half its squared distance. Traits must be standardised.
    """
    traits = first.shape[1]

    def draw(rows: int, columns: int, scale: float) -> Floats:
        return rng.normal(0, scale / np.sqrt(rows), (rows, columns)).astype(np.float32)

    parts = (
        draw(traits, _HIDDEN, 1),
        np.zeros(_HIDDEN, np.float32),
        draw(_HIDDEN, _DIMENSIONS, 0.3),
        draw(traits, _DIMENSIONS, 0.3),
    )
    embedding = Embedding(*parts)
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    pairs, batch = np.stack([first, second]).astype(np.float32), min(_BATCH, len(first))
    jitter = _JITTER * rng.standard_normal((16 * batch, traits), np.float32)
    for step in range(1, _STEPS + 1):
        sides = pairs[:: 1 if step % 2 else -1, rng.integers(len(first), size=batch)]
        inputs = sides.reshape(-1, traits) + jitter[rng.integers(len(jitter), size=2 * batch)]
        rate = _RATE * (1 - step / _STEPS)
        slopes = _gradients(embedding, inputs)
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            spread = np.sqrt(square / (1 - 0.99**step)) + 1e-8
            part -= rate * (mean / (1 - 0.9**step) / spread + _DECAY * part)
    return embedding


def _gradients(embedding: Embedding, inputs: Floats) -> tuple[Floats, ...]:
    """Of the cross-entropy with which the first half of `inputs` picks out the second half."""
    hidden = embedding.hidden(inputs)
    asking, offered = np.split(hidden @ embedding.outer + inputs @ embedding.direct, 2)
    scores = asking @ offered.T - (offered * offered).sum(axis=1) / 2
    # The floor keeps out subnormal numbers, on which the processor is many times slower.
    error = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    error /= error.sum(axis=1, keepdims=True)
    error[np.diag_indices(len(error))] -= 1
    pull = np.vstack([error @ offered, error.T @ asking - error.sum(axis=0)[:, None] * offered])
    inward = pull @ embedding.outer.T * (hidden > 0)
    return inputs.T @ inward, inward.sum(axis=0), hidden.T @ pull, inputs.T @ pull

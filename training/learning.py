"""Fits networks whose output, added to log-odds that are already known, predicts true pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.network import Adam, Jitter, Network
from linkcore.core.runs import expand_runs, starts_of
from linkcore.linkage.combined.events.context import POOLS
from linkcore.linkage.combined.events.model import EventModel, EventRows, summed_inputs
from training.changes import Rng

_JITTER_ROWS = 30_000
_PAIR_DECAY = 0.3
_EVENT_DECAY, _EVENT_JITTER, _EVENT_PASSES = 0.2, 0.12, 9
_EVENT_HIDDEN, _EVENT_OUTPUTS, _SUMMED_HIDDEN = (64, 48), 24, 64


@dataclass(frozen=True)
class Targets:
    """The labels and weights of the sampled pairs."""

    offset: Floats
    """The log-odds that the network's output is added to."""
    is_true: Flags
    weight: Floats
    jitter_scale: Floats
    """From 0 to 1: how much of the jitter its features get."""

    def gradient(self, batch: Ints, output: Floats) -> Floats:
        """The gradient of the weighted cross-entropy."""
        error = expit(output[:, 0] + self.offset[batch]) - self.is_true[batch]
        return (error * self.weight[batch]).astype(np.float32)[:, None]


class Standardiser:
    def __init__(self, sample: Floats) -> None:
        sample = sample.astype(np.float32)
        self.centre, self.scale = sample.mean(axis=0), sample.std(axis=0) + 0.1

    def __call__(self, inputs: Floats) -> Floats:
        values = inputs.astype(np.float32)
        values -= self.centre
        values /= self.scale
        return values

    def folded_into(self, network: Network) -> Network:
        return network.on_raw_inputs(self.centre, self.scale)


def batches(count: int, size: int, rng: Rng) -> list[Ints]:
    return np.array_split(rng.permutation(count), 1 + count // size)


def _with_small_outputs(widths: Sequence[int], rng: Rng) -> Network:
    network = Network.at_random(widths, rng)
    network.layers[-1][:] *= 0.1
    return network


class PairLearner:
    """Trains a network that reads one row of features a pair."""

    def __init__(self, sample: Floats, hidden: Sequence[int], jitter: float, rng: Rng) -> None:
        self._rng, self._standardise = rng, Standardiser(sample)
        self._network = _with_small_outputs([sample.shape[1], *hidden, 1], rng)
        self._adam = Adam(self._network.layers, decay=_PAIR_DECAY)
        self._jitter = Jitter((_JITTER_ROWS, sample.shape[1]), jitter, rng)

    @property
    def network(self) -> Network:
        return self._standardise.folded_into(self._network)

    def one_pass(self, inputs: Floats, targets: Targets, rate: float) -> None:
        for batch in batches(len(inputs), 1024, self._rng):
            noisy = self._jitter(self._standardise(inputs[batch]), targets.jitter_scale[batch])
            values = self._network.activations(noisy)
            gradients, _ = self._network.gradients(values, targets.gradient(batch, values[-1]))
            self._adam.step(gradients, rate)


def take_pairs(rows: EventRows, pairs: Ints) -> EventRows:
    runs = (2 * pairs[:, None] + np.arange(2)).ravel()
    sizes = rows.starts[runs + 1] - rows.starts[runs]
    at = expand_runs(rows.starts[runs], sizes)[1]
    return EventRows(
        starts_of(sizes), rows.features.take(at, axis=0), rows.weights.take(at, axis=0)
    )


def event_gradients(
    model: EventModel, rows: EventRows, log_ratio: Floats, targets: Targets, batch: Ints
) -> list[Floats]:
    """The gradients of both networks' layers, by backpropagation through the sums."""
    each, pooling = model.each.activations(rows.features), rows.pooling()
    sums = pooling @ np.maximum(each[-1], 0)
    summed = model.summed.activations(summed_inputs(sums, log_ratio))
    later, gradient = model.summed.gradients(summed, targets.gradient(batch, summed[-1]))
    gradient = (gradient @ model.summed.layers[0][: sums.size // len(batch)].T).reshape(sums.shape)
    gradient = pooling.T @ (gradient / (1 + sums)) * (each[-1] > 0)
    return [*model.each.gradients(each, gradient)[0], *later]


def fit_event_model(rows: EventRows, log_ratio: Floats, targets: Targets, rng: Rng) -> EventModel:
    pairs = np.arange(len(log_ratio))
    jitter = Jitter((_JITTER_ROWS, rows.features.shape[1]), _EVENT_JITTER, rng)
    standardise = Standardiser(take_pairs(rows, pairs[:: 1 + len(pairs) // 5000]).features)
    model = EventModel(
        Network.at_random([rows.features.shape[1], *_EVENT_HIDDEN, _EVENT_OUTPUTS], rng),
        _with_small_outputs([2 * POOLS * _EVENT_OUTPUTS + 1, _SUMMED_HIDDEN, 1], rng),
    )
    adam = Adam([*model.each.layers, *model.summed.layers], decay=_EVENT_DECAY)
    steps = [batch for _ in range(_EVENT_PASSES) for batch in batches(len(pairs), 128, rng)]
    for step, batch in enumerate(steps):
        some = take_pairs(rows, batch)
        jitter_scale = np.repeat(targets.jitter_scale[batch], np.diff(some.starts[::2]))
        some = replace(some, features=jitter(standardise(some.features), jitter_scale))
        gradients = event_gradients(model, some, log_ratio[batch], targets, batch)
        adam.step(gradients, 3e-3 * (1 - step / len(steps)))
    return replace(model, each=standardise.folded_into(model.each))

"""Logistic regression through a small network, by Adam with decoupled weight decay."""

from itertools import pairwise

import numpy as np
from scipy.special import expit

from linkcore.linkage.combined.network import Network

_BATCH = 1024


class Learner:
    def __init__(self, sample, widths, rng, decay, dropout):
        self.rng, self.decay, self.dropout, self.steps = rng, decay, dropout, 0
        self.centre = sample.mean(axis=0, dtype=float).astype(np.float32)
        self.scale = sample.astype(np.float32).std(axis=0) + 0.1
        self.layers = [
            (rng.normal(size=(ins + 1, outs)) / np.sqrt(ins)).astype(np.float32)
            for ins, outs in pairwise([sample.shape[1], *widths, 1])
        ]
        self.layers[-1] *= 0.1
        self.moments = [np.zeros((2, *layer.shape), np.float32) for layer in self.layers]

    @property
    def network(self):
        """The network, taking inputs that have not been standardised."""
        weights = self.layers[0][:-1] / self.scale[:, None]
        first = np.vstack([weights, self.layers[0][-1] - self.centre @ weights])
        return Network((first, *(layer.copy() for layer in self.layers[1:])))

    def train(self, inputs, offset, label, weight, rate):
        """One pass, fitting network(inputs) + offset to the log-odds of the label."""
        order = self.rng.permutation(len(label))
        for batch in np.array_split(order, len(order) // _BATCH):
            x = (inputs[batch].astype(np.float32) - self.centre) / self.scale
            x *= (self.rng.random(x.shape, np.float32) >= self.dropout) / np.float32(
                1 - self.dropout
            )
            values = Network(tuple(self.layers)).activations(x)
            error = (expit(values[-1][:, 0] + offset[batch]) - label[batch]) * weight[batch]
            self._step(values, error.astype(np.float32)[:, None], rate)

    def _step(self, values, gradient, rate):
        self.steps += 1
        for depth in reversed(range(len(self.layers))):
            layer, (mean, square) = self.layers[depth], self.moments[depth]
            slope = np.vstack([values[depth].T @ gradient, gradient.sum(axis=0)])
            if depth:
                gradient = (gradient @ layer[:-1].T) * (values[depth] > 0)
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope**2 - square)
            layer -= rate * mean / (np.sqrt(square / (1 - 0.995**self.steps)) + 1e-6)
            layer[:-1] *= 1 - rate * self.decay

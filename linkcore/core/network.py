"""Small feed-forward networks, and the optimiser that fits them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from linkcore.core.arrays import Floats

_BLOCK_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer is a matrix whose last row is the bias. All but the last are rectified."""

    layers: tuple[Floats, ...]

    @classmethod
    def at_random(cls, widths: Sequence[int], rng: np.random.Generator) -> "Network":
        """An unfitted network with these numbers of inputs, hidden units and outputs."""
        layers = [rng.normal(0, ins**-0.5, (ins + 1, outs)) for ins, outs in pairwise(widths)]
        return cls(tuple(layer.astype(np.float32) for layer in layers))

    def __call__(self, inputs: Floats) -> Floats:
        """A row of outputs for each row of inputs."""
        blocks = np.array_split(inputs, 1 + len(inputs) // _BLOCK_ROWS)
        return np.concatenate([self.activations(block)[-1] for block in blocks])

    def activations(self, inputs: Floats) -> list[Floats]:
        """The inputs, and then what each layer makes of them."""
        values: list[Floats] = [inputs.astype(np.float32, copy=False)]
        for layer in self.layers:
            values.append(values[-1] @ layer[:-1])
            values[-1] += layer[-1]
            if layer is not self.layers[-1]:
                np.maximum(values[-1], 0, out=values[-1])
        return values

    def gradients(self, activations: list[Floats], gradient: Floats) -> tuple[list[Floats], Floats]:
        """Backpropagate the gradient of a loss at the outputs.

        Returns its gradient at each layer's weights, and at the first layer's pre-activations.
        """
        by_layer = []
        for depth in reversed(range(len(self.layers))):
            by_layer.append(np.vstack([activations[depth].T @ gradient, gradient.sum(axis=0)]))
            if depth:
                gradient = gradient @ self.layers[depth][:-1].T
                gradient *= activations[depth] > 0
        return by_layer[::-1], gradient

    def on_raw_inputs(self, centre: Floats, scale: Floats) -> "Network":
        """The network that gives for x what this one gives for (x − centre) / scale."""
        weights = self.layers[0][:-1] / scale[:, None]
        first = np.vstack([weights, self.layers[0][-1] - centre @ weights], dtype=np.float32)
        return Network((first, *(layer.copy() for layer in self.layers[1:])))


class Jitter:
    """Gaussian noise for training inputs. Picking rows from a pool is faster than drawing anew."""

    def __init__(self, shape: tuple[int, int], sd: float, rng: np.random.Generator) -> None:
        self._rng, self._pool = rng, sd * rng.standard_normal(shape, np.float32)

    def __call__(self, inputs: Floats, scale: Floats | None = None) -> Floats:
        """The inputs plus noise, which is multiplied by each row's `scale` if one is given."""
        noise = self._pool.take(self._rng.integers(len(self._pool), size=len(inputs)), axis=0)
        if scale is not None:
            noise *= scale[:, None]
        noise += inputs
        return noise


class Adam:
    """Adam with decoupled weight decay (Loshchilov and Hutter 2019). It changes layers in place.

    β1 is 0.9, β2 is 0.99 and ε is 1e-6. Biases do not decay.
    """

    def __init__(self, layers: Sequence[Floats], decay: float) -> None:
        self._layers, self._decay, self._steps = layers, decay, 0
        self._moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]

    def step(self, gradients: Sequence[Floats], rate: float) -> None:
        self._steps += 1
        for layer, gradient, (mean, square) in zip(
            self._layers, gradients, self._moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            spread = np.sqrt(square / (1 - 0.99**self._steps)) + 1e-6
            layer -= rate / (1 - 0.9**self._steps) * mean / spread
            layer[:-1] *= 1 - rate * self._decay

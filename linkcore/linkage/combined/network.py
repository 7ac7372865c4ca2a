"""Two small feed-forward networks, and the file that holds their weights."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from linkcore.core.arrays import Floats

SHIPPED = Path(__file__).with_name("weights.npz")
_BLOCK_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer is a matrix whose last row is the bias. All but the last are rectified."""

    layers: tuple[Floats, ...]

    def activations(self, inputs: Floats) -> list[Floats]:
        values = [inputs.astype(np.float32, copy=False)]
        for layer in self.layers:
            values.append(values[-1] @ layer[:-1] + layer[-1])
            if layer is not self.layers[-1]:
                np.maximum(values[-1], 0, out=values[-1])
        return values

    def __call__(self, inputs: Floats) -> Floats:
        blocks = np.array_split(inputs, 1 + len(inputs) // _BLOCK_ROWS)
        return np.concatenate([self.activations(block)[-1][:, 0] for block in blocks])


@dataclass(frozen=True, eq=False)
class Weights:
    general: Network
    """From a pair's features to the log of their likelihood ratio."""
    adapting: Network
    """Corrects the general network's log-odds, given what the two files have taught."""

    def save(self, path: Path) -> None:
        general, adapting = self.general.layers, self.adapting.layers
        np.savez_compressed(path, *general, *adapting, general_depth=len(general))


@cache
def load_weights(path: Path = SHIPPED) -> Weights:
    with np.load(path) as stored:
        layers = tuple(stored[f"arr_{i}"] for i in range(len(stored) - 1))
        depth = int(stored["general_depth"])
    return Weights(Network(layers[:depth]), Network(layers[depth:]))

"""The file that holds fitted networks, with the names of the features that they were fitted on."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from linkcore.core.errors import LinkcoreError
from linkcore.core.network import Network

Features = Mapping[str, Sequence[str]]


def save_networks(
    path: Path, networks: Mapping[str, Network], features: Features, version: int
) -> None:
    arrays: dict[str, Any] = {f"features/{name}": list(names) for name, names in features.items()}
    for name, network in networks.items():
        arrays |= {f"{name}/{depth}": layer for depth, layer in enumerate(network.layers)}
    np.savez_compressed(path, version=version, **arrays)


def load_networks(path: Path, features: Features, version: int) -> dict[str, Network]:
    """Weights that were fitted on other features would give wrong answers, so they are refused."""
    with np.load(path) as file:
        stored = dict(file)
    names = {name: list(stored.pop(f"features/{name}", ())) for name in features}
    if stored.pop("version", None) != version or names != {k: list(v) for k, v in features.items()}:
        raise LinkcoreError(
            f"The weights in {path.name} were fitted for another version of Linkcore. "
            "Install Linkcore again, or fit them anew."
        )
    layers: dict[str, list[np.ndarray]] = {}
    for key in sorted(stored):
        layers.setdefault(key.partition("/")[0], []).append(stored[key])
    return {name: Network(tuple(parts)) for name, parts in layers.items()}

"""The profile attack's fitted network. training/README.md says what it was fitted on."""

from functools import cache
from pathlib import Path

import numpy as np

from linkcore.core.arrays import Floats
from linkcore.core.network import Network
from linkcore.core.weights_file import load_networks, save_networks
from linkcore.graphs.profile.traits import NAMES, standardised

SHIPPED = Path(__file__).with_name("weights.npz")
VERSION = 1
"""Raise it when a trait keeps its name and changes its meaning."""
FEATURES = {"embedding": [*NAMES, *(f"{name}, among everyone" for name in NAMES)]}


def network_inputs(traits: Floats) -> Floats:
    """The raw traits, and then the same traits standardised among these people."""
    return np.hstack([traits, standardised(traits)], dtype=np.float32)


def save_profile_weights(path: Path, network: Network) -> None:
    save_networks(path, {"embedding": network}, FEATURES, VERSION)


@cache
def load_profile_weights(path: Path = SHIPPED) -> Network:
    return load_networks(path, FEATURES, VERSION)["embedding"]

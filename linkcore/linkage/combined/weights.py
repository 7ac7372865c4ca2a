"""The combined attack's fitted networks. training/README.md says what they were fitted on."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from linkcore.core.network import Network
from linkcore.core.weights_file import load_networks, save_networks
from linkcore.linkage.combined import adaptation, features
from linkcore.linkage.combined.events import model as events

SHIPPED = Path(__file__).with_name("weights.npz")
VERSION = 2
"""Raise it when a feature keeps its name and changes its meaning."""
FEATURES = {
    "pair": features.NAMES,
    "event": events.NAMES,
    "adapting": [*features.NAMES, *adaptation.NAMES],
}


@dataclass(frozen=True, eq=False)
class Weights:
    pair: Network
    """Maps a pair's features to its log likelihood ratio."""
    events: events.EventModel
    adapting: Network
    """Corrects that ratio with what `adaptation` learnt from the two files."""

    def save(self, path: Path) -> None:
        networks = {
            "pair": self.pair,
            "event": self.events.each,
            "summed": self.events.summed,
            "adapting": self.adapting,
        }
        save_networks(path, networks, FEATURES, VERSION)


@cache
def load_weights(path: Path = SHIPPED) -> Weights:
    stored = load_networks(path, FEATURES, VERSION)
    event_model = events.EventModel(stored["event"], stored["summed"])
    return Weights(stored["pair"], event_model, stored["adapting"])

"""The attackers, what each of them knows, and how much exposure the user accepts."""

from dataclasses import dataclass
from numbers import Integral, Real

from linkcore.core.errors import SettingsError

ATTACKER_NAMES = ("acquaintance", "home_work", "partner", "same_period", "other_period", "shape")

LIMITS: dict[str, tuple[float, float]] = {
    "threshold": (0, 1),
    "sightings": (1, 20),
    "sighting_m": (1, 1_000_000),
    "sighting_min": (1, 1_000_000),
    "address_m": (1, 1_000_000),
    "seen_share": (0.01, 1),
    "error_m": (10, 100_000),
    "error_min": (1, 10_000),
    "history_share": (0.1, 0.9),
    "graph_places": (2, 50),
    "seed": (0, 2**63 - 1),
}
"""The least and the most that each number may be."""
_WHOLE = ("sightings", "graph_places", "seed")


@dataclass(frozen=True)
class RiskSettings:
    threshold: float = 0.05
    """The share of people who may be exposed."""
    attackers: tuple[str, ...] = ATTACKER_NAMES
    sightings: int = 4
    """Acquaintance: how often they saw the person."""
    sighting_m: float = 500.0
    """Acquaintance: how exactly they know the place."""
    sighting_min: float = 60.0
    """Acquaintance: how exactly they know the time."""
    address_m: float = 500.0
    """Home and work: how exactly the two addresses are known."""
    seen_share: float = 0.25
    """Same period: the share of each person's visits that the company sees too."""
    error_m: float = 150.0
    """Same period: the company's mean error in place."""
    error_min: float = 15.0
    """Same period: the company's mean error in time."""
    history_share: float = 0.5
    """Other period: the share of each person's trace that stands in for the company's own."""
    graph_places: int = 10
    """Shape: the top places in the graphs whose uniqueness is counted."""
    seed: int = 0
    """Draws the attackers' knowledge. It has no bearing on a release's noise or pseudonyms."""

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            value, whole = getattr(self, name), name in _WHOLE
            is_number = isinstance(value, Integral if whole else Real) and type(value) is not bool
            if not is_number or not least <= value <= most:
                kind = "a whole number" if whole else "a number"
                hint = " It is a share of the people: write 5% as 0.05." * (name == "threshold")
                raise SettingsError(f"{name} must be {kind} from {least:,} to {most:,}.{hint}")
        names = self.attackers
        if not isinstance(names, list | tuple) or any(n not in ATTACKER_NAMES for n in names):
            raise SettingsError(f"attackers must be a list from: {', '.join(ATTACKER_NAMES)}.")
        object.__setattr__(self, "attackers", tuple(n for n in ATTACKER_NAMES if n in names))

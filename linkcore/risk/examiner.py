"""What it takes to assess one kind of release."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from linkcore.core.arrays import Floats
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import Count, Finding
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import Effort

Attacker = Callable[[Scene, RiskSettings, Effort], Finding]


@dataclass(frozen=True, eq=False)
class Inference:
    count: Count
    exposure: Floats | None = field(default=None, repr=False)
    """Each person's chance of being among them."""
    workplace: Count | None = None


@dataclass(frozen=True)
class Examiner:
    attackers: Mapping[str, Attacker]
    """Those likeliest to decide the verdict come first."""
    infer: Callable[[Scene, RiskSettings, Sequence[Finding]], Inference]
    unique: Callable[[Scene], int]
    """The people whose published trace is nobody else's."""
    ceiling: Callable[[Scene, int], int]
    """The people whom a holder of the whole file exposes, given that others expose so many."""

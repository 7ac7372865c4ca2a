"""The settings of the attacks. Every attack takes the same ones and reads those it needs."""

import math
from dataclasses import dataclass, field

from linkcore.core.errors import SettingsError, check_seed
from linkcore.records.binning import Resolution


@dataclass(frozen=True)
class LinkSettings:
    resolution: Resolution = field(default_factory=Resolution)
    seed: int = 0
    """For breaking ties, and for drawing samples."""
    count_repeats: bool = False
    """Count every record in a bin. The paper counts a person once per bin."""
    align_clocks: bool = False
    """Correct an offset between the files' clocks first, as the combined attack always does."""
    exact: bool = False
    """Prove the matching the best however long it takes. Small files always get that proof."""
    p1: float | None = None
    """Poisson: the chance that the first file records a visit. Estimated unless given."""
    p2: float | None = None
    """Poisson: the same for the second file."""
    rate: float | None = None
    """Poisson: λ, one person's visits to any one bin. Estimated for each place unless given."""
    terms: int | None = None
    """Poisson: cut the series off after this many terms. The score is exact unless given."""
    alpha: float = 0.01
    """WYCI: the visits added to every place of a profile."""
    n0: float = 1000.0
    """NFLX: the number of visits that multiplies a place's weight by e."""
    tau_hours: float = 168.0
    """NFLX: the gap in time that divides a place's weight by e."""

    def __post_init__(self) -> None:
        for name in ("p1", "p2"):
            if (value := getattr(self, name)) is not None and not 0 < value < 1:
                raise SettingsError(f"{name} is a probability: it must lie between 0 and 1.")
        for name in ("rate", "alpha", "n0", "tau_hours"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise SettingsError(f"{name} must be a number above 0.")
        if self.terms is not None and not 1 <= self.terms <= 1000:
            raise SettingsError("The number of terms must be from 1 to 1,000.")
        check_seed(self.seed)

    @property
    def rounds(self) -> float | None:
        """The limit on the matcher's rounds; None leaves it to the matcher."""
        return math.inf if self.exact else None

    def only(self, names: tuple[str, ...]) -> "LinkSettings":
        """These settings and the seed, with the others at their defaults."""
        return LinkSettings(seed=self.seed, **{name: getattr(self, name) for name in names})

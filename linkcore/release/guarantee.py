"""The guarantee of differential privacy, and what it means."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, ndtr

DELTA = 1e-6


@dataclass(frozen=True)
class Guarantee:
    """For everything that one id adds to the release."""

    epsilon: float
    delta: float
    rho: float
    """The same in zero-concentrated differential privacy, which Gaussian noise is measured in."""

    def __add__(self, other: "Guarantee") -> "Guarantee":
        return Guarantee(
            self.epsilon + other.epsilon, self.delta + other.delta, self.rho + other.rho
        )

    def detectable(self, precision: float) -> float:
        """The largest share of people whom any test places in the file at this precision, when half
        of those tested are in it. Gaussian noise moves the best test's score by √(2ρ)."""
        cut, shift = np.linspace(-8, 12, 2001), math.sqrt(2 * self.rho)
        odds = log_ndtr(shift - cut) - log_ndtr(-cut)
        return float(
            ndtr(shift - cut[odds >= math.log(precision / (1 - precision))]).max(initial=0)
        )

    def sentence(self, who: str = "person") -> str:
        sure = 1 / (1 + math.exp(-self.epsilon))
        return (
            f"Whatever else they know, nobody who starts from even odds can become more than "
            f"{min(math.ceil(100 * sure), 100)}% sure from these figures that any one {who} is in "
            f"the data (ε = {self.epsilon:g}, apart from a chance of δ = {self.delta:.0e})."
        ).replace("e-0", "e-")

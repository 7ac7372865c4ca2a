"""The accuracy that an attack's probabilities predict, and how well they are calibrated."""

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Floats

_BANDS = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97])


def expected_curve(probability: Floats, overlap: float) -> tuple[Floats, Floats]:
    """The expected recall and precision of the first 1, 2, 3… links, most probable first."""
    expected = np.cumsum(probability)
    return expected / max(overlap, 1), expected / np.arange(1, len(expected) + 1)


def reliability(probability: Floats, right: Flags) -> pd.DataFrame:
    """By band of probability: the `links`, their mean `probability`, and the share `right`."""
    links = pd.DataFrame({"probability": probability, "right": right})
    bands = links.groupby(np.searchsorted(_BANDS, probability))
    return bands.mean().assign(links=bands.size())

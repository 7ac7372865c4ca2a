"""What the number of records says: a busy person has many on both sides."""

import numpy as np
from scipy.special import gammaln

from linkcore.core.arrays import Floats, Ints

CLASSES = 64
_SIZES = np.expm1(np.arange(CLASSES) / 7.5) * 7
"""Small sizes have a class each, and large classes grow by 14%."""
_SHAPE = 15.0
"""Of the gamma distribution of one person's ratio between the two sides."""
_DOUBT = 0.05
"""The chance that a person's two sizes have nothing to do with each other."""


def size_class(records: Ints | Floats) -> Ints:
    return np.rint(np.log1p(records / 7) * 7.5).clip(0, CLASSES - 1).astype(np.int32)


def activity_ratios(known_records: float, published: Ints, shown: float) -> Floats:
    """The log likelihood ratio of each class of known size (rows) and published size (columns).

    `known_records` is what the attacker would hold on everyone, and `shown` the chance that a visit
    is published: the lower it is, the less a trace's size says.
    """
    trust = shown + (1 - shown) * _SIZES / (_SIZES + 1)
    mean = trust * np.maximum(_SIZES, 0.5) + (1 - trust) * published.mean()
    mean *= known_records / published.sum()
    shape = 1 / (1 / _SHAPE + (1 - shown) / (_SIZES + 1))
    if (published == published.max()).mean() > 0.05:  # many were cut to one length
        shape[size_class(published.max()) :] = 2
    count = np.rint(_SIZES)[:, None]
    fit = gammaln(count + shape) - gammaln(shape) - shape * np.log1p(mean / shape)
    fit -= count * np.log1p(shape / mean)
    fit = np.exp(fit - fit.max(axis=1, keepdims=True))
    usual = fit @ np.bincount(size_class(published), minlength=CLASSES) / len(published)
    return np.log(_DOUBT + (1 - _DOUBT) * (fit + 1e-30) / (usual[:, None] + 1e-30))

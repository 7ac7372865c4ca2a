import numpy as np
import pytest
from scipy.stats import binom, poisson

from linkcore.linkage.paper.score import log_phi


@pytest.mark.parametrize(
    ("a1", "a2", "rate", "p1", "p2", "expected"),
    [
        (0, 0, 0.3, 0.4, 0.2, 0.024),
        (1, 1, 0.01, 0.4, 0.2, 4.61075870272),
        (3, 1, 0.3, 0.4, 0.2, 1.927181576264),
        (2, 5, 2, 0.7, 0.1, -1.612048683872),
        (300, 200, 1e-6, 0.5, 0.5, 3744.953868671),
    ],
)
def test_the_score_has_its_known_values(a1, a2, rate, p1, p2, expected):
    assert log_phi(a1, a2, rate, p1, p2) == pytest.approx(expected, rel=1e-11)
    assert log_phi(a1, a2, rate, p1, p2, terms=40) == pytest.approx(expected, rel=1e-10)


def test_the_score_is_the_likelihood_ratio_that_defines_it():
    rng = np.random.default_rng(0)
    visits = np.arange(80)
    for _ in range(50):
        (a1, a2), rate, (p1, p2) = rng.integers(6, size=2), rng.uniform(0.01, 5), rng.random(2)
        joint = poisson.pmf(visits, rate) * binom.pmf(a1, visits, p1) * binom.pmf(a2, visits, p2)
        apart = poisson.pmf(a1, rate * p1) * poisson.pmf(a2, rate * p2)
        assert log_phi(a1, a2, rate, p1, p2) == pytest.approx(np.log(joint.sum() / apart))


@pytest.mark.parametrize("terms", [7, 10, 14])
def test_truncation_stays_within_theorem_one(terms):
    a1, a2, rate = np.meshgrid(range(5), range(5), [0.001, 0.1, 0.49])
    error = log_phi(a1, a2, rate, 0.4, 0.2, terms) - log_phi(a1, a2, rate, 0.4, 0.2)
    assert np.abs(np.expm1(error)).max() <= np.exp(-terms)


def test_one_term_is_visibly_inexact():
    assert log_phi(0, 0, 0.3, 0.4, 0.2, terms=1) == pytest.approx(0.3)

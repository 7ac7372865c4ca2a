import numpy as np
import pytest
from scipy.stats import binom, poisson

from linkcore.core.errors import SettingsError
from linkcore.linkage.attacks import run_attack
from linkcore.linkage.paper.model_fit import check_fit, describe_fit, rates_if
from linkcore.linkage.paper.theory import (
    bound_limit,
    draw_scores,
    expected_scores,
    paper_bound,
    total_gap,
)
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import Resolution
from linkcore.simulation.pure_model import simulate_pure_model
from linkcore.simulation.town import simulate_town


def fit_of(study, truth, **settings):
    return check_fit(run_attack("poisson", study.a, study.b, LinkSettings(**settings)), truth)


@pytest.fixture(scope="module")
def pure():
    return simulate_pure_model(300, places=50, time_bins=300, rate=0.004, p1=0.4, p2=0.2)


@pytest.mark.parametrize(
    ("rate", "p", "true", "false", "bound"),
    [
        (0.0001, 0.5, 2.2061e-4, -4.4288e-5, 1.758e-10),
        (0.01, 0.9, 0.041298, -0.032607, 3.215e-5),
        (0.5, 0.5, 0.10777, -0.10501, 0.004395),
        (3, 0.5, 0.13967, -0.16604, 0.1582),
    ],
)
def test_expected_scores_and_the_bound_have_their_known_values(rate, p, true, false, bound):
    scores = expected_scores(rate, p, p)
    assert scores.true_mean[0] == pytest.approx(true, rel=5e-5)
    assert scores.false_mean[0] == pytest.approx(false, rel=5e-5)
    assert paper_bound(rate, p, p) == pytest.approx(bound, rel=3e-4)


@pytest.mark.parametrize(("rate", "p1", "p2"), [(0.02, 0.4, 0.2), (1.5, 0.8, 0.1), (9, 0.3, 0.6)])
def test_moments_agree_with_summing_over_the_hidden_visits(rate, p1, p2):
    visits, counts = np.arange(120)[:, None], np.arange(40)
    joint = (poisson.pmf(visits, rate) * binom.pmf(counts, visits, p1)).T
    joint = joint @ binom.pmf(counts, visits, p2)
    apart = np.outer(joint.sum(1), joint.sum(0))
    score = np.log(joint / apart)
    expected = []
    for chance in (joint, apart):
        mean = (chance * score).sum()
        expected += [mean, (chance * (score - mean) ** 2).sum()]
    found = expected_scores(rate, p1, p2)
    moments = found.true_mean, found.true_variance, found.false_mean, found.false_variance
    assert np.concatenate(moments) == pytest.approx(expected, rel=1e-7)


def test_true_pairs_expect_more_than_zero_and_the_proved_bound_and_false_pairs_less():
    rates = np.logspace(-10, 1.3, 40)
    for p1, p2 in [(0.001, 0.001), (0.99, 0.99), *np.random.default_rng(0).uniform(0, 1, (10, 2))]:
        scores = expected_scores(rates, p1, p2)
        proved = rates < bound_limit(p1, p2)
        assert (scores.true_mean > 0).all()
        assert (scores.false_mean < 0).all()
        assert (scores.true_mean[proved] > paper_bound(rates[proved], p1, p2)).all()


def test_many_visits_give_the_information_of_correlated_normals():
    assert expected_scores(200, 0.5, 0.5).true_mean[0] == pytest.approx(-np.log(0.75) / 2, rel=0.01)


def test_the_total_gap_counts_every_bin():
    gap = total_gap(np.array([0.0001, 0.5, 0.0001]), 1000, 0.5, 0.5)
    assert gap.true_mean == pytest.approx(2000 * 2.2061e-4 + 1000 * 0.10777, rel=1e-4)
    assert gap.false_mean == pytest.approx(-2000 * 4.4288e-5 - 1000 * 0.10501, rel=1e-4)


def test_drawn_scores_have_the_exact_moments():
    parameters = np.geomspace(1e-4, 0.3, 200), 100, 0.3, 0.1
    gap = total_gap(*parameters)
    true, false = draw_scores(*parameters, pairs=4000)
    assert [true.mean(), true.std()] == pytest.approx([gap.true_mean, gap.true_sd], rel=0.04)
    assert [false.mean(), false.std()] == pytest.approx([gap.false_mean, gap.false_sd], rel=0.04)


@pytest.mark.parametrize(
    "parameters", [(0, 0.5, 0.5), (np.nan, 0.5, 0.5), (1, 1, 0.5), (1, 0.5, 0)]
)
def test_impossible_parameters_are_refused(parameters):
    with pytest.raises(SettingsError):
        expected_scores(*parameters)


def test_the_papers_model_fits_itself(pure):
    fit = fit_of(pure, pure.truth)
    assert fit.fits is True
    assert fit.same.observed.mean() == pytest.approx(fit.gap.true_mean, rel=0.1)
    assert fit.different.observed.mean() == pytest.approx(fit.gap.false_mean, rel=0.1)


def test_wrong_parameters_do_not_fit(pure):
    assert fit_of(pure, pure.truth, p1=0.9, p2=0.9).fits is False


def test_people_with_habits_do_not_fit_even_without_the_truth():
    fit = fit_of(simulate_town(200), None)
    assert fit.fits is False
    assert "do not fit" in describe_fit(fit)
    assert "true" not in describe_fit(fit).lower()


def test_habits_are_noticed_when_the_files_hardly_coincide():
    study = simulate_town(200, days=3000, prompted=0)
    fit = fit_of(study, None, resolution=Resolution(window_min=1))
    assert fit.gap.separation < 0.5
    assert fit.fits is False
    assert "return to their own places" in describe_fit(fit)


def test_popular_places_are_not_mistaken_for_habits():
    rate = np.geomspace(1e-4, 0.03, 60)
    study = simulate_pure_model(200, places=60, time_bins=300, rate=rate, p1=0.4, p2=0.2)
    fit = fit_of(study, study.truth)
    assert fit.returns.observed == pytest.approx(fit.returns.predicted, rel=0.05)
    assert fit.fits is True


def test_links_are_never_taken_as_a_test_of_the_model(pure):
    fit = fit_of(pure, None)
    assert fit.checked == (fit.different,)
    assert "cannot be checked" in describe_fit(fit)


def test_a_handful_of_people_cannot_be_checked():
    study = simulate_town(5)
    assert fit_of(study, study.truth).fits is None


def test_other_probabilities_give_the_rates_that_the_attack_would_use(pure):
    estimated, given = fit_of(pure, None).model, fit_of(pure, None, p1=0.7, p2=0.05).model
    assert rates_if(estimated, 0.7, 0.05) == pytest.approx(given.rate)

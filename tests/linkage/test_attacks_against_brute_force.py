import dense_reference as dense
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from linkcore.linkage.attacks import run_attack
from linkcore.linkage.engine.assignment import assign
from linkcore.linkage.engine.matching import best_matching
from linkcore.linkage.engine.sparse_scores import PRODUCT, SparseScores
from linkcore.linkage.paper.poisson import pair_scores
from linkcore.linkage.settings import LinkSettings


def random_case(seed, **settings):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 45, size=2)
    a, b = dense.random_counts(rng, sizes[0], sizes[int(seed % 3 > 0)])
    files = dense.records_of(a), dense.records_of(b)
    repeats = seed % 2 == 0
    if not repeats:
        a, b = np.minimum(a, 1), np.minimum(b, 1)
    return a, b, files, LinkSettings(seed=seed, count_repeats=repeats, **settings)


def best_total(scores):
    return scores[linear_sum_assignment(scores, maximize=True)].sum()


def completed_total(scores, rows, columns):
    """The links' total, once those left over are paired as well as they can be."""
    assert len(set(rows)) == len(set(columns)) == len(rows)
    rest = np.delete(np.delete(scores, rows, axis=0), columns, axis=1)
    return scores[rows, columns].sum() + best_total(rest)


def check_matching(linkage, scores, shares_evidence):
    assert linkage.score == pytest.approx(scores[linkage.a, linkage.b])
    assert completed_total(scores, linkage.a, linkage.b) == pytest.approx(best_total(scores))
    assert linkage.shortfall == 0
    assert shares_evidence[linkage.a, linkage.b].all()
    expected = dense.eccentricities(scores, linkage.a, linkage.b)
    assert linkage.eccentricity == pytest.approx(expected, abs=1e-6)
    assert (np.diff(linkage.eccentricity) < 1e-9).all()


@pytest.mark.parametrize("seed", range(24))
def test_poisson_equals_the_dense_version(seed):
    a, b, files, settings = random_case(seed, terms=8 if seed % 5 == 0 else None)
    linkage = run_attack("poisson", *files, settings)
    model = linkage.model
    rate = (a.sum(axis=(0, 2)) + b.sum(axis=(0, 2))) / (len(a) * model.p1 + len(b) * model.p2) / 9
    assert model.rate == pytest.approx(rate)
    scores = dense.poisson_scores(a, b, rate, model.p1, model.p2, settings.terms)
    assert pair_scores(model, *np.indices(scores.shape).reshape(2, -1)) == pytest.approx(
        scores.ravel()
    )
    check_matching(linkage, scores, np.einsum("ult,vlt->uv", a, b) > 0)


@pytest.mark.parametrize("seed", range(24))
def test_hist_equals_the_dense_version(seed):
    a, b, files, settings = random_case(seed)
    shares = a.sum(axis=2) @ b.sum(axis=2).T > 0
    check_matching(run_attack("hist", *files, settings), dense.hist_scores(a, b), shares)


@pytest.mark.parametrize("attack", ["wyci", "nflx"])
@pytest.mark.parametrize("seed", range(8))
def test_each_trace_gets_its_best_profile(attack, seed):
    a, b, files, settings = random_case(seed, alpha=0.3, n0=7, tau_hours=2)
    scores = dense.wyci_scores(a, b, 0.3) if attack == "wyci" else dense.nflx_scores(a, b, 7, 2)
    allowed = np.where(a.sum(axis=2) @ b.sum(axis=2).T > 0, scores, -np.inf)
    linkage = run_attack(attack, *files, settings)
    assert sorted(linkage.b) == list(np.flatnonzero(np.isfinite(allowed).any(axis=0)))
    assert linkage.score == pytest.approx(allowed[linkage.a, linkage.b])
    assert linkage.score == pytest.approx(allowed.max(axis=0)[linkage.b])
    expected = dense.eccentricities(scores.T, linkage.b, linkage.a)
    assert linkage.eccentricity == pytest.approx(expected, abs=1e-6)


def crowded_scores(seed):
    """Whole-number scores full of ties, where everyone wants the same few columns."""
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(1, 150, size=2)
    x, y = (rng.poisson(rng.choice([0.05, 0.5, 2]), (n, 12)) for n in (rows, columns))
    x[np.arange(rows), rng.integers(12, size=rows)] += 1
    row_term, column_term = (-rng.poisson(rng.choice([1, 9]), n) * 1.0 for n in (rows, columns))
    scores = SparseScores.plain(
        PRODUCT,
        csr_array(x * 1.0),
        csr_array(y * 1.0),
        (rng.permutation(rows), rng.permutation(columns)),
        row_term=row_term,
        column_term=column_term,
    )
    return scores, x @ y.T + row_term[:, None] + column_term


@pytest.mark.parametrize("seed", range(60))
def test_matching_on_candidates_loses_nothing(seed):
    scores, full = crowded_scores(seed)
    pairs = best_matching(scores)
    assert pairs.shortfall == 0
    assert completed_total(full, pairs.rows, pairs.columns) == pytest.approx(best_total(full))


def test_a_matching_cut_short_reports_a_true_bound():
    short = 0
    for seed in range(20):
        scores, full = crowded_scores(seed)
        pairs = best_matching(scores, rounds=seed % 2)
        total = scores.of_pairs(pairs.rows, pairs.columns).sum()
        left = [
            np.delete(scores.row_term, pairs.rows),
            np.delete(scores.column_term, pairs.columns),
        ]
        total += sum(np.sort(side)[::-1][: min(map(len, left))].sum() for side in left)
        assert best_total(full) - total <= pairs.shortfall + 1e-5
        short += best_total(full) - total > 1
    assert short


def test_a_solver_cut_short_reports_a_true_bound():
    rng = np.random.default_rng(0)
    weights, worth = rng.random((30, 50)), 3 * rng.random(50)
    whole, hasty = (assign(csr_array(weights), worth, effort) for effort in (np.inf, 0))
    best = best_total(weights + worth) - worth.sum()
    assert whole.value == pytest.approx(best, abs=1e-5)
    assert hasty.effort < whole.effort
    assert hasty.value < best <= hasty.bound

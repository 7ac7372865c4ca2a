from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from crowds import at_places, lookalikes
from hypothesis import given, settings
from hypothesis import strategies as st

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.release.plan import Plan
from linkcore.release.settings import RiskSettings
from linkcore.risk.draws import draw_rows
from linkcore.risk.uniqueness import summary as uniqueness
from linkcore.risk.uniqueness.unicity import measure_unicity


def matches_of_each_subset(traces, points):
    counts = [Counter(trace) for trace in traces]
    for trace in traces:
        subsets = map(Counter, combinations(trace, min(points, len(trace))))
        yield np.array([sum(known <= other for other in counts) for known in subsets])


def skewed_traces(people, longest, seed):
    rng = np.random.default_rng(seed)
    return [rng.geometric(0.3, rng.integers(1, longest + 1)).tolist() for _ in range(people)]


def test_worst_case_by_hand():
    records = at_places([[0, 1], [0, 1, 2], [0, 2], [0, 0]])
    assert measure_unicity(records, 1, worst_case=True).risk.tolist() == [0.5, 0.5, 0.5, 0.25]
    assert measure_unicity(records, 2, worst_case=True).risk.tolist() == [0.5, 1, 0.5, 1]


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=7), min_size=1, max_size=25),
    st.integers(1, 5),
)
def test_worst_case_equals_brute_force(traces, points):
    expected = [1 / matches.min() for matches in matches_of_each_subset(traces, points)]
    assert measure_unicity(at_places(traces), points, worst_case=True).risk.tolist() == expected


@pytest.mark.parametrize("points", [1, 2, 3, 4, 5])
def test_worst_case_equals_brute_force_with_rare_and_common_places(points):
    traces = skewed_traces(140, 8, points)
    expected = [1 / matches.min() for matches in matches_of_each_subset(traces, points)]
    assert measure_unicity(at_places(traces), points, worst_case=True).risk.tolist() == expected


@pytest.mark.parametrize("points", [1, 3])
def test_random_points_approach_the_mean_over_all_subsets(points):
    traces = skewed_traces(90, 6, 1)
    expected = list(matches_of_each_subset(traces, points))
    result = measure_unicity(at_places(traces), points)
    assert result.risk == pytest.approx([(1 / matches).mean() for matches in expected], abs=0.1)
    assert result.unicity == pytest.approx(np.mean([(m == 1).mean() for m in expected]), abs=0.01)


def test_times_tell_apart_people_whom_places_do_not():
    records = at_places([[0, 1], [1, 0]])
    assert measure_unicity(records, 2).unicity == 0
    assert measure_unicity(records, 1, window_min=60).unicity == 1


def test_identical_people_are_never_unique():
    result = measure_unicity(lookalikes(70), 5, window_min=60, worst_case=True)
    assert result.count.exposed == 0
    assert result.risk == pytest.approx(1 / 70)


def test_a_search_that_is_cut_short_gives_bounds_round_the_exact_count(monkeypatch):
    rng = np.random.default_rng(0)
    records = at_places([np.flatnonzero(rng.random(40) < 0.62) for _ in range(400)])
    exact = measure_unicity(records, 5, worst_case=True).count.exposed
    plan = Plan(RiskSettings(attackers=(), sighting_min=1_000_000))
    assert linkcore.assess(records, plan=plan).assessment.uniqueness.worst_case[4].exposed == exact
    monkeypatch.setattr(uniqueness, "_EFFORT", 0)
    monkeypatch.setattr(uniqueness, "_LEAST_EFFORT", 2000)
    count = linkcore.assess(records, plan=plan).assessment.uniqueness.worst_case[4]
    assert count.low <= exact < count.high == count.exposed


def test_draws_are_distinct_and_uniform():
    rows = draw_rows(np.array([0, 2, 7]), np.tile([0, 1], 3000), 3, np.random.default_rng(0))
    assert (np.sort(rows[::2]) == [-1, 0, 1]).all()
    subsets = Counter(map(frozenset, rows[1::2].tolist()))
    assert {len(subset) for subset in subsets} == {3}
    assert len(subsets) == 10
    assert min(subsets.values()) > 240


def test_no_points_is_refused():
    with pytest.raises(SettingsError, match="number of points"):
        measure_unicity(lookalikes(3), 0)

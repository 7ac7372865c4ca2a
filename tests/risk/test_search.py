"""The search finds a release that really passes and meets the need, or says that none does."""

import pytest
from tables import town

import linkcore
from linkcore.release.context import Need
from linkcore.release.plan import Plan
from linkcore.risk.search.search import describe_search


def test_the_pick_of_traces_passes():
    review = linkcore.assess(town(100, seed=3), threshold=0.25, find_mildest=True)
    assert review.has_passed and review.usefulness.is_worth_releasing


@pytest.mark.parametrize("kind", ["totals", "flows"])
@pytest.mark.parametrize("sample", ["dense", "calls", "sparse", "bikes"])
def test_every_sample_has_counts_that_pass(sample, kind):
    review = linkcore.assess(linkcore.load_sample(sample).a, release=kind, find_mildest=True)
    assert review.has_passed and review.plan.release == kind
    assert review.usefulness.loss < (0.1 if kind == "totals" else 0.8)


def test_the_pick_is_no_coarser_than_the_need():
    plan = Plan(release="totals", need=Need(2000, "hour_of_day"))
    review = linkcore.assess(linkcore.load_sample().a, plan=plan, find_mildest=True)
    assert review.has_passed and review.plan.protections.period == "hour_of_day"
    assert review.plan.protections.cell_m <= 2000


def test_if_the_kind_cannot_pass_others_are_offered_but_never_given():
    plan = Plan(need=Need(1000, "hour_of_day"))
    review = linkcore.assess(town(200, seed=1), plan=plan, find_mildest=True)
    assert review.plan.release == "traces" and not review.has_passed
    assert "totals" in {trial.method.kind for trial in review.search.others}


def test_with_too_few_people_nothing_passes_and_the_reason_is_given():
    review = linkcore.assess(town(12, seed=1), find_mildest=True)
    assert review.search.pick is None
    assert "too few people" in describe_search(review.search, review.study)

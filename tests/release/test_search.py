"""The search finds a release that really passes, or says that none does."""

import linkcore
from linkcore.risk.search import describe_search


def test_the_pick_passes():
    review = linkcore.assess(
        linkcore.simulate_town(100, seed=3).a, threshold=0.25, find_mildest=True
    )
    assert review.has_passed and review.usefulness.is_worth_releasing


def test_with_too_few_people_nothing_passes_and_the_reason_is_given():
    search = linkcore.assess(linkcore.simulate_town(12, seed=1).a, find_mildest=True).search
    assert search.pick is None
    assert "too few people" in describe_search(search)

"""The search finds a release that really passes, or says that none does."""

from dataclasses import replace

import numpy as np
import pytest

import linkcore
from linkcore.records.study import Study
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk import screening, workbench
from linkcore.risk.counts import Finding
from linkcore.risk.search import describe_search, frontier, search_releases
from linkcore.risk.workbench import Workbench

QUICK = RiskSettings(threshold=0.25, attackers=("acquaintance", "home_work"))


@pytest.fixture(scope="module")
def study():
    return Study(linkcore.simulate_town(100, seed=3).a)


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(screening, "_TRIALS", (30, 30))


def pretend(monkeypatch, acquaintance, linker=lambda released: 0.0):
    """Replace the attackers by functions from a release to the share of people exposed."""

    def finding(name, share, released):
        return Finding.measured(name, np.full(released.original.people, float(share)), 1, "")

    monkeypatch.setattr(
        workbench, "single_out", lambda r, *_: finding("acquaintance", acquaintance(r), r)
    )
    monkeypatch.setattr(workbench, "run_attacker", lambda name, r, *_: finding(name, linker(r), r))


def test_the_pick_passes_on_the_draw_that_is_exported(study):
    bench = Workbench(study, b"fixed")
    search = search_releases(bench, QUICK)
    assert not search.trials[0].passes and search.trials[0].protections == Protections()
    assert all(bench.has_run(name, search.pick.protections, QUICK) for name in QUICK.attackers)
    assert bench.assess(search.pick.protections, QUICK).verdict == "below_threshold"
    assert search.pick.usefulness.is_worth_releasing

    best = frontier(search.trials)
    assert np.all(np.diff([trial.exposed for trial in best]) < 0)
    assert np.all(np.diff([trial.usefulness.loss for trial in best]) > 0)


def test_a_release_that_was_only_lucky_is_not_picked(study, monkeypatch):
    bench = Workbench(study)
    real, exported = workbench.protect, set()

    def protect(records, protections, secret):
        released = real(records, protections, secret)
        if secret == bench._secret:
            exported.update(released.records.user_ids)
        return released

    def lucky_until_exported(released):
        is_drawn = released.records is not released.original
        return not is_drawn or released.records.user_ids[0] in exported

    monkeypatch.setattr(workbench, "protect", protect)
    pretend(monkeypatch, lucky_until_exported)
    search = search_releases(bench, QUICK)
    assert any(trial.passes for trial in search.trials)
    assert search.pick is None and search.refuted
    assert describe_search(search).startswith("Nothing passes")


def test_the_confirming_attackers_know_other_things_than_the_screening_ones(study, monkeypatch):
    def lucky_but_for_the_users_seed(released, settings, enough):
        return Finding.measured(
            "acquaintance", np.full(100, settings.seed == QUICK.seed) * 1.0, 1, ""
        )

    monkeypatch.setattr(workbench, "single_out", lucky_but_for_the_users_seed)
    search = search_releases(Workbench(study), replace(QUICK, attackers=("acquaintance",)))
    assert search.pick is None and search.refuted


def test_an_attacker_who_upsets_the_pick_steers_the_search(study, monkeypatch):
    pretend(monkeypatch, lambda released: 0, lambda released: (released.cell_m or 0) < 1000)
    search = search_releases(Workbench(study), QUICK)
    assert search.refuted[0].protections == Protections()
    assert search.pick.protections.cell_m >= 1000


def test_a_nearly_empty_release_is_no_answer(study, monkeypatch):
    pretend(monkeypatch, lambda released: len(released.records) > 150)
    assert search_releases(Workbench(study), QUICK).pick is None


def test_a_file_that_passes_as_it_is_gets_no_protection(study, monkeypatch):
    pretend(monkeypatch, lambda released: 0)
    assert search_releases(Workbench(study), QUICK).pick.protections == Protections()


def test_with_too_few_people_nothing_passes_and_the_reason_is_given():
    search = search_releases(Workbench(Study(linkcore.simulate_town(12, seed=1).a)), QUICK)
    assert search.pick is None
    assert "too few people" in describe_search(search)


def test_there_is_no_pass_while_the_holder_of_the_second_file_is_outstanding(monkeypatch):
    pretend(monkeypatch, lambda released: 0)
    bench = Workbench(linkcore.simulate_town(100, seed=3))
    for name in QUICK.attackers:
        bench.finding(name, Protections(), QUICK)
    assert bench.so_far(Protections(), QUICK).verdict == "cannot_assess"
    assert bench.complete(Protections(), QUICK).verdict == "below_threshold"


def test_the_attackers_get_exactly_the_rows_that_are_exported(study):
    bench, protections = Workbench(study), Protections(noise_m=300, rotation_days=7)
    first = bench.release(protections).records.to_frame()
    for cell_m in (100, 200, 300):
        bench.release(Protections(cell_m=cell_m))
    measured = bench.measured(protections).records.to_frame().astype({"user": str})
    assert measured.sort_values(list(measured), ignore_index=True).equals(
        first.astype({"user": str})
    )

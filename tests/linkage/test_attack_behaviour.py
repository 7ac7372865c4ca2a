from dataclasses import replace

import dense_reference as dense
import numpy as np
import pytest

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.linkage.attacks import ATTACKS
from linkcore.linkage.evaluation import evaluate
from linkcore.records.build import build_records
from linkcore.records.study import Truth
from linkcore.simulation.pure_model import simulate_pure_model

every_attack = pytest.mark.parametrize("attack", ATTACKS)


def same_order(people):
    return Truth(np.arange(people), np.arange(people))


def strangers(seed, people, places, hours, visits):
    rng = np.random.default_rng(seed)
    counts = np.zeros((people, places, hours), int)
    where = rng.integers(places, size=(visits, people)), rng.integers(hours, size=(visits, people))
    counts[np.arange(people), *where] = 1
    return dense.records_of(counts)


def test_two_people_can_be_linked_by_hand():
    a, b = np.zeros((2, 2, 2, 2), int)
    a[0, 0, 0] = a[1, 1, 1] = b[1, 0, 0] = b[0, 1, 1] = 1
    files = dense.records_of(a, ["ann", "bo"]), dense.records_of(b, ["x", "y"])
    linkage = linkcore.link(*files, "poisson", p1=0.5, p2=0.5)
    # λ = 2 / (2 × 2) in each of four bins, and one coincidence: 4λ/4 + 2 ln ½ + ln(1 + 4/λ).
    assert linkage.score == pytest.approx([0.5 + np.log(9 / 4)] * 2)
    assert linkage.eccentricity == pytest.approx([2, 2])
    assert set(linkage.to_frame().set_index("user_a")["user_b"].items()) == {
        ("ann", "y"),
        ("bo", "x"),
    }
    assert linkage.model.evidence(0, 1)["weight"].tolist() == pytest.approx([np.log(9)])


@pytest.mark.parametrize(("p1", "p2"), [(0.4, 0.2), (0.15, 0.7)])
def test_planted_probabilities_are_recovered(p1, p2):
    study = simulate_pure_model(300, places=60, time_bins=200, rate=0.008, p1=p1, p2=p2, seed=1)
    model = linkcore.link(study.a, study.b, "poisson").model
    assert (model.p1, model.p2) == pytest.approx((p1, p2), rel=0.08)
    assert model.rate.mean() == pytest.approx(0.008, rel=0.1)
    assert model.estimates[0][0] < model.p1


def test_wrong_links_inflate_the_probabilities_without_harming_the_matching():
    study = simulate_pure_model(500, places=50, time_bins=200, rate=0.01, p1=0.1, p2=0.05)
    estimated = linkcore.link(study.a, study.b, "poisson")
    given = linkcore.link(study.a, study.b, "poisson", p1=0.1, p2=0.05)
    correct = evaluate(estimated, study.truth).correct
    assert correct < len(estimated) / 2
    assert estimated.model.p1 > 1.5 * 0.1
    assert correct == pytest.approx(evaluate(given, study.truth).correct, rel=0.05)


@every_attack
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 2, 1), (40, 20, 6)])
def test_unrelated_files_sorted_alike_link_at_chance(attack, shape):
    a, b = strangers(1, 300, *shape), strangers(2, 300, *shape)
    assert evaluate(linkcore.link(a, b, attack), same_order(300)).correct <= 6


@every_attack
def test_a_copy_links_everyone(attack):
    records = strangers(3, 80, 200, 30, 12)
    assert evaluate(linkcore.link(records, records, attack), same_order(80)).correct == 80


@every_attack
def test_identical_people_have_one_chance_in_ten(attack):
    records = dense.records_of(np.ones((10, 2, 3), int))
    records = replace(records, time_us=np.tile(records.time_us[:6], 10))
    runs = [linkcore.link(records, records, attack, seed=seed) for seed in range(30)]
    assert np.mean([evaluate(run, same_order(10)).correct for run in runs]) == pytest.approx(
        1, abs=0.6
    )
    for run in runs:
        if run.probability is None:
            assert not run.eccentricity.any()
        else:
            assert run.probability.max() <= 0.101


@every_attack
def test_people_with_nothing_in_common_are_never_linked(attack):
    a, b = np.zeros((2, 3, 6, 1), int)
    a[range(3), range(3)] = b[range(3), range(3, 6)] = 1
    linkage = linkcore.link(dense.records_of(a), dense.records_of(b), attack)
    assert len(linkage) == len(linkage.to_frame()) == 0
    assert evaluate(linkage, same_order(3)).best_trade_off().f1 == 0


@every_attack
def test_renaming_people_and_shuffling_rows_changes_no_link(attack):
    a, b = strangers(4, 60, 8, 5, 3), strangers(5, 70, 8, 5, 3)
    rng = np.random.default_rng(0)
    new, rows = rng.permutation(a.people).astype(np.int32), rng.permutation(len(a))
    renamed = build_records(
        a.user_ids, new[a.person][rows], a.time_us[rows], place=a.place[rows], place_ids=a.place_ids
    )
    before, after = linkcore.link(a, b, attack), linkcore.link(renamed, b, attack)
    assert set(zip(new[before.a], before.b, strict=True)) == set(zip(after.a, after.b, strict=True))


def test_the_busiest_account_does_not_attract_a_stranger():
    a, b = np.zeros((1, 2, 40), int), np.zeros((2, 2, 40), int)
    a[0, 0, :2] = b[0, 0, 0] = b[1] = 1
    files = dense.records_of(a), dense.records_of(b)
    assert linkcore.link(*files, "poisson", p1=0.5, p2=0.5).b.tolist() == [0]


@pytest.mark.parametrize(
    "settings",
    [
        {"attack": "best"},
        {"p1": 1.0},
        {"cell_m": 0},
        {"time_bins": 4, "window_min": 5},
        {"terms": 0},
    ],
)
def test_bad_settings_are_refused(settings):
    records = strangers(0, 3, 2, 2, 1)
    with pytest.raises(SettingsError):
        linkcore.link(records, records, **settings)

import numpy as np
import pytest

import linkcore
from linkcore.linkage.attacks import run_attack
from linkcore.linkage.evaluation import OperatingPoint, evaluate
from linkcore.linkage.paper.experiments import (
    accuracy_by_quartile,
    parameters_over_time_bins,
    truncations,
)
from linkcore.linkage.paper.tuning import tune_with_truth
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.study import Truth


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(150, seed=3)


def test_four_links_are_counted_by_hand(town):
    margins = np.array([3.0, 2.0, 2.0, -1.0])
    linkage = Linkage(
        "hist", town.a, town.b, np.arange(4), np.array([0, 1, 7, 3]), margins, margins, None
    )
    evaluation = evaluate(linkage, Truth(np.arange(5), np.arange(5)))
    assert evaluation.at(2.0) == OperatingPoint(links=3, correct=2, true_pairs=5, checked=3)
    assert [list(column) for column in evaluation.curve()] == [[3, 2, -1], [1, 3, 4], [1, 2, 3]]
    assert [evaluation.correct_at_precision(p) for p in (0.9, 0.75)] == [2, 3]
    assert evaluation.best_trade_off().f1 == pytest.approx(2 / 3)
    assert linkage.at_least(2.0).a.tolist() == [0, 1, 2]


def test_quartiles_account_for_every_true_pair(town):
    evaluation = evaluate(linkcore.link(town.a, town.b, "poisson"), town.truth)
    table = accuracy_by_quartile(evaluation, town.truth, 500)
    totals = table.groupby("measure")[["people", "found"]].sum()
    assert totals.to_numpy().tolist() == [[len(town.truth), evaluation.correct]] * 2
    by_records = table[table["measure"] == "records"]
    assert by_records["found"].iloc[-1] > by_records["found"].iloc[0]


def test_ten_terms_give_the_exact_links(town):
    *_, ten, exact = truncations(town.a, town.b, town.truth, LinkSettings())
    assert (ten.terms, exact.terms) == (10, None)
    assert ten.agreement.recall > 0.97


def test_the_sweep_reports_accuracy_only_with_the_truth(town):
    blind = parameters_over_time_bins(town.a, town.b, None, LinkSettings())
    sighted = parameters_over_time_bins(town.a, town.b, town.truth, LinkSettings())
    assert "correct" not in blind
    assert set(sighted["source"]) - set(blind["source"]) == {"true pairs"}
    assert sighted.merge(blind).shape == (len(blind), 5)


def test_tuning_with_the_truth_mends_a_poor_setting(town):
    def f1(settings):
        return (
            evaluate(run_attack("wyci", town.a, town.b, settings), town.truth).best_trade_off().f1
        )

    poor = LinkSettings(alpha=1000)
    assert f1(tune_with_truth("wyci", town.a, town.b, town.truth, poor)) > f1(poor)


def test_files_with_nobody_in_common_have_no_recall():
    study = linkcore.simulate_town(30, overlap=0)
    evaluation = evaluate(linkcore.link(study.a, study.b, "hist"), study.truth)
    assert np.isnan(evaluation.at(0).recall)
    assert evaluation.at(0).f1 == evaluation.at(np.inf).f1 == 0

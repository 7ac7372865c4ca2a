import sys
from dataclasses import replace

import numpy as np
import pytest
from graph_cases import graphs_of, habitual_routes, records_of, renumbered

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.graphs.analysis import analyse_graphs, unique_graph_count
from linkcore.graphs.matching import kernels, ranking
from linkcore.graphs.matching.kernels import KERNELS, as_grakel, compare_graphs
from linkcore.graphs.matching.ranking import Similarity, best_candidates, random_ranks, true_ranks
from linkcore.graphs.matching.shape_match import rank_by_shape
from linkcore.graphs.matching.threat import found_in_top_ten, split_threat, vary_setting
from linkcore.graphs.networks import GraphSettings, build_graphs
from linkcore.graphs.profile.attack import compare_profiles
from linkcore.graphs.profile.trails import draw_trails
from linkcore.graphs.visits import find_walks
from linkcore.graphs.walks import rank_places
from linkcore.records.build import take_rows
from linkcore.records.study import Truth

ROUTES = habitual_routes(120, 300, 0)
EVERYONE = np.arange(len(ROUTES))


def given_scores(scores):
    return Similarity(lambda rows: np.array(scores, float)[rows], len(scores[0]))


def halves(people=20, **settings):
    return [graphs_of([r[cut] for r in ROUTES[:people]], **settings) for cut in np.s_[:30, 30:70]]


def matrix(name, a, b, **options):
    return compare_graphs(name, a, b, **options).of(np.arange(len(a)))


def test_a_constant_kernel_gives_a_privacy_loss_of_exactly_zero():
    ranks = true_ranks(given_scores(np.ones((77, 77))), np.arange(77), np.arange(77))
    assert (ranks.privacy_loss == 0).all()
    assert ranks.within(10) == pytest.approx(10 / 77)


def test_rank_54_of_1500_gives_the_slides_median():
    ranks = true_ranks(given_scores([-np.arange(1500)]), np.array([0]), np.array([53]))
    assert (ranks.rank[0], round(ranks.privacy_loss[0], 2), ranks.rival[0]) == (54, 2.52, 0)


def test_tied_candidates_share_their_belief():
    ranks = true_ranks(given_scores([[9, 5, 5, 1]]), np.array([0]), np.array([2]))
    assert ranks.rank[0] == 2.5
    assert ranks.privacy_loss[0] == pytest.approx(4 * (1 / 2 + 1 / 3) / 2 / (25 / 12) - 1)


def test_a_random_ranking_has_mean_zero_and_a_negative_median():
    summary = random_ranks(1501).summary()
    assert summary["mean"] == pytest.approx(0, abs=1e-9)
    assert summary["median"] == pytest.approx(2 / np.sum(1 / np.arange(1, 1502)) - 1, abs=1e-3)


def test_a_tie_for_best_has_no_margin_and_is_not_settled_by_order():
    similarity = given_scores([[1, 4, 2], [3, 3, 0]])
    guesses = [best_candidates(similarity, 2, seed) for seed in range(12)]
    assert {tuple(best) for best, _ in guesses} == {(1, 0), (1, 1)}
    assert guesses[0][1].tolist() == [2, 0]


needs_grakel = pytest.mark.skipif(sys.version_info >= (3, 13), reason="grakel has no build")


@needs_grakel
@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("name", ["degree", "weighted-degree", "wl"])
def test_feature_maps_equal_grakel(name, directed, monkeypatch):
    assert kernels.has_grakel()
    monkeypatch.setattr(kernels, "_VOCABULARY", 5)
    a, b = (
        graphs_of([[3], [], *(r[cut] for r in ROUTES[:20])], directed=directed)
        for cut in np.s_[:30, 30:70]
    )
    assert matrix(name, a, b, use_grakel=False) == pytest.approx(matrix(name, a, b))


@needs_grakel
def test_without_grakel_the_ranks_are_the_same_and_the_engine_is_named(monkeypatch):
    def loss():
        return analyse_graphs(records_of(ROUTES), kernels=["wl", "sp"]).privacy_loss

    with_it = loss()
    monkeypatch.setitem(sys.modules, "grakel", None)
    without = loss()
    assert without.ranks["wl"].rank == pytest.approx(with_it.ranks["wl"].rank)
    assert "by grakel: Weisfeiler-Lehman." in kernels.describe_engines(with_it.by_grakel)
    assert "grakel is not installed" in kernels.describe_engines(without.by_grakel)


@needs_grakel
@pytest.mark.parametrize("directed", [True, False])
def test_the_shortest_path_kernel_equals_grakel(directed):
    import grakel

    a, b = halves(directed=directed)
    inputs = [[as_grakel(g, i, g.labels) for i in range(len(g))] for g in (a, b)]
    expected = grakel.ShortestPath(normalize=True).fit(inputs[1]).transform(inputs[0])
    assert matrix("sp", a, b) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["deep-wl", "deep-sp"])
def test_deep_kernels_are_normalised_positive_semi_definite_and_not_the_plain_ones(name):
    graphs = halves()[0]
    gram = matrix(name, graphs, graphs)
    assert gram.diagonal() == pytest.approx(1)
    assert np.linalg.eigvalsh(gram).min() > -1e-9
    assert not np.allclose(gram, matrix(name.removeprefix("deep-"), graphs, graphs), atol=1e-3)


@pytest.mark.parametrize("name", KERNELS)
def test_renumbering_nodes_changes_no_similarity(name):
    a, b = halves()
    shuffled = matrix(name, renumbered(a, 1), renumbered(b, 2))
    assert shuffled == pytest.approx(matrix(name, a, b), abs=1e-6)


@pytest.mark.parametrize("name", ["wl", "sp"])
def test_the_size_of_a_block_changes_no_rank(name, monkeypatch):
    a, b = halves()
    people = np.arange(len(a))
    whole = true_ranks(compare_graphs(name, a, b), people, people)
    monkeypatch.setattr(ranking, "_SCORES_AT_ONCE", 70)
    assert (true_ranks(compare_graphs(name, a, b), people, people).rank == whole.rank).all()


@pytest.mark.parametrize("routes", [["a"], ["aaa", "bb", "c"], ["a", "abab", "abcabd", "xx"]])
@pytest.mark.parametrize("settings", [{}, {"directed": False, "drop_share": 0.5}])
def test_one_place_people_give_no_nan(routes, settings):
    analysis = analyse_graphs(records_of(*routes), max_n=3, **settings)
    assert np.isfinite(analysis.privacy_loss.to_frame()["privacy_loss"]).all()
    assert np.isfinite(list(analysis.statistics.summary().values())).all()


@pytest.mark.parametrize("directed", [True, False])
def test_a_drawn_trail_has_the_graph_that_it_was_drawn_from(directed):
    graphs = halves(directed=directed)[0]
    node = draw_trails(graphs, np.random.default_rng(0))
    step = np.flatnonzero(np.diff(graphs.owner[node]) == 0)
    moves = np.zeros(graphs.weights.shape)
    np.add.at(moves, (node[step], node[step + 1]), 1)
    assert ((moves if directed else moves + moves.T) == graphs.weights.toarray()).all()


def test_profile_recognises_planted_habits_better_than_every_kernel():
    summaries = analyse_graphs(records_of(*ROUTES), max_n=1).privacy_loss.summaries()
    profile = summaries.pop("profile")
    assert profile["top10"] > 0.7
    assert profile["top1"] > 2 * max(summary["top1"] for summary in summaries.values())


def test_profile_sees_only_edges_and_weights_and_not_who_is_who():
    a, b = halves()
    order = np.random.default_rng(0).permutation(len(b))
    blind = replace(b.take(order), visits=b.visits * 0, labels=b.labels * 0)
    assert matrix("profile", a, blind) == pytest.approx(matrix("profile", a, b)[:, order], abs=1e-4)


def test_a_copy_is_matched_in_full_and_strangers_at_chance():
    records, truth = records_of(*ROUTES), Truth(EVERYONE, EVERYONE)
    copy = rank_by_shape(records, records)
    assert (copy.best == EVERYONE).all() and (copy.margin > 0).all()
    strangers = records_of(*habitual_routes(120, 300, 1))
    a, b = (build_graphs(find_walks(file, 500), GraphSettings()) for file in (records, strangers))
    assert true_ranks(compare_profiles(a, b), truth.a, truth.b).within(10).mean() < 0.18
    assert (rank_by_shape(records, strangers).best == EVERYONE).mean() < 0.05


def test_an_empty_release_gives_no_guess():
    records = records_of("ab", "abc")
    empty = take_rows(records, records.person < 0)
    assert rank_by_shape(records, empty).best.tolist() == [-1, -1]
    assert unique_graph_count(empty, 5) == 0


def test_two_files_are_scored_by_their_truth():
    a, b = records_of(*ROUTES[:30]), records_of(*ROUTES[19:9:-1])
    truth = Truth(np.arange(19, 9, -1), np.arange(10))
    ranks = analyse_graphs(a, second=b, truth=truth, kernels="wl", max_n=1).privacy_loss.ranks["wl"]
    assert (ranks.candidates, ranks.ahead.tolist()) == (30, [0] * 10)
    with pytest.raises(SettingsError, match="true pairs"):
        analyse_graphs(a, second=b)


def test_removing_labels_changes_only_the_kernels_that_read_them():
    table = vary_setting(split_threat(records_of(*ROUTES[:40]), 500), GraphSettings(), "labelled")
    changed = table.groupby("kernel")["mean_rank"].nunique() > 1
    assert set(changed.index[changed]) == {"wl", "sp", "deep-wl", "deep-sp"}
    assert found_in_top_ten(table, 40).loc["Profile"].nunique() == 1


def test_people_with_no_visits_are_tied_with_everyone():
    nothing = np.zeros(0, int)
    empty = build_graphs(rank_places(3, nothing, nothing), GraphSettings())
    for name in KERNELS:
        ranks = true_ranks(compare_graphs(name, empty, empty), np.arange(3), np.arange(3))
        assert ranks.privacy_loss.tolist() == [0, 0, 0]


def test_a_sample_of_targets_is_ranked_among_everyone(monkeypatch):
    records = linkcore.simulate_town(60, seed=1).a
    whole = linkcore.analyse_graphs(records, kernels="sp", max_n=3)
    monkeypatch.setattr("linkcore.graphs.matching.threat.MOST_TARGETS", 20)
    part = linkcore.analyse_graphs(records, kernels="sp", max_n=3)
    sample, everyone = part.privacy_loss.people("sp"), whole.privacy_loss.people("sp")
    assert len(sample) == len(sample.merge(everyone, on=["user", "rank"])) == 20
    assert "20 of 60 people" in part.notices[-1]

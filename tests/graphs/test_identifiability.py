from itertools import combinations, compress, permutations, product

import networkx as nx
import numpy as np
import pytest
from graph_cases import from_networkx, graphs_of, habitual_routes, records_of, renumbered, walks_of

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.graphs.analysis import unique_graph_count
from linkcore.graphs.identity import identifiability, isomorphism
from linkcore.graphs.identity.identifiability import fewest_places, measure_identifiability
from linkcore.graphs.identity.isomorphism import isomorphism_classes
from linkcore.graphs.networks import side_by_side


def every_graph(nodes, directed):
    pairs = list((permutations if directed else combinations)(range(nodes), 2))
    graphs = []
    for chosen in product([False, True], repeat=len(pairs)):
        graphs.append(nx.empty_graph(nodes, nx.DiGraph if directed else nx.Graph))
        graphs[-1].add_edges_from(compress(pairs, chosen))
    return from_networkx(graphs)


def class_count(graphs):
    return len(set(isomorphism_classes(graphs)))


@pytest.mark.parametrize(("nodes", "count"), [(1, 1), (2, 3), (3, 16), (4, 218)])
def test_all_small_directed_graphs_give_the_known_counts(nodes, count):
    assert class_count(every_graph(nodes, True)) == count
    assert identifiability.DIRECTED_SHAPES[nodes - 1] == count


@pytest.mark.parametrize(("nodes", "count"), [(1, 1), (2, 2), (3, 4), (4, 11), (5, 34)])
def test_all_small_undirected_graphs_give_the_known_counts(nodes, count):
    assert class_count(every_graph(nodes, False)) == count


def test_the_atlas_and_a_renumbered_copy_give_one_class_a_graph():
    atlas = from_networkx(nx.graph_atlas_g()[1:])
    classes = isomorphism_classes(side_by_side(atlas, renumbered(atlas, 0)))
    assert classes.tolist() == list(range(len(atlas))) * 2
    assert tuple(np.bincount(atlas.sizes)[1:]) == identifiability.UNDIRECTED_SHAPES[:7]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_six_cycle_differs_from_two_triangles(kind):
    triangle = nx.cycle_graph(3, kind)
    pair = [nx.cycle_graph(6, kind), nx.disjoint_union(triangle, triangle)]
    assert class_count(from_networkx(pair)) == 2


def test_regular_graphs_that_refinement_cannot_separate_are_classed_exactly():
    cubic = [nx.random_regular_graph(3, 8, seed) for seed in range(40)]
    expected = [next(j for j, h in enumerate(cubic) if nx.is_isomorphic(g, h)) for g in cubic]
    assert isomorphism_classes(from_networkx(cubic)).tolist() == expected


def test_classes_are_exact_even_if_every_hash_collides(monkeypatch):
    monkeypatch.setattr(isomorphism, "scramble", lambda values: np.zeros(len(values), np.uint64))
    assert class_count(every_graph(3, True)) == 16


@pytest.mark.parametrize("directed", [True, False])
def test_renumbering_nodes_changes_no_class(directed):
    graphs = graphs_of(habitual_routes(80, 14, 0), directed=directed)
    classes = isomorphism_classes(side_by_side(graphs, renumbered(graphs, 1)))
    assert classes.tolist() == isomorphism_classes(graphs).tolist() * 2


def test_curves_of_a_population_small_enough_to_check_by_hand():
    result = measure_identifiability(walks_of([0], [0, 1], [0, 1, 0], [0, 1, 2]), 4)
    assert [c.unique for c in result.directed] == [0, 2, 4, 4]
    assert [c.unique for c in result.undirected] == [0, 1, 2, 2]
    assert [c.k for c in result.directed] == [4, 1, 1, 1]
    assert [c.median_class for c in result.directed] == [4, 1.5, 1, 1]
    assert (result.all_unique_at(True), result.all_unique_at(False)) == (3, None)
    assert result.at(2).commonest(2).tolist() == [1, 0]
    assert result.at(2).members(3).tolist() == [3, 1]


def test_the_bounds_for_1500_people_are_5_and_8():
    assert (fewest_places(1500, True), fewest_places(1500, False)) == (5, 8)


def test_weights_and_place_names_do_not_make_a_graph_unique():
    assert unique_graph_count(records_of("aba", "xyxyxy", "abc"), 5, 500) == 1


@pytest.mark.parametrize("n", [0, -1, 4])
def test_a_size_outside_the_curves_is_refused(n):
    analysis = linkcore.analyse_graphs(linkcore.simulate_town(20).a, max_n=3, kernels="sp")
    with pytest.raises(SettingsError, match="from 1 to 3 places"):
        analysis.identifiability.at(n)


def test_an_analysis_needs_a_kernel():
    with pytest.raises(SettingsError, match="at least one kernel"):
        linkcore.analyse_graphs(linkcore.simulate_town(20).a, kernels=[])

from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

import networkx as nx
import numpy as np
import pytest
from graph_cases import graphs_of, habitual_routes, records_of, walks_of
from hypothesis import given
from hypothesis import strategies as st

from linkcore.core.errors import SettingsError
from linkcore.graphs.analysis import mobility_graphs
from linkcore.graphs.networks import GraphSettings
from linkcore.graphs.order import select_orders
from linkcore.graphs.statistics import describe_graphs
from linkcore.graphs.visits import find_visits, split_visits
from linkcore.records.table import DAY_US


def visited(records):
    visits = find_visits(records, 500)
    names = records.place_ids[visits.place]
    return ["".join(names[visits.person == person]) for person in range(records.people)]


def weights(graph):
    return {(a, b): weight for a, b, weight in graph.edges(data="weight")}


def test_consecutive_records_at_one_place_are_one_visit():
    assert visited(records_of("aabaacc", "cca")) == ["abac", "ca"]


def test_in_a_dense_trace_only_stays_of_a_quarter_of_an_hour_count():
    records = records_of("aaaa" + "x" + "aaaa" + "yyy" + "bbbb", "xyz", gap_min=5)
    assert visited(records) == ["ab", ""]
    assert "1 of 2 people have none" in find_visits(records, 500).notices()[0]


def test_check_ins_count_even_in_a_file_of_dense_traces():
    records = records_of("aaaaaaxbbbbbb", "abc", gap_min=5)
    assert visited(replace(records, time_us=records.time_us * (1 + 20 * records.person))) == [
        "ab",
        "abc",
    ]


def test_a_burst_of_check_ins_counts():
    records = records_of("abc", "aabcabca", gap_min=1)
    assert (
        visited(replace(records, time_us=records.time_us * (1 + 99 * records.person)))[0] == "abc"
    )


def test_simultaneous_records_are_ordered_by_place_id():
    records = records_of("cbad")
    assert visited(replace(records, time_us=np.array([0, 0, 0, DAY_US]))) == ["abcd"]


@given(
    st.lists(st.text("abcdef", min_size=1, max_size=25), min_size=1, max_size=4), st.integers(1, 7)
)
def test_top_n_graphs_agree_with_the_definition(routes, top_n):
    graphs = mobility_graphs(records_of(*routes), top_n=top_n)
    for route, graph in zip(routes, graphs.values(), strict=True):
        visits = [place for place, _ in groupby(route)]
        top = dict(Counter(visits).most_common(top_n))
        kept = [rank for rank, _ in groupby(list(top).index(p) for p in visits if p in top)]
        assert weights(graph) == Counter(pairwise(kept))
        assert [count for _, count in graph.nodes(data="visits")] == list(top.values())


def test_an_undirected_edge_adds_both_directions():
    graph = mobility_graphs(records_of("ababc"), directed=False)["p0000"]
    assert not graph.is_directed()
    assert weights(graph) == {(0, 1): 3, (1, 2): 1}


def test_labels_mark_the_top_fifth_and_the_bottom_fifth():
    assert graphs_of([range(10)]).labels.tolist() == [3, 3, 2, 2, 2, 2, 2, 2, 1, 1]
    assert set(graphs_of([range(10)], labelled=False).labels) == {1}


@pytest.mark.parametrize("directed", [True, False])
def test_dropping_rare_edges_keeps_the_largest_component_of_the_heaviest(directed):
    route = [0, 1, 2] * 4 + [3, 4, 3, 4, 3, 4]
    graphs = graphs_of([[7], route], directed=directed, drop_share=0.25)
    assert graphs.sizes.tolist() == [1, 3]
    assert nx.is_isomorphic(graphs.to_networkx(1).to_undirected(), nx.cycle_graph(3))


def test_each_period_is_cut_between_30_and_70_percent_despite_a_stray_date():
    records = records_of(*["ab" * 50] * 60)
    records.time_us[0] -= 9000 * DAY_US
    early, late = split_visits(records, find_visits(records, 500), seed=3)
    counts = np.bincount(early.person)
    assert 30 <= counts.min() < 36 and 64 < counts.max() <= 71
    assert (counts + np.bincount(late.person) == 100).all()


@pytest.mark.parametrize("settings", [{"top_n": 0}, {"drop_share": 1}, {"drop_share": np.nan}])
def test_settings_out_of_range_are_refused(settings):
    with pytest.raises(SettingsError):
        GraphSettings(**settings)


def test_statistics_of_a_small_walk():
    statistics = describe_graphs(walks_of([0, 1, 0, 1, 2]), 10)
    assert statistics.degrees.tolist() == [0, 1, 1, 1]
    assert statistics.weights.tolist() == [0, 2, 1]
    assert statistics.recurrence == pytest.approx([0.4])


def test_order_selection_recovers_planted_chains():
    rng = np.random.default_rng(0)

    def chain(order):
        route = [0, 1, 2]
        for _ in range(1500):
            ways = [place for place in range(4) if place != route[-1]]
            route.append(ways[route[-order] % 3 if rng.random() < 0.6 else rng.integers(3)])
        return route

    planted = [1, 2, 3] * 5
    assert select_orders(walks_of(*map(chain, planted))).tolist() == planted
    assert (select_orders(walks_of(*habitual_routes(40, 400, 1), [5], [1, 2])) == 1).all()

"""From files shaped like the public sources to weights that link, all on simulated people."""

import numpy as np
import pytest

import linkcore
from benchmarks import combined as combined_benchmark
from benchmarks import combined_cost, graphs_attacks
from linkcore.core.errors import LinkcoreError
from linkcore.core.network import Network
from linkcore.core.weights_file import load_networks, save_networks
from linkcore.graphs.matching.ranking import Similarity, true_ranks
from linkcore.graphs.matching.threat import split_threat
from linkcore.graphs.networks import GraphSettings, build_graphs
from linkcore.graphs.profile.traits import by_weight_alone, measure_traits
from linkcore.graphs.profile.weights import load_profile_weights, network_inputs
from linkcore.linkage.combined.attack import combined
from linkcore.linkage.combined.events.model import EventModel, EventRows
from linkcore.linkage.combined.weights import load_weights
from linkcore.linkage.settings import LinkSettings
from training import fit_combined, fit_profile, prepare
from training.data import FOLDS, load
from training.learning import Targets, event_gradients

PEOPLE = 100


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """Facebook's clock is nine hours ahead."""
    folder = tmp_path_factory.mktemp("sources")
    town = linkcore.simulate_town(PEOPLE, seed=3, overlap=1.0, prompted=0.4)
    a, b = town.a.to_frame(), town.b.to_frame()
    for rows, records, people in (a, town.a, town.truth.a), (b, town.b, town.truth.b):
        rows["user"] = np.argsort(people)[records.person]
    late = a[1::2].assign(time=a["time"] + np.timedelta64(9, "h"))
    for name, rows in {"fs": a[::2], "fb": late, "tw": b}.items():
        (folder / f"locations_{name}").mkdir()
        rows = rows.rename(columns={"lat": "latitude", "lon": "longitude"})
        rows["time"] = rows["time"].dt.strftime("%Y-%m-%d %H:%M:%S")
        for user, own in rows.groupby("user"):
            own.drop(columns="user").to_csv(folder / f"locations_{name}" / f"{user}.csv")

    other = linkcore.simulate_town(PEOPLE, seed=4).a
    spots = np.column_stack([other.lat, other.lon]).round(3)
    places, place = np.unique(spots, axis=0, return_inverse=True)
    np.save(folder / "NYC.npy", np.column_stack([other.person, place, other.time_us // 60_000_000]))
    np.save(folder / "NYC_POI.npy", np.column_stack([np.arange(len(places)), places]))
    prepare.main([str(folder), str(folder), str(folder / "out")])
    return folder / "out"


def test_prepared_files_share_a_clock_and_a_person_has_one_fold(prepared):
    data = load(prepared)
    assert not linkcore.link(data.pairs["fb_tw"].a, data.pairs["fb_tw"].b).clock
    for pair in data.pairs.values():
        assert (data.folds(pair.a)[pair.true_a] == data.folds(pair.b)[pair.true_b]).all()
        assert set(data.folds(pair.a)) == set(FOLDS)


def test_freshly_fitted_weights_link_a_town_that_they_never_saw(prepared, tmp_path):
    fit_combined.main([str(prepared), str(tmp_path), "--pairs", "46", "--most-people", "30"])
    town = linkcore.simulate_town(100, seed=8)
    for name in ("combined", "combined_0", "combined_1"):
        linkage = combined(town.a, town.b, LinkSettings(), load_weights(tmp_path / f"{name}.npz"))
        assert linkcore.evaluate(linkage, town.truth).correct > 0.7 * len(town.truth)


def test_a_freshly_fitted_embedding_beats_chance(prepared, tmp_path):
    sizes = ["--populations", "22", "--steps", "100", "--most-people", "60"]
    fit_profile.main([str(prepared), str(tmp_path), *sizes])
    network = load_profile_weights(tmp_path / "profile.npz")
    threat = split_threat(linkcore.simulate_town(200, seed=8).a, 500)
    early, late = (
        network(network_inputs(measure_traits(by_weight_alone(build_graphs(w, GraphSettings())))))
        for w in (threat.known, threat.hidden)
    )
    closeness = Similarity(lambda rows: -((late[rows, None] - early) ** 2).sum(axis=2), 200)
    assert true_ranks(closeness, threat.truth.b, threat.truth.a).within(10).mean() > 2 * 10 / 200


def test_the_event_models_gradients_equal_finite_differences():
    rng = np.random.default_rng(0)
    model = EventModel(Network.at_random([4, 5, 2], rng), Network.at_random([13, 3, 1], rng))
    rows = EventRows(np.array([0, 2, 3, 6, 8]), rng.normal(size=(8, 4)), rng.random((8, 3)))
    log_ratio = np.array([1.0, -2])
    targets = Targets(np.zeros(2), np.array([1, 0]), np.ones(2), np.zeros(2))

    def loss():
        return np.logaddexp(0, model(rows, log_ratio) * [-1, 1]).sum()

    slopes = event_gradients(model, rows, log_ratio, targets, np.arange(2))
    for layer, slope in zip([*model.each.layers, *model.summed.layers], slopes, strict=True):
        for at in np.ndindex(layer.shape):
            before = loss()
            layer[at] += 1e-3
            assert (loss() - before) / 1e-3 == pytest.approx(slope[at], abs=5e-3)
            layer[at] -= 1e-3


@pytest.mark.parametrize(("names", "version"), [(["x", "y"], 2), (["y", "x"], 1), (["x"], 1)])
def test_weights_for_other_features_are_refused(tmp_path, names, version):
    network, path = Network.at_random([2, 3, 1], np.random.default_rng(0)), tmp_path / "w.npz"
    save_networks(path, {"net": network}, {"net": ["x", "y"]}, 1)
    assert (
        load_networks(path, {"net": ["x", "y"]}, 1)["net"](np.eye(2)) == network(np.eye(2))
    ).all()
    with pytest.raises(LinkcoreError, match="another version"):
        load_networks(path, {"net": names}, version)


@pytest.mark.parametrize(
    ("script", "ending"),
    [(combined_benchmark, "summed"), (combined_cost, "verdict"), (graphs_attacks, "Mean multiple")],
)
def test_a_benchmark_runs_at_a_tiny_size(script, ending, capsys):
    script.main(["--tiny"])
    assert ending in capsys.readouterr().out.splitlines()[-1]

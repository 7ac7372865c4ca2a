"""Each benchmark runs at a tiny size and prints its figures. No time is judged."""

import re

import pytest

import linkcore
from benchmarks import attacks, graphs_speed, reading, unicity
from benchmarks.scale import features, linking, timing
from benchmarks.verdicts import false_passes, grid, membership, speed, totals

PEOPLE = 100
NO_ONE = {"in_metres": lambda frame: frame, "linked": lambda *arguments: [0]}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("benchmarks")


def town(scratch):
    return timing.town(PEOPLE, scratch)


def records(scratch):
    return linkcore.read(town(scratch) / "a.parquet")


def some_features(scratch):
    only = ["--only", "poisson", "--through", "api", "command"]
    features.main([str(scratch), "--people", str(PEOPLE), *only])


RUNS = {
    "attacks": (lambda at: attacks.main([town(at)]), r"nflx +\d"),
    "graphs_speed": (lambda at: graphs_speed.main(10, 2), r"True\n.*True\n"),
    "reading": (lambda at: reading.main(["--csv-rows=3000", "--repeats=1", "--only=ISO"]), "3,000"),
    "unicity": (lambda at: unicity.main(20), r"(?s)(True.*){4}"),
    "features": (some_features, r"command +poisson +\d"),
    "linking": (lambda at: [linking.dense(at, PEOPLE), linking.country(at, PEOPLE)], r"\d correct"),
    "false_passes": (
        lambda at: false_passes.main([town(at) / "a.parquet"], NO_ONE, 1, [{"noise_m": 500}]),
        r"(?s)partner \d+ against 0.* of 1 plans pass",
    ),
    "grid": (lambda at: grid.main(None, plans=1), r"Of \d+ counts"),
    "membership": (lambda at: membership.main(records(at), 1), r"minimum 10: 0\.\d"),
    "speed": (lambda at: speed.main(at, people=40, plans=[{}]), r"pandas .* in \d"),
    "totals": (lambda at: totals.main(records(at), 1), r"ε = 3: 0\.\d"),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_benchmark_prints_its_figures(name, scratch, capsys):
    run, figures = RUNS[name]
    run(scratch)
    assert re.search(figures, capsys.readouterr().out)

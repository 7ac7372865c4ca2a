import json

import pandas as pd
import pytest

from linkcore.cli import main

ROUTES = {"ann": "abababab", "bob": "abcabcabc", "cy": "aaaa", "di": "xyxyxyxy"}


@pytest.fixture
def file(tmp_path):
    rows = [
        (user, f"2024-03-{day:02} 10:00", place)
        for user, route in ROUTES.items()
        for day, place in enumerate(route, 1)
    ]
    pd.DataFrame(rows, columns=["user", "time", "place"]).to_csv(tmp_path / "a.csv", index=False)
    return tmp_path / "a.csv"


@pytest.fixture
def graphs(capsys):
    def run(*arguments, status=0):
        assert main(["graphs", *map(str, arguments)]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_json_holds_both_curves_and_every_kernel(graphs, file):
    figures = json.loads(graphs(file, "--max-n", 3, "--json"))
    assert figures["users"] == 4
    assert len(figures["identifiability"]) == 6
    row = {"n": 3, "directed": True, "unique": 2, "k": 1, "median_class": 1.5}
    assert row in figures["identifiability"]
    assert figures["all_unique_at"] == {"directed": None, "undirected": None}
    names = ["degree", "weighted-degree", "wl", "sp", "deep-wl", "deep-sp", "profile"]
    assert list(figures["privacy_loss"]) == names
    assert {"mean_rank", "median_rank", "top10", "mean", "median"} <= set(
        figures["privacy_loss"]["sp"]
    )


def test_the_same_seed_gives_the_same_summary(graphs, file):
    summary = graphs(file, "--kernel", "profile", "--seed", 4)
    assert summary == graphs(file, "--kernel", "profile", "--seed", 4)
    assert "not by 25" in summary and "random ranking" in summary and "deep-sp" not in summary


def test_two_files_and_their_truth_replace_the_split(graphs, file, tmp_path):
    (tmp_path / "truth.csv").write_text("user_a,user_b\nbob,bob\n")
    out = tmp_path / "loss.csv"
    graphs(file, file, "--truth", tmp_path / "truth.csv", "--kernel", "sp", "--out", out)
    assert pd.read_csv(out)[["user", "rank", "kernel"]].to_numpy().tolist() == [["bob", 1, "sp"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--kernel", "magic"], "no kernel called magic"),
        (["--max-n", 0], "curves must end"),
        (["--top-n", -1], "number of places"),
        (["--cell-m", 0], "cell size"),
        (["--seed", -1], "seed"),
        (["--truth", "truth.csv"], "both files"),
    ],
)
def test_bad_settings_name_their_cause(graphs, file, arguments, cause):
    assert cause in graphs(file, *arguments, status=2)

import json

import pandas as pd
import pytest

from linkcore.cli import main


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("pair")
    assert main(["simulate", "--people", "120", "--out", str(path)]) == 0
    return path


def link(folder, *flags):
    return main(["link", str(folder / "a.csv"), str(folder / "b.csv"), *map(str, flags)])


def test_the_truth_is_counted_and_changes_no_link(folder, tmp_path, capsys):
    assert link(folder, "--out", tmp_path / "blind.csv", "--json") == 0
    blind = json.loads(capsys.readouterr().out)
    assert (
        link(folder, "--out", tmp_path / "seen.csv", "--truth", folder / "truth.csv", "--json") == 0
    )
    seen = json.loads(capsys.readouterr().out)
    assert (tmp_path / "blind.csv").read_bytes() == (tmp_path / "seen.csv").read_bytes()
    links, truth = (
        pd.read_csv(p, dtype=str) for p in (tmp_path / "seen.csv", folder / "truth.csv")
    )
    assert seen["correct"] == len(links.merge(truth)) > 10
    assert not {"correct", "precision", "recall"} & set(blind)


def test_the_threshold_keeps_the_top_of_the_list(folder, tmp_path):
    link(folder, "--attack", "poisson", "--out", tmp_path / "all.csv")
    link(folder, "--attack", "poisson", "--out", tmp_path / "some.csv", "--eccentricity", 1)
    every, some = pd.read_csv(tmp_path / "all.csv"), pd.read_csv(tmp_path / "some.csv")
    assert list(every) == ["user_a", "user_b", "score", "eccentricity"]
    assert 0 < len(some) == (every["eccentricity"] >= 1).sum() < len(every)
    assert some.equals(every.head(len(some)))


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--attack", "x"], "no attack named"), (["--cell-m", "-5"], "cell size")]
)
def test_bad_settings_exit_with_a_plain_message(folder, capsys, flags, cause):
    assert link(folder, *flags) == 2
    assert cause in capsys.readouterr().err


def test_an_input_is_never_overwritten(folder):
    before = (folder / "a.csv").read_bytes()
    assert link(folder, "--out", folder / "a.csv") == 2
    assert (folder / "a.csv").read_bytes() == before


def test_a_truth_that_pairs_the_wrong_people_is_questioned(folder, tmp_path, capsys):
    truth = pd.read_csv(folder / "truth.csv", dtype=str)
    truth.assign(user_b=truth.user_b.to_numpy()[::-1]).to_csv(tmp_path / "t.csv", index=False)
    assert link(folder, "--truth", tmp_path / "t.csv") == 0
    assert "The truth file may be wrong" in capsys.readouterr().err

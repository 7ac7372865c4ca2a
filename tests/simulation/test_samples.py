import json

import numpy as np
import pytest

from linkcore.cli import main
from linkcore.core.errors import SettingsError
from linkcore.io.read import read_records
from linkcore.io.samples import PAIRS, SAMPLES, load_sample
from linkcore.io.truth import read_truth
from linkcore.linkage.attacks import run_attack
from linkcore.linkage.evaluation import evaluate
from linkcore.linkage.settings import LinkSettings
from linkcore.simulation.recipes import RECIPES, TABLES
from linkcore.simulation.town import simulate_town


def true_ids(a, b, truth):
    return set(zip(a.user_ids[truth.a], b.user_ids[truth.b], strict=True))


def rows(records):
    frame = records.to_frame()[["user", "time", "lat", "lon"]].astype({"user": str})
    return frame.drop_duplicates().sort_values(list(frame)).to_numpy()


@pytest.mark.parametrize("name", PAIRS)
def test_a_sample_is_what_its_recipe_makes_and_its_story_says(name):
    shipped, made = load_sample(name), RECIPES[name]()
    assert shipped.synthetic
    assert np.array_equal(rows(shipped.a), rows(made.a))
    assert np.array_equal(rows(shipped.b), rows(made.b))
    assert true_ids(shipped.a, shipped.b, shipped.truth) == true_ids(made.a, made.b, made.truth)
    assert f"{len(shipped.truth)} people are in both" in SAMPLES[name].story
    assert (shipped.a.towers is not None) == SAMPLES[name].has_towers


@pytest.mark.parametrize("name", PAIRS)
def test_attacks_differ_on_a_sample_and_some_links_fail(name):
    study = load_sample(name)
    linked = [
        evaluate(run_attack(attack, study.a, study.b, LinkSettings()), study.truth).correct
        for attack in ("poisson", "hist", "wyci", "nflx")
    ]
    assert 0.25 < max(linked) / len(study.truth) < 0.9
    assert min(linked) < 0.7 * max(linked)


def test_the_bike_sample_is_what_its_recipe_makes_and_no_bike_is_in_two_places():
    study, made = load_sample("bikes"), TABLES["bikes"]()
    assert np.array_equal(rows(study.a), rows(read_records(made)))
    assert (study.b, study.a.unit, study.a.people) == (None, "vehicles", 320)
    assert (len(study.a), len(study.a.place_ids)) == (2 * len(made), 54)
    assert np.array_equal(study.a.trip_end, np.arange(len(study.a)))
    assert study.a.report.unassessed[-3:] == ("User Type", "Birth Year", "Gender")


def test_an_unknown_sample_is_refused():
    with pytest.raises(SettingsError, match="dense"):
        load_sample("../elsewhere")


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_simulate_writes_files_that_read_back(tmp_path, capsys, suffix):
    out = tmp_path / "new"
    assert (
        main(["simulate", "--people", "30", "--out", str(out), "--format", suffix, "--json"]) == 0
    )
    made = simulate_town(30)
    a, b = (read_records(out / f"{side}.{suffix}") for side in "ab")
    assert np.array_equal(rows(a), rows(made.a))
    assert true_ids(a, b, read_truth(out / "truth.csv", a, b)) == true_ids(
        made.a, made.b, made.truth
    )
    assert json.loads(capsys.readouterr().out)["true_pairs"] == 27


def test_simulate_explains_a_bad_number(tmp_path, capsys):
    assert main(["simulate", "--people", "0", "--out", str(tmp_path)]) == 2
    assert "at least 1" in capsys.readouterr().err

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import linkcore
from linkcore.core.paths import DASHBOARD_DIR
from linkcore.records.build import take_rows
from linkcore.records.study import Study
from linkcore.ui.shared.state import Visit


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(80, seed=2)


def open_page(study, **state):
    app = AppTest.from_file(str(DASHBOARD_DIR / "pages" / "linkage.py"), default_timeout=180)
    for key, value in {"visit": Visit(study), **state}.items():
        app.session_state[key] = value
    app.run()
    assert not app.exception
    return app, " ".join(element.proto.body for element in app.get("html"))


def test_without_the_truth_no_accuracy_is_shown(town):
    app, text = open_page(replace(town, truth=None))
    assert "<th>Links</th>" in text
    assert "<th>Correct</th>" not in text
    assert "right" not in app.dataframe[0].value
    assert "Best trade-off" not in [tab.label for tab in app.tabs]


def test_raising_the_eccentricity_links_fewer_people(town):
    def linked(eccentricity):
        visit = Visit(town, picks={"eccentricity-combined": eccentricity})
        text = open_page(town, visit=visit)[1]
        return int(text.split('lc-headline">')[1].split()[0])

    assert linked(-100.0) > linked(100.0)


def test_baselines_tuned_with_the_truth_are_labelled(town):
    text = open_page(town, tune_with_truth=True)[1]
    assert "HIST (tuned with the truth)" in text
    assert "Poisson (tuned" not in text


def test_one_person_is_not_passed_off_as_a_result(town):
    alone = take_rows(town.a, np.arange(town.a.starts[1]))
    assert "File A holds one person" in open_page(Study(alone))[1]


def test_a_clash_is_never_given_as_a_reason_for_a_link(town):
    linkage = linkcore.link(town.a, town.b)
    reasons = pd.concat(map(linkage.model.evidence, linkage.a[::3], linkage.b[::3]))
    clashes = reasons[reasons["reason"] == "Clashes"]
    in_favour = clashes["found"][clashes["weight"] > 0]
    assert len(in_favour) and not in_favour.str.contains("far apart").any()


def test_links_that_a_partial_truth_leaves_out_are_shown_as_unknown(town):
    a, b, some = town.a, town.b, slice(10)
    pairs = {"user_a": a.user_ids[town.truth.a[some]], "user_b": b.user_ids[town.truth.b[some]]}
    app, text = open_page(replace(town, truth=linkcore.read_truth(pd.DataFrame(pairs), a, b)))
    marks = app.dataframe[0].value["right"]
    assert (marks == "✗ wrong").sum() < 10 < (marks == "unknown").sum()
    assert "of 10 people in the truth file were linked" in text
    assert "may be wrong" not in text


def test_a_truth_that_contradicts_the_surest_links_is_questioned(town):
    assert "may be wrong" not in open_page(town)[1]
    mixed_up = replace(town.truth, b=np.roll(town.truth.b, 1))
    assert "The truth file may be wrong" in open_page(replace(town, truth=mixed_up))[1]

from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from linkcore.core.geometry import cell_keys
from linkcore.core.paths import DASHBOARD_DIR
from linkcore.figures.linking.overlap import overlap_bars
from linkcore.linkage.paper.overlap import SIDES, BinCounts, measure_overlap, overlap_by_size
from linkcore.records.binning import Resolution
from linkcore.records.build import build_records
from linkcore.records.study import Study
from linkcore.records.table import DAY_US, HOUR_US
from linkcore.simulation.town import simulate_town
from linkcore.ui.shared.state import Visit


def visits(*rows, places=("cafe", "park", "zoo")):
    person, hour, place = np.array(rows).T
    ids = np.array([f"u{i}" for i in range(person.max() + 1)], object)
    return build_records(
        ids, person, hour * HOUR_US, place=place, place_ids=np.array(places, object)
    )


@pytest.fixture(scope="module")
def town():
    return simulate_town(80, days=10)


def overlap_first(pages):
    import streamlit as st

    st.navigation([pages / "overlap.py", pages / "data.py"]).run()


def open_page(study):
    app = AppTest.from_function(overlap_first, args=(DASHBOARD_DIR / "pages",), default_timeout=120)
    app.session_state["visit"] = Visit(study)
    app.run()
    assert not app.exception
    return app


def page_text(app):
    return " ".join(str(element.proto) for element in app.main if hasattr(element, "proto"))


def test_bins_are_counted_as_by_hand():
    a = visits((0, 0, 0), (0, 0, 0), (0, 1, 1), (1, 2, 2))
    b = visits((0, 0, 0), (1, 0, 0), (2, 2, 1))
    overlap = measure_overlap(a, b, Resolution())
    assert overlap.counts == BinCounts(a=3, b=2, both=1, people_a=1, people_b=2, crowd=2.0)
    assert overlap.counts.share == 0.25
    assert overlap.shared_places == 2
    assert overlap.by_place[list(SIDES)].to_numpy().tolist() == [[1, 1, 1], [1, 1, 0], [1, 0, 0]]
    assert overlap.by_time[list(SIDES)].to_numpy().tolist() == [[1, 1, 1], [1, 0, 0], [1, 1, 0]]


@pytest.mark.parametrize(("cell_m", "window_min"), [(500.0, 60), (10.0, 5)])
def test_totals_map_and_timeline_agree_with_sets(town, cell_m, window_min):
    a, b = (
        set(zip(cell_keys(f.lat, f.lon, cell_m), f.time_us // (window_min * 60e6), strict=True))
        for f in (town.a, town.b)
    )
    overlap = measure_overlap(town.a, town.b, Resolution(cell_m, window_min))
    expected = [len(a), len(b), len(a & b)]
    assert [getattr(overlap.counts, side) for side in SIDES] == expected
    assert overlap.by_place[list(SIDES)].sum().tolist() == expected
    assert overlap.by_time[list(SIDES)].sum().tolist() == expected
    assert len(overlap.by_place) <= 2500
    assert len(overlap.by_time) <= 400


def test_a_copy_overlaps_wholly(town):
    counts = measure_overlap(town.a, town.a, Resolution()).counts
    assert (counts.share, counts.people_a) == (1, town.a.people)


def test_a_stray_date_does_not_stretch_the_timeline(town):
    times = town.a.time_us.copy()
    times[0] = 0
    overlap = measure_overlap(replace(town.a, time_us=times), town.b, Resolution())
    assert len(overlap.by_time) <= 240


def test_larger_bins_overlap_more_and_hold_larger_crowds(town):
    trials = overlap_by_size(town.a, town.b, Resolution())
    assert set(trials["varied"]) == {"cell_m", "window_min"}
    for _, rows in trials.groupby("varied"):
        assert rows["share"].is_monotonic_increasing
        assert rows["crowd"].iloc[-1] > 2 * rows["crowd"].iloc[0]


def test_place_ids_have_no_size_and_stay_text():
    a = visits((0, 0, 0), places=["<a href='x'>y</a>"])
    assert set(overlap_by_size(a, a, Resolution())["varied"]) == {"window_min"}
    assert "<" not in overlap_bars(measure_overlap(a, a, Resolution())).data[0].x[0]


def test_the_page_simulates_a_missing_second_file_and_says_so(town):
    assert "B is simulated" in page_text(open_page(Study(town.a)))


def test_the_page_calls_no_observed_pair_true_without_a_truth(town):
    charts = open_page(Study(town.a, town.b)).get("plotly_chart")
    (observed,) = (chart.proto.spec for chart in charts if "scores-observed" in chart.proto.id)
    assert "Linked pairs" in observed
    assert "True pairs" not in observed


def test_raising_p1_widens_the_gap_on_the_page(town):
    def gap(app):
        line = next(text.value for text in app.markdown if "would have a total gap" in text.value)
        return float(line.split("**")[1].replace(",", ""))

    app = open_page(town)
    before = gap(app)
    results = app.session_state["visit"].results.items()
    estimate = next(result for _, result in results if hasattr(result, "gap"))
    app.session_state[f"lemma-p1-{estimate.model.p1:.3e}"] = 0.9
    assert gap(app.run()) > 1.5 * before


def test_files_that_never_meet_are_not_called_unlinkable(town):
    later = replace(town.b, time_us=town.b.time_us + 30 * DAY_US)
    assert "may still be linked" in page_text(open_page(Study(town.a, later)))
    elsewhere = replace(town.b, lat=town.b.lat - 20)
    assert "cannot assess" in page_text(open_page(Study(town.a, elsewhere)))


def test_the_page_copes_with_one_record_a_side():
    one = visits((0, 0, 0))
    assert "cannot be checked" in page_text(open_page(Study(one, one)))

import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

import linkcore
from linkcore.core.paths import DASHBOARD_DIR
from linkcore.figures.releases.attacker_bars import attacker_bars
from linkcore.records.study import Study
from linkcore.release.plan import Plan
from linkcore.release.settings import RiskSettings
from linkcore.ui.shared.state import Visit

QUICK = RiskSettings(attackers=("acquaintance", "home_work"))


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(80, seed=2, days=10)


def open_page(study, page="verdict", **state):
    app = AppTest.from_file(str(DASHBOARD_DIR / "pages" / f"{page}.py"), default_timeout=120)
    for key, value in {"visit": Visit(study), "risk_settings": QUICK, **state}.items():
        app.session_state[key] = value
    return app.run()


def text(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def test_one_file_is_enough_for_a_verdict(town):
    shown = text(open_page(Study(town.a), risk_settings=RiskSettings()))
    assert "Above your threshold" in shown
    assert "of 80 people" in shown
    assert "Company, other period" in shown
    assert "still running" not in shown


def test_ids_are_masked_until_asked_for(town):
    app = open_page(Study(town.a))
    assert set(app.dataframe[0].value["person"]).isdisjoint(town.a.user_ids)
    next(toggle for toggle in app.toggle if toggle.label == "Show ids").set_value(True).run()
    assert set(app.dataframe[0].value["person"]) <= set(town.a.user_ids)


def test_the_controls_change_the_plan_and_the_verdict(town):
    app = open_page(Study(town.a))
    app.select_slider("risk-sightings").set_value(1).run()
    app.select_slider("risk-sighting_m").set_value(10_000).run()
    app.toggle("risk-home_work").set_value(False).run()
    app.number_input("risk-threshold").set_value(60).run()
    assert app.session_state["risk_settings"] == RiskSettings(0.6, ("acquaintance",), 1, 10_000)
    assert "Cannot assess" in text(app) and "A pass needs" in text(app)


def test_the_page_says_where_a_second_files_count_comes_from(town):
    assert "true pairs that were given" in text(open_page(town))
    assert "summed probabilities" in text(open_page(replace(town, truth=None)))


@pytest.mark.parametrize("attacker", ["same_period", "other_period"])
def test_overlap_works_on_a_simulated_attackers_data(town, attacker):
    app = open_page(Study(town.a), "overlap", simulated_attacker=attacker)
    assert "B is simulated" in text(app)
    assert app.get("plotly_chart")


def test_each_bar_is_as_long_as_its_share_and_waiting_attackers_keep_their_row(town):
    assessment = linkcore.assess(town.a, plan=Plan(QUICK)).assessment
    bars = attacker_bars(assessment, ["shape"], {"shape": "<b>"})
    widths = re.findall(r'class="lc-bar" style="width:([\d.]+)%', bars)
    assert [float(width) for width in widths] == pytest.approx(
        [100 * finding.count.exposed / 80 for finding in assessment.findings], abs=0.01
    )
    assert 'class="lc-limit" style="left:5.00%"' in bars
    assert bars.count("running…") == 1 and "&lt;b&gt;" in bars

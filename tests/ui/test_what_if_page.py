"""The What if and Report pages, and the state that they share."""

import gc
import weakref

import pytest
import test_verdict_page
from test_verdict_page import text as text_of

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.io.source import Upload
from linkcore.records.study import Study
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk import screening, workbench
from linkcore.ui.shared.intake import Intake
from linkcore.ui.shared.state import Visit

QUICK = RiskSettings(threshold=0.25, attackers=("acquaintance", "partner"))
PLAN = "format = 1\nthreshold = 0.25\n[attackers]\nrun = ['acquaintance']\n"


@pytest.fixture(scope="module")
def study():
    return Study(linkcore.simulate_town(100, seed=3).a)


def open_page(name, study, **state):
    return test_verdict_page.open_page(study, name, risk_settings=QUICK, **state)


def desk_of(app):
    return app.session_state["visit"].desk


def slide(app, **values):
    for name, value in values.items():
        app.select_slider(key=f"protect-{name}").set_value(value).run()


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def load_plan(app, text):
    app.file_uploader[0].set_value(("plan.toml", text.encode(), "text/plain")).run()


def test_sliders_change_the_verdict_and_a_pinned_scenario_comes_back(study):
    app = open_page("what_if", study)
    assert "Above your threshold" in text_of(app)
    slide(app, cell_m=20_000, window_min=10_080)
    assert "Below your threshold" in text_of(app)
    press(app, "Pin")
    press(app, "Reset")
    assert app.select_slider(key="protect-cell_m").value == 0
    assert "Cells of 20 km, times rounded to 7 days" in text_of(app)
    press(app, "Use")
    assert desk_of(app).protections == Protections(cell_m=20_000, window_min=10_080)


def test_there_is_no_pass_and_no_old_figure_until_every_attacker_has_run(study, monkeypatch):
    app = open_page("what_if", study)
    slide(app, cell_m=20_000)

    def interrupted(*arguments):
        raise SettingsError("Interrupted.")

    monkeypatch.setitem(workbench.TRACES.attackers, "partner", interrupted)
    slide(app, window_min=10_080)
    assert "No verdict yet" in text_of(app) and "Below your" not in text_of(app)
    assert "measuring" in app.get("plotly_chart")[0].proto.spec


def test_the_search_sets_the_sliders_and_lapses_with_the_threshold(study, monkeypatch):
    monkeypatch.setattr(screening, "_TRIALS", (30, 30))
    app = open_page("what_if", study)
    press(app, "Find the mildest release")
    assert desk_of(app).protections == desk_of(app).search.pick.protections
    assert "Below your threshold" in text_of(app) and "The mildest of" in text_of(app)
    app.number_input(key="risk-threshold").set_value(1.0).run()
    assert "The mildest of" not in text_of(app) and "Below your" not in text_of(app)


def test_new_data_drops_the_release_its_secret_and_the_pins(study):
    app = open_page("what_if", study)
    slide(app, noise_m=500)
    press(app, "Pin")
    old = desk_of(app)
    secret, release = (
        old.bench._secret,
        weakref.ref(old.bench.export(Plan(protections=old.protections))),
    )
    del old
    app.session_state["visit"] = Visit(study)
    app.run()
    gc.collect()
    assert release() is None and desk_of(app).bench._secret != secret
    assert (desk_of(app).pinned, desk_of(app).protections) == ([], Protections())


def test_place_ids_switch_the_position_sliders_off(study):
    frame = study.a.to_frame()
    by_id = linkcore.read(frame[["user", "time"]].assign(place=frame.lat.round(2).astype(str)))
    app = open_page("what_if", Study(by_id))
    slide(app, min_visitors=5)
    assert "people" in text_of(app)
    assert app.select_slider(key="protect-noise_m").disabled


def test_a_release_that_has_not_passed_is_exported_only_on_request(study):
    def can_export():
        buttons = app.get("download_button")
        return not next(b for b in buttons if "release" in b.proto.label).proto.disabled

    app = open_page("report", study)
    assert not can_export()
    next(box for box in app.checkbox if "although" in box.label).check().run()
    assert can_export()
    load_plan(app, f"{PLAN}[protections]\ncell_m = 100")
    assert not can_export()
    load_plan(app, f"{PLAN}[protections]\ncell_m = 20000\nwindow_min = 10080")
    assert can_export()


def test_a_loaded_plan_reads_the_file_again_or_changes_nothing(study):
    frame = study.a.to_frame()
    data = frame.assign(household=frame.user.cat.codes // 2).to_csv(index=False).encode()
    intake = Intake()
    intake.choose("A", Upload("data.csv", data))
    app = open_page("report", intake.read(), intake=intake)
    assert 'user = "user"' in app.code[0].value

    for wrong in (
        "[columns]\nuser = 'missing'\n[protections]\ncell_m = 900",
        "[protections]\ncel_m = 9",
    ):
        load_plan(app, PLAN + wrong)
        assert "Nothing was changed" in text_of(app)
        assert (desk_of(app).protections, app.session_state["risk_settings"]) == (
            Protections(),
            QUICK,
        )

    load_plan(app, f"{PLAN}[columns]\nuser = 'household'\n[protections]\ncell_m = 900")
    assert "of 50 people" in text_of(app) and "Cells of 900 m" in text_of(app)
    assert 'user = "household"' in app.code[0].value

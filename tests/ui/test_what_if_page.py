"""The What if and Report pages, and the state that they share."""

import gc
import weakref
from dataclasses import replace

import pytest
import test_verdict_page
from tables import boxes
from test_verdict_page import text as text_of

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.io.source import Upload
from linkcore.records.study import Study
from linkcore.release.method import Method
from linkcore.release.plan import Plan, plan_text
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.traces.examiner import TRACES
from linkcore.ui.shared.intake import Intake
from linkcore.ui.shared.plan_state import Choices
from linkcore.ui.shared.state import Visit

QUICK = RiskSettings(threshold=0.25, attackers=("acquaintance", "partner"))
PLAN = "format = 1\nthreshold = 0.25\n[attackers]\nrun = ['acquaintance']\n"


@pytest.fixture(scope="module")
def study():
    return Study(linkcore.simulate_town(100, seed=3).a)


def open_page(name, study, kind="traces", **state):
    choices = Choices(kind and Method(kind=kind))
    return test_verdict_page.open_page(study, name, risk_settings=QUICK, choices=choices, **state)


def protections_of(app):
    return app.session_state["choices"].method.protections


def desk_of(app):
    return app.session_state["visit"].desk


def slide(app, **values):
    for name, value in values.items():
        app.select_slider(key=f"protect-{name}").set_value(value).run()


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def load_plan(app, text):
    app.file_uploader[-1].set_value(("plan.toml", text.encode(), "text/plain")).run()


def test_sliders_change_the_verdict_and_a_pinned_scenario_comes_back(study):
    app = open_page("what_if", study)
    assert "Above your threshold" in text_of(app)
    slide(app, cell_m=20_000, window_min=10_080)
    assert "Below your threshold" in text_of(app)
    press(app, "Pin")
    press(app, "Reset")
    assert app.select_slider(key="protect-cell_m").value == 0
    assert "cells of 20 km, times rounded to 7 days" in text_of(app)
    press(app, "Use")
    assert protections_of(app) == Protections(cell_m=20_000, window_min=10_080)


def test_there_is_no_pass_and_no_old_figure_until_every_attacker_has_run(study, monkeypatch):
    app = open_page("what_if", study)
    slide(app, cell_m=20_000)

    def interrupted(*arguments):
        raise SettingsError("Interrupted.")

    monkeypatch.setitem(TRACES.attackers, "partner", interrupted)
    slide(app, window_min=10_080)
    assert "No verdict yet" in text_of(app) and "Below your" not in text_of(app)
    assert "Measuring…" in text_of(app)


def test_the_search_sets_the_sliders_and_lapses_with_the_threshold(study):
    app = open_page("what_if", study, kind=None)
    assert len(app.main.select_slider) == 4
    press(app, "Find the best release")
    assert protections_of(app) == desk_of(app).search.pick.method.protections
    assert "Below your threshold" in text_of(app) and "most useful" in text_of(app)
    app.number_input(key="risk-threshold").set_value(1.0).run()
    assert "most useful" not in text_of(app) and "Below your" not in text_of(app)


def test_new_data_drops_the_release_its_secret_and_the_pins_and_keeps_the_plan(study):
    app = open_page("what_if", study)
    slide(app, noise_m=500)
    press(app, "Pin")
    old = desk_of(app)
    secret = old.bench._secret
    release = weakref.ref(old.bench.export(Plan(protections=protections_of(app))))
    del old
    app.session_state["visit"] = Visit(study)
    app.run()
    gc.collect()
    assert release() is None and desk_of(app).bench._secret != secret
    assert (desk_of(app).pinned, protections_of(app)) == ([], Protections(noise_m=500))


def test_zones_replace_the_cells_and_a_bad_file_changes_nothing(study, tmp_path):
    app = open_page("what_if", study, kind=None)
    app.file_uploader[0].set_value(("zones.json", b"lat,lon", "text/plain")).run()
    assert "cannot be read" in text_of(app) and desk_of(app).bench.study.zones is None
    middle = study.a.to_frame().lon.median()
    zones = boxes(tmp_path / "z.json", west=(-9, 40, middle, 60), east=(middle, 40, 30, 60))
    app.file_uploader[0].set_value(("zones.json", zones.read_bytes(), "text/plain")).run()
    assert "2 zones" in text_of(app) and "Below your threshold" in text_of(app)
    assert len(app.main.select_slider) == 3


def test_an_earlier_release_on_the_report_page_counts_against_this_one(study, tmp_path):
    plan = {"release": "totals", "cell_m": 2000, "epsilon": 5, "threshold": 0.25}
    linkcore.write_release(linkcore.assess(study.a, **plan), tmp_path / "may.csv")
    app = open_page("report", study)
    load_plan(app, plan_text(linkcore.assess(study.a, **plan).plan))
    assert "Below your threshold" in text_of(app)
    files = [(path.name, path.read_bytes(), "text/plain") for path in tmp_path.iterdir()]
    app.file_uploader[0].set_value(files).run()
    assert "also hold: may.csv" in text_of(app) and "Above your threshold" in text_of(app)


def test_a_plan_that_does_not_fit_the_next_file_is_switched_off_with_a_word(study):
    app = open_page("what_if", study)
    slide(app, cell_m=20_000)
    app.session_state["visit"] = Visit(Study(by_place_id(study)))
    app.run()
    assert "do not fit this file" in text_of(app) and "Measuring" not in text_of(app)


def test_a_plan_loaded_before_the_file_is_applied_to_it(study):
    app = open_page("report", replace(study, synthetic=True))
    load_plan(app, f"{PLAN}[protections]\ncell_m = 900")
    app.session_state["visit"] = Visit(study)
    app.run()
    assert "cells of 900 m" in text_of(app)


def by_place_id(study):
    frame = study.a.to_frame()
    return linkcore.read(frame[["user", "time"]].assign(place=frame.lat.round(2).astype(str)))


def test_place_ids_switch_the_position_sliders_off(study):
    app = open_page("what_if", Study(by_place_id(study)))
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
        assert (protections_of(app), app.session_state["risk_settings"]) == (
            Protections(),
            QUICK,
        )

    load_plan(app, f"{PLAN}[columns]\nuser = 'household'\n[protections]\ncell_m = 900")
    assert "of 50 people" in text_of(app) and "cells of 900 m" in text_of(app)
    assert 'user = "household"' in app.code[0].value


def test_a_pass_that_lacks_what_the_recipient_needs_is_not_shown_as_done(study):
    app = open_page("what_if", study, kind=None)
    assert "Below your threshold" in text_of(app) and "too coarse" not in text_of(app)
    app.selectbox(key="need-period").set_value("hour").run()
    assert "too coarse for the recipient" in text_of(app)
    assert "needs the date and hour" in text_of(app) and "lc-verdict lc-warning" in text_of(app)
    report = test_verdict_page.open_page(
        study, "report", risk_settings=QUICK, choices=app.session_state["choices"]
    )
    assert "too coarse for the recipient" in text_of(report)

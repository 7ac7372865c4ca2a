import io

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from linkcore.cli.serve import DEMO_VARIABLE
from linkcore.core.paths import DASHBOARD_DIR
from linkcore.io.samples import SAMPLES
from linkcore.ui.data import sources


def table(header="user,time,lat,lon", date="2024-03-{:02}", position="48.85{},2.35"):
    rows = [
        f"u{person},{date.format(day)} 10:00,{position.format(person)}"
        for person in range(3)
        for day in range(1, 7)
    ]
    return "\n".join([header, *rows, ""]).encode()


def start(way=None):
    app = AppTest.from_file(str(DASHBOARD_DIR / "pages" / "data.py"), default_timeout=120)
    if way:
        app.session_state["generation"], app.session_state["source-0"] = "0", way
    return app.run()


def upload(app, slot, data, name="mine.csv"):
    field = next(u for u in app.file_uploader if u.key.startswith(f"upload-{slot}-"))
    field.set_value((name, data, "text/csv")).run()
    assert not app.exception


def click(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def choose(app, label, value):
    next(box for box in app.selectbox if box.label == label).set_value(value)


def shown(app):
    return " ".join(element.proto.body for element in app.get("html"))


def loaded(app):
    return app.session_state["visit"].study


def test_opens_on_a_sample_labelled_synthetic_and_can_switch_to_each_other():
    app = start()
    for sample in SAMPLES.values():
        app.radio[0].set_value(sample.title).run()
        assert not app.exception
        assert loaded(app).title == sample.title
        assert "Synthetic sample" in shown(app)


def test_one_uploaded_file_is_loaded_and_its_dropped_rows_are_listed():
    app = start(sources.UPLOAD)
    upload(app, "A", table() + b"u1,2024-03-09 10:00,north,2.35\n")
    assert loaded(app).b is None
    assert "Read 3 people in one file; 1 of 19 rows was dropped." in shown(app)
    assert "north" in app.dataframe[-1].value["Examples"][0]


def test_two_files_and_a_truth_make_one_study():
    app = start(sources.UPLOAD)
    upload(app, "truth", b"user_a,user_b\nu0,u1\nu1,u2\n")
    upload(app, "B", table(position="48.86{},2.35"))
    assert loaded(app).synthetic
    upload(app, "A", table())
    assert len(loaded(app).truth) == 2


def test_a_file_that_cannot_be_read_leaves_the_loaded_data_alone():
    app = start(sources.UPLOAD)
    upload(app, "A", table())
    before = loaded(app)
    upload(app, "B", b"nothing,useful\n")
    assert "lc-error" in shown(app)
    assert loaded(app) is before


def test_removing_a_file_that_could_not_be_read_costs_no_work():
    app = start(sources.UPLOAD)
    upload(app, "A", table())
    visit = app.session_state["visit"]
    upload(app, "B", b"nothing,useful\n")
    app.button("remove-B").click().run()
    assert app.session_state["visit"] is visit


def test_messages_name_no_command_line_flags():
    app = start(sources.UPLOAD)
    upload(app, "A", table(header="who,time,lat,lon"))
    assert "If it is one of them, say which." in shown(app)


def test_ambiguous_dates_are_asked_about_and_read_as_answered():
    app = start(sources.UPLOAD)
    upload(app, "A", table(date="{:02}/04/2024"))
    assert loaded(app).synthetic
    click(app, "Month first")
    assert list(loaded(app).a.to_frame().time.dt.month[:3]) == [1, 2, 3]


def test_swapped_coordinates_are_mended_with_one_click():
    app = start(sources.UPLOAD)
    upload(app, "A", table(position="139.69{},35.68"))
    click(app, "Swap latitude")
    assert set(loaded(app).a.lat) == {35.68}


def test_a_correction_applies_to_its_own_file_only():
    app = start(sources.UPLOAD)
    upload(app, "A", table())
    upload(app, "B", table(position="48.86{},2.35"))
    choose(app, "Time zone", "Europe/Paris")
    click(app, "Read file A again")
    study = loaded(app)
    assert [file.to_frame().time[0].hour for file in (study.a, study.b)] == [9, 10]


def test_towers_chosen_later_give_positions_to_a_file_of_tower_ids():
    app = start(sources.UPLOAD)
    upload(app, "A", table("user,time,tower_id", position="t{}"))
    assert loaded(app).a.lat is None
    upload(app, "towers", b"tower_id,lat,lon\nt0,48.1,2.1\nt1,48.2,2.2\nt2,48.3,2.3\n")
    assert sorted(set(loaded(app).a.lat)) == [48.1, 48.2, 48.3]


def test_a_sample_can_be_tried_without_losing_ones_files():
    app = start(sources.UPLOAD)
    upload(app, "A", table())
    app.session_state["source-0"] = sources.SAMPLE
    app.run().radio[0].set_value(SAMPLES["calls"].title).run()
    assert loaded(app).synthetic
    app.session_state["source-0"] = sources.UPLOAD
    click(app.run(), "Go back to my files")
    assert loaded(app).a.name == "mine.csv"


def test_forgetting_drops_the_files_and_all_results():
    app = start(sources.UPLOAD)
    upload(app, "A", table())
    app.session_state["picked person"] = "u1"
    click(app, "Forget my data")
    assert loaded(app).synthetic
    assert not app.session_state["intake"].choices
    assert "picked person" not in app.session_state
    assert "mine.csv" not in shown(app)


def test_a_pasted_path_is_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "paths_allowed", lambda: True)
    (tmp_path / "my trips.csv").write_bytes(table())
    app = start(sources.PATH)
    app.text_input[0].set_value(f' "{tmp_path / "my trips.csv"}"').run()
    assert loaded(app).a.name == "my trips.csv"


@pytest.mark.parametrize("way", [sources.UPLOAD, sources.PATH])
def test_a_demo_has_no_way_to_bring_files(way, monkeypatch):
    monkeypatch.setenv(DEMO_VARIABLE, "1")
    app = start(way)
    assert not app.exception
    assert not app.file_uploader
    assert not app.text_input


def test_the_header_row_is_picked_from_a_preview():
    app = start(sources.UPLOAD)
    upload(app, "A", b"user,time,lat,lon\n" + table(header="Wer,Wann,Nord,Ost"))
    preview = app.dataframe[0].value
    assert preview.loc[2].tolist() == ["Wer", "Wann", "Nord", "Ost"]
    choose(app, "Header row of file A", 2)
    app.run()
    for label, column in ("Person", "Wer"), ("Latitude", "Nord"), ("Longitude", "Ost"):
        choose(app, label, column)
    click(app, "Read file A again")
    assert (loaded(app).a.people, loaded(app).a.report.dropped) == (3, {})


def test_a_file_with_typed_columns_has_a_preview_and_no_header_to_pick():
    app = start(sources.UPLOAD)
    upload(app, "A", pd.read_csv(io.BytesIO(table())).to_parquet(), "mine.parquet")
    assert app.dataframe[0].value["user"][0] == "u0"
    assert not [box for box in app.selectbox if box.label.startswith("Header")]


def test_coordinates_beside_place_ids_get_a_warning():
    app = start(sources.UPLOAD)
    upload(app, "A", table())
    upload(app, "B", table("user,time,tower_id", position="t{}"), "calls.csv")
    assert "mine.csv has coordinates and calls.csv has place ids" in shown(app)


def test_a_truth_file_is_partial_until_it_is_called_complete():
    app = start(sources.UPLOAD)
    upload(app, "truth", b"user_a,user_b\nu0,u1\n")
    upload(app, "A", table())
    upload(app, "B", table(position="48.86{},2.35"))
    assert "count as unknown" in shown(app)
    next(box for box in app.checkbox if "every true pair" in box.label).check().run()
    assert loaded(app).truth.mentioned is None

import hashlib
import json
import secrets
from pathlib import Path

import pandas as pd
import pytest

import linkcore
from linkcore.cli import main
from linkcore.release.plan import read_plan

QUICK = "format = 1\nthreshold = 0.25\n[attackers]\nrun = ['acquaintance', 'home_work']\n"
PASSING = f"{QUICK}[protections]\ncell_m = 20000\nwindow_min = 10080\n"
NOISY = f"{QUICK}[protections]\nnoise_m = 50\nsampled_share = 0.8\n"


@pytest.fixture(scope="module")
def frame():
    return linkcore.simulate_town(100, seed=3).a.to_frame().assign(phone_model="X1")


@pytest.fixture(autouse=True)
def folder(frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.to_csv("data.csv", index=False)


@pytest.fixture
def assess(capsys):
    def run(*flags, plan=QUICK):
        Path("plan.toml").write_text(plan)
        status = main(["assess", "data.csv", "--plan", "plan.toml", "--json", *flags])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out else err

    return run


def test_no_flags_give_a_verdict_and_a_report_that_replaces_no_file(capsys):
    Path("linkcore-report.html").write_text("signed last year")
    assert main(["assess", "data.csv"]) == 0
    summary = capsys.readouterr().out
    assert summary.startswith("Above your threshold") and "linkcore-report-2.html" in summary
    assert Path("linkcore-report.html").read_text() == "signed last year"
    assert "Above your threshold" in Path("linkcore-report-2.html").read_text()


def test_a_failed_check_writes_the_report_and_no_export(assess):
    status, result = assess("--check", "--report", "r.html", "--export", "out.csv")
    assert (status, result["verdict"], result["people"]) == (1, "above_threshold", 100)
    assert {result[risk]["of"] for risk in ("singling_out", "linkability", "inference")} == {100}
    assert Path("r.html").exists() and not Path("out.csv").exists()


def test_a_passed_check_exports_what_the_report_describes(assess):
    status, result = assess("--check", "--report", "r.html", "--export", "out.csv", plan=PASSING)
    assert (status, result["verdict"]) == (0, "below_threshold")
    release = pd.read_csv("out.csv")
    assert list(release) == ["user", "time", "lat", "lon"]
    assert len(release) == result["usefulness"]["records_kept"]
    assert hashlib.sha256(Path("out.csv").read_bytes()).hexdigest() in Path("r.html").read_text()


def test_an_empty_release_fails_the_check(assess):
    status, result = assess("--check", plan=f"{QUICK}[protections]\nmin_visitors = 9999\n")
    assert (status, result["verdict"]) == (1, "cannot_assess")
    assert result["singling_out"]["exposed"] is None


def test_the_seed_repeats_the_figures_but_not_the_release(assess):
    assert assess("--seed=5", "--no-report", plan=NOISY) == assess(
        "--seed=5", "--no-report", plan=NOISY
    )
    for name in ("one.csv", "two.csv"):
        assess("--seed=5", "--no-report", "--even-if-failed", "--export", name, plan=NOISY)
    one, two = pd.read_csv("one.csv"), pd.read_csv("two.csv")
    assert not set(one.user) & set(two.user)
    assert set(one.time) != set(two.time)
    assert len(one.merge(two, on=["time", "lat", "lon"])) < 10


def test_the_secret_is_in_no_output(assess, monkeypatch):
    secret = b"thirty-two bytes nobody may see!"
    monkeypatch.setattr(secrets, "token_bytes", lambda count: secret)
    flags = "--report", "r.html", "--save-plan", "p.toml", "--even-if-failed", "--export"
    result = assess(*flags, "one.csv", plan=NOISY)
    assess(*flags, "two.csv", plan=NOISY)
    assert Path("one.csv").read_text() == Path("two.csv").read_text()
    written = str(result) + "".join(Path(n).read_text() for n in ("r.html", "p.toml", "one.csv"))
    forms = (
        secret.decode(),
        secret.hex(),
        *(str(int.from_bytes(secret, e)) for e in ("big", "little")),
    )
    assert not any(form in written for form in forms)


def test_the_plan_names_the_columns_and_a_flag_overrides_it(frame, assess):
    frame.rename(columns={"user": "k"}).assign(j=frame.index % 30).to_csv("data.csv", index=False)
    plan = f"{QUICK}[columns]\nuser = 'k'\n"
    assert assess("--no-report", plan=plan)[1]["people"] == 100
    assert assess("--no-report", "--user-col=j", "--save-plan=p.toml", plan=plan)[1]["people"] == 30
    assert read_plan("p.toml").columns.user_col == "j"


@pytest.mark.parametrize(
    ("flags", "plan", "message"),
    [
        (["--export", "./data.csv"], QUICK, "input files"),
        (["--report", "plan.toml"], QUICK, "input files"),
        (["--report", "x", "--export", "x"], QUICK, "name of their own"),
        (["--export", "."], QUICK, "folder"),
        (["--export", "x.xlsx"], QUICK, "cannot be written as .xlsx"),
        (["--report", "x.pdf"], QUICK, "cannot be written as .pdf"),
        (["--truth", "truth.csv"], QUICK, "file B"),
        (["--threshold", "5"], QUICK, "0.05"),
        (["--export", "x"], f"{QUICK}[protections]\nnoise = 500", "noise_m"),
        (["--export", "x", "--place-col", "phone_model"], NOISY, "place id"),
    ],
)
def test_a_slip_is_named_and_nothing_is_written(assess, flags, plan, message):
    before = Path("data.csv").read_bytes()
    status, error = assess(*flags, plan=plan)
    assert status == 2 and message in error
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "plan.toml"]
    assert Path("data.csv").read_bytes() == before


def test_a_failing_release_is_exported_only_on_request(assess):
    status, result = assess("--no-report", "--export", "out.csv")
    assert status == 1 and "export" not in result and not Path("out.csv").exists()
    assert result["unique_traces"] == result["ceiling"] == {"exposed": 100, "of": 100}
    assert result["attackers"]["partner"]["exposed"] > 90
    assert assess("--no-report", "--export", "out.csv", "--even-if-failed")[0] == 0
    assert Path("out.csv").exists()


def test_an_old_release_keeps_its_own_report(assess):
    flags = "--check", "--report", "r.html", "--export", "out.csv"
    assess(*flags, plan=PASSING)
    before = Path("r.html").read_bytes(), Path("out.csv").read_bytes()
    status, result = assess(*flags)
    assert (status, result["report"]) == (1, "r-2.html")
    assert assess("--report", "data.csv/r.html", "--export", "out.csv", plan=PASSING)[0] == 2
    assert (Path("r.html").read_bytes(), Path("out.csv").read_bytes()) == before
    assert not list(Path().glob(".*"))


def test_a_search_that_finds_nothing_leaves_a_saved_plan_alone(assess):
    Path("good.toml").write_text(PASSING)
    status, result = assess("--find-mildest", "--threshold=0.001", "--save-plan=good.toml")
    assert status == 0 and "plan" not in result
    assert Path("good.toml").read_text() == PASSING


def test_an_export_cannot_go_into_the_folder_that_is_read(frame, capsys):
    Path("data").mkdir()
    frame.to_csv("data/june.csv", index=False)
    assert main(["assess", "data", "--export", "data/release.csv", "--even-if-failed"]) == 2
    assert "would be read with them" in capsys.readouterr().err


def test_the_summary_names_earlier_releases_and_a_need_that_is_not_met(capsys):
    Path("plan.toml").write_text(
        "format = 2\nrelease = 'totals'\n[protections]\ncell_m = 5000\nmin_people = 10\n"
        "[need]\nperiod = 'hour'\n"
    )
    command = ["assess", "data.csv", "--plan", "plan.toml", "--report", "r.html"]
    main([*command, "--export", "may.csv", "--even-if-failed"])
    assert "also held" not in capsys.readouterr().out
    main([*command, "--previous", "may.csv"])
    summary = capsys.readouterr().out
    assert "The attackers also held: may.csv." in summary
    for text in summary, Path("r.html").read_text("utf-8"):
        assert "The recipient needs the date and hour" in text


TOTALS = "format = 2\nrelease = 'totals'\n[protections]\ncell_m = 5000\nmin_people = 10\n"


def test_a_plan_never_skips_a_file_whose_columns_have_other_names(frame, capsys):
    Path("months").mkdir()
    frame[200:].to_csv("months/1.csv", index=False)
    frame[:200].rename(columns={"time": "timestamp"}).to_csv("months/2.csv", index=False)
    Path("totals.toml").write_text(TOTALS)
    command = ["assess", "months", "--no-report", "--plan"]
    assert main([*command, "totals.toml", "--save-plan", "saved.toml"]) == 0
    assert len(linkcore.read("months", plan="saved.toml")) == len(linkcore.read("data.csv"))
    Path("named.toml").write_text(f"{TOTALS}[columns]\ntime = 'time'\n")
    assert main([*command, "named.toml"]) == 2
    assert "2.csv has no column 'time'" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["a" * 300, "~nobody-at-all/a", "a\0"], ids=["long", "~", "null"])
@pytest.mark.parametrize("flag", ["--export", "--report", "--zones", "--previous"])
def test_a_path_that_cannot_be_is_bad_input(assess, flag, name):
    assert assess(flag, name, plan=TOTALS)[0] == 2


def test_a_plan_is_not_saved_under_the_name_of_a_compressed_file(assess):
    assert assess("--save-plan", "saved.toml.gz", plan=TOTALS)[0] == 2


@pytest.mark.parametrize("name", ["old.parquet.gz", "OLD.TSV.XZ", "old.csv.bz2"])
def test_any_export_serves_as_an_earlier_release_and_keeps_its_note(assess, name):
    plan = f"threshold = 0.25\n{TOTALS}"
    assert assess("--export", name, "--no-report", plan=plan)[0] == 0
    assert assess("--previous", name, "--check", "--no-report", plan=plan)[0] == 0
    status, error = assess("--previous", name, "--report", f"{name}.note.txt", plan=plan)
    assert status == 2 and "input files" in error


@pytest.mark.parametrize(
    ("planned", "flags", "unit"),
    [("user = 'user'", ["--no-id"], "records"), ("no_id = true", ["--user-col", "user"], "people")],
)
def test_a_flag_overrides_what_the_plan_says_of_ids(assess, planned, flags, unit):
    assert assess(*flags, "--no-report", plan=f"{TOTALS}[columns]\n{planned}\n")[1]["unit"] == unit

from dataclasses import replace
from hashlib import sha256

import pytest

import linkcore
from linkcore import LinkcoreError


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(40, days=7)


@pytest.fixture(scope="module")
def source(town, tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "visits.csv"
    town.a.to_frame().to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def failed(source):
    return linkcore.assess(linkcore.read(source))


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(linkcore, name).__doc__ for name in linkcore.__all__)


def test_truth_for_the_files_in_the_other_order_is_refused(town):
    with pytest.raises(LinkcoreError, match="in that order"):
        linkcore.evaluate(linkcore.link(town.b, town.a, "hist"), town.truth)
    with pytest.raises(LinkcoreError, match="in that order"):
        linkcore.assess(town.b, town.a, truth=town.truth)
    with pytest.raises(LinkcoreError, match="in that order"):
        linkcore.analyse_graphs(town.b, second=town.a, truth=town.truth)


def test_truth_without_a_second_file_is_refused(town):
    with pytest.raises(LinkcoreError, match="give the second"):
        linkcore.assess(town.a, truth=town.truth)


@pytest.mark.parametrize("name", ["assess", "analyse_graphs", "mobility_graphs", "measure_unicity"])
def test_a_path_in_place_of_records_points_to_read(name):
    with pytest.raises(LinkcoreError, match=r"linkcore\.read"):
        getattr(linkcore, name)("visits.csv")


def test_links_say_when_the_files_never_meet(town):
    swapped = replace(town.b, lat=town.b.lon, lon=town.b.lat)
    assert "swapped" in linkcore.link(town.a, swapped, "hist").notices[0]
    assert not linkcore.link(town.a, town.b, "hist").notices


def test_a_failed_release_is_written_only_on_request(failed, tmp_path):
    release, report = tmp_path / "release.csv", tmp_path / "report.html"
    with pytest.raises(LinkcoreError, match="has not passed"):
        linkcore.write_release(failed, release)
    assert not release.exists()
    digest = linkcore.write_release(failed, release, even_if_failed=True)
    assert digest == sha256(release.read_bytes()).hexdigest()
    linkcore.write_report(failed, report, export_sha256=digest)
    assert digest in report.read_text(encoding="utf-8")


def test_the_file_that_was_read_is_never_overwritten(failed, source):
    before = source.read_bytes()
    with pytest.raises(LinkcoreError, match="input"):
        linkcore.write_release(failed, source, even_if_failed=True)
    with pytest.raises(LinkcoreError, match="input"):
        linkcore.write_report(failed, source)
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    ("function", "files"),
    [("assess", 1), ("measure_unicity", 1), ("analyse_graphs", 1), ("link", 2), ("read", 1)],
)
def test_an_unknown_keyword_is_an_error_that_the_user_can_mend(function, files):
    with pytest.raises(linkcore.LinkcoreError, match="no setting named 'cel_size'"):
        getattr(linkcore, function)(*[linkcore.load_sample("sparse").a] * files, cel_size=5)


@pytest.mark.parametrize(
    "columns",
    ["place = 'venue'", "user = 'other'", "timezone = 'Asia/Tokyo'", "swap_lat_lon = true"],
)
def test_a_plan_and_records_that_disagree_are_refused(columns, tmp_path):
    frame = linkcore.simulate_town(20, days=3).a.to_frame()
    frame = frame.assign(venue="v" + frame.lat.round(2).astype(str), other=frame.index % 7)
    (plan := tmp_path / "plan.toml").write_text(f"format = 1\n[columns]\n{columns}")
    with pytest.raises(linkcore.LinkcoreError, match="was not read that way"):
        linkcore.assess(linkcore.read(frame), plan=plan)
    assert linkcore.assess(linkcore.read(frame, plan=plan), plan=plan).verdict


def test_results_show_as_one_line_in_a_notebook(town):
    linkage = linkcore.link(town.a, town.b, "hist")
    assert f"{len(linkage)} links" in repr(linkage)
    for result in town, linkage, linkcore.analyse_graphs(town.a, max_n=3, kernels="degree"):
        assert len(repr(result)) < 400

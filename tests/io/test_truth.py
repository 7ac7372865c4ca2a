"""Truth files that list only some pairs, or list them the other way round."""

import json

import pandas as pd
import pytest

import linkcore
from linkcore.cli import main
from linkcore.io.source import Upload
from linkcore.release.plan import parse_plan

SIDE = "user,time,place\n" + "".join(f"{{}}{i},2024-03-0{d},p{i}\n" for i in "123" for d in "12")


def accounts(*ids):
    rows = [{"user": user, "time": "2024-03-01", "place": "x"} for user in ids]
    return linkcore.read(pd.DataFrame(rows))


def truth_of(text, a, b, **options):
    return linkcore.read_truth(Upload("truth.csv", text.encode()), a, b, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("pair")
    assert main(["simulate", "--people", "300", "--out", str(path)]) == 0
    pd.read_csv(path / "truth.csv", dtype=str)[::5].to_csv(path / "some.csv", index=False)
    return path


@pytest.mark.parametrize("header", ["user_a,user_b\n", "x,y\n", ""])
def test_numeric_ids_take_the_order_under_which_most_match(header):
    a, b = accounts(*range(1, 21)), accounts(*range(18, 38))
    pairs = [(18, 19), (19, 18), *((i, i + 20) for i in range(1, 18))]
    truth = truth_of(header + "".join(f"{in_b},{in_a}\n" for in_a, in_b in pairs), a, b)
    found = zip(a.user_ids[truth.a], b.user_ids[truth.b], strict=True)
    assert sorted((int(x), int(y)) for x, y in found) == sorted(pairs)
    assert "other order" in truth.notices[0]


def test_ids_that_fit_either_order_get_a_notice_unless_the_columns_are_named():
    a = b = accounts(1, 2, 3)
    assert "either order" in truth_of("1,2\n2,3\n3,1\n", a, b).notices[0]
    assert not truth_of("user_a,user_b\n1,2\n2,3\n3,1\n", a, b).notices


@pytest.mark.parametrize(
    ("pairs", "complete", "unknown", "precision"),
    [
        ("a1,b1\n", False, 2, 1),
        ("a1,b1\n", True, 0, 1 / 3),
        ("a1,b1\na2,\n", False, 1, 1 / 2),
        ("a1,b2\n", False, 1, 0),
    ],
)
def test_links_between_unmentioned_people_are_unknown(pairs, complete, unknown, precision):
    a, b = (linkcore.read(Upload("f.csv", SIDE.replace("{}", s).encode())) for s in "ab")
    truth = truth_of("user_a,user_b\n" + pairs, a, b, complete=complete)
    found = linkcore.evaluate(linkcore.link(a, b, "hist"), truth)
    point = found.at(float("-inf"))
    assert (point.links, found.unknown.sum(), point.precision) == (3, unknown, precision)


def test_a_fifth_of_the_truth_gives_about_the_precision_of_all_of_it(folder, capsys):
    def figures(truth, *flags):
        capsys.readouterr()
        files = (str(folder / name) for name in ("a.csv", "b.csv"))
        assert main(["link", *files, "--json", "--truth", str(folder / truth), *flags]) == 0
        return json.loads(capsys.readouterr().out)

    whole, some = figures("truth.csv"), figures("some.csv")
    assert some["precision"] == pytest.approx(whole["precision"], abs=0.1)
    assert some["unknown"] > some["links"] / 2
    as_complete = figures("some.csv", "--complete-truth")
    assert (as_complete["unknown"], as_complete["precision"]) == (
        0,
        some["correct"] / some["links"],
    )


def test_a_partial_truth_does_not_hide_the_risk_from_the_verdict(folder):
    a, b = (linkcore.read(folder / name) for name in ("a.csv", "b.csv"))
    plan = parse_plan('format = 2\n[attackers]\nrun = ["acquaintance"]')

    def exposed(name, complete):
        truth = linkcore.read_truth(folder / name, a, b, complete=complete)
        findings = linkcore.assess(a, b, truth=truth, plan=plan).assessment.findings
        return next(f.count.exposed for f in findings if f.attacker == "second_file")

    assert exposed("some.csv", False) == pytest.approx(exposed("truth.csv", True), rel=0.2)

import json

import pytest

from linkcore.cli import build_parser
from linkcore.core.errors import LinkcoreError

ROWS = """user,time,lat,lon
007,2024-03-01T10:00:00Z,51.5,0.0
007,2024-03-01T12:00:00Z,51.6,0.0
7,2024-03-01T10:00:00Z,51.6,0.0
7,2024-03-01T12:00:00Z,51.5,0.0
c,2024-03-01T10:00:00Z,51.5,0.0
c,2024-03-01T12:00:00Z,51.9,0.0
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "in.csv").write_text(ROWS)
    return tmp_path / "in.csv"


def unicity(*words):
    args = build_parser(["unicity"]).parse_args(["unicity", *map(str, words)])
    assert args.run(args) == 0


def test_worst_case_risk_is_written_for_each_person(path, capsys):
    out = path.with_name("risk.csv")
    unicity(path, "--points", 1, "--worst-case", "--out", out)
    assert out.read_text().split() == ["user,risk", "007,0.5", "7,0.5", "c,1"]
    assert "1 of 3 people" in capsys.readouterr().out


@pytest.mark.parametrize(("options", "unique"), [((), 1), (("--window-min", 60), 3)])
def test_times_count_only_with_a_window(path, capsys, options, unique):
    unicity(path, "--points", 2, "--json", *options)
    figures = json.loads(capsys.readouterr().out)
    assert (figures["users"], figures["unique"]) == (3, unique)


def test_the_input_is_never_overwritten(path):
    with pytest.raises(LinkcoreError):
        unicity(path, "--out", path)
    assert path.read_text() == ROWS

"""docs/lesson.md gives the answers that the code does."""

import re
from pathlib import Path

import numpy as np

from linkcore.lesson.counting import counted_towns
from linkcore.lesson.narrowing import narrowing
from linkcore.lesson.protecting import TRIALS, try_protection
from linkcore.lesson.shapes import shapes
from linkcore.lesson.six_people import ACCOUNTS, CLINIC, PEOPLE, STATION, six_people
from linkcore.lesson.town import town

PLAN = (Path(__file__).parents[2] / "docs" / "lesson.md").read_text("utf-8")
ROWS = [line.strip("| ").split(" | ") for line in re.findall(r"^\| \d.*", PLAN, re.M)]


def answers(step):
    return [row[-1] for row in ROWS if row[0] == str(step)]


def test_the_six_steps_fill_ten_minutes():
    assert {row[0] for row in ROWS} == set("123456")
    assert sum(float(row[1]) for row in ROWS) == 10


def test_who_is_who():
    puzzle = six_people()
    pairs = (PEOPLE[a] + ACCOUNTS[b] for a, b in enumerate(puzzle.all_at_once))
    c_with_5 = PEOPLE.index("C"), ACCOUNTS.index("5")
    working = " + ".join(map(str, puzzle.terms(*c_with_5)))
    assert answers(1) == [", ".join(pairs), f"{working} = {puzzle.scores[c_with_5]}"]


def test_the_sightings():
    found, people = narrowing(), town().people
    assert answers(2) == [
        ", ".join(map(str, [people, *(seen.candidates for seen in found.sightings)])),
        f"{found.alone_if_vague} of {people} by day and 1 km; "
        f"{found.alone_if_sharp} by hour and 500 m",
    ]


def test_rare_places_and_matching():
    puzzle = six_people()
    (loser, owner), visits, points = puzzle.rivals, puzzle.visits, puzzle.points
    assert answers(3) == [
        f"The clinic has {visits[CLINIC]} records and the station {visits[STATION]}, "
        f"so {points[CLINIC]} beats {2 * points[STATION]}",
        f"{PEOPLE[loser]} and {PEOPLE[owner]} both claim account "
        f"{ACCOUNTS[puzzle.one_by_one[owner]]}; {puzzle.right(puzzle.one_by_one)} of 6 are right",
        f"{PEOPLE[loser]}, to account {ACCOUNTS[puzzle.all_at_once[loser]]}; "
        f"{puzzle.right(puzzle.all_at_once)} of 6 are right, "
        f"with {puzzle.total(puzzle.all_at_once):.1f} points",
    ]


def test_the_formula_for_points():
    puzzle = six_people()
    assert "ln(1 + 120 / n)" in PLAN
    assert (np.log(1 + 120 / puzzle.visits).round(1) == puzzle.points).all()


def test_the_shapes():
    found, people = shapes(), town().people
    assert answers(4) == [
        f"{found.unique[6]} of {people} with 6 places; {found.unique[8]} with 8",
        f"{found.recognised} of {people}",
    ]


def test_the_protections():
    outcomes = (try_protection(name, trial.strongest) for name, trial in TRIALS.items())
    assert answers(5) == [
        f"{o.singled_out} of {o.people}, with {1 - o.heat_map_error:.0%} of the heat map intact"
        for o in outcomes
    ]
    questions = [row[2] for row in ROWS if row[0] == "5"]
    for question, trial in zip(questions, TRIALS.values(), strict=True):
        assert question.startswith(trial.action.format(trial.strongest))


def test_the_counts():
    plain, large, noisy = counted_towns()
    assert answers(6) == [
        f"{plain.alone} of {town().people} are alone in a square",
        f"{large.alone} are alone, but subtracting finds {large.detected}; "
        f"{1 - large.heat_map_error:.0%} of the heat map is intact",
        f"Subtracting finds {noisy.detected}; "
        f"{1 - noisy.heat_map_error:.0%} of the heat map is intact",
    ]
    assert plain.squares["count"].min() == 1 and large.squares["count"].min() >= 10

"""The tour's examples show what they claim to, by independent working."""

from itertools import permutations

import networkx as nx
import numpy as np
import pytest

from linkcore.core.geometry import cell_keys
from linkcore.graphs.analysis import mobility_graphs, unique_graph_count
from linkcore.lesson import six_people as six
from linkcore.lesson.narrowing import narrowing
from linkcore.lesson.protecting import PREDICTIONS, TRIALS, TrialResult, try_protection
from linkcore.lesson.shapes import PLACES_DRAWN, shapes
from linkcore.lesson.town import from_centre_km, town
from linkcore.linkage.attacks import run_attack
from linkcore.linkage.paper.poisson import pair_scores
from linkcore.records.table import DAY_US
from linkcore.simulation.accounts import START_US


@pytest.fixture
def puzzle():
    return six.six_people()


def test_the_hand_scores_are_the_poisson_attacks_less_a_constant(puzzle):
    links = run_attack("poisson", *six.puzzle_files(), six.SETTINGS)
    assert (puzzle.truth[links.a] == links.b).sum() == 6
    exact = pair_scores(links.model, *np.divmod(np.arange(36), 6)).reshape(6, 6)
    assert exact - exact[0, 0] == pytest.approx(puzzle.scores, abs=0.1)


def test_no_true_pair_is_in_two_places_on_one_day(puzzle):
    own = puzzle.accounts[puzzle.truth]
    both_seen = (own != six.UNSEEN) & (puzzle.people != six.UNSEEN)
    assert (own == puzzle.people)[both_seen].all()


def test_one_day_at_the_clinic_outweighs_two_at_the_station(puzzle):
    person = puzzle.rare_visitor
    right, decoy = puzzle.truth[person], puzzle.runner_up(person)
    assert list(puzzle.people[person, puzzle.shared_days(person, right)]) == [six.CLINIC]
    assert list(puzzle.people[person, puzzle.shared_days(person, decoy)]) == [six.STATION] * 2
    assert puzzle.scores[person, right] > puzzle.scores[person, decoy]


def test_one_by_one_goes_wrong_without_any_tie_to_blame(puzzle):
    ordered = np.sort(puzzle.scores, axis=1)
    assert (ordered[:, -1] > ordered[:, -2]).all()
    assert (puzzle.one_by_one == puzzle.scores.argmax(axis=1)).all()
    assert puzzle.right(puzzle.one_by_one) == 5


def test_crossing_off_taken_accounts_goes_wrong_too(puzzle):
    free, choices = list(range(6)), []
    for scores in puzzle.scores:
        choices.append(free.pop(scores[free].argmax()))
    assert puzzle.right(np.array(choices)) < 5


def test_the_truth_alone_has_the_highest_total_of_all_pairings(puzzle):
    scores = puzzle.scores
    totals = {order: scores[range(6), order].sum() for order in permutations(range(6))}
    *_, second, best = sorted(totals, key=totals.get)
    assert best == tuple(puzzle.truth) == tuple(puzzle.all_at_once)
    assert totals[best] > totals[second] + 1


def test_the_candidates_are_those_with_a_record_at_every_sighting():
    records, found = town(), narrowing()
    cell = cell_keys(records.lat, records.lon, 1000.0)
    day = (records.time_us - START_US) // DAY_US + 1
    position, left = from_centre_km(records.lat, records.lon), set(range(records.people))
    for seen in found.sightings:
        square = cell[np.abs(position - seen.position_km).argmin()]
        left &= set(records.person[(cell == square) & (day == seen.day)])
        assert left == set(np.flatnonzero(seen.fits))
    assert left == {found.target}


def test_the_drawn_shapes_are_their_owners_and_nobody_elses():
    graphs = list(mobility_graphs(town(), top_n=PLACES_DRAWN).values())
    for routine in shapes().routines:
        drawn = nx.DiGraph(zip(routine.source, routine.target, strict=True))
        owners = [i for i, graph in enumerate(graphs) if nx.is_isomorphic(drawn, graph)]
        assert owners == [routine.person]
        assert len(set(routine.positions_km)) == PLACES_DRAWN
    assert shapes().unique[PLACES_DRAWN] == unique_graph_count(town(), PLACES_DRAWN)


def test_every_position_of_every_slider_is_a_valid_protection():
    for trial in TRIALS.values():
        positions = range(0, trial.strongest + 1, trial.step)
        assert len(set(map(trial.protections, positions))) == len(positions)
        assert positions[-1] == trial.strongest


def test_each_prediction_comes_true_for_one_protection():
    outcomes = (try_protection(name, trial.strongest) for name, trial in TRIALS.items())
    assert {outcome.prediction for outcome in outcomes} == set(PREDICTIONS)
    assert TrialResult(500, 500, 0, 1).prediction == "Over two thirds"

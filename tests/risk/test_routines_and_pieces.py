"""Linking with data that shares no visit with the release, and with many pseudonyms a person."""

from dataclasses import replace

import numpy as np
import pytest
from crowds import MONDAY_US, commuters, ids, share_exposed

import linkcore
from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.blocking import keep_best_people
from linkcore.attack.likelihood.linking import link
from linkcore.attack.traces.matchers import match_with, match_within_periods
from linkcore.records.build import build_records, take_rows
from linkcore.records.table import DAY_US, HOUR_US
from linkcore.release.method import Method
from linkcore.release.protections import Protections
from linkcore.release.publish import publish


def release_of(records, **protections):
    return publish(records, Method(Protections(**protections)), b"0" * 32)


def shift_workers(hours, places):
    """Person i is at `places[i][k]` at `hours[i][k]` o'clock, every day for four weeks."""
    person, day, visit = np.indices((len(hours), 28, len(hours[0]))).reshape(3, -1)
    time_us = MONDAY_US + day * DAY_US + np.array(hours)[person, visit] * HOUR_US
    place = np.array(places, np.int32)[person, visit]
    return build_records(ids(len(hours)), person, time_us, place=place, place_ids=ids(3, "p"))


def test_people_at_one_place_are_told_apart_by_their_hours():
    hours = [(a, b) for a in range(0, 24, 2) for b in range(a + 2, 24, 2)]
    records = shift_workers(hours, [(0, 0)] * len(hours))
    assert share_exposed("other_period", records) > 0.9
    assert share_exposed("other_period", records, window_min=1440) < 0.1


def test_people_with_the_same_places_and_hours_are_told_apart_by_their_order():
    orders = [(0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)]
    assert share_exposed("other_period", shift_workers([(2, 10, 18)] * 6, orders)) == 1


@pytest.mark.parametrize("seed", range(3))
def test_each_pseudonym_keeps_its_best_people_over_all_blocks(seed):
    scores = np.random.default_rng(seed).normal(size=(23, 40)).astype(np.float32)
    people, kept = np.zeros((4, 40), np.int32), np.full((4, 40), -np.inf, np.float32)
    for first in range(0, 23, 5):
        keep_best_people(scores[first : first + 5], first, people, kept)
    assert (people == np.argsort(-scores, axis=0)[:4]).all()
    assert (kept == -np.sort(-scores, axis=0)[:4]).all()


@pytest.mark.parametrize("known_people", [1, 3, 30])
def test_every_daily_pseudonym_of_a_known_person_is_claimed(known_people):
    records = commuters(30, 10, width_m=200_000, every_h=4)[0]
    is_early = records.time_us < MONDAY_US + 5 * DAY_US
    release = release_of(take_rows(records, ~is_early), rotation_days=1)
    known = take_rows(records, is_early & (records.person < known_people))
    claims = link(release.publication, Auxiliary(known, overlap=0, coverage=known_people / 30))
    is_right = release.provenance.owner[claims.pseudonym] == claims.person
    assert is_right.sum() == 5 * known_people


def test_combined_gives_one_person_several_traces_only_if_they_are_in_pieces():
    town = linkcore.simulate_town(60, seed=2)
    traces = release_of(town.a).publication
    records = traces.records
    piece = 2 * records.person + (records.time_us > np.median(records.time_us))
    kept, piece = np.unique(piece, return_inverse=True)
    pieces = replace(records, person=piece.astype(np.int32), user_ids=ids(len(kept)))
    traces = replace(traces, records=pieces)
    (one_each,) = match_with(["combined"], traces, town.b, 0)
    _, several = match_with(["combined"], traces, town.b, 0, in_pieces=True)
    assert np.bincount(one_each.person).max() == 1
    sure = several.person[several.probability > 0.9]
    assert (np.bincount(sure) == 2).sum() > 10


def test_times_are_spread_only_within_periods_of_more_than_an_hour():
    town = linkcore.simulate_town(60, seed=2)
    for minutes, attacks in (60, 0), (1440, 1):
        release = release_of(town.a, window_min=minutes)
        found = list(match_within_periods(release.publication, town.b, 0))
        assert len(found) == attacks
    true = dict(zip(town.truth.b, town.truth.a, strict=True))
    named = release.provenance.owner[found[0].pseudonym[:20]]
    assert np.mean(named == [true[person] for person in found[0].person[:20]]) >= 0.9

"""Works out from a real second file how its visits relate to the published ones.

Nobody says how exact such a file is, or how many of its visits the other file saw. The attacker
starts from three guesses, and then fits the scales to its surest links.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.claims import Claims
from linkcore.attack.likelihood.linking import candidates_to_link, claims_from
from linkcore.attack.likelihood.ratios import find_candidates
from linkcore.linkage.combined.clock import find_offset
from linkcore.linkage.combined.traces import trace_pair
from linkcore.records.build import take_rows
from linkcore.records.table import Records
from linkcore.release.publication import Traces

_GUESSES = (0.0, 200.0, 20.0), (0.15, 200.0, 20.0), (0.9, 0.0, 0.0)
"""Of `overlap`, `error_m` and `error_min`: habits alone, rough coincidences, and shared rows."""
_LADDERS = {
    "error_min": (0.0, 3.0, 20.0, 80.0),
    "error_m": (0.0, 40.0, 200.0, 800.0),
    "overlap": (0.02, 0.15, 0.5, 0.9),
}
_PAIRS_TO_FIT = 10, 60
"""The fewest and the most."""
_COVERAGE = 0.7
_CAUTION, _CAUTION_WITH_PIECES = 1.5, 2.2
"""Divides the log likelihood ratios. Two services differ more than the model allows for, and among
many short-lived pseudonyms some fit well by luck."""


def link_file(traces: Traces, second: Records, seed: int) -> Iterator[Claims]:
    """The claims under each guess, and then under the fitted scales."""
    second = replace(second, by_place=traces.records.by_place)
    if not traces.channel.pseudonym_us:
        second = find_offset(trace_pair(traces.records, second, seed)).correct(second)
    attempts = []
    for overlap, error_m, error_min in _GUESSES:
        known = Auxiliary(
            second,
            overlap,
            typical_records=len(second) / second.people,
            error_m=error_m,
            error_min=error_min,
            most_visits=200,
            coverage=_COVERAGE * min(1, second.people / _people(traces)),
        )
        attempts.append((_link(traces, known), known))
        yield attempts[-1][0]
    claims, known = max(attempts, key=lambda attempt: _sure(attempt[0]))
    if _sure(claims) >= _PAIRS_TO_FIT[0]:
        yield _link(traces, _fitted(traces, replace(known, overlap=0.15), claims))


def _people(traces: Traces) -> int:
    """The fewest that there can be."""
    first_us = traces.records.time_us[traces.records.starts[:-1]]
    return int(np.unique(traces.channel.pseudonym_period(first_us), return_counts=True)[1].max())


def _sure(claims: Claims) -> int:
    return int((np.asarray(claims.probability) > 0.9).sum())


def _link(traces: Traces, known: Auxiliary) -> Claims:
    found = candidates_to_link(traces, known)
    caution = _CAUTION_WITH_PIECES if traces.channel.pseudonym_us else _CAUTION
    return claims_from(replace(found, log_ratio=found.log_ratio / caution), traces, known)


def _fitted(traces: Traces, known: Auxiliary, claims: Claims) -> Auxiliary:
    """The scales, one after another, under which the surest links are likeliest."""
    sure = np.arange(0, _sure(claims), _sure(claims) // _PAIRS_TO_FIT[1] + 1)
    (people, person), (pseudonyms, pseudonym) = (
        np.unique(side[sure], return_inverse=True) for side in (claims.person, claims.pseudonym)
    )
    some = replace(
        traces, records=take_rows(traces.records, np.isin(traces.records.person, pseudonyms))
    )
    theirs = take_rows(known.records, np.isin(known.records.person, people))

    def fit(guess: Auxiliary) -> float:
        found = find_candidates(some, replace(guess, records=theirs), len(pseudonyms))
        pairs = found.person[found.seat] * len(pseudonyms) + found.pseudonym
        is_link = np.isin(pairs, person * len(pseudonyms) + pseudonym)
        return float(np.sqrt(found.log_ratio[is_link].clip(0)).sum())

    for name, ladder in _LADDERS.items():
        changes: list[dict[str, Any]] = [{name: value} for value in ladder]
        known = max((replace(known, **change) for change in changes), key=fit)
    return known

"""Runs the linkage attacks for one attacker, and counts the links that can be relied on."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from linkcore.attack.stitching import terms_of
from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.linkage.attacks import ATTACKS, DEFAULT_ATTACK, run_attack
from linkcore.linkage.evaluation import precise_run
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import DEFAULT_CELL_M, DEFAULT_WINDOW_MIN, Resolution
from linkcore.records.build import take_rows
from linkcore.records.study import Truth
from linkcore.records.table import Records
from linkcore.release.released import Released
from linkcore.risk.adapt import View, as_published, averaged, blur_m, rejoined
from linkcore.risk.counts import NEARLY_ALL
from linkcore.risk.direct import likeliest_owners
from linkcore.risk.draws import sample_of_people
from linkcore.risk.elimination import eliminate, shares_shown

PRECISION = 0.9
MOST_TARGETS = 3000
"""The people whom an attack looks for if its cost grows with the square of the crowd."""
_FEW = 0.5
_FINE_CELL_M = 100.0
_TRACES_PER_PERSON = 3
_TERMS_LINKED = 4
_BY_TIME = "poisson"


@dataclass(frozen=True, eq=False)
class Attempt:
    exposure: Floats
    """For each original person; NaN if not drawn as a target."""
    method: str = ""

    @property
    def exposed(self) -> float:
        return float(np.nanmean(self.exposure)) * len(self.exposure)


def views_to_link(released: Released, seed: int) -> list[View]:
    """The rejoined release, and the same with its noise averaged. Scraps of traces are left out."""
    views = [rejoined(released, seed), averaged(released, seed)]
    most = _TRACES_PER_PERSON * released.original.people
    return [_longest(view, most, seed) for view in views if view is not None]


def _longest(view: View, most: int, seed: int) -> View:
    if view.records.people <= most:
        return view
    kept = most_confident_first(view.records.records_per_person.astype(float), seed)[:most]
    return view.keep(np.isin(view.records.person, kept))


def strongest_attempt(
    released: Released, files: list[tuple[Records, Truth]], seed: int, rows: Flags | None = None
) -> Attempt:
    """The most successful attack with any version of the attacker's file, on these original rows.

    No attack is the strongest on all data, so a verdict cannot rest on one. The truth scores the
    attacks and so picks among them, but none of them sees it.
    """
    people = released.original.people
    views, pieces = views_to_link(released, seed), as_published(released)
    if rows is not None:
        pieces, *views = (view.keep(rows[view.source_row]) for view in (pieces, *views))
    views = [view for view in views if len(view.records)]
    findable = np.unique(np.concatenate([truth.a for _, truth in files]))
    possible = np.isin(findable, pieces.owner).sum()
    best = Attempt(np.zeros(people))

    def slow(own: Records, truth: Truth) -> Iterator[Attempt]:
        others = [name for name in ATTACKS if name not in (DEFAULT_ATTACK, _BY_TIME)]
        for view in views:
            yield from _binned(others, view, own, truth, released, seed)

    def attempts() -> Iterator[Attempt]:
        for own, truth in files:
            for view in [pieces, *views] if released.rotation_days else []:
                yield from _directly(view, own, truth, released, seed)
            yield from _by_elimination(pieces, own, truth, released, seed)
            for view in views:
                if _overlap_in_time(view.records, own):
                    yield from _binned([_BY_TIME], view, own, truth, released, seed)
                yield _scored(default_attack(view, own, seed), view, truth, people)
        for own, truth in files:
            if own.people <= MOST_TARGETS:
                yield from slow(own, truth)
            elif best.exposed < _FEW * possible:
                is_target = sample_of_people(people, MOST_TARGETS, seed)
                some = _only_targets(own, truth, is_target, seed)
                for attempt in chain(_by_elimination(pieces, *some, released, seed), slow(*some)):
                    yield Attempt(np.where(is_target, attempt.exposure, np.nan), attempt.method)

    for attempt in attempts():
        best = max(best, attempt, key=lambda found: found.exposed)
        if best.exposed >= NEARLY_ALL * possible:
            break
    return best


def estimated_exposure(released: Released, files: list[Records], seed: int) -> Floats:
    """Without true pairs: the default attack's probabilities, over the longest run that averages
    90%. Rotated pseudonyms are linked rejoined, and also term by term in the busiest terms."""
    tactics = [[view] for view in views_to_link(released, seed)]
    if released.rotation_days:
        pieces, term = as_published(released), terms_of(released.records, released.rotation_days)
        busiest = np.argsort(-np.bincount(term), kind="stable")[:_TERMS_LINKED]
        tactics.append([pieces.keep(term[pieces.records.person] == one) for one in busiest])
    estimates = []
    for own in files:
        for views in tactics:
            found = [(view, default_attack(view, own, seed)) for view in views]
            person = np.concatenate([view.owner[links.a] for view, links in found])
            chance = np.concatenate([np.asarray(links.probability) for _, links in found])
            order = np.argsort(-chance, kind="stable")
            estimates.append(
                reliably_linked(person[order], chance[order], released.original.people)
            )
    return max(estimates, key=np.sum)


def default_attack(view: View, own: Records, seed: int) -> Linkage:
    return run_attack(DEFAULT_ATTACK, view.records, own, LinkSettings(seed=seed))


def _binned(
    names: list[str], view: View, own: Records, truth: Truth, released: Released, seed: int
) -> Iterator[Attempt]:
    """Each attack at a usual and a fine cell size that suit the release."""
    least_m = max(released.cell_m or 0, view.noise_m or 0)
    sizes_m = {max(least_m, DEFAULT_CELL_M), max(least_m, _FINE_CELL_M)}
    has_cells = not (own.by_place or own.towers)
    window_min = max(released.window_min or 0, DEFAULT_WINDOW_MIN)
    for cell_m in sorted(sizes_m, reverse=True)[: 1 + has_cells if len(own) else 0]:
        settings = LinkSettings(Resolution(cell_m, window_min), seed)
        for name in names:
            links = run_attack(name, view.records, own, settings)
            yield _scored(links, view, truth, released.original.people)


def _directly(
    pieces: View, own: Records, truth: Truth, released: Released, seed: int
) -> Iterator[Attempt]:
    match, lead = likeliest_owners(pieces.records, own, blur_m(released), released.window_min, seed)
    order = most_confident_first(lead, seed)
    for exposure in _every_or_surest(pieces.owner[order], match[order], truth, released):
        yield Attempt(exposure, "many pseudonyms to one person")


def _by_elimination(
    pieces: View, own: Records, truth: Truth, released: Released, seed: int
) -> Iterator[Attempt]:
    if not (released.is_blurred and _overlap_in_time(pieces.records, own)):
        return
    for shown in shares_shown(released):
        claims = eliminate(pieces.records, own, released, shown, seed)
        order = most_confident_first(np.exp(claims.log_odds), seed)
        guessed = pieces.owner[claims.pseudonym[order]]
        for exposure in _every_or_surest(guessed, claims.person[order], truth, released):
            yield Attempt(exposure, "elimination")


def _every_or_surest(
    guessed: Ints, known: Ints, truth: Truth, released: Released
) -> Iterator[Floats]:
    """Every link, and then only the first for each of the attacker's people."""
    for links in slice(None), np.sort(np.unique(known, return_index=True)[1]):
        yield _checked(guessed[links], known[links], truth, released.original.people)


def _overlap_in_time(first: Records, second: Records) -> bool:
    if not (len(first) and len(second)):
        return False
    starts, ends = zip(first.extremes_us, second.extremes_us, strict=True)
    return max(starts) <= min(ends)


def _only_targets(own: Records, truth: Truth, is_target: Flags, seed: int) -> tuple[Records, Truth]:
    """The attacker's people who are targets, and the same share of those with no partner."""
    is_kept = np.random.default_rng([seed, 10]).random(own.people) < is_target.mean()
    is_kept[truth.b] = is_target[truth.a]
    return part_of(own, truth, is_kept[own.person])


def part_of(own: Records, truth: Truth, rows: Flags) -> tuple[Records, Truth]:
    """These rows of an attacker's file, and the true pairs of the people who are left in it."""
    is_left = np.bincount(own.person[rows], minlength=own.people) > 0
    pairs, number = is_left[truth.b], np.cumsum(is_left) - 1
    return take_rows(own, rows), Truth(truth.a[pairs], number[truth.b[pairs]])


def _scored(links: Linkage, view: View, truth: Truth, people: int) -> Attempt:
    exposure = _checked(view.owner[links.a], links.b, truth, people)
    return Attempt(exposure, ATTACKS[links.attack].label)


def _checked(guessed: Ints, known: Ints, truth: Truth, people: int) -> Floats:
    claims, pairs = (
        a.astype(np.int64) << 32 | b for a, b in ((guessed, known), (truth.a, truth.b))
    )
    return reliably_linked(guessed, np.isin(claims, pairs), people)


def most_confident_first(confidence: Floats, seed: int) -> Ints:
    """Those with any confidence at all, ties by lot."""
    lots = np.random.default_rng([seed, 6]).random(len(confidence))
    return np.lexsort((lots, -confidence))[: np.count_nonzero(confidence > 0)]


def reliably_linked(person: Ints, right: Flags | Floats, people: int) -> Floats:
    """Each person's chance of a right link in the longest run, from the top, that is 90% right."""
    length = precise_run(right, PRECISION)
    exposure = np.zeros(people)
    np.maximum.at(exposure, person[:length], right[:length].astype(float))
    return exposure

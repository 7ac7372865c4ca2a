"""Singling out: an acquaintance saw someone a few times, and looks for the trace that fits best."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.parallel import report_progress
from linkcore.core.runs import opens_run
from linkcore.records.build import take_rows
from linkcore.records.table import DAY_US, MINUTE_US, Records
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings
from linkcore.risk.adapt import View, as_published, averaged, coarsened, rejoined
from linkcore.risk.best_fit import Clues, Index, credit_best_fits, index_and_clues, look_up
from linkcore.risk.counts import NEARLY_ALL, Finding
from linkcore.risk.deblur import with_deblurred_habits
from linkcore.risk.draws import draw_rows, draw_targets, target_lots

_NAME = "acquaintance"
_LEAST_TRIALS = 2000
_BLOCK = 1000
_WORK = 400_000_000
"""Entries of the index that one tactic may read before it stops drawing further targets."""
_SURE = 1e6
_DEBLURRED_ODDS = (0.2, 5.0)


@dataclass(frozen=True, eq=False)
class _Trials:
    targets: Ints
    sightings: Ints
    """For each trial, rows of `seen`; -1 pads."""
    seen: Records


def single_out(released: Released, settings: RiskSettings, enough: float = 1.0) -> Finding:
    """The people for whom the best fit to their sightings is their own trace.

    The attacker has several tactics against the protections, and the most successful counts. No
    further one is tried once the share `enough` of the people is exposed.
    """
    people = released.original.people
    if _NAME not in settings.attackers:
        return Finding.not_run(_NAME, people, "it is switched off.")
    if not len(released.records):
        return Finding.not_run(_NAME, people, "the release is empty.")
    exposure: Floats = np.zeros(people)
    step = ""
    enough = min(enough, NEARLY_ALL * (1 - released.people_removed / people))
    for number, (found, how) in enumerate(_tactics(released, settings)):
        if not number or np.nanmean(found) > np.nanmean(exposure):
            exposure, step = found, how
        if np.nanmean(exposure) >= enough:
            break

    tried = int(np.isfinite(exposure).sum())
    who = "Everyone was" if tried == people else f"{tried:,} people drawn at random were"
    source = "their own records"
    if released.publishable is not None:
        source = "those of their records that the method does not rule out"
    basis = f"{who} looked for in the whole release, from {source}{step}."
    return Finding.measured(_NAME, exposure, 1.0, basis)


def _tactics(released: Released, settings: RiskSettings) -> Iterator[tuple[Floats, str]]:
    """Whom each tactic singles out, the cheapest first, with words for what it took."""
    original, publishable = released.original, released.publishable
    pool = np.arange(len(original)) if publishable is None else np.flatnonzero(publishable)
    if not len(pool):
        pool = np.arange(len(original))
    # Under a cap the share that is kept differs from person to person, and each is one target.
    could = np.bincount(original.person[pool], minlength=original.people)
    shown = np.bincount(released.owner, released.records.records_per_person, original.people)
    kept = float(np.mean(np.minimum(shown[could > 0] / could[could > 0], 1)))
    odds, is_thinned = min(kept / (1.03 - kept), 30), kept < 0.98
    trials = _draw_trials(released, pool, settings)

    def run(view: View, drawn: _Trials, fits: list[tuple[float, bool]]) -> Iterator[Floats]:
        index, clues = _prepare(view, drawn.seen, released, settings)
        return (_attack(view, index, clues, drawn, *fit, original.people) for fit in fits)

    exact, habits = (30 if released.noise_m else _SURE, False), (odds, True)
    published, fits = as_published(released), [exact, *[habits] * is_thinned]
    # Where few records are left, a hit on one of them can be worth more than its odds suggest.
    fits += [(1, True)] * (odds < 0.3)
    if released.rotation_days:
        in_one_term = _draw_trials(released, pool, settings, in_one_term=True)
        for found in run(published, in_one_term, fits):
            yield found, ", all under one pseudonym"
    for found in run(published, trials, fits):
        yield found, ""
    if released.rotation_days:
        for found in run(rejoined(released, settings.seed), trials, [exact, habits]):
            yield found, ", after rejoining pseudonyms"
    if (smooth := averaged(released, settings.seed)) is not None:
        for found in run(smooth, trials, [(1, True)]):
            yield found, ", after averaging the noise"
    if released.noise_m:
        view = rejoined(released, settings.seed)
        spread_m = released.noise_m + (released.cell_m or 0) / 4
        prepared = _prepare(view, trials.seen, released, settings)
        index, clues = with_deblurred_habits(
            *prepared, view.records, trials.seen, float(settings.sighting_m), spread_m
        )
        for record_odds in _DEBLURRED_ODDS:
            found = _attack(view, index, clues, trials, record_odds, True, original.people)
            yield found, ", after working out where the noisy records came from"


def _draw_trials(
    released: Released, pool: Ints, settings: RiskSettings, in_one_term: bool = False
) -> _Trials:
    """Sightings among the original rows in `pool`; if asked, from the term of one random row."""
    original, rng = released.original, target_lots(settings.seed)
    targets = draw_targets(original.people, _LEAST_TRIALS, rng)
    starts, run = np.searchsorted(pool, original.starts), targets
    if in_one_term and released.rotation_days:
        time_us = coarsened(original, replace(released, cell_m=None)).time_us[pool]
        opens = opens_run(original.person[pool], time_us // round(released.rotation_days * DAY_US))
        anchor = draw_rows(starts, targets, 1, rng)[:, 0]
        # A last, empty run stands for those who have no rows.
        starts = np.append(np.flatnonzero(opens), [len(pool)] * 2)
        run = np.where(anchor < 0, len(starts) - 2, np.cumsum(opens)[anchor] - 1)
    drawn = draw_rows(starts, run, settings.sightings, rng)
    rows = np.unique(drawn[drawn >= 0])
    sightings = np.where(drawn < 0, -1, np.searchsorted(rows, drawn))
    return _Trials(targets, sightings, take_rows(original, pool[rows]))


def _prepare(
    view: View, seen: Records, released: Released, settings: RiskSettings
) -> tuple[Index, Clues]:
    """Work at the coarser of the sightings' and the release's resolution."""
    cell_m = max(settings.sighting_m, 0.7 * (view.noise_m or 0))
    is_on_grid = view.noise_m == released.noise_m
    if is_on_grid and (released.cell_m or 0) >= cell_m * (0.5 if view.noise_m else 1):
        cell_m = released.cell_m or cell_m
    # Under noise a record may land in any cell nearby, so the sighting stays where it was.
    seen = coarsened(seen, replace(released, cell_m=None) if view.noise_m else released)
    return index_and_clues(
        view.records,
        seen,
        known_m=float(settings.sighting_m),
        cell_m=float(cell_m),
        slot_us=round(max(settings.sighting_min, released.window_min or 0) * MINUTE_US),
        noise_m=view.noise_m,
    )


def _attack(
    view: View,
    index: Index,
    clues: Clues,
    trials: _Trials,
    record_odds: float,
    with_habits: bool,
    people: int,
) -> Floats:
    """Each person's share of successful trials. No sighting points to one of two identical
    people, so neither is ever singled out."""
    kinds = np.unique(index.likeness << 32 | view.owner) >> 32
    purity = view.purity * (np.bincount(kinds) == 1)[index.likeness]
    lists = index.lists.indptr.astype(np.int32), index.lists.indices.astype(np.int32)
    owner, credits, work = view.owner.astype(np.int64), [], 0
    for start in range(0, len(trials.targets), _BLOCK):
        if work > _WORK and start >= min(people, _LEAST_TRIALS):
            break
        block = trials.sightings[start : start + _BLOCK]
        columns, weights = look_up(index, clues, block.ravel(), record_odds, with_habits)
        credit, read = credit_best_fits(
            np.where(block < 0, -1, np.arange(block.size).reshape(block.shape)),
            columns,
            weights,
            (*lists, index.lists.data),
            trials.targets[start : start + _BLOCK],
            owner,
            purity,
        )
        credits.append(credit)
        work += read
        report_progress("Matching sightings", (start + len(block)) / len(trials.targets))
    credit = np.concatenate(credits)
    targets = trials.targets[: len(credit)]
    tries = np.bincount(targets, minlength=people)
    return np.bincount(targets, credit, people) / np.where(tries, tries, np.nan)

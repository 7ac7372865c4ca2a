"""Singling out: an acquaintance saw someone a few times, and looks for the trace that fits best."""

from dataclasses import dataclass, replace

import numpy as np

from linkcore.arrays import Floats, Ints
from linkcore.parallel import report_progress
from linkcore.records.build import take_rows
from linkcore.records.table import MINUTE_US, Records
from linkcore.risk.adapt import View, as_published, averaged, coarsened, rejoined
from linkcore.risk.best_fit import Clues, Index, credit_best_fits, index_and_clues, look_up
from linkcore.risk.counts import Finding
from linkcore.risk.draws import draw_rows, draw_targets
from linkcore.risk.released import Released
from linkcore.risk.settings import RiskSettings

_NAME = "acquaintance"
_LEAST_TRIALS = 2000
_BLOCK = 1000
_WORK = 400_000_000
"""Entries of the index that one tactic may read before it stops drawing further targets."""
_SURE = 1e6


@dataclass(frozen=True, eq=False)
class _Trials:
    targets: Ints
    sightings: Ints
    """For each trial, rows of `seen`; -1 pads."""
    seen: Records


def single_out(released: Released, settings: RiskSettings) -> Finding:
    """The people for whom the best fit to their sightings is their own trace.

    The attacker has several tactics against the protections, and the most successful counts.
    """
    people = released.original.people
    if _NAME not in settings.attackers:
        return Finding.not_run(_NAME, people, "it is switched off.")
    if not len(released.records):
        return Finding.not_run(_NAME, people, "the release is empty.")
    trials = _draw_trials(released.original, settings)
    kept = len(released.records) / len(released.original)
    is_thinned = kept < 0.98 or bool(released.rotation_days)

    views = [(as_published(released), "")]
    if released.rotation_days:
        views.append((rejoined(released, settings.seed), ", after rejoining pseudonyms"))
    if (smooth := averaged(released, settings.seed)) is not None:
        views.append((smooth, ", after averaging the noise"))
    results = []
    for view, step in views:
        index, clues = _prepare(view, trials.seen, released, settings)
        tactics = [(30 if view.noise_m else _SURE, False)] * (view is not smooth)
        if is_thinned or view is smooth:
            tactics.append((min(kept / (1.03 - kept), 30) if view is not smooth else 1, True))
        for odds, with_habits in tactics:
            results.append((_attack(view, index, clues, trials, odds, with_habits, people), step))
    exposure, step = max(results, key=lambda result: np.nanmean(result[0]))

    tried = int(np.isfinite(exposure).sum())
    who = "Everyone was" if tried == people else f"{tried:,} people drawn at random were"
    basis = f"{who} looked for in the whole release, from their own records{step}."
    return Finding.measured(_NAME, exposure, 1.0, basis)


def _draw_trials(original: Records, settings: RiskSettings) -> _Trials:
    rng = np.random.default_rng([settings.seed, 2])
    targets = draw_targets(original.people, _LEAST_TRIALS, rng)
    drawn = draw_rows(original.starts, targets, settings.sightings, rng)
    rows = np.unique(drawn[drawn >= 0])
    sightings = np.where(drawn < 0, -1, np.searchsorted(rows, drawn))
    return _Trials(targets, sightings, take_rows(original, rows))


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
    """Each person's share of successful trials."""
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
            view.purity,
        )
        credits.append(credit)
        work += read
        report_progress("Matching sightings", (start + len(block)) / len(trials.targets))
    credit = np.concatenate(credits)
    targets = trials.targets[: len(credit)]
    tries = np.bincount(targets, minlength=people)
    return np.bincount(targets, credit, people) / np.where(tries, tries, np.nan)

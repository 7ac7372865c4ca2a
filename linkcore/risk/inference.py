"""Home and work: as what an attacker knows beforehand, and as what a release gives away."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linkcore.attack.homes import Spots, find_addresses
from linkcore.core.arrays import Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.core.geometry import EARTH_RADIUS_M, cell_centres, cell_keys, unit_vectors
from linkcore.records.table import Records
from linkcore.release.released import Released
from linkcore.risk.adapt import local_clock, rejoined
from linkcore.risk.counts import Count, Finding

FOUND_WITHIN_M = 500.0


def true_addresses(released: Released) -> tuple[Spots, Spots]:
    """Each original person's home and workplace, as the original file shows them."""
    return _addresses_in(released.original, released.records.by_place)


@kept_with_first
def _addresses_in(original: Records, by_place: bool) -> tuple[Spots, Spots]:
    return find_addresses(replace(original, by_place=by_place), local_clock(original)(original))


@kept_with_first
def shown_addresses(released: Released, seed: int) -> tuple[Spots, Spots]:
    """The home and workplace that an attacker reads from each trace of the rejoined release."""
    records = rejoined(released, seed).records
    if records is released.original:
        return true_addresses(released)
    spread_m = released.noise_m and released.noise_m + (released.cell_m or 0) / 4
    local_us = local_clock(released.original)(records)
    return find_addresses(records, local_us, spread_m, released.window_min)


def infer_addresses(
    released: Released, seed: int, findings: list[Finding]
) -> tuple[Count, Count, Floats | None]:
    """Re-identified people whose home is found, the same for work, and each person's part in the
    first. A person counts with their highest chance under any attacker."""
    people = released.original.people
    exposures = [finding.exposure for finding in findings if finding.exposure is not None]
    if not exposures:
        return Count(None, people), Count(None, people), None
    identified, view = _by_any(exposures), rejoined(released, seed)
    # Of a person's several traces, the attacker is likelier to have hit on a long one.
    size = view.records.records_per_person.astype(float) ** 2
    total = np.maximum(np.bincount(view.owner, size, people), 1)
    home, work = (
        np.bincount(
            view.owner, size * true[view.owner].within(at.lat, at.lon, FOUND_WITHIN_M), people
        )
        / total
        for true, at in zip(true_addresses(released), shown_addresses(released, seed), strict=True)
    )
    return (
        Count.of_people(identified * home, float(home.mean())),
        Count.of_people(identified * work, float(work.mean())),
        np.fmax.reduce(exposures, axis=0) * home,
    )


def _by_any(exposures: list[Floats]) -> Floats:
    """Each person's highest chance. Where an attacker looked for only some people, the estimate
    rests on those, unless that attacker added nothing to the others."""
    first, *others = sorted(exposures, key=lambda exposure: np.isnan(exposure).sum())
    for exposure in others:
        if (exposure > first).any():
            first = np.maximum(first, exposure)
    return first


def match_addresses(released: Released, known_m: float, seed: int) -> tuple[Ints, Floats]:
    """For each original person, the trace whose home and work lie nearest theirs, and how far it
    stands out: 0 for a tie, which is settled by lot."""
    return next(address_matches(released, known_m, seed))


def address_matches(released: Released, known_m: float, seed: int) -> Iterator[tuple[Ints, Floats]]:
    """That match, and then those of an attacker who knows that the file was protected.

    With one address withheld, the other passes for the home, and the two may have changed places.
    Of several people who point to one trace, only the nearest is claimed.
    """
    cell_m = float(max(known_m, released.cell_m or 0))
    known = _as_points(*true_addresses(released), cell_m)
    shown = _as_points(*shown_addresses(released, seed), cell_m)
    tactics = [(known, shown)]
    if released.in_scope is not None:
        home, work, main = known[:, :3], known[:, 3:], shown[:, :3]
        tactics += [(work, main), (home, main), (np.hstack([work, home]), shown)]
    for sought, among in tactics:
        trace, margin, distance_m = _nearest(sought, among, cell_m, released, seed)
        yield trace, margin
        if released.records is not released.original:
            least_m = np.full(len(among), np.inf)
            np.minimum.at(least_m, trace, distance_m)
            is_nearest = distance_m == least_m[trace]
            yield trace, margin * (is_nearest & (np.bincount(trace, is_nearest)[trace] == 1))


def _nearest(
    known: Floats, shown: Floats, cell_m: float, released: Released, seed: int
) -> tuple[Ints, Floats, Floats]:
    from scipy.spatial import KDTree

    rng = np.random.default_rng([seed, 5])
    order = rng.permutation(len(shown))
    points, first, alike = np.unique(shown[order], axis=0, return_index=True, return_counts=True)
    distance_m, nearest = map(np.asarray, KDTree(points).query(known, k=2))
    blur_m = cell_m + (released.noise_m or 0) / 10
    margin = np.log((distance_m[:, 1] + blur_m) / (distance_m[:, 0] + blur_m))
    # An exact match is surer than any near one, however lonely.
    margin = np.minimum(margin, 50) + 100 * (distance_m[:, 0] == 0) * (released.noise_m is None)
    margin = np.where(alike[nearest[:, 0]] == 1, margin, 0)
    return order[first[nearest[:, 0]]], margin, distance_m[:, 0]


def _as_points(home: Spots, work: Spots, cell_m: float) -> Floats:
    """The middles of both cells as one point in metres. Without a workplace, home stands in."""
    stays_home = np.isnan(work.lat)
    work = Spots(np.where(stays_home, home.lat, work.lat), np.where(stays_home, home.lon, work.lon))
    cells = (cell_centres(cell_keys(at.lat, at.lon, cell_m), cell_m) for at in (home, work))
    return np.hstack([unit_vectors(*cell) for cell in cells]) * EARTH_RADIUS_M

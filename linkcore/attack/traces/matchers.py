"""The attacks that know nothing of channels: `combined`, the paper's four, and graph shapes.

They get the auxiliary data rounded as the publication is, and count wherever they do better.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from linkcore.attack.claims import Claims
from linkcore.core.arrays import Floats, Ints
from linkcore.core.runs import best_of_each
from linkcore.graphs.matching.shape_match import rank_by_shape
from linkcore.linkage.attacks import ATTACKS, DEFAULT_ATTACK, run_attack
from linkcore.linkage.combined.attack import CombinedModel
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import DEFAULT_CELL_M, DEFAULT_WINDOW_MIN, Resolution
from linkcore.records.joining import in_time_order
from linkcore.records.table import HOUR_US, MINUTE_US, Records
from linkcore.release.publication import Traces

_SHAPE_CELL_M = 250.0
_STRANGERS = 0.05
"""The odds that a trace is no known person's, for putting claims in order. They are low because a
lead over the rivals says more than the ratio itself. The probabilities take even odds."""


def match_with(
    attacks: Iterable[str], traces: Traces, known: Records, seed: int, in_pieces: bool = False
) -> Iterator[Claims]:
    """With `in_pieces`, one person may be behind several of the traces."""
    return _matched(attacks, traces, _rounded(known, traces), seed, in_pieces)


def match_within_periods(
    traces: Traces, known: Records, seed: int, in_pieces: bool = False
) -> Iterator[Claims]:
    """`combined` once more, with each published time moved to a random moment of its period.

    Rounding both sides makes a shared period look like a shared second. That suits data which saw
    the very same visits, and misleads about the rest.
    """
    calendar, records = traces.channel.calendar, traces.records
    if calendar is None or calendar.is_cyclic or calendar.length_us <= HOUR_US:
        return
    late_us = np.random.default_rng(seed).integers(calendar.length_us, size=len(records))
    records = in_time_order(replace(records, time_us=records.time_us + late_us))
    spread = Traces(records, replace(traces.channel, calendar=None))
    yield from _matched([DEFAULT_ATTACK], spread, _rounded(known, spread), seed, in_pieces)


def _matched(
    attacks: Iterable[str], traces: Traces, known: Records, seed: int, in_pieces: bool
) -> Iterator[Claims]:
    channel = traces.channel
    resolution = Resolution(
        max(channel.width_m * (not known.towers), channel.displacement_m, DEFAULT_CELL_M),
        max(channel.length_us / MINUTE_US, DEFAULT_WINDOW_MIN),
    )
    for name in attacks:
        links = run_attack(name, traces.records, known, LinkSettings(resolution, seed))
        yield Claims(links.b, links.a, links.probability, ATTACKS[name].label)
        if in_pieces and len(links) and isinstance(links.model, CombinedModel):
            yield _likeliest_owners(*links.model.scored, known.people)


def _likeliest_owners(trace: Ints, person: Ints, log_ratio: Floats, people: int) -> Claims:
    """Each trace goes to the person who fits it best, however many other traces they have."""
    order = np.argsort(trace, kind="stable")
    trace, person = trace[order], person[order]
    odds = np.exp(log_ratio[order].clip(-30, 30)) / people
    best, total = best_of_each(trace, odds), np.bincount(trace, odds)[trace]
    best = best[np.argsort(-(odds / (total + _STRANGERS))[best], kind="stable")]
    chance = (odds / (total + 1))[best]
    return Claims(person[best], trace[best], chance, ATTACKS[DEFAULT_ATTACK].label)


def match_shapes(traces: Traces, known: Records, seed: int) -> Claims:
    size_m = max(_SHAPE_CELL_M, traces.channel.blur_m)
    ranking = rank_by_shape(_rounded(known, traces), traces.records, size_m, seed)
    return Claims.by_margin(ranking.best, ranking.margin, "Profile")


def _rounded(known: Records, traces: Traces) -> Records:
    channel, published = traces.channel, traces.records
    known = channel.rounded(replace(known, by_place=published.by_place))
    if channel.areas or channel.displacement_m:
        known = replace(known, towers=published.towers)
    return in_time_order(known) if channel.calendar else known

"""The attacks that know nothing of channels: `combined`, the paper's four, and graph shapes.

They get the auxiliary data rounded as the publication is, and count wherever they do better.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from linkcore.attack.claims import Claims
from linkcore.graphs.matching.shape_match import rank_by_shape
from linkcore.linkage.attacks import ATTACKS, run_attack
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import DEFAULT_CELL_M, DEFAULT_WINDOW_MIN, Resolution
from linkcore.records.joining import in_time_order
from linkcore.records.table import MINUTE_US, Records
from linkcore.release.publication import Traces

_SHAPE_CELL_M = 250.0


def match_with(
    attacks: Iterable[str], traces: Traces, known: Records, seed: int
) -> Iterator[Claims]:
    channel, known = traces.channel, _rounded(known, traces)
    resolution = Resolution(
        max(channel.width_m * (not known.towers), channel.displacement_m, DEFAULT_CELL_M),
        max(channel.length_us / MINUTE_US, DEFAULT_WINDOW_MIN),
    )
    for name in attacks:
        links = run_attack(name, traces.records, known, LinkSettings(resolution, seed))
        yield Claims(links.b, links.a, links.probability, ATTACKS[name].label)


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

"""Breaks the evidence for a link into a few reasons, in plain words."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.core.network import Network
from linkcore.linkage.combined import evidence
from linkcore.linkage.combined.distances import SCALE_NAMES
from linkcore.linkage.combined.features import NAMES, TIMING, FeatureBuilder
from linkcore.linkage.combined.traces import TracePair, keep_people

_MOST_RIVALS = 20
_EVENTS_AT_ONCE = 2_000_000


def _habits(scales: slice, *others: str) -> list[str]:
    endings = (*(f" {scale}" for scale in SCALE_NAMES[scales]), *others)
    names = [name for name in evidence.HABITS if name.endswith(endings)]
    return [f"{whose}: {name}" for whose in ("quiet", "busy") for name in names]


GROUPS = {
    "The same places": _habits(slice(2), "mixture"),
    "The same neighbourhoods": _habits(slice(2, 4)),
    "The same towns and regions": _habits(slice(4, None)),
    "Together at the same time": [*evidence.SOON, *evidence.ROUTES],
    "Together on the same days": [name for name in evidence.MEETINGS if name not in evidence.SOON],
    "Clashes": evidence.CLASHES,
    "When they are active": TIMING,
}
"""The features behind each reason."""


def reasons(
    traces: TracePair, candidates: tuple[Ints, Ints], network: Network, a: int, b: int
) -> pd.DataFrame:
    """Each `reason`, what was `found`, and its `weight`.

    The weights are Shapley values of the pair network's log likelihood ratio. The baseline is the
    average evidence of these two people's other candidates.
    """
    first, second = candidates
    rivals = np.flatnonzero((first == a) != (second == b))
    rivals = rivals[:: 1 + len(rivals) // _MOST_RIVALS]
    people_a, in_a = np.unique(np.append(a, first[rivals]), return_inverse=True)
    people_b, in_b = np.unique(np.append(b, second[rivals]), return_inverse=True)
    few = keep_people(traces, people_a, people_b)
    features = FeatureBuilder.of(few).features(in_a, in_b)
    usual = features[1:].mean(axis=0) if len(rivals) else np.zeros(features.shape[1], np.float32)

    columns = [np.flatnonzero(np.isin(NAMES, names)) for names in GROUPS.values()]
    weights = _shapley(network, features[0], usual, columns)
    findings = _findings(keep_people(traces, np.array([a]), np.array([b])))
    table = pd.DataFrame({"reason": list(GROUPS), "found": findings, "weight": weights})
    clashes = np.isin(NAMES, evidence.CLASHES)
    _explain_helpful_clashes(table, features[0, clashes].sum() < usual[clashes].sum())
    if traces.by_place:
        # Place ids have no distances, so the three sizes of place are one reason.
        table.loc[0, "weight"] = weights[:3].sum()
        table = table.drop(index=[1, 2])
    return table.sort_values("weight", ascending=False, ignore_index=True)


def _explain_helpful_clashes(table: pd.DataFrame, are_fewer_than_usual: bool) -> None:
    """Keep a clash from being shown as a reason for a link.

    If the pair clashes less than its rivals, say so. Otherwise the positive weight only shows that
    both accounts were active at once, so it moves to that reason.
    """
    row = list(GROUPS).index("Clashes")
    weights = table["weight"].to_numpy(copy=True)
    if weights[row] > 0 and are_fewer_than_usual:
        table.loc[row, "found"] = "Their records clash less than those of their other candidates"
    elif weights[row] > 0:
        weights[-1], weights[row] = weights[-1] + weights[row], 0
        table["weight"] = weights


def _shapley(network: Network, actual: Floats, usual: Floats, groups: Sequence[Ints]) -> Floats:
    count = len(groups)
    present = (np.arange(2**count)[:, None] >> np.arange(count)) & 1
    inputs = np.tile(actual, (2**count, 1))
    for group, columns in enumerate(groups):
        inputs[np.ix_(present[:, group] == 0, columns)] = usual[columns]
    scores = network(inputs)[:, 0]
    orders = np.array([1 / (count * math.comb(count - 1, size)) for size in range(count)])
    weights = np.empty(count)
    for group in range(count):
        without = np.flatnonzero(present[:, group] == 0)
        gains = scores[without + 2**group] - scores[without]
        weights[group] = gains @ orders[present[without].sum(axis=1)]
    return weights


def _findings(pair: TracePair) -> list[str]:
    """A sentence for each group of evidence, about a pair of files with one person each."""
    from scipy.spatial.distance import cdist

    (our_places, ours), (their_places, theirs) = pair.sides

    def length(metres: float) -> str:
        metres /= pair.spots.zoom
        return f"{metres:.0f} m" if metres < 1000 else f"{metres / 1000:.2g} km"

    apart_m = cdist(our_places.position.T, their_places.position.T)
    lines = []
    for reach_m in (150, 1500, 20_000):
        near = apart_m < reach_m
        where = (
            "at places that the other visits"
            if pair.by_place
            else f"within {length(reach_m)} of a place of the other's"
        )
        lines.append(
            f"{our_places.share @ near.any(axis=1):.0%} of A's visits and "
            f"{their_places.share @ near.any(axis=0):.0%} of B's are {where}"
        )

    met = []
    blocks = 1 + len(ours.hour) * len(theirs.hour) // _EVENTS_AT_ONCE
    for events in np.array_split(np.arange(len(ours.hour)), min(blocks, len(ours.hour))):
        hours = ours.hour[events]
        others = slice(*np.searchsorted(theirs.hour, [hours[0] - 37, hours[-1] + 37]))
        distance_m = cdist(ours.position[:, events].T, theirs.position[:, others].T)
        gap_h = np.abs(hours[:, None] - theirs.hour[others])
        too_far = distance_m > evidence.SLACKS_M[0] + evidence.SPEEDS_M_PER_H[0] * gap_h
        kinds = (distance_m < 1500, 1), (distance_m < 20_000, 36), (too_far, 6)
        met.append([(where & (gap_h <= most_h)).any(axis=1) for where, most_h in kinds])
    counts = [len(np.unique(ours.hour[kind] // 24)) for kind in np.hstack(met)]
    soon, same_days, clashing = (f"On {n:,} day{'s' * (n != 1)} they were" for n in counts)

    close, region = (
        "at one place" if pair.by_place else f"within {length(metres)}" for metres in (1500, 20_000)
    )
    apart = "at different places" if pair.by_place else "far apart"
    together = min(ours.hour[-1], theirs.hour[-1]) - max(ours.hour[0], theirs.hour[0])
    relation = "overlap by" if together > 0 else "are apart by"
    return [
        *lines,
        f"{soon} {close} and within an hour",
        f"{same_days} {region} and within 36 hours",
        f"{clashing} {apart} at nearly the same time",
        f"Their periods {relation} {abs(together) / 24:,.0f} days",
    ]

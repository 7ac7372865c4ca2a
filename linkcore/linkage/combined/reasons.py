"""Breaks the evidence for a link into a few reasons, in plain words."""

import math

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.combined import evidence
from linkcore.linkage.combined.features import TIMING, Describer
from linkcore.linkage.combined.network import Network
from linkcore.linkage.combined.traces import TracePair, keep_people

_MOST_RIVALS = 20
_WALKING_M_PER_H = evidence.SPEEDS_M_PER_H[0]


def reasons(
    traces: TracePair, candidates: tuple[Ints, Ints], general: Network, a: int, b: int
) -> pd.DataFrame:
    """Each `reason`, what was `found`, and its `weight`.

    The weights are Shapley values: they add up to the lead of this pair's score over that of a
    pair with the average evidence of these two people's other candidates.
    """
    first, second = candidates
    rivals = np.flatnonzero((first == a) != (second == b))
    rivals = rivals[:: 1 + len(rivals) // _MOST_RIVALS]
    people_a, in_a = np.unique(np.append(a, first[rivals]), return_inverse=True)
    people_b, in_b = np.unique(np.append(b, second[rivals]), return_inverse=True)
    few = keep_people(traces, people_a, people_b)
    features = Describer.of(few).features(in_a, in_b)
    usual = features[1:].mean(axis=0) if len(rivals) else np.zeros(features.shape[1], np.float32)

    groups = {**evidence.GROUPS, "When they are active": TIMING}
    weights = _shapley(general, features[0], usual, list(groups.values()))
    findings = _findings(keep_people(traces, np.array([a]), np.array([b])))
    table = pd.DataFrame({"reason": list(groups), "found": findings, "weight": weights})
    clashes = groups["Clashes"]
    _explain_helpful_clashes(table, features[0, clashes].sum() < usual[clashes].sum())
    if traces.by_place:
        # Place ids have no distances, so the three sizes of place are one reason.
        table.loc[0, "weight"] = weights[:3].sum()
        table = table.drop(index=[1, 2])
    return table.sort_values("weight", ascending=False, ignore_index=True)


def _explain_helpful_clashes(table: pd.DataFrame, are_fewer_than_usual: bool) -> None:
    """A clash never speaks for a link. Having few does, and so does being active at once."""
    row = list(evidence.GROUPS).index("Clashes")
    weights = table["weight"].to_numpy(copy=True)
    if weights[row] > 0 and are_fewer_than_usual:
        table.loc[row, "found"] = "Their records clash less than those of their other candidates"
    elif weights[row] > 0:
        weights[-1], weights[row] = weights[-1] + weights[row], 0
        table["weight"] = weights


def _shapley(network: Network, actual: Floats, usual: Floats, groups: list[Ints]) -> Floats:
    count = len(groups)
    present = (np.arange(2**count)[:, None] >> np.arange(count)) & 1
    inputs = np.tile(actual, (2**count, 1))
    for group, columns in enumerate(groups):
        inputs[np.ix_(present[:, group] == 0, columns)] = usual[columns]
    scores = network(inputs)
    orders = np.array([1 / (count * math.comb(count - 1, size)) for size in range(count)])
    weights = np.empty(count)
    for group in range(count):
        without = np.flatnonzero(present[:, group] == 0)
        gains = scores[without + 2**group] - scores[without]
        weights[group] = gains @ orders[present[without].sum(axis=1)]
    return weights


def _findings(pair: TracePair) -> list[str]:
    """A sentence for each group of evidence, about a pair of files with one person each."""
    ours, theirs = pair.sides
    apart_m = np.linalg.norm(ours.position[:, :, None] - theirs.position[:, None], axis=0)
    lines = []
    for reach_m, reach in ((150, "150 m"), (1500, "1.5 km"), (20_000, "20 km")):
        near = apart_m < reach_m
        where = (
            "at places that the other visits"
            if pair.by_place
            else f"within {reach} of a place of the other's"
        )
        lines.append(
            f"{ours.share @ near.any(axis=1):.0%} of A's visits and "
            f"{theirs.share @ near.any(axis=0):.0%} of B's are {where}"
        )

    distance_m = apart_m[np.ix_(ours.haunt, theirs.haunt)]
    gap_h = np.abs(ours.hour[:, None] - theirs.hour)

    def days(events: np.ndarray) -> str:
        count = len(np.unique(ours.hour[events.any(axis=1)] // 24))
        return f"On {count:,} day{'s' * (count != 1)}"

    close, region = ("at one place",) * 2 if pair.by_place else ("within 1.5 km", "within 20 km")
    too_far = distance_m > 500 + _WALKING_M_PER_H * gap_h
    together = min(ours.hour[-1], theirs.hour[-1]) - max(ours.hour[0], theirs.hour[0])
    relation = "overlap by" if together > 0 else "are apart by"
    return [
        *lines,
        f"{days((gap_h <= 1) & (distance_m < 1500))} they were {close} and within an hour",
        f"{days((gap_h <= 36) & (distance_m < 20_000))} they were {region} and within 36 hours",
        f"{days(too_far & (gap_h <= 6))} they were far apart at nearly the same time",
        f"Their periods {relation} {abs(together) / 24:,.0f} days",
    ]

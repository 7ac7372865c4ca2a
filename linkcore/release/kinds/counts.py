"""Totals and flows: each row is a zone or two, a period and a count."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import grouping
from linkcore.records.population import population_of
from linkcore.records.space.zoning import Squares
from linkcore.release.draft import Draft
from linkcore.release.figures import Figures
from linkcore.release.kinds.merging import merge_levels
from linkcore.release.kinds.tally import Tally, regrouped
from linkcore.release.private.mechanism import private_counts
from linkcore.release.provenance import Provenance, Release
from linkcore.release.publication import Counts


def publish_counts(draft: Draft, count: str, secret: bytes) -> Release:
    """Under a guarantee, the minimum applies to the noisy counts, and nothing is merged."""
    tally, as_people, channel = Tally.of(draft), count == "people", draft.channel
    noisy = None
    if epsilon := draft.chosen.get("epsilon"):
        noisy = private_counts(tally, draft, as_people, epsilon, secret).at_least(channel.minimum)
    figures = noisy.figures if noisy else _large_enough(tally, draft, as_people)
    column = figures.find(tally.figures, tally.zoning)
    is_counted, is_left_out = column[tally.figure] >= 0, column < 0
    column[is_left_out] = len(figures) + np.arange(is_left_out.sum())
    every = figures.followed_by(tally.figures.take(is_left_out))
    shares = regrouped(tally.events, column, len(every), as_people)
    shown = shares[:, : len(figures)]
    counts = Counts(figures, shown.sum(axis=0).astype(np.int64), as_people, tally.zoning, channel)
    if noisy:
        counts = replace(counts, count=noisy.count, guarantee=noisy.guarantee, margin=noisy.margin)
        shown = shares if len(figures) else shown  # everyone's data has had its say
    provenance = Provenance(
        draft.original,
        owner=np.flatnonzero(np.diff(shown.indptr)),
        source_row=tally.rows[0][is_counted],
        end_row=tally.rows[1][is_counted] if figures.are_flows else None,
        shares=shares,
        figures=every,
        exact=(tally.figures, (tally.events.sign() if as_people else tally.events).sum(axis=0)),
        available=len(is_counted),
        outside=draft.outside,
    )
    return Release(counts, provenance)


def _large_enough(tally: Tally, draft: Draft, as_people: bool) -> Figures:
    figures = tally.figures
    if draft.channel.minimum > 1:
        by_person = csr_array(grouping(population_of(draft.original).person_of_id).T @ tally.events)
        level = merge_levels(tally, by_person, as_people, draft.channel.minimum)
        figures = figures.take(level >= 0)
        if isinstance(tally.zoning, Squares):
            figures = figures.merged(tally.zoning, level[level >= 0]).distinct()[0]
    return figures.take(figures.order())

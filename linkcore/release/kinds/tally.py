"""The exact table behind totals and flows, which is never published as it is."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Ints
from linkcore.records.moves import moves_between
from linkcore.records.space.areas import Coverage
from linkcore.records.space.zones import Zones
from linkcore.records.space.zoning import PlaceIds, Points, Squares, TowerAreas, Zoning
from linkcore.release.draft import Draft
from linkcore.release.figures import Figures


@dataclass(frozen=True, eq=False)
class Tally:
    zoning: Zoning
    figures: Figures
    """Each that anything counts towards, once."""
    events: csr_array
    """The records or moves of each id (rows) in each figure (columns)."""
    figure: Ints
    rows: tuple[Ints, ...]
    """For each record or move, its figure; and its original row, or the rows of its two ends."""

    @classmethod
    def of(cls, draft: Draft) -> "Tally":
        zoning, has_periods = zoning_of(draft), draft.channel.calendar is not None
        ends: tuple[Ints | slice, ...] = (slice(None),)
        if draft.kind == "flows" and draft.original.trip_end is not None:
            ends = draft.trips()
        elif draft.kind == "flows":
            ends = moves_between(draft.person, zoning.locate(draft.records()))
        records = [draft.records(rows) for rows in ends]
        figures, figure = Figures.of(zoning, has_periods, *records).distinct()
        shape = draft.original.people, len(figures)
        events = csr_array((np.ones(len(figure), np.int32), (records[0].person, figure)), shape)
        return cls(zoning, figures, events, figure, tuple(draft.row[rows] for rows in ends))


def zoning_of(draft: Draft) -> Zoning:
    areas = draft.channel.areas
    if isinstance(areas, Squares | Zones):
        return areas
    if isinstance(areas, Coverage):
        return TowerAreas(areas)
    return Points() if draft.lat is not None else PlaceIds(np.asarray(draft.original.place_ids))


def regrouped(events: csr_array, group: Ints, groups: int, as_people: bool = False) -> csr_array:
    """With the columns summed by group, leaving out those of group -1."""
    kept = np.flatnonzero(group >= 0)
    summed = events @ csr_array(
        (np.ones(len(kept), np.int32), (kept, group[kept])), (len(group), groups)
    )
    return csr_array(summed.sign() if as_people else summed)

"""Traces: each row is a pseudonym, a time and a place."""

from dataclasses import replace

import numpy as np

from linkcore.core.arrays import Ints, Texts
from linkcore.core.runs import opens_run
from linkcore.records.areas import Coverage
from linkcore.records.build import from_sorted, without_unused
from linkcore.records.sorting import sort_columns
from linkcore.records.table import Records
from linkcore.release.draft import Draft
from linkcore.release.provenance import Provenance, Release
from linkcore.release.publication import Traces
from linkcore.release.secret import pseudonyms


def publish_traces(draft: Draft, secret: bytes) -> Release:
    """Under fresh pseudonyms, and in their order."""
    is_first = opens_run(draft.person, draft.channel.pseudonym_period(draft.time_us))
    names, position = pseudonyms(secret, int(is_first.sum()))
    owner = np.empty(len(names), np.int32)
    owner[position] = draft.person[is_first]
    records, source_row = _sorted(draft, names, position[np.cumsum(is_first) - 1])
    return Release(Traces(records, draft.channel), Provenance(draft.original, owner, source_row))


def _sorted(draft: Draft, names: Texts, pseudonym: Ints) -> tuple[Records, Ints]:
    """Sort by published values alone, and merge rows that have become equal, as a reader would."""
    original = draft.original
    # The sort breaks ties by lat, lon and place in turn, so the row numbers travel as the last.
    columns: dict[str, np.ndarray] = {"person": pseudonym, "time_us": draft.time_us}
    if draft.lat is not None and draft.lon is not None:
        columns |= {"lat": draft.lat, "lon": draft.lon, "place": draft.row}
    else:
        columns |= {"lat": draft.places(0), "place": draft.row}
    columns, _ = sort_columns(columns)
    row = columns.pop("place")
    is_new = opens_run(*columns.values())
    columns = {name: column[is_new] for name, column in columns.items()}
    place_ids = None
    if draft.lat is None and original.place_ids is not None:
        columns["place"], place_ids = without_unused(columns.pop("lat"), original.place_ids)
    published = from_sorted(columns, names, place_ids, "The release")
    towers = original.towers if isinstance(draft.channel.areas, Coverage) else None
    return replace(published, towers=towers, timezone=original.timezone), row[is_new]

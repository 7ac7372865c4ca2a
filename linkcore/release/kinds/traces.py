"""Traces: each row is a pseudonym, a time and a place."""

from dataclasses import replace
from functools import partial

import numpy as np

from linkcore.core.arrays import Flags, Ints, Texts
from linkcore.core.hashing import Words
from linkcore.core.runs import distinct, opens_run
from linkcore.records.build import without_unused
from linkcore.records.sorting import sort_columns
from linkcore.records.space.areas import Coverage
from linkcore.records.table import Records
from linkcore.records.tie_breaks import row_fingerprints
from linkcore.release.channel import Channel
from linkcore.release.draft import Draft
from linkcore.release.kinds.groups import people_sharing
from linkcore.release.provenance import Provenance, Release
from linkcore.release.publication import Traces
from linkcore.release.secret import pseudonyms


def publish_traces(draft: Draft, secret: bytes) -> Release:
    """Under fresh pseudonyms, and in their order."""
    available = len(draft)
    if draft.channel.minimum > 1:
        draft = _shared_rows(draft)
    is_first = opens_run(draft.person, draft.channel.pseudonym_period(draft.time_us))
    names, position = pseudonyms(secret, int(is_first.sum()))
    owner = np.empty(len(names), np.int32)
    owner[position] = draft.person[is_first]
    pseudonym = position[np.cumsum(is_first) - 1]
    rows = _in_order(draft.records(), pseudonym)
    records = as_published(draft, rows, names, pseudonym[rows])
    provenance = Provenance(
        draft.original, owner, draft.row[rows], available=available, outside=draft.outside
    )
    return Release(Traces(records, draft.channel), provenance)


def _shared_rows(draft: Draft) -> Draft:
    rows = row_fingerprints(draft.records())
    is_shared = people_sharing(rows, draft.people) >= draft.channel.minimum
    kept, channel = draft.keep(is_shared), draft.channel
    if channel.displacement_m:
        return kept
    return kept.through(
        rules=(*channel.rules, partial(_is_among, channel, distinct(rows[is_shared])))
    )


def _is_among(channel: Channel, shown: Words, records: Records) -> Flags:
    return np.isin(row_fingerprints(channel.rounded(records)), shown)


def _in_order(records: Records, pseudonym: Ints) -> Ints:
    """Sorted by published values alone. Rows that have become equal are kept once."""
    values = [records.time_us, *records.location, *(column.codes for column in records.kept)]
    keys = {"person": pseudonym} | {str(number): key for number, key in enumerate(values)}
    ordered = sort_columns(keys | {"row": np.arange(len(records))})[0]
    return ordered.pop("row")[opens_run(*ordered.values())]


def as_published(draft: Draft, rows: Ints, names: Texts, pseudonym: Ints) -> Records:
    """These rows of the draft under these names, with nothing else of the original."""
    records, original = draft.records(rows), draft.original
    if records.place is not None and records.place_ids is not None:
        place, place_ids = without_unused(records.place, records.place_ids)
        records = replace(records, place=place, place_ids=place_ids)
    return replace(
        records,
        user_ids=names,
        person=pseudonym.astype(np.int32),
        towers=original.towers if isinstance(draft.channel.areas, Coverage) else None,
        timezone=original.timezone,
        name="The release",
    )

"""Applies protections to a file, giving the one draw that is measured and exported."""

from dataclasses import replace
from functools import partial

import numpy as np

from linkcore.core.arrays import Flags, Ints, Texts
from linkcore.core.runs import opens_run
from linkcore.records.build import from_sorted, without_unused
from linkcore.records.sorting import sort_columns
from linkcore.records.table import Records
from linkcore.release.draft import Draft
from linkcore.release.protections import Protections
from linkcore.release.released import Released
from linkcore.release.secret import derive, new_secret, pseudonyms
from linkcore.release.steps import BY_RULE, STEPS, at_published_places


def protect(records: Records, protections: Protections, secret: bytes | None = None) -> Released:
    """The records as they would be published, under fresh pseudonyms and in their order.

    Without a `secret`, a new one is drawn and thrown away. The same secret, records and protections
    give the same release. Other protections give an unrelated draw: two files with the same noise
    at two strengths would give the true positions away.
    """
    secret = derive(new_secret() if secret is None else secret, repr(protections))
    draft, chosen = Draft.of(records, protections), protections.chosen
    for name in sorted(chosen, key=list(STEPS).index):
        draft = STEPS[name](draft, chosen[name], derive(secret, name))
    rules = [name for name in BY_RULE if name in chosen]
    in_scope = _kept_by(rules, protections, secret, records) if rules else None
    if "min_visitors" in chosen:
        is_shown = at_published_places(records, draft)
        in_scope = is_shown if in_scope is None else in_scope & is_shown
    period = ["last_days"] if "last_days" in chosen else []
    names, person, owner = _rename(draft, derive(secret, "pseudonyms"))
    published, source_row = _publish(draft, names, person)
    return Released(
        original=records,
        records=published,
        owner=owner,
        source_row=source_row,
        cell_m=protections.cell_m,
        window_min=protections.window_min,
        noise_m=protections.noise_m,
        rotation_days=protections.rotation_days,
        sampled_share=protections.sampled_share or 1.0,
        in_period=_kept_by(period, protections, secret, records) if period else None,
        in_scope=in_scope,
        scope_of=partial(_kept_by, rules, protections, b"") if rules else None,
    )


def _kept_by(steps: list[str], protections: Protections, secret: bytes, records: Records) -> Flags:
    """The rows that these steps alone would leave."""
    draft, is_kept = Draft.of(records, protections), np.zeros(len(records), bool)
    for name in steps:
        draft = STEPS[name](draft, protections.chosen[name], derive(secret, name))
    is_kept[draft.row] = True
    return is_kept


def _rename(draft: Draft, secret: bytes) -> tuple[Texts, Ints, Ints]:
    """The sorted pseudonyms, each row's position among them, and the person behind each."""
    person = draft.person
    is_first = np.diff(person, prepend=-1) != 0
    if draft.term is not None:
        is_first[1:] |= np.diff(draft.term) != 0
    names, position = np.unique(
        pseudonyms(secret, int(is_first.sum())).astype(str), return_inverse=True
    )
    owner = np.empty(len(names), np.int32)
    owner[position] = person[is_first]
    return names.astype(object), position.astype(np.int32)[np.cumsum(is_first) - 1], owner


def _publish(draft: Draft, names: Texts, person: Ints) -> tuple[Records, Ints]:
    """Sort by published values alone, and merge rows that have become equal, as a reader would."""
    original = draft.original
    # The sort breaks ties by lat, lon and place in turn, so the row numbers travel as the last.
    columns: dict[str, np.ndarray] = {"person": person, "time_us": draft.time_us}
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
    is_moved = draft.protections.cell_m or draft.protections.noise_m
    towers = None if is_moved else original.towers
    return replace(published, towers=towers, timezone=original.timezone), row[is_new]

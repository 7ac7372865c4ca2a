"""What an earlier export is, and how it was made."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints
from linkcore.core.errors import InputError
from linkcore.records.build import take_rows
from linkcore.records.space.areas import Grid
from linkcore.records.study import Previous, Study
from linkcore.records.table import MINUTE_US, Column, Records
from linkcore.records.time.calendars import Period
from linkcore.records.time.local_time import wall_clock
from linkcore.release.guarantee import Guarantee
from linkcore.release.method import Method
from linkcore.release.plan import parse_plan
from linkcore.release.private.noise import guarantee_of
from linkcore.release.protections import PROTECTIONS
from linkcore.release.publication import Traces
from linkcore.release.publish import protect
from linkcore.release.secret import seeded_secret

_KIND_OF_COLUMN = {
    "user": "traces",
    "start_time": "trips",
    "from_lat": "flows",
    "from_zone": "flows",
    "count": "totals",
}


@dataclass(frozen=True, eq=False)
class Earlier:
    name: str
    method: Method
    is_assumed: bool
    """Whether its note is missing, so that the method is taken to be the present one, less any
    guarantee."""
    table: pd.DataFrame = field(repr=False)
    traces: Traces | None = None
    """If it is traces whose places and times can be set beside the present ones."""

    @property
    def guarantee(self) -> Guarantee | None:
        epsilon = self.method.protections.epsilon
        return guarantee_of(epsilon) if epsilon else None


def interpret(previous: Previous, study: Study, present: Method) -> Earlier:
    table = previous.table
    kind = next((kind for column, kind in _KIND_OF_COLUMN.items() if column in table), None)
    if kind is None or (kind in ("totals", "flows") and not _has_counts(table)):
        raise InputError(
            f"{previous.name} does not have the columns of a release that Linkcore exports. "
            "Give it as it was exported."
        )
    if previous.method:
        method = parse_plan(previous.method, f"The note of {previous.name}").method
    else:
        unproven = replace(present, protections=present.protections.updated(epsilon=None))
        method = unproven if kind == present.kind else Method(kind=kind)
    traces = None
    if kind == "traces" and (records := _records(table, study, method)):
        method = method if previous.method else _as_the_records_show(method, records)
        known = replace(method, keep=tuple(column.name for column in records.kept))
        if known.keep != method.keep:
            known = replace(known, protections=known.protections.updated(bands=None))
        zones = study.zones if "zone" in table else None
        traces = Traces(records, protect(study.a, known, seeded_secret(0, 0), zones).channel)
    return Earlier(previous.name, method, not previous.method, table, traces)


def _has_counts(table: pd.DataFrame) -> bool:
    numbers = [name for name in table.columns if name.endswith(("lat", "lon", "size_m"))]
    values = table[numbers].apply(pd.to_numeric, errors="coerce")
    return (
        "count" in table
        and bool(table["count"].str.fullmatch(r"\d{1,15}").all())
        and bool(np.isfinite(values.to_numpy(float)).all())
        and ("period" not in table or _are_periods(table["period"]))
    )


def _are_periods(labels: pd.Series) -> bool:
    """A spreadsheet rewrites them, and they would then match no period of the present release."""
    texts, period = np.asarray(labels.unique(), object), Period.of_label(labels.iloc[0], None)
    try:
        if period:
            return bool((period.labels(period.stamps_of(texts)) == texts).all())
        return bool(pd.to_datetime(texts, format="%Y-%m-%dT%H:%M:%SZ").notna().all())
    except ValueError:
        return False


def _records(table: pd.DataFrame, study: Study, method: Method) -> Records | None:
    """None if its kind of place is not the present file's."""
    try:
        time_us, location = _times(table["time"], study, method), _location(table, study)
    except (KeyError, ValueError):
        return None
    person, ids = pd.factorize(table["user"], sort=True)
    order = np.lexsort((time_us, person))
    kept = []
    for name in (column.name for column in study.a.kept if column.name in table):
        codes, labels = pd.factorize(table[name], sort=True)
        kept.append(Column(name, codes, np.asarray(labels, object)))
    loose = Records(
        np.asarray(ids, object), person.astype(np.int32), time_us, kept=tuple(kept), **location
    )
    return take_rows(loose, order)


def _times(texts: pd.Series, study: Study, method: Method) -> Ints:
    if (period := Period.of_label(texts.iloc[0], None)) and period.is_cyclic:
        return period.stamps_of(texts.to_numpy())
    times = pd.DatetimeIndex(pd.to_datetime(texts, utc=True, format="ISO8601")).as_unit("us")
    time_us = times.tz_localize(None).to_numpy().view(np.int64)
    return wall_clock(study.a.timezone, time_us) if method.protections.period else time_us


def _location(table: pd.DataFrame, study: Study) -> dict[str, Any]:
    if study.a.by_place:
        place, names = pd.factorize(table["place"], sort=True)
        return {
            "place": place.astype(np.int32),
            "place_ids": np.asarray(names, object),
            "by_place": True,
        }
    if study.zones and "zone" in table:
        lat, lon = study.zones.centres(
            pd.Index(study.zones.names).get_indexer(pd.Index(table["zone"]))
        )
    else:
        lat, lon = (table[name].astype(float).to_numpy() for name in ("lat", "lon"))
    if not np.isfinite(lat + lon).all():
        raise ValueError
    return {"lat": lat, "lon": lon}


def _as_the_records_show(method: Method, records: Records) -> Method:
    """An attacker who expected coarser cells or times than the file has would waste its detail."""
    chosen = method.protections
    if not chosen.period:
        window_min = int(np.gcd.reduce(records.time_us)) / MINUTE_US
        chosen = chosen.updated(window_min=min(window_min, 1e8) if window_min > 1 else None)
    if not records.by_place:
        lat, lon = (degrees[:1000] for degrees in records.location)
        widths = filter(None, (chosen.cell_m, *reversed(PROTECTIONS["cell_m"].stops)))
        fits = (w for w in widths if np.allclose(Grid(w).snap(lat, lon), (lat, lon), 0, 2e-6))
        chosen = chosen.updated(cell_m=next(fits, None))
    return replace(method, protections=chosen)

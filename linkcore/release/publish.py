"""Applies a method to a file, giving one draw of its release."""

import re

from linkcore.core.errors import SettingsError
from linkcore.records.space.zones import Zones
from linkcore.records.table import Records
from linkcore.release.draft import Draft
from linkcore.release.kinds.counts import publish_counts
from linkcore.release.kinds.traces import publish_traces
from linkcore.release.kinds.trips import publish_trips
from linkcore.release.method import Method
from linkcore.release.protections import PROTECTIONS
from linkcore.release.protections.cells import snap_to_areas
from linkcore.release.provenance import Release
from linkcore.release.secret import derive, new_secret

_OWN_COLUMNS = re.compile(
    r"user|period|count|((start|end|from|to)_)?(time|lat|lon|place|zone|size_m)"
)


def publish(
    records: Records, method: Method, secret: bytes | None = None, zones: Zones | None = None
) -> Release:
    """Without a `secret`, a new one is drawn and thrown away.

    Two methods give unrelated draws even from one secret: two files with the same noise at two
    strengths would give the true positions away.
    """
    secret = derive(new_secret() if secret is None else secret, repr(method))
    draft = protect(records, method, secret, zones)
    if method.is_counted:
        return publish_counts(draft, method.count, derive(secret, "counts"))
    if method.kind == "trips":
        return publish_trips(draft)
    return publish_traces(draft, derive(secret, "pseudonyms"))


def protect(records: Records, method: Method, secret: bytes, zones: Zones | None) -> Draft:
    """The rows after every protection. `zones` take the place of cells."""
    for name in method.keep:
        if name not in (column.name for column in records.kept):
            raise SettingsError(
                f"{records.name} was read without the column {name!r}. Read it with keep."
            )
        if _OWN_COLUMNS.fullmatch(name):
            raise SettingsError(
                f"A release has a column {name!r} of its own. Rename the one that you want to keep."
            )
    chosen = method.protections.chosen
    draft = Draft.of(records, chosen, method.kind).through(kept=method.keep)
    for name, protection in PROTECTIONS.items():
        if name == "cell_m" and zones:
            draft = snap_to_areas(draft, zones)
        elif name in chosen:
            draft = protection.apply(draft, chosen[name], derive(secret, name))
    return draft

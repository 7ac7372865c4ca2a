"""Applies protections to a file, giving one draw of its release."""

from linkcore.records.table import Records
from linkcore.release.draft import Draft
from linkcore.release.kinds.traces import publish_traces
from linkcore.release.protections import PROTECTIONS, Protections
from linkcore.release.provenance import Release
from linkcore.release.secret import derive, new_secret


def publish(records: Records, protections: Protections, secret: bytes | None = None) -> Release:
    """Without a `secret`, a new one is drawn and thrown away.

    The same secret, records and protections give the same release. Other protections give an
    unrelated draw: two files with the same noise at two strengths would give the true positions
    away.
    """
    secret = derive(new_secret() if secret is None else secret, repr(protections))
    draft = Draft.of(records, protections.chosen)
    for name, setting in protections.chosen.items():
        draft = PROTECTIONS[name].apply(draft, setting, derive(secret, name))
    return publish_traces(draft, derive(secret, "pseudonyms"))

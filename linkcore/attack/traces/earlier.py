"""Adds to each published trace the records of the same person in an earlier publication."""

from dataclasses import replace

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.linking import link
from linkcore.records.build import take_rows
from linkcore.records.joining import concatenate, in_time_order
from linkcore.records.table import MINUTE_US
from linkcore.release.publication import Traces

_SURE_ENOUGH = 0.3


def with_earlier_records(traces: Traces, earlier: Traces) -> Traces:
    """The pseudonyms stay those of `traces`."""
    new, old, channel = traces.records, earlier.records, earlier.channel
    (new_first, new_last), (old_first, old_last) = new.extremes_us, old.extremes_us
    shared_us = min(new_last, old_last) - max(new_first, old_first) + 1
    known = Auxiliary(
        old,
        overlap=float(np.clip(shared_us / (old_last - old_first + 1), 0, 1)),
        typical_records=len(old) / old.people / channel.survival,
        error_m=channel.displacement_m
        + channel.width_m / 3 * (channel.areas != traces.channel.areas),
        resolution_min=channel.length_us / MINUTE_US,
    )
    claims = link(traces, known)
    is_sure = np.asarray(claims.probability) > _SURE_ENOUGH
    pseudonym = np.full(old.people, -1)
    pseudonym[claims.person[is_sure][::-1]] = claims.pseudonym[is_sure][::-1]
    rows = np.flatnonzero(pseudonym[old.person] >= 0)
    both = concatenate(new, take_rows(old, rows))
    both = replace(both, person=np.append(new.person, pseudonym[old.person[rows]]).astype(np.int32))
    # Each visit has now had two chances of being published.
    survival = 1 - (1 - traces.channel.survival) * (1 - channel.survival * known.overlap)
    wider = replace(
        traces.channel, survival=survival, row_limit=traces.channel.row_limit + channel.row_limit
    )
    return Traces(in_time_order(both), wider)

"""Pools the values of a kept column that few people have."""

from functools import partial

import numpy as np
import pandas as pd

from linkcore.core.arrays import Texts
from linkcore.records.table import Column
from linkcore.release.draft import Draft
from linkcore.release.kinds.groups import people_in
from linkcore.release.protections.protection import (
    Limits,
    Protection,
)

OTHER = "other"


def pool_rare_values(draft: Draft, least: int, secret: bytes) -> Draft:
    """If even the pooled values have too few people, their rows are dropped."""
    common = {column.name: _common(draft, column, least) for column in draft.records().kept}
    draft = draft.through(recodings=(*draft.channel.recodings, partial(_pooled, common)))
    is_kept = np.ones(len(draft), bool)
    for column in draft.records().kept:
        is_kept &= np.isin(column.labels, _common(draft, column, least))[column.codes]
    return draft.keep(is_kept)


def _common(draft: Draft, column: Column, least: int) -> Texts:
    return column.labels[people_in(column.codes, draft.people, len(column.labels)) >= least]


def _pooled(common: dict[str, Texts], column: Column) -> Column:
    is_common = pd.Index(column.labels).isin(common[column.name])
    return column.relabelled(np.where(is_common, column.labels, OTHER))


PROTECTION = Protection(
    "min_category",
    pool_rare_values,
    Limits(1, 1e9, whole=True),
    "Fewest people a kept value",
    "{:,.0f}".format,
    "kept values of fewer than {} people pooled",
    'Values of a kept column that fewer people have are published as "other".',
    (5, 10, 20, 50, 100, 200),
    lambda least, records: bool(records.kept),
)

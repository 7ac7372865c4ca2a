"""Gives the numbers of a kept column as bands."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats
from linkcore.core.errors import SettingsError
from linkcore.records.table import Column
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import (
    Limits,
    Protection,
)


def band_numbers(draft: Draft, widths: dict[str, float], secret: bytes) -> Draft:
    columns = {column.name: column for column in draft.channel.categories(draft.original)}
    for name in widths:
        if name not in columns:
            raise SettingsError(f"There are bands for {name!r}, which is not a kept column.")
        if not has_numbers(columns[name]):
            raise SettingsError(f"{name!r} does not hold numbers, so it cannot be put in bands.")
    return draft.through(recodings=(*draft.channel.recodings, partial(_banded, widths)))


def numbers_in(column: Column) -> Floats:
    """Of each label; NaN if it is not a number."""
    numbers = pd.to_numeric(
        pd.Series(column.labels, dtype=str).str.replace(",", "."), errors="coerce"
    )
    return np.where(np.isfinite(numbers), numbers, np.nan)


def has_numbers(column: Column) -> bool:
    is_number = ~np.isnan(numbers_in(column))
    return bool(is_number.sum() >= max((~is_number & (column.labels != "")).sum(), 1))


def _banded(widths: dict[str, float], column: Column) -> Column:
    """Whatever is not a number becomes a missing value."""
    if not (width := widths.get(column.name)):
        return column
    lows = np.floor(numbers_in(column) / width + 1e-9) * width
    labels = ["" if np.isnan(low) else f"{low:.12g} to under {low + width:.12g}" for low in lows]
    return column.relabelled(np.array(labels, object))


def _check(name: str, value: Any) -> dict[str, float] | None:
    if not (isinstance(value, dict) and all(isinstance(key, str) for key in value)):
        raise SettingsError(f'{name} must give a width for each column: {{ "Birth Year" = 10 }}.')
    return {key: Limits(1e-9, 1e15)(f"{name}.{key}", value[key]) for key in sorted(value)} or None


PROTECTION = Protection(
    "bands",
    band_numbers,
    _check,
    "Bands",
    lambda widths: " and ".join(f"{name} in bands of {width:g}" for name, width in widths.items()),
    "{}",
    "Each number is replaced by its band of this width.",
    (),
)

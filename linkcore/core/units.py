"""Lengths, durations and dates as they are written for people."""

import reprlib

import numpy as np


def length_label(metres: float) -> str:
    """In metres or kilometres.

    >>> length_label(250), length_label(1500)
    ('250 m', '1.5 km')
    """
    return f"{metres:g} m" if metres < 1000 else f"{metres / 1000:,g} km"


def duration_label(minutes: float) -> str:
    """In minutes, hours or days.

    >>> [duration_label(minutes) for minutes in (15, 90, 1440, 10_080)]
    ['15 min', '1.5 h', '1 day', '7 days']
    """
    if minutes < 60:
        return f"{minutes:g} min"
    if minutes < 1440:
        return f"{minutes / 60:g} h"
    return "1 day" if minutes == 1440 else f"{minutes / 1440:g} days"


def number_label(value: float) -> str:
    """To three significant digits, so that a small number is never written as zero.

    >>> [number_label(value) for value in (0.0002734, -0.03712, 12.34, 12345.6)]
    ['0.000273', '-0.0371', '12.3', '12,346']
    """
    if abs(value) >= 999.5:
        return f"{value:,.0f}"
    return np.format_float_positional(value, 3, fractional=False, trim="-")


def date_label(time_us: int) -> str:
    """The date in UTC.

    >>> date_label(0)
    '1970-01-01'
    """
    return str(np.datetime64(int(time_us), "us").astype("datetime64[D]"))


def days_label(days: float) -> str:
    return duration_label(days * 1440)


def rows_label(rows: int) -> str:
    return f"{rows:,} row{'s' * (rows != 1)}"


def quoted(value: object) -> str:
    """A user's value for a message, however long it is.

    >>> quoted("5"), quoted(10**5000)
    ("'5'", 'a very long number')
    """
    if isinstance(value, int) and abs(value) > 10**30:
        return "a very long number"
    if isinstance(value, list | tuple | dict):
        return "a table" if isinstance(value, dict) else "a list"
    return reprlib.repr(value)

from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest

from linkcore.io.options import ReadOptions
from linkcore.io.values.times import NO_TIME, Evidence, parse_times


def by_calendar(text):
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return NO_TIME
    if not 1900 <= moment.year < 2200:
        return NO_TIME
    return (moment - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1)


def read(texts):
    return parse_times(pa.array(["skipped", *texts])[1:], ReadOptions(), Evidence()).tolist()


@pytest.mark.parametrize("digits", range(1, 8))
def test_any_digits_are_read_as_the_calendar_reads_them(digits):
    rng = np.random.default_rng(digits)
    years = np.r_[rng.integers(1890, 2210, 2000), rng.integers(1, 10_000, 2000)]
    rest = rng.integers(0, [14, 33, 24, 60, 60, 10**digits, 15], (len(years), 7))
    texts = [
        f"{year:04}-{m:02}-{d:02}T{h:02}:{n:02}:{s:02}.{part:0{digits}}-{zone:02}:30"
        for year, (m, d, h, n, s, part, zone) in zip(years, rest, strict=True)
    ]
    assert read(texts) == list(map(by_calendar, texts))


@pytest.mark.parametrize("row", [0, 255, 256, 700, 999])
@pytest.mark.parametrize("odd", ["2024-03-01T1x:00:00+01:00", "2024-03-01T10:00:00-01:00"])
def test_one_odd_row_among_rows_of_the_same_length_is_read_on_its_own(row, odd):
    texts = [f"2024-03-01T10:{i % 60:02}:00+01:00" for i in range(1000)]
    texts[row] = odd
    assert read(texts) == list(map(by_calendar, texts))

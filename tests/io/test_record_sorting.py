import numpy as np
import pandas as pd
import pytest

from linkcore.records import sorting


@pytest.mark.parametrize("span", [5, 10**6, 10**17])
def test_sorting_and_repeats_agree_with_pandas(span, monkeypatch):
    monkeypatch.setattr(sorting, "_LEAST_ROWS", 100)
    rng = np.random.default_rng(span)
    columns = {
        "person": rng.integers(-1, 40, 5000).astype(np.int32),
        "time_us": rng.choice(rng.integers(-span, span, 20), 5000) + rng.integers(0, 2, 5000),
        "lat": rng.integers(0, 3, 5000).astype(float),
        "lon": rng.integers(0, 2, 5000).astype(float),
    }
    expected = pd.DataFrame(columns).query("person >= 0").sort_values(list(columns))
    columns, repeats = sorting.sort_columns(columns)
    assert np.array_equal(repeats, expected.duplicated())
    assert list(columns) == list(expected)
    assert all(np.array_equal(column, expected[name]) for name, column in columns.items())

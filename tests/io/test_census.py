import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcore.io.formats import byte_counts as census


@given(st.text('a\n"é', max_size=40), st.integers(0, 80), st.integers(0, 80))
def test_counts_agree_with_counting_each_byte(text, one, other):
    data = text.encode()
    start, end = sorted((min(one, len(data)), min(other, len(data))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(census, "_PIECE_BYTES", 5)
        patch.setattr(census, "_PIECES_PER_TASK", 3)
        counted = census.Census(data)
        part = data[start:end]
        expected = part.count(b"\n"), part.count(b'"'), sum(byte > 127 for byte in part)
        assert counted.between(start, end) == expected
        assert counted.first_foreign() == max(data.find("é".encode()), 0)

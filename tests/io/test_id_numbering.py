import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from linkcore.io.ids import IdColumn
from linkcore.io.numbering import Numbering


def check(blocks):
    numbering, known = Numbering(), []
    for block in blocks:
        codes, new = numbering.number(pa.array(["skipped", *block], pa.string())[1:])
        known += [block[row] for row in new]
        assert [known[code] for code in codes] == list(block)
    assert len(known) == len(set(known)) == numbering.count


@given(st.lists(st.lists(st.text("a\0é", max_size=18), max_size=30), max_size=5))
def test_texts_share_a_number_only_if_they_are_equal(blocks):
    check(blocks)


def test_numbers_survive_the_growth_of_the_table():
    rng = np.random.default_rng(0)
    forms = ["{}", "{:08}", "subscriber-{:020}"]
    check([[form.format(i) for i in rng.integers(0, 60_000, 40_000)] for form in forms * 2])


def test_ids_that_differ_in_type_or_padding_are_one_person():
    ids = IdColumn(from_text=True)
    blocks = [pa.array([7, None, 10]), pa.array([" 7", "", "007"]).dictionary_encode()]
    codes = np.concatenate([ids.number(block) for block in blocks])
    names, positions = ids.in_order()
    assert names[positions[codes]].tolist() == ["7", "", "10", "7", "", "007"]
    assert names.tolist() == ["", "007", "10", "7"]

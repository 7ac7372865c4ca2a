import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.io.samples import load_sample
from linkcore.ui.shared.footprint import array_bytes
from linkcore.ui.shared.state import Visit


def visit_with(results):
    visit = Visit(load_sample())
    for key, result in enumerate(results):
        visit.results.get(key, lambda result=result: result)
    return visit


def keys(visit):
    return [key for key, _ in visit.results.items()]


def test_the_oldest_results_go_until_the_rest_fit():
    visit = visit_with(np.zeros(1000, np.uint8) for _ in range(40))
    visit.drop_old_results(25_000)
    assert keys(visit) == list(range(15, 40))


def test_the_newest_results_stay_even_if_they_do_not_fit():
    visit = visit_with(np.zeros(1000) for _ in range(40))
    visit.drop_old_results(0)
    assert keys(visit) == list(range(24, 40))


def test_results_are_not_charged_for_the_loaded_data():
    records = load_sample().a
    visit = visit_with((records, records.time_us[start:]) for start in range(40))
    visit.drop_old_results(0)
    assert len(keys(visit)) == 40


def test_tables_and_sparse_matrices_are_weighed():
    assert array_bytes([pd.DataFrame({"x": np.zeros(1000)})]) >= 8000
    assert array_bytes([csr_array(np.ones((10, 100)))]) >= 12_000

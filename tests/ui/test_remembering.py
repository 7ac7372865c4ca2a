from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from threading import Barrier

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from linkcore.cli.serve import DEMO_VARIABLE
from linkcore.core.cache import Recent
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


def test_threads_that_want_one_result_make_it_once_and_take_over_from_a_failure():
    recent, attempts, all_asked = Recent(4), [], Barrier(4)

    def make():
        attempts.append(None)
        if len(attempts) == 1:
            raise InterruptedError
        return "made"

    def ask(_):
        all_asked.wait()
        with suppress(InterruptedError):
            return recent.get("key", make)

    with ThreadPoolExecutor(4) as pool:
        assert Counter(pool.map(ask, range(4))) == {"made": 3, None: 1}
    assert len(attempts) == 2


@pytest.mark.parametrize(("demo", "synthetic"), [("1", True), ("1", False), ("0", True)])
def test_visitors_share_results_only_on_a_demo_s_samples(demo, synthetic, monkeypatch):
    monkeypatch.setenv(DEMO_VARIABLE, demo)
    study = replace(load_sample(), synthetic=synthetic)
    first, second = Visit(study), Visit(study)
    is_shared = demo == "1" and synthetic
    assert (first.results is second.results) == (first.desk.bench is second.desk.bench) == is_shared
    assert first.desk is not second.desk and first.picks is not second.picks

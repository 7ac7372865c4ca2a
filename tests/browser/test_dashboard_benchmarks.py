"""Each benchmark of the dashboard runs briefly and prints its figures. No time is judged."""

import re

import pytest

from benchmarks.dashboard import classroom, slider, start_up, tour, what_if

RUNS = {
    "slider": (lambda visitor: slider.main(visitor, 0.3), r"\d redraws a second"),
    "tour": (lambda visitor: tour.main(visitor, 1), r"Who is who\? +1 +\d"),
    "what_if": (lambda visitor: what_if.main(visitor, None, ["Totals"], 1), r"the search \d"),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_benchmark_in_the_browser_prints_its_figures(name, server, visit, capsys):
    run, figures = RUNS[name]
    run(visit(server))
    assert re.search(figures, capsys.readouterr().out)


def test_a_small_class_is_served(server, capsys):
    classroom.main(server, 2, ["what_if"])
    assert re.search(r"a protection of their own +\d", capsys.readouterr().out)


def test_a_launch_is_timed(browser, capsys):
    start_up.main(browser, is_cold=False)
    assert re.search(r"whole page \d", capsys.readouterr().out)

import pytest

import linkcore
from linkcore.records.study import Study
from linkcore.release.context import Need
from linkcore.release.method import Method
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.report.need import unmet_need
from linkcore.risk.workbench import Workbench


@pytest.fixture(scope="module")
def bench():
    return Workbench(Study(linkcore.simulate_town(20, days=35).a))


@pytest.mark.parametrize(
    ("kind", "protections", "need", "lacks"),
    [
        ("totals", {"cell_m": 1000}, Need(), None),
        ("totals", {"cell_m": 1000}, Need(1000, "all"), None),
        ("totals", {"cell_m": 1000}, Need(period="hour"), "the date and hour"),
        ("totals", {"cell_m": 2000, "period": "day"}, Need(1000, "weekday"), "to within 1 km,"),
        ("totals", {"cell_m": 1000, "period": "hour"}, Need(period="hour_of_day"), None),
        ("totals", {"cell_m": 1000, "period": "hour_of_day"}, Need(period="day"), "the date,"),
        ("flows", {"cell_m": 2000, "period": "week"}, Need(500, "month"), "500 m and the month"),
        ("traces", {}, Need(250, "hour"), None),
        ("traces", {"window_min": 30}, Need(period="hour"), None),
        ("traces", {"window_min": 120}, Need(period="hour_of_day"), "the hour of the day"),
        ("traces", {"noise_m": 500}, Need(1000), None),
        ("traces", {"noise_m": 2000}, Need(1000), "to within 1 km"),
    ],
)
def test_a_release_that_is_coarser_than_the_need_says_what_it_lacks(
    bench, kind, protections, need, lacks
):
    plan = Plan(need=need).with_method(Method(Protections(**protections), kind))
    sentence = unmet_need(plan, bench.scene(plan))
    assert lacks in sentence if lacks else sentence == ""

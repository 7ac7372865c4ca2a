import threading

from linkcore.core.parallel import meanwhile, report_progress, watching


def test_work_done_meanwhile_is_cancelled_and_its_errors_are_dropped(monkeypatch):
    monkeypatch.setattr("linkcore.core.parallel.core_count", lambda: 2)
    heard, started, ended = [], threading.Event(), threading.Event()

    def endless():
        try:
            while True:
                report_progress("Working ahead", 0)
                started.set()
        finally:
            ended.set()

    with watching(lambda step, done: heard.append(step)):
        with meanwhile(endless):
            assert started.wait(60)
        assert ended.wait(60)
        with meanwhile(lambda: 1 / 0):
            report_progress("In front", 0)
    assert heard == ["In front"]

import subprocess
import sys

OVERLAPPING_CALLS = """
from threading import Event, Thread

import numpy
from threadpoolctl import threadpool_info, threadpool_limits

from linkcore.core.blas import on_one_blas_thread


def limits():
    return {library["num_threads"] for library in threadpool_info()}


@on_one_blas_thread
def first():
    assert limits() <= {1}
    other.start()
    has_started.wait()


@on_one_blas_thread
def second():
    has_started.set()
    may_finish.wait()


has_started, may_finish, other = Event(), Event(), Thread(target=second)
threadpool_limits(2)
before = limits()
first()
may_finish.set()
other.join()
assert limits() == before
"""


def test_overlapping_analyses_give_numpy_its_threads_back():
    subprocess.run([sys.executable, "-c", OVERLAPPING_CALLS], check=True, timeout=120)

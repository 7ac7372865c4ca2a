"""Settings for all tests."""

import sys

import pytest
from hypothesis import settings

MAIN = sys.modules["__main__"]

# The same examples on every run, and no deadline: the first call of a kernel compiles it.
settings.register_profile("linkcore", derandomize=True, deadline=None, database=None)
settings.load_profile("linkcore")


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """Streamlit makes a page the main module, which a process started later would then run."""
    monkeypatch.setitem(sys.modules, "__main__", MAIN)

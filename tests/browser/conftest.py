"""One browser and one dashboard for all the tests here, so that start-up is paid for once."""

import os

import pytest
from harness import WATCHED, Visitor, chromium, find_chromium, serve


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        if os.environ.get("CI") == "true":
            pytest.fail("CI must run the browser tests, and Chromium is not on PATH.")
        pytest.skip("Chromium is not on PATH.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with serve(command=WATCHED) as running:
        yield running


@pytest.fixture
def visit(browser):
    visitors = []

    def start(server, name="data", **screen):
        visitors.append(Visitor(browser, server.url, **screen))
        visitors[-1].open(name)
        return visitors[-1]

    yield start
    for visitor in visitors:
        visitor.context.close()

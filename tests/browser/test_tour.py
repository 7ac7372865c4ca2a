"""The Learn page as a lecturer gives it, in Chromium."""

import pytest
from harness import Visitor

from linkcore.lesson.narrowing import narrowing
from linkcore.lesson.protecting import try_protection
from linkcore.lesson.shapes import shapes

OVERFLOW = """main => Math.max(
    main.scrollHeight - main.clientHeight, main.scrollWidth - main.clientWidth)"""


@pytest.fixture
def lecturer(browser, server):
    visitor = Visitor(browser, server.url)
    visitor.open("learn")
    visitor.context.set_default_timeout(30_000)
    yield visitor
    visitor.context.close()


def sees(lecturer, text):
    """Wait for the text, on a screen that needs no scrolling."""
    lecturer.page.get_by_text(text).first.wait_for()
    lecturer.wait_until_idle(50)
    assert not lecturer.errors()
    assert lecturer.page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0


def press(lecturer, button, text):
    lecturer.page.locator(f".st-key-lesson-{button} button:visible").click()
    sees(lecturer, text)


def guess(lecturer, person, account):
    lecturer.page.get_by_role("button", name=f"{person} is").click()
    lecturer.page.get_by_role("menuitem", name=f"Account {account}").click()
    sees(lecturer, f"{person} is {account}")


def test_the_tour_runs_from_start_to_finish(lecturer):
    page = lecturer.page
    sees(lecturer, "its own synthetic people")
    guess(lecturer, "A", 4)
    guess(lecturer, "B", 3)
    press(lecturer, "reveal", "The class got 1 of 2 guesses right.")
    assert "links 6 of 6" in lecturer.headline()

    press(lecturer, "next", "How many sightings find them?")
    for seen in narrowing().sightings:
        press(lecturer, "reveal", f"Day {seen.day}")
        assert page.locator(".lt-crowd .lt-on").count() == seen.candidates
    assert "leave 1 person" in lecturer.headline()

    press(lecturer, "next", "Why does account 4 win?")
    press(lecturer, "reveal", "clinic (4.1) outweighs two at the station (3.6)")
    press(lecturer, "next", "What goes wrong?")
    press(lecturer, "reveal", "One by one, 5 of 6")
    assert page.locator(".lt-wrong").count() == 1
    press(lecturer, "reveal", "at once, 6 of 6")
    assert page.locator(".lt-right").count() == 6

    press(lecturer, "next", "Take away the map")
    press(lecturer, "reveal", f"With no map, {shapes().unique[6]} of 500")
    assert (
        page.locator(".lt-routine img").evaluate_all("all => all.map(i => i.naturalWidth > 0)")
        == [True] * 3
    )

    press(lecturer, "next", "Blur places to 10 km squares.")
    for name, strongest, verdict, following in (
        ("Blur places", 10, "wrong", "Drop 90%"),
        ("Drop records", 90, "wrong", "Keep only dates"),
        ("Blur places and times", 10, "right", "Blur places to"),
    ):
        page.get_by_text("Under a third", exact=True).click()
        lecturer.wait_until_idle()
        press(lecturer, "reveal", "Drag the slider")
        page.locator("input[type=range]").press("End")
        sees(lecturer, f"and was {verdict}.")
        assert f" {try_protection(name, strongest).singled_out} of 500" in lecturer.headline()
        press(lecturer, "next", following)

    press(lecturer, "reset", "Six people, six accounts")
    press(lecturer, "reveal", "Neither file holds a name.")
    assert not lecturer.outside_requests()


def test_a_clicker_leads_the_tour_and_the_place_survives_a_change_of_page(lecturer):
    guess(lecturer, "A", 4)
    for key, text in (
        ("PageDown", "The class got 1 of 1"),
        ("PageDown", "Step 2 of 5"),
        ("PageUp", "The class got 1 of 1"),
        ("PageUp", "Six people, six accounts"),
        ("PageDown", "The class got 1 of 1"),
    ):
        lecturer.page.keyboard.press(key)
        sees(lecturer, text)
    lecturer.go_to("Data")
    assert lecturer.page.locator(".lc-loaded").is_visible()
    lecturer.go_to("Learn")
    sees(lecturer, "The class got 1 of 1")

"""The Learn page as a lecturer gives it, in Chromium."""

from linkcore.lesson.counting import counted_towns
from linkcore.lesson.narrowing import narrowing
from linkcore.lesson.protecting import TRIALS, try_protection
from linkcore.lesson.shapes import shapes
from linkcore.ui.learn.tour import SCREENS

SCROLLS = "main => main.scrollHeight > main.clientHeight"
PRESSES = sum(len(screen.reveals) + 1 for screen in SCREENS) - 1
NOTE_HEADLINES = """() => {
    window.headlines = [];
    new MutationObserver(() => {
        const text = document.querySelector(".lc-headline")?.textContent;
        if (text && text !== headlines.at(-1)) headlines.push(text);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def press(lecturer, key):
    """The text of the screen that a key leads to."""
    before = lecturer.headline()
    lecturer.page.keyboard.press(key)
    lecturer.page.get_by_text(before, exact=True).wait_for(state="detached")
    lecturer.wait_until_idle(50)
    assert lecturer.errors() == [] and lecturer.cut_off() == []
    return lecturer.text()


def sees(lecturer, text):
    lecturer.page.get_by_text(text).first.wait_for()
    lecturer.wait_until_idle(50)


def test_a_clicker_leads_through_every_answer_to_the_end_and_back(server, visit):
    lecturer = visit(server, "learn")
    page, headlines, seen = lecturer.page, [lecturer.headline()], []
    page.keyboard.type("435")
    page.keyboard.press("Backspace")
    page.keyboard.type("5316")
    sees(lecturer, "F is 6")
    for _ in range(PRESSES):
        assert not page.get_by_test_id("stMain").evaluate(SCROLLS)
        if page.locator("input[type=range]").count():
            page.locator("input[type=range]").focus()
        seen.append(press(lecturer, "PageDown"))
        headlines.append(lecturer.headline())
    answers = [
        "The class got 4 of 6 guesses right.",
        *(f"Day {sighting.day}" for sighting in narrowing().sightings),
        "clinic (4.1) outweighs two at the station (3.6)",
        "One by one, 5 of 6",
        "at once, 6 of 6",
        f"With no map, {shapes().unique[6]} of 500",
        *(
            f"{name}: {try_protection(name, trial.strongest).singled_out} of 500"
            for name, trial in TRIALS.items()
        ),
        f"Plain counts leave {counted_towns()[0].alone} of 500",
        "differential privacy",
    ]
    assert [answer for answer in answers if answer not in " ".join(seen)] == []
    assert "The end" in seen[-1] and page.locator(".st-key-lesson-forward button").is_disabled()

    page.evaluate(NOTE_HEADLINES)
    for _ in range(PRESSES):
        page.keyboard.press("PageUp")
    sees(lecturer, headlines[0])
    assert page.evaluate("headlines")[-PRESSES:] == headlines[-2::-1]
    assert lecturer.outside_requests() == []


def test_the_mouse_leads_the_tour_and_the_place_survives_a_reload(server, visit):
    lecturer = visit(server, "learn")
    page = lecturer.page
    page.get_by_role("button", name="B is").click()
    page.get_by_role("menuitem", name="Account 6").click()
    sees(lecturer, "B is 6")
    page.get_by_role("button", name="Go to").click()
    page.get_by_role("menuitem", name="Drop records").click()
    page.get_by_text("Under a third", exact=True).click()
    lecturer.wait_until_idle()
    page.get_by_role("button", name="Reveal the answer").click()
    sees(lecturer, "said “under a third”, and was wrong")
    page.locator("input[type=range]").press("ArrowLeft")
    sees(lecturer, f"{try_protection('Drop records', 80).singled_out} of 500")
    before = lecturer.text()
    lecturer.reload()
    assert lecturer.text() == before
    page.get_by_role("button", name="Reset").click()
    sees(lecturer, "B is …")


def test_on_a_phone_the_sidebar_closes_and_every_screen_fits(server, visit):
    student = visit(server, "data", width=390, height=800, theme="dark")
    student.page.get_by_test_id("stExpandSidebarButton").click()
    student.go_to("Learn")
    assert student.page.get_by_test_id("stSidebar").get_attribute("data-collapsed") == "true"
    assert student.cut_off() == []
    assert "The end" in [press(student, "PageDown") for _ in range(PRESSES)][-1]

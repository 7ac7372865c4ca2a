"""How long each press of the Learn page takes to answer, in Chromium, on a fresh server.

python -m benchmarks.dashboard.tour
"""

import time

from linkcore.lesson.protecting import TRIALS
from linkcore.ui.learn.tour import SCREENS
from tests.browser.harness import Visitor, chromium, serve

SECONDS_TO_ANSWER = """control => new Promise(resolve => {
    const shown = () => document.querySelector(".lt-picture")?.innerHTML;
    const before = shown(), start = performance.now();
    if (control.type === "range") {
        control.stepDown();
        control.dispatchEvent(new Event("input"));
    } else control.click();
    setTimeout(() => resolve(Infinity), 20000);
    const look = () => shown() && shown() !== before
        ? requestAnimationFrame(() => resolve((performance.now() - start) / 1000))
        : requestAnimationFrame(look);
    look();
})"""


def use(visitor, selector):
    seconds = visitor.page.locator(selector).evaluate(SECONDS_TO_ANSWER)
    visitor.wait_until_idle(100)
    return seconds


def press(visitor, button):
    return use(visitor, f".st-key-lesson-{button} button:visible")


def walk(visitor, screens):
    """Each screen's name, with the seconds taken by every press and slider move on it."""
    for screen in SCREENS[:screens]:
        presses = len(screen.reveals) + (screen is not SCREENS[0])
        seconds = [press(visitor, "forward") for _ in range(presses)]
        if trial := TRIALS.get(screen.title):
            steps = range(0, trial.strongest, trial.step)
            seconds += [use(visitor, "input[type=range]") for _ in steps]
        yield f"{screen.step} {screen.title}", seconds
    yield "Reset", [press(visitor, "reset")]


def main(visitor: Visitor, screens: int | None = None) -> None:
    start = time.perf_counter()
    visitor.open("learn")
    print(f"Opening the page and preparing every step: {time.perf_counter() - start:.1f} s")
    print(f"{'Step':<26}{'Presses':>8}{'Mean (s)':>10}{'Slowest (s)':>13}")
    for name, seconds in walk(visitor, screens):
        mean = sum(seconds) / len(seconds)
        print(f"{name:<26}{len(seconds):>8}{mean:>10.2f}{max(seconds):>13.2f}")


if __name__ == "__main__":
    with serve("--demo") as server, chromium() as browser:
        main(Visitor(browser, server.url))

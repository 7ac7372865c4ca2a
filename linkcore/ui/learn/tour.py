"""The order of the tour's screens, and the controls that lead through them.

To add a screen, write its function in screens.py and add its entry to `LESSON`.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from linkcore.core.paths import ASSETS_DIR
from linkcore.lesson.counting import counted_towns
from linkcore.lesson.narrowing import SIGHTINGS, narrowing
from linkcore.lesson.protecting import TRIALS, try_protection
from linkcore.lesson.shapes import shapes
from linkcore.lesson.six_people import ACCOUNTS
from linkcore.ui.learn import screens
from linkcore.ui.learn.clicker import listen_for_keys
from linkcore.ui.learn.state import reset, tour


class Screen(NamedTuple):
    step: int
    title: str
    draw: Callable[[int], None]
    """Takes the number of answers that have been revealed."""
    reveals: tuple[str, ...]
    """What the forward button says before each answer."""
    prepare: Callable[[], object] | None = None
    """Slow work that the screen needs, done when the page opens. It must cache its result."""
    moral: str = ""
    """A line for the tour's last screen."""


LESSON = (
    Screen(
        1,
        "Who is who?",
        screens.who_is_who,
        ("Reveal the answer",),
        moral="Places and times link two files that hold no names.",
    ),
    Screen(
        2,
        "A few sightings",
        screens.sightings,
        ("Reveal a sighting",) * SIGHTINGS,
        narrowing,
        "A few sightings single a person out of a crowd.",
    ),
    Screen(3, "Rare places", screens.rare_place, ("Reveal the points",)),
    Screen(
        3,
        "Everyone at once",
        screens.matching,
        ("Reveal one by one", "Reveal all at once"),
        moral="Rare places reveal the most, and each link helps to find the others.",
    ),
    Screen(
        4,
        "Without the map",
        screens.shape,
        ("Reveal the shapes",),
        shapes,
        "Even the bare shape of a routine is often unique.",
    ),
    *(
        Screen(
            5,
            name,
            partial(screens.protection, name),
            ("Reveal the answer",),
            partial(try_protection, name, trial.strongest),
            "One protection is seldom enough, and each has a price.",
        )
        for name, trial in TRIALS.items()
    ),
    Screen(
        6,
        "Counts alone",
        screens.totals,
        ("Reveal the answer", "Add a minimum", "Try noise instead"),
        counted_towns,
        "Counts leak too. A minimum hides people who are alone; noise gives a guarantee.",
    ),
)
_MORALS = list(dict.fromkeys(screen.moral for screen in LESSON if screen.moral))
_END = Screen(LESSON[-1].step, "What we saw", lambda _: screens.ending(_MORALS), ())
SCREENS = (*LESSON, _END)
_preparing = threading.Lock()


def set_stage() -> None:
    st.html(ASSETS_DIR / "lesson.css")
    st.sidebar.html(
        '<div class="lc-loaded"><span class="lc-badge">Synthetic lesson</span>'
        "<div>The same invented people every time. Loaded files are not used here.</div>"
        "<small>A clicker works: Page Down goes on, and Page Up goes back.</small></div>"
    )


@st.fragment
def show_tour() -> None:
    state = tour()
    screen = SCREENS[state.screen]
    _controls(screen, state.revealed)
    with st.container(key="lesson-stage"):
        screen.draw(state.revealed)
    keys: dict[str, Callable[[], None]] = {"PageDown": _forward, "PageUp": _back}
    if not (state.screen or state.revealed):
        keys |= {account: partial(state.guess_next, account) for account in ACCOUNTS}
        keys["Backspace"] = state.undo_guess
    listen_for_keys(keys)


def prepare_later_steps() -> None:
    """Work out the rest while the class looks at the first screen, once for all visitors."""
    with _preparing:
        for screen in SCREENS:
            if screen.prepare:
                screen.prepare()


def _controls(screen: Screen, revealed: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-controls"):
        step = "The end" if screen is _END else f"Step {screen.step} of {_END.step}"
        st.html(f'<p class="lt-step"><b>{step}</b> {screen.title}</p>')
        st.button("Reset", key="lesson-reset", on_click=reset, type="tertiary")
        st.menu_button(
            "Go to",
            range(len(LESSON)),
            format_func=lambda index: f"{LESSON[index].step} · {LESSON[index].title}",
            key="lesson-jump",
            on_click=lambda: _go_to(st.session_state["lesson-jump"]),
            type="tertiary",
        )
        is_at_start = screen is SCREENS[0] and not revealed
        st.button("Back", key="lesson-back", on_click=_back, disabled=is_at_start)
        st.button(
            screen.reveals[revealed] if revealed < len(screen.reveals) else "Next",
            key="lesson-forward",
            on_click=_forward,
            disabled=screen is _END,
            type="primary",
        )


def _go_to(screen: int, revealed: int = 0) -> None:
    state = tour()
    state.screen, state.revealed = screen, revealed
    state.strengths.clear()


def _forward() -> None:
    """The next answer or, if all are shown, the next screen."""
    state = tour()
    if state.revealed < len(SCREENS[state.screen].reveals):
        _go_to(state.screen, state.revealed + 1)
    elif SCREENS[state.screen] is not _END:
        _go_to(state.screen + 1)


def _back() -> None:
    """Undo `_forward`."""
    state = tour()
    if state.revealed:
        _go_to(state.screen, state.revealed - 1)
    elif state.screen:
        _go_to(state.screen - 1, len(SCREENS[state.screen - 1].reveals))

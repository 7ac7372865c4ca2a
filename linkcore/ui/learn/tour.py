"""The order of the tour's screens, and the controls that lead through them."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from linkcore.core.paths import ASSETS_DIR
from linkcore.lesson.narrowing import SIGHTINGS, narrowing
from linkcore.lesson.protecting import TRIALS, try_protection
from linkcore.lesson.shapes import shapes
from linkcore.ui.learn import screens
from linkcore.ui.learn.state import reset, tour


class Screen(NamedTuple):
    step: int
    title: str
    draw: Callable[[int], None]
    reveals: tuple[str, ...]
    """What the Reveal button says before each press."""


SCREENS = (
    Screen(1, "Who is who?", screens.who_is_who, ("Reveal the answer",)),
    Screen(2, "A few sightings", screens.sightings, ("Reveal a sighting",) * SIGHTINGS),
    Screen(3, "Rare places", screens.rare_place, ("Reveal the points",)),
    Screen(3, "Everyone at once", screens.matching, ("Reveal one by one", "Reveal all at once")),
    Screen(4, "Without the map", screens.shape, ("Reveal the shapes",)),
    Screen(5, "Protections", screens.protection, ("Reveal the slider",)),
)


def set_stage() -> None:
    st.html(ASSETS_DIR / "lesson.css")
    st.sidebar.html(
        '<div class="lc-loaded lt-own"><span class="lc-badge">Synthetic lesson</span>'
        "<div>The same invented people every time. Loaded files are not used here.</div>"
        "<small>A clicker works: Page Down goes on, and Page Up goes back.</small></div>"
    )


@st.fragment
def show_tour() -> None:
    state = tour()
    screen, revealed = SCREENS[state.screen], state.revealed[state.screen]
    _controls(screen, revealed)
    with st.container(key="lesson-stage"):
        screen.draw(revealed)


def prepare_later_steps() -> None:
    """Work out the rest while the class looks at the first screen."""
    narrowing()
    shapes()
    for name, trial in TRIALS.items():
        try_protection(name, trial.strongest)


def _controls(screen: Screen, revealed: int) -> None:
    state, has_more = tour(), revealed < len(screen.reveals)
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-controls"):
        st.html(
            f'<p class="lt-step"><b>Step {screen.step} of {SCREENS[-1].step}</b> {screen.title}</p>'
        )
        st.button("Reset", key="lesson-reset", on_click=reset, type="tertiary")
        st.button(
            "Back",
            key="lesson-back",
            on_click=_back,
            disabled=not (state.screen or revealed),
            shortcut="PageUp",
        )
        st.button(
            screen.reveals[revealed] if has_more else "Reveal",
            key="lesson-reveal",
            on_click=_reveal,
            disabled=not has_more,
            type="primary" if has_more else "secondary",
            shortcut="PageDown" if has_more else None,
        )
        st.button(
            "Try another" if screen is SCREENS[-1] else "Next",
            key="lesson-next",
            on_click=_next,
            type="secondary" if has_more else "primary",
            shortcut=None if has_more else "PageDown",
        )


def _reveal() -> None:
    state = tour()
    most = len(SCREENS[state.screen].reveals)
    state.revealed[state.screen] = min(state.revealed[state.screen] + 1, most)


def _next() -> None:
    """The next screen or, on the last, a fresh prediction for the next protection."""
    state, names = tour(), list(TRIALS)
    if state.screen < len(SCREENS) - 1:
        state.screen += 1
    else:
        state.trial = names[(names.index(state.trial) + 1) % len(names)]
        state.revealed[state.screen] = 0


def _back() -> None:
    """Hide the last answer or, if none shows, return to the screen before."""
    state = tour()
    if state.revealed[state.screen]:
        state.revealed[state.screen] -= 1
    else:
        state.screen = max(state.screen - 1, 0)

"""How far one visitor has come in the tour, and what their class has said."""

from dataclasses import dataclass, field

import streamlit as st

from linkcore.lesson.six_people import PEOPLE
from linkcore.ui.shared.state import kept


@dataclass
class Tour:
    screen: int = 0
    revealed: int = 0
    """How many of this screen's answers are shown."""
    guesses: dict[str, str] = field(default_factory=dict)
    """The account that the class gave to each person."""
    predictions: dict[str, str | None] = field(default_factory=dict)
    strengths: dict[str, float] = field(default_factory=dict)
    """Where the lecturer has moved each protection's slider."""

    def guess_next(self, account: str) -> None:
        if person := next((person for person in PEOPLE if person not in self.guesses), None):
            self.guesses[person] = account

    def undo_guess(self) -> None:
        if self.guesses:
            self.guesses.popitem()


def tour() -> Tour:
    return kept("tour", Tour)


def reset() -> None:
    st.session_state["tour"] = Tour()

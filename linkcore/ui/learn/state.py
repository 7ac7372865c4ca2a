"""How far one visitor has come in the tour, and what their class has said."""

import uuid
from collections import Counter
from dataclasses import dataclass, field

import streamlit as st

from linkcore.lesson.protecting import TRIALS
from linkcore.ui.shared.state import kept


@dataclass
class Tour:
    screen: int = 0
    revealed: Counter[int] = field(default_factory=Counter)
    """The answers shown on each screen."""
    guesses: dict[str, str] = field(default_factory=dict)
    trial: str = next(iter(TRIALS))
    predictions: dict[str, str | None] = field(default_factory=dict)
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    def key(self, name: str) -> str:
        """A key for a widget that a reset must empty."""
        return f"lesson-{name}-{self.run}"


def tour() -> Tour:
    return kept("tour", Tour)


def reset() -> None:
    st.session_state["tour"] = Tour()

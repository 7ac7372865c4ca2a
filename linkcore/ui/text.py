"""Text that may hold a user's ids or names. It is escaped and never read as Markdown."""

from html import escape
from typing import Literal

import streamlit as st

Kind = Literal["info", "success", "warning", "error"]


def headline(text: str) -> None:
    """The sentence that a page leads with."""
    st.html(f'<p class="lc-headline">{escape(text)}</p>')


def show_text(text: str, kind: Kind = "info") -> None:
    """A coloured notice."""
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="lc-notice lc-{kind}" role="{role}">{escape(text)}</div>')


def note(text: str) -> None:
    """A line of small print."""
    st.html(f'<p class="lc-note">{escape(text)}</p>')

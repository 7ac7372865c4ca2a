"""Text that may hold a user's ids or names. It is escaped and never read as Markdown."""

from collections.abc import Mapping
from html import escape
from typing import Literal

import streamlit as st

from linkcore.io.problems import without_flags

Kind = Literal["info", "success", "warning", "error"]


def headline(text: str) -> None:
    """The sentence that a page leads with."""
    st.html(f'<p class="lc-headline">{escape(text)}</p>')


def show_text(text: str, kind: Kind = "info") -> None:
    """A coloured notice."""
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="lc-notice lc-{kind}" role="{role}">{escape(without_flags(text))}</div>')


def note(text: str) -> None:
    """A line of small print."""
    st.html(f'<p class="lc-note">{escape(text)}</p>')


def facts(values: Mapping[str, str]) -> None:
    """Short labelled values, side by side."""
    pairs = (f"<div><dt>{escape(k)}</dt><dd>{escape(v)}</dd></div>" for k, v in values.items())
    st.html(f'<dl class="lc-facts">{"".join(pairs)}</dl>')


def subheading(text: str) -> None:
    st.html(f'<h3 class="lc-subheading">{escape(text)}</h3>')


def colour_key(colours: Mapping[str, str]) -> None:
    """A chart's legend that wraps to any width."""
    entries = (
        f'<li><i style="background:{escape(colour)}"></i>{escape(name)}</li>'
        for name, colour in colours.items()
    )
    st.html(f'<ul class="lc-key">{"".join(entries)}</ul>')

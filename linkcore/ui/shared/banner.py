"""The verdict, as the Verdict, What if and Report pages all show it."""

from html import escape

import streamlit as st

from linkcore.risk import wording
from linkcore.risk.assessment import Assessment

TONES = {"above_threshold": "above", "below_threshold": "success", "cannot_assess": "warning"}


def verdict_banner(assessment: Assessment, *, is_useful: bool = True) -> None:
    verdict = assessment.verdict
    tone, title = TONES[verdict], wording.VERDICT_LABELS[verdict]
    text, aside = " ".join(wording.reasons(assessment)), wording.beside_the_verdict(assessment)
    if assessment.pending:
        text = "Some attackers are still running, so the counts can only rise."
        if verdict != "above_threshold":
            tone, title = "info", "No verdict yet"
    elif not is_useful and verdict == "below_threshold":
        tone, title = "warning", f"{title}, but almost nothing is left"
    banner(tone, title, text, aside)


def banner(tone: str, title: str, text: str, aside: str = "") -> None:
    st.html(
        f'<div class="lc-notice lc-verdict lc-{tone}" role="status">'
        f"<strong>{title}</strong>{escape(text)}<small>{escape(aside)}</small></div>"
    )

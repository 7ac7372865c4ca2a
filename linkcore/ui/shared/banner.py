"""The verdict, as the Verdict, What if and Report pages all show it."""

from html import escape

import streamlit as st

from linkcore.risk.assessment import Assessment
from linkcore.risk.explanation import wording

TONES = {"above_threshold": "above", "below_threshold": "success", "cannot_assess": "warning"}


def verdict_banner(assessment: Assessment, *, is_useful: bool = True, unmet_need: str = "") -> None:
    """A pass is green only if the release is also of use to its recipient."""
    verdict = assessment.verdict
    tone, title = TONES[verdict], wording.VERDICT_LABELS[verdict]
    text, aside = " ".join(wording.reasons(assessment)), wording.beside_the_verdict(assessment)
    text += f" {wording.guarantee_sentence(assessment)}"
    if assessment.pending:
        text = "Some attackers are still running, so the counts can only rise."
        if verdict != "above_threshold":
            tone, title = "info", "No verdict yet"
    elif not is_useful and verdict == "below_threshold":
        tone, title = "warning", f"{title}, but almost nothing is left"
    elif unmet_need and verdict == "below_threshold":
        tone, title = "warning", f"{title}, but too coarse for the recipient"
        text = f"{unmet_need} {text}"
    banner(tone, title, text, aside)


def banner(tone: str, title: str, text: str, aside: str = "") -> None:
    st.html(
        f'<div class="lc-notice lc-verdict lc-{tone}" role="status">'
        f"<strong>{title}</strong>{escape(text)}<small>{escape(aside)}</small></div>"
    )


def risk_cards(assessment: Assessment) -> None:
    """A card for each of the three counts. A count that may still rise is marked with a plus."""
    cards = "".join(_card(risk, assessment) for risk in assessment.counts)
    st.html(f'<div class="lc-risks">{cards}</div>')


def _card(risk: str, assessment: Assessment) -> str:
    count = assessment.counts[risk]
    where = assessment.standing(count)
    tone, label = TONES[where], wording.standing_label(count, assessment)
    is_rising = bool(assessment.pending) and (risk != "singling_out" or not assessment.findings)
    if is_rising and where != "above_threshold":
        tone, label = "info", "Measuring…"
    number, detail = "–", "&nbsp;"
    if count.exposed is not None:
        number = f"{count.exposed:,}{'+' * (is_rising and count.exposed < count.of)}"
        detail = f"95% interval {wording.interval(count)}"
        detail += f" · by guessing {wording.by_chance(count)}" * bool(count.chance)
    return (
        f'<div class="lc-{tone}"><header>{wording.RISK_LABELS[risk]}<span>{label}</span></header>'
        f"<p><b>{number}</b> of {count.of:,} {assessment.scene.original.unit}</p>"
        f"<p>{wording.meaning(risk, assessment)}</p><small>{detail}</small></div>"
    )

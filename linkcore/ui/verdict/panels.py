"""The parts of the Verdict page."""

from typing import Any

import streamlit as st

from linkcore.figures.releases.attacker_bars import attacker_bars
from linkcore.figures.releases.uniqueness import uniqueness_curves
from linkcore.records.study import Study
from linkcore.risk.assessment import Assessment
from linkcore.risk.explanation import wording
from linkcore.risk.explanation.exposed import most_exposed
from linkcore.ui.shared.banner import risk_cards, verdict_banner
from linkcore.ui.shared.page import chart, headline, link_to, note, show_text
from linkcore.ui.shared.state import private_key


def summary(study: Study, assessment: Assessment) -> None:
    """The lead sentence, the verdict, the three counts and the attackers finished so far."""
    pending = assessment.pending
    is_measured = any(count.exposed is not None for count in assessment.counts.values())
    headline(wording.lead_sentence(assessment) if is_measured or not pending else "Measuring…")
    verdict_banner(assessment)
    _next_steps(study, assessment, bool(pending))
    risk_cards(assessment)
    st.html(attacker_bars(assessment, pending, _stories(assessment)))
    note(
        "A bar past the dashed line is above your threshold. The thin lines show how far luck "
        "could move each count (95% intervals)."
    )


def _stories(assessment: Assessment) -> dict[str, str]:
    scene = assessment.scene
    stories = {
        name: wording.story(name, assessment.settings, scene.original, scene.method.kind)
        for name in wording.ATTACKER_LABELS
    }
    for finding in assessment.findings:
        if finding.attacker == "second_file" or finding.count.exposed is None:
            stories[finding.attacker] += f" {finding.basis}"
    return stories


def _next_steps(study: Study, assessment: Assessment, is_pending: bool) -> None:
    steps = {}
    if assessment.verdict == "below_threshold":
        steps["report"] = "File the report"
    elif assessment.verdict == "above_threshold" or not is_pending:
        steps["what_if"] = "Find what you can release instead"
    if study.synthetic:
        steps["data"] = "Load your own file"
    with st.container(horizontal=True):
        for name, label in steps.items():
            link_to(name, label)


def uniqueness(assessment: Assessment) -> None:
    if (found := assessment.uniqueness) is None:
        return
    st.subheader("How little it takes to be unique", anchor=False)
    chart(
        uniqueness_curves(found, assessment.scene.original.unit),
        "How many are the only exact match for this much knowledge about them. Home and work "
        "together single out "
        f"{found.home_and_work.exposed:,}. {wording.worst_case_caveat(found)}",
        key="uniqueness",
    )


@st.fragment
def exposed_people(assessment: Assessment) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="exposed-heading"):
        st.subheader(f"The most exposed {assessment.scene.original.unit}", anchor=False)
        with_ids = st.toggle(
            "Show ids", key=private_key("show-ids"), help="Ids stay off the screen until you ask."
        )
    table = most_exposed(assessment, 50, with_ids=with_ids)
    if table.empty:
        show_text("None of the attackers tried exposed anybody.")
        return
    columns = {
        "person": st.column_config.TextColumn("Id" if with_ids else "Rank"),
        "records": st.column_config.NumberColumn("Records", format="localized"),
        "singled_out": _chance("Singled out", "How often the acquaintance found them."),
        "linked_by": st.column_config.NumberColumn(
            "Linked by (attackers)",
            format="%d",
            help="How many of the other attackers linked them.",
        ),
        "home": _chance("Inference", "The chance that their home, or a trip's end, is given away."),
    }
    st.dataframe(table, column_config=columns, hide_index=True, height=365)
    note("Those whom the most attackers found come first, then those with the most records.")


def _chance(label: str, meaning: str) -> Any:
    return st.column_config.NumberColumn(label, format="percent", step=0.01, help=meaning)


def method(assessment: Assessment) -> None:
    with st.expander("How this was counted"):
        for finding in assessment.findings:
            count, label = finding.count, wording.ATTACKER_LABELS[finding.attacker]
            result = ""
            if count.exposed is not None:
                result = (
                    f"{count.exposed:,} ({wording.interval(count)}; by guessing "
                    f"{wording.by_chance(count)}). "
                )
            st.text(
                f"{label}: {result}{wording.in_units(finding.basis, assessment.scene.original)}"
            )
        if (work := assessment.workplace).exposed is not None:
            st.text(
                f"Workplace: given away for {work.exposed:,} of those re-identified "
                f"({wording.interval(work)})."
            )
        st.markdown(
            "Linkability counts the strongest attacker's correct links, made while at least nine "
            "links in ten are right. A home is where someone's local nights cluster. "
            "The verdict is *above* if any count exceeds the threshold, and *below* only if all "
            "three intervals end under it. It is evidence, not legal advice."
        )

"""Who is exposed, and why. It stays on the screen, and out of the report."""

from html import escape

import streamlit as st

from linkcore.figures.releases.exposure import example_map, exposure_bars, exposure_map
from linkcore.risk.assessment import Assessment
from linkcore.risk.explanation import exposed
from linkcore.risk.explanation.example import worked_example
from linkcore.ui.shared.page import chart, note


def groups(assessment: Assessment) -> None:
    original = assessment.scene.original
    if not assessment.exposed:
        return
    st.subheader("Who is exposed", anchor=False)
    areas, activity = exposed.by_area(assessment), exposed.by_activity(assessment)
    draw = exposure_bars if original.by_place else exposure_map
    charts = [
        (draw(areas, original.unit), "The share exposed, by the area where each has most records.")
    ]
    if len(activity) > 1:
        charts.insert(
            0,
            (
                exposure_bars(activity, original.unit),
                "The share exposed, by how many records each has.",
            ),
        )
    for name, table in exposed.by_kept_column(assessment).items():
        charts.append((exposure_bars(table, original.unit), f"The share exposed, by {name}."))
    for number, (figure, how_to_read) in enumerate(charts):
        if number % 2 == 0:
            columns = st.columns(2, gap="large")
        with columns[number % 2]:
            chart(figure, how_to_read, key=f"exposure-{number}")


def example(assessment: Assessment) -> None:
    if not assessment.exposed or (found := worked_example(assessment)) is None:
        return
    original = assessment.scene.original
    st.subheader("One attack, step by step", anchor=False)
    left, right = st.columns(2, gap="large")
    rows = "".join(
        f"<tr><td>{escape(clue.text)}</td><td>{clue.fitting:,}</td></tr>" for clue in found.clues
    )
    with left:
        st.html(
            f'<table class="lc-table"><tr><th>What the attacker knows</th>'
            f"<th>{original.unit.capitalize()} that fit</th></tr>"
            f"<tr><td>Nothing</td><td>{assessment.people:,}</td></tr>{rows}</table>"
        )
        note(
            f"One is left, and the file gives away all {len(found.learnt):,} of its records. This "
            "example comes from your own file, so it is never put in the report."
        )
    if not original.by_place:
        with right:
            chart(
                example_map(found, original),
                "The numbers are the places in the table.",
                key="example",
            )

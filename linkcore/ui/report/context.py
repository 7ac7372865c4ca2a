"""What the report needs to be told: who gets the release, and what they already have."""

from dataclasses import replace
from typing import Any

import streamlit as st

from linkcore.core.errors import LinkcoreError
from linkcore.io.previous import read_previous, with_notes
from linkcore.io.source import Upload
from linkcore.records.study import Study
from linkcore.release.context import RELEASE_MODELS, Context
from linkcore.release.earlier import interpret
from linkcore.ui.server.guards import is_demo
from linkcore.ui.shared.page import note, show_text
from linkcore.ui.shared.plan_state import current_plan, update_plan, update_study
from linkcore.ui.shared.state import desk, private_key


def context_form(context: Context) -> None:
    def field(name: str) -> dict[str, Any]:
        key, empty = private_key(f"context-{name}"), getattr(Context(), name)
        st.session_state[key] = getattr(context, name)

        def take() -> None:
            update_plan(
                context=replace(current_plan().context, **{name: st.session_state[key] or empty})
            )

        return {"key": key, "on_change": take}

    st.subheader("Who gets it", anchor=False)
    left, right = st.columns(2)
    left.text_input("Recipient", **field("recipient"), help="Who will hold the release.")
    right.text_input("Purpose", **field("purpose"), help="What they will use it for.")
    left.selectbox(
        "Release model",
        ["", *RELEASE_MODELS],
        format_func=lambda model: RELEASE_MODELS.get(model, "Not given"),
        help="The fewer who can reach it, the fewer attackers matter.",
        **field("release_model"),
    )
    right.date_input(
        "Review by", format="YYYY-MM-DD", help="When to test it again.", **field("review_date")
    )
    st.text_input("Controls", **field("controls"), help="Contract terms, access limits, retention.")


def earlier_releases(study: Study) -> None:
    st.subheader("Earlier releases", anchor=False)
    note(
        "Two releases that each pass can expose people together. "
        "Add any that you have shared before, with their notes."
    )
    if is_demo():
        note("This demonstration takes no uploads.")
        return
    key = private_key(f"previous-upload-{len(study.previous)}")
    st.file_uploader(
        "Earlier releases and their notes",
        key=key,
        accept_multiple_files=True,
        on_change=_take,
        args=(key,),
        label_visibility="collapsed",
    )
    if study.previous:
        show_text(f"The attackers also hold: {', '.join(file.name for file in study.previous)}.")
        st.button("Remove the earlier releases", on_click=update_study, kwargs={"previous": ()})
    if message := st.session_state.pop("previous-message", None):
        show_text(message, "error")


def _take(key: str) -> None:
    files, study = (
        [Upload(file.name, file.getvalue()) for file in st.session_state[key]],
        desk().bench.study,
    )
    notes = tuple(file.data for file in files if file.name.endswith(".txt"))
    try:
        added = [read_previous(file, notes) for file in files if file.data not in notes]
        for file in added:
            interpret(file, study, current_plan().method)
    except LinkcoreError as error:
        st.session_state["previous-message"] = str(error)
    else:
        known = (with_notes(file, notes) for file in study.previous)
        update_study(previous=tuple({file.sha256: file for file in (*known, *added)}.values()))

"""The Report page's files: the release with its note, the report, and the plan."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

import streamlit as st

from linkcore.core.errors import LinkcoreError, SettingsError
from linkcore.release.export import export_bytes
from linkcore.release.plan import Plan, parse_plan, plan_text
from linkcore.report.html import render_report
from linkcore.report.note import note_text
from linkcore.risk.review import Review
from linkcore.ui.server.guards import is_demo
from linkcore.ui.shared.page import note, show_text
from linkcore.ui.shared.plan_state import load_plan
from linkcore.ui.shared.state import current, desk, private_key

_RELEASE = "release.csv"
_TYPES = {"csv": "text/csv", "txt": "text/plain", "html": "text/html", "toml": "application/toml"}


def _download(
    label: str, name: str, plan: Plan, make: Callable[[], bytes | str], **options: Any
) -> None:
    """The file is made at the click, and only if the page is still showing this plan."""
    own = desk()

    def checked() -> bytes | str:
        if own.on_screen != plan:
            raise SettingsError("The plan has changed since this button was drawn.")
        return make()

    st.download_button(
        label,
        checked,
        name,
        _TYPES[name.rpartition(".")[2]],
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def export_card(review: Review) -> None:
    plan, rows, exported = review.plan, review.usefulness.rows, desk().exported
    st.subheader("1. The release", anchor=False)
    shape = review.assessment.scene.release.publication.to_frame().columns
    note(
        f"Columns: {', '.join(shape)}. The note tells the recipient how it was made. "
        "Keep both, to test later releases against."
    )
    buttons = st.container()
    is_allowed = rows > 0 and (
        review.has_passed
        or st.checkbox(
            "Export it although it has not passed",
            key=f"export-anyway-{hash((id(review.bench), plan.method, plan.risk))}",
            help="The report will record that you did.",
        )
    )

    def release() -> bytes:
        data = export_bytes(review.publication)
        exported[plan.method] = sha256(data).hexdigest()
        return data

    def its_note() -> str:
        return note_text(review, _RELEASE, sha256(export_bytes(review.publication)).hexdigest())

    with buttons:
        _download(
            "Download the release", _RELEASE, plan, release, disabled=not is_allowed, type="primary"
        )
        _download(
            "Download its note", f"{_RELEASE}.note.txt", plan, its_note, disabled=not is_allowed
        )


def report_card(review: Review) -> None:
    st.subheader("2. The report", anchor=False)
    note(
        "A record of the test, with a first page to sign. It holds no ids or coordinates. "
        "Download the release first, so that the report can give its checksum."
    )
    button, exported = st.container(), desk().exported
    with_ids = st.checkbox(
        "List the most exposed ids",
        key=private_key("report-ids"),
        help="The report is then personal data itself.",
    )

    def report() -> str:
        return render_report(
            review, export_sha256=exported.get(review.plan.method), with_ids=with_ids
        )

    with button:
        _download("Download the report", "report.html", review.plan, report, type="primary")


def plan_card(plan: Plan) -> None:
    st.subheader("3. The plan", anchor=False)
    note("All of these settings, to repeat on next month's file, here or on the command line.")
    _download("Save the plan", "plan.toml", plan, lambda: plan_text(plan))
    if is_demo():
        return
    key = private_key("plan-upload")
    st.file_uploader(
        "Load a plan",
        key=key,
        max_upload_size=1,
        on_change=_take_plan,
        args=(key,),
        help="It replaces the threshold, the attackers, the release and the context.",
    )
    if message := st.session_state.pop("plan-message", None):
        show_text(*message)


def _take_plan(key: str) -> None:
    if (file := st.session_state[key]) is None:
        return
    try:
        load_plan(parse_plan(file.getvalue(), file.name))
    except LinkcoreError as error:
        st.session_state["plan-message"] = f"Nothing was changed. {error}", "error"
    else:
        later = " It will also be applied to your own file when you load that."
        st.session_state["plan-message"] = (
            f"{file.name} is loaded.{later * current().synthetic}",
            "success",
        )

"""The Report page's three files: the report, the release and the plan."""

from hashlib import sha256

import streamlit as st

from linkcore.core.errors import LinkcoreError
from linkcore.release.export import export_bytes
from linkcore.release.plan import Plan, parse_plan, plan_text
from linkcore.report.html import render_report
from linkcore.risk.review import Review
from linkcore.ui.server.guards import is_demo
from linkcore.ui.shared.page import note, show_text
from linkcore.ui.shared.plan_state import load_plan
from linkcore.ui.shared.state import current, private_key


def export_card(review: Review) -> bool:
    """Whether the release may be downloaded."""
    plan, publication = review.plan, review.publication
    records = publication.records
    st.subheader("The release", anchor=False)
    st.markdown(
        f"The {len(records):,} records of a fresh draw, under fresh pseudonyms and in a new "
        f"order. The only columns are user, time, {'place' if records.by_place else 'lat and lon'}."
    )
    button = st.container()
    is_allowed = len(records) > 0 and (
        review.has_passed
        or st.checkbox(
            "Export it although it has not passed",
            key=f"export-anyway-{hash((id(review.bench), plan))}",
            help="The report will still give the verdict above.",
        )
    )
    button.download_button(
        "Download the release",
        lambda: export_bytes(publication),
        "release.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        disabled=not is_allowed,
    )
    if is_allowed and plan.protections.chosen:
        note("Share one release only. Two of the same file can be joined to undo much of both.")
    return is_allowed


def report_card(review: Review, is_exported: bool) -> None:
    st.subheader("The report", anchor=False)
    st.markdown(
        "One HTML file that prints, with the results, their limits and room to sign. It holds "
        "no ids, coordinates or secret."
    )
    button = st.container()
    with_ids = st.checkbox(
        "List the ids of the most exposed people",
        key=private_key("report-ids"),
        help="The report is then personal data itself.",
    )

    def report() -> str:
        digest = sha256(export_bytes(review.publication)).hexdigest() if is_exported else None
        return render_report(review, export_sha256=digest, with_ids=with_ids)

    button.download_button(
        "Download the report",
        report,
        "report.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
        type="primary",
    )


def plan_card(plan: Plan) -> None:
    st.subheader("The plan", anchor=False)
    st.markdown(
        "The columns, attackers, threshold and protections, to load here another day or to test "
        "next month's file with `linkcore assess`."
    )
    st.download_button(
        "Save the plan",
        plan_text(plan),
        "plan.toml",
        "application/toml",
        on_click="ignore",
        icon=":material/download:",
    )
    if is_demo():
        return
    key = private_key("plan-upload")
    st.file_uploader(
        "Load a plan",
        key=key,
        max_upload_size=1,
        on_change=_take_plan,
        args=(key,),
        help="It replaces the threshold, the attackers and the protections. Load your data first.",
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
        caveat = " It applies to the sample: load it again after your own file."
        text = f"{file.name} is loaded.{caveat * current().synthetic}"
        st.session_state["plan-message"] = text, "success"

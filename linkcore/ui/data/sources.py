"""The Data page's panel for choosing a sample, uploading files or opening paths."""

import os

import streamlit as st

from linkcore.io.samples import DEFAULT_SAMPLE, SAMPLES, load_sample
from linkcore.io.source import Upload, name_of
from linkcore.records.study import Study
from linkcore.ui.data.corrections import correction_panel
from linkcore.ui.data.preview import preview_panel
from linkcore.ui.server.guards import is_demo, paths_allowed
from linkcore.ui.server.internals import drop_uploads
from linkcore.ui.shared import state
from linkcore.ui.shared.intake import Intake
from linkcore.ui.shared.page import link_to, note, show_text, working

SAMPLE, UPLOAD, PATH = "Try a sample", "Upload files", "Open a path"
_RECORDS = (
    "A row for each record, with a person, a time, and coordinates or a place id. "
    "CSV, Excel, Parquet, JSON, GeoJSON, GeoPackage, GPX, KML, or an archive of these."
)
_SLOTS = {
    "A": ("File A: the data to assess", _RECORDS),
    "B": ("File B: what an attacker holds (optional)", f"A second source. {_RECORDS}"),
    "truth": (
        "Truth file: who is who (optional)",
        "Columns `user_a` and `user_b`. It only marks links right or wrong: no attack sees it.",
    ),
    "towers": ("Cell towers (optional)", "A row for each tower: id, latitude and longitude."),
}


def source_panel(study: Study | None) -> None:
    """Let the visitor choose data, and load it as soon as it can be read."""
    ways = (
        [SAMPLE] if is_demo() else [SAMPLE, UPLOAD, PATH] if paths_allowed() else [SAMPLE, UPLOAD]
    )
    intake = state.kept("intake", Intake)
    with st.container(border=True):
        way = SAMPLE
        if len(ways) > 1:
            with st.container(horizontal=True, horizontal_alignment="distribute"):
                way = st.segmented_control(
                    "Where the data comes from",
                    ways,
                    default=_way_in_use(intake),
                    required=True,
                    key=state.private_key("source"),
                    persist_state="session",
                    label_visibility="collapsed",
                )
                if intake.choices or _is_own(study):
                    st.button(
                        "Forget my data",
                        icon=":material/delete:",
                        on_click=state.forget,
                        help="Drop your files, and all that was worked out from them, from memory.",
                    )
        if way == SAMPLE:
            _sample_picker(study)
        else:
            _own_files(intake, study, way)


def _way_in_use(intake: Intake) -> str:
    if "A" not in intake.choices:
        return SAMPLE
    return UPLOAD if isinstance(intake.choices["A"].source, Upload) else PATH


def _is_own(study: Study | None) -> bool:
    return study is not None and not study.synthetic


def _sample_picker(study: Study | None) -> None:
    names = {sample.title: name for name, sample in SAMPLES.items()}
    loaded = study.title if study and study.synthetic and study.title in names else None
    titles = list(names)
    title = st.radio(
        "Sample",
        titles,
        None if loaded is None else titles.index(loaded),
        horizontal=True,
        label_visibility="collapsed",
    )
    if title is None:
        if study:
            note("Your own data is loaded. A sample replaces it until you go back to your files.")
    elif title == loaded:
        note(SAMPLES[names[title]].story)
    else:
        with working("Loading the sample"):
            state.load(load_sample(names[title]))
        st.rerun()


def _own_files(intake: Intake, study: Study | None, way: str) -> None:
    field = _upload_field if way == UPLOAD else _path_field
    columns = st.columns(2)
    for slot, column in zip("AB", columns, strict=True):
        with column:
            field(intake, slot)
    full_width = st.container()
    with st.expander("Add a truth file or a table of cell towers", type="compact"):
        for slot, column in zip(("truth", "towers"), st.columns(2), strict=True):
            with column:
                field(intake, slot)
                if slot == "truth" and slot in intake.choices:
                    _completeness_field(intake)

    if (changes := intake.changes) != intake.changes_read:
        with working("Reading your files"):
            read = intake.read()
            if read is None and intake.has_removal and _is_own(study):
                read = load_sample(DEFAULT_SAMPLE)  # a removed file must not stay loaded
            if read is not None and not _is_loaded(read, study):
                state.load(read)
            intake.changes_read, intake.has_removal = changes, False
        if read is not None:
            st.rerun()

    for slot, choice in intake.choices.items():
        if choice.problem:
            show_text(str(choice.problem), "error")
        if slot in ("A", "B"):
            has_both = {"A", "B"} <= intake.choices.keys()
            with columns["AB".index(slot)] if has_both else full_width:
                preview_panel(intake, slot)
                if not choice.problem:
                    correction_panel(intake, slot)
            if choice.problem:
                correction_panel(intake, slot)
    _show_status(intake, study)


def _is_loaded(read: Study, study: Study | None) -> bool:
    """Removing a file that could not be read changes nothing, and must not cost any work."""
    return study is not None and (read.a, read.b, read.truth) == (study.a, study.b, study.truth)


def _show_status(intake: Intake, study: Study | None) -> None:
    chosen = intake.choices.get("A")
    if chosen is None:
        lead = "Choose file A to begin. " if intake.choices or _is_own(study) else ""
        note(f"{lead}Files are read in memory, on the computer that runs Linkcore.")
    elif study is None:
        note("Nothing is loaded until this is mended.")
    elif any(intake.choices[slot].problem for slot in intake.choices.keys() - {"truth"}):
        show_text(
            "Until this is mended, every page shows the data named in the sidebar.", "warning"
        )
    elif chosen.records is not study.a:
        st.button("Go back to my files", type="primary", on_click=intake.reload)
    else:
        if "truth" in intake.choices and study.b is None:
            show_text("The truth file is used once there is a file B.")
        link_to("verdict", "If the summary below looks right, see the verdict")


def _upload_field(intake: Intake, slot: str) -> None:
    label, help_text = _SLOTS[slot]
    key = state.private_key(f"upload-{slot}-{intake.uploads[slot]}")

    def take() -> None:
        # The intake gets the only copy, and a new key empties the uploader.
        if file := st.session_state.get(key):
            intake.choose(slot, Upload(file.name, file.getvalue()))
            drop_uploads(file.file_id)

    st.file_uploader(label, key=key, help=help_text, on_change=take)
    if slot in intake.choices:
        _held_file(intake, slot)


def _path_field(intake: Intake, slot: str) -> None:
    label, help_text = _SLOTS[slot]
    key = state.private_key(f"path-{slot}")
    source = intake.choices[slot].source if slot in intake.choices else ""

    def take() -> None:
        # File managers put quotes round a path when they copy it.
        typed = st.session_state.get(key, "").strip().strip("\"'")
        intake.choose(slot, typed and os.path.expanduser(typed))  # noqa: PTH111

    st.text_input(
        label,
        source if isinstance(source, str) else "",
        key=key,
        help=f"The path of a file or folder on this computer. {help_text}",
        placeholder="Type or paste a path, then press Enter",
        autocomplete="off",
        on_change=take,
    )
    if isinstance(source, Upload):
        _held_file(intake, slot)


def _completeness_field(intake: Intake) -> None:
    is_complete = intake.choices["truth"].lists_every_pair
    st.checkbox(
        "It lists every true pair",
        is_complete,
        key=state.private_key(f"complete-truth-{intake.changes}"),
        help="A link between two people whom it does not mention is then wrong, not unknown.",
        on_change=intake.call_truth_complete,
        args=(not is_complete,),
    )


def _held_file(intake: Intake, slot: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"Using {name_of(intake.choices[slot].source)}")
        st.button(
            "Remove",
            key=f"remove-{slot}",
            type="tertiary",
            on_click=intake.choose,
            args=(slot, None),
        )

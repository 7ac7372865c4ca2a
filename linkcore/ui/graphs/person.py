"""The one person whose graphs are drawn. They stay chosen across tabs, kernels and settings."""

import streamlit as st

from linkcore.records.table import Records
from linkcore.ui.shared.state import picks, private_key
from linkcore.ui.shared.text import note

_MOST_LISTED = 5000


def person_pick(file: Records) -> str:
    """The name in `picks()` of the chosen person's number in this file."""
    return f"graphs-person-{id(file)}"


def choose_person(file: Records, suggested: int) -> int:
    """The number of the chosen person, who is the `suggested` one at first."""
    ids, pick = file.user_ids, person_pick(file)
    if picks().get(pick) is None:
        picks()[pick] = suggested
    person = int(picks()[pick])
    key = private_key(pick)

    def take() -> None:
        found = (ids == st.session_state[key]).nonzero()[0]
        if len(found):
            picks()[pick] = int(found[0])
        else:
            picks()["unknown-id"] = True

    st.session_state[key] = ids[person]
    st.selectbox(
        "Person",
        list(dict.fromkeys([*ids[:_MOST_LISTED], ids[person]])),
        accept_new_options=len(ids) > _MOST_LISTED,
        key=key,
        on_change=take,
        width=280,
        help="Pick or type an id.",
    )
    if picks().pop("unknown-id", False):
        note("Nobody in this file has that id.")
    return person


def short_id(user: str) -> str:
    return user if len(user) <= 16 else f"{user[:15]}…"

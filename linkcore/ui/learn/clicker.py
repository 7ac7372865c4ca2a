"""Keys that work anywhere on the page, such as the two of a presenter's clicker."""

from collections.abc import Callable, Mapping

import streamlit as st

from linkcore.core.paths import ASSETS_DIR

_SCRIPT = (ASSETS_DIR / "clicker.js").read_text("utf-8")


def listen_for_keys(actions: Mapping[str, Callable[[], None]]) -> None:
    """Run a key's action once for each press. Keys have the browser's names, such as "PageUp"."""

    def act() -> None:
        if pressed := st.session_state["clicker"].get("pressed"):
            st.session_state["clicker-seen"] = pressed["serial"]
            if action := actions.get(pressed["key"]):
                action()

    mount = st.components.v2.component("clicker", js=_SCRIPT)
    data = {"keys": list(actions), "seen": st.session_state.get("clicker-seen")}
    mount(key="clicker", data=data, on_pressed_change=act)

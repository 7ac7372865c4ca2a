"""A slider that reports its value while it is dragged; `st.slider` waits for the release."""

import streamlit as st

from linkcore.core.paths import ASSETS_DIR

_PARTS = {
    part: (ASSETS_DIR / f"live_slider.{part}").read_text("utf-8") for part in ("html", "css", "js")
}


def live_slider(
    label: str,
    min_value: float,
    max_value: float,
    value: float,
    step: float,
    *,
    key: str,
    help: str = "",
) -> float:
    """The slider's value, which survives a change of page. Call it inside an `st.fragment`.

    In an AppTest, set the value with `app.session_state[key] = 0.5`.
    """
    widget = f"live-{key}"

    def keep() -> None:
        moved = st.session_state[widget].get("moved")
        if moved is not None:
            st.session_state[key] = float(moved["value"])
            st.session_state[f"{widget}-seen"] = moved["serial"]

    chosen = min(max(float(st.session_state.get(key, value)), min_value), max_value)
    # Components belong to the running server, and registering the same one again costs nothing.
    mount = st.components.v2.component(
        "live_slider", html=_PARTS["html"], css=_PARTS["css"], js=_PARTS["js"]
    )
    mount(
        key=widget,
        data={
            "label": label,
            "help": help,
            "min": float(min_value),
            "max": float(max_value),
            "step": float(step),
            "value": float(chosen),
            "seen": st.session_state.get(f"{widget}-seen"),
        },
        on_moved_change=keep,
    )
    return float(chosen)

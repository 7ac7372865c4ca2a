"""A slider that reports its value while it is dragged; `st.slider` waits for the release."""

from collections.abc import MutableMapping
from typing import Any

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
    logarithmic: bool = False,
    lowest_label: str = "",
    store: MutableMapping[Any, Any] | None = None,
) -> float:
    """The slider's value, which survives a change of page. Call it inside an `st.fragment`.

    The value is kept under `key` in `store`, by default `st.session_state`, where an AppTest can
    set it. On a logarithmic slider, `step` is in powers of ten. Any `lowest_label` is shown
    in place of the number at the far left.
    """
    widget = f"live-{key}"
    values = st.session_state if store is None else store

    def keep() -> None:
        moved = st.session_state[widget].get("moved")
        if moved is not None:
            values[key] = float(moved["value"])
            st.session_state[f"{widget}-seen"] = moved["serial"]

    chosen = min(max(float(values.get(key, value)), min_value), max_value)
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
            "logarithmic": logarithmic,
            "lowestLabel": lowest_label,
            "value": float(chosen),
            "seen": st.session_state.get(f"{widget}-seen"),
        },
        on_moved_change=keep,
    )
    return float(chosen)

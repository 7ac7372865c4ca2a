"""The list of pages. The first is the front page."""

from typing import NamedTuple

import streamlit as st
from starlette.responses import RedirectResponse
from starlette.routing import Route

from linkcore.core.paths import ASSETS_DIR, DASHBOARD_DIR
from linkcore.ui.server.warm_up import wait_for_imports


class Screen(NamedTuple):
    name: str
    """The file in pages/, and the page's address."""
    title: str
    icon: str


SCREENS = (
    Screen("verdict", "Verdict", "gavel"),
    Screen("data", "Data", "table_view"),
    Screen("overlap", "Overlap", "join_inner"),
    Screen("linkage", "Linkage", "link"),
    Screen("graphs", "Mobility graphs", "hub"),
    Screen("what_if", "What if", "tune"),
    Screen("report", "Report", "description"),
    Screen("learn", "Learn", "school"),
)

ROUTES = [Route(f"/{SCREENS[0].name}", RedirectResponse("/"))]
"""Streamlit serves the front page at / alone; this makes its name work as well."""
_ABOUT = "**Linkcore** measures how many people in location data could be re-identified."


def show_current_page() -> None:
    # Without an icon of our own, Streamlit would fetch the page's icon from the web for the tab.
    st.set_page_config(
        page_icon=str(ASSETS_DIR / "mark.svg"), layout="wide", menu_items={"About": _ABOUT}
    )
    st.logo(str(ASSETS_DIR / "wordmark.svg"), icon_image=str(ASSETS_DIR / "mark.svg"), size="large")
    pages = [
        st.Page(
            DASHBOARD_DIR / "pages" / f"{screen.name}.py",
            title=screen.title,
            icon=f":material/{screen.icon}:",
            url_path=screen.name,
        )
        for screen in SCREENS
    ]
    page = st.navigation(pages, expanded=True)
    st.set_page_config(page_title=f"{page.title} · Linkcore")
    wait_for_imports()
    page.run()

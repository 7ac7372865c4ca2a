"""The list of pages, and the frame around the open one."""

from typing import NamedTuple

import streamlit as st
from starlette.responses import RedirectResponse
from starlette.routing import Route

from linkcore.core.paths import ASSETS_DIR, DASHBOARD_DIR
from linkcore.ui.server.tabs import resume_tab, work_is_lost
from linkcore.ui.server.warm_up import wait_for_imports


class Screen(NamedTuple):
    name: str
    """The file in pages/, and the page's address."""
    title: str
    icon: str


SECTIONS = {
    "From file to release": (
        Screen("data", "Data", "counter_1"),
        Screen("verdict", "Verdict", "counter_2"),
        Screen("what_if", "What if", "counter_3"),
        Screen("report", "Report", "counter_4"),
    ),
    "How the attacks work": (
        Screen("overlap", "Overlap", "join_inner"),
        Screen("linkage", "Linkage", "link"),
        Screen("graphs", "Mobility graphs", "hub"),
        Screen("learn", "Learn", "school"),
    ),
}
SCREENS = tuple(screen for section in SECTIONS.values() for screen in section)
_FRONT_PAGE = "verdict"

ROUTES = [Route(f"/{_FRONT_PAGE}", RedirectResponse("/"))]
"""Streamlit serves the front page at / alone; this makes its name work as well."""
_ABOUT = "**Linkcore** measures how many people in location data could be re-identified."


def show_current_page() -> None:
    resume_tab()
    # Without an icon of our own, Streamlit would fetch the page's icon from the web for the tab.
    st.set_page_config(
        page_icon=str(ASSETS_DIR / "mark.svg"), layout="wide", menu_items={"About": _ABOUT}
    )
    st.logo(str(ASSETS_DIR / "wordmark.svg"), icon_image=str(ASSETS_DIR / "mark.svg"), size="large")
    sections = {title: list(map(_page, screens)) for title, screens in SECTIONS.items()}
    page = st.navigation(sections, expanded=True)
    st.set_page_config(page_title=f"{page.title} · Linkcore")
    wait_for_imports()
    if work_is_lost() and page.url_path != "learn":
        # Like the pages, this is imported late, so that the server starts without the library.
        from linkcore.ui.data.lost_work import lost_work_page

        lost_work_page(page.title)
    else:
        page.run()


def _page(screen: Screen) -> st.Page:
    return st.Page(
        DASHBOARD_DIR / "pages" / f"{screen.name}.py",
        title=screen.title,
        icon=f":material/{screen.icon}:",
        url_path=screen.name,
        default=screen.name == _FRONT_PAGE,
    )

"""The list of pages. The first is the front page."""

from typing import NamedTuple

import streamlit as st

from linkcore.locations import ASSETS_DIR, DASHBOARD_DIR


class Screen(NamedTuple):
    name: str
    """The file in pages/, and the page's address."""
    title: str
    icon: str


SCREENS = (
    Screen("data", "Data", "table_view"),
    Screen("overlap", "Overlap", "join_inner"),
    Screen("linkage", "Linkage", "link"),
)


def show_current_page() -> None:
    # Without an icon of our own, Streamlit would fetch the page's icon from the web for the tab.
    st.set_page_config(page_icon=str(ASSETS_DIR / "mark.svg"), layout="wide")
    st.logo(str(ASSETS_DIR / "wordmark.svg"), icon_image=str(ASSETS_DIR / "mark.svg"), size="large")
    pages = [
        st.Page(path, title=screen.title, icon=f":material/{screen.icon}:", url_path=screen.name)
        for screen in SCREENS
        if (path := DASHBOARD_DIR / "pages" / f"{screen.name}.py").exists()
    ]
    page = st.navigation(pages, expanded=True)
    st.set_page_config(page_title=f"{page.title} · Linkcore")
    page.run()

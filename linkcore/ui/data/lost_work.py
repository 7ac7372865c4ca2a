"""Stands in for a page when the server no longer holds the tab's data."""

from linkcore.core.units import duration_label
from linkcore.ui.data.sources import source_panel
from linkcore.ui.server.tabs import keeping_time_s
from linkcore.ui.shared.page import heading, headline, link_to, show_text


def lost_work_page(title: str) -> None:
    heading(title, "Nothing is loaded.")
    headline("This tab's data and settings have expired.")
    show_text(
        "Linkcore keeps them in memory only. It drops them when it stops, or when a tab has been "
        f"closed or asleep for {duration_label(keeping_time_s() / 60)}. A duplicate of a tab "
        "starts without them. Choose your data again, and check the threshold and protections.",
        "warning",
    )
    if title == "Data":
        source_panel(None)
    else:
        link_to("data", "Choose your data or a sample")

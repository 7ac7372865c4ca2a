"""The dashboard. Start it with `linkcore` or `streamlit run app.py`."""

import streamlit as st

from linkcore.ui.navigation import ROUTES, show_current_page
from linkcore.ui.server.guards import MIDDLEWARE, lifespan, report_failure

app = st.App(
    show_current_page,
    routes=ROUTES,
    middleware=MIDDLEWARE,
    lifespan=lifespan,
    on_script_error=report_failure,
)
